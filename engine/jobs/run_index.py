"""Find a job's run again by the job's content, so that a command of many runs can itself be run again."""

import hashlib
import json
from collections import Counter
from pathlib import Path

from engine.errors import StorageError
from engine.files import write_whole
from engine.records.inputs import Inputs
from engine.runs.store import Run, create_run
from engine.settings import Settings


class RunIndex:
    def __init__(self, settings: Settings, command: str) -> None:
        self._settings, self._folder = settings, settings.home / command
        self._seen: Counter[str] = Counter()
        self._used: list[Path] = []

    def run_for(self, inputs: Inputs) -> Run:
        """The run that an earlier try made for these inputs and models, or else a new one."""
        content = inputs.model_dump_json(exclude={"run_id", "created_at", "settings"})
        models = json.dumps([self._settings.model, self._settings.role_models], sort_keys=True)
        digest = hashlib.sha256((content + models).encode()).hexdigest()[:32]
        self._seen[digest] += 1
        entry = self._folder / f"{digest}-{self._seen[digest]}"
        self._used.append(entry)
        if entry.is_file() and (path := self._settings.home / "runs" / entry.read_text("ascii")).is_dir():
            return Run(path)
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
