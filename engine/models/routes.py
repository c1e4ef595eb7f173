"""From a name such as `qwen:qwen-plus` to the server that answers for it, and the one key it may see."""

import re
import tomllib
from dataclasses import dataclass, field, replace
from functools import cache
from importlib.resources import files
from urllib.parse import urlsplit

from engine.errors import InputError
from engine.models.command.lookup import COMMAND, Program, program_for
from engine.models.embedded.catalogue import LocalModel, local_model
from engine.models.request import Profile
from engine.settings import (
    CUSTOM,
    FLAG,
    RUN,
    TOML,
    Endpoint,
    Price,
    ProfileOverride,
    Settings,
    Temperature,
    provider_of,
)

EMBEDDED, AGENT = "embedded", "agent"
_SHARED_KEY = "MOOT_API_KEY"
_SECONDS_A_CALL = 300
_SECONDS_A_LOCAL_CALL = 900
_PROGRAMS_AT_ONCE = 4
_AGENT_CONTEXT = 128_000
_SECONDS_A_STREAM = 3600
_LARGEST_LOCAL_CONTEXT = 32_768


class Preset(Endpoint):
    """An endpoint with the fields that a project's `moot.toml` must not set."""

    key_variable: str = ""
    hosted: bool = False
    """Whether it cannot work without a key."""
    domains: tuple[str, ...] = ()
    """Endings of host names that are the provider's own, beside that of its URL."""
    names_deployments: bool = False
    """Whether a model's name is the user's own choice, and so tells nothing of its context."""
    key_hint: str = ""
    quota_is_rate: bool = False
    """Whether it calls a per-minute limit `insufficient_quota`."""
    truncates: bool = False
    """Whether it is known to cut long prompts without saying so."""


class Family(ProfileOverride):
    """What is known of the models whose names start with `pattern`."""

    pattern: str = ""


@dataclass(frozen=True)
class Route:
    name: str
    """As the user writes it: `PROVIDER:NAME`."""
    model: str
    """As the server knows it."""
    endpoint: Preset
    profile: Profile
    window_tokens: int
    timeout: float
    """Seconds without a reply, or without a new piece of one that streams."""
    stream_timeout: float
    """Seconds for the whole of a reply that streams. A user's own timeout is both."""
    price: Price | None
    temperature: Temperature | None = None
    """In place of each role's own."""
    key: str = field(default="", repr=False)
    key_variable: str = ""
    redirected: bool = False
    """Whether a provider's own key is going to a host that is not the provider's."""
    local: LocalModel | None = None
    program: Program | None = field(default=None, repr=False)

    @property
    def enforces_schema(self) -> bool:
        return self.endpoint.reply_format == "json_schema" and not self.endpoint.schema_in_prompt


@cache
def presets() -> dict[str, Preset]:
    tables = tomllib.loads(files(__package__).joinpath("presets.toml").read_text(encoding="utf-8"))
    return {name: Preset(**table) for name, table in tables.items()}


@cache
def _family_of(model: str) -> Family:
    tables = tomllib.loads(files(__package__).joinpath("families.toml").read_text(encoding="utf-8"))["family"]
    bare = model.rpartition("/")[2].lower()
    return next((Family(**table) for table in tables if re.match(table["pattern"], bare)), Family())


def route_to(name: str, settings: Settings) -> Route:
    provider, model = provider_of(name), name.partition(":")[2].strip()
    in_use = map(provider_of, (settings.model, *settings.role_models.values()))
    if settings.origins.get("model_command") == FLAG and COMMAND not in in_use:
        raise InputError("--model-command needs a name for its model. Add -m command:NAME.")
    if provider == EMBEDDED:
        if settings.base_url_provider == EMBEDDED and settings.origins.get("base_url") == FLAG:
            raise InputError("--base-url needs the name of the model there. Add -m custom:NAME.")
        route = local_route(local_model(model), settings)
        return route if model else replace(route, name=EMBEDDED)
    known = [EMBEDDED, COMMAND, *presets(), *(own.lower() for own in settings.endpoints)]
    if provider not in known:
        raise InputError(
            f"The model {name!r} names no provider that Moot knows. "
            f"Write PROVIDER:NAME, with one of {', '.join(dict.fromkeys(known))}."
        )
    if not model:
        raise InputError(f"The model {name!r} has no name. Write {provider}:NAME.")
    if provider == COMMAND:
        return _command_route(f"{provider}:{model}", program_for(name, settings), settings)
    name = f"{provider}:{model}"
    endpoint = _endpoint(provider, settings)
    variable, key = _key(provider, endpoint, settings)
    family, own = _family_of(model), _own_endpoint(provider, settings)
    context = endpoint.context_tokens
    # A server of the user's own has the context that it was started with, whatever the model could take.
    if (
        endpoint.hosted
        and not endpoint.names_deployments
        and not (own and "context_tokens" in own.model_fields_set)
    ):
        context = family.context_tokens or context
    route = _remote_route(name, endpoint, context, settings)
    return replace(
        route,
        temperature=family.temperature if route.temperature is None else route.temperature,
        key=key,
        key_variable=variable,
        redirected=endpoint.hosted and variable == endpoint.key_variable and not _at_home(provider, endpoint),
    )


def agent_route(agent_name: str, settings: Settings) -> Route:
    # An agent keeps a conversation, so it cannot hold two at once.
    endpoint = Preset(concurrency=1, reply_format="prompt")
    return _remote_route(f"{AGENT}:{agent_name}", endpoint, endpoint.context_tokens, settings)


