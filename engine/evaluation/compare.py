"""One agent against the team on the same idea, judged by the same review."""

import asyncio
from collections.abc import Sequence
from datetime import UTC, datetime
from typing import Any

from engine.checks.rules import check_text
from engine.errors import InputError, MootError
from engine.jobs.execute import Watcher
from engine.jobs.launch import carry_out, inputs_for
from engine.jobs.run_index import RunIndex
from engine.kinds.job import Job
from engine.kinds.prd.record import PRD
from engine.kinds.registry import kind_of
from engine.kinds.reports import to_markdown
from engine.kinds.result import Result
from engine.models.pool import ModelPool
from engine.records.base import Record
from engine.records.checklist import Checklist
from engine.records.evidence import BRIEF_SOURCE, Source
from engine.records.inputs import Inputs
from engine.records.transcript import cited_in
from engine.records.usage import Usage
from engine.runs.store import new_run_id
from engine.settings import Settings


class Side(Record):
    run_id: str
    review_run_id: str
    cited_facts: int
    acceptance_tests: int
    testable_acceptance_tests: int
    """Those on which none of the checklists' rules fires."""
    problems_caught: int
    """Objections in its own run that ended fixed or upheld."""
    problems_left: int
    """What the same reviewer, not told who wrote it, finds in the result."""
    serious_problems_left: int
    usage: Usage


class ModeComparison(Record):
    idea: str
    lang: str
    single: Side
    team: Side
    single_was_enough: bool
    """True when the team left no fewer blockers and major problems."""


class UnfinishedError(MootError):
    """One of the comparison's runs stopped. The same command goes on from there."""

    def __init__(self, result: Result) -> None:
        super().__init__(f"{result.error} Run the same command again to go on from run {result.run_id}.")
        self.result = result
        self.exit_code = 130 if result.stop_reason == "interrupted" else 3


def compare_modes(job: Job, settings: Settings, watcher: Watcher) -> ModeComparison:
    if job.mode == "single":
        raise InputError("compare sets a single agent against the team. Give --mode debate or pipeline.")
    team_inputs = inputs_for(job, settings)
    single_inputs = _fresh(team_inputs, mode="single", web=False)
    # Building a pool checks the settings, so that a wrong model name leaves no run behind.
    ModelPool(settings, kind_of(team_inputs).speakers, watcher.notice)
    run_index = RunIndex(settings, "comparisons")
    single, team = (_side(inputs, settings, watcher, run_index) for inputs in (single_inputs, team_inputs))
    run_index.forget()
    return ModeComparison(
        idea=job.text, lang=team_inputs.brief.lang, single=single, team=team,
        single_was_enough=single.serious_problems_left <= team.serious_problems_left,
    )  # fmt: skip


def _fresh(inputs: Inputs, **changes: object) -> Inputs:
    return inputs.model_copy(update={"run_id": new_run_id(), "created_at": datetime.now(UTC), **changes})


def _finished(inputs: Inputs, settings: Settings, watcher: Watcher, run_index: RunIndex) -> Result:
    # Making a run adds passages to its inputs, which would give the review another identity on a second try.
    run = run_index.run_for(inputs.model_copy())
    result = run.complete_result(Result) or asyncio.run(carry_out(run.inputs(), settings, watcher, run))
    if result.status != "complete":
        raise UnfinishedError(result)
    return result


def _side(inputs: Inputs, settings: Settings, watcher: Watcher, run_index: RunIndex) -> Side:
    watcher.notice("The single agent writes." if inputs.mode == "single" else "The team writes.")
    result = _finished(inputs, settings, watcher, run_index)
    assert result.prd
    document = Source(name="prd.md", format="markdown", text=_anonymous(result))
    brief = inputs.brief.model_copy(update={"files": [document.name]})
    watcher.notice("A fresh reviewer reads it.")
    review = _finished(
        _fresh(inputs, kind="review", mode="single", documents=[document], brief=brief, web=False),
        settings,
        watcher,
        run_index,
    )
    sourced = {fact.id for fact in result.facts if fact.source != BRIEF_SOURCE}
    left = review.standing()
    return Side(
        run_id=result.run_id,
        review_run_id=review.run_id,
        cited_facts=len(sourced.intersection(cited_in(result.prd.model_dump()))),
        acceptance_tests=sum(len(requirement.acceptance) for requirement in result.prd.requirements),
        testable_acceptance_tests=_testable(result.prd, inputs.checklists, inputs.brief.lang),
        problems_caught=sum(objection.outcome in ("fixed", "upheld") for objection in result.objections),
        problems_left=len(left),
        serious_problems_left=sum(objection.severity != "minor" for objection in left),
        usage=result.usage,
    )


def _anonymous(result: Result) -> str:
    """The PRD with nothing that tells how it was made."""
    assert result.prd
    plain = result.model_dump(include={"created_at", "kind", "brief", "status", "facts", "unsourced_figures"})
    prd = _unmarked(result.prd.model_dump())
    return to_markdown(Result(**plain, prd=prd, run_id="prd", mode="single", stop_reason="no_debate"))


def _unmarked(value: object) -> Any:
    if isinstance(value, dict):
        return {key: _unmarked(item) for key, item in value.items() if key not in ("status", "certainty")}
    return list(map(_unmarked, value)) if isinstance(value, list) else value


def _testable(prd: PRD, checklists: Sequence[Checklist], lang: str) -> int:
    tests = [test for requirement in prd.requirements for test in requirement.acceptance]
    return sum(
        not check_text(checklists, f"Given {t.given}, when {t.when}, then {t.then}", lang) for t in tests
    )
