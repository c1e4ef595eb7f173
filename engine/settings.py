"""Settings: flags, then `MOOT_*` variables and `.env`, `moot.toml`, the user's own file, and defaults."""

import io
import os
import re
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Literal
from urllib.parse import urlsplit

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, SecretStr, ValidationError

from engine.errors import InputError

ReplyFormat = Literal["json_schema", "json_object", "prompt"]
Layers = dict[str, dict[str, Any]]
"""Values by where they were set, weakest first."""

FLAG, ENVIRONMENT, DOTENV, TOML, RUN = "flag", "environment", ".env", "moot.toml", "run"
RUN_FLAG, USER = "the run's flags", "your settings"
CUSTOM = "custom"

SCALARS = (
    "model", "base_url", "concurrency", "timeout", "token_budget", "max_cost",
    "home", "project_dir", "searxng_url", "allowed_hosts", "context_tokens", "encoding",
    "search_by_meaning", "decisions_dir", "precedent",
)  # fmt: skip
_TOML_TABLES = {"roles": "role_models", "endpoints": "endpoints", "prices": "prices", "profiles": "profiles"}
_OF_TODAY = ("home", "project_dir", "decisions_dir", "prices", "profiles")
_HEADERS_OF_HTTP = ("host", "content-length", "transfer-encoding", "connection")


def _plain_url(url: str) -> str:
    parts = urlsplit(url.strip())
    if parts.scheme not in ("http", "https") or not parts.hostname or parts.port == 0 or " " in parts.netloc:
        raise ValueError("it should be a URL such as http://localhost:8000/v1")
    if parts.username or parts.password or parts.query:
        raise ValueError("it is saved with each run, so it may hold no password or query; use MOOT_API_KEY")
    return parts.geturl().rstrip("/").removesuffix("/chat/completions")


def _known_encoding(name: str) -> str:
    try:
        "".encode(name)
    except LookupError:
        raise ValueError(
            f"there is no text encoding {name!r}; name one such as shift_jis or cp1252"
        ) from None
    return name


def _plain_headers(headers: dict[str, SecretStr]) -> dict[str, SecretStr]:
    for name, secret in headers.items():
        if not re.fullmatch(r"[\w-]+", name, re.ASCII) or name.lower() in _HEADERS_OF_HTTP:
            raise ValueError("it names a header that cannot be set")
        if not re.fullmatch(r"[!-~]([ -~]*[!-~])?", secret.get_secret_value()):
            raise ValueError(f"the value of {name} should be plain ASCII, with no space around it")
    return headers


BaseUrl = Annotated[str, AfterValidator(_plain_url)]
Count = Annotated[int, Field(gt=0)]
ContextTokens = Annotated[int, Field(ge=1024)]
Temperature = Annotated[float, Field(ge=0, le=2)] | Literal["default"]
"""With "default" none is sent, and the model uses its own."""
Dollars = Annotated[float, Field(ge=0)]
Folder = Annotated[Path, AfterValidator(Path.expanduser)]


class _Table(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False, defer_build=True)


class Endpoint(_Table):
    """An OpenAI-compatible server and its habits. The defaults are those of `custom`."""

    base_url: BaseUrl | None = None
    context_tokens: Count = 64_000
    reply_format: ReplyFormat = "json_schema"
    schema_bounds: bool = True
    """Whether a schema may limit the length of arrays and the range of numbers."""
    enum_values: Count = 20_000
    """The most choices that a schema may list in all."""
    schema_in_prompt: bool = False
    """For a server that may accept a reply format and ignore it."""
    limit_field: Literal["max_tokens", "max_completion_tokens"] = "max_tokens"
    thinking_tokens: Annotated[int, Field(ge=0)] = 0
    """Room added to each reply's limit, where hidden reasoning counts against it."""
    extra_body: dict[str, Any] = {}
    headers: Annotated[dict[str, SecretStr], AfterValidator(_plain_headers)] = Field(default={}, exclude=True)
    stream: bool = True
    concurrency: Count | None = None
    """Calls that it can take at once, where that is fewer than the overall limit."""


class Price(_Table):
    """US dollars for a million tokens."""

    input: Dollars
    output: Dollars
    cached_input: Dollars | None = None
    cache_write: Dollars | None = None


class ProfileOverride(_Table):
    context_tokens: ContextTokens | None = None
    small: bool | None = None
    tasks_per_call: Count | None = None
    english_only: bool | None = None
    trial: bool | None = None
    temperature: Temperature | None = None


