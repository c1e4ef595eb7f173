"""From a name such as `qwen:qwen-plus` to the server that answers for it, and the one key it may see."""

import re
import tomllib
from dataclasses import dataclass, field, replace
from functools import cache
from importlib.resources import files
from urllib.parse import urlsplit

from engine.errors import InputError
from engine.models.embedded.catalogue import LocalModel, local_model
from engine.models.request import Profile
from engine.settings import CUSTOM, FLAG, Endpoint, Price, Settings, provider_of

EMBEDDED = "embedded"
_SHARED_KEY = "MOOT_API_KEY"
_SECONDS_A_CALL = 300
_SECONDS_A_LOCAL_CALL = 900


class Preset(Endpoint):
    """An endpoint with the fields that a project's `moot.toml` must not set."""

    key_variable: str = ""
    hosted: bool = False
    """Whether it cannot work without a key."""
    domains: tuple[str, ...] = ()
    """Endings of host names that are the provider's own, beside that of its URL."""
    key_hint: str = ""
    quota_is_rate: bool = False
    """Whether it calls a per-minute limit `insufficient_quota`."""
    truncates: bool = False
    """Whether it is known to cut long prompts without saying so."""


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
    price: Price | None
    key: str = field(default="", repr=False)
    key_variable: str = ""
    redirected: bool = False
    """Whether a provider's own key is going to a host that is not the provider's."""
    local: LocalModel | None = None

    @property
    def enforces_schema(self) -> bool:
        return self.endpoint.reply_format == "json_schema" and not self.endpoint.schema_in_prompt


@cache
def presets() -> dict[str, Preset]:
    tables = tomllib.loads(files(__package__).joinpath("presets.toml").read_text(encoding="utf-8"))
    return {name: Preset(**table) for name, table in tables.items()}


def route_to(name: str, settings: Settings) -> Route:
    provider, model = provider_of(name), name.partition(":")[2].strip()
    if provider == EMBEDDED:
        if settings.base_url_provider == EMBEDDED and settings.origins.get("base_url") == FLAG:
            raise InputError("--base-url needs the name of the model there. Add -m custom:NAME.")
        route = local_route(local_model(model), settings)
        return route if model else replace(route, name=EMBEDDED)
    known = [EMBEDDED, *presets(), *(own.lower() for own in settings.endpoints)]
    if provider not in known:
        raise InputError(
            f"The model {name!r} names no provider that Moot knows. "
            f"Write PROVIDER:NAME, with one of {', '.join(dict.fromkeys(known))}."
        )
    if not model:
        raise InputError(f"The model {name!r} has no name. Write {provider}:NAME.")
    name = f"{provider}:{model}"
    endpoint = _endpoint(provider, settings)
    variable, key = _key(provider, endpoint, settings)
    context = endpoint.context_tokens
    if (override := settings.profiles.get(name)) and override.context_tokens:
        context = override.context_tokens
    profile = Profile(
        context, small=False, tasks_per_call=max(1, min(12, context // 4096)), english_only=False
    )
    return Route(
        name=name,
        model=model,
        endpoint=endpoint,
        profile=_overridden(profile, name, settings),
        window_tokens=context,
        timeout=settings.timeout or _SECONDS_A_CALL,
        price=price_of(name, settings),
        key=key,
        key_variable=variable,
        redirected=endpoint.hosted and variable == endpoint.key_variable and not _at_home(provider, endpoint),
    )


def local_route(model: LocalModel, settings: Settings) -> Route:
    name = f"{EMBEDDED}:{model.name}"
    profile = _overridden(model.profile, name, settings)
    return Route(
        name=name,
        model="local",
        endpoint=Preset(concurrency=1, extra_body={"chat_template_kwargs": {"enable_thinking": False}}),
        profile=profile,
        window_tokens=max(model.window_tokens, profile.context_tokens),
        timeout=settings.timeout or _SECONDS_A_LOCAL_CALL,
        price=price_of(name, settings),
        local=model,
    )


def price_of(name: str, settings: Settings) -> Price | None:
    return Price(input=0, output=0) if provider_of(name) == EMBEDDED else settings.prices.get(name)


def _overridden(profile: Profile, name: str, settings: Settings) -> Profile:
    override = settings.profiles.get(name)
    if not override:
        return profile
    implied = {"trial": True} if override.small else {}
    return replace(profile, **implied | override.model_dump(exclude_none=True))


def _takes_base_url(provider: str, settings: Settings) -> bool:
    return bool(settings.base_url) and provider in (CUSTOM, settings.base_url_provider)


def _endpoint(provider: str, settings: Settings) -> Preset:
    own = next((table for name, table in settings.endpoints.items() if name.lower() == provider), None)
    changes = own.model_dump(exclude_unset=True) if own else {}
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
