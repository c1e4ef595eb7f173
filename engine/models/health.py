"""What `moot doctor` finds: the settings in force, and whether each model answers."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass, field

from engine.errors import MootError
from engine.models.caller import Caller
from engine.models.pool import ModelPool
from engine.models.request import Request
from engine.records.events import Call, Event
from engine.settings import SCALARS, Settings

_ROLE = "doctor"
_PROBE = Request(
    role=_ROLE,
    task="probe",
    system="You answer in JSON.",
    prompt='Reply with exactly this JSON object: {"ready": true}',
    schema={"type": "object", "properties": {"ready": {"type": "boolean"}}, "required": ["ready"]},
    max_tokens=64,
    temperature=0,
    attempts=2,
)


@dataclass(frozen=True)
class Setting:
    name: str
    value: str
    origin: str


@dataclass
class Probe:
    model: str
    roles: list[str]
    error: str | None = None
    seconds: float | None = None
    address: str | None = None
    key_variable: str | None = None
    context_tokens: int | None = None
    warnings: list[str] = field(default_factory=list)

    def summary(self) -> str:
        heading = f"{self.model} ({', '.join(self.roles)})"
        if self.error:
            return f"{heading}: failed\n  {self.error}"
        key = f"key from {self.key_variable}" if self.key_variable else "no key"
        details = f"{self.address or 'on this machine'}, {key}, context of {self.context_tokens:,} tokens"
        return "\n  ".join([f"{heading}: ok in {self.seconds:.1f} s", details, *self.warnings])


class _Scratch:
    """A journal that nobody will resume."""

    def __init__(self) -> None:
        self._events: list[Event] = []

    def recall(self, key: str) -> Call | None:
        return None

    def record(self, event: Event) -> None:
        self._events.append(event)

    def calls(self) -> list[Call]:
        return [event.content for event in self._events if isinstance(event.content, Call)]


def list_settings(settings: Settings) -> list[Setting]:
    """Keys are listed by name alone, and so are commands, headers and `extra_body`, which may hold one."""
    shown = {}
    for name in SCALARS:
        value = getattr(settings, name)
        text = ", ".join(value) if isinstance(value, list) else str(value)
        shown[name] = "not set" if value in (None, []) else text
    shown |= {f"role_models.{role}": model for role, model in settings.role_models.items()}
    for table in ("endpoints", "profiles", "prices"):
        for name, entry in getattr(settings, table).items():
            fields = entry.model_dump(exclude_unset=True).items()
            listed = [k if k == "extra_body" else f"{k}={v}" for k, v in fields]
            listed += [f"header {header}" for header in getattr(entry, "headers", ())]
            shown[f"{table}.{name}"] = ", ".join(listed)
    commands = ["model_command"] * bool(settings.model_command) + [f"commands.{n}" for n in settings.commands]
    shown |= dict.fromkeys([*commands, *sorted(settings.keys)], "set")
    return [Setting(name, value, settings.origins.get(name, "default")) for name, value in shown.items()]


async def probe_models(settings: Settings, notify: Callable[[str], None]) -> list[Probe]:
    """Make one small call to each model. One that fails does not hide the others."""
    roles = {settings.model: ["default"]}
    for role, model in settings.role_models.items():
        roles.setdefault(model, []).append(role)
    probes = [Probe(model, its_roles) for model, its_roles in roles.items()]
    await asyncio.gather(*(_examine(probe, settings, notify) for probe in probes))
    return probes


async def _examine(probe: Probe, settings: Settings, notify: Callable[[str], None]) -> None:
    # Any role may be named here, so the pool is not told which of them came from a flag.
    origins = {name: origin for name, origin in settings.origins.items() if "." not in name}
    # The other models stay named, since they decide which of them the base URL and MOOT_API_KEY belong to.
    cast = settings.model_copy(
        update={"role_models": settings.role_models | {_ROLE: probe.model}, "origins": origins}
    )
    journal = _Scratch()
    try:
        async with ModelPool(cast, [_ROLE], notify) as pool:
            await pool.prepare()
            [route] = pool.routes
            probe.model, probe.address = route.name, route.endpoint.base_url
            probe.address = route.program.arguments[0] if route.program else probe.address
            probe.key_variable = route.key_variable if route.key else None
            probe.context_tokens = route.profile.context_tokens
            caller = Caller(pool, journal)
            answer = await caller.ask(_PROBE)
            probe.warnings = [*pool.warnings("en"), *caller.warnings]
    except MootError as error:
        probe.error = str(error)
        return
    probe.seconds = journal.calls()[-1].seconds
    if answer.value is None:
        probe.error = f"{probe.model} answers, but not in JSON. {answer.problems[0]} Name another model."
