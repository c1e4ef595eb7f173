"""Checking the sums that a text shows, such as "12 seats × $40 = $480"."""

import ast
import operator
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import pairwise, product

from engine.checks.meanings import Figure

_SIGNS = {
    "*": r"[×✕*·]|(?<![A-Za-z])(?:x|times)\b|乘以?",
    "/": r"[÷/]|\bdivided by\b|除以",
    "+": r"[+＋]|\bplus\b|加上?",
    "-": r"[-−–]|\bminus\b|减去?",
    "=": r"[=＝]|\bequals\b|等于",
    "~": r"≈|约等于|= ?(?:~|about\b|roughly\b|约)",
}
# Between two operands: the first one's noun ("seats", "/month", 台), brackets and one sign.
_LINKS = {
    sign: re.compile(rf"(?P<close>[^\n\0.,;:。，；：(=]{{0,24}}?)(?:{names})(?P<open>[ (]*)")
    for sign, names in reversed(_SIGNS.items())
}
_BRACKETED_WORKING = re.compile(r"[^\n\0.,;:。，；：(=]{0,24}\((?:= ?)?(?P<open>\(*)")
_OPERATIONS: dict[type[ast.operator], Callable[[float, float], float]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
}
_MOST_OPERANDS = 12
_ROUGHLY = 0.05


@dataclass(frozen=True)
class _Link:
    sign: str
    closes: int = 0
    opens: int = 0


def worked_out(text: str, figures: Sequence[Figure]) -> Iterator[tuple[Figure, Sequence[Figure]]]:
    """Each figure that the text derives correctly, with the operands that it is derived from."""
    text = text.replace("（", "(").replace("）", ")")
    links = [_link(text[left.end : right.start], left, right) for left, right in pairwise(figures)]
    for index, link in enumerate(links):
        if link is None or link.sign not in "=~":
            continue
        before = _length_of_sum(links[max(index - _MOST_OPERANDS, 0) : index][::-1])
        after = _length_of_sum(links[index + 1 : index + 1 + _MOST_OPERANDS])
        for answer, first, count in [(index + 1, index - before, before), (index, index + 1, after)]:
            result, operands = figures[answer], figures[first : first + count + 1]
            steps = [step for step in links[first : first + count] if step]
            if steps and _agrees(result, operands, steps, link.sign == "~"):
                yield result, operands


def _link(gap: str, left: Figure, right: Figure) -> _Link | None:
    if left.number is None or right.number is None:
        return None
    if _is_percentage(left) and gap.strip() == "of":
        return _Link("*")
    for sign, pattern in _LINKS.items():
        if match := pattern.fullmatch(gap):
            return _Link(sign, match["close"].count(")"), match["open"].count("("))
    return _Link("=") if _BRACKETED_WORKING.fullmatch(gap) else None


def _length_of_sum(links: Sequence[_Link | None]) -> int:
    return next((at for at, link in enumerate(links) if link is None or link.sign in "=~"), len(links))


def _agrees(result: Figure, operands: Sequence[Figure], steps: list[_Link], rough: bool) -> bool:
    for convert_operands, convert_result in product((False, True), repeat=2):
        claimed, number = _amount(result, convert_result), result.number or 0
        rounding = result.last_place / 2 * (claimed / number if number else 1)
        with suppress(ZeroDivisionError):
            value = _evaluate(_formula([_amount(item, convert_operands) for item in operands], steps))
            if abs(abs(value) - claimed) <= max(rounding, claimed * _ROUGHLY * rough) * (1 + 1e-9):
                return True
    return False


def _amount(figure: Figure, in_base_unit: bool) -> float:
    number = figure.number or 0
    if not in_base_unit or figure.measure is None:
        return number
    return number / 100 if _is_percentage(figure) else figure.measure[1]


def _is_percentage(figure: Figure) -> bool:
    return figure.measure is not None and figure.measure[0] == "percent"


def _formula(amounts: list[float], steps: list[_Link]) -> ast.expr:
    """The outermost brackets lie outside the gaps between operands, so they are put back here."""
    formula, depth, lowest = repr(amounts[0]), 0, 0
    for step, amount in zip(steps, amounts[1:], strict=True):
        opens = min(step.opens, 3)
        formula += f"{')' * step.closes}{step.sign}{'(' * opens}{amount!r}"
        lowest = min(lowest, depth - step.closes)
        depth += opens - step.closes
    return ast.parse("(" * -lowest + formula + ")" * (depth - lowest), mode="eval").body


def _evaluate(node: ast.expr) -> float:
    if isinstance(node, ast.BinOp):
        return _OPERATIONS[type(node.op)](_evaluate(node.left), _evaluate(node.right))
    return float(ast.literal_eval(node))
