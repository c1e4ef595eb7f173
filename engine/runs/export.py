"""A run's trace as JSON for other programs. Events are numbered from 1."""

from collections.abc import Sequence
from typing import Any

from engine.errors import InputError
from engine.records.entries import as_notes
from engine.records.events import Event, Spoke
from engine.records.transcript import State, fold
from engine.records.usage import Usage
from engine.runs.timing import sequential_steps, wall_seconds
from engine.runs.trace import calls_in, turns_in
from engine.runs.usage_by_role import usage_by_role


def event_at(events: Sequence[Event], number: int) -> Event:
    if not 1 <= number <= len(events):
        extent = f"events 1 to {len(events)}" if events else "no events"
        raise InputError(f"There is no event {number}: this run has {extent}.")
    return events[number - 1]


def state_at(events: Sequence[Event], number: int) -> State:
    """What was on the record just after an event."""
    event_at(events, number)
    return fold(turns_in(events[:number]))


def event_json(events: Sequence[Event], number: int) -> dict[str, Any]:
    event = event_at(events, number)
    fields = {"event": number, **event.model_dump(), "timestamp": event.timestamp.isoformat()}
    if isinstance(event.content, Spoke):
        fields["content"]["turn"]["notes"] = event.content.turn.notes
    return fields


def state_json(events: Sequence[Event], number: int) -> dict[str, Any]:
    state = state_at(events, number)
    return {
        "event": number,
        "round": state.round,
        "stop_reason": state.stop_reason,
        "facts": [fact.model_dump() for fact in state.facts.values()],
        "elements": [element.model_dump() for element in state.elements.values()],
        "objections": [objection.model_dump() for objection in state.objections.values()],
        "notes": as_notes(state.entries.values()),
        "warnings": state.warnings,
    }


def trace_json(run_id: str, events: Sequence[Event]) -> dict[str, Any]:
    return {
        "run_id": run_id,
        "usage": Usage.of(calls_in(events), wall_seconds(events)).model_dump(),
        "sequential_steps": sequential_steps(events),
        "roles": [share.model_dump() for share in usage_by_role(events)],
        "events": [event_json(events, number) for number in range(1, len(events) + 1)],
    }
