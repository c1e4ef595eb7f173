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
_RATE_BEFORE = re.compile(r"(?:每[^\W\d每]{1,3}?)*每个?[年月周天日](?=[^\W\d]{0,4} ?$)")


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
    before = _RATE_BEFORE.search(text, max(start - 16, 0), start)
    return before[0] if before else ""
