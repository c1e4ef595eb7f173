"""Many jobs at once, under one limit on calls."""

import asyncio
import hashlib
import json
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from engine.errors import InputError, MootError, StorageError
from engine.evidence.text import read_text
from engine.jobs.execute import Watcher, execute
from engine.jobs.job import Job, rebased
from engine.jobs.launch import inputs_for
from engine.models.pool import ModelPool
from engine.records.base import ROLE_NAMES
from engine.records.inputs import Inputs
from engine.records.result import Result
from engine.runs.disk import write_whole
from engine.runs.store import Run, create_run
from engine.settings import Settings

# Each open run holds a lock file and its trace in memory.
_MOST_OPEN_RUNS = 200
_ALIASES = {"decide": "decision"}


@dataclass(frozen=True)
class Line:
    number: int
    text: str
    folder: Path

    def job(self) -> Job:
        try:
            fields = json.loads(self.text)
        except ValueError as error:
            raise InputError(f"It is not JSON: {error}. Write one object a line.") from None
        if not isinstance(fields, dict):
            raise InputError("It is not a JSON object. Write one object a line.")
        kind = str(fields.get("kind", "prd" if "idea" in fields else "decision"))
        job = Job.of(**{**fields, "kind": _ALIASES.get(kind, kind)})
        return Job.of(**rebased(job.model_dump(exclude_unset=True), self.folder))


@dataclass
class Tally:
    invalid: int = 0
    incomplete: int = 0
    failing: int = 0
    """Finished jobs in which an upheld objection reaches their `fail_on`."""


def read_jobs(path: Path) -> list[Line]:
    lines = enumerate(read_text(path).split("\n"), 1)
    return [Line(number, text, path.parent) for number, text in lines if text.strip()]


def run_batch(
    lines: Sequence[Line], settings: Settings, report: Callable[[str], None], notice: Callable[[str], None]
) -> Tally:
    """Report each job when it ends: its result as one line of JSON, with `batch_line` added."""
    return asyncio.run(_Batch(settings, report, notice).run(lines))


class _Batch:
    def __init__(
        self, settings: Settings, report: Callable[[str], None], notice: Callable[[str], None]
    ) -> None:
        self._settings, self._report, self._notice = settings, report, notice
        self._pool = ModelPool(settings, ROLE_NAMES, notice)
        self._seen: Counter[str] = Counter()
        self._tally = Tally()

    async def run(self, lines: Sequence[Line]) -> Tally:
        waiting = iter(lines)
        async with self._pool, asyncio.TaskGroup() as workers:
            for _ in range(min(self._settings.concurrency, _MOST_OPEN_RUNS)):
                workers.create_task(self._work(waiting))
        for warning in self._pool.warnings("en"):
            self._notice(warning)
        return self._tally

    async def _work(self, waiting: Iterator[Line]) -> None:
        for line in waiting:
            try:
                inputs = inputs_for(line.job(), self._settings)
                result = await self._finish(inputs)
            except MootError as error:
                self._tally.invalid += isinstance(error, InputError)
                self._tally.incomplete += not isinstance(error, InputError)
                fields = {
                    "run_id": None,
                    "status": "incomplete",
                    "stop_reason": "error",
                    "error": f"Line {line.number}: {error}",
                }
            else:
                if result.stop_reason == "interrupted":
                    return
                self._tally.incomplete += result.status != "complete"
                self._tally.failing += bool(inputs.fail_on and result.fails(inputs.fail_on))
                fields = result.model_dump(mode="json")
            self._report(json.dumps({"batch_line": line.number, **fields}, ensure_ascii=False))

    async def _finish(self, inputs: Inputs) -> Result:
        marker = self._settings.home / "batches" / self._fingerprint(inputs)
        run = Run(self._settings.home / "runs" / marker.read_text("ascii")) if marker.is_file() else None
        if run and run.path.is_dir():
            if (result := run.result()) and result.status == "complete":
                return result
            inputs = run.inputs()
        else:
            run = create_run(self._settings.home, inputs)
            try:
                marker.parent.mkdir(exist_ok=True)
                write_whole(marker, run.id.encode())
            except OSError as error:
                raise StorageError(
                    f"Cannot write {marker}: {error.strerror}. Make room and run again."
                ) from error
        return await execute(
            run, inputs, self._settings, self._pool if inputs.needs_model else None, Watcher()
        )

    def _fingerprint(self, inputs: Inputs) -> str:
        """Names a job by its content and models, so that a rerun finds it wherever its line has moved."""
        content = inputs.model_dump_json(exclude={"run_id", "created_at", "settings"})
        models = json.dumps([self._settings.model, self._settings.role_models], sort_keys=True)
        digest = hashlib.sha256((content + models).encode()).hexdigest()[:32]
        self._seen[digest] += 1
        return f"{digest}-{self._seen[digest]}"
