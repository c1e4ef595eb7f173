"""The figures in some statements, each with the part that its wording gives it: a need, or room for one."""

import calendar
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import combinations, groupby

from engine.kinds.small import cues
from engine.kinds.small.quantities import DAY, Quantity, find_quantities, span_text, with_unit
from engine.kinds.small.statements import Statement

STATED_BOUND = 4
"""The `room` of a figure that is called a limit in so many words; its negative, of a stated minimum."""
_INTERRUPTED = -3
"""The `room` of an outage: it has to be got through, whatever else "takes" or "lasts" that long."""
_EFFORT = re.compile(
    r"\b(?:engineer|developer|person|man|staff|dev)[ -](?:hour|day|week|month)", re.IGNORECASE
)
_WEEKDAY = re.compile("|".join(calendar.day_name))
_CLAUSE_BREAK = re.compile(r"; |, (?:but|and|while|so|or) | but ")


@dataclass(frozen=True)
class Figure:
    text: str
    value: float
    dimension: str
    statement: Statement
    room: float
    """Positive for what is allowed or available, negative for a need, 0 where the words do not say."""
    written: str = ""
    """Its very characters in the statement; empty for a figure that code worked out."""
    column: str | None = None
    trigger: str = ""
    """What the statement says will follow once the figure is passed."""
    also: tuple[Statement, ...] = ()
    """The other statements that went into a figure which code worked out."""

    @property
    def facts(self) -> list[str]:
        return [statement.fact for statement in (self.statement, *self.also)]


def figures_of(statements: Sequence[Statement]) -> list[Figure]:
    found = [figure for s in statements for figure in (_in_row(s) if s.cells else _in_sentence(s))]
    return [*(_by_price(figure, found) for figure in found), *_time_left(found), *_time_between(found)]


def _by_price(figure: Figure, figures: Sequence[Figure]) -> Figure:
    """Give a part to a column that the wording leaves open: what dearer rows have more of is room."""
    if figure.room or not figure.column:
        return figure
    table = [other for other in figures if other.column and other.statement.source == figure.statement.source]
    prices = {other.statement: other.value for other in table if other.dimension.startswith("money")}
    rows = [
        (prices[f.statement], f.value) for f in table if f.column == figure.column and f.statement in prices
    ]
    trends = {(a[0] > b[0]) == (a[1] > b[1]) for a, b in combinations(rows, 2)}
    return replace(figure, room=2 if trends.pop() else -2) if len(trends) == 1 else figure


def with_commitments(need: Figure, figures: Sequence[Figure]) -> Figure:
    """A row's need plus that of the rows already promised, which draw on the same money or time."""
    promised = [
        other
        for other in figures
        if need.column
        and (other.column, other.statement.source) == (need.column, need.statement.source)
        and (other.dimension, other is need) == (need.dimension, False)
        and any(cues.COMMITTED.fullmatch(value) for _, value in other.statement.cells)
    ]
    if not promised:
        return need
    total = need.value + sum(other.value for other in promised)
    parts = " + ".join(figure.text for figure in (need, *promised))
    text = f"{scaled(need, total)} with the work already promised ({parts})"
    return replace(need, text=text, value=total, also=tuple(other.statement for other in promised))


def scaled(figure: Figure, value: float) -> str:
    """`value` in the unit in which `figure` is written."""
    number = re.search(r"\d[\d,.]*", figure.text)
    if not number or not figure.value:
        return "a total"
    amount = float(number[0].replace(",", "").rstrip(".")) * value / figure.value
    return figure.text.replace(number[0], f"{round(amount, 2):,.10g}", 1)


def _in_row(row: Statement) -> Iterator[Figure]:
    for name, cell in row.cells[1:]:
        for quantity in find_quantities(f"{name} = {with_unit(cell, name)}"):
            if quantity.start > len(name):
                words = f"{row.cells[0][1]} {name}" if len(row.cells) == 2 else name
                room = _room(quantity, f"{words} {cell.partition(quantity.text)[0]}", words)
                yield Figure(quantity.text, quantity.value, quantity.dimension, row, room, cell, name)


def _in_sentence(sentence: Statement) -> Iterator[Figure]:
    quantities = find_quantities(sentence.text)
    # "Support Lead: ..." names a person, where "Budget: 40,000" names the figure.
    speaker = sentence.speaker if len(sentence.text.split()) > len(sentence.speaker.split()) + 4 else ""
    for index, quantity in enumerate(quantities):
        previous = quantities[index - 1] if index else None
        before = _CLAUSE_BREAK.split(sentence.text[: quantity.start].removeprefix(speaker))[-1]
        after = _CLAUSE_BREAK.split(sentence.text[quantity.end :])[0]
        nearest = before.rpartition(previous.text)[2] if previous else before
        # "Every 6 months" and "two years ago" only pace or date something.
        if cues.BACKGROUND_BEFORE.search(before) or cues.BACKGROUND_AFTER.match(after):
            continue
        room = _room(quantity, nearest, f"{before} {after}")
        figure = Figure(
            quantity.text,
            quantity.value,
            quantity.dimension,
            sentence,
            room,
            sentence.text[quantity.start : quantity.end],
        )
        if bound := _threshold(before, after):
            follows = cues.CONSEQUENCE.search(sentence.text, quantity.end)
            triggers = follows and not cues.PERMISSION.search(before)
            figure = replace(figure, room=bound, trigger=follows[0] if follows and triggers else "")
        if previous and previous.dimension == "count" and cues.APIECE.search(sentence.text):
            total = figure.value * previous.value
            text = f"{scaled(figure, total)} ({previous.text} × {figure.text})"
            figure = replace(figure, text=text, value=total, written="", room=figure.room or 2)
        yield figure


