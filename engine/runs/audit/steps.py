"""What the three audits share."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from engine.records.base import CODE, PERSON, Record
from engine.records.events import Call, Event, Spoke
from engine.records.transcript import Element, State, Turn


class Finding(Record):
    kind: str
    """Such as `must_dropped`, `unsourced_figure` or `no_change`."""
    role: str
    event: int
    """The event's number in the trace, from 1."""
    subject: str
    """The id, must-have or figure concerned."""
    message: str


@dataclass(frozen=True)
class Step:
    event: int
    role: str
    turn: Turn
    calls: int
    """The model calls that went into the turn."""

    @property
    def by_model(self) -> bool:
        return self.role not in (CODE, PERSON) and self.turn.action != "inherit"

    @property
    def is_review(self) -> bool:
        return self.turn.action.startswith("review")

    def finding(self, kind: str, subject: str, message: str) -> Finding:
        return Finding(kind=kind, role=self.role, event=self.event, subject=subject, message=message)


def steps_in(events: Iterable[Event]) -> list[Step]:
    steps, calls = [], Counter[str]()
    for number, event in enumerate(events, start=1):
        if isinstance(event.content, Call):
            calls[event.sender] += 1
        elif isinstance(event.content, Spoke):
            steps.append(Step(number, event.sender, event.content.turn, calls.pop(event.sender, 0)))
    return steps


def replay(steps: Iterable[Step]) -> Iterator[tuple[Step, State]]:
    """Each step with the state that it started from. The state is good only until the next is drawn."""
    state = State()
    for step in steps:
        yield step, state
        state.apply(step.turn)


def same(old: Element | None, new: Element) -> bool:
    return old is not None and (old.content, old.facts) == (new.content, new.facts)