class Settings(_Table):
    model: str = "embedded"
    base_url: BaseUrl | None = None
    role_models: dict[str, str] = {}
    concurrency: Count = 8
    timeout: Annotated[float, Field(gt=0)] | None = None
    """Seconds a call. None leaves it to the provider."""
    context_tokens: ContextTokens | None = None
    """Every model's context. None leaves it to the model's profile, family or provider."""
    token_budget: Count | None = None
    max_cost: Dollars | None = None
    home: Folder = Field(default=Path(".moot"), exclude=True)
    project_dir: Folder = Field(default=Path("moot"), exclude=True)
    decisions_dir: Path | None = Field(default=None, exclude=True)
    """The decision log, from the repository's root. None means that it is looked for."""
    precedent: bool = True
    """Whether jobs read the log's accepted records."""
    searxng_url: str | None = None
    allowed_hosts: list[str] = []
    encoding: Annotated[str, AfterValidator(_known_encoding)] | None = None
    """Of text files that are not Unicode. None means that it is guessed."""
    search_by_meaning: bool = True
    """Whether a search may fetch and run a small embedding model."""
    endpoints: dict[str, Endpoint] = {}
    prices: dict[str, Price] = {}
    profiles: dict[str, ProfileOverride] = {}

    model_command: str | None = Field(default=None, exclude=True)
    """The program behind `command:NAME`. Like `commands`, no file of the project or of a run can set it."""
    commands: dict[str, str] = Field(default={}, exclude=True)
    """The user's own programs, by NAME."""
    named_in_person: frozenset[str] = Field(default=frozenset(), exclude=True)
    """The models that a flag, the real environment or the user's own file names."""
    base_url_provider: str = CUSTOM
    """The provider that `base_url` was given for."""
    base_url_confirmed: bool = False
    """Whether the user paired that URL with that provider in person, so that its key may go there."""
    keys: dict[str, SecretStr] = Field(default={}, exclude=True)
    """Every `*_API_KEY` variable."""
    origins: dict[str, str] = Field(default={}, exclude=True)
    """Where each setting, table entry (`role_models.writer`) and key came from. Defaults are absent."""

    def frozen(self) -> dict[str, Any]:
        """What a run keeps of its settings: no keys and no local folders."""
        flagged = [name for name in SCALARS if self.origins.get(name) in (FLAG, RUN_FLAG)]
        return {**self.model_dump(mode="json", exclude_unset=True), "flagged": flagged}


def provider_of(model: str) -> str:
    return model.partition(":")[0].strip().lower()


def load_settings(**flags: Any) -> Settings:
    variables = _variables()
    layers = {USER: _read_user_settings(), TOML: _read_toml(), **_variable_layers(variables)}
    return _resolve({**layers, FLAG: _given(flags)}, variables)


def thaw_settings(frozen: Mapping[str, Any], **flags: Any) -> Settings:
    """A run's own settings, with today's keys, headers, folders, prices and profiles.

    The order holds over time: today's variables replace what the run had, except what it had from flags.
    """
    today, variables = load_settings(), _variables()
    # A run may have come with the project, and so may hold what no run saves.
    saved = {name for name, field in Settings.model_fields.items() if not field.exclude}
    kept = {name: value for name, value in frozen.items() if name in saved}
    endpoints = today.frozen().get("endpoints", {}) | frozen.get("endpoints", {})
    for name, endpoint in today.endpoints.items():
        if endpoint.headers:
            endpoints[name] = {**endpoints[name], "headers": endpoint.headers}
    layers = {
        USER: _read_user_settings(),
        RUN: kept,
        TOML: {
            **{name: getattr(today, name) for name in _OF_TODAY},
            "endpoints": endpoints,
        },
        **_variable_layers(variables),
        RUN_FLAG: {name: kept[name] for name in frozen.get("flagged", []) if name in kept},
        FLAG: _given(flags),
    }
    return _resolve(layers, variables)


def _resolve(layers: Layers, variables: Layers) -> Settings:
    values: dict[str, Any] = {}
    origins: dict[str, str] = {}
    for origin, layer in layers.items():
        for name, value in layer.items():
            origins[name] = origin
            if isinstance(value, dict):
                values[name] = {**values.get(name, {}), **value}
                origins |= {f"{name}.{entry}": origin for entry in value}
            else:
                values[name] = value
    keys = {}
    for origin, found in variables.items():
        for name in filter(lambda name: name.endswith("_API_KEY"), found):
            keys[name], origins[name] = found[name], origin
    own = [layers.get(origin, {}) for origin in (USER, ENVIRONMENT, FLAG)]
    named = [
        str(n) for layer in own for n in (layer.get("model"), *layer.get("role_models", {}).values()) if n
    ]
    try:
        settings = Settings(**values, keys=keys, origins=origins, named_in_person=frozenset(named))
    except ValidationError as error:
        raise _unusable(error, origins) from None
    if origins.get("base_url") in (None, RUN, RUN_FLAG):
        return settings
    return settings.model_copy(update=_pair_base_url(settings, layers))