def _command_route(name: str, program: Program, settings: Settings) -> Route:
    # Each call is a process of its own, which says nothing until its reply is whole.
    endpoint = Preset(concurrency=_PROGRAMS_AT_ONCE, reply_format="prompt")
    route = _remote_route(
        name, endpoint, _AGENT_CONTEXT if program.is_preset else endpoint.context_tokens, settings
    )
    return replace(route, program=program, timeout=settings.timeout or _SECONDS_A_LOCAL_CALL)


def _remote_route(name: str, endpoint: Preset, usual_context: int, settings: Settings) -> Route:
    override = _override(name, settings)
    context = override.context_tokens or usual_context
    tasks = max(1, min(12, context // 4096))
    return Route(
        name=name,
        model=name.partition(":")[2],
        endpoint=endpoint,
        profile=_overridden(
            Profile(context, small=False, tasks_per_call=tasks, english_only=False), override
        ),
        window_tokens=context,
        timeout=settings.timeout or _SECONDS_A_CALL,
        stream_timeout=settings.timeout or _SECONDS_A_STREAM,
        price=price_of(name, settings),
        temperature=override.temperature,
    )


def local_route(model: LocalModel, settings: Settings) -> Route:
    name = f"{EMBEDDED}:{model.name}"
    override = _override(name, settings)
    profile = _overridden(model.profile, override)
    timeout = settings.timeout or _SECONDS_A_LOCAL_CALL
    no_thinking = {"chat_template_kwargs": {"enable_thinking": False}}
    return Route(
        name=name,
        model="local",
        endpoint=Preset(concurrency=1, stream=False, extra_body=no_thinking),
        profile=profile,
        window_tokens=max(model.window_tokens, profile.context_tokens),
        timeout=timeout,
        stream_timeout=timeout,
        price=price_of(name, settings),
        temperature=override.temperature,
        local=model,
    )


def price_of(name: str, settings: Settings) -> Price | None:
    return Price(input=0, output=0) if provider_of(name) == EMBEDDED else settings.prices.get(name)


def _override(name: str, settings: Settings) -> ProfileOverride:
    """The model's table in moot.toml, with the general `context_tokens` where that ranks higher."""
    override, context = settings.profiles.get(name, ProfileOverride()), settings.context_tokens
    if not context or (override.context_tokens and settings.origins.get("context_tokens") in (TOML, RUN)):
        return override
    if provider_of(name) == EMBEDDED:
        # A figure that was meant for a hosted model would take all of this machine's memory.
        context = min(context, _LARGEST_LOCAL_CONTEXT)
    return override.model_copy(update={"context_tokens": context})


def _overridden(profile: Profile, override: ProfileOverride) -> Profile:
    implied = {"trial": True} if override.small else {}
    return replace(profile, **implied | override.model_dump(exclude_none=True, exclude={"temperature"}))


def _takes_base_url(provider: str, settings: Settings) -> bool:
    return bool(settings.base_url) and provider in (CUSTOM, settings.base_url_provider)


def _own_endpoint(provider: str, settings: Settings) -> Endpoint | None:
    return next((table for name, table in settings.endpoints.items() if name.lower() == provider), None)


def _endpoint(provider: str, settings: Settings) -> Preset:
    own = _own_endpoint(provider, settings)
    changes = {name: getattr(own, name) for name in own.model_fields_set} if own else {}
    if _takes_base_url(provider, settings):
        changes["base_url"] = settings.base_url
    endpoint = presets().get(provider, Preset()).model_copy(update=changes)
    if not endpoint.base_url:
        raise InputError(
            f"The provider {provider} has no address. Add --base-url URL, "
            f"or base_url under [endpoints.{provider}] in moot.toml."
        )
    return endpoint


def host_of(endpoint: Endpoint) -> str:
    return urlsplit(endpoint.base_url or "").netloc


def _at_home(provider: str, endpoint: Preset) -> bool:
    """Whether the endpoint is still at an address of its preset's."""
    url, home = urlsplit(endpoint.base_url or ""), urlsplit(presets().get(provider, Preset()).base_url or "")
    own_domain = url.scheme == "https" and (url.hostname or "").endswith(endpoint.domains)
    return own_domain or url[:2] == home[:2]


def _key(provider: str, endpoint: Preset, settings: Settings) -> tuple[str, str]:
    """The key's variable and value.

    A project's files may have come from anybody. So they cannot name a variable, and an address that they
    set gets only a key that the user made for Moot.
    """
    by_base_url = _takes_base_url(provider, settings)
    at_home = _at_home(provider, endpoint)
    usual_allowed = at_home or provider == CUSTOM or (by_base_url and settings.base_url_confirmed)
    usual = [endpoint.key_variable] if usual_allowed and endpoint.key_variable else []
    in_use = [provider_of(name) for name in (settings.model, *settings.role_models.values())]
    sole_default = provider == in_use[0] and CUSTOM not in in_use and not settings.base_url
    shared = [_SHARED_KEY] if by_base_url or sole_default else []
    dedicated = f"MOOT_{re.sub('[^A-Z0-9]', '_', provider.upper())}_API_KEY"
    for variable in (dedicated, *(usual + shared if at_home else shared + usual)):
        if variable in settings.keys:
            key = settings.keys[variable].get_secret_value()
            if not (key.isascii() and key.isprintable()):
                raise InputError(f"{variable} holds characters that no key has. Copy the key again.")
            return variable, key
    if not endpoint.hosted:
        return (usual or [dedicated])[0], ""
    if usual:
        raise InputError(
            f"The provider {provider} needs a key. Set {usual[0]} in the environment or in .env."
        )
    raise InputError(
        f"Your settings point {provider} at {host_of(endpoint)}, where Moot does not send "
        f"{endpoint.key_variable} unasked. Confirm the address with --base-url, remove it, "
        f"or set {dedicated}."
    )
