"""What a run spent."""

from collections.abc import Iterable
from typing import Self

from engine.records.base import Record, total
from engine.records.events import Call


class Usage(Record):
    """Totals over calls. A total is null when any call's share of it is unknown."""

    calls: int = 0
    prompt_tokens: int | None = 0
    completion_tokens: int | None = 0
    cached_tokens: int | None = 0
    cost_usd: float | None = 0
    seconds: float | None = None
    """Wall time, summed over resumes."""

    @property
    def tokens(self) -> int | None:
        return total([self.prompt_tokens, self.completion_tokens])

    @classmethod
    def of(cls, calls: Iterable[Call], seconds: float | None = None) -> Self:
        made = list(calls)
        return cls(
            calls=len(made),
            prompt_tokens=total([call.prompt_tokens for call in made]),
            completion_tokens=total([call.completion_tokens for call in made]),
            cached_tokens=total([call.cached_tokens for call in made]),
            cost_usd=total([call.cost_usd for call in made]),
            seconds=seconds,
        )
