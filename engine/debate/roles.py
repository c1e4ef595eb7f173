"""Who speaks: personas and task prompts, as data that a project can override."""

from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

from jinja2 import StrictUndefined, Template, TemplateError, meta
from jinja2.sandbox import SandboxedEnvironment
from pydantic import BaseModel, ConfigDict, Field

from engine.checks.yaml_file import load_yaml
from engine.errors import InputError
from engine.records.base import ROLE_NAMES

ROLES_DIR = Path(__file__).parents[2] / "roles"

_TEMPLATES = SandboxedEnvironment(undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True)


class Role(BaseModel):
    """A role's file. A project's file gives only the keys that it changes."""

    model_config = ConfigDict(extra="forbid")

    persona: str = ""
    boundary: str = ""
    reader: str = ""
    judged_on: str = ""
    temperature: float | None = Field(default=None, ge=0, le=2)
    tasks: dict[str, str] = {}

    def introduction(self) -> str:
        lines = [
            self.persona,
            self.boundary,
            f"Your reader: {self.reader}",
            f"You are judged on: {self.judged_on}",
        ]
        return "\n".join(line.strip() for line in lines)


@cache
def _built_in(name: str) -> Role:
    return load_yaml(ROLES_DIR / f"{name}.yaml", Role)


def role_named(name: str, overrides: Mapping[str, dict[str, Any]]) -> Role:
    role, changes = _built_in(name), overrides.get(name, {})
    return role.model_copy(update={**changes, "tasks": {**role.tasks, **changes.get("tasks", {})}})


def read_overrides(project_dir: Path) -> dict[str, dict[str, Any]]:
    """Read and check a project's role files, so that a typo costs no model call."""
    overrides = {}
    for path in sorted((project_dir / "roles").glob("*.y*ml")):
        if path.stem not in ROLE_NAMES:
            raise InputError(f"{path} names no role. Rename it after one of: {', '.join(ROLE_NAMES)}.")
        role = load_yaml(path, Role)
        for task, prompt in role.tasks.items():
            _check_prompt(path, task, prompt, _built_in(path.stem).tasks)
        overrides[path.stem] = role.model_dump(exclude_unset=True)
    return overrides


def _check_prompt(path: Path, task: str, prompt: str, built_in: dict[str, str]) -> None:
    if task not in built_in:
        raise InputError(f"{path}: this role has no task '{task}'. Use one of: {', '.join(built_in)}.")
    try:
        used, offered = (
            meta.find_undeclared_variables(_TEMPLATES.parse(p)) for p in (prompt, built_in[task])
        )
    except TemplateError as error:
        raise InputError(f"{path}: the prompt of '{task}' is not a valid template: {error}") from error
    if unknown := used - offered:
        known = ", ".join(sorted(offered)) or "no variables"
        raise InputError(f"{path}: the prompt of '{task}' uses '{min(unknown)}'. It may use: {known}.")


@cache
def _compiled(template: str) -> Template:
    return _TEMPLATES.from_string(template)


def fill(template: str, /, **variables: object) -> str:
    try:
        return _compiled(template).render(variables).strip()
    except TemplateError as error:
        raise InputError(f"A role's prompt could not be filled in: {error}. Mend the role's file.") from error
