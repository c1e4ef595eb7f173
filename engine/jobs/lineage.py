"""The inputs of runs that build on an earlier one. A finished run itself never changes."""

from collections.abc import Sequence
from datetime import UTC, datetime
from typing import Any

from engine.errors import InputError
from engine.evidence.library import Library
from engine.evidence.load import load_sources
from engine.kinds.job import Change, cleaned, distinct
from engine.kinds.registry import kind_class, kind_of
from engine.kinds.result import Result
from engine.language import translate
from engine.log.binding import bind
from engine.log.folder import open_log
from engine.records.base import CODE, PERSON, Outcome
from engine.records.entries import Entry, Notices, Requested, Title
from engine.records.events import Started
from engine.records.evidence import BRIEF_SOURCE, Source
from engine.records.inputs import Inputs
from engine.records.objection import Move
from engine.records.transcript import INHERIT, State, Turn, fold
from engine.runs.store import Run, new_run_id
from engine.settings import Settings


def latest_settings(run: Run, inputs: Inputs) -> dict[str, Any]:
    """The settings with which a run last asked a model: a resume may have changed them."""
    used = [event.content.settings for event in run.events() if isinstance(event.content, Started)]
    return next(filter(None, reversed(used)), inputs.settings)


def finished(run: Run) -> Result:
    result = run.complete_result(Result)
    if result is None:
        raise InputError(f"Run {run.id} has not finished. Run `moot resume {run.id}` first.")
    return result


def _child(parent: Run, state: State, entries: list[Entry]) -> Inputs:
    inputs = parent.inputs()
    inheritance = Turn(
        speaker=CODE, action=INHERIT, facts=list(state.facts.values()), read=sorted(state.read),
        elements=list(state.elements.values()), objections=list(state.objections.values()),
        dropped=sorted(state.used_ids - state.elements.keys() - state.objections.keys()),
        entries=entries,
    )  # fmt: skip
    changes = {"run_id": new_run_id(), "parent_run_id": parent.id, "created_at": datetime.now(UTC)}
    inputs.new_sources = []
    return inputs.model_copy(
        update={**changes, "sources": inputs.sources + state.sources, "opening": [inheritance]}
    )


def overruled(parent: Run, objection_id: str, outcome: Outcome, reason: str) -> Inputs:
    result, state = finished(parent), fold(parent.turns())
    if objection_id not in state.objections:
        raise InputError(
            f"Run {parent.id} has no objection {objection_id}. `moot show {parent.id}` lists them."
        )
    if not cleaned(reason):
        raise InputError("The reason is empty. Say why with --reason: it is what later readers will see.")
    inputs = _child(parent, state, [*state.entries.values(), Notices(notices=result.coded_warnings())])
    inputs.models, inputs.settings = result.models, latest_settings(parent, inputs)
    inputs.opening[0].round, inputs.opening[0].stop_reason = result.rounds, result.stop_reason
    move = Move.ruling(objection_id, PERSON, result.rounds, outcome, cleaned(reason))
    inputs.opening.append(Turn(speaker=PERSON, action="overrule", moves=[move]))
    inputs.needs_model = False
    return inputs


def revised(parent: Run, change: Change, settings: Settings) -> Inputs:
    result, state = finished(parent), fold(parent.turns())
    lasting = filter(None, map(state.latest, kind_class(result.kind).lasting))
    inputs = _child(parent, state, list(lasting))
    inputs.mode = "debate" if inputs.mode == "single" else inputs.mode
    inputs.settings, inputs.needs_model, inputs.web = settings.frozen(), True, False
    inputs.brief = inputs.brief.model_copy(deep=True)
    kind_of(inputs).revise(state, change)
    turn, edits = Turn(speaker=PERSON, action="revise"), []
    if change.edited:
        from engine.jobs.edited import take_in_edits

        edits = take_in_edits(change.edited, result, state, turn)
    return changed(inputs, state, change, settings, turn, edits)


