"""What a decision's turns put on the record beside the cases."""

from typing import Literal

from engine.kinds.decision.record import Comparison, Disagreement, Verdict
from engine.kinds.parts import Hazard
from engine.records.base import Level
from engine.records.entries import Entry
from engine.records.result import Previous
from engine.records.workings import BreakEven


class Options(Entry):
    """As the writer listed them, where the user gave none."""

    type: Literal["options"] = "options"
    options: list[str]


class Ruling(Entry):
    type: Literal["ruling"] = "ruling"
    verdict: Verdict
    choice: str | None
    rationale: str
    facts: list[str] = []
    confidence: Level
    missing_evidence: list[str] = []
    order_stable: bool


class Closing(Entry):
    type: Literal["closing"] = "closing"
    dissent: str = ""
    would_reverse: list[str] = []
    conditions: list[str] = []
    risks: list[Hazard] = []
    stakes: str = ""
    break_evens: list[BreakEven] = []
    disagreements: list[Disagreement] = []
    previous: Previous | None = None


class Comparisons(Entry):
    """As format 1 stored them. They now stand in each option's `limits`."""

    type: Literal["comparisons"] = "comparisons"
    comparisons: list[Comparison] = []
