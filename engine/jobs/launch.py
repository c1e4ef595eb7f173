"""Start one run with models of its own."""

from engine.jobs.execute import Watcher, execute
from engine.jobs.job import Job
from engine.jobs.lineage import constrained_by
from engine.jobs.prepare import prepare
from engine.kinds.registry import kind_of
from engine.kinds.result import Result
from engine.kinds.review.kind import ReviewKind
from engine.records.inputs import Inputs
from engine.runs.store import Run, create_run, open_run
from engine.settings import Settings


def inputs_for(job: Job, settings: Settings) -> Inputs:
    inputs = prepare(job, settings)
    if job.from_run:
        return constrained_by(open_run(settings.home, job.from_run), inputs)
    if job.rules_only and job.kind == "review":
        inputs.opening, inputs.needs_model = [ReviewKind(inputs).rules_turn()], False
    return inputs


async def carry_out(inputs: Inputs, settings: Settings, watcher: Watcher, run: Run | None = None) -> Result:
    if not inputs.needs_model:
        return await execute(run or create_run(settings.home, inputs), inputs, settings, None, watcher)
    from engine.models.pool import ModelPool

    # The pool checks the settings, so a wrong model name leaves no run behind.
    async with ModelPool(settings, kind_of(inputs).speakers, watcher.notice) as pool:
        return await execute(run or create_run(settings.home, inputs), inputs, settings, pool, watcher)
