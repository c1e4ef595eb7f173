"""Finds figures in English text and puts each on a scale on which code can compare it."""

import calendar
import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from decimal import Decimal

from engine.checks.numerals import DIGITS, SCALE, SPELLED, value_of
from engine.kinds.small.cues import PRICE

MINUTE, HOUR, DAY = 60, 3600, 86400
_SCALES: dict[str, dict[str, float]] = {
    "duration": {
        "ms millisecond": 0.001, "s sec second": 1, "min minute": MINUTE, "h hr hour": HOUR,
        "day night": DAY, "week wk": 7 * DAY, "fortnight": 14 * DAY, "month": 30.4 * DAY,
        "year yr": 365 * DAY,
    },
    "share": {"% percent": 1},
    "mass": {"g gram": 0.001, "kg kilo kilogram": 1, "lb": 0.4536, "t ton tonne": 1000},
    "data": {"kb kib": 1e3, "mb mib megabyte": 1e6, "gb gib gigabyte": 1e9, "tb tib terabyte": 1e12},
    "length": {
        "mm millimetre millimeter": 0.001, "cm centimetre centimeter": 0.01, "m metre meter": 1,
        "km kilometre kilometer": 1000, "inch inches": 0.0254, "ft foot feet": 0.3048, "mile": 1609.3,
    },
    "volume": {"ml": 0.001, "l litre liter": 1, "gallon": 3.785},
    "power": {"w watt": 1, "kw kilowatt": 1e3, "mw megawatt": 1e6},
    "energy": {"wh": 1, "kwh": 1e3, "mwh": 1e6},
    "bandwidth": {"kbps kbit": 1e3, "mbps mbit": 1e6, "gbps gbit": 1e9},
    "temperature": {"°c c celsius degree": 1},
    "money": {"dollar usd euro eur pound gbp yuan rmb": 1},
}  # fmt: skip
_UNITS = {
    name: (dimension, scale)
    for dimension, scales in _SCALES.items()
    for names, scale in scales.items()
    for name in names.split()
}
_MONTHS = [name[:3] for name in calendar.month_name[1:]]

_MONTH = "|".join([*calendar.month_name[1:], *_MONTHS])
_DAY = r"\d{1,2}(?!\d|[:.,]\d)(?:st|nd|rd|th)?"
_DATE = re.compile(
    rf"\b(?:\d{{4}}-\d\d-\d\d|(?:{_DAY} (?:of )?(?:{_MONTH})\b|(?:{_MONTH}) {_DAY})(?:,? \d{{4}}\b)?)"
)
_CLOCK = r"\b(?:\d{1,2}(?::\d\d)? ?[ap]m\b|\d{1,2}:\d\d\b|noon\b|midnight\b)"
_SPAN = re.compile(rf"({_CLOCK})(?: ?[-–] ?| (?:to|until|till|and) )({_CLOCK})")
_AMOUNT = re.compile(
    r"(?<![\w.,:/#-])(?P<currency>[$€£¥]|(?:USD|EUR|GBP) )?"
    rf"(?P<number>(?P<digits>{DIGITS})(?![:/]?\d)(?:{SCALE})?|(?!an? (?!hund|thou|mill|doz))(?:{SPELLED}))"
)
_WORD = r"(?:%|°[Cc]|[A-Za-z]+)"
_UNIT = re.compile(rf"[ -]?({_WORD})(?:[ -]({_WORD}))?")
_PERIOD = re.compile(r"(?: ?/ ?| (?:per|an?|each|every) )([A-Za-z]+)\b")
# A number before one of these counts nothing: "3 of them", "version 2 is out".
_NOT_NOUNS = re.compile(
    r"(?:an?|and|are|as|at|but|by|can|for|from|had|has|if|in|is|it|of|on|or|per|so|that|the|to|was|we|were"
    r"|will|with)$",
    re.IGNORECASE,
)
_LABEL = re.compile(
    r"\b(?:[A-Z][A-Za-z]*|version|release|clause|article|item|section|step|phase|line|page|room|no\.) $"
)


@dataclass(frozen=True)
class Quantity:
    text: str
    """As the source writes it; for a span of clock time, with its length first."""
    value: float
    dimension: str
    """Quantities of one dimension can be compared: `duration`, `date`, `money`, `count/time` and so on."""
    start: int
    end: int


def find_quantities(text: str) -> list[Quantity]:
    """The dates, spans of clock time and amounts in `text`, in order."""
    found: list[Quantity] = []
    for quantity in (*_dates(text), *_clock_times(text), *_amounts(text)):
        if all(quantity.end <= other.start or other.end <= quantity.start for other in found):
            found.append(quantity)
    return sorted(found, key=lambda quantity: quantity.start)


