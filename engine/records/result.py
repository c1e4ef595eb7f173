"""What every job ends in, whatever its kind."""

from collections.abc import Iterator
from datetime import datetime
from typing import Any, Self

from pydantic import ConfigDict, model_validator

from engine.records.base import (
    FORMAT_VERSION,
    Mode,
    Notice,
    Part,
    Record,
    Severity,
    Status,
    StopReason,
    reaches,
)
from engine.records.brief import Brief
from engine.records.evidence import Coverage, Fact
from engine.records.objection import Objection, Patch, ReviewerScore
from engine.records.precedent import Precedent
from engine.records.usage import Usage
from engine.records.workings import FigureLink, Working

# How format 1, which stored no codes, opened these warnings. Stored text never changes.
_UNCODED = {
    "unread": ("The sources were searched, not read whole", "资料经检索而非通读"),
    "order_unstable": (
        "The arbiter's ruling changed with the order of the options",
        "仲裁者的裁决随选项顺序而改变",
    ),
}


class UnsourcedFigure(Record):
    """A figure that is in neither the brief nor the sources, and so an assumption."""

    figure: str
    where: str
    """An element's id, or the name of a field such as `rationale`."""


class Previous(Record):
    """The ruling that a reopened decision started from."""

    run_id: str
    choice: str | None
    changed: bool
    why: str
    facts: list[str] = []
    """The newly given facts that made the difference, or that failed to."""
    verdict: str = "decided"
    would_reverse: list[str] = []
    """What that ruling said would reverse it."""


class Product(Record):
    """What a kind of job makes: a ruling, a document or a verdict."""

    def concerned_by(self, objection: Objection) -> bool:
        """Whether the objection counts against it, if upheld."""
        return True

    def outcome(self) -> dict[str, Any] | None:
        """What `moot diff` compares besides the draft, such as a ruling or a verdict."""
        return None


class BaseResult(Record):
    """A kind adds its product as one further field."""

    model_config = ConfigDict(extra="allow")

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
    warnings: list[str] = []
    notices: list[Notice] = []
    """The warnings with their codes. Empty in a result that was stored without them."""
    facts: list[Fact] = []
    objections: list[Objection] = []
    reviewer_score: ReviewerScore = ReviewerScore()
    unsourced_figures: list[UnsourcedFigure] = []
    workings: list[Working] = []
    """Each comes after those that it uses. One that code refused is named in the warnings instead."""
    figures: list[FigureLink] = []
    previous: Previous | None = None
    precedents: list[Precedent] = []
    """The accepted records that the result follows, departs from or supersedes."""
    least_certain: list[str] = []
    """The ids of the parts that a person should check first."""
    changes: list[Patch] = []
    """In a revision, what differs from the parent run."""
    coverage: Coverage = Coverage()
    usage: Usage = Usage()

    @model_validator(mode="after")
    def _warn_of_notices(self) -> Self:
        trial_first = sorted(self.notices, key=lambda notice: notice.code != "trial")
        self.warnings = list(dict.fromkeys([*(notice.text for notice in trial_first), *self.warnings]))
        return self

    def coded_warnings(self) -> list[Notice]:
        """Each warning as a notice, also in a result that was stored without them."""
        flagged = (
            Notice(code="flagged", text=f"{part.id}: {part.flagged}", about=part.id)
            for part in self.parts().values()
            if part.flagged
        )
        known = {notice.text: notice for notice in [*flagged, *reversed(self.notices)]}
        return [known.get(text) or _uncoded(text) for text in self.warnings]

    def parts(self) -> dict[str, Part]:
        """Every addressable part of the product, by id."""
        return {part.id: part for product in self.products() for part in _parts_in(product)}

    def products(self) -> list[Product]:
        """The product alone; nothing until the run has got that far."""
        return [value for _, value in self if isinstance(value, Product)]

    def standing(self) -> list[Objection]:
        """The upheld objections that count: in a decision, not those against an option that lost."""
        products = self.products()
        return [
            objection
            for objection in self.objections
            if objection.outcome == "upheld" and all(product.concerned_by(objection) for product in products)
        ]

    def fails(self, threshold: Severity) -> bool:
        return any(reaches(item.severity, threshold) and not item.in_baseline for item in self.standing())


def _uncoded(text: str) -> Notice:
    code = next((code for code, openings in _UNCODED.items() if text.startswith(openings)), "other")
    return Notice(code=code, text=text)


def _parts_in(value: object) -> Iterator[Part]:
    if isinstance(value, Part):
        yield value
    if isinstance(value, Record):
        value = list(vars(value).values())
    if isinstance(value, list):
        for item in value:
            yield from _parts_in(item)
