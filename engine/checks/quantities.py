"""Finding the figures in a text, and what each one means whatever way it was written."""

import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from engine.checks.numerals import DIGITS, SCALE, SPELLED, value_of

Meaning = tuple[str, float]
"""A dimension, such as `seconds` or `percent`, and an amount of it."""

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


_UNITS: dict[str, Meaning] = {
    r"%|％|per ?cent|pct|percentage points?|pp|个百分点|成(?![员本功为立])": ("percent", 1),
    r"ms|milliseconds?|毫秒": ("seconds", 0.001),
    r"s|secs?|seconds?|秒钟?": ("seconds", 1),
    r"mins?|minutes?|分钟|分鐘": ("seconds", 60),
    r"h|hrs?|hours?|个?小时|小時": ("seconds", 3600),
    r"d|days?|天|日|个?(?:工作|自然)日": ("seconds", 86_400),
    r"wks?|weeks?|周|週|个?星期": ("seconds", 7 * 86_400),
    r"fortnights?": ("seconds", 14 * 86_400),
    r"months?|[个個]月": ("months", 1),
    r"yrs?|years?|年": ("months", 12),
    r"USD|EUR|GBP|CNY|RMB|dollars?|euros?|pounds?|yuan|€|[美欧日港]?元|块钱?|英镑": ("money", 1),
    r"Ki?B|kilobytes?": ("kilobytes", 1),
    r"Mi?B|megabytes?": ("kilobytes", 1e3),
    r"Gi?B|gigabytes?": ("kilobytes", 1e6),
    r"Ti?B|terabytes?": ("kilobytes", 1e9),
}
_UNIT = rf"(?i:{'|'.join(_UNITS)})(?:(?<![A-Za-z])|(?![A-Za-z\d]))"
_BEFORE_UNIT = r"[ \u00a0\u202f\n-]?(?:(?:business|working|calendar|consecutive|full|more|extra)[ -]|多)?"
_CURRENCY = r"(?:[$€£¥￥]|USD|EUR|GBP|CNY|RMB) ?"
_COUNTED = r" [a-z]{3,}s\b| people\b| ?[个人名家台次条件位张份笔]"

