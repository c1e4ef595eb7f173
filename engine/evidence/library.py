"""The numbered passages of a run's sources."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Sequence
from pathlib import PurePath

from engine.evidence.index import Index
from engine.evidence.places import attribution_of, place_of
from engine.evidence.ranking import Ranking
from engine.evidence.split.json_members import split_json
from engine.evidence.split.prose import split_prose
from engine.evidence.split.spans import Span
from engine.evidence.split.tables import split_csv
from engine.evidence.tokens import estimate_tokens
from engine.records.evidence import Fact, Source
from engine.records.passages import Passages

_ID = re.compile(r"F([1-9][0-9]{0,11})")
_LABEL_TOKENS = 6
"""What a prompt spends on a passage's id and punctuation."""


class Library:
    """Passages F1, F2, ... in source order. Appending a source never changes an earlier id.

    A source that a run has stored brings its passages along, so a change to the splitter moves no id.

    Passages are kept as offsets and become `Fact`s on demand: a large source has hundreds of thousands.
    """

    def __init__(self, sources: Sequence[Source]) -> None:
        self._sources: list[Source] = []
        self._ranges: list[range] = []
        self._spans: list[Span] = []
        self._lines: list[int] = []
        self._costs: list[int] = []
        self._index: Index | None = None
        for source in sources:
            self._append(source)

    def __len__(self) -> int:
        return len(self._spans)

    def __contains__(self, fact_id: object) -> bool:
        match = _ID.fullmatch(fact_id) if isinstance(fact_id, str) else None
        return match is not None and int(match[1]) <= len(self)

    def __getitem__(self, fact_id: str) -> Fact:
        if fact_id not in self:
            raise KeyError(fact_id)
        return self._fact(int(fact_id[1:]) - 1)

    @property
    def tokens(self) -> int:
        """An estimate for all passages as prompted."""
        return sum(self._costs)

    def passages(self, source_name: str | None = None) -> list[Fact]:
        return [
            self._fact(number)
            for source, numbers in zip(self._sources, self._ranges, strict=True)
            if source_name in (None, source.name)
            for number in numbers
        ]

    def add(self, source: Source) -> list[Fact]:
        return [self._fact(number) for number in self._append(source)]

    def select(self, queries: Sequence[str], budget_tokens: int) -> list[Fact]:
        """Everything if it fits, else the passages that best answer `queries`; in source order."""
        if self.tokens <= budget_tokens:
            return self.passages()
        chosen: list[int] = []
        for number in Ranking(self._searchable(), self._ranges, self._costs, self._quote).order(queries):
            if self._costs[number] <= budget_tokens:
                chosen.append(number)
                budget_tokens -= self._costs[number]
            if budget_tokens < 3 * _LABEL_TOKENS:
                break
        return [self._fact(number) for number in sorted(chosen)]

    def _append(self, source: Source) -> range:
        first, text = len(self), source.text
        line, counted = 1, 0
        for span in spans_of(source):
            line += text.count("\n", counted, span.start)
            counted = span.start
            self._spans.append(span)
            self._lines.append(line)
            self._costs.append(
                estimate_tokens(text[span.start : span.end] + (span.context or "")) + _LABEL_TOKENS
            )
        self._sources.append(source)
        self._ranges.append(range(first, len(self)))
        return self._ranges[-1]

    def _source_of(self, number: int) -> Source:
        return self._sources[bisect_right(self._ranges, number, key=lambda numbers: numbers.stop)]

    def _quote(self, number: int) -> str:
        span = self._spans[number]
        return self._source_of(number).text[span.start : span.end]

    def _fact(self, number: int) -> Fact:
        source, quote, line = self._source_of(number), self._quote(number), self._lines[number]
        said = attribution_of(source, line)
        return Fact(
            id=f"F{number + 1}",
            quote=quote,
            source=source.name,
            line_start=line,
            line_end=line + quote.count("\n"),
            place=place_of(source, line),
            context=self._spans[number].context,
            speaker=said.speaker,
            date=said.date,
        )

    def _searchable(self) -> Index:
        if self._index is None:
            self._index = Index()
        for source, numbers in zip(self._sources, self._ranges, strict=True):
            if numbers.stop > self._index.size:
                stem = PurePath(source.name).stem
                spans = self._spans[numbers.start : numbers.stop]
                self._index.extend((source.text[s.start : s.end], f"{stem} {s.context or ''}") for s in spans)
        return self._index


def with_passages(source: Source) -> Source:
    """The source as a run stores it."""
    if source.passages is not None:
        return source
    return source.model_copy(update={"passages": Passages.pack(spans_of(source))})


def spans_of(source: Source) -> Iterable[Span]:
    if source.passages is not None:
        return map(Span._make, source.passages.unpack())
    if source.format == "csv":
        return split_csv(source.text)
    if source.format == "json":
        return split_json(source.text)
    return split_prose(source)
