"""The time between two quoted dates or clock times, which no quote gives as a figure."""

from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime, timedelta
from decimal import Decimal
from typing import NamedTuple

from engine.quantities import Date, TimeOfDay, find_figures, rate_named
from engine.records.evidence import Fact
from engine.workings.expression import WorkingError, evaluate
from engine.workings.limits import zone_after

# With no year in the quotes, a gap must be the same whichever of its years has a 29 February.
_TRIED_YEARS = (2022, 2023, 2024)
_LONGEST_WITHOUT_YEAR = timedelta(days=183)


class Interval(NamedTuple):
    value: Decimal
    start_fact: str
    end_fact: str


class _Quoted(NamedTuple):
    moment: Date | TimeOfDay
    fact: str
    zone: str


def moments_in(text: str) -> list[Date | TimeOfDay]:
    return [each for each in find_figures(text) if isinstance(each, Date | TimeOfDay)]


def interval(written: str, unit: str, facts: Sequence[Fact]) -> Interval:
    """What "24 June to 30 June" or "12 May 21:00 to 13 May 01:00" comes to in `unit`."""
    rate, ends = rate_named(unit), [_quoted(each, written, facts) for each in moments_in(written)]
    if not rate.unit or rate.unit.dimension != "time" or rate.per or rate.scale != 1:
        raise WorkingError(f"'{written}' can be counted in minutes, hours, days or weeks, not in '{unit}'")
    dates = [each.moment for each in ends if isinstance(each.moment, Date)]
    times = [each.moment for each in ends if isinstance(each.moment, TimeOfDay)]
    if not {len(dates), len(times)} <= {0, 2}:
        raise WorkingError(f"'{written}' needs two ends of one kind, as in '24 June to 30 June'")
    if len({each.zone for each in ends if each.zone}) > 1:
        raise WorkingError(f"the ends of '{written}' are in different time zones")
    first, last = [timedelta(hours=each.hour, minutes=each.minute) for each in times] or [timedelta()] * 2
    gap = _days(*dates, written=written) + last - first if dates else (last - first) % timedelta(days=1)
    if gap < timedelta():
        raise WorkingError(f"'{written}' ends before it starts")
    value = evaluate("seconds / size", {"seconds": Decimal(gap.total_seconds()), "size": rate.unit.size})
    return Interval(value, ends[0].fact, ends[-1].fact)


def _quoted(wanted: Date | TimeOfDay, written: str, facts: Sequence[Fact]) -> _Quoted:
    """The moment as a fact gives it, so that a year which the model added counts for nothing."""
    for fact in facts:
        for text in (fact.quote, fact.date or ""):
            if found := next((each for each in moments_in(text) if _is_same(each, wanted)), None):
                zone = zone_after(text, found.end) if isinstance(found, TimeOfDay) else ""
                return _Quoted(found, fact.id, zone.strip(". ()"))
    raise WorkingError(f"no fact that it cites gives {written[wanted.start : wanted.end]} beyond doubt")


def _is_same(quoted: Date | TimeOfDay, wanted: Date | TimeOfDay) -> bool:
    if isinstance(quoted, Date) and isinstance(wanted, Date):
        is_clear = bool(quoted.day) and not quoted.either_order
        in_same_year = len({quoted.year, wanted.year} - {None}) < 2
        return is_clear and in_same_year and (quoted.month, quoted.day) == (wanted.month, wanted.day)
    if isinstance(quoted, TimeOfDay) and isinstance(wanted, TimeOfDay):
        return (quoted.hour, quoted.minute) == (wanted.hour, wanted.minute)
    return False


def _days(start: Date, end: Date, *, written: str) -> timedelta:
    wraps = (end.month, end.day or 0) < (start.month, start.day or 0)
    known = start.year or (end.year and end.year - wraps)
    gaps = set()
    for year in [known] if known else _TRIED_YEARS:
        with suppress(ValueError):  # There is no such day.
            last = datetime(end.year or year + wraps, end.month, end.day or 0)
            gaps.add(last - datetime(year, start.month, start.day or 0))
    if len(gaps) != 1 or (not (start.year and end.year) and max(gaps) > _LONGEST_WITHOUT_YEAR):
        raise WorkingError(f"the quotes do not settle how long '{written}' is: give it as an assumption")
    return gaps.pop()
