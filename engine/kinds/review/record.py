"""The summary of a review."""

from typing import Any, Literal

from engine.records.result import Product


class Review(Product):
    files: list[str]
    verdict: Literal["ready", "needs_work", "not_ready"]
    """`not_ready` with an upheld blocker, `needs_work` with an upheld major finding."""
    score: int
    """From 1 to 10, derived from the upheld findings."""
    checks: list[str] = []
    """The checks performed."""
    strengths: list[str] = []
    fixes: list[str] = []
    """The ids of the upheld findings, most urgent first."""
    rules_only: bool = False

    def outcome(self) -> dict[str, Any]:
        return self.model_dump(include={"verdict", "score"})
