"""Which step idled?"""

from collections.abc import Iterator, Sequence

from engine.records.base import CODE
from engine.records.entries import as_notes
from engine.records.transcript import State, Turn
from engine.runs.audit.turns import AuditFinding, TracedTurn, replay, same


def find_idling(turns: Sequence[TracedTurn]) -> list[AuditFinding]:
    return [*_empty_turns(turns), *_silent_reviewer(turns)]


def _empty_turns(turns: Sequence[TracedTurn]) -> Iterator[AuditFinding]:
    for traced, state in replay(turns):
        turn = traced.turn
        if not traced.by_model:
            continue
        # A review that finds nothing more is how a debate converges, and leaves nothing to rule on.
        nothing_to_do = traced.is_review or (turn.action == "rule" and not state.open_objections())
        # Many a choice turns on no sum.
        nothing_to_do |= turn.action == "reckon"
        if traced.calls and not (
            nothing_to_do or _changes_draft(turn, state) or _adds_to_record(turn, state)
        ):
            message = traced.gettext(
                "Called a model for its `{action}` turn, and changed nothing.", action=turn.action
            )
            yield traced.finding("no_change", turn.action, message)
        for move in turn.moves:
            patched = any(patch.before != patch.after for patch in move.patches)
            if move.action == "patched" and not (patched or _changes_draft(turn, state)):
                message = traced.gettext(
                    "Claimed to patch {id}, and the text stayed as it was.", id=move.objection
                )
                yield traced.finding("empty_patch", move.objection, message)


def _changes_draft(turn: Turn, state: State) -> bool:
    return bool(turn.dropped) or not all(same(state.elements.get(new.id), new) for new in turn.elements)


def _adds_to_record(turn: Turn, state: State) -> bool:
    new_facts = any(fact.id not in state.facts for fact in turn.facts)
    before = as_notes(state.entries.values())
    new_notes = any(note and note != before.get(tag) for tag, note in as_notes(turn.entries).items())
    return bool(new_facts or new_notes or turn.objections or turn.moves or turn.sources)


def _silent_reviewer(turns: Sequence[TracedTurn]) -> Iterator[AuditFinding]:
    reviews = [traced for traced in turns if traced.is_review and traced.by_model]
    if reviews and all(item.raised_by == CODE for traced in reviews for item in traced.turn.objections):
        message = reviews[0].gettext(
            "Never objected. The draft may be sound, or the review may be too lenient."
        )
        yield reviews[0].finding("never_objects", "review", message)
