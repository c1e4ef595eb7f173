"""The trace as turns on the run's own clock."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from engine.records.events import Event, Rejection, Spoke, Started
from engine.records.transcript import Turn
from engine.render.labels import Labels
from engine.runs.timing import elapsed

# Turns whose work is not seen in a count.
_DEEDS = {
    "review": ("raised nothing new", "未提出新异议"),
    "review_outline": ("had no objection to the outline", "对大纲没有异议"),
    "options": ("listed the options", "列出备选方案"),
    "outline": ("planned the sections", "拟定提纲"),
    "route": ("worked out what the change touches", "确定变更涉及的范围"),
    "decide": ("gave the ruling", "作出裁定"),
    "structure": ("assembled the result", "整理结果"),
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
        if self.turn.action == "inherit":
            return t.gettext("Carried over")
        if self.turn.stop_reason:
            return t.gettext("Closing")
        if self.turn.round:
            return t.gettext("Round {round}", round=self.turn.round)
        return t.gettext("Opening")

    def account(self, t: Labels) -> str:
        """What the turn did, as counts of what it put on the record."""
        turn = self.turn
        if turn.action == "inherit":
            return t.gettext("took over the earlier run")
        said = []
        if turn.facts:
            said.append(t.gettext("quoted ") + t.count(len(turn.facts), "passage", "段资料"))
        if turn.elements and not turn.moves:
            said.append(t.gettext("wrote ") + t.count(len(turn.elements), "part", "个条目"))
        if turn.objections:
            said.append(t.gettext("raised ") + t.count(len(turn.objections), "objection", "条异议"))
        moves = Counter(move.outcome or move.action for move in turn.moves)
        said += [t.say(f"{count} {t(word)}", f"{t(word)} {count} 条") for word, count in moves.items()]
        if turn.action in _DEEDS and not turn.objections:
            said.append(t.say(*_DEEDS[turn.action]))
        if turn.action == "rule" and not turn.moves:
            said.append(t.gettext("had no open objection to rule on"))
        account = t.comma.join(said) or t.gettext("changed nothing")
        if self.sent_back:
            account += t.aside(t.gettext("sent back ") + t.count(self.sent_back, "time", "次"))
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