def with_unit(cell: str, header: str) -> str:
    """A table cell with the unit that only its header gives: `31` under `effort_days` is `31 days`."""
    if re.fullmatch(r"[1-9]\d{0,2}\.\d{3}", cell):
        # Three thousand or three, depending on who saved the file. No figure is better than a wrong one.
        return ""
    if re.fullmatch(r"\d+(?:\.\d+)?[eE][+-]?\d\d?", cell):
        cell = f"{Decimal(cell):f}"
    cell = re.sub(r"(?<=\d) (?=\d{3}\b)", ",", cell)
    if not re.fullmatch(DIGITS, cell):
        return cell
    words = re.findall(_WORD, header.lower())
    period = _PERIOD.search(" ".join(words))
    if period and _unit(period[1]):
        counted = re.findall(_WORD, " ".join(words)[: period.start()])
        return cell + ("" if PRICE.search(header) else f" {counted[-1]}") + period[0]
    units = [word for word in words if _unit(word)] or [
        w for w in words if w.endswith("s") and not PRICE.search(header)
    ]
    return f"{cell} {units[-1]}" if units else cell


def _unit(word: str | None) -> tuple[str, float] | None:
    name = (word or "").lower()
    return _UNITS.get(name) or (_UNITS.get(name.removesuffix("s")) if len(name) > 2 else None)


def _dates(text: str) -> Iterator[Quantity]:
    for match in _DATE.finditer(text):
        numbers = [int(number) for number in re.findall(r"\d+", match[0])]
        month = re.search(_MONTH, match[0])
        if month:
            # Year 4 is a leap year, and marks a date that gave none.
            numbers = [numbers[1] if numbers[1:] else 4, _MONTHS.index(month[0][:3]) + 1, numbers[0]]
        try:
            day = date(*numbers)
        except ValueError:
            continue
        yield Quantity(match[0], day.toordinal(), "date", *match.span())


def _clock_times(text: str) -> Iterator[Quantity]:
    for match in _SPAN.finditer(text):
        seconds = (_seconds(match[2]) - _seconds(match[1])) % DAY
        yield Quantity(span_text(match[1], match[2], seconds), seconds, "duration", *match.span())
    for match in re.finditer(_CLOCK, text):
        yield Quantity(match[0], _seconds(match[0]), "clock", *match.span())


def span_text(start: str, end: str, seconds: float) -> str:
    return f"{seconds / HOUR:.3g} hours ({start} to {end})"


def _seconds(clock: str) -> int:
    hour, minute, *_ = [*map(int, re.findall(r"\d+", clock)), 0, 0]
    if clock.endswith(("am", "pm", "noon")):
        hour = hour % 12 + (0 if clock.endswith("am") else 12)
    return hour * HOUR + minute * MINUTE


def _amounts(text: str) -> Iterator[Quantity]:
    for match in _AMOUNT.finditer(text):
        written = match["number"].lower()
        dimension, scale, end = ("money", 1, match.end()) if match["currency"] else _measure(text, match)
        if (
            not dimension
            or written == "twice"
            or (dimension == "count" and written.startswith(("one", "half")) and value_of(written) <= 1)
        ):
            continue
        period = _PERIOD.match(text, end)
        per = _unit(period[1]) if period else None
        if period and per and per[0] == "duration":
            dimension, scale, end = f"{dimension}/time", scale / per[1], period.end()
        yield Quantity(text[match.start() : end], value_of(written) * scale, dimension, match.start(), end)


def _measure(text: str, number: re.Match[str]) -> tuple[str | None, float, int]:
    """The dimension and scale of a number with no currency sign, and where its unit ends."""
    words = _UNIT.match(text, number.end())
    before = text[: number.start()]
    if words and (unit := _unit(words[1])):
        return *unit, words.end(1)
    noun = words if words and not _NOT_NOUNS.match(words[1]) else None
    if noun and (unit := _unit(noun[2])):
        return *unit, noun.end(2)
    plural = noun and noun[1].endswith("s")
    if (
        ("." in number["number"] and not plural)
        or _LABEL.search(before)
        or re.fullmatch(r"(19|20)\d\d", number[0])
    ):
        # A version, a year or a name such as "Building 7", unless it opens a sentence and counts something.
        opening = _LABEL.match(before) and plural and "." not in number["number"]
        if not opening:
            return None, 1, 0
    if noun and noun[0][0] == " ":
        plural_second = noun[2] and noun[2].endswith("s") and not noun[1].endswith("s")
        return "count", 1, noun.end(2 if plural_second and not _NOT_NOUNS.match(noun[2]) else 1)
    if noun or not number["digits"] or not before.strip():
        return None, 1, 0
    return "money" if PRICE.search(before) else "count", 1, number.end()
