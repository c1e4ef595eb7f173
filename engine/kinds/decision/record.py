"""The ruling on a question."""

from typing import Any, Literal

from engine.records.base import Level, Part, Record, Risk
from engine.records.objection import Objection
from engine.records.result import Product
from engine.records.workings import BreakEven

Verdict = Literal["decided", "insufficient_evidence", "none_qualifies"]
Mark = Literal["pass", "fail", "unknown"]


class MustMark(Record):
    must: str
    status: Mark
    reason: str
    facts: list[str] = []


class CriterionScore(Record):
    criterion: str
    weight: float
    score: int
    """From 1 (poor) to 5 (excellent)."""
    reason: str
    facts: list[str] = []


class OptionCase(Part):
    """The best case for one option, and how it stands against the constraints and criteria."""

    option: str
    case: str
    musts: list[MustMark] = []
    scores: list[CriterionScore] = []
    total: float | None = None
    """The weighted mean of the scores, from 1 to 5; null with no criteria."""
    disqualified: bool = False
    workings: list[str] = []
    """The ids of those that the case rests on."""


class Comparison(Record):
    """A need and its limit, each quoted or worked out, that a model selected and code compared."""

    statement: str
    """The comparison in words, with both figures."""
    holds: bool
    option: str | None = None
    facts: list[str] = []
    workings: list[str] = []
    must: str | None = None
    """The must-have whose mark it set."""


class Disagreement(Record):
    """Passages that cannot all be right."""

    about: str
    facts: list[str]
    trusted: str | None
    """The one of `facts` that the ruling relies on; null if it relies on none."""
    why: str


class Decision(Product):
    options: list[str]
    choice: str | None
    """One of the options as typed; null unless the verdict is `decided`."""
    verdict: Verdict
    rationale: str
    facts: list[str] = []
    confidence: Level
    order_stable: bool
    """Whether the ruling held with the options in both orders. False in single mode, which asks once."""
    dissent: str
    stakes: str = ""
    """What was at stake, and what forced a choice."""
    risks: list[Risk] = []
    would_reverse: list[str] = []
    conditions: list[str] = []
    missing_evidence: list[str] = []
    cases: list[OptionCase] = []
    comparisons: list[Comparison] = []
    break_evens: list[BreakEven] = []
    """The input that needs the smallest change comes first."""
    disagreements: list[Disagreement] = []

    def concerned_by(self, objection: Objection) -> bool:
        """An objection to an option that lost is no fault of the ruling."""
        chosen = (case for case in self.cases if case.option == self.choice)
        return any(objection.target in (case.id, *case.workings) for case in chosen)

    def outcome(self) -> dict[str, Any]:
        ruling = self.model_dump(
            exclude={
                "options",
                "cases",
                "comparisons",
                "break_evens",
                "disagreements",
                "order_stable",
                "stakes",
            }
        )
        return ruling | {"risks": [risk.risk for risk in self.risks]}
