"""One function a job. Each blocks until the run stops, and returns its result, complete or not.

Beside a job's own keywords (the fields of `Job`), each takes the settings `model`, `base_url`,
`role_models`, `concurrency`, `timeout`, `token_budget`, `max_cost` and `home`, and a `watcher`.
Unusable input raises `InputError` before anything is spent.
"""

import asyncio
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, Literal

from engine.jobs import lineage
from engine.jobs.assemble import assemble
from engine.jobs.execute import Watcher, library_of
from engine.jobs.job import Job
from engine.jobs.launch import carry_out, inputs_for
from engine.jobs.rulings_file import read_rulings, record_ruling
from engine.kinds.registry import kind_of
from engine.kinds.result import Result
from engine.records.base import Severity
from engine.records.inputs import Inputs
from engine.runs.store import Run, open_run
from engine.settings import SCALARS, Settings, load_settings, thaw_settings

_SETTINGS = {*SCALARS, "role_models"}


class Interrupted(KeyboardInterrupt):
    """Ctrl-C stopped a run. `result` is what it had so far, and `resume` finishes it."""

    def __init__(self, result: Result) -> None:
        super().__init__(result.run_id)
        self.result = result


def decide(question: str, **options: Any) -> Result:
    """Rule on a question. Takes `options`, `must`, `criteria` and `sources`."""
    return run_job(kind="decision", text=question, **options)


def prd(idea: str, **options: Any) -> Result:
    """Write a PRD. Takes `name`, `must`, `sources`, `from_run` and `data_model`."""
    return run_job(kind="prd", text=idea, **options)


def write(kind: str, topic: str, **options: Any) -> Result:
    """Write an article or another templated document. Takes `sources` and `words`."""
    return run_job(kind=kind, text=topic, **options)


def review(files: str | Sequence[str], **options: Any) -> Result:
    """Review files, which are never changed. Takes `checklists`, `rules_only`, `votes` and `baseline`."""
    return run_job(kind="review", files=files, **options)


def run_job(*, watcher: Watcher | None = None, **options: Any) -> Result:
    settings, fields = split_settings(options)
    return _wait(inputs_for(Job.of(**fields), settings), settings, watcher)


def split_settings(options: dict[str, Any]) -> tuple[Settings, dict[str, Any]]:
    """The settings that some keywords give, and the keywords that are left."""
    settings = load_settings(**{name: value for name, value in options.items() if name in _SETTINGS})
    return settings, {name: value for name, value in options.items() if name not in _SETTINGS}


def revise(
    run: str,
    change: str = "",
    *,
    must: Sequence[str] = (),
    drop_must: Sequence[str] = (),
    options: Sequence[str] = (),
    sources: Sequence[str] = (),
    edited: str | Path | None = None,
    name: str | None = None,
    rounds: int | None = None,
    fail_on: Severity | None = None,
    watcher: Watcher | None = None,
    **flags: Any,
) -> Result:
    """Make a child run in which `change` is binding. It uses the parent's models unless others are named."""
    parent = _open(run, flags)
    settings = _settings_of(parent, parent.inputs(), flags)
    asked = lineage.Change(change, must, drop_must, options, sources, Path(edited) if edited else None, name)
    inputs = lineage.revised(parent, asked, settings)
    inputs.rounds, inputs.fail_on = rounds or inputs.rounds, fail_on
    return _wait(inputs, settings, watcher)


def overrule(
    run: str,
    objection: str,
    *,
    reason: str,
    outcome: Literal["overruled", "accepted_risk", "upheld"] = "overruled",
    **flags: Any,
) -> Result:
    """Record a person's ruling in a child run, and for a review in the project's `overruled.yaml` too."""
    settings, objection = load_settings(**flags), objection.upper()
    inputs = lineage.overruled(open_run(settings.home, run), objection, outcome, reason)
    if inputs.kind == "review":
        # A broken file stops this before a run is made.
        read_rulings(settings.project_dir)
    result = _wait(inputs, settings, None)
    if inputs.kind == "review":
        record_ruling(settings.project_dir, next(o for o in result.objections if o.id == objection))
    return result


def resume(run: str, *, watcher: Watcher | None = None, **flags: Any) -> Result:
    """Finish a run from its frozen inputs. A finished run is returned as it is."""
    stored = _open(run, flags)
    if result := stored.complete_result():
        return result
    inputs = stored.inputs()
    return _wait(inputs, _settings_of(stored, inputs, flags), watcher, stored)


def show(run: str, **flags: Any) -> Result:
    """A run's result, with no model call. Of a run that was killed, what its trace holds."""
    stored = _open(run, flags)
    if result := stored.result():
        return result
    inputs, events = stored.inputs(), stored.events()
    return assemble(kind_of(inputs), library_of(inputs, events), events)


def _settings_of(run: Run, inputs: Inputs, flags: dict[str, Any]) -> Settings:
    return thaw_settings(lineage.latest_settings(run, inputs), **flags)


def _open(run: str, flags: dict[str, Any]) -> Run:
    return open_run(load_settings(home=flags.get("home")).home, run)


def _wait(inputs: Inputs, settings: Settings, watcher: Watcher | None, run: Run | None = None) -> Result:
    work = carry_out(inputs, settings, watcher or Watcher(), run)
    try:
        asyncio.get_running_loop()
    except RuntimeError:
        in_a_loop = False
    else:
        in_a_loop = True
    if in_a_loop:
        # A notebook already runs an event loop in this thread.
        with ThreadPoolExecutor(1) as thread:
            return thread.submit(asyncio.run, work).result()
    result = asyncio.run(work)
    if result.stop_reason == "interrupted":
        raise Interrupted(result)
    return result
