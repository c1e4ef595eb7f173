"""Set a need against its limit. Each is a quoted figure or a working."""

from decimal import Decimal
from fractions import Fraction
from typing import NamedTuple

from engine.quantities import rate_named
from engine.records.evidence import Fact
from engine.records.workings import Working
from engine.workings.binding import readings
from engine.workings.expression import WorkingError
from engine.workings.measures import measure_of
from engine.workings.prose import shown


class Amount(NamedTuple):
    value: Decimal
    unit: str
    text: str
    fact: str | None = None
    working: str | None = None

    @classmethod
    def of(cls, working: Working) -> "Amount":
        return cls(
            Decimal(working.value), working.unit, shown(working.value, working.unit), working=working.id
        )


def amounts_in(fact: Fact) -> dict[str, Amount]:
    """A fact's figures, by the id that selects each, such as "F7: 4 weeks"."""
    found = {}
    for reading in readings(fact):
        quantity = reading.quantity
        if reading.unit or not quantity.spelled or quantity.value > 1:
            per = [f"per {reading.period.per_scale}", *(f"per {unit.name}" for unit in reading.period.per)]
            unit = " ".join([reading.unit.name if reading.unit else "", *per])
            text = " ".join(quantity.text.split())
            whole = " ".join(
                filter(None, [text, "" if quantity.unit else reading.label.strip(), reading.rate])
            )
            found[f"{fact.id}: {text}"] = Amount(reading.value * reading.scale, unit, whole, fact.id)
    return found


def margin(need: Amount, limit: Amount) -> Fraction:
    """Positive where the need is the larger."""
    first, second = measure_of(need.unit), measure_of(limit.unit)
    rates = rate_named(need.unit), rate_named(limit.unit)
    units = [rate.unit for rate in rates if rate.unit]
    alike = len(units) == 2 and units[0].converts_to(units[1])
    periods = [{(unit.dimension, unit.name == "year") for unit in rate.per} for rate in rates]
    same_period = {d for d, _ in periods[0]} == {d for d, _ in periods[1]} or all(
        y for p in periods for _, y in p
    )
    if not ((alike or not units) and same_period):
        raise WorkingError(f"{need.text} and {limit.text} are not in the same unit: convert one in a working")
    return Fraction(need.value) * first.size - Fraction(limit.value) * second.size
