"""A reviewer's stance, with `extends` already resolved."""

from typing import Literal

from engine.records.base import Record, Severity


class Examples(Record):
    fires: list[str] = []
    passes: list[str] = []


class Rule(Record):
    """The part of a check that code decides."""

    kind: str


class Check(Record):
    id: str
    pack: str
    """The checklist that defined it."""
    question: str
    severity: Severity
    applies_when: str | None = None
    scope: Literal["passage", "document"] = "passage"
    """`document` when the question can be answered only with the whole text in view."""
    rule: Rule | None = None
    rule_only: bool = False
    """True when the rule settles the question, so that no model is asked."""
    examples: Examples = Examples()

    @property
    def name(self) -> str:
        return f"{self.pack}.{self.id}"


class Checklist(Record):
    name: str
    stance: str
    incentive: str = ""
    strictness: Literal["lenient", "standard", "strict"] = "standard"
    checks: list[Check]
