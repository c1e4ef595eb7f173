"""Find an input in its quote: that very value, with its sign, scale, unit, currency and period."""

import csv
import re
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal

from engine.quantities import (
    Date,
    Quantity,
    Rate,
    TimeOfDay,
    Unit,
    find_figures,
    find_quantities,
    rate_beside,
    rate_named,
)
from engine.quantities.rates import rate_in_head
from engine.quantities.units import unit_pattern
from engine.records.evidence import Fact
from engine.records.workings import Span
from engine.workings.expression import WorkingError

_PERCENT = Decimal("0.01")
_BRACKETED = re.compile(r"[(（]([^()（）]{1,60})[)）]|(?:\bin |单位[:：])([^|(),]{1,30})")
_EFFORT = re.compile(rf"[ -]?(?:(?:[A-Za-z]+-|人)(?:{unit_pattern('time', 'calendar time')}|月)|quarters?\b)")
_NEGATIVE_CELL = re.compile(r"\s*\(\s*[\d.,]+\s*\)\s*%\s*|\s*\(\s*\D{0,3}[\d.,]+\s*%?\s*\)\s*")
_MOST_NAMED = 8
_NO_MOMENTS = ". For the time between two dates or clock times, give both as the value: '3 May to 9 May'"


@dataclass(frozen=True)
class Reading:
    """A figure, with what its sentence or its table says about it."""

    span: Span
    quantity: Quantity
    value: Decimal
    label: str
    """The unit that its row, column or heading gives it, such as "$ million"."""
    rate: str

    @property
    def unit(self) -> Unit | None:
        return self.quantity.unit or rate_named(self.label).unit

    @property
    def scale(self) -> Decimal:
        """What a header multiplies it by."""
        is_whole = self.quantity.scale != 1 or (self.unit and self.unit.dimension == "percent")
        return Decimal(1) if is_whole else rate_named(self.label).scale

    @property
    def period(self) -> Rate:
        return rate_named(self.rate or self.label)

    @property
    def text(self) -> str:
        """With all that says what it measures: "4300 单/秒", "$40 per seat", "每秒 5200 单"."""
        quantity = self.quantity
        label = self.label if self.scale != 1 or not (quantity.unit or quantity.counted) else ""
        rate = self.rate or ("" if label or not self.period.per else f"({self.label})")
        words = [quantity.text + quantity.counted * (not label), label]
        return " ".join(" ".join([rate, *words] if rate.startswith("每") else [*words, rate]).split())


def readings(fact: Fact) -> Iterator[Reading]:
    cells = _cells(fact.quote, fact)
    above = (fact.context or "").split(" > ")
    headers = [row for line in above if len(row := _cells(line, fact)) == len(cells) > 1]
    heading = [line for line in above if len(cells) > 1 and len(_cells(line, fact)) == 1]
    row_name = next((text for _, text in cells if text.strip()), "") if len(cells) > 1 else ""
    for column, (offset, text) in enumerate(cells):
        heads = [header[column][1] for header in headers]
        label = _label([row_name, *heads, *heading])
        rate = "" if rate_named(label).per else rate_in_head(" ".join(heads))
        for quantity in find_quantities(text):
            effort = None if quantity.unit else _EFFORT.match(text, quantity.end)
            is_loss = len(cells) > 1 and _NEGATIVE_CELL.fullmatch(text)
            yield Reading(
                (offset + quantity.start, offset + quantity.end), quantity,
                -abs(quantity.value) if is_loss else quantity.value,
                effort[0] if effort else "%" if is_loss and "%" in text else label,
                rate_beside(text, quantity.start, effort.end() if effort else quantity.end) or rate,
            )  # fmt: skip