def _pair_base_url(settings: Settings, layers: Layers) -> dict[str, Any]:
    """A URL belongs to `custom` if that is in use, and else to the model named with it or before it."""
    origin = settings.origins["base_url"]
    up_to_url = list(layers.values())[: list(layers).index(origin) + 1]
    model = next((layer["model"] for layer in reversed(up_to_url) if "model" in layer), settings.model)
    uses_custom = CUSTOM in map(provider_of, (settings.model, *settings.role_models.values()))
    return {
        "base_url_provider": CUSTOM if uses_custom else provider_of(str(model)),
        "base_url_confirmed": origin == FLAG or (origin == ENVIRONMENT and "model" in layers[ENVIRONMENT]),
    }


def _unusable(error: ValidationError, origins: dict[str, str]) -> InputError:
    # The value is never shown: it may be a key that was put in the wrong place.
    first = error.errors()[0]
    name, *inner = map(str, first["loc"])
    origin = origins.get(".".join([name, *inner[:1]]), origins[name])
    table = next((table for table, field in _TOML_TABLES.items() if field == name), name)
    where = {
        FLAG: f"--{name.replace('_', '-')}",
        ENVIRONMENT: f"MOOT_{name.upper()}",
        DOTENV: f"MOOT_{name.upper()} in .env",
        USER: f"{'.'.join([name, *inner])} in {user_settings_file()}",
        RUN: f"The run's saved {name}",
    }.get(origin, f"{'.'.join([table, *inner])} in {TOML}")
    problem = first["msg"].removeprefix("Value error, ").replace("Input should", "it should")
    problem = {"extra_forbidden": "there is no such setting", "missing": "it is missing"}.get(
        first["type"], problem
    )
    return InputError(f"{where} cannot be used: {problem}. Correct it and run again.")


def _given(flags: Mapping[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in flags.items() if value not in (None, (), {})}


def _variables() -> Layers:
    from dotenv import dotenv_values

    # Without interpolation, a `.env` that came with a cloned project cannot splice a key into a URL.
    saved = dotenv_values(stream=io.StringIO(_read(DOTENV)), interpolate=False)
    return {
        origin: {name: value.strip() for name, value in found.items() if value and value.strip()}
        for origin, found in ((DOTENV, saved), (ENVIRONMENT, dict(os.environ)))
    }


def _variable_layers(variables: Layers) -> Layers:
    layers = {origin: _options(found) for origin, found in variables.items()}
    layers[ENVIRONMENT] |= _given({"model_command": variables[ENVIRONMENT].get("MOOT_MODEL_COMMAND")})
    return layers


def _options(variables: Mapping[str, str]) -> dict[str, Any]:
    options: dict[str, Any] = _given({name: variables.get(f"MOOT_{name.upper()}") for name in SCALARS})
    if "allowed_hosts" in options:
        options["allowed_hosts"] = options["allowed_hosts"].replace(",", " ").split()
    return options


def user_settings_file() -> Path:
    from platformdirs import user_config_path

    return user_config_path("moot", appauthor=False) / "config.toml"


def _read_user_settings() -> dict[str, Any]:
    # A relative XDG_CONFIG_HOME would lead into the project.
    path = user_settings_file()
    found = _parse_toml(str(path)) if path.is_absolute() else {}
    if unknown := found.keys() - {"model", "commands"}:
        raise InputError(f"{path} has no setting {min(unknown)!r}. Use model, or the table [commands].")
    return found


def _parse_toml(name: str) -> dict[str, Any]:
    try:
        return tomllib.loads(_read(name))
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"{name} is not valid TOML: {error}. Correct it and run again.") from None


def _read_toml() -> dict[str, Any]:
    found = _parse_toml(TOML)
    for name, value in found.items():
        if name not in (*SCALARS, *_TOML_TABLES):
            known = ", ".join((*SCALARS, *_TOML_TABLES))
            remedy = "Keys belong in the environment or in .env" if "key" in name else f"Use one of {known}"
            if "command" in name:
                remedy = f"A command belongs in --model-command, or in {user_settings_file()}"
            raise InputError(f"{TOML} has no setting {name!r}. {remedy}.")
        if isinstance(value, dict) != (name in _TOML_TABLES):
            shape = f"a table, [{name}]" if name in _TOML_TABLES else f"one value, {name} = ..."
            raise InputError(f"{name} in {TOML} cannot be used. Write it as {shape}.")
    return {_TOML_TABLES.get(name, name): value for name, value in found.items()}


def _read(name: str) -> str:
    """A file's text, or nothing. `.env` is often a folder: a virtual environment."""
    if not os.path.isfile(name) or not Path(name).stat().st_size:  # noqa: PTH113 (Path.is_file can raise)
        return ""
    from engine.evidence.text import read_text

    return read_text(Path(name))
