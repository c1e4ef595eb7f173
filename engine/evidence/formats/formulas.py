"""The results of plain formulas that a script wrote without them: arithmetic and sums within one sheet."""

import ast
import math
import operator
import re
from collections.abc import Callable
from decimal import ROUND_HALF_UP, Decimal
from statistics import fmean
from typing import Any

from openpyxl.utils.cell import coordinate_to_tuple

_PLAIN = re.compile(
    r"=(?:[A-Z]{1,3}\d{1,7}(?::[A-Z]{1,3}\d{1,7})?+(?![\w.])"
    r"|[A-Z]+\(|\d++(?:\.\d++)?+(?!\w)|[-+/(), ]|\*(?!\*)){1,200}+"
)
_OPERATORS: dict[type, Callable[..., float]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.USub: operator.neg,
    ast.UAdd: operator.pos,
}
_AGGREGATES: dict[str, Callable[[list[float]], float]] = {
    "SUM": math.fsum,
    "AVERAGE": fmean,
    "MIN": min,
    "MAX": max,
}
_MOST_STEPS = 2_000_000

Address = tuple[int, int]
"""Row and column."""


class Calculator:
    """A cell is a number, a formula still to be worked out, None for text, or NaN if nothing can use it."""

    def __init__(self, cells: dict[Address, float | str | None]) -> None:
        self._cells = cells
        self._steps = 0

    def result(self, address: Address) -> float | None:
        """None unless it is certain to be what a spreadsheet would show."""
        try:
            return self._number(address)
        except (ArithmeticError, KeyError, RecursionError, SyntaxError, ValueError):
            return None

    def _number(self, address: Address) -> float:
        content = self._cells.get(address, 0.0)
        if isinstance(content, str):
            self._cells[address] = math.nan  # So it stays if it fails, or leads back to itself.
            if not _PLAIN.fullmatch(formula := content.replace("$", "").upper()):
                raise ValueError(content)
            tree = ast.parse(formula[1:].strip().replace(":", "_"), mode="eval")
            content = self._cells[address] = self._value(tree.body)
        if content is None or not math.isfinite(content):
            raise ValueError(address)
        return content

    def _value(self, node: Any) -> float:
        match node:
            case ast.Constant(value=int() | float() as number):
                return float(number)
            case ast.Name(id=name) if "_" not in name:
                return self._number(coordinate_to_tuple(name))
            case ast.UnaryOp(op=sign, operand=operand):
                return _OPERATORS[type(sign)](self._value(operand))
            case ast.BinOp(left=left, op=sign, right=right):
                operands = self._value(left), self._value(right)
                result = _OPERATORS[type(sign)](*operands)
                cancels = isinstance(sign, ast.Add | ast.Sub) and abs(result) < 1e-15 * abs(operands[0])
                return 0.0 if cancels else result
            case ast.Call(func=ast.Name(id="ROUND"), args=[number, places]):
                unit = Decimal(1).scaleb(-int(self._value(places)))
                return float(Decimal(f"{self._value(number):.15g}").quantize(unit, ROUND_HALF_UP))
            case ast.Call(func=ast.Name(id=name), args=arguments):
                return _AGGREGATES[name]([number for each in arguments for number in self._numbers(each)])
        raise ValueError(node)

    def _numbers(self, node: ast.expr) -> list[float]:
        """A function passes over the text and the empty cells that it is pointed at."""
        if not isinstance(node, ast.Name):
            return [self._value(node)]
        corners = [coordinate_to_tuple(corner) for corner in node.id.split("_")]
        rows, columns = (range(min(ends), max(ends) + 1) for ends in zip(*corners, strict=True))
        if self._steps + len(rows) * len(columns) > _MOST_STEPS:
            raise OverflowError(node.id)
        self._steps += len(rows) * len(columns)
        addresses = ((row, column) for row in rows for column in columns)
        return [self._number(address) for address in addresses if self._cells.get(address) is not None]
