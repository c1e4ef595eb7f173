"""Labelled decisions: a folder each, with `case.json` and `sources/`."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from fnmatch import fnmatch
from pathlib import Path

from pydantic import BaseModel, Field, ValidationError

from engine.errors import InputError
from engine.evidence.load import load_sources
from engine.evidence.text import read_text
from engine.language import detect_language
from engine.records.evidence import Fact, Source

Line = tuple[str, int]
"""A source's name and a line of it."""


class _Place(BaseModel):
    file: str
    line: int


class _CaseFile(BaseModel):
    question: str = Field(min_length=1)
    options: list[str] = Field(min_length=2)
    outcome: str | None
    pair: str | None = None
    decisive: list[_Place] = []


@dataclass(frozen=True)
class Case:
    name: str
    question: str
    options: list[str]
    outcome: str | None
    """The right option; None where the sources cannot settle the question."""
    pair: str | None
    """Shared by twins that differ in one decisive line."""
    sources: list[Source]
    decisive: list[Line]

    @property
    def language(self) -> str:
        return detect_language(self.question)

    def is_covered_by(self, facts: Collection[Fact]) -> bool | None:
        """Whether every decisive line is quoted. None for a case that names none."""
        quoted = {(fact.source, line) for fact in facts for line in range(fact.line_start, fact.line_end + 1)}
        return quoted.issuperset(self.decisive) if self.decisive else None


def load_cases(
    folder: Path, *, home: Path, patterns: Sequence[str] = (), language: str | None = None
) -> list[Case]:
    files = sorted([*folder.glob("case.json"), *folder.glob("*/case.json")])
    if not files:
        raise InputError(f"{folder} holds no case. Give a folder whose subfolders each have a case.json.")
    named = [file for file in files if not patterns or any(fnmatch(file.parent.name, p) for p in patterns)]
    cases = [case for file in named if language in (None, (case := _load(file, home)).language)]
    if not cases:
        raise InputError(f"None of the {len(files)} cases in {folder} is selected. Check --case and --lang.")
    return cases


def _load(file: Path, home: Path) -> Case:
    try:
        given = _CaseFile.model_validate_json(read_text(file))
    except ValidationError as error:
        first = error.errors()[0]
        where = ".".join(map(str, first["loc"])) or "the file"
        raise InputError(f"{file}: {where} cannot be used ({first['msg']}). Correct it.") from None
    if given.outcome not in (None, *given.options):
        raise InputError(f"{file}: the outcome is not one of the options. Copy one exactly, or write null.")
    # Names are relative to the case, so that a folder's name cannot hint at its answer.
    sources = [
        source.model_copy(update={"name": Path(source.name).relative_to(file.parent).as_posix()})
        for source in load_sources([str(file.parent / "sources")], home=home).sources
    ]
    lengths = {source.name: source.text.count("\n") + 1 for source in sources}
    for place in given.decisive:
        if not 0 < place.line <= lengths.get(place.file, 0):
            raise InputError(f"{file}: there is no line {place.line} in {place.file}. Correct `decisive`.")
    decisive = [(place.file, place.line) for place in given.decisive]
    return Case(file.parent.name, given.question, given.options, given.outcome, given.pair, sources, decisive)
