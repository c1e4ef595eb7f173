"""A decision: the best case for every option, attacked, and then ruled on in both orders."""

from collections.abc import Iterator, Mapping
from typing import Any

from engine.debate.kind import Action, Draft, ElementType, Kind, Stage, Step, criterion_labels, must_labels
from engine.debate.research import researching
from engine.debate.schema import Reply, Schema, optional, record
from engine.kinds.decision import cases, verdict
from engine.kinds.decision.record import Decision, OptionCase
from engine.kinds.decision.scoring import is_disqualified, total
from engine.kinds.parts import part_fields
from engine.records.base import Risk
from engine.records.objection import Objection
from engine.records.transcript import Element, State


class DecisionKind(Kind):
    family = "decision"
    subject = "the cases made for the options"
    types = {"option": ElementType("OPT", "writer", fixed=True)}

    def drafting(self, state: State) -> Iterator[Stage]:
        single = self.inputs.mode == "single"
        if not single:
            yield from researching(self.inputs)
        if not self.inputs.brief.options:
            yield [Step("writer", "options")]
        yield [Step("writer", "solo" if single else "draft")]

    def closing(self, state: State) -> Iterator[Stage]:
        # Minor points cannot change the choice, so it need not wait for the rulings on them.
        if not _only_minor(state):
            yield [Step("arbiter", "rule")]
        yield [Step("arbiter", "rule"), Step("arbiter", "decide")]
        if _grew_grave(state):
            yield [Step("arbiter", "decide_again")]
        yield [Step("arbiter", "structure")]

    def actions(self) -> Mapping[str, Action]:
        return {
            "options": cases.list_options,
            "draft": cases.draft,
            "decide": verdict.decide,
            "structure": verdict.structure,
            "solo": verdict.solo,
        }

    def angles(self) -> list[str]:
        return [
            "what counts for and against each option; every limit, deadline, estimate, price and "
            "measurement that bears on one, with the figure that it must be set against; and any passage "
            "that corrects or replaces another"
        ]

    def fields(self, type_name: str, draft: Draft, citing: dict[str, Schema]) -> dict[str, Schema]:
        fields = cases.case_fields(self.inputs.brief, citing)
        for name in fields.keys() - {"case"}:
            fields[name] = record(**{k: optional(mark) for k, mark in fields[name]["properties"].items()})
        return fields

    def correctable(self, state: State, citing: dict[str, Schema]) -> dict[str, Schema]:
        fields = {} if _only_minor(state) else self.fields("option", state.elements, citing)
        return {name: schema for name, schema in fields.items() if name != "case"}

    def to_reply(self, element: Element) -> Reply:
        brief, content = self.inputs.brief, element.content
        marks = {
            "musts": _by_label(content.get("musts", []), "must", must_labels(brief.must)),
            "scores": _by_label(content.get("scores", []), "criterion", criterion_labels(brief.criteria)),
        }
        return {key: value for key, value in {**content, **marks}.items() if value}

    def from_reply(self, type_name: str, fields: Reply, before: Element | None = None) -> dict[str, Any]:
        brief, kept = self.inputs.brief, self.to_reply(before) if before else {}

        def given(name: str) -> Reply:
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

    def faults(self, draft: Draft) -> list[str]:
        return cases.uncited_marks({option.id: self.to_reply(option) for option in draft.values()})

    def ruled_by_code(self, state: State) -> list[Objection]:
        """The rules about wording are for specifications. An argument may well say "cheap"."""
        return []

    def product(self, state: State) -> dict[str, Any]:
        if "ruling" not in state.notes:
            return {}
        options = state.of_type("option")
        closing = {"dissent": "", **state.notes.get("closing", {})}
        risks = [Risk(id=f"K{number}", **risk) for number, risk in enumerate(closing.pop("risks", []), 1)]
        decision = Decision(
            options=[option.content["option"] for option in options],
            cases=[
                OptionCase(
                    **part_fields(option, state), total=total(option), disqualified=is_disqualified(option)
                )
                for option in options
            ],
            comparisons=state.notes.get("comparisons", []),
            risks=risks,
            **{**state.notes["ruling"], **closing},
        )
        return {"decision": decision}


def _only_minor(state: State) -> bool:
    return all(objection.severity == "minor" for objection in state.open_objections())


def _grew_grave(state: State) -> bool:
    """Whether a minor objection, ruled on while the choice was made, turned out to be more."""
    stage = next(turn.stage for turn in state.turns if turn.action == "decide")
    moves = [move for turn in state.turns if turn.stage == stage for move in turn.moves]
    return any(move.outcome == "upheld" and move.severity in ("blocker", "major") for move in moves)


def _by_label(marks: list[Reply], key: str, labels: dict[str, str]) -> Reply:
    return {
        label: {name: value for name, value in mark.items() if name not in (key, "weight")}
        for label, text in labels.items()
        for mark in marks
        if mark[key] == text
    }
