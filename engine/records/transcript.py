"""The turns of a debate, and the state that they fold into."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from pydantic import SerializeAsAny

from engine.records.base import PERSON, Level, Record, StopReason
from engine.records.entries import AnEntry, Entry, as_notes, latest
from engine.records.evidence import Fact, Source
from engine.records.objection import Move, Objection

INHERIT = "inherit"
"""The action of the turn in which a child run takes over its parent's record."""
CARRY = "carry"
"""The action of the turn that brings in an earlier review's findings, with what the rules now find."""


class Element(Record):
    """One addressable piece of a draft: the unit that is objected to and patched."""

    id: str
    type: str
    owner: str
    """The role that wrote it and answers for it."""
    content: dict[str, Any]
    """The fields of its part in the result, such as `statement` and `measure` for a goal."""
    parent: str | None = None
    follows: str | None = None
    """The element after which it enters the draft; None for the end."""
    facts: list[str] = []
    certainty: Level | None = None
    flagged: str | None = None

    def text(self) -> str:
        cited = cited_in(self.content)
        return text_of([text for text in strings_in(self.content) if text not in cited])


def strings_in(value: object) -> list[str]:
    """Every string inside a JSON value, in order."""
    if isinstance(value, dict):
        value = list(value.values())
    if isinstance(value, list):
        return [text for item in value for text in strings_in(item)]
    return [value] if isinstance(value, str) else []


def text_of(value: object) -> str:
    """Its strings, a paragraph each, so that no date or sum runs on from one field into the next."""
    return "\n\n".join(strings_in(value))


def cited_in(value: object) -> list[str]:
    """The ids under every `facts` key inside a JSON value, each once."""
    found: list[str] = []
    if isinstance(value, dict):
        found += strings_in(value.get("facts"))
        value = list(value.values())
    if isinstance(value, list):
        found += [fact_id for item in value for fact_id in cited_in(item)]
    return list(dict.fromkeys(found))


class Turn(Record):
    """One message in the group chat: everything that a speaker added or changed."""

    speaker: str = ""
    action: str = ""
    """Such as `research`, `draft`, `review`, `answer`, `rule`, `decide`, `structure` or `inherit`."""
    repeat: int = 0
    """Tells apart the turns of one speaker, action and round."""
    stage: int = 0
    """Turns of one stage were prepared at the same time, from the same state."""
    round: int = 0
    """0 before the first review."""
    stop_reason: StopReason | None = None
    """Set from the turn at which the rounds are over."""
    facts: list[Fact] = []
    read: list[str] = []
    """The ids of the passages that the speaker was shown."""
    sources: list[Source] = []
    """Evidence that arrived during the run: fetched pages, or a person's facts."""
    elements: list[Element] = []
    """New elements, and new versions of existing ones."""
    dropped: list[str] = []
    """Ids that leave the draft and are never used again."""
    objections: list[Objection] = []
    moves: list[Move] = []
    entries: list[SerializeAsAny[Entry]] = []
    warnings: list[str] = []

    @property
    def notes(self) -> dict[str, Any]:
        """The entries as plain values, which a `Watcher` written for format 1 reads."""
        return as_notes(self.entries)


@dataclass
class State:
    """Everything on the record after some turns."""

    turns: list[Turn] = field(default_factory=list)
    facts: dict[str, Fact] = field(default_factory=dict)
    read: set[str] = field(default_factory=set)
    sources: list[Source] = field(default_factory=list)
    elements: dict[str, Element] = field(default_factory=dict)
    first_drafts: dict[str, Element] = field(default_factory=dict)
    """Each element as it first appeared in this run."""
    objections: dict[str, Objection] = field(default_factory=dict)
    used_ids: set[str] = field(default_factory=set)
    entries: dict[str, Entry] = field(default_factory=dict)
    """The latest of each type."""
    warnings: list[str] = field(default_factory=list)
    round: int = 0
    stop_reason: StopReason | None = None

    def apply(self, turn: Turn) -> None:
        self.turns.append(turn)
        self.round = max(self.round, turn.round)
        self.stop_reason = turn.stop_reason or self.stop_reason
        self.facts.update((fact.id, fact) for fact in turn.facts)
        self.read.update(turn.read)
        self.sources += turn.sources
        for element in turn.elements:
            self._put(element)
            self.first_drafts.setdefault(element.id, element)
        for element_id in turn.dropped:
            self.elements.pop(element_id, None)
        self.objections.update((objection.id, objection) for objection in turn.objections)
        for move in turn.moves:
            self.objections[move.objection] = _after(self.objections[move.objection], move)
        self.used_ids.update(self.elements, self.objections, turn.dropped)
        self.entries.update((entry.type, entry) for entry in turn.entries)
        self.warnings = list(dict.fromkeys([*self.warnings, *turn.warnings]))

    def _put(self, element: Element) -> None:
        if element.id in self.elements or element.follows not in self.elements:
            self.elements[element.id] = element
            return
        order = list(self.elements.values())
        place = next(index for index, other in enumerate(order) if other.id == element.follows) + 1
        while place < len(order) and order[place].follows == element.follows:
            place += 1
        order.insert(place, element)
        self.elements = {item.id: item for item in order}

    def latest(self, model: type[AnEntry]) -> AnEntry | None:
        return latest(self.entries.values(), model)

    def required(self, model: type[AnEntry]) -> AnEntry:
        """An entry that an earlier step always leaves."""
        found = self.latest(model)
        assert found is not None, f"no {model.__name__} is on the record"
        return found

    def open_objections(self) -> list[Objection]:
        return [objection for objection in self.objections.values() if objection.outcome == "open"]

    def of_type(self, *types: str) -> list[Element]:
        return [element for element in self.elements.values() if element.type in types]


def _after(objection: Objection, move: Move) -> Objection:
    update: dict[str, Any] = {
        "thread": [*objection.thread, move],
        "severity": move.severity or objection.severity,
        "rank": move.rank or objection.rank,
    }
    if move.outcome == "open":
        update |= {"outcome": "open", "reason": "", "decided_by": None}
        if objection.decided_by == PERSON and not objection.outright:
            # A person who upheld it has made it their own, so no model may now dismiss it.
            update["raised_by"] = PERSON
    elif move.outcome:
        update |= {"outcome": move.outcome, "reason": move.text, "decided_by": move.by}
    return objection.model_copy(update=update)


def fold(turns: Iterable[Turn]) -> State:
    state = State()
    for turn in turns:
        state.apply(turn)
    return state
