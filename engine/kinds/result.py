"""The typed record that every job ends in."""

from engine.kinds.decision.record import Decision
from engine.kinds.document.record import Document
from engine.kinds.prd.record import PRD
from engine.kinds.review.record import Review
from engine.records.result import BaseResult


class Result(BaseResult):
    decision: Decision | None = None
    prd: PRD | None = None
    document: Document | None = None
    review: Review | None = None
