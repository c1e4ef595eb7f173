"""Runs each method on each case. Every call is kept, so running again pays only for what is missing."""

import asyncio
import hashlib
import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from engine.debate.context import together
from engine.errors import ModelError
from engine.evaluation.bench.baselines import ROLE, UNSETTLED, Baseline, tokens_of
from engine.evaluation.bench.cases import Case
from engine.evaluation.bench.report import Method, Report, Trial, summarise
from engine.jobs.execute import Watcher, execute
from engine.jobs.prepare import prepare
from engine.kinds.job import Job
from engine.kinds.result import Result
from engine.models.pool import ModelPool
from engine.records.base import ROLE_NAMES
from engine.records.events import Call
from engine.records.evidence import Fact
from engine.records.inputs import Inputs
from engine.records.usage import Usage
from engine.runs.store import Run, create_run
from engine.runs.trace import calls_in
from engine.settings import Settings

_NONE_QUALIFIES = "No option qualifies"


@dataclass(frozen=True)
class Plan:
    cases: Sequence[Case]
    methods: Sequence[Method]
    both_orders: bool


@dataclass(frozen=True)
class _Outcome:
    answer: str
    calls: list[Call]
    facts: list[Fact]
    run_id: str


def run_bench(
    plan: Plan, settings: Settings, on_trial: Callable[[Trial], None], notice: Callable[[str], None]
) -> Report:
    async def run() -> Report:
        async with ModelPool(settings, ROLE_NAMES, notice) as pool:
            await pool.prepare()
            # Cases that take turns on an embedded model would evict each other's cached prompts.
            embedded = any(route.local for route in pool.routes)
            gate = asyncio.Semaphore(1 if embedded else settings.concurrency)
            bench = _Bench(plan, settings, pool, on_trial, gate)
            trials = [trial for each in await together(map(bench.try_case, plan.cases)) for trial in each]
            return summarise(pool.model_name(ROLE), plan.cases, plan.methods, trials)

    return asyncio.run(run())


@dataclass(frozen=True)
class _Bench:
    plan: Plan
    settings: Settings
    pool: ModelPool
    on_trial: Callable[[Trial], None]
    gate: asyncio.Semaphore

    async def try_case(self, case: Case) -> list[Trial]:
        trials = []
        async with self.gate:
            for method in self.plan.methods:
                for reverse in (False, True) if self.plan.both_orders else (False,):
                    options = case.options[::-1] if reverse else case.options
                    outcome = await self._try(method, case, options)
                    trial = Trial(
                        case=case.name, method=method, reversed=reverse, answer=outcome.answer,
                        right=outcome.answer == (case.outcome or UNSETTLED), run_id=outcome.run_id,
                        decisive_lines=case.is_covered_by(outcome.facts),
                        usage=Usage.of(outcome.calls, round(sum(call.seconds for call in outcome.calls), 1)),
                    )  # fmt: skip
                    trials.append(trial)
                    self.on_trial(trial)
        return trials

    async def _try(self, method: Method, case: Case, options: list[str]) -> _Outcome:
        if method == "debate":
            return await self._debate(replace(case, options=options))
        budget = tokens_of((await self._debate(case)).calls) if method == "vote" else 0
        run, _ = self._run_for(case, "baselines")
        with run.writing() as trace:
            baseline = Baseline(case, trace, self.pool, self.settings)
            answer = await (baseline.vote(budget) if method == "vote" else baseline.one_call(options))
        return _Outcome(answer, baseline.calls, baseline.shown, run.id)

    async def _debate(self, case: Case) -> _Outcome:
        run, inputs = self._run_for(case, "debate")
        result = await finished(run, inputs, self.settings, self.pool, case.name)
        assert result.decision, "a complete decision has its record"
        decision = result.decision
        answer = decision.choice or (_NONE_QUALIFIES if decision.verdict == "none_qualifies" else UNSETTLED)
        return _Outcome(answer, calls_in(run.events()), result.facts, run.id)

    def _run_for(self, case: Case, purpose: str) -> tuple[Run, Inputs]:
        inputs = prepare(Job.of(kind="decision", text=case.question, options=case.options), self.settings)
        inputs.sources += case.sources
        return run_for(inputs, [purpose, case.name], self.settings, self.pool)


def run_for(inputs: Inputs, labels: Sequence[str], settings: Settings, pool: ModelPool) -> tuple[Run, Inputs]:
    """A run whose id follows from its content and models. Benchmarks have a home of their own."""
    content = inputs.model_dump(mode="json", exclude={"run_id", "created_at", "settings"})
    models = [pool.model_name(role) for role in ROLE_NAMES]
    identity = json.dumps([*labels, content, models, settings.base_url])
    inputs.run_id = hashlib.sha256(identity.encode()).hexdigest()[:12]
    home = settings.home / "bench"
    run = Run(home / "runs" / inputs.run_id)
    return (run, run.inputs()) if run.path.is_dir() else (create_run(home, inputs), inputs)


async def finished(run: Run, inputs: Inputs, settings: Settings, pool: ModelPool, name: str) -> Result:
    """The run's result, from whatever steps it still has to take."""
    result = run.complete_result(Result) or await execute(run, inputs, settings, pool, Watcher())
    if result.stop_reason == "interrupted":
        raise asyncio.CancelledError
    if result.status != "complete":
        raise ModelError(f"The debate on {name} stopped: {result.error} Run the benchmark again to go on.")
    return result
