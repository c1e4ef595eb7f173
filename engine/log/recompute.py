"""Work a record's sums again, with the figures that its evidence gives now."""

import re
from collections.abc import Iterator, Mapping
from decimal import Decimal
from difflib import SequenceMatcher

from engine.log.basis import Basis
from engine.quantities import Quantity, find_quantities
from engine.records.workings import Span, WorkingInput
from engine.workings import WorkingError, leader, recomputed, shown

_LEAST_SAME_WORDING = 0.8
# A price a month is not the new value of a price a year.
_PERIOD = re.compile(r"hour|da(?:y|ily)|week|month|quarter|year|annu|\b(?:mo|yr)\b|[时天日周月季年]")
_FIGURE = "\ufffc"


def consequences(basis: Basis, changed: Mapping[str, str]) -> list[str]:
    """`changed` holds the new wording of quotes, by id."""
    try:
        return list(_consequences(basis, changed))
    except (WorkingError, ArithmeticError, KeyError) as error:
        return [f"The workings cannot be computed again: {error}."]


def _consequences(basis: Basis, changed: Mapping[str, str]) -> Iterator[str]:
    quotes, workings = {quote.id: quote.quote for quote in basis.quotes}, basis.workings
    inputs = [(working.id, each) for working in basis.workings for each in working.inputs]
    figures: dict[tuple[str, Span], list[tuple[str, WorkingInput]]] = {}
    for working, given in inputs:
        if given.fact and given.fact in changed and given.span:
            figures.setdefault((given.fact, given.span), []).append((working, given))
    for (fact, span), uses in figures.items():
        working, given = uses[0]
        name = given.name.replace("_", " ")
        value = _value_now(given, span, quotes[fact], changed[fact])
        if value is None:
            yield f"The input '{name}' can no longer be read from its passage, so it was not recomputed."
        elif value != Decimal(given.value):
            workings = recomputed(workings, working, given.name, value)
            now = f"The input '{name}' is now {shown(str(value), given.unit)}"
            yield f"{now}{_against_break_even(basis, uses, value)} (it was {shown(given.value, given.unit)})."
    for old, new in zip(basis.workings, workings, strict=True):
        if Decimal(old.value) != Decimal(new.value):
            yield f"{old.label} is now {shown(new.value, new.unit)} (it was {shown(old.value, old.unit)})."
    before, after = leader(basis.workings, basis.disqualified), leader(workings, basis.disqualified)
    if before and after and workings != basis.workings:
        yield f'On the figures, "{after.option}" {"still" if after.id == before.id else "now"} leads.'


def _against_break_even(basis: Basis, uses: list[tuple[str, WorkingInput]], value: Decimal) -> str:
    names = {(working, given.name) for working, given in uses}
    point = next((each for each in basis.break_evens if (each.working, each.input) in names), None)
    if point is None:
        return ""
    was, flips, unit = Decimal(point.value), Decimal(point.flips_at), Decimal(uses[0][1].value)
    # The break-even may give the same figure on another scale.
    past = (value * was / unit - flips) * (flips - was) > 0
    return f", {'past' if past else 'short of'} the break-even of {shown(point.flips_at, point.unit)}"


def _value_now(given: WorkingInput, span: Span, old: str, new: str) -> Decimal | None:
    """The figure that has taken the input's place, if the words around it are much the same."""
    (old_text, old_figures), (new_text, new_figures) = _outline(old), _outline(new)
    matcher = SequenceMatcher(None, old_text, new_text, autojunk=False)
    places = {a + n: b + n for a, b, size in matcher.get_matching_blocks() for n in range(size)}
    place = next((at for at, q in old_figures.items() if q.start < span[1] and span[0] < q.end), None)
    if place not in places or matcher.ratio() < _LEAST_SAME_WORDING:
        return None
    if set(_PERIOD.findall(old.lower())) != set(_PERIOD.findall(new.lower())):
        return None
    was, now = old_figures[place], new_figures[places[place]].to(old_figures[place].unit)
    return Decimal(given.value) * now / was.value if now is not None and was.value else now


def _outline(text: str) -> tuple[str, dict[int, Quantity]]:
    """The text with one mark for each figure, and the figures by the places of their marks."""
    outline, figures, end = "", {}, 0
    for quantity in find_quantities(text):
        outline += text[end : quantity.start]
        figures[len(outline)], end = quantity, quantity.end
        outline += _FIGURE
    return outline + text[end:], figures
