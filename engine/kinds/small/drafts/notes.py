"""The researcher's turn: code sorts the sources' sentences by the part that each can play in a draft."""

from collections.abc import Sequence
from dataclasses import dataclass

from engine.debate.desk import Desk
from engine.debate.gates import near_identical
from engine.debate.kind import Step
from engine.debate.material import fitting, room_for_facts, show_fact
from engine.kinds.small.drafts.cues import GOES_ON, USES, Use
from engine.kinds.small.statements import Statement, statements_of
from engine.records.evidence import BRIEF_SOURCE, Fact, in_source_order
from engine.records.transcript import State, Turn

_SEARCHED_TOKENS = 1500
_LONGEST_NOTE = 300
_LONGEST_IDEA = 400
_ALSO_SOUGHT = ("goal target", "out of scope", "must only at most", "users want need")


@dataclass(frozen=True)
class Note:
    text: str
    facts: list[str]
    use: Use
    lead_in: "Note | None" = None
    """The sentence before it in the same passage, which often holds what "that" refers to."""


def _passages(desk: Desk, state: State) -> list[Fact]:
    found = desk.library.select([*desk.kind.topics(), *_ALSO_SOUGHT], _SEARCHED_TOKENS)
    return in_source_order([*found, *state.facts.values()])


async def research(desk: Desk, state: State, step: Step) -> Turn:
    passages = _passages(desk, state)
    room = room_for_facts(desk)
    return Turn(facts=fitting(passages, room, show_fact), read=[fact.id for fact in passages])


def idea_of(desk: Desk) -> Note:
    """The brief's first sentence. The rest of the brief is sorted like any other note."""
    opening = [s for s in statements_of(desk.library.passages(BRIEF_SOURCE)[:3]) if not _is_heading(s)][:1]
    text = opening[0].text if opening else desk.inputs.brief.text.strip()
    return Note(text[:_LONGEST_IDEA], [statement.fact for statement in opening], "wish")


def notes_of(desk: Desk, state: State, *uses: Use) -> list[Note]:
    """The sentences of these uses, or all, in source order. One that is said twice counts once."""
    notes: list[Note] = []
    said = [idea_of(desk).text, *desk.inputs.brief.must]
    for statement in statements_of(_passages(desk, state)):
        text = statement.text
        if (
            _is_heading(statement)
            or len(text) > _LONGEST_NOTE
            or any(near_identical(text, s, 95) for s in said)
        ):
            continue
        said.append(text)
        before = notes[-1] if notes and notes[-1].facts == [statement.fact] else None
        if before and before.use == "rival" and GOES_ON.match(text):
            notes[-1] = Note(f"{before.text} {text}", before.facts, "rival")
        else:
            notes.append(Note(text, [statement.fact], _use_of(statement), before))
    return [note for note in notes if not uses or note.use in uses]


def _is_heading(statement: Statement) -> bool:
    return statement.text.startswith("#") or statement.text.endswith((":", "："))


def _use_of(statement: Statement) -> Use:
    if USES["excluded"].search(statement.heading.rpartition(" > ")[2]):
        return "excluded"
    if statement.cells:
        return "background"
    otherwise: Use = "wish" if statement.source == BRIEF_SOURCE else "background"
    return next((use for use, cue in USES.items() if cue.search(statement.text)), otherwise)


def cited(notes: Sequence[Note]) -> list[str]:
    return list(dict.fromkeys(fact_id for note in notes for fact_id in note.facts))
