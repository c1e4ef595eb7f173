"""The vocabulary that all records share."""

from typing import Literal, TypeVar

from pydantic import BaseModel, ConfigDict

FORMAT_VERSION = 1

Amount = TypeVar("Amount", int, float)

Severity = Literal["blocker", "major", "minor"]
Outcome = Literal["fixed", "upheld", "withdrawn", "overruled", "accepted_risk", "open"]
StopReason = Literal["converged", "stalled", "breaker", "no_debate", "budget", "error", "interrupted"]
Status = Literal["complete", "incomplete"]
Mode = Literal["debate", "pipeline", "single"]
Level = Literal["low", "medium", "high"]
Priority = Literal["P0", "P1", "P2"]

SEVERITIES: tuple[Severity, ...] = ("blocker", "major", "minor")
LEVELS: tuple[Level, ...] = ("low", "medium", "high")
PRIORITIES: tuple[Priority, ...] = ("P0", "P1", "P2")

ROLE_NAMES = ("researcher", "planner", "analyst", "architect", "writer", "modeller", "reviewer", "arbiter")
# Speakers that are not models.
CODE = "code"
PERSON = "person"


def reaches(severity: Severity, threshold: Severity) -> bool:
    """Whether `severity` is at least as grave as `threshold`."""
    return SEVERITIES.index(severity) <= SEVERITIES.index(threshold)


def total(amounts: list[Amount | None]) -> Amount | None:
    """The sum, or None if any part is unknown."""
    known = [amount for amount in amounts if amount is not None]
    return sum(known) if len(known) == len(amounts) else None


class Record(BaseModel):
    """Base of every stored value."""

    model_config = ConfigDict(
        use_attribute_docstrings=True, defer_build=True, json_schema_serialization_defaults_required=True
    )


class Notice(Record):
    """A warning, with a code by which a program or a report knows it."""

    code: str
    """`trial`, `flagged`, `unread`, `order_unstable`, `source`, `model`, `debate` or `other`."""
    text: str
    about: str | None = None
    """The id of the element that it concerns."""


class Part(Record):
    """What every addressable piece of a result carries beside its own text."""

    id: str
    facts: list[str] = []
    certainty: Level | None = None
    """How sure its author was; null where nobody was asked."""
    status: Literal["new", "revised", "unchanged"] = "new"
    """`unchanged` appears only in a child run, for a part carried over from its parent."""
    flagged: str | None = None
    """Why a person should check it."""


class Risk(Part):
    risk: str
    likelihood: Level
    impact: Level
    mitigation: str
