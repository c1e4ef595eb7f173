"""The summary of a review."""

from typing import Any, Literal, Self

from pydantic import model_validator

from engine.records.objection import Objection
from engine.records.result import Product


class Review(Product):
    files: list[str]
    verdict: Literal["ready", "needs_work", "not_ready"]
    """`not_ready` with an upheld blocker, `needs_work` with an upheld major finding. See `scope`."""
    score: int
    """From 1 to 10, derived from the upheld findings."""
    scope: Literal["rules", "full"] = "full"
    """With `rules`, no model read the text, so the verdict and the score speak for the rules alone."""
    checks: list[str] = []
    """The checks performed."""
    unchecked: list[str] = []
    """The checks that have no rule, where no model was asked either."""
    strengths: list[str] = []
    fixes: list[str] = []
    """The ids of the upheld findings, most urgent first."""
    rules_only: bool = False
    since: str | None = None
    """The run that `--since` named."""
    resolved: list[str] = []
    """The ids of its findings that are gone."""
    resolved_findings: list[Objection] = []
    """Those findings, as `fixed`, with their earlier lines and the reason."""
    last_number: int = 0
    """Of any finding in this chain of reviews, so that a later one uses no id again."""
    lines: dict[str, str] = {}
    """By file, a digest of each line, from which `--since` tells what has changed."""
    read_with: list[str] = []
    """The checklists and the evidence with which a model has read every line."""

    @model_validator(mode="after")
    def _scope_of_older_results(self) -> Self:
        self.scope = "rules" if self.rules_only else self.scope
        return self

    def outcome(self) -> dict[str, Any]:
        return self.model_dump(include={"verdict", "score"})
