"""How often a failed call is tried again, and after how long. This is the only retry layer."""

import random

from tenacity import AsyncRetrying, RetryCallState, retry_if_exception_type

from engine.models.responses import CallFailure, Trouble

FIRST_WAIT_SECONDS = 0.5
PATIENCE_SECONDS = 150
"""The most that one call spends waiting between its tries."""

_TRIES = {
    Trouble.UNREACHABLE: 2,
    Trouble.EXITED: 3,
    Trouble.NOT_AN_API: 3,
    Trouble.TIMEOUT: 3,
    Trouble.GONE: 5,
    Trouble.SERVER: 5,
    Trouble.RATE: 8,
}


def retrying() -> AsyncRetrying:
    return AsyncRetrying(retry=retry_if_exception_type(CallFailure), wait=_wait, stop=_gives_up, reraise=True)


def _failure(state: RetryCallState) -> CallFailure:
    failure = state.outcome and state.outcome.exception()
    assert isinstance(failure, CallFailure)
    return failure


def _gives_up(state: RetryCallState) -> bool:
    out_of_time = state.idle_for + state.upcoming_sleep > PATIENCE_SECONDS
    return out_of_time or state.attempt_number >= _TRIES.get(_failure(state).trouble, 1)


def _wait(state: RetryCallState) -> float:
    stated = _failure(state).retry_after
    backoff: float = FIRST_WAIT_SECONDS * (1 if stated is not None else 2 ** (state.attempt_number - 1))
    # Jitter keeps calls that failed together from coming back together.
    return (stated or 0) + backoff * random.uniform(0.5, 1)
