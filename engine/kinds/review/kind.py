"""A review: the user's files are the draft. They are defended and ruled on, and never changed."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from typing import Any

from engine.debate.desk import Desk
from engine.debate.kind import Action, Draft, Kind, Stage, Step
from engine.debate.material import Material
from engine.debate.research import researching
from engine.debate.review import review
from engine.debate.ruling import by_rule
from engine.debate.schema import many, record, text
from engine.debate.sweep import swept
from engine.kinds.review.known import Rulings
from engine.kinds.review.lines import Lines, show_lines
from engine.kinds.review.record import Review
from engine.kinds.review.rule_findings import rule_findings
from engine.language import translate
from engine.records.base import CODE, PERSON, SEVERITIES
from engine.records.entries import from_notes
from engine.records.inputs import Inputs
from engine.records.objection import Move, Objection
from engine.records.transcript import Element, State, Turn


class ReviewKind(Kind):
    family = "review"
    subject = "the document"

    def __init__(self, inputs: Inputs) -> None:
        super().__init__(inputs)
        self._lines = Lines(inputs.documents)
        self._rulings = Rulings(inputs.overruled)

    @property
    def speakers(self) -> list[str]:
        if self.inputs.rules_only:
            return []
        if self.inputs.mode == "single":
            return ["reviewer"]
        return [role for role in super().speakers if role != "researcher" or self.inputs.sources]

    def drafting(self, state: State) -> Iterator[Stage]:
        if self.inputs.mode == "single":
            yield [Step("reviewer", "solo")]
        elif self.inputs.sources:
            yield from researching(self.inputs)

    def closing(self, state: State) -> Iterator[Stage]:
        yield [Step("arbiter", "rule"), Step("arbiter", "structure")]
        yield [Step("arbiter", "sweep")] if swept(self, state) else []

    def actions(self) -> Mapping[str, Action]:
        return {"structure": _structure, "solo": _solo}

    def angles(self) -> list[str]:
        return ["whatever supports or contradicts the document under review: its figures, rules and limits"]

    def topics(self) -> list[str]:
        texts = sorted((line.content["text"] for line in self._targets.values()), key=len, reverse=True)
        return texts[:12]

    @cached_property
    def _targets(self) -> Draft:
        return self._lines.elements()

    def targets(self, state: State) -> Draft:
        return self._targets

    def sections(self, elements: list[Element]) -> list[list[Element]]:
        runs: list[list[Element]] = []
        for element in elements:
            if not runs or element.id in self._lines.openers:
                runs.append([])
            runs[-1].append(element)
        return runs

    def show(self, elements: Iterable[Element]) -> str:
        return show_lines(elements)

    @cached_property
    def _rule_findings(self) -> list[Objection]:
        return list(rule_findings(self.inputs, self._lines, self._rulings))

    def ruled_by_code(self, state: State) -> list[Objection]:
        return self._rule_findings

    def place(self, objection: Objection) -> Objection:
        """Locate a finding. One that a person or a rule has decided is settled from the start."""
        located = self._lines.located(objection)
        if ruling := self._rulings.on(located):
            reason = ruling.reason or ""
            if ruling.problem not in (None, located.problem):
                reason += translate(
                    self.inputs.brief.lang,
                    " (Ruled on an earlier finding of this check: {problem})",
                    problem=ruling.problem,
                )
            ending = {"outcome": ruling.outcome, "reason": reason, "decided_by": PERSON}
        elif objection.raised_by == CODE:
            ending = {"outcome": "upheld", "reason": by_rule(self.inputs.brief.lang), "decided_by": CODE}
        else:
            return located
        return located.model_copy(update=ending)

    def rules_turn(self) -> Turn:
        """The whole of a review that asks no model."""
        findings = [
            self.place(finding).model_copy(update={"id": f"O{number}", "round": 1})
            for number, finding in enumerate(self._rule_findings, 1)
        ]
        return Turn(speaker=CODE, action="review", stop_reason="no_debate", objections=findings)

    def product(self, state: State) -> dict[str, Any]:
        # A finding that is still open counts, so that an unfinished review never reads as a clean one.
        standing = [o for o in state.objections.values() if o.outcome in ("upheld", "open")]
        if not any(turn.action in ("review", "solo", "inherit") for turn in state.turns):
            return {}
        count = Counter(objection.severity for objection in standing)
        # Minor findings cost two points at most, or a long document would lose for its length.
        penalty = 4 * count["blocker"] + count["major"] + min(2, count["minor"] / 4)
        summary = Review(
            files=[document.name for document in self.inputs.documents],
            verdict="not_ready" if count["blocker"] else "needs_work" if count["major"] else "ready",
            score=max(1, math.floor(10 - penalty)),
            checks=[
                check.name
                for checklist in self.inputs.checklists
                for check in checklist.checks
                if check.rule
                or not (self.inputs.rules_only or check.name in state.notes.get("skipped_checks", []))
            ],
            strengths=state.notes.get("strengths", []),
            fixes=[o.id for o in sorted(standing, key=lambda o: SEVERITIES.index(o.severity))],
            rules_only=self.inputs.rules_only,
        )
        return {"review": summary}


async def _structure(desk: Desk, state: State, step: Step) -> Turn:
    material = (
        Material(desk, state, "arbiter").overview().history(list(state.objections.values()), "objections")
    )
    schema = record(strengths=many(text("one specific sentence"), most=3))
    return Turn(
        entries=from_notes(
            await desk.insist(desk.request("arbiter", "strengths", material, schema, max_tokens=400))
        )
    )


async def _solo(desk: Desk, state: State, step: Step) -> Turn:
    """One reviewer, whom nobody answers: whatever it raises stands."""
    turn = await review(desk, state, step)
    reason = desk.gettext("Raised by a single reviewer, with no debate.")
    turn.moves = [
        Move.ruling(objection.id, "reviewer", 1, "upheld", reason)
        for objection in turn.objections
        if objection.outcome == "open"
    ]
    return turn
