"""Set a need against its limit. Each is a quoted figure or a working, or both are dates or times of day."""

import re
from collections.abc import Iterator
from decimal import Decimal
from fractions import Fraction
from typing import NamedTuple, get_args

from engine.quantities import Date, TimeOfDay, find_figures, rate_named
from engine.quantities.units import Physical
from engine.records.evidence import Fact
from engine.records.workings import Working
from engine.workings.binding import Reading, readings
from engine.workings.expression import WorkingError
from engine.workings.measures import measure_of
from engine.workings.prose import shown

_ZONE = re.compile(r"\.? ?\(?(?:(?:UTC|GMT)(?:[-+]\d+)?|[A-Z]{1,3}T)\b\)?|Z\b|(?<=:\d\d:\d\d)[-+]\d\d:?\d\d")


class Amount(NamedTuple):
    value: Decimal
    unit: str
    text: str
    fact: str | None = None
    working: str | None = None
    bare: bool = False
    """True for a number with no word after it, such as a cell."""

    @classmethod
    def of(cls, working: Working) -> "Amount":
        return cls(
            Decimal(working.value), working.unit, shown(working.value, working.unit), working=working.id
        )


class Moment(NamedTuple):
    """A quoted date or time of day."""

    value: int
    """Larger for a later one."""
    unit: str
    """What it is counted from. Only moments that share it have an order."""
    text: str
    fact: str
    cycle: int | None = None
    """After how much it comes round again: a date with no year does, and so does a time of day."""
    working: None = None


def comparable_in(fact: Fact) -> dict[str, Amount | Moment]:
    """A fact's figures, by the id that selects each, such as "F7: 4 weeks"."""
    found: list[Amount | Moment] = [*_amounts(fact), *_moments(fact)]
    return {f"{fact.id}: {each.text}": each for each in found}


def _amounts(fact: Fact) -> Iterator[Amount]:
    found = list(readings(fact))
    rates = " ".join(reading.rate for reading in found)
    for reading in found:
        if not _is_wording(reading, fact.quote, rates):
            per = [f"per {reading.period.per_scale}", *(f"per {unit.name}" for unit in reading.period.per)]
            unit = " ".join([reading.unit.name if reading.unit else "", *per])
            bare = not (reading.quantity.suffix or re.match(r" ?[\w°]", fact.quote[reading.span[1] :]))
            yield Amount(reading.value * reading.scale, unit, reading.text, fact.id, bare=bare)


def _is_wording(reading: Reading, quote: str, rates: str) -> bool:
    """An ordinal, the "a month" of a rate, or a small number in words that counts nothing, as in a name."""
    quantity = reading.quantity
    if quantity.suffix in ("st", "nd", "rd", "th") or quote[: reading.span[0]].rstrip().endswith("第"):
        return not (quantity.unit and quantity.unit.name == "day")  # 第30天生效 is a wait of 30 days.
    measures = quantity.unit or quantity.value >= 100 or (quantity.counted and quantity.value > 1)
    return quantity.spelled and (not measures or quantity.text in rates)


def _moments(fact: Fact) -> Iterator[Moment]:
    """Those that can be read in one way only, unlike 02/03/2026, or a 3:00 that may be in the afternoon."""
    for each in find_figures(fact.quote):
        text = " ".join(fact.quote[each.start : each.end].removesuffix("T").split())
        if isinstance(each, Date) and each.day and not each.either_order:
            day = ((each.year or 0) * 12 + each.month) * 31 + each.day
            yield Moment(day, "date" if each.year else "day", text, fact.id, None if each.year else 12 * 31)
        elif isinstance(each, TimeOfDay) and (each.hour > 12 or text[0] == "0" or text[-1] in "mM"):
            zone = zone_after(fact.quote, each.end)
            yield Moment(each.hour * 60 + each.minute, zone.strip(". ()"), text + zone, fact.id, 24 * 60)


def zone_after(text: str, position: int) -> str:
    return found[0] if (found := _ZONE.match(text, position)) else ""


def margin(need: Amount | Moment, limit: Amount | Moment) -> Fraction:
    """Positive where the need is the larger, or the later."""
    if isinstance(need, Moment) and isinstance(limit, Moment):
        # 20 December may well come before 15 January, and 23:00 before 06:00.
        if need.unit != limit.unit or (need.cycle and abs(need.value - limit.value) * 2 >= need.cycle):
            raise WorkingError(f"the quotes do not show whether {need.text} comes before {limit.text}")
        return Fraction(need.value - limit.value)
    if isinstance(need, Amount) and isinstance(limit, Amount):
        need, limit = _in_unit_of(need, limit), _in_unit_of(limit, need)
        if _are_alike(need, limit):
            first, second = (Fraction(each.value) * measure_of(each.unit).size for each in (need, limit))
            return first - second
    raise WorkingError(f"{need.text} and {limit.text} are not in the same unit")


def _in_unit_of(amount: Amount, other: Amount) -> Amount:
    """A log of readings often leaves its unit to a column's name, such as `temp_c`."""
    unit = rate_named(other.unit).unit
    if amount.bare and not rate_named(amount.unit).unit and unit and unit.dimension in get_args(Physical):
        return amount._replace(unit=f"{unit.name} {amount.unit}")
    return amount


def _are_alike(need: Amount, limit: Amount) -> bool:
    rates = rate_named(need.unit), rate_named(limit.unit)
    units = [rate.unit for rate in rates if rate.unit]
    periods = [{unit.dimension for unit in rate.per} for rate in rates]
    yearly = all(unit.name == "year" for rate in rates for unit in rate.per)
    converts = not units or (len(units) == 2 and units[0].converts_to(units[1]))
    return converts and (periods[0] == periods[1] or yearly)
