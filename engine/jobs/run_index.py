"""Find a job's run again by the job's content, so that a command of many runs can itself be run again."""

import hashlib
import json
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import Any

from engine.checks.load import BUILT_IN, available_checklists
from engine.errors import MootError, StorageError
from engine.files import write_whole
from engine.records.inputs import Inputs
from engine.runs.store import Run, create_run
from engine.settings import Settings

_PREFIX = "job-"
"""Entries without it were named by a digest of the whole record, which no later release can repeat."""
_NOT_THE_JOB = {"format_version", "run_id", "created_at", "settings", "warnings", "started_in"}


class RunIndex:
    def __init__(self, settings: Settings, command: str) -> None:
        self._settings, self._folder = settings, settings.home / command
        self._seen: Counter[str] = Counter()
        self._used: list[Path] = []

    def run_for(self, inputs: Inputs) -> Run:
        """The run that an earlier try made for these inputs and models, or else a new one."""
        digest = _digest(inputs, self._settings.frozen())
        self._seen[digest] += 1
        entry = self._folder / f"{_PREFIX}{digest}-{self._seen[digest]}"
        self._used.append(entry)
        if run := self._run_in(entry) or self._older_run(inputs, self._seen[digest]):
            return run
        run = create_run(self._settings.home, inputs)
        try:
            self._folder.mkdir(exist_ok=True)
            write_whole(entry, run.id)
        except OSError as error:
            raise StorageError(f"Cannot write {entry}: {error.strerror}. Make room and run again.") from error
        return run

    def forget(self) -> None:
        for entry in self._used:
            entry.unlink(missing_ok=True)

    def _run_in(self, entry: Path) -> Run | None:
        if entry.is_file() and (path := self._settings.home / "runs" / entry.read_text("ascii")).is_dir():
            return Run(path)
        return None

    def _older_run(self, inputs: Inputs, occurrence: int) -> Run | None:
        """A run that an earlier release began, with the built-in checklists as they were then."""
        for entry, run in self._older_entries.get(inputs.brief.text, []):
            checklists = available_checklists(self._settings.project_dir)
            built_in = [name for name, path in checklists.items() if path.parent == BUILT_IN]
            stored, wanted = run.inputs(), _digest(inputs, self._settings.frozen(), built_in)
            if entry.name.endswith(f"-{occurrence}") and _digest(stored, stored.settings, built_in) == wanted:
                self._used.append(entry)
                return run
        return None

    @cached_property
    def _older_entries(self) -> dict[str, list[tuple[Path, Run]]]:
        """By the text of the run's brief."""
        found = defaultdict(list)
        for entry in sorted(self._folder.glob("[0-9a-f]*-[0-9]*")):
            # A damaged run must not keep other jobs from starting.
            with suppress(MootError):
                if run := self._run_in(entry):
                    found[run.brief().text].append((entry, run))
        return found


def _digest(inputs: Inputs, settings: Mapping[str, Any], known_by_name: Collection[str] = ()) -> str:
    """Fields at their defaults and a source's structure are left out, so that a release may add to both."""
    apart = {"sources", "documents", "checklists"}
    job = [
        inputs.model_dump(mode="json", exclude=_NOT_THE_JOB | apart, exclude_defaults=True),
        [[(source.name, source.text) for source in each] for each in (inputs.sources, inputs.documents)],
        [
            each.name if each.name in known_by_name else each.model_dump(mode="json", exclude_defaults=True)
            for each in inputs.checklists
        ],
        settings.get("model", Settings().model),
        settings.get("role_models", {}),
    ]
    return hashlib.sha256(json.dumps(job, sort_keys=True).encode()).hexdigest()[:32]
