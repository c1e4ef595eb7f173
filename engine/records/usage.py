"""What a run spent."""

from collections.abc import Iterable
from typing import Self, TypeVar

from engine.records.base import Record
from engine.records.events import Call

Amount = TypeVar("Amount", int, float)


class Usage(Record):
    """Totals over calls. A total is null when any call's share of it is unknown."""

    calls: int = 0
    prompt_tokens: int | None = 0
    completion_tokens: int | None = 0
    cached_tokens: int | None = 0
    cost_usd: float | None = 0
    seconds: float | None = None
    """Wall time, summed over resumes."""

    @classmethod
    def of(cls, calls: Iterable[Call], seconds: float | None = None) -> Self:
        made = list(calls)
        return cls(
            calls=len(made),
            prompt_tokens=_total([call.prompt_tokens for call in made]),
            completion_tokens=_total([call.completion_tokens for call in made]),
            cached_tokens=_total([call.cached_tokens for call in made]),
            cost_usd=_total([call.cost_usd for call in made]),
            seconds=seconds,
        )


def _total(amounts: list[Amount | None]) -> Amount | None:
    known = [amount for amount in amounts if amount is not None]
    return sum(known) if len(known) == len(amounts) else None
