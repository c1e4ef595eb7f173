"""What a decision's turns put on the record beside the cases."""

from typing import Literal

from engine.kinds.decision.record import Comparison, Verdict
from engine.kinds.parts import Hazard
from engine.records.base import Level
from engine.records.entries import Entry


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


class Comparisons(Entry):
    type: Literal["comparisons"] = "comparisons"
    comparisons: list[Comparison] = []
