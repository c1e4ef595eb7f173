"""Who speaks, and every word that they are told: data in `roles/`, which a project can override."""

from collections.abc import Iterable, Mapping
from functools import cache
from pathlib import Path
from typing import Any

import yaml
from jinja2 import StrictUndefined, Template, TemplateError, meta
from jinja2.sandbox import SandboxedEnvironment
from pydantic import BaseModel, ConfigDict, Field, NonNegativeInt, PositiveInt

from engine.checks.yaml_file import load_yaml
from engine.errors import InputError
from engine.records.base import ROLE_NAMES

ROLES_DIR = Path(__file__).parents[2] / "roles"
KINDS_DIR = ROLES_DIR / "kinds"
SHARED = "shared"
"""Not a speaker: what every role is told."""
_ALWAYS_OFFERED = {"subject", "family", "advice", "brief"}

_TEMPLATES = SandboxedEnvironment(undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True)


class Example(BaseModel):
    model_config = ConfigDict(extra="forbid")

    prompt: str
    reply: str
    """As JSON."""


class Role(BaseModel):
    """A role's file. A kind's file and a project's give only the keys that they change."""

    model_config = ConfigDict(extra="forbid")

    persona: str = ""
    boundary: str = ""
    reader: str = ""
    judged_on: str = ""
    temperature: float | None = Field(default=None, ge=0, le=2)
    tasks: dict[str, str] = {}
    variables: dict[str, list[str]] = {}
    """By task, what an override may use beside the variables of the built-in prompt."""
    advice: dict[str, str] = {}
    """By task, what a kind adds to a task that all kinds share."""
    phrases: dict[str, str] = {}
    """The system prompt, the frame around each task, and the names of the blocks of material."""
    fields: dict[str, dict[str, str]] = {}
    """By reply and field, what to write there."""
    most: dict[str, NonNegativeInt] = {}
    """By field, the longest list that may be written. 0 leaves out any field that a reply can do without."""
    attempts: dict[str, PositiveInt] = {}
    """By task, how often it is asked before a fault is flagged instead, where that is not three times."""
    examples: dict[str, Example] = {}
    """By task, one worked example."""

    def overlaid(self, other: "Role") -> "Role":
        changes = {name: getattr(other, name) for name in other.model_fields_set}
        if "fields" in changes:
            changes["fields"] = {name: self.fields.get(name, {}) | own for name, own in other.fields.items()}
        merged = {name: getattr(self, name) | new for name, new in changes.items() if isinstance(new, dict)}
        return self.model_copy(update=changes | merged)

    def describe(self, model: type[BaseModel], field: str) -> str | None:
        hints = (self.fields.get(base.__name__, {}).get(field) for base in model.__mro__)
        return next(filter(None, hints), None)

    def phrase(self, name: str, /, **variables: object) -> str:
        return fill(self.phrases[name], **variables)


@cache
def _built_in(name: str) -> Role:
    return Role.model_validate(_shipped(ROLES_DIR / f"{name}.yaml"))


@cache
def _by_role(prompts: Path) -> dict[str, Role]:
    return {name: Role.model_validate(role) for name, role in _shipped(prompts).items()}


def _shipped(path: Path) -> Any:
    """Several of these are read at each start, and need none of the slow care that a user's file gets."""
    return yaml.load(path.read_bytes(), getattr(yaml, "CSafeLoader", yaml.SafeLoader))


def role_named(
    name: str, overrides: Mapping[str, dict[str, Any]], prompts: Path | None = None, *, small: bool = False
) -> Role:
    """The role's own file, under the kind's file `prompts`, the wording for small models and the project's.

    Every role starts from the shared wording, and an author with no task of some name has the writer's.
    """
    files = [prompts] if prompts else []
    if small:
        files += [ROLES_DIR / "small.yaml", *(path.with_suffix(".small.yaml") for path in files)]
    layers = [_by_role(path) for path in files if path.is_file()]
    layers.append({key: Role.model_validate(own) for key, own in overrides.items()})
    role = Role()
    for speaker in dict.fromkeys([SHARED, "writer", name]):
        for changes in [_built_in(speaker), *(layer[speaker] for layer in layers if speaker in layer)]:
            role = role.overlaid(changes)
    return role


def read_overrides(project_dir: Path, kinds_prompts: Iterable[Path]) -> dict[str, dict[str, Any]]:
    """Read and check a project's role files, so that a typo costs no model call."""
    overrides, paths = {}, sorted((project_dir / "roles").glob("*.y*ml"))
    kinds_prompts = list(kinds_prompts) if paths else []
    for path in paths:
        if path.stem not in (*ROLE_NAMES, SHARED):
            raise InputError(f"{path} names no role. Rename it after one of: {', '.join(ROLE_NAMES)}.")
        role, built_in = load_yaml(path, Role), _built_in(path.stem)
        for prompts in kinds_prompts:
            built_in = built_in.overlaid(_by_role(prompts).get(path.stem, Role()))
        for task, prompt in role.tasks.items():
            _check_prompt(path, task, prompt, built_in)
        overrides[path.stem] = role.model_dump(exclude_unset=True)
    return overrides


def _check_prompt(path: Path, task: str, prompt: str, built_in: Role) -> None:
    if task not in built_in.tasks:
        raise InputError(f"{path}: this role has no task '{task}'. Use one of: {', '.join(built_in.tasks)}.")
    try:
        used, offered = (
            meta.find_undeclared_variables(_TEMPLATES.parse(p)) for p in (prompt, built_in.tasks[task])
        )
    except TemplateError as error:
        raise InputError(f"{path}: the prompt of '{task}' is not a valid template: {error}") from error
    offered |= {*_ALWAYS_OFFERED, *built_in.variables.get(task, [])}
    if unknown := used - offered:
        known = ", ".join(sorted(offered))
        raise InputError(f"{path}: the prompt of '{task}' uses '{min(unknown)}'. It may use: {known}.")


@cache
def _compiled(template: str) -> Template:
    return _TEMPLATES.from_string(template)


def fill(template: str, /, **variables: object) -> str:
    if "{" not in template:
        return template.strip()
    try:
        return _compiled(template).render(variables).strip()
    except TemplateError as error:
        raise InputError(f"A role's prompt could not be filled in: {error}. Mend the role's file.") from error
