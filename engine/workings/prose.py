"""Workings in sentences. A text holds `{name}`, and code fills in the value that is current."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from decimal import ROUND_HALF_UP, Context, Decimal
from typing import Any

from engine.quantities import Quantity, find_quantities, rate_beside, rate_named
from engine.quantities.units import CURRENCY_SIGN
from engine.records.evidence import Fact
from engine.records.workings import FigureLink, Working
from engine.workings.expression import as_text

_PLACEHOLDER = re.compile(rf"(?P<sign>{CURRENCY_SIGN} ?)?\{{\{{?(?P<name>[^\W\d]\w*)\}}\}}?")
_SIGNS = {"USD": "$", "EUR": "€", "GBP": "£", "¥": "¥"}
_PER = re.compile(r" ?(?:[/每]|\bper\b(?! ?cent)).*")
_HAN = re.compile("[一-鿿]")
_MOST_ROUNDING = Decimal("0.01")


def shown(value: str | Decimal, unit: str) -> str:
    """Rounded for a reader, with its whole unit: "$722,391", "$40 per seat", "9 weeks", "12 万元"."""
    amount, rest = _parts(Decimal(value), unit)
    return amount + rest


def _parts(value: Decimal, unit: str) -> tuple[str, str]:
    """The amount, with a currency or a percent sign, and the rest of the unit."""
    rate = rate_named(unit)
    per = _PER.search(unit)
    rest = per[0] if per else ""
    if rate.unit and rate.unit.dimension == "money":
        if _HAN.search(name := unit.removesuffix(rest).strip()):
            return f"{_digits(value, 2 if rate.scale == 1 else 4)} {name}", rest
        amount = abs(value * rate.scale)
        digits = _digits(amount, 0 if amount >= 1000 else 2)
        cents = digits + "0" if re.search(r"\.\d$", digits) else digits
        return f"{'-' * (value < 0)}{_SIGNS.get(rate.unit.name, rate.unit.name + ' ')}{cents}", rest
    if rate.unit and rate.unit.name == "%":
        return f"{_digits(value, 2)}%", rest
    # "2 月" would be February.
    return _digits(value, 2), " 个月" if unit == "月" else f" {unit}" if unit.strip("1-") else ""


def _digits(value: Decimal, places: int) -> str:
    places = max(places, 2 - value.adjusted()) if 0 < abs(value) < 1 else places
    rounded = value.quantize(Decimal(1).scaleb(-places), ROUND_HALF_UP, Context(prec=100))
    return f"{Decimal(as_text(rounded)):,f}"


def placeholders(text: str) -> list[str]:
    return [match["name"] for match in _PLACEHOLDER.finditer(text)]


def filled(text: str, workings: Mapping[str, Working]) -> str:
    """With each placeholder of these workings replaced. A unit that its author wrote out is not doubled."""

    def value(match: re.Match[str]) -> str:
        if not (working := workings.get(match["name"])):
            return match[0]
        amount, rest = _parts(Decimal(working.value), working.unit)
        after, rate = text[match.end() :], rate_named(working.unit)
        written = next((each for each in find_quantities(f"1{after[:30]}") if each.start == 0), None)
        if written and (written.unit == rate.unit if written.unit else written.scale != 1):
            sign = "" if written.unit else match["sign"] or ""
            places = 2 if written.scale == 1 else 4
            return sign + _digits(Decimal(working.value) * rate.scale / written.scale, places)
        if rate.per and rate_named(rate_beside(text, *match.span())).per == rate.per:
            rest = _PER.sub("", rest)
        return amount if after.lstrip().startswith(rest.strip()) else amount + rest

    return _PLACEHOLDER.sub(value, text)


def tied(text: str, workings: Mapping[str, Working], facts: Sequence[Fact]) -> str:
    """With a placeholder for each figure that gives the value of one of these workings and is not quoted."""
    for figure in reversed(find_quantities(text)):
        name = next((name for name, each in workings.items() if _states(figure, each)), None)
        if name and not _quoted(figure, facts, ""):
            text = f"{text[: figure.start]}{{{name}}}{text[figure.end :]}"
    return text


def links(where: str, text: str, workings: Sequence[Working], facts: Sequence[Fact]) -> Iterator[FigureLink]:
    """The origin of each figure that has one. Earlier workings and facts are preferred."""
    for figure in {each.text: each for each in find_quantities(text) if not each.spelled}.values():
        working = next((each for each in workings if _states(figure, each)), None)
        quote = _quoted(figure, facts, where)
        if working and not (quote and len(working.inputs) == 1):
            yield FigureLink(where=where, figure=figure.text, working=working.id)
        elif quote:
            yield quote


def _states(figure: Quantity, working: Working) -> bool:
    """Whether the figure is the working's value, exactly or rounded by at most a hundredth."""
    rate = rate_named(working.unit)
    if figure.spelled or (not figure.unit and not figure.counted and abs(figure.value) < 100):
        return False
    stated, value = figure.to(rate.unit), Decimal(working.value) * rate.scale
    place = Decimal(1).scaleb(int(figure.value.normalize().as_tuple().exponent))
    return stated is not None and abs(stated - value) <= min(place / 2, abs(value) * _MOST_ROUNDING)


def _quoted(figure: Quantity, facts: Sequence[Fact], where: str) -> FigureLink | None:
    if not figure.unit and not figure.counted and abs(figure.value) < 100:
        return None
    for fact in facts:
        for quoted in find_quantities(fact.quote):
            if figure.value == (quoted.to(figure.unit) if quoted.unit else quoted.value):
                return FigureLink(
                    where=where, figure=figure.text, fact=fact.id, span=(quoted.start, quoted.end)
                )
    return None


def rewritten(value: Any, change: Callable[[str], str]) -> Any:
    """A JSON value with `change` applied to each string."""
    if isinstance(value, dict):
        return {key: rewritten(item, change) for key, item in value.items()}
    if isinstance(value, list):
        return [rewritten(item, change) for item in value]
    return change(value) if isinstance(value, str) else value
