"""Where a person finds a line of extracted text."""

from bisect import bisect_right

from engine.records.evidence import Source


def place_of(source: Source, line: int) -> str | None:
    """The page, heading or cells that hold `line`; None where the line number itself says it."""
    index = bisect_right(source.places, line, key=lambda place: place[0])
    return source.places[index - 1][1] if index else None
