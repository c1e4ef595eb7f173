"""Compound units, such as "USD per seat per month" or "million events"."""

import re
from dataclasses import dataclass
from decimal import Decimal
from functools import lru_cache

from engine.quantities.numerals import SCALE, value_of
from engine.quantities.units import CURRENCY_SIGN, Unit, unit_named, unit_pattern

_QUARTER = Unit("quarter", "calendar time", Decimal(3))
_PERIODS = {
    "monthly": "month", "mo": "month", "月": "month", "annual": "year", "annually": "year", "yearly": "year",
    "annum": "year", "weekly": "week", "daily": "day", "hourly": "hour",
}  # fmt: skip
_ADVERB = r"(?i:monthly|annual(?:ly)?|yearly|weekly|daily|hourly)\b"
_SCALE = r"(?i:thousand|million|billion|[bm]n)(?=s?\b)|[kKM]\b|百万|千万|[千万萬亿億](?![克米瓦分])"
_NUMBER = rf"\d{{1,12}}(?:,\d{{3}}){{0,4}}{SCALE}?"
_TERM = re.compile(
    r"(?P<per>[/每]|\b(?i:per(?! ?cent)|an?|each|every)\b(?!\$))|(?P<thousands>(?<![\d,.])['’]?000s?\b)"
    rf"|(?P<number>{_NUMBER})(?P<term>[ -]?{unit_pattern('calendar time')})?"
    rf"|(?<![A-Za-z'’])(?:(?P<adverb>{_ADVERB})|(?P<scale>{_SCALE})|(?P<quarter>(?i:quarters?)\b|季度?)"
    rf"|(?!s\))(?:{unit_pattern()}|{CURRENCY_SIGN}|月|mo\b|annum\b))"
)
_REMARK = re.compile(r" (?:over|for|during|in year)\b.*")
_ONE_RATE = (
    rf" ?(?:[/每]|(?:per|an?|each|every) ) ?(?:(?:{_NUMBER}|{_SCALE}) ?)?(?:[A-Za-z-]+|[^\W\d]{{1,2}})"
)
_RATE_AFTER = re.compile(rf"(?: [A-Za-z]+s| ?[^\x00-\x7f\W])??(?P<rate>(?:{_ONE_RATE})+| {_ADVERB})")
_PERIOD = rf"(?:{unit_pattern('time', 'working time', 'calendar time')}|月|季度?|quarter\b|mo\b)"
# 每人每月, 每 5 分钟, 每闲置一个月, "per second".
_PER_PERIOD = (
    rf"(?:每[^\W\d每]{{1,3}}?)*每 ?(?:[^\W\d每]{{0,3}}一|\d{{1,4}} ?)?个?{_PERIOD}|\b(?i:per) {_PERIOD}"
)
_RATE_BEFORE = re.compile(
    rf"(?=每)(?:{_PER_PERIOD})(?=[^\x00-\x7f\W]{{0,5}}[:：]? ?$)|(?:{_PER_PERIOD})(?=(?::| is| was| of) $)"
)
# Only of money: a monthly fee is so much a month, but a monthly backup of 2 TB is just that big.
_ADVERB_BEFORE = re.compile(rf"\b{_ADVERB}(?=(?: [a-z]+){{1,2}}(?::| is| was| of) $)")
_RATE_IN_HEAD = re.compile(rf"{_PER_PERIOD}|/ ?{_PERIOD}")


@dataclass(frozen=True)
class Rate:
    """Nouns that only count, such as seats or events, are left out: they convert to nothing."""

    units: tuple[Unit, ...] = ()
    scale: Decimal = Decimal(1)
    per: tuple[Unit, ...] = ()
    per_scale: Decimal = Decimal(1)

    @property
    def unit(self) -> Unit | None:
        return self.units[0] if self.units else None


@lru_cache(maxsize=1024)
def rate_named(text: str) -> Rate:
    """The rate that a unit's name stands for. Any name is one, if only a count."""
    units: tuple[list[Unit], list[Unit]] = [], []
    scales, below = [Decimal(1), Decimal(1)], False
    for term in _TERM.finditer(_REMARK.sub("", text)):
        if term["per"]:
            below = True
        elif term["scale"] or term["thousands"]:
            scales[below] *= value_of(f"1{term['scale'] or 'k'}")
        elif term["number"]:
            # Above the line, as in "3-year total", a number only describes.
            scales[below] *= (value_of(term["number"]) or 1) if below else 1
            units[1].extend(
                filter(None, [unit_named(term["term"].lstrip(" -"))] if below and term["term"] else [])
            )
        elif unit := _QUARTER if term["quarter"] else unit_named(_PERIODS.get(term[0].lower(), term[0])):
            side = units[below or bool(term["adverb"])]
            side += [] if unit in side else [unit]
    return Rate(tuple(units[0]), scales[0], tuple(units[1]), scales[1])


def rate_beside(text: str, start: int, end: int) -> str:
    """The words that make the figure at this span a rate, such as "per seat per month" or 每月."""
    if after := _RATE_AFTER.match(text, end):
        return after["rate"].strip()
    reach = max(start - 48, 0)
    before = _RATE_BEFORE.search(text, reach, start)
    if not before and re.match(CURRENCY_SIGN, text[start:end]):
        before = _ADVERB_BEFORE.search(text, reach, start)
    return before[0] if before else ""


def rate_in_head(head: str) -> str:
    """The period that a column's head gives its cells, as in "Orders per second" or 每月费用."""
    return found[0] if (found := _RATE_IN_HEAD.search(head)) else ""
