"""Checking the sums that a text shows, such as "12 seats × $40 = $480"."""

import ast
import operator
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import pairwise, product

from engine.checks.meanings import Figure, figures_in

_SIGNS = {
    "*": r"[×✕*·]|(?<![A-Za-z])(?:x|times)\b|乘以?",
    "/": r"[÷/]|\bdivided by\b|除以",
    "+": r"[+＋]|\bplus\b|加上?",
    "-": r"[-−–]|\bminus\b|减去?",
    "=": r"[=＝]|\b(?:equals|totals|makes|comes to)\b|等于|合计|共计",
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
_NEGATED = re.compile(r"(?:^|[(=:,+*/×-] ?|[a-z] )[-−]$")
_NEGATED_BRACKET = re.compile(_NEGATED.pattern.removesuffix("$") + r"\(+$")
_MOST_OPERANDS = 12
_ROUGHLY = 0.05
# Numbers that only name a period, and asides, which would otherwise pass for operands or break a sum in two.
_ASIDES = re.compile(
    r"(?i:\b(?:year|month|week|phase|tier)s? \d\b(?![.,]\d))|第 ?\d ?[年月周]|\([A-Za-z][A-Za-z -]{0,30}\)"
)
_SIGN = re.compile("|".join(_SIGNS[sign] for sign in "*+") + r"|[÷^]| [-−–/] |\b(?:minus|less|of)\b|减")
_OPEN_END = r"[+＋×÷^]|(?<!\*)\*(?!\*)| [-−–/] |\b(?:x|plus|minus|times)\b|[加减乘除]"
_CONVERSIONS = (3, 4, 5, 7, 8, 12, 24, 30, 36, 40, 52, 60, 365)
_PERIOD = re.compile(r"(?i:year|annual|quarter|month|week|day|hour|/ ?(?:mo|yr|h))|[年月周天时]")


@dataclass(frozen=True)
class _Link:
    sign: str
    closes: int = 0
    opens: int = 0
    bracketed: bool = False


@dataclass(frozen=True)
class _Sum:
    result: Figure
    operands: Sequence[Figure]
    steps: list[_Link]
    rough: bool
    signs: list[int]
    """Of each operand: -1 after a minus that subtracts nothing, as in "-5 + 8" or "3 - (-2)"."""
    negated: bool
    """Whether a minus stands before its opening bracket, as in "-(5 + 8)"."""


def worked_out(text: str, figures: Sequence[Figure]) -> Iterator[tuple[Figure, Sequence[Figure]]]:
    """Each figure that the text derives correctly, with the operands that it is derived from."""
    for _, readings in _equations(text, figures):
        yield from ((each.result, each.operands) for each in readings if _agrees(each))


def wrong_sums(text: str) -> list[str]:
    """The sums, as written, that no fair reading makes right. One that is partly in words is let be."""
    if not re.search(r"[=＝≈(（]|equals|totals|makes|comes to|等于|[合共]计", text):
        return []
    plain = _ASIDES.sub(lambda match: " " * len(match[0]), text)
    wrong = []
    # The "a year" of "$900 a year" is no operand.
    figures = [each for each in figures_in(plain) if not plain.startswith(("a ", "an "), each.start)]
    for link, readings in _equations(plain, figures):
        parts = [figure for each in readings for figure in (each.result, *each.operands)]
        start, end = min(part.start for part in parts), max(part.end for part in parts)
        if all(_is_whole(plain, each, link) for each in readings) and (
            _has_wrong_sign(plain, readings) or not _may_hold(plain[start : end + 12], readings)
        ):
            written = text[start:end]
            missing = written.count("(") - written.count(")")
            wrong.append(
                "-" * (readings[0].negated and missing < 0) + "(" * -missing + written + ")" * missing
            )
    return wrong


def _equations(text: str, figures: Sequence[Figure]) -> Iterator[tuple[_Link, list[_Sum]]]:
    """Each equals sign, with the sum on its left or its right, or both."""
    text = text.replace("（", "(").replace("）", ")")
    signs = [-1 if _NEGATED.search(text, max(f.start - 12, 0), f.start) else 1 for f in figures]
    links = [
        _link(text[left.end : right.start - (sign < 0)], left, right)
        for (left, right), sign in zip(pairwise(figures), signs[1:], strict=True)
    ]
    for index, link in enumerate(links):
        if link is None or link.sign not in "=~":
            continue
        before = _length_of_sum(links[max(index - _MOST_OPERANDS, 0) : index][::-1])
        after = _length_of_sum(links[index + 1 : index + 1 + _MOST_OPERANDS])
        readings = [
            _Sum(
                figures[answer],
                figures[first : first + count + 1],
                steps,
                link.sign == "~",
                signs[first : first + count + 1],
                bool(_NEGATED_BRACKET.search(text, max(figures[first].start - 12, 0), figures[first].start)),
            )
            for answer, first, count in [(index + 1, index - before, before), (index, index + 1, after)]
            if (steps := [step for step in links[first : first + count] if step])
        ]
        if readings:
            yield link, readings


def _is_whole(text: str, claim: _Sum, equals: _Link) -> bool:
    """Whether every term is a figure, and every sign surely one: "3-5" is a range, and "24/7" no fraction."""
    parts = sorted([claim.result, *claim.operands])
    gaps = [text[left.end : right.start] for left, right in pairwise(parts)]
    before, after = text[: parts[0].start][-40:], text[parts[-1].end :][:40]
    signs = [len(_SIGN.findall(gap)) for gap in gaps]
    if re.search(rf"\S.*(?:{_OPEN_END})[ (A-Za-z]{{0,12}}$", before[: -1 if claim.signs[0] < 0 else None]):
        return False
    if re.match(r"[ )]*(?:[-−–+＋×*^]|(?:x|plus|minus|times)\b)", after) or "**" in "".join(gaps):
        return False
    if equals.bracketed and not (
        after.startswith((")", "）")) and all(step.sign in "+*" for step in claim.steps)
    ):
        return False
    unsure = any(gap in ("-", "–", "/") for gap in gaps) and not any(gap.strip() in "=＝" for gap in gaps)
    return max(signs) <= 1 and sum(signs) <= len(claim.steps) and not unsure


def _has_wrong_sign(text: str, readings: list[_Sum]) -> bool:
    """Only of a result that ends its clause: words may carry the sign, as in "9 - 12 = 3 days short"."""
    claim, result = readings[0], readings[0].result
    stated = re.search(r"[=＝] ?([-−]?)$", text[max(result.start - 3, 0) : result.start])
    if len(readings) > 1 or not stated or not re.match(r"[.;。；]|$", text[result.end :]):
        return False
    if not text[result.start].isalnum() and re.search("[-−(]", text[result.start : result.end]):
        return False
    values = list(_values(claim))
    return bool(values) and all(value > 1e-9 if stated[1] else value < -1e-9 for value in values)


def _may_hold(text: str, readings: list[_Sum]) -> bool:
    if len(readings) == 2:
        right = next(_values(readings[1]), 0)
        if any(abs(left - right) <= abs(right) / 200 for left in _values(readings[0])):
            return True
    return any(_agrees(each) or _loosely_agrees(text, each) for each in readings)


def _loosely_agrees(text: str, claim: _Sum) -> bool:
    """Rounded to fewer digits, or with a step that prose leaves unsaid: a period, a scale, a rate."""
    claimed, kinds = claim.result.number or 0, {part.measure[0] for part in claim.operands if part.measure}
    digits = f"{claimed:.0f}"
    zeros = 10 ** (len(digits) - len(digits.rstrip("0"))) if claimed >= 100 else 0
    slack = max(claim.result.last_place, min(zeros / 2, claimed * _ROUGHLY))
    rounded_terms = sum(part.last_place / 2 for part in claim.operands if part.last_place > 1)
    slack = max(slack, min(slack + rounded_terms, claimed * _ROUGHLY))
    factors = [1.0]
    if len({period.lower() for period in _PERIOD.findall(text)}) > 1:
        factors += [each for factor in _CONVERSIONS for each in (factor, 1 / factor)]
    if re.search(r"(?:per|/|每) ?(?:1[,0kKM]|[kKM]\b|thousand|million|[千万百])", text):
        factors += [1e-3, 1e-4, 1e-6]
    values = [abs(value) * factor for value in _values(claim) for factor in factors]
    if len(claim.operands) == 2 and _is_percentage(claim.operands[1]) and claim.steps[0].sign in "+-":
        change = (claim.operands[1].number or 0) / 100 * (1 if claim.steps[0].sign == "+" else -1)
        values.append((claim.operands[0].number or 0) * (1 + change))
    stated = claim.result.measure[0] if claim.result.measure else None
    converted = stated not in (None, "percent") and kinds - {"percent"} and stated not in kinds
    return bool(converted) or any(abs(value - claimed) < slack for value in values)


def _values(claim: _Sum) -> Iterator[float]:
    """With the operands as written, with only percentages converted, and in their base units."""
    for converts in (lambda _: False, _is_percentage, lambda _: True):
        with suppress(ZeroDivisionError):
            amounts = [
                _amount(item, converts(item)) * sign
                for item, sign in zip(claim.operands, claim.signs, strict=True)
            ]
            yield _evaluate(_formula(amounts, claim.steps, claim.negated))


def _link(gap: str, left: Figure, right: Figure) -> _Link | None:
    if left.number is None or right.number is None:
        return None
    if _is_percentage(left) and gap.strip() == "of":
        return _Link("*")
    for sign, pattern in _LINKS.items():
        if match := pattern.fullmatch(gap):
            return _Link(sign, match["close"].count(")"), match["open"].count("("))
    return _Link("=", bracketed=True) if _BRACKETED_WORKING.fullmatch(gap) else None


def _length_of_sum(links: Sequence[_Link | None]) -> int:
    return next((at for at, link in enumerate(links) if link is None or link.sign in "=~"), len(links))


def _agrees(claim: _Sum) -> bool:
    result = claim.result
    for value, convert_result in product(_values(claim), (False, True)):
        claimed, number = _amount(result, convert_result), result.number or 0
        rounding = result.last_place / 2 * (claimed / number if number else 1)
        if abs(abs(value) - claimed) <= max(rounding, claimed * _ROUGHLY * claim.rough) * (1 + 1e-9):
            return True
    return False


def _amount(figure: Figure, in_base_unit: bool) -> float:
    number = figure.number or 0
    if not in_base_unit or figure.measure is None:
        return number
    return number / 100 if _is_percentage(figure) else figure.measure[1]


def _is_percentage(figure: Figure) -> bool:
    return figure.measure is not None and figure.measure[0] == "percent"


def _formula(amounts: list[float], steps: list[_Link], negated: bool) -> ast.expr:
    """The outermost brackets lie outside the gaps between operands, so they are put back here."""
    formula, depth, lowest = repr(amounts[0]), 0, 0
    for step, amount in zip(steps, amounts[1:], strict=True):
        opens = min(step.opens, 3)
        formula += f"{')' * step.closes}{step.sign}{'(' * opens}{amount!r}"
        lowest = min(lowest, depth - step.closes)
        depth += opens - step.closes
    sign = "-1 * " if negated and lowest else ""
    return ast.parse(sign + "(" * -lowest + formula + ")" * (depth - lowest), mode="eval").body


def _evaluate(node: ast.expr) -> float:
    if isinstance(node, ast.BinOp):
        return _OPERATIONS[type(node.op)](_evaluate(node.left), _evaluate(node.right))
    return float(ast.literal_eval(node))
