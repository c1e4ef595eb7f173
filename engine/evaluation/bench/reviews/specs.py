"""A folder of documents, each with its known gaps and one call's findings where those exist."""

import csv
import io
from collections.abc import Sequence
from dataclasses import dataclass
from fnmatch import fnmatch
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from engine.errors import InputError
from engine.evidence.text import read_text
from engine.records.base import Record

GAPS, ONE_CALL = ".gaps.csv", ".one-call.json"


class Finding(Record):
    where: str = ""
    problem: str


@dataclass(frozen=True)
class Spec:
    path: Path
    gaps: list[str]
    one_call: list[Finding] | None


def holds_specs(folder: Path) -> bool:
    return any(file.name.endswith((GAPS, ONE_CALL)) for file in folder.glob("*"))


def load_specs(given: Path, patterns: Sequence[str] = ()) -> list[Spec]:
    files = [given] if given.is_file() else sorted(file for file in given.glob("[!.]*") if file.is_file())
    specs = [
        Spec(file, _gaps(file.with_name(file.stem + GAPS)), _one_call(file.with_name(file.stem + ONE_CALL)))
        for file in files
        if not file.name.endswith((GAPS, ONE_CALL)) and file.stem.upper() not in ("README", "LICENSE")
        if not patterns or any(fnmatch(name, p) for p in patterns for name in (file.stem, file.name))
    ]
    if not specs:
        raise InputError(f"{given} holds no document to review. Check the path and --case.")
    return specs


def _gaps(file: Path) -> list[str]:
    if not file.exists():
        return []
    text = read_text(file)
    delimiter = max(",;\t", key=text.partition("\n")[0].count)
    rows = csv.DictReader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True)
    rows.fieldnames = [name.strip().lower() for name in rows.fieldnames or []]
    if "issue" not in rows.fieldnames:
        raise InputError(f"{file} has no column named Issue in its first row. Add that heading.")
    parts = ("label", "issue", "correction")
    gaps = (" | ".join(filter(None, map(row.get, parts))) for row in rows if row["issue"])
    return [" ".join(gap.split()) for gap in gaps if gap.strip()]


def _one_call(file: Path) -> list[Finding] | None:
    try:
        return TypeAdapter(list[Finding]).validate_json(read_text(file)) if file.exists() else None
    except ValidationError:
        raise InputError(f'{file} is not a JSON list of {{"where", "problem"}}. Correct it.') from None
