"""A decision's options and workings, as models read and change them."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

from engine.debate.replies import Narrowing
from engine.debate.subject import Content, Draft, ElementType, Subject, criterion_labels, must_labels
from engine.evidence.library import Library
from engine.kinds.decision.cases import CaseChanges, refused_limits, uncited_marks
from engine.kinds.decision.reckoning import WorkingFields, settled
from engine.kinds.decision.sheet import WORKING, Sheet
from engine.records.objection import Objection
from engine.records.transcript import Element, State
from engine.workings import shown


class DecisionSubject(Subject):
    types = {
        "option": ElementType("OPT", "writer", CaseChanges, fixed=True),
        WORKING: ElementType("W", "writer", WorkingFields),
    }
    references = frozenset({"inputs", "expression", "limits"})
    reopens_whole = True

    def choices(self, type_name: str, draft: Draft) -> dict[str, Narrowing]:
        if type_name == WORKING:
            return {"for_option": [option.id for option in draft.values() if option.type == "option"]}
        musts = must_labels(self.inputs.brief.must)
        return {"musts": musts, "must": musts, "scores": criterion_labels(self.inputs.brief.criteria)}

    def entangled(self, named: set[str], draft: Draft) -> set[str]:
        """A case's fault may lie in a working, and a mended working may change any case."""
        workings = {element.id for element in draft.values() if element.type == WORKING}
        return set(draft) if named & workings else workings

    def settled(self, draft: Draft, before: Draft, library: Library) -> dict[str, Element]:
        return settled(draft, before, library, self.inputs.brief.lang)

    def corrects(self, element: Element) -> bool:
        return element.type == "option"

    def to_reply(self, element: Element) -> Content:
        brief, content = self.inputs.brief, element.content
        if "inputs" in content:
            inputs = [
                {key: value for key, value in each.items() if key != "span"} for each in content["inputs"]
            ]
            return content | {"inputs": inputs}
        if "limits" in content:
            labels = {must: label for label, must in must_labels(brief.must).items()}
            content = content | {
                "limits": [each | {"must": labels.get(each.get("must"))} for each in content["limits"]]
            }
        marks = {
            "musts": _by_label(content.get("musts", []), "must", must_labels(brief.must)),
            "scores": _by_label(content.get("scores", []), "criterion", criterion_labels(brief.criteria)),
        }
        return {key: value for key, value in {**content, **marks}.items() if value}

    def from_reply(self, type_name: str, fields: Content, before: Element | None = None) -> Content:
        if type_name == WORKING:
            return fields
        brief, kept = self.inputs.brief, self.to_reply(before) if before else {}
        if "limits" in fields:
            texts = must_labels(brief.must)
            fields = fields | {
                "limits": [each | {"must": texts.get(each.get("must"))} for each in fields["limits"]]
            }

        def given(name: str) -> Content:
            return {**kept.get(name, {}), **{k: mark for k, mark in fields.get(name, {}).items() if mark}}

        musts, scores = given("musts"), given("scores")
        return {
            **fields,
            "musts": [{"must": m, **musts[k]} for k, m in must_labels(brief.must).items() if k in musts],
            "scores": [
                {"criterion": name, "weight": brief.criteria[name], **scores[label]}
                for label, name in criterion_labels(brief.criteria).items()
                if label in scores
            ],
        }

    def writing_out(self, draft: Draft) -> Callable[[Any], Any]:
        return partial(Sheet(draft).filled, lang=self.inputs.brief.lang)

    def show(self, elements: Iterable[Element]) -> str:
        return super().show(map(_rounded, elements))

    def faults(self, draft: Draft) -> list[str]:
        faults = [
            f"{e.content['name']}: {e.content['refused']}" for e in draft.values() if "refused" in e.content
        ]
        for option in filter(self.corrects, draft.values()):
            faults += uncited_marks(option.id, self.to_reply(option)) + refused_limits(option)
        return faults

    def ruled_by_code(self, state: State) -> list[Objection]:
        """The rules about wording are for specifications. An argument may well say "cheap"."""
        return []


def _rounded(element: Element) -> Element:
    """A working with its value as readers will see it."""
    content = element.content
    if "value" not in content:
        return element
    return element.model_copy(
        update={"content": content | {"value": shown(content["value"], content["unit"])}}
    )


def _by_label(marks: list[dict[str, Any]], key: str, labels: dict[str, str]) -> Content:
    return {
        label: {name: value for name, value in mark.items() if name not in (key, "weight")}
        for label, text in labels.items()
        for mark in marks
        if mark[key] == text
    }
