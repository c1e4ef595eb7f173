"""Workings as a reader meets them: formulas in words and figures, and each option's total by line item."""

import ast
import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal

from engine.quantities import rate_named
from engine.records.workings import Working, WorkingInput
from engine.render.labels import Labels
from engine.workings import leader, parse, shown
from engine.workings.expression import evaluate

_SIGNS = {" ** ": " ^ ", " * ": " × ", " / ": " ÷ ", " - ": " − "}


@dataclass(frozen=True)
class LineItem:
    label: str
    amount: str
    working: str
    """Its own working, or else the total's."""
    fact: str | None = None
    """Set when the amount is quoted as it stands."""
    assumed: bool = False


@dataclass(frozen=True)
class Costed:
    option: str
    total: Working
    items: list[LineItem]
    """They add up to the total."""
    standing: str
    """How it compares with the best total; empty when the totals cannot be ranked."""
    assumptions: int
    """How many of the inputs behind it no source gives."""

    @property
    def amount(self) -> str:
        return amount(self.total)

    def notes(self, t: Labels) -> list[str]:
        assumed = t.ngettext("rests on {count} assumption", "rests on {count} assumptions", self.assumptions)
        return [note for note in (self.total.label, self.standing, assumed * bool(self.assumptions)) if note]


def amount(figure: Working | WorkingInput) -> str:
    return shown(figure.value, figure.unit)


def as_counted(figure: Working | WorkingInput) -> str:
    """In the scale in which a sum counts it: "6 USD million", where `amount` has "$6,000,000"."""
    number, usual = f"{Decimal(figure.value):,f}", amount(figure)
    is_rescaled = rate_named(figure.unit).scale != 1 and not usual.endswith(figure.unit)
    return f"{number} {figure.unit}" if is_rescaled else usual


def spoken(name: str) -> str:
    return name.replace("_", " ").strip()


def formula(working: Working) -> str:
    """`seats × price per seat × 12`."""
    return _written(parse(working.expression), {given.name: spoken(given.name) for given in working.inputs})


def arithmetic(working: Working) -> str:
    """`120 × 40.5 × 12`, unrounded, so that a calculator gives the same."""
    numbers = {given.name: Decimal(given.value) for given in working.inputs}
    words = {name: f"({number:,f})" if number < 0 else f"{number:,f}" for name, number in numbers.items()}
    steps = _written(parse(working.expression), words)
    return steps if as_counted(working) == amount(working) else f"{steps} = {as_counted(working)}"


def _written(node: ast.expr, words: dict[str, str]) -> str:
    text = ast.unparse(node)
    for sign, printed in _SIGNS.items():
        text = text.replace(sign, printed)
    # A semicolon parts arguments, since a figure may hold commas.
    return re.sub(r"\b[^\W\d]\w*\b(?!\()", lambda name: words.get(name[0], name[0]), text.replace(",", ";"))


def costed(workings: Sequence[Working], ruled_out: Collection[str], t: Labels) -> list[Costed]:
    best, by_id = leader(workings, ruled_out), {working.id: working for working in workings}

    def standing(total: Working) -> str:
        if total.option in ruled_out:
            return t.gettext("fails a must-have")
        if best is None:
            return ""
        if total.id == best.id:
            return t.gettext("lowest") if best.total == "cost" else t.gettext("highest")
        gap = shown(abs(Decimal(total.value) - Decimal(best.value)), total.unit)
        return t.gettext("{gap} more", gap=gap) if best.total == "cost" else t.gettext("{gap} less", gap=gap)

    assumed: dict[str, set[str]] = {}
    for working in workings:
        behind = (assumed[i.working] if i.working else {i.name} for i in working.inputs if not i.fact)
        assumed[working.id] = set().union(*behind)
    return [
        Costed(total.option, total, line_items(total, by_id), standing(total), len(assumed[total.id]))
        for total in workings
        if total.total and total.option
    ]


def side_by_side(options: Sequence[Costed]) -> list[tuple[str, list[list[LineItem]]]]:
    """A row for each label, with each option's items of that label. Empty when no total is a sum."""
    if all(len(option.items) == 1 for option in options):
        return []
    labels = {item.label.casefold(): item.label for option in options for item in option.items}
    return [
        (label, [[item for item in option.items if item.label.casefold() == key] for option in options])
        for key, label in labels.items()
    ]


def line_items(total: Working, by_id: Mapping[str, Working]) -> list[LineItem]:
    inputs = {given.name: given for given in total.inputs}
    values = {name: Decimal(given.value) for name, given in inputs.items()}
    items = []
    for sign, term in _addends(parse(total.expression)):
        given = inputs.get(term.id) if isinstance(term, ast.Name) else None
        own = by_id.get(given.working or "") if given else None
        label = own.label if own else _written(term, {name: spoken(name) for name in inputs})
        value = shown(sign * evaluate(ast.unparse(term), values), total.unit)
        fact = given.fact if given else None
        assumed = given is not None and not (own or fact)
        items.append(LineItem(label[:1].upper() + label[1:], value, (own or total).id, fact, assumed))
    return items


def _addends(node: ast.expr, sign: int = 1) -> Iterator[tuple[int, ast.expr]]:
    match node:
        case ast.BinOp(op=ast.Add() | ast.Sub()):
            yield from _addends(node.left, sign)
            yield from _addends(node.right, -sign if isinstance(node.op, ast.Sub) else sign)
        case ast.Call(func=ast.Name(id="sum")):
            for argument in node.args:
                yield from _addends(argument, sign)
        case _:
            yield sign, node
