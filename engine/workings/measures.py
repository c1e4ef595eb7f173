"""Follow units through an expression.

A bare number n is read as a conversion: one whole, counted in units of 1/n. So 12 turns years into months and
100 a share into a percentage, while a number that converts nothing leaves the units wrong, and is refused.
"""

import ast
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache, reduce

from engine.quantities import Unit, rate_named
from engine.workings.expression import WorkingError, operands

_CALENDAR = "calendar time"
# Conventions that link kinds of time, which no fixed ratio does.
_CONVENTIONS = {
    5: "working days per week", 30: "days per month", 52: "weeks per year", 365: "days per year",
    730: "hours per month", 8760: "hours per year",
}  # fmt: skip


@dataclass(frozen=True)
class Measure:
    powers: frozenset[tuple[str, int]] = frozenset()
    """Of each currency and dimension."""
    size: Fraction = Fraction(1)

    def __mul__(self, other: "Measure") -> "Measure":
        powers = Counter(dict(self.powers))
        powers.update(dict(other.powers))
        return Measure(frozenset(item for item in powers.items() if item[1]), self.size * other.size)

    def __pow__(self, exponent: int) -> "Measure":
        return Measure(
            frozenset((name, n * exponent) for name, n in self.powers if exponent), self.size**exponent
        )

    def yearless(self) -> "Measure":
        """As accounts have it, an amount a year may stand for one year's amount. A monthly one may not."""
        return Measure(frozenset(item for item in self.powers if item[0] != _CALENDAR), self.size)


PLAIN = Measure()


@lru_cache(maxsize=1024)
def measure_of(unit: str) -> Measure:
    rate = rate_named(unit)
    parts = [*map(_measure, rate.units), *(_measure(each) ** -1 for each in rate.per)]
    return reduce(Measure.__mul__, parts, Measure(size=Fraction(rate.scale) / Fraction(rate.per_scale)))


def _measure(unit: Unit) -> Measure:
    if unit.dimension == "percent":
        return Measure(size=Fraction(1, 100))
    name = unit.name if unit.dimension == "money" else unit.dimension
    return Measure(frozenset([(name, 1)]), Fraction(unit.size) / (12 if name == _CALENDAR else 1))


def check_units(tree: ast.expr, units: Mapping[str, str], result: str) -> None:
    """Refuse an expression that does not come out in `result`, given the unit of each name."""
    found, wanted = _measures(tree, units), measure_of(result).yearless()
    if wanted not in found:
        raise WorkingError(
            f"{_described(tree, units)} does not come out in '{result}': {_remedy(found, {wanted})}"
        )


def _measures(node: ast.expr, units: Mapping[str, str]) -> set[Measure]:
    """What the node may be measured in: a bare number can be read in more than one way."""
    match node:
        case ast.Name():
            return {measure_of(units[node.id]).yearless()}
        case ast.Constant(value=int() | float() as number) if number:
            convention = [measure_of(_CONVENTIONS[int(number)]).yearless()] if number in _CONVENTIONS else []
            return {Measure(size=1 / Fraction(repr(number))), *convention}
        case ast.Constant():
            return {PLAIN}
        case ast.BinOp(op=ast.Pow()):
            return _power(node, units)
        case ast.BinOp(op=ast.Mult() | ast.Div()):
            left, right = _measures(node.left, units), _measures(node.right, units)
            divides = isinstance(node.op, ast.Div)
            if (
                divides
                and isinstance(node.right, ast.Constant)
                and node.right.value in (2, _terms(node.left))
            ):
                right.add(PLAIN)  # A half, or a mean.
            return {a * b ** (-1 if divides else 1) for a in left for b in right}
        case ast.Call(func=ast.Name(id="round")):
            return _measures(node.args[0], units)
    return _shared(operands(node), units)


def _shared(terms: list[ast.expr], units: Mapping[str, str]) -> set[Measure]:
    """Terms that are added or compared are measured alike. 0 suits any unit, and 1 any unit of time."""
    first, *others = [term for term in terms if not _is(term, 0)] or terms
    times = {measure_of(unit).yearless() for unit in ("", "hour", "day", "working day", "week", "month")}
    shared = times if _is(first, 1) and others else _measures(first, units)
    for term in others:
        own = times if _is(term, 1) else _measures(term, units)
        if not shared & own:
            raise WorkingError(
                f"{_described(first, units)} and {_described(term, units)} are not in the same unit: "
                + _remedy(own, shared)
            )
        shared = shared & own
    return shared


def _power(node: ast.BinOp, units: Mapping[str, str]) -> set[Measure]:
    base = _measures(node.left, units)
    if PLAIN in base:
        return {PLAIN}
    if (
        isinstance(node.right, ast.Constant)
        and node.right.value in (2, 3)
        and not isinstance(node.left, ast.Constant)
    ):
        return {measure ** (2 if node.right.value == 2 else 3) for measure in base}
    raise WorkingError(
        f"{_described(node.left, units)} is raised to a power, so it must be a plain ratio of inputs"
    )


def _is(node: ast.expr, number: int) -> bool:
    return isinstance(node, ast.Constant) and node.value == number


def _terms(node: ast.expr) -> int:
    match node:
        case ast.BinOp(op=ast.Add() | ast.Sub()) | ast.Call(func=ast.Name(id="sum")):
            return sum(map(_terms, operands(node)))
    return 1


def _described(node: ast.expr, units: Mapping[str, str]) -> str:
    names = dict.fromkeys(
        each.id for each in ast.walk(node) if isinstance(each, ast.Name) and each.id in units
    )
    given = ", ".join(f"{name} in '{units[name]}'" for name in names)
    return f"'{ast.unparse(node)}'" + (f" (with {given})" if given else "")


def _remedy(found: Iterable[Measure], wanted: Iterable[Measure]) -> str:
    ratios = [a.size / b.size for a in found for b in wanted if a.powers == b.powers]
    bare = "A bare number may only convert units: make any other an input"
    if not ratios:
        return f"correct the units, or convert with an input that holds the rate, such as USD per EUR. {bare}"
    ratio = min(ratios, key=lambda each: (max(each, 1 / each), each))
    step = f"multiplying by {float(ratio):.10g}" if ratio > 1 else f"dividing by {float(1 / ratio):.10g}"
    return (
        f"as the units stand, it needs {step}, or an input for the period or amount that is missing. {bare}"
    )
