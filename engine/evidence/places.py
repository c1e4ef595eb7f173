"""Where a person finds a line of extracted text, and whose words it holds."""

from bisect import bisect_right

from engine.records.evidence import Attribution, Source

_NOBODY = Attribution(line=1)


def place_of(source: Source, line: int) -> str | None:
    """The page, heading or cells that hold `line`; None where the line number itself says it."""
    index = bisect_right(source.places, line, key=lambda place: place[0])
    return source.places[index - 1][1] if index else None


def attribution_of(source: Source, line: int) -> Attribution:
    """Without speaker or date, where the source names none."""
    index = bisect_right(source.attributions, line, key=lambda attribution: attribution.line)
    return source.attributions[index - 1] if index else _NOBODY
