"""A job as a user states it, in flags, a brief file, a line of a batch or a call."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import AliasChoices, BaseModel, BeforeValidator, ConfigDict, Field, ValidationError

from engine.errors import InputError
from engine.evidence.secrets import mask_keys
from engine.records.base import Mode, Severity
from engine.safe import strip_controls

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
    since: str | Path | None = None
    """An earlier review: a run, or the file of its JSON result."""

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


@dataclass(frozen=True)
class Change:
    """What `revise` is asked to do."""

    text: str = ""
    must: Sequence[str] = ()
    drop_must: Sequence[str] = ()
    options: Sequence[str] = ()
    sources: Sequence[str] = ()
    edited: Path | None = None
    name: str | None = None
    drop_options: Sequence[str] = ()


def cleaned(text: str) -> str:
    """Typed text with line feeds only and no control characters or keys, so that its lines can be cited."""
    return mask_keys(strip_controls(text).rstrip())


def distinct(texts: Iterable[str], flag: str) -> list[str]:
    kept = [cleaned(text).strip() for text in texts]
    if not all(kept):
        raise InputError(f"A {flag} is empty. Give its text, or leave it out.")
    if twice := next((text for index, text in enumerate(kept) if text in kept[:index]), None):
        raise InputError(f"{flag} '{twice}' is given twice. Give it once.")
    return kept
