"""The way to one model, with the only retry layer."""

import asyncio
import random
import time
from collections.abc import Callable
from contextlib import AbstractAsyncContextManager, nullcontext
from dataclasses import dataclass
from typing import TYPE_CHECKING

from tenacity import AsyncRetrying, RetryCallState, retry_if_exception_type

from engine.errors import ModelError
from engine.models.dialect import Dialect, Messages
from engine.models.embedded.server import LocalServer
from engine.models.request import Request
from engine.models.responses import CallFailure, Completion, Trouble
from engine.models.routes import Route

if TYPE_CHECKING:
    from engine.models.client import Client

FIRST_WAIT_SECONDS = 0.5
PATIENCE_SECONDS = 150
"""The most that one call spends waiting between its tries."""

_TRIES = {
    Trouble.UNREACHABLE: 2,
    Trouble.NOT_AN_API: 3,
    Trouble.TIMEOUT: 3,
    Trouble.SERVER: 5,
    Trouble.RATE: 8,
}


@dataclass(frozen=True)
class Exchange:
    messages: Messages
    completion: Completion
    seconds: float


@dataclass(frozen=True)
class Watcher:
    before_try: Callable[[], None]
    """Raises to call the try off."""
    on_fault: Callable[[str], None]


class Connection:
    def __init__(self, route: Route, calls_in_flight: asyncio.Semaphore) -> None:
        self.route = route
        self._calls_in_flight = calls_in_flight
        self._own_limit: AbstractAsyncContextManager[None] = (
            asyncio.Semaphore(route.endpoint.concurrency) if route.endpoint.concurrency else nullcontext()
        )
        self._dialect = Dialect.of(route)
        self._server = LocalServer(route.local, route.window_tokens) if route.local else None
        self._client: Client | None = None
        self._has_answered = False

    def worded(self, request: Request, messages: Messages) -> Messages:
        """`messages` as they would be sent now."""
        return self._dialect.messages(request, messages)

    async def send(self, request: Request, messages: Messages, max_tokens: int, watcher: Watcher) -> Exchange:
        """Get one reply, or raise ModelError. A waiting call keeps its slot, to spare a busy server."""
        retrying = AsyncRetrying(
            retry=retry_if_exception_type(CallFailure), wait=_wait, stop=self._gives_up, reraise=True
        )
        async with self._own_limit, self._calls_in_flight:
            try:
                return await retrying(self._negotiate, request, messages, max_tokens, watcher)
            except CallFailure as failure:
                cause = f"The {request.role} got no reply from {self.route.name}: {failure}."
                raise ModelError(f"{cause} {self._remedy(failure)}") from None

    async def close(self) -> None:
        client, self._client = self._client, None
        if self._server:
            await self._server.stop()
        if client:
            await client.close()

    async def _negotiate(
        self, request: Request, messages: Messages, max_tokens: int, watcher: Watcher
    ) -> Exchange:
        while True:
            watcher.before_try()
            client, dialect = await self._open(), self._dialect
            sent = dialect.messages(request, messages)
            began = time.monotonic()
            try:
                completion = await client.complete(sent, dialect.arguments(request, max_tokens))
            except CallFailure as failure:
                watcher.on_fault(str(failure))
                humbler = failure.trouble is Trouble.REFUSED and dialect.yielding_to(str(failure), max_tokens)
                if not humbler:
                    raise
                # Calls that were refused together take one step down, not one each.
                if self._dialect is dialect:
                    self._dialect = humbler
            else:
                self._has_answered = True
                return Exchange(sent, completion, time.monotonic() - began)

    async def _open(self) -> "Client":
        from engine.models.client import Client

        if self._server and not (self._client and self._server.running):
            await self.close()
            self._client = Client(self.route, await self._server.start(), self._server.key)
        elif not self._client:
            self._client = Client(self.route, self.route.endpoint.base_url or "", self.route.key)
        return self._client

    def _gives_up(self, state: RetryCallState) -> bool:
        trouble = _failure(state).trouble
        if trouble is Trouble.UNREACHABLE and self._has_answered:
            # The address is right, so the server may only be restarting.
            trouble = Trouble.SERVER
        out_of_time = state.idle_for + state.upcoming_sleep > PATIENCE_SECONDS
        return out_of_time or state.attempt_number >= _TRIES.get(trouble, 1)

    def _remedy(self, failure: CallFailure) -> str:
        route = self.route
        if route.local and failure.trouble in (Trouble.UNREACHABLE, Trouble.SERVER):
            return "Check that 5 GB of memory are free, or name another model with --model."
        wait = f"{failure.retry_after:.0f} s" if (failure.retry_after or 0) > 60 else "a minute"
        return {
            Trouble.UNREACHABLE: "Check that the server is running and that its address is right.",
            Trouble.TIMEOUT: "Raise --timeout, or lower --concurrency.",
            Trouble.SERVER: "Try again later, or name another model with --model.",
            Trouble.RATE: f"Wait {wait} for the rate limit, or lower --concurrency.",
            Trouble.NOT_AN_API: "Check that --base-url is an OpenAI-compatible API; most end in /v1.",
            Trouble.KEY: f"Set {route.key_variable} to a valid key. {route.endpoint.key_hint}".strip(),
            Trouble.QUOTA: "The account's quota is spent: add credit, or name another model with --model.",
            Trouble.UNKNOWN_MODEL: f"Check the model's name, and the address {route.endpoint.base_url}.",
            Trouble.CONTEXT: context_remedy(route),
            Trouble.REFUSED: "Check the endpoint's settings with `moot doctor`, or name another model.",
        }[failure.trouble]


def context_remedy(route: Route) -> str:
    return (
        f'Set its true size as context_tokens under [profiles."{route.name}"] in moot.toml, '
        "or name a model with a larger context."
    )


def _failure(state: RetryCallState) -> CallFailure:
    failure = state.outcome and state.outcome.exception()
    assert isinstance(failure, CallFailure)
    return failure


def _wait(state: RetryCallState) -> float:
    stated = _failure(state).retry_after
    backoff: float = FIRST_WAIT_SECONDS * (1 if stated is not None else 2 ** (state.attempt_number - 1))
    # Jitter keeps calls that failed together from coming back together.
    return (stated or 0) + backoff * random.uniform(0.5, 1)
