"""The models of a process: one transport to each, under one limit on calls in flight."""

import asyncio
from collections import Counter
from collections.abc import AsyncIterator, Callable, Mapping, Sequence
from contextlib import asynccontextmanager, nullcontext
from functools import partial
from typing import TYPE_CHECKING, Self

from engine.errors import InputError, ModelError
from engine.language import is_chinese, translate
from engine.models.budget import require_prices
from engine.models.command.runner import Runner
from engine.models.embedded.download import fetch, fetch_default
from engine.models.request import Profile
from engine.models.routes import EMBEDDED, Route, agent_route, host_of, local_route, price_of, route_to
from engine.models.transport import Transport
from engine.records.base import ROLE_NAMES
from engine.settings import FLAG, TOML, Price, Settings
from engine.threads import abandonable

if TYPE_CHECKING:
    from autogen_agentchat.base import ChatAgent

_OPEN_SEATS = ("researcher", "reviewer")
_ROOMY_CONTEXT = 8192


class ModelPool:
    """Building it checks the settings and starts nothing. Many runs may share it."""

    def __init__(
        self,
        settings: Settings,
        roles: Sequence[str],
        notify: Callable[[str], None],
        agents: "Mapping[str, ChatAgent] | None" = None,
    ) -> None:
        """`agents` seats the user's own AutoGen agents, by role, in place of those roles' models."""
        for role in settings.role_models:
            if role not in (*ROLE_NAMES, *roles):
                where = "--role-model" if settings.origins.get(f"role_models.{role}") == FLAG else TOML
                raise InputError(f"{where} names no role {role!r}. Use one of {', '.join(ROLE_NAMES)}.")
        self._settings = settings
        self._notify = notify
        self._agents = dict(agents or {})
        seats = _seat_routes(self._agents, settings)
        self._routes = {
            role: seats.get(role) or route_to(settings.role_models.get(role, settings.model), settings)
            for role in roles
        }
        if settings.max_cost is not None:
            require_prices(self.routes)
        self._calls_in_flight = asyncio.Semaphore(settings.concurrency)
        self._own_limits: dict[str, asyncio.Semaphore] = {}
        self._transports: dict[str, Transport] = {}
        self._preparing = asyncio.Lock()
        self._prepared = False
        self.thinking_tokens: Counter[str] = Counter()
        """The room that each model has been found to need for hidden reasoning."""
        self.refusal: ModelError | None = None
        """A bad key, a spent quota or an unknown model, which every run on this pool would meet."""

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        while self._transports:
            await self._transports.popitem()[1].close()

    @property
    def routes(self) -> list[Route]:
        return list({route.name: route for route in self._routes.values()}.values())

    def model_name(self, role: str) -> str:
        return self._routes[role].name

    def profile(self, role: str) -> Profile:
        return self._routes[role].profile

    def price(self, model_name: str) -> Price | None:
        return price_of(model_name, self._settings)

    def route(self, role: str) -> Route:
        return self._routes[role]

    def transport(self, role: str) -> Transport:
        route = self._routes[role]
        if route.name not in self._transports:
            self._transports[route.name] = _transport_to(route, self._agents.get(role))
        return self._transports[route.name]

    @asynccontextmanager
    async def slot(self, route: Route) -> AsyncIterator[None]:
        """A place among the calls in flight, within the model's own limit too."""
        if route.endpoint.concurrency and route.name not in self._own_limits:
            self._own_limits[route.name] = asyncio.Semaphore(route.endpoint.concurrency)
        async with self._own_limits.get(route.name, nullcontext()), self._calls_in_flight:
            yield

    async def prepare(self) -> None:
        """Download what is missing. Until then, the name and profile of plain `embedded` are provisional."""
        async with self._preparing:
            if self._prepared:
                return
            loop = asyncio.get_running_loop()

            def notify(text: str) -> None:
                loop.call_soon_threadsafe(self._notify, text)

            for role in sorted(self._agents.keys() - self._routes.keys()):
                self._notify(f"This job has no {role}, so the agent for that seat is not used.")
            for route in self.routes:
                if route.redirected:
                    self._notify(
                        f"{route.key_variable} goes to {host_of(route.endpoint)}, as the base URL asks."
                    )
                if route.program and route.program.is_preset:
                    self._notify(
                        f"{route.name} runs {route.program.arguments[0]} with an untested preset, "
                        "written from its documentation."
                    )
                if route.local:
                    get = fetch_default if route.name == EMBEDDED else partial(fetch, route.local)
                    ready = local_route(await abandonable(partial(get, notify)), self._settings)
                    self._routes |= {
                        role: ready for role, old in self._routes.items() if old.name == route.name
                    }
            self._prepared = True

    def trial_notices(self, lang: str) -> list[str]:
        """Why the result is only a trial, for the top of a report. Empty if it is not one."""
        return [_trial_notice(route, lang) for route in self.routes if route.profile.trial]

    def warnings(self, lang: str) -> list[str]:
        """What to expect of the models in use, beginning with the trial notices."""
        cramped = [
            translate(
                lang,
                "{name} is taken to have a context of {tokens} tokens, so long replies may be cut off and "
                "parts of the result lost. Start Ollama with OLLAMA_CONTEXT_LENGTH={least} or more, and set "
                "context_tokens (--context-tokens) to the same.",
                name=route.name,
                tokens=format(route.window_tokens, ","),
                least=_ROOMY_CONTEXT,
            )
            for route in self.routes
            if route.endpoint.truncates and route.window_tokens < _ROOMY_CONTEXT
        ]
        return [*self.trial_notices(lang), *cramped]


def _transport_to(route: Route, agent: "ChatAgent | None") -> Transport:
    if route.program:
        return Runner(route.program, route.timeout)
    # AutoGen and the OpenAI SDK take a second to import.
    from engine.models.connection import Connection
    from engine.models.seat import Seat

    return Connection(route) if agent is None else Seat(route, agent)


def _seat_routes(agents: "Mapping[str, ChatAgent]", settings: Settings) -> dict[str, Route]:
    if not agents:
        return {}
    from engine.models.seat import name_of

    for role in agents:
        if role not in _OPEN_SEATS:
            raise InputError(f"An agent cannot take the seat {role!r}. Use {' or '.join(_OPEN_SEATS)}.")
    names = {role: name_of(agent, role) for role, agent in agents.items()}
    if len(set(names.values())) < len(set(map(id, agents.values()))):
        raise InputError("Two agents have the same name, so the trace could not tell them apart. Rename one.")
    return {role: agent_route(name, settings) for role, name in names.items()}


def _trial_notice(route: Route, lang: str) -> str:
    sentences = [
        translate(lang, "This result is a trial."),
        translate(
            lang,
            "{name} is a small model with weak judgement: check its reasons against the quotes.",
            name=route.name,
        ),
    ]
    if route.local:
        sentences.append(translate(lang, "A run takes minutes on a CPU."))
    if route.profile.english_only:
        sentences.append(translate(lang, "It reads and writes English only."))
    better = "-m qwen:qwen-plus"
    sentences.append(translate(lang, "For real work name a capable model, such as {better}.", better=better))
    return ("" if is_chinese(lang) else " ").join(sentences)
