"""Everything that a run needs, frozen when it starts."""

from datetime import datetime
from typing import Any

from engine.records.base import Mode, Record, Severity
from engine.records.brief import Brief
from engine.records.checklist import Checklist
from engine.records.evidence import Source
from engine.records.precedent import AcceptedRecord
from engine.records.transcript import Turn

RUN_FORMAT = 2
"""The version of a run's folder. Its result has a version of its own."""


class KnownFinding(Record):
    """A finding as a baseline or a person's ruling names it: never by line or by a model's wording."""

    check: str
    file: str
    quote: str | None = None
    severity: Severity | None = None
    problem: str | None = None
    """Kept where there is no quote, so that a person can tell what was ruled on. It is never matched."""
    outcome: str | None = None
    reason: str | None = None


class Inputs(Record):
    format_version: int = RUN_FORMAT
    run_id: str
    parent_run_id: str | None = None
    created_at: datetime
    kind: str
    mode: Mode = "debate"
    rounds: int = 3
    votes: int = 1
    rules_only: bool = False
    web: bool = False
    fail_on: Severity | None = None
    brief: Brief
    sources: list[Source] = []
    """The evidence, the brief included. A child run only appends, so passage ids hold."""
    new_sources: list[str] = []
    """The names of those that a revision added to its parent's."""
    documents: list[Source] = []
    """The files under review."""
    records: list[AcceptedRecord] = []
    """The repository's accepted decision records."""
    reopens: str | None = None
    """The record whose decision this run takes up again, from the repository's root."""
    started_in: str | None = None
    """The folder from which sources are named, from the repository's root."""
    checklists: list[Checklist] = []
    baseline: list[KnownFinding] = []
    overruled: list[KnownFinding] = []
    template: dict[str, Any] | None = None
    """The document kind, for `write`."""
    roles: dict[str, dict[str, Any]] = {}
    """The project's overrides of the built-in roles."""
    settings: dict[str, Any] = {}
    """The resolved settings, without keys."""
    opening: list[Turn] = []
    """What a child run inherits, and what a person changed, before any model speaks."""
    needs_model: bool = True
    """False when the opening turns are the whole run: a review by rules, or a person's ruling."""
    models: dict[str, str] = {}
    """For a run that needs no model, those that produced what it inherits."""
    warnings: list[str] = []
    """What was skipped while the inputs were read."""
