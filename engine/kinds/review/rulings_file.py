"""What a review is told beforehand: a baseline, and the rulings that people have committed."""

from collections.abc import Sequence
from pathlib import Path
from typing import Literal

import yaml
from pydantic import BaseModel, ConfigDict

from engine.checks.yaml_file import load_yaml
from engine.evidence.text import read_text
from engine.files import write_destination
from engine.kinds.review.earlier import read_result
from engine.kinds.review.known import as_known, identity
from engine.records.base import Severity
from engine.records.inputs import KnownFinding
from engine.records.objection import Objection
from engine.render.phrases import relative_path

_HEADER = (
    "# Findings that a person has ruled on. Commit this file; delete an entry to have it raised again.\n"
)


class _Ruling(BaseModel):
    model_config = ConfigDict(extra="forbid")

    check: str
    file: str
    quote: str = ""
    severity: Severity | None = None
    problem: str | None = None
    by_rule: bool | None = None
    outcome: Literal["overruled", "accepted_risk"] = "overruled"
    reason: str


class _Rulings(BaseModel):
    model_config = ConfigDict(extra="forbid")

    rulings: list[_Ruling] = []


def rulings_path(project_dir: Path) -> Path:
    return project_dir / "overruled.yaml"


def read_rulings(project_dir: Path) -> list[KnownFinding]:
    path = rulings_path(project_dir)
    lines = read_text(path).split("\n") if path.is_file() and path.stat().st_size else []
    # Deleting the last entry can leave nothing but the comment.
    if not any(line.partition("#")[0].strip() for line in lines):
        return []
    return [KnownFinding(**ruling.model_dump()) for ruling in load_yaml(path, _Rulings).rulings]


def record_ruling(project_dir: Path, objection: Objection, replaced: Sequence[KnownFinding]) -> None:
    """Add a person's ruling to the file, in place of earlier ones on that finding. Upholding it adds none."""
    findings, path = as_known(objection), rulings_path(project_dir)
    outdated = {identity(known) for known in [*findings, *replaced]}
    rulings = [known for known in read_rulings(project_dir) if identity(known) not in outdated]
    if objection.outcome != "upheld":
        ending = {"outcome": objection.outcome, "reason": objection.reason}
        # The file is committed, so its paths must hold in another checkout.
        each_once = {identity(finding): finding for finding in findings}.values()
        rulings += [f.model_copy(update=ending | {"file": relative_path(f.file)}) for f in each_once]
    entries = [ruling.model_dump(exclude_none=True) for ruling in rulings]
    entries = [{key: value for key, value in entry.items() if value != ""} for entry in entries]
    body = yaml.safe_dump({"rulings": entries}, allow_unicode=True, sort_keys=False, width=1000)
    write_destination(path, _HEADER + body, "Set MOOT_PROJECT_DIR to a writable folder.")


def read_baseline(path: Path) -> list[KnownFinding]:
    findings = read_result(path).objections
    return [known for found in findings if found.outcome == "upheld" for known in as_known(found)]
