"""Many jobs at once, under one limit on calls."""

import asyncio
import json
import os
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path

from engine.errors import InputError, ModelError, MootError
from engine.evidence.text import read_text
from engine.jobs.brief_file import rebased
from engine.jobs.execute import Watcher, execute
from engine.jobs.launch import inputs_for
from engine.jobs.run_index import RunIndex
from engine.kinds.job import Job
from engine.kinds.result import Result
from engine.models.pool import ModelPool
from engine.records.base import ROLE_NAMES
from engine.records.inputs import Inputs
from engine.settings import Settings
from engine.threads import abandonable

# Each open run holds a lock file and its trace in memory.
_MOST_OPEN_RUNS = 200
_ALIASES = {"decide": "decision", "decision": "decision", "prd": "prd", "review": "review"}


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
        fields = {key: value for key, value in fields.items() if value is not None and key != "id"}
        kind = str(fields.get("kind", "prd" if "idea" in fields else "decision"))
        job = Job.of(**{**fields, "kind": _ALIASES.get(kind.lower(), kind)})
        return Job.of(**rebased(job.model_dump(exclude_unset=True), self.folder))


@dataclass
class Tally:
    invalid: int = 0
    incomplete: int = 0
    failing: int = 0
    """Finished jobs in which an upheld objection reaches their `fail_on`."""


def read_jobs(path: Path) -> list[Line]:
    # However the file's path is spelled, its jobs are the same ones.
    folder = Path(os.path.relpath(path.parent)) if path.resolve().anchor == Path.cwd().anchor else path.parent
    lines = enumerate(read_text(path).split("\n"), 1)
    if jobs := [Line(number, text, folder) for number, text in lines if text.strip()]:
        return jobs
    raise InputError(f"{path} holds no job. Write one JSON object a line.")


def run_batch(
    lines: Sequence[Line], settings: Settings, report: Callable[[str], None], notice: Callable[[str], None]
) -> Tally:
    """Report each job when it ends: its result as one line of JSON, with `batch_line` added."""
    return asyncio.run(_Batch(settings, report, notice).run(lines))


class _Batch:
    def __init__(
        self, settings: Settings, report: Callable[[str], None], notice: Callable[[str], None]
    ) -> None:
        # Every job would repeat what is said of the models.
        self._settings, self._report, self._notice = settings, report, cache(notice)
        self._pool = ModelPool(settings, ROLE_NAMES, notice)
        self._run_index = RunIndex(settings, "batches")
        # Reading is bound by the processor, so more threads would only hold up the calls.
        self._reading = asyncio.Lock()
        self._tally = Tally()

    async def run(self, lines: Sequence[Line]) -> Tally:
        waiting = iter(lines)
        async with self._pool, asyncio.TaskGroup() as workers:
            for _ in range(min(self._settings.concurrency, _MOST_OPEN_RUNS)):
                workers.create_task(self._work(waiting))
        if self._pool.refusal:
            self._notice(f"The batch stopped. {self._pool.refusal}")
        return self._tally

    async def _work(self, waiting: Iterator[Line]) -> None:
        for line in waiting:
            try:
                async with self._reading:
                    if self._pool.refusal:
                        raise ModelError(f"Not started. {self._pool.refusal}")
                    inputs = await abandonable(partial(inputs_for, line.job(), self._settings))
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
        run = self._run_index.run_for(inputs)
        if result := run.complete_result(Result):
            return result
        pool = self._pool if inputs.needs_model else None
        watcher = Watcher(notice=self._notice)
        return await execute(
            run, inputs if run.id == inputs.run_id else run.inputs(), self._settings, pool, watcher
        )
