"""A fact's quote among the lines around it. No more of a source than that enters a page."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from engine.records.evidence import Fact, Source

CONTEXT_LINES = 3
CONTEXT_CHARS = 240


@dataclass(frozen=True)
class ExcerptLine:
    number: int
    before: str
    quoted: str = ""
    after: str = ""


def excerpts(facts: Iterable[Fact], sources: Iterable[Source]) -> dict[str, list[ExcerptLine]]:
    """By fact id. A fact whose quote is not at its lines has none, so that no page calls it found."""
    # A revision appends a second source named `brief`, so a name can have several texts.
    texts: dict[str, list[list[str]]] = defaultdict(list)
    for source in sources:
        texts[source.name].append(source.text.split("\n"))
    return {
        fact.id: excerpt
        for fact in facts
        for lines in texts[fact.source]
        if (excerpt := _excerpt(fact, lines))
    }


def _excerpt(fact: Fact, lines: Sequence[str]) -> list[ExcerptLine]:
    first, last = fact.line_start, fact.line_end
    head, found, tail = "\n".join(lines[first - 1 : last]).partition(fact.quote or "\0")
    if not found:
        return []
    first += head.count("\n")
    pieces = fact.quote.split("\n")
    last = first + len(pieces) - 1
    head, tail = _ending(head.rpartition("\n")[2]), _opening(tail.partition("\n")[0])
    earlier = range(max(1, first - CONTEXT_LINES), first)
    later = range(last + 1, min(len(lines), last + CONTEXT_LINES) + 1)
    return [
        *(ExcerptLine(number, _ending(lines[number - 1])) for number in earlier if lines[number - 1].strip()),
        *(
            ExcerptLine(number, head if number == first else "", piece, tail if number == last else "")
            for number, piece in enumerate(pieces, first)
        ),
        *(ExcerptLine(number, _opening(lines[number - 1])) for number in later if lines[number - 1].strip()),
    ]


def _opening(text: str) -> str:
    return text if len(text) <= CONTEXT_CHARS else f"{text[:CONTEXT_CHARS]}…"


def _ending(text: str) -> str:
    return text if len(text) <= CONTEXT_CHARS else f"…{text[-CONTEXT_CHARS:]}"
