"""The models of a process: one connection to each, under one limit on calls in flight."""

import asyncio
from collections.abc import Callable, Sequence
from functools import partial
from typing import Self

from engine.errors import InputError
from engine.language import is_chinese, translate
from engine.models.budget import require_prices
from engine.models.connection import Connection
from engine.models.embedded.download import fetch, fetch_default
from engine.models.request import Profile
from engine.models.routes import EMBEDDED, Route, host_of, local_route, price_of, route_to
from engine.records.base import ROLE_NAMES
from engine.settings import FLAG, TOML, Price, Settings
from engine.threads import abandonable


class ModelPool:
    """Building it checks the settings and starts nothing. Many runs may share it."""

    def __init__(self, settings: Settings, roles: Sequence[str], notify: Callable[[str], None]) -> None:
        for role in settings.role_models:
            if role not in (*ROLE_NAMES, *roles):
                where = "--role-model" if settings.origins.get(f"role_models.{role}") == FLAG else TOML
                raise InputError(f"{where} names no role {role!r}. Use one of {', '.join(ROLE_NAMES)}.")
        self._settings = settings
        self._notify = notify
        self._routes = {
            role: route_to(settings.role_models.get(role, settings.model), settings) for role in roles
        }
        if settings.max_cost is not None:
            require_prices(self.routes)
        self._calls_in_flight = asyncio.Semaphore(settings.concurrency)
        self._connections: dict[str, Connection] = {}
        self._preparing = asyncio.Lock()
        self._prepared = False

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        while self._connections:
            await self._connections.popitem()[1].close()

    @property
    def routes(self) -> list[Route]:
        return list({route.name: route for route in self._routes.values()}.values())

    def model_name(self, role: str) -> str:
        return self._routes[role].name

    def profile(self, role: str) -> Profile:
        return self._routes[role].profile

    def price(self, model_name: str) -> Price | None:
        return price_of(model_name, self._settings)

    def connection(self, role: str) -> Connection:
        route = self._routes[role]
        if route.name not in self._connections:
            self._connections[route.name] = Connection(route, self._calls_in_flight)
        return self._connections[route.name]

    async def prepare(self) -> None:
        """Download what is missing. Until then, the name and profile of plain `embedded` are provisional."""
        async with self._preparing:
            if self._prepared:
                return
            loop = asyncio.get_running_loop()

            def notify(text: str) -> None:
                loop.call_soon_threadsafe(self._notify, text)

            for route in self.routes:
                if route.redirected:
                    self._notify(
                        f"{route.key_variable} goes to {host_of(route.endpoint)}, as the base URL asks."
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
        return self.trial_notices(lang)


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
