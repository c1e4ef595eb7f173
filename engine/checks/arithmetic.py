"""Checking the sums that a text shows, such as "12 seats × $40 = $480"."""

import ast
import math
import operator
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from itertools import combinations, product

from engine.checks.equations import EQUALS, SAYS, Link, Sum, equations, is_whole, kind_of
from engine.checks.meanings import Figure, figures_in

_OPERATIONS: dict[type[ast.operator], Callable[[float, float], float]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Pow: math.pow,
}
_ROUGHLY = 0.05
# Numbers that only name a period, asides and emphasis, which would pass for operands or break a sum in two.
_ASIDES = re.compile(
    r"(?i:\b(?:year|month|week|phase|tier)s? \d\b(?![.,]\d))|第 ?\d ?[年月周]"
    r"|[(（\[](?![一二两三四五六七八九十]|[A-Z]{2,3} ?[$\d])[^\W\d](?:(?! - )[\w ,，、-]){0,40}[)）\]]"
    r"|(?<![\w)])\*\*(?=\S)|(?<=\S)\*\*(?![\w(])"
)
_PERIODS = {
    "hour": r"hour|/ ?h|时", "day": r"day|daily|[天日]", "week": r"week|周", "month": r"month|/ ?mo|月",
    "quarter": r"quarter|季", "year": r"year|annual|/ ?yr|年",
}  # fmt: skip
_CONVERSIONS = {
    ("hour", "day"): (8, 24), ("hour", "week"): (40, 168), ("hour", "month"): (160, 720, 730),
    ("hour", "year"): (2080, 8760), ("day", "week"): (5, 7), ("day", "month"): (20, 21, 22, 30),
    ("day", "year"): (250, 260, 365), ("week", "month"): (4, 52 / 12), ("week", "quarter"): (13,),
    ("week", "year"): (52,), ("month", "quarter"): (3,), ("month", "year"): (12,), ("quarter", "year"): (4,),
}  # fmt: skip


def worked_out(text: str, figures: Sequence[Figure]) -> Iterator[tuple[Figure, Sequence[Figure]]]:
    """Each figure that the text derives correctly, with the operands that it is derived from."""
    for _, readings in equations(text, figures):
        yield from ((each.result, each.operands) for each in readings if _agrees(each))


def wrong_sums(text: str) -> list[str]:
    """The sums, as written, that no fair reading makes right. One that is partly in words is let be."""
    if not re.search(rf"[≈(（]|{EQUALS}|{SAYS}", text):
        return []
    plain = _ASIDES.sub(lambda match: " " * len(match[0]), text)
    plain = re.sub(r"(?<=\d)x(?= ?[$€£¥])", "×", plain)
    wrong = []
    # The "a year" of "$900 a year" is no operand.
    figures = [each for each in figures_in(plain) if not plain.startswith(("a ", "an "), each.start)]
    for link, readings in equations(plain, figures):
        parts = [figure for each in readings for figure in (each.result, *each.operands)]
        start, end = min(part.start for part in parts), max(part.end for part in parts)
        if all(is_whole(plain, each, link) for each in readings) and (
            _has_wrong_sign(plain, readings)
            or any(_adds_unlike(plain, each) for each in readings)
            or not _may_hold(plain[max(start - 6, 0) : end + 12], readings)
        ):
            written = text[start:end]
            missing = written.count("(") - written.count(")")
            wrong.append(
                "-" * (readings[0].negated and missing < 0) + "(" * -missing + written + ")" * missing
            )
    return wrong


def _has_wrong_sign(text: str, readings: list[Sum]) -> bool:
    """Only of a result that ends its clause: words may carry the sign, as in "9 - 12 = 3 days short"."""
    claim, result = readings[0], readings[0].result
    stated = re.search(r"[=＝] ?([-−]?)$", text[max(result.start - 3, 0) : result.start])
    if len(readings) > 1 or not stated or not re.match(r"[.;。；]|$", text[result.end :]):
        return False
    if not text[result.start].isalnum() and re.search("[-−(]", text[result.start : result.end]):
        return False
    values = list(_values(claim))
    return bool(values) and all(value > 1e-9 if stated[1] else value < -1e-9 for value in values)


