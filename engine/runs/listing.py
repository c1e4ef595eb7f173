"""The runs of a home, and which revises which."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import datetime
from pathlib import Path
from typing import Literal

from engine.errors import InputError
from engine.records.base import Mode, Record, Status, StopReason
from engine.records.result import BaseResult
from engine.runs.lock import writer_of
from engine.runs.store import Run, list_runs


class ListedRun(Record):
    """One run in a list. Of an unreadable run, only the id, the path and the error are known."""

    run_id: str
    path: str
    status: Status | Literal["running", "unreadable"]
    parent_run_id: str | None = None
    created_at: datetime | None = None
    kind: str | None = None
    mode: Mode | None = None
    subject: str | None = None
    change: str | None = None
    stop_reason: StopReason | None = None
    error: str | None = None


def listed_runs(home: Path) -> list[ListedRun]:
    """Oldest first."""
    return [_listed(run) for run in list_runs(home)]


def _listed(run: Run) -> ListedRun:
    try:
        label, result, is_running = run.label(), run.result(BaseResult), writer_of(run.path) is not None
    except (InputError, OSError) as error:
        return ListedRun(run_id=run.id, path=str(run.path), status="unreadable", error=str(error))
    entry = ListedRun(
        **label.model_dump(exclude={"format_version", "run_id"}),
        run_id=run.id,
        path=str(run.path),
        status="running" if is_running else "incomplete",
    )
    if result is None or is_running:
        return entry
    return entry.model_copy(update=result.model_dump(include={"status", "stop_reason", "error"}))


def by_lineage(listed: Sequence[ListedRun]) -> Iterator[tuple[int, ListedRun]]:
    """Each run with its depth, below the run that it revises. One whose parent is gone stands alone."""
    children: defaultdict[str | None, list[ListedRun]] = defaultdict(list)
    earlier: set[str] = set()
    for entry in listed:
        children[entry.parent_run_id if entry.parent_run_id in earlier else None].append(entry)
        earlier.add(entry.run_id)
    waiting = [(0, entry) for entry in reversed(children[None])]
    while waiting:
        depth, entry = waiting.pop()
        yield depth, entry
        waiting += [(depth + 1, child) for child in reversed(children[entry.run_id])]


def first_ancestor(run: Run) -> str:
    """The id at which the run's lineage starts, as far as it can be followed."""
    lineage = [run.id]
    while run.path.exists() and (parent := run.label().parent_run_id) and parent not in lineage:
        lineage.append(parent)
        run = Run(run.path.with_name(parent))
    return lineage[-1]