def _threshold(before: str, after: str) -> int:
    """The room of a figure that a rule puts a comparative before, or 0.

    "May ship under 1%" and "must not run above 35" name ceilings; "must stay above 3" names a floor.
    """
    over, under = cues.OVER.search(before), cues.UNDER.search(before)
    wanted = cues.PERMISSION.search(before)
    if not (over or under) or not (
        wanted
        or cues.CONDITION.search(before)
        or cues.DENIAL.search(before)
        or cues.PERMISSION.search(after)
        or cues.REFUSAL.search(after)
    ):
        return 0
    # "It is repaired when that costs less than 4,000" leads with what the condition allows.
    condition = cues.CONDITION.search(before)
    allows = condition and condition.start() > 0 and condition[0].lower() in ("if", "when", "once")
    good_side = bool(wanted or allows) and not cues.DENIAL.search(before)
    return STATED_BOUND if bool(under) == good_side else -STATED_BOUND


def _room(quantity: Quantity, before: str, clause: str) -> float:
    if cues.FLOOR.search(before):
        return -STATED_BOUND
    if cues.CEILING.search(before):
        return STATED_BOUND
    obliged = bool(cues.OBLIGATION.search(clause))
    moment = quantity.dimension in ("date", "clock")
    upper = bool((cues.DUE if moment else cues.UNDER).search(before) or cues.UP_TO.search(before))
    if obliged and (upper or moment):
        return STATED_BOUND
    available = bool(cues.AVAILABLE.search(clause))
    needed = bool(cues.NEEDED.search(clause) or cues.TAKES.search(before))
    if quantity.dimension == "share":
        # A share is neither spent nor delivered: it is a level to keep up, or a level measured.
        return upper - 3 * (not upper and bool(obliged or cues.PROMISE.search(clause)))
    if quantity.dimension == "duration":
        if cues.INTERRUPTION.search(clause) and not available:
            return _INTERRUPTED
        needed = needed or (not available and bool(_EFFORT.search(clause)))
        # "It fails after 4 hours" and "it opens in 6 weeks" say how long there is.
        upper = upper or bool(cues.COUNTDOWN.search(before))
    return upper + 2 * available - 2 * (needed or (obliged and not available))


def _time_between(figures: Sequence[Figure]) -> Iterator[Figure]:
    """The time from a start to an end that a notice gives apart, each with its day."""
    for _, group in groupby(figures, key=lambda figure: figure.statement.source):
        own = list(group)
        clocks, dates = ([f for f in own if f.dimension == name] for name in ("clock", "date"))
        if len(clocks) != 2:
            continue
        start, end = clocks
        text = " ".join(dict.fromkeys(clock.statement.text for clock in clocks))
        weekdays = [list(calendar.day_name).index(name) for name in _WEEKDAY.findall(text)]
        days = (weekdays[1] - weekdays[0]) % 7 if len(weekdays) == 2 else 0
        days = int(dates[1].value - dates[0].value) if len(dates) == 2 else days
        seconds = days * DAY + end.value - start.value if days else (end.value - start.value) % DAY
        span = Quantity(span_text(start.text, end.text, seconds), seconds, "duration", 0, 0)
        if seconds > 0 and cues.INTERRUPTION.search(
            wording := f"{start.statement.heading} {start.statement.lead_in} {text}"
        ):
            room = _room(span, "", wording)
            yield Figure(span.text, seconds, "duration", start.statement, room, also=(end.statement,))


def _time_left(figures: Sequence[Figure]) -> Iterator[Figure]:
    """The days from the date that a source carries to each later date, so that they can meet a duration."""
    dates = [figure for figure in figures if figure.dimension == "date"]
    datelines = [d for d in dates if d.statement.is_title or cues.TODAY.search(d.statement.text)]
    today = max(datelines, key=lambda figure: figure.value, default=None)
    for later in dates:
        if today and 0 < (days := later.value - today.value) < 366:
            text = f"{days:g} days ({today.text} to {later.text})"
            yield replace(
                later, text=text, value=days * DAY, dimension="duration", room=later.room or 1,
                written="",
                also=(today.statement,),
            )  # fmt: skip
