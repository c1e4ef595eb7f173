"""Figures that code computed, and what ties each of them to the sources."""

from typing import Literal

from engine.records.base import Part, Record

Span = tuple[int, int]
"""A start and an end in a fact's `quote`, in characters from 0."""


class WorkingInput(Record):
    name: str
    value: str
    """A decimal, in `unit`: "7" for 7%, and "600" for 600 million where the unit says million."""
    unit: str
    fact: str | None = None
    working: str | None = None
    """With `fact` null too, the input is an assumption."""
    span: Span | None = None
    """Where the figure stands in the fact. Inputs with the same fact and span are one figure."""
    interval: str | None = None
    """For the time between two quoted moments: both, as in "24 June to 30 June". `fact` has the first."""
    end_fact: str | None = None

    def quoted(self) -> list[str]:
        """The ids of the facts that it rests on."""
        return list(dict.fromkeys(filter(None, (self.fact, self.end_fact))))


class Working(Part):
    """Plain arithmetic over the inputs' values gives `value`: every conversion stands in the expression."""

    label: str
    option: str | None = None
    """As typed; null for one that serves several options."""
    expression: str
    value: str
    """A decimal, not rounded."""
    unit: str
    inputs: list[WorkingInput] = []
    total: Literal["cost", "benefit"] | None = None
    """Set on the one working by which its option is ranked: the lowest cost leads, or the highest benefit."""


class BreakEven(Record):
    """The nearest value of one input at which another option leads, all else unchanged."""

    working: str
    input: str
    """Its name in that working."""
    fact: str | None = None
    value: str
    flips_at: str
    unit: str
    leader: str
    """The option that leads now."""
    overtaken_by: str
    statement: str


class FigureLink(Record):
    """A figure in prose, with the working or the quote that it comes from."""

    where: str
    """An element's id, or the name of a field such as `rationale`."""
    figure: str
    """Exactly as it stands there."""
    working: str | None = None
    fact: str | None = None
    span: Span | None = None
