"""Start one run with models of its own."""

from collections.abc import Mapping
from typing import Any

from engine.jobs.execute import Watcher, execute
from engine.jobs.lineage import constrained_by
from engine.jobs.prepare import prepare
from engine.kinds.job import Job
from engine.kinds.registry import kind_of
from engine.kinds.result import Result
from engine.records.inputs import Inputs
from engine.runs.store import Run, create_run, open_run
from engine.settings import Settings


def inputs_for(job: Job, settings: Settings) -> Inputs:
    inputs = prepare(job, settings)
    if job.from_run:
        return constrained_by(open_run(settings.home, job.from_run), inputs)
    kind = kind_of(inputs)
    inputs.opening = [*inputs.opening, *kind.preamble()]
    if whole := kind.opening():
        inputs.opening, inputs.needs_model = [*inputs.opening, whole], False
    return inputs


async def carry_out(
    inputs: Inputs,
    settings: Settings,
    watcher: Watcher,
    run: Run | None = None,
    agents: Mapping[str, Any] | None = None,
) -> Result:
    """`agents` are the user's own AutoGen agents, by the seat that each takes."""
    if not inputs.needs_model:
        return await execute(run or create_run(settings.home, inputs), inputs, settings, None, watcher)
    from engine.models.pool import ModelPool

    # The pool checks the settings, so a wrong model name leaves no run behind.
    async with ModelPool(settings, kind_of(inputs).speakers, watcher.notice, agents=agents or {}) as pool:
        return await execute(run or create_run(settings.home, inputs), inputs, settings, pool, watcher)
