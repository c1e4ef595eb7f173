"""What a figure turns out to be. Each knows its span in the text."""

from dataclasses import dataclass
from decimal import Decimal

from engine.quantities.units import Dimension, Unit


@dataclass(frozen=True, slots=True)
class Quantity:
    start: int
    end: int
    text: str
    value: Decimal
    """In its own unit, with sign and scale applied: -1200000 for "-$1.2M", and 30 for "30%" or 三成."""
    unit: Unit | None = None
    scale: Decimal = Decimal(1)
    """What the digits were multiplied by: 1000000 for "1.2M", and 10000 for "3.5万"."""
    last_place: Decimal = Decimal(1)
    """What the last digit is worth: 1 in "480", and 100000 in "1.2 million"."""
    spelled: bool = False
    """True for a number in words or Chinese characters, which may be mere wording: "one of", 一起."""
    suffix: str = ""
    """Letters joined to the digits that are no known unit: the `rd` of "3rd", or the `m` of "5m"."""
    counted: str = ""
    """The plural noun or the measure word that follows, with its space: "12 seats", 12人."""
    alone: "Quantity | None" = None
    """For one end of a range that took its scale or unit from the other, as in "3-5万": it without them."""

    @property
    def dimension(self) -> Dimension | None:
        return self.unit.dimension if self.unit else None

    @property
    def currency(self) -> str | None:
        """An ISO code, or `¥` for yuan or yen. A bare `$` is taken for the US dollar."""
        return self.unit.name if self.unit and self.unit.dimension == "money" else None

    def to(self, unit: Unit | None) -> Decimal | None:
        """The value in `unit`, or None where no fixed ratio gives it: yen to dollars, months to weeks."""
        if self.unit is None or unit is None:
            return self.value if self.unit is unit else None
        return self.value * self.unit.size / unit.size if self.unit.converts_to(unit) else None


@dataclass(frozen=True, slots=True)
class Date:
    start: int
    end: int
    year: int | None
    month: int
    day: int | None
    either_order: bool
    """True for 02/03/2026, which is in March in London and in February in New York."""


@dataclass(frozen=True, slots=True)
class TimeOfDay:
    start: int
    end: int
    hour: int
    """Of 24."""
    minute: int
    hour_as_written: int
