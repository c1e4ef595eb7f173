"""Which step idled?"""

from collections.abc import Iterator, Sequence

from engine.records.base import CODE
from engine.records.transcript import State, Turn
from engine.runs.audit.steps import Finding, Step, replay, same


def find_idling(steps: Sequence[Step]) -> list[Finding]:
    return [*_empty_turns(steps), *_silent_reviewer(steps)]


def _empty_turns(steps: Sequence[Step]) -> Iterator[Finding]:
    for step, state in replay(steps):
        turn = step.turn
        if not step.by_model:
            continue
        # A review that finds nothing more is how a debate converges, and leaves nothing to rule on.
        nothing_to_do = step.is_review or (turn.action == "rule" and not state.open_objections())
        if step.calls and not (nothing_to_do or _changes_draft(turn, state) or _adds_to_record(turn, state)):
            message = f"Called a model for its `{turn.action}` turn, and changed nothing."
            yield step.finding("no_change", turn.action, message)
        for move in turn.moves:
            patched = any(patch.before != patch.after for patch in move.patches)
            if move.action == "patched" and not (patched or _changes_draft(turn, state)):
                message = f"Claimed to patch {move.objection}, and the text stayed as it was."
                yield step.finding("empty_patch", move.objection, message)


def _changes_draft(turn: Turn, state: State) -> bool:
    return bool(turn.dropped) or not all(same(state.elements.get(new.id), new) for new in turn.elements)


def _adds_to_record(turn: Turn, state: State) -> bool:
    new_facts = any(fact.id not in state.facts for fact in turn.facts)
    new_notes = any(note and note != state.notes.get(name) for name, note in turn.notes.items())
    return bool(new_facts or new_notes or turn.objections or turn.moves or turn.sources)


def _silent_reviewer(steps: Sequence[Step]) -> Iterator[Finding]:
    reviews = [step for step in steps if step.is_review and step.by_model]
    if reviews and all(item.raised_by == CODE for step in reviews for item in step.turn.objections):
        message = "Never objected. The draft may be sound, or the review may be too lenient."
        yield reviews[0].finding("never_objects", "review", message)
