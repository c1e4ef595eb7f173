"""A PRD: outlined by three roles, reviewed while that is cheap, and then written module by module."""

from collections.abc import Iterator
from typing import Any

from engine.debate.answer import MEND
from engine.debate.context import Action, Stage, Step
from engine.debate.replies import Narrowing
from engine.debate.review import REVIEW_OUTLINE
from engine.debate.roles import KINDS_DIR
from engine.debate.subject import Content, Draft, must_labels
from engine.kinds.base import Kind
from engine.kinds.parts import authoring, part_fields, patched_closing
from engine.kinds.prd import integrity, outline, writing
from engine.kinds.prd.elements import DETAIL_LISTS, TYPES
from engine.kinds.prd.record import PRD
from engine.records.entries import Summary, Title
from engine.records.objection import Objection
from engine.records.result import Product
from engine.records.transcript import Element, State

_LISTS = {
    "personas": "persona",
    "constraints": "constraint",
    "goals": "goal",
    "non_goals": "non_goal",
    "non_functional": "non_functional",
    "metrics": "metric",
    "entities": "entity",
    "risks": "risk",
    "open_questions": "question",
}
_EMPTY_LISTS = {
    "module": ("depends_on", "covers"),
    "requirement": ("covers",),
    "detail": DETAIL_LISTS,
}


class PrdKind(Kind):
    family = "prd"
    prompts = KINDS_DIR / "prd.yaml"
    asks_for = "idea"
    lasting = (*Kind.lasting, outline.Size)
    covering = ("requirement",)
    types = TYPES
    waves = (("planner", "analyst", "architect"), ("writer", "modeller"))
    references = frozenset({"depends_on", "covers"})

    @property
    def speakers(self) -> list[str]:
        return [role for role in super().speakers if role != "modeller" or self.inputs.brief.data_model]

    def drafting(self, state: State) -> Iterator[Stage]:
        if self.inputs.mode == "single":
            return iter([[Step("writer", writing.WRITE_ALONE)]])
        return authoring(self, state, "architect", self._first_draft(state))

    def _first_draft(self, state: State) -> Iterator[Stage]:
        yield [Step("planner", outline.PLAN)]
        analysis = [] if _is_a_change(state) else [Step("analyst", outline.ANALYSE)]
        yield [*analysis, Step("architect", outline.DIVIDE)]
        if self.inputs.mode == "debate":
            yield [Step("reviewer", REVIEW_OUTLINE)]
        yield from self.answering(state)
        data_model = [Step("modeller", writing.MODEL_DATA)] if self.inputs.brief.data_model else []
        yield [Step("writer", writing.ROUND_OFF), *data_model]

    def follow_up(self, state: State, action: Action) -> Iterator[Stage]:
        if integrity.unwritten(state):
            yield [Step("writer", writing.WRITE, state.round, repeat=int(action == MEND))]

    def closing(self, state: State) -> Iterator[Stage]:
        return patched_closing(self, state, writing.STRUCTURE)

    def variables(self, state: State) -> dict[str, object]:
        return super().variables(state) | {"one_page": _is_a_change(state)}

    def targets(self, state: State) -> Draft:
        """In the order of the document, each module followed by what belongs to it."""
        rank = {name: index for index, name in enumerate(TYPES)}
        place = {element_id: index for index, element_id in enumerate(state.elements)}

        def position(element: Element) -> tuple[int, int, int]:
            head = state.elements[element.parent] if element.parent else element
            return rank[head.type], place[head.id], rank[element.type]

        return {element.id: element for element in sorted(state.elements.values(), key=position)}

    def choices(self, type_name: str, draft: Draft) -> dict[str, Narrowing]:
        modules = [element.id for element in draft.values() if element.type == "module"]
        return {"covers": must_labels(self.inputs.brief.must), "depends_on": modules}

    def to_reply(self, element: Element) -> Content:
        labels = must_labels(self.inputs.brief.must)
        covers = [label for label, must in labels.items() if must in element.content.get("covers", [])]
        return {name: value for name, value in {**element.content, "covers": covers}.items() if value}

    def from_reply(self, type_name: str, fields: Content, before: Element | None = None) -> Content:
        content = dict(fields)
        if "covers" in fields:
            content["covers"] = [
                m for k, m in must_labels(self.inputs.brief.must).items() if k in fields["covers"]
            ]
        if "depends_on" in fields:
            content["depends_on"] = list(dict.fromkeys(fields["depends_on"]))
        for name in () if before else _EMPTY_LISTS.get(type_name, ()):
            content.setdefault(name, [])
        return content

    def faults(self, draft: Draft) -> list[str]:
        return integrity.faults(self.inputs.brief, draft)

    def ruled_by_code(self, state: State) -> list[Objection]:
        # An open question is the right place for what is undecided, and background binds nobody.
        binding = state.of_type("goal", "detail", "requirement", "non_functional", "metric", "entity")
        return integrity.coverage_objections(self.inputs.brief, state) + self.rule_hits(binding)

    def product(self, state: State) -> dict[str, Product]:
        if not state.elements:
            return {}
        draft = list(self.targets(state).values())

        def parts(type_name: str) -> list[dict[str, Any]]:
            return [
                {**part_fields(element, state), **({"module": element.parent} if element.parent else {})}
                for element in draft
                if element.type == type_name
            ]

        details = {detail["module"]: detail for detail in parts("detail")}
        prd = {
            "title": state.required(Title).title,
            "summary": (state.latest(Summary) or Summary(summary="")).summary,
            "notes": parts("note")
            + [{**note, "topic": "differentiation"} for note in parts("differentiation")],
            "competitors": [{**row, "assumption": not row["facts"]} for row in parts("competitor")],
            "modules": [{**module, "detail": details.get(module["id"])} for module in parts("module")],
            "requirements": parts("requirement"),
            **{field: parts(type_name) for field, type_name in _LISTS.items()},
        }
        return {"prd": PRD.model_validate(prd)}


def _is_a_change(state: State) -> bool:
    return (state.latest(outline.Size) or outline.Size()).size == "change"
