"""A run's limits on tokens and dollars."""

import asyncio
from bisect import bisect_left
from collections.abc import AsyncIterator, Callable, Iterable
from contextlib import asynccontextmanager

from engine.errors import BudgetError, InputError
from engine.evidence.tokens import estimate_tokens
from engine.models.routes import Route
from engine.records.events import Call
from engine.settings import Price

_TOKENS_A_MESSAGE = 5
_USUAL_WRITE_FACTOR = 1.25


def estimate_prompt(messages: Iterable[dict[str, str]]) -> int:
    return sum(estimate_tokens(message["content"]) + _TOKENS_A_MESSAGE for message in messages)


def cost_of(
    price: Price, prompt_tokens: int, completion_tokens: int, cached: int = 0, written: int = 0
) -> float:
    """`cached` and `written` are the prompt's tokens that were read from a cache, and written to one."""
    cached = min(cached, prompt_tokens)
    written = min(written, prompt_tokens - cached)
    read_price = price.input if price.cached_input is None else price.cached_input
    write_price = _USUAL_WRITE_FACTOR * price.input if price.cache_write is None else price.cache_write
    prompt = (prompt_tokens - cached - written) * price.input + cached * read_price + written * write_price
    return (prompt + completion_tokens * price.output) / 1e6


def require_prices(routes: Iterable[Route]) -> None:
    for route in routes:
        if not route.price:
            raise _unpriced(route.name)


def _unpriced(model: str) -> InputError:
    return InputError(
        f"--max-cost needs the prices of {model}. Set input and output (dollars for a million tokens) "
        f'under [prices."{model}"] in moot.toml, or use --token-budget.'
    )


class Budget:
    """Admits a call only if the most that it can use fits beside what is spent and what is in flight."""

    def __init__(
        self, token_budget: int | None, max_cost: float | None, price_of: Callable[[str], Price | None]
    ) -> None:
        self._token_budget = token_budget
        self._max_cost = max_cost
        self._price_of = price_of
        self._tokens = 0
        self._cost = 0.0
        self._in_flight: list[tuple[int, float]] = []
        self._landed = asyncio.Event()
        self._stop: str | None = None

    def spend(self, call: Call) -> None:
        """Count a finished call, by estimate where the server reported no usage."""
        prompt = call.prompt_tokens or estimate_prompt(call.messages)
        completion = call.completion_tokens or estimate_tokens(call.reply)
        self._tokens += prompt + completion
        self._cost += self._price(call.model, prompt, completion) if call.cost_usd is None else call.cost_usd

    @asynccontextmanager
    async def admit(self, model: str, prompt_tokens: int, needed: int, wanted: int) -> AsyncIterator[int]:
        """Gives the reply's limit: as much of `wanted` as the budget has left, and at least `needed`."""

        def is_refused(limit: int) -> bool:
            return bool(self._refusal(self._claim(model, prompt_tokens, limit)))

        while True:
            room = max(needed, bisect_left(range(wanted + 1), True, key=is_refused) - 1)
            claim = self._claim(model, prompt_tokens, room)
            if not (refusal := self._stop or self._refusal(claim, *self._in_flight)):
                break
            if not self._in_flight:
                # The run ends here, so a smaller call that still fitted would be paid for and then cancelled.
                self._stop = refusal
                raise BudgetError(refusal)
            # Calls in flight seldom use all that they claimed, and stopping now would throw them away.
            self._landed.clear()
            await self._landed.wait()
        self._in_flight.append(claim)
        try:
            yield room
        finally:
            self._in_flight.remove(claim)
            self._landed.set()

    def _claim(self, model: str, prompt_tokens: int, max_tokens: int) -> tuple[int, float]:
        return prompt_tokens + max_tokens, self._price(model, prompt_tokens, max_tokens)

    def _price(self, model: str, prompt_tokens: int, completion_tokens: int) -> float:
        if self._max_cost is None:
            return 0
        if not (price := self._price_of(model)):
            raise _unpriced(model)
        written = prompt_tokens if (price.cache_write or 0) > price.input else 0
        return cost_of(price, prompt_tokens, completion_tokens, written=written)

    def _refusal(self, claim: tuple[int, float], *others: tuple[int, float]) -> str | None:
        if self._token_budget is None and self._max_cost is None:
            return None
        tokens, cost = map(sum, zip((self._tokens, self._cost), claim, *others, strict=True))
        if self._token_budget is not None and tokens > self._token_budget:
            return (
                f"The token budget of {self._token_budget:,} is spent: {self._tokens:,} are used, and the "
                f"next call may take {claim[0]:,}. Resume with a higher --token-budget."
            )
        if self._max_cost is not None and cost > self._max_cost:
            return (
                f"The cost budget of ${self._max_cost:g} is spent: ${self._cost:.4f} is used, and the next "
                f"call may take ${claim[1]:.4f}. Resume with a higher --max-cost."
            )
        return None
