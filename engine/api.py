"""One function a job, which returns its result, complete or not. Each has a twin to await: `adecide`...

Beside a job's own keywords (the fields of `Job`), each takes the settings such as `model`, `base_url`,
`role_models`, `token_budget` and `home`, a `watcher`, and `agents`: your own AutoGen agents, by seat.
Unusable input raises `InputError` before anything is spent.
"""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable, Coroutine, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any, Literal

from engine.jobs import lineage
from engine.jobs.assemble import assemble
from engine.jobs.execute import Watcher, library_of
from engine.jobs.launch import carry_out, inputs_for
from engine.kinds.job import Change, Job
from engine.kinds.registry import kind_of
from engine.kinds.result import Result
from engine.records.base import Severity
from engine.records.events import Event, Spoke
from engine.records.inputs import Inputs
from engine.records.transcript import Turn, fold
from engine.runs.store import Run, create_run, open_run
from engine.settings import SCALARS, Settings, load_settings, thaw_settings
from engine.threads import abandonable

_SETTINGS = {*SCALARS, "role_models", "model_command"}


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
    """Review files, and change none. Takes `checklists`, `rules_only`, `votes`, `baseline` and `since`."""
    return run_job(kind="review", files=files, **options)


def run_job(**options: Any) -> Result:
    return _wait(_new_job(**options))


def revise(
    run: str,
    change: str = "",
    *,
    must: Sequence[str] = (),
    drop_must: Sequence[str] = (),
    options: Sequence[str] = (),
    drop_options: Sequence[str] = (),
    sources: Sequence[str] = (),
    edited: str | Path | None = None,
    name: str | None = None,
    rounds: int | None = None,
    fail_on: Severity | None = None,
    watcher: Watcher | None = None,
    **flags: Any,
) -> Result:
    """Make a child run in which `change` is binding. It uses the parent's models unless others are named.

    `run` may also be a decision record's file, which is reopened.
    """
    work = _revision(
        run, change, must=must, drop_must=drop_must, options=options, drop_options=drop_options,
        sources=sources, edited=edited, name=name, rounds=rounds, fail_on=fail_on, watcher=watcher, **flags,
    )  # fmt: skip
    return _wait(work)


def resume(run: str, *, watcher: Watcher | None = None, **flags: Any) -> Result:
    """Finish a run from its frozen inputs. A finished run is returned as it is."""
    return _wait(_resumption(run, watcher=watcher, **flags))


async def adecide(question: str, **options: Any) -> Result:
    return await _await(partial(_new_job, kind="decision", text=question, **options))


async def aprd(idea: str, **options: Any) -> Result:
    return await _await(partial(_new_job, kind="prd", text=idea, **options))


async def awrite(kind: str, topic: str, **options: Any) -> Result:
    return await _await(partial(_new_job, kind=kind, text=topic, **options))


async def areview(files: str | Sequence[str], **options: Any) -> Result:
    return await _await(partial(_new_job, kind="review", files=files, **options))


async def arevise(run: str, change: str = "", **options: Any) -> Result:
    return await _await(partial(_revision, run, change, **options))


async def aresume(run: str, **options: Any) -> Result:
    return await _await(partial(_resumption, run, **options))


async def stream(
    job: Callable[..., Awaitable[Result]], /, *arguments: Any, watcher: Watcher | None = None, **options: Any
) -> AsyncIterator[Turn | Result]:
    """Each turn of `adecide` or one of its like once it is on disk, and last the result.

    Closing the stream early stops the run, which can be resumed.
    """
    turns, theirs = asyncio.Queue[Turn | None](), watcher or Watcher()

    def on_event(event: Event) -> None:
        theirs.on_event(event)
        if isinstance(event.content, Spoke):
            turns.put_nowait(event.content.turn.model_copy(deep=True))

    work = asyncio.ensure_future(job(*arguments, watcher=replace(theirs, on_event=on_event), **options))
    work.add_done_callback(lambda _: turns.put_nowait(None))
    try:
        while turn := await turns.get():
            yield turn
        yield await work
    finally:
        work.cancel()
        await asyncio.wait([work])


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
    ruled = next(o for o in fold(inputs.opening).objections.values() if o.id == objection)
    # A file that is broken or cannot be written stops this before a run is made.
    kind_of(inputs).remember_ruling(ruled, settings)
    return _wait(_Work(inputs, settings))


