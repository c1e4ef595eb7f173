"""A kind of document, as one YAML file."""

from pathlib import Path
from typing import Self

from pydantic import BaseModel, ConfigDict, Field, model_validator

from engine.checks.yaml_file import load_yaml
from engine.errors import InputError

_BUILT_IN = Path(__file__).parent / "templates"
_RESERVED = ("decision", "prd", "review")


class Slot(BaseModel):
    """One section, or a run of like sections."""

    model_config = ConfigDict(extra="forbid")

    name: str = Field(min_length=1)
    guidance: str = Field(min_length=1)
    least: int = Field(default=1, ge=0)
    most: int = Field(default=1, ge=1, le=20)

    @model_validator(mode="after")
    def _ordered(self) -> Self:
        if self.least > self.most:
            raise ValueError("`least` is above `most`")
        return self


class Template(BaseModel):
    model_config = ConfigDict(extra="forbid")

    description: str
    """What it is and who reads it."""
    checklist: str = "editorial"
    words: int = Field(default=1200, gt=0)
    angles: list[str] = Field(default=["whatever bears on the topic"], min_length=1)
    sections: list[Slot] = Field(min_length=1)

    @model_validator(mode="after")
    def _usable(self) -> Self:
        if len({slot.name for slot in self.sections}) < len(self.sections):
            raise ValueError("two sections have the same name")
        if not any(slot.least for slot in self.sections):
            raise ValueError("every section is optional; give one `least: 1`")
        return self


def template_paths(project_dir: Path) -> dict[str, Path]:
    found = [*sorted(_BUILT_IN.glob("*.yaml")), *sorted((project_dir / "kinds").glob("*.y*ml"))]
    return {path.stem: path for path in found}


def load_template(kind: str, project_dir: Path) -> tuple[str, Template]:
    """Find a kind by its name or its file, and return it with its name."""
    known = template_paths(project_dir)
    path = known.get(kind, Path(kind))
    if path.suffix not in (".yaml", ".yml"):
        raise InputError(
            f"There is no document kind '{kind}'. Use one of {', '.join(known)}, "
            f"or describe it in {project_dir / 'kinds' / kind}.yaml."
        )
    if path.stem in _RESERVED:
        raise InputError(f"A document kind cannot be called '{path.stem}'. Rename {path}.")
    return path.stem, load_yaml(path, Template)
