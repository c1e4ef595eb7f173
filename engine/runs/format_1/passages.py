"""The passages of a run that did not store them, recovered from what its record quotes.

Every id that a person or a model has seen stands beside its quote, in a turn or in a prompt. Those passages
are put back where they were. Today's splitter cuts the text between them, into as many as the ids leave
room for.
"""

import heapq
import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

from engine.evidence.library import spans_of
from engine.records.events import Call, Event, Spoke
from engine.records.evidence import Source
from engine.records.passages import Passages
from engine.records.transcript import Turn

_DATA = re.compile(r'<data name="[^"\n]*">\n(From .*?)\n</data>', re.DOTALL)
_LABEL = re.compile(r"\n\[F(\d+)\] ")


class _Quoted(NamedTuple):
    source: str
    quote: str
    context: str | None
    line: int = 1
    """A prompt gives none."""


class _Passage(NamedTuple):
    source: int
    start: int
    end: int
    context: str | None = None


def recover_passages(
    sources: Sequence[Source], opening: Sequence[Turn], events: Sequence[Event]
) -> list[Passages]:
    turns = [*opening, *(event.content.turn for event in events if isinstance(event.content, Spoke))]
    quoted = dict(_prompted(sources, events)) | {
        int(fact.id[1:]): _Quoted(fact.source, fact.quote, fact.context, fact.line_start)
        for turn in turns
        for fact in turn.facts
    }
    passages = [_Passage(at, *span) for at, source in enumerate(sources) for span in spans_of(source)]
    least = max((int(fact_id[1:]) for turn in turns for fact_id in turn.read), default=0)
    if len(passages) < least or not _agrees(sources, passages, quoted):
        passages = _fitted(sources, passages, _located(sources, quoted), least)
    by_source: list[list[tuple[int, int, str | None]]] = [[] for _ in sources]
    for passage in passages:
        by_source[passage.source].append(passage[1:])
    return [Passages.pack(spans) for spans in by_source]


def _prompted(sources: Sequence[Source], events: Sequence[Event]) -> Iterator[tuple[int, _Quoted]]:
    """Prompts listed passages as `[F7] quote`, under lines of the form `From notes.md (context):`."""
    names = "|".join(re.escape(name) for name in sorted((s.name for s in sources), key=len, reverse=True))
    heading = re.compile(rf"^From ({names})(?: \((.{{1,500}}?)\))?:(?=\n\[F\d)", re.DOTALL | re.MULTILINE)
    # Where a source has such labels of its own, they cannot be told from the prompt's.
    unclear = {source.name for source in sources if _LABEL.search(source.text)}
    calls = (event.content for event in events if isinstance(event.content, Call))
    for block in dict.fromkeys(
        b for c in calls for sent in c.messages for b in _DATA.findall(sent["content"])
    ):
        parts = iter(heading.split(block)[1:])
        for name, context, listed in zip(parts, parts, parts, strict=True):
            items = iter([] if name in unclear else _LABEL.split(listed)[1:])
            for number, quote in zip(items, items, strict=True):
                yield int(number), _Quoted(name, quote.rstrip("\n"), context)


def _agrees(sources: Sequence[Source], passages: Sequence[_Passage], quoted: dict[int, _Quoted]) -> bool:
    for number, known in quoted.items():
        if number > len(passages):
            return False
        at, start, end, context = passages[number - 1]
        if (sources[at].name, sources[at].text[start:end], context) != known[:3]:
            return False
    return True


def _located(sources: Sequence[Source], quoted: dict[int, _Quoted]) -> dict[int, _Passage]:
    """Each quote where it first stands after the one before, from its line on."""
    lines = [[0, *accumulate(len(line) + 1 for line in source.text.split("\n"))] for source in sources]
    found, last = {}, _Passage(0, 0, 0)
    for number, known in sorted(quoted.items()):
        for at in range(last.source, len(sources)):
            if sources[at].name != known.source or known.line > len(lines[at]):
                continue
            earliest = max(lines[at][known.line - 1], last.end if at == last.source else 0)
            if (start := sources[at].text.find(known.quote, earliest)) >= 0:
                last = found[number] = _Passage(at, start, start + len(known.quote), known.context)
                break
    return found


def _fitted(
    sources: Sequence[Source], today: Sequence[_Passage], known: dict[int, _Passage], least: int
) -> list[_Passage]:
    fitted: list[_Passage] = []
    last = _Passage(0, 0, 0)
    for number, passage in known.items():
        fitted += _counted(sources, _between(sources, today, last, passage), number - 1 - len(fitted), last)
        fitted.append(last := passage)
    rest = _between(sources, today, last, _Passage(len(sources), 0, 0))
    return fitted + _counted(sources, rest, max(len(rest), least - len(fitted)), last)


def _between(
    sources: Sequence[Source], today: Sequence[_Passage], before: _Passage, after: _Passage
) -> list[_Passage]:
    """Today's passages, clipped to the text between two known ones."""
    first = bisect_right(today, (before.source, before.end), key=lambda p: (p.source, p.end))
    stop = bisect_left(today, (after.source, after.start), key=lambda p: (p.source, p.start))
    clipped = (
        passage._replace(
            start=max(passage.start, before.end if passage.source == before.source else 0),
            end=min(passage.end, after.start) if passage.source == after.source else passage.end,
        )
        for passage in today[first:stop]
    )
    return [piece for passage in clipped if (piece := _trimmed(sources, passage)).start < piece.end]


def _trimmed(sources: Sequence[Source], passage: _Passage) -> _Passage:
    text = sources[passage.source].text[passage.start : passage.end]
    start = passage.end - len(text.lstrip())
    return passage._replace(start=start, end=start + len(text.strip()))


def _counted(sources: Sequence[Source], pieces: list[_Passage], count: int, last: _Passage) -> list[_Passage]:
    """Exactly `count` passages. Where there is no text to give an unseen id, it repeats the last passage."""
    if len(pieces) > count:
        return _joined(pieces, count)
    longest = [(piece.start - piece.end, piece) for piece in pieces]
    heapq.heapify(longest)
    while 0 < len(longest) < count and longest[0][0] < -1:
        for half in _halves(sources, heapq.heappop(longest)[1]):
            heapq.heappush(longest, (half.start - half.end, half))
    return [last] * (count - len(longest)) + sorted((piece for _, piece in longest), key=lambda p: p[:3])


def _halves(sources: Sequence[Source], piece: _Passage) -> list[_Passage]:
    middle = (piece.start + piece.end) // 2
    space = sources[piece.source].text.rfind(" ", piece.start + 1, middle + 1)
    cut = space if space > 0 else middle
    return [_trimmed(sources, half) for half in (piece._replace(end=cut), piece._replace(start=cut))]


def _joined(pieces: Sequence[_Passage], count: int) -> list[_Passage]:
    """Runs of about equal length, none of which crosses from one source into the next."""
    firsts = [at for at, piece in enumerate(pieces) if not at or piece.source != pieces[at - 1].source]
    others, spare = sorted(set(range(len(pieces))) - set(firsts)), count - len(firsts)
    starts = sorted(firsts + [others[(n + 1) * len(others) // (spare + 1)] for n in range(spare)])
    runs = pairwise([*starts, len(pieces)])
    return [pieces[start]._replace(end=pieces[stop - 1].end) for start, stop in runs][:count]
