"""The checklists that can be named, in brief."""

from pathlib import Path

from engine.checks.load import BUILT_IN, available_checklists, load_file
from engine.errors import InputError
from engine.records.base import Record


class Summary(Record):
    name: str
    file: str | None
    """Null for a built-in checklist."""
    description: str = ""
    checks: int = 0
    error: str | None = None
    """Why it does not load. One broken file should not hide the others."""


def summarise_checklists(project_dir: Path) -> list[Summary]:
    summaries = []
    for name, path in available_checklists(project_dir).items():
        summary = Summary(name=name, file=None if path.parent == BUILT_IN else str(path))
        try:
            checklist = load_file(path, project_dir=project_dir)
            summary.description, summary.checks = checklist.description, len(checklist.checks)
        except InputError as error:
            summary.error = str(error)
        summaries.append(summary)
    return summaries
