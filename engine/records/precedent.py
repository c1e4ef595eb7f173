"""The repository's earlier decisions, as a run knows them."""

from typing import Literal

from engine.records.base import Record
from engine.records.entries import Entry
from engine.records.evidence import Source

Relation = Literal["follows", "departs", "supersedes"]


class AcceptedRecord(Record):
    """A record that binds, frozen with the run. It joins the run's sources once a model picks from it."""

    path: str
    """From the repository's root."""
    title: str
    source: Source
    decision_line: int = 1
    """Where it says what was decided."""


class Precedent(Record):
    record: str
    """Its path, from the repository's root."""
    title: str = ""
    relation: Relation
    reason: str
    facts: list[str] = []
    """The passages of the record that the relation rests on."""


class Recalled(Entry):
    """The accepted records that bear on the brief, each by its source's name and its title."""

    type: Literal["recalled"] = "recalled"
    recalled: list[str] = []


class Precedents(Entry):
    type: Literal["precedents"] = "precedents"
    precedents: list[Precedent] = []
