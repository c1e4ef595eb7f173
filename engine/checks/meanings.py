"""What each figure means whatever way it was written, so that a source's can vouch for a result's."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from engine.quantities import Date, Quantity, TimeOfDay, find_figures

Meaning = tuple[str, float]
"""A dimension, such as `time` or `EUR`, and an amount of it."""

# A number with no unit in sight, such as a table's cell, whose unit is in the header. It supports any unit.
BARE = "bare"
# The number in a figure that has a unit. It supports only a figure that has none.
NUMBER = "number"


class Figure(NamedTuple):
    start: int
    end: int
    gives: list[Meaning]
    """What it supports when it stands in a source."""
    needs: list[Meaning]
    """In a result, any one of these supports it. Empty for mere wording, such as "two options"."""
    number: float | None = None
    """As written, scale included; None for a date or a time of day."""
    measure: Meaning | None = None
    """The number in its dimension's base unit."""
    last_place: float = 1
    scale: float = 1


_DAY_SECONDS = 86_400
_MEASURING_SUFFIX = re.compile(r"(?!st$|nd$|rd$|th$)[a-z]{1,4}|X|[KMGT]bps|[QRT]PS|[kMG]Wh?")
# A comma ends a cell unless it could be grouping thousands, marking decimals or parting a date.
_CELL_END = re.compile(
    r"[\n\t|]|,(?! )(?:(?<!\d,)|(?<=\d{4},)|(?<=\.\d,)|(?<=\.\d\d,)"
    r"|(?!\d{3}(?!\d)|\d\d?(?:;| ?[%€]))(?<!;\d,)(?<!;\d\d,))"
)
_TABLE_ROWS = 200


def figures_in(text: str) -> Iterator[Figure]:
    for figure in find_figures(text):
        if isinstance(figure, Quantity):
            yield _quantity(figure, text)
        else:
            yield _date(figure, text) if isinstance(figure, Date) else _time_of_day(figure)


def meanings_in(text: str) -> Iterator[Meaning]:
    """All that a source supports. Most cells of a long table repeat or are plain, which saves time."""
    separators = text.count(",") - text.count(", ") + text.count("\t") + text.count("|")
    if separators >= text.count("\n") > _TABLE_ROWS:
        cells = {cell.strip() for cell in set(_CELL_END.split(text))}
        plain = {cell for cell in cells if cell.replace(".", "", 1).isdecimal()}
        yield from ((BARE, float(cell)) for cell in plain)
        text = "\n\n".join(["", *sorted(cells - plain)])
    for figure in figures_in(text):
        yield from figure.gives


def _quantity(quantity: Quantity, text: str) -> Figure:
    """Signs are left out: "a loss of $40" is a fair reading of "-$40", and in a sum a dash is an operator."""
    own = quantity.alone or quantity
    number, measures = abs(float(own.value)), _measures(own)
    gives = [(NUMBER, number), *measures] if measures else [(NUMBER if own.counted else BARE, number)]
    needs = [(BARE, number), *(measures or [(NUMBER, number)])]
    if own.dimension == "percent":
        needs.append((BARE, round(number / 100, 9)))
    if quantity.alone:
        scaled = abs(float(quantity.value))
        borrowed = [(NUMBER, scaled), *(_measures(quantity) or [(BARE, scaled)])]
        gives, needs = gives + borrowed, needs + borrowed
    if own.suffix == "m":
        either = [("time", number * 60), (NUMBER, number * 1e6), (BARE, number * 1e6)]
        gives, needs = gives + either, needs + either
    start, end = own.start, own.end
    if own.text[0] in "-−－(（":
        start, end = start + 1, end - (own.text[0] in "(（")
    if "," in own.text and _among_cells(text, start, end):
        gives += [(BARE, float(cell)) for cell in re.findall(r"\d+(?:\.\d+)?", own.text)]
    if number == 0.5 and own.spelled and not measures:
        gives.append(("percent", 50))
    is_name = own.suffix and not _MEASURING_SUFFIX.fullmatch(own.suffix)
    is_wording = own.spelled and (number <= 1 or (number < 100 and not measures))
    needs = [] if is_name or is_wording else needs
    measure = next(iter(measures), None)
    return Figure(start, end, gives, needs, number, measure, float(own.last_place), float(own.scale))


def _measures(quantity: Quantity) -> list[Meaning]:
    unit = quantity.unit
    if unit is None:
        return []
    amount = abs(float(quantity.value * unit.size))
    if unit.dimension == "working time":
        # "5 days" for "5 working days" is loose, but not made up.
        return [("time", amount * _DAY_SECONDS)]
    return [(dimension, amount) for dimension in sorted(unit.currencies) or [unit.dimension]]


def _among_cells(text: str, start: int, end: int) -> bool:
    """Whether a comma may be parting cells, as in `north,12,345`, rather than thousands."""
    before, after = text[max(start - 1, 0) : start], text[end : end + 2]
    is_whole_row = before == "\n" and after[:1] in ("\n", "")
    return before == "," or (after[:1] == "," and after != ", ") or is_whole_row


def _date(date: Date, text: str) -> Figure:
    year, month, day = date.year or 0, date.month, date.day or 0
    orders = [(month, day), (day, month)] if date.either_order else [(month, day)]
    gives: list[Meaning] = [(NUMBER, part) for part in (year, day) if part]
    needs: list[Meaning] = []
    for m, d in orders:
        gives += [("date", y * 10_000 + m * 100 + part) for y in {year, 0} for part in {d, 0}]
        needs += [("date", year * 10_000 + m * 100 + d), ("date without year", m * 100 + d)]
        if not year:
            gives += [("date without year", m * 100 + part) for part in {d, 0}]
    is_figure = re.search(r"\d|[日号]", text[date.start : date.end])
    return Figure(date.start, date.end, gives, needs if is_figure else [])


def _time_of_day(time: TimeOfDay) -> Figure:
    hours = (time.hour, time.hour_as_written)
    meanings: list[Meaning] = [("clock", hour * 60 + time.minute) for hour in hours]
    if not time.minute:
        meanings += [(NUMBER, hour) for hour in hours]
    return Figure(time.start, time.end, meanings, meanings)
