"""Labelled cases: documents with keys, and single statements in JSONL."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, TypeVar

from pydantic import BaseModel, Field, StringConstraints, ValidationError

from engine.checks.load import BUILT_IN
from engine.errors import InputError
from engine.evidence.load import load_document
from engine.evidence.text import read_text
from engine.records.checklist import Checklist
from engine.records.evidence import Source
from engine.safe import strip_controls

M = TypeVar("M", bound=BaseModel)

BY_MODEL = "model"
_DOCUMENT_SUFFIXES = (".md", ".markdown", ".txt", ".rst", ".docx", ".pdf")
_VAGUE_SMELLS = ("subjective", "ambiguous_adv_adj", "nonverifiable")


@dataclass(frozen=True)
class Label:
    check: str
    """An id, without its pack."""
    lines: tuple[int, ...] = ()
    """A finding on any of them matches. With none, any finding of the check does."""
    words: tuple[str, ...] = ()
    """The words at fault, where the labeller named them."""


@dataclass(frozen=True, eq=False)
class Case:
    source: Source
    labels: tuple[Label, ...]
    row: int | None = None
    """A statement's line in its file; None for a document."""
    checks: frozenset[str] | None = None
    """The checks that were labelled; None for all of them."""
    dismissed: tuple[Label, ...] | None = None
    """Set where the labels are partial: then only a finding that matches one of these is a false alarm."""
    uncorrected: bool = False
    """True while its key says that a model made the labels."""

    def judges(self, check: str) -> bool:
        return self.checks is None or check in self.checks

    def text_at(self, line: int | None) -> str:
        if self.row is not None:
            return self.source.text
        return self.source.text.split("\n")[line - 1].strip() if line else ""


class _Defect(BaseModel):
    kind: str
    lines: list[Annotated[int, Field(gt=0)]] = []
    words: list[str] = []


class _Key(BaseModel):
    defects: list[_Defect]
    checks: list[str] | None = None
    labelled_by: str | None = None


class _Row(BaseModel):
    text: Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]
    check: str | None = None
    defect: bool | None = None
    words: list[str] = []
    weak_word: str | None = None
    """QuRE's name for the word at fault."""
    smells: dict[str, list[str]] | None = None
    """ARTA's labels."""


def check_id(name: str) -> str:
    return name.rpartition(".")[2]


def load_cases(paths: Sequence[Path], default_check: str) -> list[Case]:
    """`default_check` is the check that a statement is labelled for when it names none."""
    files: dict[Path, Path] = {}
    for path in paths:
        if not path.exists():
            raise InputError(f"There are no cases at {path}. Check the path.")
        found = _label_files(path)
        if not found:
            raise InputError(
                f"{path} has no labels. Give a .jsonl file of statements, or documents that each have "
                "a key beside them (spec.md and spec.json)."
            )
        files |= {file.resolve(): file for file in found}
    cases: list[Case] = []
    for file in files.values():
        cases += _statements(file, default_check) if file.suffix.lower() == ".jsonl" else [_document(file)]
    return cases


def packaged_cases(checklists: Sequence[Checklist]) -> list[Case]:
    """The cases that ship for these checklists, and for those that they extend."""
    names = dict.fromkeys(name for checklist in checklists for name in (checklist.name, *checklist.extends))
    folders = [folder for name in names if (folder := BUILT_IN / "cases" / name).is_dir()]
    if not folders:
        raise InputError(
            f"No packaged case is labelled for the checks of `{checklists[0].name}`. "
            "Give --cases or --from-runs."
        )
    cases = load_cases(folders, default_check="")
    for case in cases:
        case.source.name = Path(case.source.name).relative_to(BUILT_IN).as_posix()
    return cases


def _label_files(path: Path) -> list[Path]:
    if not path.is_dir():
        return [path] if path.suffix.lower() == ".jsonl" else _namesakes(path, (".json",))
    visible = (
        file for file in sorted(path.rglob("*")) if "/." not in f"/{file.relative_to(path).as_posix()}"
    )
    # A JSON file with no document beside it is no key: it may be a report that was saved here.
    return [
        file
        for file in visible
        if file.suffix.lower() == ".jsonl"
        or (file.suffix.lower() == ".json" and _namesakes(file, _DOCUMENT_SUFFIXES))
    ]


def _namesakes(path: Path, suffixes: Sequence[str]) -> list[Path]:
    """The files beside `path` that differ from it only by having one of `suffixes`, in that order."""
    beside = {file.suffix.lower(): file for file in path.parent.iterdir() if file.stem == path.stem}
    return [beside[suffix] for suffix in suffixes if suffix in beside]


def _document(path: Path) -> Case:
    key = _parse(read_text(path), _Key, path, None)
    document = next(iter(_namesakes(path, _DOCUMENT_SUFFIXES)), None)
    if document is None:
        raise InputError(f"The key {path} has no document. Put {path.stem}.md beside it.")
    source = load_document(str(document))
    last = source.text.rstrip("\n").count("\n") + 1
    if (line := max((line for defect in key.defects for line in defect.lines), default=0)) > last:
        raise InputError(
            f"{path} labels line {line}, but {document.name} ends at line {last}. Update the key."
        )
    labels = tuple(Label(check_id(item.kind), tuple(item.lines), tuple(item.words)) for item in key.defects)
    checks = None if key.checks is None else frozenset(map(check_id, key.checks))
    return Case(source, labels, checks=checks, uncorrected=key.labelled_by == BY_MODEL)


def _statements(path: Path, default_check: str) -> list[Case]:
    cases = []
    for number, line in enumerate(read_text(path).split("\n"), 1):
        if not line.strip():
            continue
        row = _parse(line, _Row, path, number)
        words = [*row.words, *filter(None, [row.weak_word])]
        if row.defect is not None:
            defect = row.defect
        elif row.smells is not None:
            defect = any(smell in row.smells for smell in _VAGUE_SMELLS)
            words += [
                w for smell in _VAGUE_SMELLS for entry in row.smells.get(smell, []) for w in entry.split(",")
            ]
        else:
            raise InputError(f'{path}:{number}: the statement has no label. Add "defect": true or false.')
        check = check_id(row.check or default_check)
        label = Label(check, words=tuple(word.strip().lower() for word in words if word.strip()))
        source = Source(name=str(path), format="markdown", text=" ".join(strip_controls(row.text).split()))
        cases.append(Case(source, (label,) if defect else (), row=number, checks=frozenset([check])))
    if not cases:
        raise InputError(f"{path} holds no statements. Write one JSON object on each line.")
    return cases


def _parse(text: str, model: type[M], path: Path, line: int | None) -> M:
    try:
        return model.model_validate(json.loads(text))
    except json.JSONDecodeError as error:
        remedy = "Write one whole object on each line." if line else "Correct it."
        raise InputError(f"{path}:{line or error.lineno}: not valid JSON ({error.msg}). {remedy}") from error
    except ValidationError as error:
        first = error.errors()[0]
        field = ".".join(map(str, first["loc"]))
        problem = f"`{field}`: {first['msg'].lower()}" if field else "expected a JSON object"
        raise InputError(f"{path}:{line or 1}: {problem}. See `moot checklist eval --help`.") from error
