"""The trace as turns on the run's own clock."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from engine.language import translatable
from engine.records.events import Event, Rejection, Spoke, Started
from engine.records.transcript import CARRY, INHERIT, Turn
from engine.render.labels import Labels
from engine.runs.timing import elapsed

# Turns whose work is not seen in a count.
_DEEDS = {
    "review": translatable("raised nothing new"),
    "review_outline": translatable("had no objection to the outline"),
    "options": translatable("listed the options"),
    "outline": translatable("planned the sections"),
    "route": translatable("worked out what the change touches"),
    "decide": translatable("gave the ruling"),
    "structure": translatable("assembled the result"),
}


@dataclass(frozen=True)
class Step:
    turn: Turn
    start: float
    end: float
    """In seconds of running time."""
    sent_back: int
    """How many of the speaker's replies a gate rejected on the way."""
    resumed: bool
    """Whether the run stopped and was resumed since the turn before."""

    def phase(self, t: Labels) -> str:
        if self.turn.action in (INHERIT, CARRY):
            return t.gettext("Carried over")
        if self.turn.stop_reason:
            return t.gettext("Closing")
        if self.turn.round:
            return t.gettext("Round {round}", round=self.turn.round)
        return t.gettext("Opening")

    def account(self, t: Labels) -> str:
        """What the turn did, as counts of what it put on the record."""
        turn = self.turn
        if turn.action in (INHERIT, CARRY):
            return t.gettext("took over the earlier run")
        said = []
        if turn.facts:
            said.append(t.ngettext("quoted {count:,} passage", "quoted {count:,} passages", len(turn.facts)))
        if turn.elements and not turn.moves:
            said.append(t.ngettext("wrote {count:,} part", "wrote {count:,} parts", len(turn.elements)))
        if turn.objections:
            said.append(
                t.ngettext("raised {count:,} objection", "raised {count:,} objections", len(turn.objections))
            )
        if turn.moves:
            said.append(t.tally(move.outcome or move.action for move in turn.moves))
        if turn.action in _DEEDS and not turn.objections:
            said.append(t.gettext(_DEEDS[turn.action]))
        if turn.action == "rule" and not turn.moves:
            said.append(t.gettext("had no open objection to rule on"))
        account = t.comma.join(said) or t.gettext("changed nothing")
        if self.sent_back:
            account += t.aside(t.ngettext("sent back once", "sent back {count} times", self.sent_back))
        return account


def steps(events: Sequence[Event]) -> list[Step]:
    found: list[Step] = []
    rejections: Counter[str] = Counter()
    resumed = False
    for event, clock in zip(events, elapsed(events), strict=True):
        content = event.content
        if isinstance(content, Started):
            resumed = content.resumed
        elif isinstance(content, Rejection):
            rejections[event.receiver] += 1
        elif isinstance(content, Spoke):
            turn, start = content.turn, 0.0
            if found:
                together = found[-1].turn.stage == turn.stage and found[-1].turn.round == turn.round
                start = found[-1].start if together else found[-1].end
            found.append(Step(turn, start, clock, rejections.pop(turn.speaker, 0), resumed))
            resumed = False
    return found