def locate(value: Decimal, unit: str, fact: Fact, beside: str = "") -> list[Span]:
    """Each place that holds the figure. `beside` is other quoted text, which may give its scale."""
    found = list(readings(fact))
    around = f"{fact.context or ''}\n{beside}\n{fact.quote if '|' in fact.quote else ''}"
    if spans := [reading.span for reading in found if _holds(reading, value, rate_named(unit), around)]:
        return spans
    named = [reading.text for reading in found]
    has_moment = any(isinstance(each, Date | TimeOfDay) for each in find_figures(fact.quote))
    raise WorkingError(
        f"{fact.id} does not hold {value:f} in '{unit}'; it holds "
        f"{'; '.join(named[:_MOST_NAMED]) or 'no amount'}. Give the figure as quoted, with its sign, scale, "
        f"currency and period, and do any sum in the expression{_NO_MOMENTS * has_moment}"
    )


def _holds(reading: Reading, value: Decimal, declared: Rate, around: str) -> bool:
    own, unit, period = reading.unit, declared.unit, reading.period
    yearly = [each for each in period.per if each.name != "year"] == [] and not declared.per
    if (period.per and not set(period.per) <= set(declared.per) and not yearly) or (
        period.per_scale not in (1, declared.per_scale)
    ):
        return False
    claimed, stated = value * declared.scale, reading.value
    is_share = unit is not None and unit.dimension == "percent"
    if own and own.dimension == "percent":
        return stated == claimed if is_share else not unit and stated * _PERCENT == claimed
    if own and unit:
        if not own.converts_to(unit):
            return False
        claimed, stated = claimed * unit.size, stated * own.size
    elif own:
        return own.name == "year" and stated == claimed
    elif is_share:
        return stated == claimed * _PERCENT or (
            stated == claimed and bool(re.search("[%％]|(?i:percent)", around))
        )
    elif unit and unit.dimension == "money":
        named = [each for each in rate_named(around.replace("/", " ")).units if each.dimension == "money"]
        if reading.quantity.counted or (named and not any(map(unit.converts_to, named))):
            return False
    return any(stated * scale == claimed for scale in _scales(reading, around))


def _scales(reading: Reading, around: str) -> set[Decimal]:
    """Its own header's scale binds, unless it names exceptions. One that stands elsewhere may apply."""
    if reading.quantity.scale != 1:
        return {Decimal(1)}
    if reading.scale != 1:
        return {reading.scale, *([Decimal(1)] if "except" in reading.label else [])}
    elsewhere = {rate_named(phrase).scale for phrase in _unit_phrases(around)}
    return {Decimal(1), *elsewhere, *([Decimal(10**6)] if reading.quantity.suffix == "m" else [])}


def _unit_phrases(text: str) -> list[str]:
    """What may name a unit: "(in millions)", or a cell such as "$'000" or "£m"."""
    signs = re.findall(r"(?:^|(?<=[\s|]))\S{0,3}[$€£¥] ?(?:['’]?000|[mM]\b|million|bn)|^\s*%\s*$", text)
    spelled_out = [re.sub(r"(?<=[$€£¥ ])m$", "million", sign) for sign in signs]
    return [*spelled_out, *(re.sub(r"(?<=[$€£¥])m$", "million", a or b) for a, b in _BRACKETED.findall(text))]


def _label(labels: list[str]) -> str:
    phrases = [phrase for label in labels for phrase in _unit_phrases(label)]
    # "(Year 1)" and "in the year" name a time, and no unit.
    return next(
        (p for p in phrases if rate_named(p) != Rate() and not re.search(r"(?<!per )(?i:year)\b", p)), ""
    )


def _cells(row: str, fact: Fact) -> list[tuple[int, str]]:
    """Each cell with its offset. Text that is no table's row is one cell."""
    if row.lstrip().startswith("|"):
        return [(cell.start(), cell[0]) for cell in re.finditer(r"(?<=\|)(?:\\\||[^|])*(?=\||$)", row)]
    if not (fact.context and re.search(r"(?i)\.[ct]sv\b", fact.source)) or "\n" in row:
        return [(0, row)]
    cells, end = [], 0
    for text in next(csv.reader([row], delimiter=max("\t;,|", key=fact.context.count)), []):
        start = max(row.find(text, end), end)
        cells.append((start, text))
        end = start + len(text)
    return cells