def changed(
    inputs: Inputs, state: State, change: Change, settings: Settings, turn: Turn, edits: Sequence[str] = ()
) -> Inputs:
    """Put what a person asks for into a child's inputs, as that person's `turn`."""
    brief, requested = inputs.brief, [cleaned(change.text).strip(), *edits]
    requested += _change_musts(inputs, change, state, turn)
    if name := cleaned(change.name or "").strip():
        brief.name = name
        turn.entries.append(Title(title=name))
    if change.sources:
        loaded = load_sources(change.sources, home=settings.home, lang=brief.lang, encoding=settings.encoding)
        fresh = _not_among(inputs.sources, loaded.sources)
        inputs.sources, inputs.warnings = inputs.sources + fresh, inputs.warnings + loaded.warnings
        inputs.new_sources = [source.name for source in fresh]
        brief.sources = list(dict.fromkeys([*brief.sources, *change.sources]))
    requested = [line for line in requested if line]
    if not (requested or name or change.edited or change.options or change.drop_options or change.sources):
        raise InputError(
            "There is nothing to change. Describe the change, or give --must, --drop-must or --edited."
        )
    if requested:
        brief.changes.append("\n".join(requested))
        source = Source(name=f"change {len(brief.changes)}", text=brief.changes[-1] + "\n")
        source = _named_apart(source, inputs.sources)
        turn.facts = Library(inputs.sources).add(source)
        inputs.sources.append(source)
    turn.entries.append(Requested(requested=requested))
    inputs.opening.append(turn)
    bind_to_log(inputs, settings)
    return inputs


def bind_to_log(inputs: Inputs, settings: Settings) -> None:
    """Freeze the records that are accepted today."""
    inputs.records = []
    if settings.precedent and not inputs.rules_only and kind_class(inputs.kind).follows_precedent:
        bind(open_log(settings), inputs, lambda source: _named_apart(source, inputs.sources))


def _not_among(earlier: Sequence[Source], sources: Sequence[Source]) -> list[Source]:
    known = {(source.name, source.text) for source in earlier}
    return [_named_apart(source, earlier) for source in sources if (source.name, source.text) not in known]


def _named_apart(source: Source, earlier: Sequence[Source]) -> Source:
    """A file that has changed gets a name of its own, so that old quotes keep their lines."""
    versions = sum(
        other.name == source.name or other.name.startswith(f"{source.name} (version ") for other in earlier
    )
    return (
        source.model_copy(update={"name": f"{source.name} (version {versions + 1})"}) if versions else source
    )


def _change_musts(inputs: Inputs, change: Change, state: State, turn: Turn) -> list[str]:
    brief, dropped = inputs.brief, distinct(change.drop_must, "--drop-must")
    if unknown := [must for must in dropped if must not in brief.must]:
        known = "; ".join(f"'{must}'" for must in brief.must) or "none"
        raise InputError(
            f"'{unknown[0]}' is not a must-have of that run. Type it as it stands there: {known}."
        )
    added = [must for must in distinct(change.must, "--must") if must not in brief.must]
    brief.must = [must for must in brief.must if must not in dropped] + added
    current = {**state.elements, **{element.id: element for element in turn.elements}}
    for element in current.values():
        covers = element.content.get("covers", [])
        if set(covers) & set(dropped) and element.id not in turn.dropped:
            content = {**element.content, "covers": [must for must in covers if must not in dropped]}
            turn.elements = [other for other in turn.elements if other.id != element.id]
            turn.elements.append(element.model_copy(update={"content": content}))
    return [translate(brief.lang, "New must-have: {must}", must=must) for must in added] + [
        translate(brief.lang, "No longer required: {must}", must=must) for must in dropped
    ]


def constrained_by(decision_run: Run, inputs: Inputs) -> Inputs:
    """Bind a PRD to a decision: its choice and conditions become constraints, and its facts stay."""
    finished(decision_run)
    state = fold(decision_run.turns())
    inputs.brief.constraints = kind_of(decision_run.inputs()).constraints(state, inputs.brief.lang)
    if not inputs.brief.constraints:
        raise InputError(
            f"Run {decision_run.id} is not a decision that chose an option. Give --from one that did."
        )
    inputs.brief.from_run = decision_run.id
    # Its sources come first, so that its fact ids hold.
    earlier = [
        source.model_copy(update={"name": f"brief of {decision_run.id}"})
        if source.name == BRIEF_SOURCE
        else source
        for source in [*decision_run.inputs().sources, *state.sources]
    ]
    inputs.sources = earlier + _not_among(earlier, inputs.sources)
    library = Library(inputs.sources)
    library.keep_totals(state.facts.values())
    inputs.opening = [Turn(speaker=CODE, action="adopt", facts=[library[fact_id] for fact_id in state.facts])]
    return inputs
