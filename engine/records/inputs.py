"""Everything that a run needs, frozen when it starts."""

from datetime import datetime
from typing import Any

from engine.records.base import Mode, Record, Severity
from engine.records.brief import Brief
from engine.records.checklist import Checklist
from engine.records.evidence import Fact, Source
from engine.records.objection import Objection
from engine.records.precedent import AcceptedRecord
from engine.records.transcript import Turn

RUN_FORMAT = 2
"""The version of a run's folder. Its result has a version of its own."""


class KnownFinding(Record):
    """A finding as a baseline or a person's ruling names it: never by line, since lines move."""

    check: str
    file: str
    quote: str | None = None
    severity: Severity | None = None
    problem: str | None = None
    """Format 1 kept it only where there was no quote."""
    by_rule: bool | None = None
    """Null where format 1 did not say."""
    outcome: str | None = None
    reason: str | None = None


class EarlierReview(Record):
    """What `--since` names, with its files under their present names."""

    run_id: str
    lines: dict[str, str | None]
    """By file, the digests of its lines; null where the result holds none."""
    absent: list[str] = []
    """Its files that are not under review now."""
    read_with: list[str] = []
    rules_only: bool = False
    findings: list[Objection] = []
    facts: list[Fact] = []
    strengths: list[str] = []
    last_number: int = 0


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
    earlier: EarlierReview | None = None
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