_MONTHS = "January February March April May June July August September October November December"
_MONTH_NUMBERS = {name[:3]: number for number, name in enumerate(_MONTHS.split(), start=1)}
_MONTH_NAME = rf"(?:{_MONTHS.replace(' ', '|')}|(?:Sept|{'|'.join(_MONTH_NUMBERS)}))(?![a-z])"
_YEAR = r"(?:19|20|21)\d\d(?!\d)"
_MONTH = r"(?:1[0-2]|0?[1-9])(?!\d)"
_DAY = r"(?:3[01]|[12]\d|0?[1-9])(?!\d)"
_NTH = "(?:st|nd|rd|th)?"
_HAN_DAY = "[一二三四五六七八九十]{1,3}"
_DATES = [
    rf"(?P<y1>{_YEAR})(?:[-/]|\.(?=\d\d?\.\d))(?P<m1>{_MONTH})(?:[-/.](?P<d1>{_DAY})(?:T(?=\d))?)?",
    rf"(?:(?P<y2>{_YEAR}) ?年 ?)?(?P<m2>{_MONTH}|十[一二]?|[一二三四五六七八九]) ?月"
    rf"(?: ?(?P<d2>{_DAY}|{_HAN_DAY}) ?[日号])?",
    rf"(?P<d3>{_DAY}){_NTH}(?: of |[ \n-])(?P<m3>{_MONTH_NAME})(?:,?[ \n-](?P<y3>{_YEAR}))?",
    rf"(?P<m4>{_MONTH_NAME})(?:[ \n](?P<d4>{_DAY}){_NTH}(?![%\w]|[.,]\d))?(?:,?[ \n](?P<y4>{_YEAR}))?",
    rf"(?P<d5>{_DAY})[/.-](?P<m5>{_DAY})[/.-](?P<y5>{_YEAR})",
]
_CLOCK = r"(?P<hour>2[0-4]|[01]?\d)(?:[:：](?P<minute>[0-5]\d)(?::\d\d)?(?!\d)|(?= ?[apAP]\.?[mM]\b))"
_HALF_DAY = r"(?: ?(?P<half>[apAP])\.?[mM]\b)?"
_QUANTITY = (
    rf"(?P<currency>{_CURRENCY})?(?P<share>百分之)?"
    rf"(?:(?P<digits>{DIGITS})(?P<scale>{SCALE})?|(?P<spelled>{SPELLED}))"
    rf"(?:{_BEFORE_UNIT}(?P<unit>{_UNIT})|(?P<suffix>(?!x\d)[A-Za-z][A-Za-z\d]*)"
    # The lower end of a range borrows the scale and the unit of the upper: 3-5万, "10 to 20%".
    rf"|(?=(?: ?[-–—~～至到] ?| (?:to|and|or) )(?:{DIGITS}(?P<next_scale>{SCALE})?|{SPELLED})"
    rf"(?:{_BEFORE_UNIT}(?P<next_unit>{_UNIT}))?)|(?=(?P<counted>{_COUNTED})))?"
)
# Where a figure can begin. It turns most positions away before the long alternatives are tried.
_ONSET = (
    r"(?=[\d$€£¥￥〇零一二两兩三四五六七八九十百半A-Uaefhnostz])"
    r"(?:(?<![A-Za-z\d_])(?=\d|(?i:an? |one|tw|th[ri]|f[oi][urvf]|s[ie][xv]|eig|nin|ten|ele|zer|hal)"
    rf"|{'|'.join(_MONTH_NUMBERS)}|{_CURRENCY})(?<!\d\.)(?<![A-Z]-)"
    r"|(?![A-Za-z\d])|(?=\d)(?:(?<=\dT)|(?<=\dx)))"
)
_FIGURE = re.compile(
    rf"{_ONSET}(?:(?P<date>{'|'.join(_DATES)})|(?P<version>\d{{1,4}}(?:\.\d{{1,4}}){{2,}})"
    rf"|{_CLOCK}{_HALF_DAY}|{_QUANTITY})"
)
_MEASURING_SUFFIX = re.compile(r"(?!st$|nd$|rd$|th$)[a-z]{1,4}|X|[KMGT]bps|[QRT]PS|[kMG]Wh?")
# A comma ends a cell unless it could be grouping thousands, marking decimals or parting a date.
_CELL_END = re.compile(
    r"[\n\t|]|,(?! )(?:(?<!\d,)|(?<=\d{4},)|(?<=\.\d,)|(?<=\.\d\d,)"
    r"|(?!\d{3}(?!\d)|\d\d?(?:;| ?[%€]))(?<!;\d,)(?<!;\d\d,))"
)
_TABLE_ROWS = 200
_DECIMALS = re.compile(r"[.．](\d+)")


def figures_in(text: str) -> Iterator[Figure]:
    for match in _FIGURE.finditer(text):
        if match["date"]:
            yield _date(match)
        elif match["hour"]:
            yield _time_of_day(match)
        elif not match["version"]:
            yield _quantity(match)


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


def last_place(written: str, number: float) -> float:
    """What the last digit is worth: 1 in "480", 100,000 in "1.2 million"."""
    digits = re.search(DIGITS, written)
    if digits is None or not number:
        return 1
    decimals = _DECIMALS.search(digits[0])
    return number / value_of(digits[0]) * 0.1 ** (len(decimals[1]) if decimals else 0)