def show(run: str, **flags: Any) -> Result:
    """A run's result, with no model call. Of a run that was killed, what its trace holds."""
    stored = _open(run, flags)
    if result := stored.result(Result):
        return result
    inputs, events = stored.inputs(), stored.events()
    return assemble(kind_of(inputs), library_of(inputs, events), events)


def defer_job(**options: Any) -> Run:
    """Check and store a job, for `resume` to hold. One that needs no model is finished at once."""
    return _new_job(**options).defer()


def defer_revision(run: str, change: str = "", **options: Any) -> Run:
    return _revision(run, change, **options).defer()


def split_settings(options: dict[str, Any]) -> tuple[Settings, dict[str, Any]]:
    """The settings that some keywords give, and the keywords that are left."""
    settings = load_settings(**{name: value for name, value in options.items() if name in _SETTINGS})
    return settings, {name: value for name, value in options.items() if name not in _SETTINGS}


@dataclass(frozen=True)
class _Work:
    """A run that has been checked, and is ready to be held."""

    inputs: Inputs
    settings: Settings
    watcher: Watcher | None = None
    agents: Mapping[str, Any] | None = None
    run: Run | None = None

    def start(self) -> Coroutine[None, None, Result]:
        return carry_out(self.inputs, self.settings, self.watcher or Watcher(), self.run, self.agents)

    def defer(self) -> Run:
        if not self.inputs.needs_model:
            return open_run(self.settings.home, _wait(self).run_id)
        from engine.models.pool import ModelPool

        # Building the pool checks the settings, so a wrong model name leaves no run behind.
        ModelPool(self.settings, kind_of(self.inputs).speakers, Watcher().notice)
        return create_run(self.settings.home, self.inputs)


def _new_job(
    *, watcher: Watcher | None = None, agents: Mapping[str, Any] | None = None, **options: Any
) -> _Work:
    settings, fields = split_settings(options)
    return _Work(inputs_for(Job.of(**fields), settings), settings, watcher, agents)


def _revision(
    run: str,
    change: str,
    *,
    must: Sequence[str] = (),
    drop_must: Sequence[str] = (),
    options: Sequence[str] = (),
    drop_options: Sequence[str] = (),
    sources: Sequence[str] = (),
    edited: str | Path | None = None,
    name: str | None = None,
    rounds: int | None = None,
    fail_on: Severity | None = None,
    watcher: Watcher | None = None,
    agents: Mapping[str, Any] | None = None,
    **flags: Any,
) -> _Work:
    asked = Change(
        change, must, drop_must, options, sources, Path(edited) if edited else None, name, drop_options
    )
    if run.lower().endswith((".md", ".markdown")):
        from engine.jobs.reopen import reopened

        settings = load_settings(**flags)
        inputs = reopened(run, asked, settings)
    else:
        parent = _open(run, flags)
        settings = _settings_of(parent, parent.inputs(), flags)
        inputs = lineage.revised(parent, asked, settings)
    inputs.rounds, inputs.fail_on = rounds or inputs.rounds, fail_on
    return _Work(inputs, settings, watcher, agents)


def _resumption(
    run: str, *, watcher: Watcher | None = None, agents: Mapping[str, Any] | None = None, **flags: Any
) -> _Work | Result:
    stored = _open(run, flags)
    if result := stored.complete_result(Result):
        return result
    inputs = stored.inputs()
    return _Work(inputs, _settings_of(stored, inputs, flags), watcher, agents, stored)


def _settings_of(run: Run, inputs: Inputs, flags: dict[str, Any]) -> Settings:
    return thaw_settings(lineage.latest_settings(run, inputs), **flags)


def _open(run: str, flags: dict[str, Any]) -> Run:
    return open_run(load_settings(home=flags.get("home")).home, run)


def _wait(work: _Work | Result) -> Result:
    if isinstance(work, Result):
        return work
    try:
        asyncio.get_running_loop()
    except RuntimeError:
        in_a_loop = False
    else:
        in_a_loop = True
    if in_a_loop:
        # A notebook already runs an event loop in this thread.
        with ThreadPoolExecutor(1) as thread:
            return thread.submit(asyncio.run, work.start()).result()
    result = asyncio.run(work.start())
    if result.stop_reason == "interrupted":
        raise Interrupted(result)
    return result


async def _await(check: Callable[[], _Work | Result]) -> Result:
    """Sources are read beside the loop. A run that is cancelled is saved, and the cancellation goes on."""
    work = await abandonable(check)
    result = work if isinstance(work, Result) else await work.start()
    if result.stop_reason == "interrupted":
        raise asyncio.CancelledError(result.run_id)
    return result
