"""Take a run from wherever its trace stands to a saved result."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

from engine.debate.allowance import ReadingAllowance, allowance_of
from engine.debate.context import Action, Step, TurnContext
from engine.debate.lookup_service import LookupService
from engine.errors import BudgetError, MootError, StorageError
from engine.evidence.library import Library
from engine.evidence.meaning import Meaning
from engine.jobs.assemble import assemble
from engine.kinds.base import Kind
from engine.kinds.registry import kind_of
from engine.kinds.reports import to_markdown
from engine.kinds.result import Result
from engine.language import translate
from engine.records.base import CODE, PERSON, Notice
from engine.records.events import Event, Spoke, Started, Stopped
from engine.records.inputs import Inputs
from engine.records.transcript import State, Turn, fold
from engine.runs.store import Run
from engine.runs.telemetry import export_spans
from engine.runs.trace import Trace, turns_in
from engine.settings import Settings

if TYPE_CHECKING:
    from engine.models.pool import ModelPool

_LARGE_RUN_TOKENS = 300_000


def _ignore(*_: object) -> None:
    pass


@dataclass(frozen=True)
class Watcher:
    """How a run is followed, and, with `steer`, joined by a person after each round."""

    on_event: Callable[[Event], None] = _ignore
    on_stage: Callable[[list[str], str, int], None] = _ignore
    notice: Callable[[str], None] = _ignore
    steer: Callable[[TurnContext, State, Step], Awaitable[Turn]] | None = None


def library_of(inputs: Inputs, events: list[Event]) -> Library:
    turns = turns_in(events)
    library = Library([*inputs.sources, *fold(turns).sources])
    library.keep_totals(fact for turn in [*inputs.opening, *turns] for fact in turn.facts)
    return library


async def execute(
    run: Run, inputs: Inputs, settings: Settings, pool: "ModelPool | None", watcher: Watcher
) -> Result:
    """Hold the debate; with no pool, only record the opening turns. A failure gives an incomplete result."""
    kind, notices = kind_of(inputs), list[Notice]()
    with run.writing([watcher.on_event]) as trace:
        library = library_of(inputs, trace.events)
        try:
            await _begin(trace, kind, settings, pool)
            if pool:
                await _debate(trace, kind, library, settings, pool, watcher, notices)
            reason = fold(turns_in(trace.events)).stop_reason or "no_debate"
            stopped = Stopped(status="complete", stop_reason=reason)
        except MootError as error:
            stop = "budget" if isinstance(error, BudgetError) else "error"
            stopped = Stopped(status="incomplete", stop_reason=stop, error=str(error))
        except asyncio.CancelledError:
            cause = translate(inputs.brief.lang, "Interrupted.")
            stopped = Stopped(status="incomplete", stop_reason="interrupted", error=cause)
        # The trace holds the event even so, and saving the result reports a disk that is still full.
        with suppress(StorageError):
            trace.record(Event(sender=CODE, receiver=PERSON, content=stopped))
        result = _saved(run, assemble(kind, library, trace.events, notices))
    await asyncio.to_thread(export_spans, run)
    return result


def _saved(run: Run, result: Result) -> Result:
    try:
        run.save("result.md", to_markdown(result))
        run.save("result.json", result.model_dump_json(indent=2) + "\n")
    except StorageError as error:
        return result.model_copy(update={"status": "incomplete", "stop_reason": "error", "error": str(error)})
    return result


async def _begin(trace: Trace, kind: Kind, settings: Settings, pool: "ModelPool | None") -> None:
    started = Started(
        resumed=bool(trace.events), settings=settings.frozen() if pool else {}, lang=kind.inputs.brief.lang
    )
    try:
        if pool:
            await pool.prepare()
    finally:
        started.models = (
            {role: pool.model_name(role) for role in kind.speakers} if pool else kind.inputs.models
        )
        trace.record(Event(sender=PERSON, receiver=CODE, content=started))
    for turn in kind.inputs.opening[len(turns_in(trace.events)) :]:
        trace.record(Event(sender=turn.speaker, receiver=CODE, content=Spoke(turn=turn)))


async def _debate(
    trace: Trace,
    kind: Kind,
    library: Library,
    settings: Settings,
    pool: "ModelPool",
    watcher: Watcher,
    notices: list[Notice],
) -> None:
    from engine.debate.chat import Debate
    from engine.debate.precedent import UnderPrecedent
    from engine.models.caller import Caller

    lang, steer = kind.inputs.brief.lang, watcher.steer
    trials = pool.trial_notices(lang)
    notices += [
        Notice(code="trial" if text in trials else "model", text=text) for text in pool.warnings(lang)
    ]
    # What will not be read is named before a call is paid for.
    for warning in [*(notice.text for notice in notices), *kind.inputs.warnings]:
        watcher.notice(warning)
    if count := len(kind.inputs.records):
        watcher.notice(
            translate(lang, "Accepted decision records sent too: {count} (see --no-precedent).", count=count)
        )
    caller = Caller(
        pool,
        trace,
        token_budget=settings.token_budget,
        max_cost=settings.max_cost,
        lang=lang,
        salvage=trace.salvage,
    )
    failures = sum(isinstance(e.content, Stopped) and e.content.stop_reason == "error" for e in trace.events)
    allowance = allowance_of(settings, (route.price for route in pool.routes))
    if not trace.calls() and (cost := _forecast(kind, library, pool, allowance)):
        watcher.notice(cost)
    lookup_service = LookupService(
        library, trace, Meaning(watcher.notice, lang) if settings.search_by_meaning else None
    )
    context_for = partial(
        TurnContext, kind, library, caller,
        settings=settings, failed_tries=failures, lookup_service=lookup_service, allowance=allowance,
    )  # fmt: skip
    steering = Action("steer", lambda context: steer(context, context.state, context.step)) if steer else None
    agenda = UnderPrecedent(kind) if kind.inputs.records else kind
    try:
        await Debate(agenda, context_for, trace, watcher.on_stage, steering).hold(turns_in(trace.events))
    finally:
        notices += [Notice(code="model", text=text) for text in caller.warnings]
        notices += [Notice(code="source", text=text) for text in lookup_service.warnings]


def _forecast(kind: Kind, library: Library, pool: "ModelPool", allowance: float) -> str | None:
    """What a large run will cost."""
    lang, route = kind.inputs.brief.lang, pool.route(kind.speakers[-1])
    reading = ReadingAllowance(pool.profile(kind.speakers[-1]).context_tokens, allowance)
    least, most = reading.forecast(library.whole_tokens, alone=kind.inputs.mode == "single")
    if most < _LARGE_RUN_TOKENS:
        return None
    said = translate(
        lang,
        "Reading these sources will take about {least:,} to {most:,} prompt tokens. "
        "With --token-budget or --max-cost, less is read.",
        least=round(least, -4),
        most=round(most, -4),
    )
    if route.price and route.price.input:
        low, high = (tokens * route.price.input / 1e6 for tokens in (least, most))
        said += " " + translate(
            lang, "That is ${low:,.2f} to ${high:,.2f}, before any discount for caching.", low=low, high=high
        )
    return said
