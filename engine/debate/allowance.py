"""How much of the sources a role is given: what fits its context and the user's budget."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

from engine.settings import Price, Settings

FACTS_SHARE = 0.18
FEW_CALLS, MANY_CALLS = 10, 30
"""What a debate usually takes."""

_ROOMY_CONTEXT = 32_000
_MOST_READINGS = 4
_MOST_READ_TOKENS = 1_200_000
_SEARCHED_TOKENS = 24_000
_LOOKED_UP_TOKENS = 8000
_LEAST_TOKENS = 600
_LEAST_ALLOWANCE_TO_LOOK = 150_000
_RESEARCH_SHARE = 0.3
_REREADING_SHARE = 0.4
"""Of the allowance. What the two leave is for drafts, objections and replies."""


@dataclass(frozen=True)
class ReadingAllowance:
    """Sizes in estimated tokens, for one role."""

    context_tokens: int
    allowance: float = math.inf
    """The tokens that the whole run may use."""

    @property
    def whole(self) -> int:
        """Sources up to this size stand whole in every prompt."""
        return self._in_every_call(0.5 if self.context_tokens >= _ROOMY_CONTEXT else 0.25)

    @property
    def record(self) -> int:
        """The room of the facts on record, where the sources do not stand whole."""
        return self._in_every_call(FACTS_SHARE)

    @property
    def at_once(self) -> int:
        """One reading. Estimates err high, so a prompt of this size leaves more room than it seems to."""
        return self._once(self.context_tokens * (0.7 if self.context_tokens >= _ROOMY_CONTEXT else 0.45))

    @property
    def in_turns(self) -> int:
        """Sources up to this size are all read by the researcher."""
        return self._once(min(_MOST_READINGS * self.at_once, _MOST_READ_TOKENS))

    @property
    def searched(self) -> int:
        """What the researcher reads of larger ones."""
        return self._once(min(3 * self.at_once, max(_SEARCHED_TOKENS, self.context_tokens / 10)))

    @property
    def looked_up(self) -> int:
        """What one round of lookups may bring. Each round repeats a prompt, so a tight budget has none."""
        if self.allowance < _LEAST_ALLOWANCE_TO_LOOK:
            return 0
        return min(self._in_every_call(0.08), _LOOKED_UP_TOKENS)

    def forecast(self, source_tokens: int, *, alone: bool) -> tuple[int, int]:
        """The tokens of sources that a short run and a long one send. `alone` is without a debate."""
        if alone:
            return min(source_tokens, self.at_once), 3 * min(source_tokens, self.at_once)
        if source_tokens <= self.whole:
            return FEW_CALLS * source_tokens, MANY_CALLS * source_tokens
        read = source_tokens if source_tokens <= self.in_turns else self.searched
        each = min(self.record, _LOOKED_UP_TOKENS)
        return read + FEW_CALLS * each, read + MANY_CALLS * (each + self.looked_up)

    def _once(self, tokens: float) -> int:
        return int(min(tokens, max(self.allowance * _RESEARCH_SHARE, _LEAST_TOKENS)))

    def _in_every_call(self, share: float) -> int:
        affordable = max(self.allowance * _REREADING_SHARE / MANY_CALLS, _LEAST_TOKENS)
        return int(min(self.context_tokens * share, affordable))


def allowance_of(settings: Settings, prices: Iterable[Price | None]) -> float:
    """The tokens that the budgets buy at the dearest model's price for a prompt."""
    dearest = max((price.input for price in prices if price), default=0)
    bought = settings.max_cost * 1e6 / dearest if dearest and settings.max_cost is not None else math.inf
    return min(settings.token_budget or math.inf, bought)
