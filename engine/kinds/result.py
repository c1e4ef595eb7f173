"""The typed record that every job ends in."""

from datetime import datetime

from engine.kinds.decision.record import Decision
from engine.kinds.document.record import Document
from engine.kinds.prd.record import PRD
from engine.kinds.review.record import Review
from engine.records.base import FORMAT_VERSION, Mode, Record, Severity, Status, StopReason, reaches
from engine.records.brief import Brief
from engine.records.evidence import Coverage, Fact
from engine.records.objection import Objection, Patch, ReviewerScore
from engine.records.usage import Usage


class UnsourcedFigure(Record):
    """A figure that is in neither the brief nor the sources, and so an assumption."""

    figure: str
    where: str
    """An element's id, or the name of a field such as `rationale`."""


class Result(Record):
    format_version: int = FORMAT_VERSION
    run_id: str
    parent_run_id: str | None = None
    created_at: datetime
    kind: str
    """`decision`, `prd`, `review` or a document kind."""
    mode: Mode
    brief: Brief
    models: dict[str, str] = {}
    """The model of each role."""
    status: Status
    error: str | None = None
    stop_reason: StopReason
    rounds: int = 0
    decision: Decision | None = None
    prd: PRD | None = None
    document: Document | None = None
    review: Review | None = None
    facts: list[Fact] = []
    objections: list[Objection] = []
    reviewer_score: ReviewerScore = ReviewerScore()
    unsourced_figures: list[UnsourcedFigure] = []
    least_certain: list[str] = []
    """The ids of the parts that a person should check first."""
    changes: list[Patch] = []
    """In a revision, what differs from the parent run."""
    coverage: Coverage = Coverage()
    warnings: list[str] = []
    usage: Usage = Usage()

    def standing(self) -> list[Objection]:
        """The upheld objections that count: in a decision, not those against an option that lost."""
        upheld = [objection for objection in self.objections if objection.outcome == "upheld"]
        if self.decision is None:
            return upheld
        chosen = {case.id for case in self.decision.cases if case.option == self.decision.choice}
        return [objection for objection in upheld if objection.target in chosen]

    def fails(self, threshold: Severity) -> bool:
        return any(reaches(item.severity, threshold) and not item.in_baseline for item in self.standing())