def _adds_unlike(text: str, claim: Sum) -> bool:
    """Whether it adds the bare numbers of unlike units, as in "2 weeks + 3 days = 5 days"."""
    parts = [claim.result, *claim.operands]
    if not _only_adds(claim) or any(not part.number or kind_of(part) in (None, "percent") for part in parts):
        return False
    units = {(kind_of(part), round(_amount(part, True) / _amount(part, False), 9)) for part in parts}
    # A bare $ or ¥ may be any of the currencies that use it.
    one_sign = any(all(sign in text[part.start : part.end] for part in parts) for sign in "$¥")
    return (
        len(units) > 1 and not one_sign and math.isclose(next(_values(claim)), _amount(claim.result, False))
    )


def _only_adds(claim: Sum) -> bool:
    return all(step.sign in "+-" for step in claim.steps)


def _may_hold(text: str, readings: list[Sum]) -> bool:
    if len(readings) == 2:
        right = next(_values(readings[1]), 0)
        if any(abs(left - right) <= abs(right) / 200 for left in _values(readings[0])):
            return True
    return any(_agrees(each) or _loosely_agrees(text, each) for claim in readings for each in claim.tails())


def _loosely_agrees(text: str, claim: Sum) -> bool:
    """Rounded to fewer digits, or with a step that prose leaves unsaid: a period, a scale, a rate."""
    claimed, kinds = claim.result.number or 0, {part.measure[0] for part in claim.operands if part.measure}
    digits = f"{claimed:.0f}"
    zeros = 10 ** (len(digits) - len(digits.rstrip("0"))) if claimed >= 100 else 0
    slack = max(claim.result.last_place, min(zeros / 2, claimed * _ROUGHLY))
    rounded_terms = sum(part.last_place / 2 for part in claim.operands if part.last_place > 1)
    slack = max(slack, min(slack + rounded_terms, claimed * _ROUGHLY))
    factors = [1.0]
    periods = [name for name, words in _PERIODS.items() if re.search(words, text, re.IGNORECASE)]
    for pair in combinations(periods, 2):
        factors += [each for factor in _CONVERSIONS.get(pair, ()) for each in (factor, 1 / factor)]
    if re.search(r"(?:per|/|每) ?(?:1[,0kKM]|[kKM]\b|thousand|million|[千万百])", text):
        factors += [1e-3, 1e-4, 1e-6]
    values = [abs(value) * factor for value in _values(claim) for factor in factors]
    if len(claim.operands) == 2 and _is_percentage(claim.operands[1]) and claim.steps[0].sign in "+-":
        change = (claim.operands[1].number or 0) / 100 * (1 if claim.steps[0].sign == "+" else -1)
        values.append((claim.operands[0].number or 0) * (1 + change))
    stated = kind_of(claim.result)
    kinds -= {"percent"}
    has_rate = len(kinds) > 1 and _only_adds(claim)
    converted = stated not in (None, "percent") and kinds and (stated not in kinds or has_rate)
    return bool(converted) or any(abs(value - claimed) < slack for value in values)


def _values(claim: Sum) -> Iterator[float]:
    """With the operands as written, with only percentages converted, and in their base units."""
    for converts in (lambda _: False, _is_percentage, lambda _: True):
        with suppress(ArithmeticError, ValueError):
            amounts = [
                _amount(item, converts(item)) * sign
                for item, sign in zip(claim.operands, claim.signs, strict=True)
            ]
            value = _evaluate(_formula(amounts, claim.steps, claim.negated))
            yield value
            # A scale may be said once for all: "60,318 / 35 = 1,723 million", "1.2 + 0.3 million".
            scale, bare = (
                claim.result.scale,
                [each.scale == 1 and not each.measure for each in claim.operands],
            )
            if scale != 1 and _only_adds(claim):
                scaled = [
                    each * scale if is_bare else each for each, is_bare in zip(amounts, bare, strict=True)
                ]
                yield _evaluate(_formula(scaled, claim.steps, claim.negated))
            elif scale != 1 and all(
                each.scale == 1 and not (each.measure and kind_of(each) == kind_of(claim.result))
                for each in claim.operands
            ):
                yield value * scale


def _agrees(claim: Sum) -> bool:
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
    return kind_of(figure) == "percent"


def _formula(amounts: list[float], steps: list[Link], negated: bool) -> ast.expr:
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
