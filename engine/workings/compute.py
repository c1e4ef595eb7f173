"""From what a model wrote to a working that plain arithmetic reproduces."""

import ast
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from decimal import Decimal
from itertools import combinations, product

from engine.quantities import parse_quantity, rate_named
from engine.records.evidence import Fact
from engine.records.workings import Span, Working, WorkingInput
from engine.workings.binding import locate
from engine.workings.expression import WorkingError, as_text, evaluate, names_in, parse
from engine.workings.intervals import interval, moments_in
from engine.workings.measures import check_units

_LARGEST_COUNT = 36
_MOST_COUNTS = 3


def bound_input(
    name: str, value: str, unit: str, facts: Sequence[Fact], taken: Collection[tuple[str, Span]] = ()
) -> WorkingInput:
    """Bound to the first of `facts` that holds it; with no facts, an assumption.

    Of equal numbers in a fact, it gets the first that no other figure has `taken`.
    """
    if moments_in(value):
        length, start, end = interval(value, unit, facts)
        return WorkingInput(
            name=name, value=as_text(length), unit=unit, fact=start, interval=value, end_fact=end
        )
    quantity = parse_quantity(value)
    if quantity is None:
        raise WorkingError(f"the value of {name} must be one number, and not '{value}'")
    given = WorkingInput(name=name, value=as_text(quantity.value), unit=unit)
    rate, refusals = rate_named(unit), []
    if not facts and sum(each.dimension == "money" for each in {*rate.units, *rate.per}) > 1:
        raise WorkingError(
            f"{name} is an exchange rate, which cannot be assumed: cite the fact that gives it"
        )
    for fact in facts:
        try:
            spans = locate(quantity.value, unit, fact, "\n".join(f.quote for f in facts if f != fact))
            span = next((each for each in spans if (fact.id, each) not in taken), spans[0])
            return given.model_copy(update={"fact": fact.id, "span": span})
        except WorkingError as refusal:
            refusals.append(f"for {name}, {refusal}")
    if refusals:
        raise WorkingError(refusals[0])
    return given


def worked_out(draft: Working, others: Mapping[str, Working]) -> Working:
    """The draft with its value. A name that is none of its inputs is looked up in `others`."""
    inputs = {each.name: each for each in draft.inputs}
    if len(inputs) < len(draft.inputs):
        raise WorkingError("two of its inputs have the same name")
    names = names_in(parse(draft.expression))
    if not names:
        raise WorkingError("the expression has only bare numbers: name each as an input")
    for name in names:
        if name not in inputs:
            if not (other := others.get(name)):
                raise WorkingError(
                    f"'{name}' is neither one of its inputs nor a working that could be computed"
                )
            inputs[name] = WorkingInput(name=name, value=other.value, unit=other.unit, working=other.id)
    expression, used = _explicit(draft.expression, [inputs[name] for name in names], draft.unit)
    value = evaluate(expression, {each.name: Decimal(each.value) for each in used})
    facts = list(dict.fromkeys(key for each in used for key in each.quoted()))
    return draft.model_copy(
        update={"expression": expression, "inputs": used, "value": as_text(value), "facts": facts}
    )


def _explicit(expression: str, inputs: list[WorkingInput], unit: str) -> tuple[str, list[WorkingInput]]:
    """The first reading whose units agree: percentages get their 100, and small counts become assumptions."""
    shares = {each.name for each in inputs if _is_share(each.unit)}
    for counts in _counts(expression):
        units = {each.name: each.unit for each in [*inputs, *counts]}
        for fractions in (set[str](), shares) if shares else (shares,):
            text = _Rewriter(fractions, counts).rewritten(expression)
            for reading in (text, f"({text}) * 100") if _is_share(unit) else (text,):
                with suppress(WorkingError):
                    check_units(parse(reading), units, unit)
                    return ast.unparse(parse(reading)), [*inputs, *counts]
    text = _Rewriter(shares, []).rewritten(expression)
    check_units(parse(f"({text}) * 100" if _is_share(unit) else text), {i.name: i.unit for i in inputs}, unit)
    raise AssertionError("that reading was refused above")


def _is_share(unit: str) -> bool:
    return any(each.dimension == "percent" for each in rate_named(unit).units)


def _counts(expression: str) -> Iterator[list[WorkingInput]]:
    """Each choice of small whole numbers to show as assumptions, the fewest first."""
    numbers = {node.value for node in ast.walk(parse(expression)) if isinstance(node, ast.Constant)}
    small = sorted(n for n in numbers if isinstance(n, int) and 1 < n <= _LARGEST_COUNT)[:_MOST_COUNTS]
    for size in range(len(small) + 1):
        for chosen, units in product(combinations(small, size), product(("", "months"), repeat=size)):
            yield [
                WorkingInput(name=f"assumed_{number}", value=str(number), unit=unit)
                for number, unit in zip(chosen, units, strict=True)
            ]


class _Rewriter(ast.NodeTransformer):
    def __init__(self, shares: set[str], counts: Sequence[WorkingInput]) -> None:
        self._shares, self._counts = shares, {count.value: count.name for count in counts}

    def rewritten(self, expression: str) -> str:
        return ast.unparse(self.visit(parse.__wrapped__(expression)))

    def visit_BinOp(self, node: ast.BinOp) -> ast.AST:
        match node:
            case ast.BinOp(left=ast.Name(), op=ast.Div(), right=ast.Constant(value=100)):
                return node
            case ast.BinOp(op=ast.Pow(), right=ast.Constant()):
                return ast.BinOp(self.visit(node.left), node.op, node.right)
        return self.generic_visit(node)

    def visit_Name(self, node: ast.Name) -> ast.expr:
        return ast.BinOp(node, ast.Div(), ast.Constant(100)) if node.id in self._shares else node

    def visit_Constant(self, node: ast.Constant) -> ast.expr:
        return ast.Name(name) if (name := self._counts.get(str(node.value))) else node
