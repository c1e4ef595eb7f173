"""What the three audits share."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from engine.language import translate
from engine.records.base import CODE, PERSON, Record
from engine.records.entries import Entry, Notices, as_notes
from engine.records.events import Call, Event, Restarted, Spoke
from engine.records.transcript import INHERIT, Element, State, Turn


class AuditFinding(Record):
    """A place in the record that a person should look at."""

    kind: str
    """Such as `must_dropped`, `unsourced_figure` or `no_change`."""
    role: str
    event: int
    """The event's number in the trace, from 1."""
    subject: str
    """The id, must-have or figure concerned."""
    message: str


@dataclass(frozen=True)
class TracedTurn:
    """A turn with its place in the trace."""

    event: int
    role: str
    turn: Turn
    calls: int
    """The model calls that went into the turn."""
    lang: str

    def gettext(self, message: str, /, **values: object) -> str:
        return translate(self.lang, message, **values)

    @property
    def by_model(self) -> bool:
        return self.role not in (CODE, PERSON) and self.turn.action != INHERIT

    @property
    def is_review(self) -> bool:
        return self.turn.action.startswith("review")

    def finding(self, kind: str, subject: str, message: str) -> AuditFinding:
        return AuditFinding(kind=kind, role=self.role, event=self.event, subject=subject, message=message)


def traced_turns(events: Iterable[Event], lang: str) -> list[TracedTurn]:
    turns, calls = [], Counter[str]()
    for number, event in enumerate(events, start=1):
        if isinstance(event.content, Call):
            calls[event.sender] += 1
        elif isinstance(event.content, Spoke):
            turns.append(
                TracedTurn(number, event.sender, event.content.turn, calls.pop(event.sender, 0), lang)
            )
        elif isinstance(event.content, Restarted):
            turns, calls = [], Counter()
    return turns


def replay(turns: Iterable[TracedTurn]) -> Iterator[tuple[TracedTurn, State]]:
    """Each turn with the state that it started from. The state is good only until the next is drawn."""
    state = State()
    for traced in turns:
        yield traced, state
        state.apply(traced.turn)


def claims_in(entries: Iterable[Entry]) -> dict[str, Any]:
    """The entries by tag, less the warnings that code carried over from a parent run."""
    return as_notes(entry for entry in entries if entry.type != Notices().type)


def same(old: Element | None, new: Element) -> bool:
    return old is not None and (old.content, old.facts) == (new.content, new.facts)
