"""Rank options by their totals, and find the value of each input at which the ranking flips."""

from collections.abc import Collection, Iterator, Sequence
from decimal import Context, Decimal
from typing import NamedTuple

from engine.records.workings import Working, WorkingInput
from engine.workings.expression import WorkingError, as_text, evaluate
from engine.workings.measures import measure_of

# Multiples of an input's value, outward from it. A flip that undoes itself between two of them is missed.
_SCANS = (
    ("1.02", "1.05", "1.1", "1.2", "1.35", "1.5", "1.75", "2", "2.5", "3", "4", "6", "10"),
    ("0.98", "0.95", "0.9", "0.8", "0.7", "0.6", "0.5", "0.4", "0.3", "0.2", "0.1", "0"),
)
_HALVINGS = 30
_REPORTED = Context(prec=6)


class Flip(NamedTuple):
    working: Working
    input: WorkingInput
    at: Decimal
    overtaken_by: Working


def leader(workings: Sequence[Working], excluded: Collection[str] = ()) -> Working | None:
    """The best total. None with a tie, or with fewer than two totals of one kind and unit."""
    totals = [each for each in workings if each.total and each.option and each.option not in excluded]
    if len(totals) < 2 or len({(each.total, measure_of(each.unit)) for each in totals}) > 1:
        return None
    first, second = sorted(
        totals, key=lambda each: Decimal(each.value), reverse=totals[0].total == "benefit"
    )[:2]
    return first if first.value != second.value else None


def recomputed(
    workings: Sequence[Working], working_id: str, input_name: str, value: Decimal
) -> list[Working]:
    """The workings, in a result's order, with one input changed wherever that same figure is used."""
    changed = next(
        (i for w in workings if w.id == working_id for i in w.inputs if i.name == input_name), None
    )
    if changed is None or changed.working:
        raise WorkingError(f"{working_id} has no quoted or assumed input '{input_name}'")
    done: dict[str, Working] = {}

    def now(each: WorkingInput) -> str:
        if each.working:
            return done[each.working].value
        if figure_of(each) != figure_of(changed):
            return each.value
        # The same figure may be 600 million in one working and 600,000,000 in another.
        return as_text(
            value * Decimal(each.value) / Decimal(changed.value) if Decimal(changed.value) else value
        )

    for working in workings:
        values = {each.name: now(each) for each in working.inputs}
        if any(values[each.name] != each.value for each in working.inputs):
            result = evaluate(working.expression, {name: Decimal(text) for name, text in values.items()})
            inputs = [each.model_copy(update={"value": values[each.name]}) for each in working.inputs]
            done[working.id] = working.model_copy(update={"inputs": inputs, "value": as_text(result)})
        else:
            done[working.id] = working
    return list(done.values())


def break_evens(workings: Sequence[Working], excluded: Collection[str] = ()) -> list[Flip]:
    """Of each input that flips the ranking between 0 and ten times its value, the most sensitive first."""
    if not leader(workings, excluded):
        return []
    figures = {
        figure_of(i): (w, i)
        for w in reversed(workings)
        for i in w.inputs
        if not i.working and Decimal(i.value)
    }
    flips = [
        min(found, key=_distance)
        for working, given in reversed(figures.values())
        if (found := list(_flips(workings, excluded, working, given)))
    ]
    return sorted(flips, key=_distance)


def figure_of(given: WorkingInput) -> object:
    """Equal for inputs that are one figure, used in several workings."""
    return (given.fact, given.span or given.value) if given.fact else (given.name, given.value, given.unit)


def _distance(flip: Flip) -> Decimal:
    """A halving is as far off as a doubling."""
    return abs((flip.at / Decimal(flip.input.value)).ln())


def _flips(
    workings: Sequence[Working], excluded: Collection[str], working: Working, given: WorkingInput
) -> Iterator[Flip]:
    """Scan, then halve: unlike solving, that also works through `min`, `max` and `ceil`."""
    ahead = leader(workings, excluded)

    def rival(value: Decimal) -> Working | None:
        try:
            best = leader(recomputed(workings, working.id, given.name, value), excluded)
        except WorkingError:
            return None
        return best if best and ahead and best.id != ahead.id else None

    for scan in _SCANS:
        near = Decimal(given.value)
        for far in (Decimal(given.value) * Decimal(multiple) for multiple in scan):
            if winner := rival(far):
                beyond = far
                for _ in range(_HALVINGS):
                    middle = (near + beyond) / 2
                    if other := rival(middle):
                        beyond, winner = middle, other
                    else:
                        near = middle
                yield Flip(working, given, _REPORTED.plus(beyond), winner)
                break
            near = far
