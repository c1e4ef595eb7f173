"""Read and compute an expression in decimals. Only what is listed here can run."""

import ast
import decimal
import operator
import warnings
from collections.abc import Callable, Mapping
from decimal import Decimal
from functools import lru_cache

FUNCTIONS = {
    "min": (2, 99),
    "max": (2, 99),
    "sum": (1, 99),
    "abs": (1, 1),
    "ceil": (1, 1),
    "floor": (1, 1),
    "round": (1, 2),
}
"""The fewest and the most arguments of each."""

_OPERATORS: dict[type[ast.operator], Callable[[Decimal, Decimal], Decimal]] = {
    ast.Add: operator.add, ast.Sub: operator.sub, ast.Mult: operator.mul, ast.Div: operator.truediv,
    ast.Pow: operator.pow,
}  # fmt: skip
_SIGNS = str.maketrans(
    {"×": "*", "÷": "/", "−": "-", "^": "**", "[": "", "]": "", "（": "(", "）": ")", "\n": " "}
)
_MOST_NODES = 400
_MOST_CHARACTERS = 1500
_LARGEST_EXPONENT = 600
_EXACT = decimal.Context(prec=40, Emax=40, Emin=-40)
# Fewer digits than are computed, so that 2 / 3 * 3 is 2 again before `ceil` sees it.
_KEPT = decimal.Context(prec=20)


class WorkingError(Exception):
    """A working that cannot be computed. The message tells its author how to mend it."""


@lru_cache(maxsize=1024)
def parse(expression: str) -> ast.expr:
    """The expression's tree, which is shared: do not change it."""
    allowed = f"names, numbers, + - * / **, brackets and {', '.join(FUNCTIONS)}"
    too_long = WorkingError("the expression is too long: split it into several workings")
    if len(expression) > _MOST_CHARACTERS:
        raise too_long
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(expression.translate(_SIGNS).strip(), mode="eval").body
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        raise WorkingError(f"the expression cannot be read: use only {allowed}") from None
    nodes = list(ast.walk(tree))
    if len(nodes) > _MOST_NODES:
        raise too_long
    if bad := next((node for node in nodes if isinstance(node, ast.expr) and not _is_allowed(node)), None):
        raise WorkingError(f"'{ast.unparse(bad)}' is not allowed: use only {allowed}")
    return tree


def _is_allowed(node: ast.expr) -> bool:
    match node:
        case ast.Call(func=ast.Name(id=name), keywords=[]) if name in FUNCTIONS:
            return FUNCTIONS[name][0] <= len(node.args) <= FUNCTIONS[name][1]
        case ast.Constant(value=int() | float() as number):
            return not isinstance(number, bool) and number < 10**30
        case ast.BinOp():
            return type(node.op) in _OPERATORS
    return isinstance(node, ast.Name) or (
        isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.USub | ast.UAdd)
    )


def operands(node: ast.expr) -> list[ast.expr]:
    if isinstance(node, ast.Call):
        return node.args
    return [child for child in ast.iter_child_nodes(node) if isinstance(child, ast.expr)]


def names_in(node: ast.expr) -> list[str]:
    """Each once, in reading order."""
    if isinstance(node, ast.Name):
        return [node.id]
    return list(dict.fromkeys(name for operand in operands(node) for name in names_in(operand)))


def evaluate(expression: str, values: Mapping[str, Decimal]) -> Decimal:
    try:
        with decimal.localcontext(_EXACT):
            value = _KEPT.plus(_value(parse(expression), values))
    except ZeroDivisionError:
        raise WorkingError("it divides by zero") from None
    except ArithmeticError:
        raise WorkingError("its result is too large, or is not a number") from None
    if not value.is_finite():
        raise WorkingError("it divides by zero")
    return value


def as_text(value: Decimal) -> str:
    """With no exponent, and no zeros that say nothing."""
    return f"{value.normalize(_EXACT):f}" if value else "0"


def _value(node: ast.expr, values: Mapping[str, Decimal]) -> Decimal:
    match node:
        case ast.Name():
            return values[node.id]
        case ast.BinOp():
            left, right = _value(node.left, values), _value(node.right, values)
            if isinstance(node.op, ast.Pow) and abs(right) > _LARGEST_EXPONENT:
                raise WorkingError(f"an exponent is above {_LARGEST_EXPONENT}")
            return _OPERATORS[type(node.op)](left, right)
        case ast.UnaryOp():
            return _value(node.operand, values) * (-1 if isinstance(node.op, ast.USub) else 1)
        case ast.Call(func=ast.Name(id=name)):
            return _call(name, [_value(argument, values) for argument in node.args])
    assert isinstance(node, ast.Constant)
    return Decimal(repr(node.value))


def _call(name: str, arguments: list[Decimal]) -> Decimal:
    match name:
        case "min":
            return min(arguments)
        case "max":
            return max(arguments)
        case "sum":
            return sum(arguments, Decimal(0))
        case "abs":
            return abs(arguments[0])
    rounding = {"ceil": decimal.ROUND_CEILING, "floor": decimal.ROUND_FLOOR, "round": decimal.ROUND_HALF_UP}
    places = int(arguments[1]) if len(arguments) > 1 else 0
    return _KEPT.plus(arguments[0]).quantize(Decimal(1).scaleb(-places), rounding[name])
