"""A job as a user states it, in flags, a brief file, a line of a batch or a call."""

from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import AliasChoices, BaseModel, BeforeValidator, ConfigDict, Field, ValidationError

from engine.checks.yaml_file import load_yaml
from engine.errors import InputError
from engine.evidence.load import load_document, locate
from engine.records.base import Mode, Severity

Texts = Annotated[list[str], BeforeValidator(lambda value: [value] if isinstance(value, str) else value)]
Weight = Annotated[float, Field(gt=0, allow_inf_nan=False)]


class Ask(BaseModel):
    """The keys of a YAML brief."""

    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True)

    text: str = Field(default="", validation_alias=AliasChoices("text", "question", "idea", "topic"))
    name: str | None = None
    options: Texts = []
    must: Texts = []
    criteria: dict[str, Weight] = {}
    sources: Texts = []
    checklists: Texts = []
    lang: str | None = None
    words: Annotated[int, Field(ge=50, le=20_000)] | None = None
    data_model: bool = False


class Job(Ask):
    kind: str
    """`decision`, `prd`, `review`, or a document kind by its name or its file."""
    files: Texts = []
    default_checklist: bool = True
    mode: Mode = "debate"
    rounds: int = Field(default=3, ge=1, le=3)
    votes: int = Field(default=1, ge=1, le=9)
    rules_only: bool = False
    web: bool = False
    fail_on: Severity | None = None
    from_run: str | None = None
    baseline: Path | None = None

    @classmethod
    def of(cls, /, **fields: Any) -> Self:
        """Build a job, with one clear line for whatever is wrong."""
        try:
            return cls.model_validate(fields)
        except ValidationError as error:
            first = error.errors()[0]
            where = ".".join(map(str, first["loc"]))
            problem = "there is no such key" if first["type"] == "extra_forbidden" else first["msg"].lower()
            raise InputError(f"'{where}' cannot be used: {problem}. Correct it and run again.") from None


def read_brief(path: Path) -> dict[str, Any]:
    """A brief file as fields of a job."""
    if path.suffix.lower() not in (".yaml", ".yml"):
        return {"text": load_document(str(path)).text}
    return rebased(load_yaml(path, Ask).model_dump(exclude_unset=True), path.parent)


def rebased(fields: dict[str, Any], folder: Path) -> dict[str, Any]:
    """Make the paths that a file gives, relative to itself, work from the working directory."""
    moved: dict[str, list[str]] = {
        key: [locate(path, folder) for path in fields[key]] for key in ("sources", "files") if key in fields
    }
    if "checklists" in fields:
        moved["checklists"] = [
            locate(name, folder) if name.endswith((".yaml", ".yml")) else name
            for name in fields["checklists"]
        ]
    if fields.get("baseline"):
        return fields | moved | {"baseline": locate(str(fields["baseline"]), folder)}
    return fields | moved
