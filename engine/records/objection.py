"""An objection and the thread that leads to its outcome."""

import math
from collections.abc import Iterable
from typing import Literal, Self

from pydantic import JsonValue

from engine.records.base import CODE, SEVERITIES, Outcome, Record, Severity


class Patch(Record):
    """One element's fields before and after a change; null where it did not exist."""

    element: str
    before: dict[str, JsonValue] | None
    after: dict[str, JsonValue] | None


class Move(Record):
    """Something said about an objection after it was raised."""

    objection: str
    by: str
    round: int
    action: Literal["patched", "rebutted", "conceded", "pressed", "accepted", "ruled"]
    text: str
    facts: list[str] = []
    patches: list[Patch] = []
    outcome: Outcome | None = None
    """Set when this move ends the objection, or opens it again."""
    severity: Severity | None = None
    """Set when this move changes the severity."""
    rank: int | None = None
    """Set when this move ranks the objection."""

    @classmethod
    def ruling(cls, objection: str, by: str, round: int, outcome: Outcome, reason: str) -> Self:
        return cls(objection=objection, by=by, round=round, action="ruled", text=reason, outcome=outcome)


class Mention(Record):
    """A further line of a reviewed file that a finding concerns."""

    source: str
    line: int
    quote: str


class Objection(Record):
    id: str
    round: int
    check: str
    """`pack.id`."""
    target: str
    """An element's id; in a review, a line's or a whole document's."""
    severity: Severity
    problem: str
    suggestion: str
    facts: list[str] = []
    outcome: Outcome = "open"
    reason: str = ""
    decided_by: str | None = None
    """`reviewer`, `arbiter`, `code` or `person`; null while open."""
    raised_by: str = "reviewer"
    """`reviewer`, `code` (a rule) or `person`."""
    guess: bool = False
    """True for a rule's guess about wording, which the debate may dismiss like a reviewer's objection."""
    related: list[str] = []
    """Other elements with the same root cause, or the other side of a contradiction."""
    allows_cut: bool = False
    """Whether the fix is to remove something. Only then may a patch shrink or drop the target."""
    source: str | None = None
    """In a review, the file."""
    line: int | None = None
    """In a review, the line; null for something missing."""
    quote: str | None = None
    """In a review, words that stand verbatim in that line. With a patch, the line holds them only once."""
    patch: str | None = None
    """In a review, the text to replace the quote, where the fix is clear. Empty to delete it."""
    question: str | None = None
    """What to ask the author, where the fix needs a fact."""
    history: Literal["new", "persisting"] | None = None
    """In a review with `--since`, whether the earlier review held it."""
    rank: int | None = None
    """Its place, from 1, in the arbiter's order of what matters most; null if it was given none."""
    place: str | None = None
    related_lines: list[int] = []
    """In a review, the lines of `mentions` that are in the same file."""
    mentions: list[Mention] = []
    """In a review, other lines with the same root cause, or the other side of a contradiction."""
    in_baseline: bool = False
    """In a review, whether `--baseline` already held it, so that it fails nothing."""
    thread: list[Move] = []

    @property
    def outright(self) -> bool:
        """Whether code decided it, so that no model may overrule it."""
        return self.raised_by == CODE and not self.guess

    @property
    def dismissible(self) -> bool:
        """Whether a model may rebut or overrule it."""
        return self.raised_by == "reviewer" or (self.raised_by == CODE and self.guess)


def by_urgency(objections: Iterable[Objection]) -> list[Objection]:
    """The gravest first and, among equals, in the arbiter's order. What it did not rank comes after."""
    return sorted(objections, key=lambda o: (SEVERITIES.index(o.severity), o.rank or math.inf))


class ReviewerScore(Record):
    """The reviewer's incentive: objections that stood, less those overruled."""

    raised: int = 0
    fixed: int = 0
    upheld: int = 0
    overruled: int = 0
    score: int = 0