def _quantity(match: re.Match[str]) -> Figure:
    digits, suffix, unit = match.group("digits", "suffix", "unit")
    number = value_of(digits + (match["scale"] or "") if digits else match["spelled"])
    if suffix == "m" and match["currency"]:
        number *= 1e6
    if unit and unit.startswith("成"):
        number *= 10
    measure = _measure(match, number)
    gives = [(NUMBER, number), measure] if measure else [(NUMBER if match["counted"] else BARE, number)]
    needs = [(BARE, number), measure or (NUMBER, number)]
    if measure and measure[0] == "percent":
        needs.append((BARE, round(number / 100, 9)))
    if match["next_scale"] or match["next_unit"]:
        scaled = value_of(digits + match["next_scale"]) if digits and match["next_scale"] else number
        borrowed = [(NUMBER, scaled), _in_base_unit(scaled, match["next_unit"]) or (BARE, scaled)]
        gives, needs = gives + borrowed, needs + borrowed
    if suffix == "m" and not match["currency"]:
        either = [("seconds", number * 60), (NUMBER, number * 1e6), (BARE, number * 1e6)]
        gives, needs = gives + either, needs + either
    if digits and "," in digits and _among_cells(match):
        gives += [(BARE, value_of(cell)) for cell in digits.split(",")]
    if number == 0.5 and not digits and not measure:
        gives.append(("percent", 50))
    is_name = suffix and not _MEASURING_SUFFIX.fullmatch(suffix)
    is_wording = not digits and (number <= 1 or (number < 100 and not measure))
    return Figure(*match.span(), gives, [] if is_name or is_wording else needs, number, measure)


def _measure(match: re.Match[str], number: float) -> Meaning | None:
    if match["currency"]:
        return "money", number
    if match["share"]:
        return "percent", number
    is_year = match["unit"] == "年" and number > 1900
    return None if is_year else _in_base_unit(number, match["unit"])


def _in_base_unit(number: float, unit: str | None) -> Meaning | None:
    if not unit:
        return None
    dimension, size = _one_of(unit)
    return dimension, round(number * size, 9)


@cache
def _one_of(unit: str) -> Meaning:
    return next(meaning for names, meaning in _UNITS.items() if re.fullmatch(names, unit, re.IGNORECASE))


def _among_cells(match: re.Match[str]) -> bool:
    """Whether a comma may be parting cells, as in `north,12,345`, rather than thousands."""
    start, end = match.span()
    before, after = match.string[max(start - 1, 0) : start], match.string[end : end + 2]
    is_whole_row = before == "\n" and after[:1] in ("\n", "")
    return before == "," or (after[:1] == "," and after != ", ") or is_whole_row


def _date(match: re.Match[str]) -> Figure:
    form = next(form for form in range(1, len(_DATES) + 1) if match[f"m{form}"])
    year, month, day = (
        _MONTH_NUMBERS.get(part[:3]) or value_of(part) if part else 0
        for part in match.group(f"y{form}", f"m{form}", f"d{form}")
    )
    gives: list[Meaning] = [(NUMBER, part) for part in (year, day) if part]
    needs: list[Meaning] = []
    # 02/03/2026 is in March in London, and in February in New York.
    for m, d in [(month, day), (day, month)] if match["y5"] else [(month, day)]:
        gives += [("date", y * 10_000 + m * 100 + part) for y in {year, 0} for part in {d, 0}]
        needs += [("date", year * 10_000 + m * 100 + d), ("date without year", m * 100 + d)]
        if not year:
            gives += [("date without year", m * 100 + part) for part in {d, 0}]
    return Figure(*match.span(), gives, needs if re.search(r"\d|[日号]", match[0]) else [])


def _time_of_day(match: re.Match[str]) -> Figure:
    written, minute = int(match["hour"]), int(match["minute"] or 0)
    hour = written % 12 + (12 if match["half"] in "pP" else 0) if match["half"] else written
    meanings: list[Meaning] = [("clock", hour * 60 + minute), ("clock", written * 60 + minute)]
    if not minute:
        meanings += [(NUMBER, hour), (NUMBER, written)]
    return Figure(*match.span(), meanings, meanings)
