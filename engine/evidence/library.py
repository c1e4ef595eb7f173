"""The numbered passages of a run's sources."""

import re
import threading
from bisect import bisect_left, bisect_right
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import chain
from pathlib import PurePath

from engine.evidence.fusion import Fusion
from engine.evidence.index import Index
from engine.evidence.meaning import Meaning, is_latin
from engine.evidence.places import attribution_of, place_of
from engine.evidence.ranking import Ranking
from engine.evidence.split.code import is_code, split_code
from engine.evidence.split.json_members import split_json
from engine.evidence.split.prose import split_prose
from engine.evidence.split.spans import Span
from engine.evidence.split.tables import split_csv
from engine.evidence.tokens import estimate_tokens
from engine.records.evidence import BRIEF_SOURCE, Fact, Source
from engine.records.passages import Passages

_ID = re.compile(r"F([1-9][0-9]{0,11})")
_LABEL_TOKENS = 6
"""What a prompt spends on a passage's id and punctuation."""
_SECTION_TOKENS = 2000
_LINES_FIRST_TOKENS = 1000
_RUNS_TO_LINES = 2
_SMALL_FILE_SHARE = 1 / 8
"""A file within this share of a search's budget comes whole."""
_TABLE_ROW = re.compile(r"^\|.*\d.*\||^[ :|-]*-\|-|^[ :|-]*- \| :?-", re.MULTILINE)


class Library:
    """Passages F1, F2, ... in source order. Appending a source never changes an earlier id.

    A source that a run has stored brings its passages along, so a change to the splitter moves no id.

    Passages are kept as offsets and become `Fact`s on demand: a large source has hundreds of thousands.
    """

    def __init__(self, sources: Sequence[Source]) -> None:
        self._sources: list[Source] = []
        self._ranges: list[range] = []
        self._stops: list[int] = []
        self._spans: list[Span] = []
        self._lines: list[int] = []
        self._costs: list[int] = []
        self._sections: list[int] = []
        """The first passage of each run under one heading, of a bounded size."""
        self._gists: dict[int, str | None] = {}
        self._totals: dict[str, Fact] = {}
        self._index: Index | None = None
        self._indexing = threading.Lock()
        self.whole_tokens = 0
        """An estimate for all passages in order, where a heading is given once. The brief is left out."""
        self.has_table = False
        for source in sources:
            self._append(source)

    def __len__(self) -> int:
        return len(self._spans)

    def __contains__(self, fact_id: object) -> bool:
        match = _ID.fullmatch(fact_id) if isinstance(fact_id, str) else None
        return match is not None and (int(match[1]) <= len(self) or fact_id in self._totals)

    def __getitem__(self, fact_id: str) -> Fact:
        if fact_id not in self:
            raise KeyError(fact_id)
        return self._totals.get(fact_id) or self._fact(_number(fact_id))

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

    def keep_totals(self, facts: Iterable[Fact]) -> None:
        """Make those that code totalled from a table citable like passages."""
        self._totals.update((fact.id, fact) for fact in facts if fact.rows)

    def files(self) -> list[tuple[str, str, str]]:
        """Each source's name, and the ids of its first and last passage."""
        both = zip(self._sources, self._ranges, strict=True)
        return [(source.name, f"F{run.start + 1}", f"F{run.stop}") for source, run in both if run]

    def source_of(self, fact_id: str) -> Source:
        return self._source_of(_number(fact_id))

    def on_line(self, fact_id: str, line: int) -> list[Fact]:
        """The passages that start on a line of the source that has `fact_id`."""
        file = self._file_of(_number(fact_id))
        ends = (find(self._lines, line, file.start, file.stop) for find in (bisect_left, bisect_right))
        return list(map(self._fact, range(*ends)))

    def around(self, fact_id: str, budget_tokens: int, *, without: Collection[str] = ()) -> list[Fact]:
        """A passage and those nearest to it in its file."""
        centre = _number(fact_id)
        file = self._file_of(centre)
        near = range(max(file.start, centre - budget_tokens), min(file.stop, centre + budget_tokens))
        nearest = sorted(near, key=lambda number: abs(number - centre))
        return self._taken(([number] for number in nearest), budget_tokens, without, gaps=False)

    def beside(self, facts: Iterable[Fact], budget_tokens: int, *, without: Collection[str]) -> list[Fact]:
        """The rest of the small files that these facts are from."""
        files = dict.fromkeys(self._file_of(_number(fact.id)) for fact in facts if not fact.rows)
        small = [file for file in files if self._is_within(file, budget_tokens / 4)]
        return self._taken(small, budget_tokens, without)

    def select(
        self,
        queries: Sequence[str],
        budget_tokens: int,
        meaning: Meaning | None = None,
        *,
        without: Collection[str] = (),
        fill: bool = True,
    ) -> list[Fact]:
        """Everything if it fits, else the passages that best answer `queries`; in source order.

        With `fill`, room that is left goes to passages that nothing points to.
        """
        everything = range(len(self))
        if self.tokens <= budget_tokens:
            return self._taken([everything], budget_tokens, without)
        ranking = Ranking(self._searchable(), self._ranges, self._costs, self._quote)
        lines, fused = Fusion(ranking, self._sections, len(self), self._gist).orders(queries, meaning)

        def runs() -> Iterator[Sequence[int]]:
            for number in fused:
                if self._is_within(file := self._file_of(number), budget_tokens * _SMALL_FILE_SHARE):
                    yield file
                yield [number]

        pieces = self._by_turns(([number] for number in lines), runs())
        return self._taken(chain(pieces, ([n] for n in everything if fill)), budget_tokens, without)

    def _by_turns(
        self, lines: Iterator[Sequence[int]], runs: Iterator[Sequence[int]]
    ) -> Iterator[Sequence[int]]:
        """Whole sections would crowd out a lone decisive line, so the two orders share the tokens."""
        given: set[int] = set()
        lead = -_LINES_FIRST_TOKENS
        while piece := next(lines if lead <= 0 else runs, None) or next(runs, None) or next(lines, None):
            cost = sum(self._costs[number] for number in piece if number not in given)
            lead += _RUNS_TO_LINES * cost if lead <= 0 else -cost
            given.update(piece)
            yield piece

    def _taken(
        self, pieces: Iterable[Sequence[int]], budget: int, without: Collection[str], *, gaps: bool = True
    ) -> list[Fact]:
        """The pieces that fit, each whole. Without `gaps`, the first that does not fit is the end."""
        seen = set(map(_number, without))
        chosen: set[int] = set()
        for piece in pieces:
            new = [number for number in piece if number not in chosen and number not in seen]
            if (cost := sum(self._costs[number] for number in new)) <= budget:
                chosen.update(new)
                budget -= cost
            elif not gaps:
                break
            if budget < 3 * _LABEL_TOKENS:
                break
        return [self._fact(number) for number in sorted(chosen)]

    def _is_within(self, file: range, tokens: float) -> bool:
        return len(file) * _LABEL_TOKENS <= tokens and sum(self._costs[file.start : file.stop]) <= tokens

    def _append(self, source: Source) -> range:
        first, text = len(self), source.text
        line, counted, section_tokens = 1, 0, 0
        for span in spans_of(source):
            line += text.count("\n", counted, span.start)
            counted = span.start
            if turns := len(self) == first or span.context != self._spans[-1].context:
                context_tokens = estimate_tokens(span.context or "")
            if turns or section_tokens > _SECTION_TOKENS:
                self._sections.append(len(self))
                section_tokens = 0
            own = estimate_tokens(text[span.start : span.end]) + _LABEL_TOKENS
            section_tokens += own
            if source.name != BRIEF_SOURCE:
                self.whole_tokens += own + (context_tokens + estimate_tokens(source.name) if turns else 0)
            self._spans.append(span)
            self._lines.append(line)
            self._costs.append(own + context_tokens)
        if source.name != BRIEF_SOURCE and not is_code(source.name):
            self.has_table = self.has_table or source.format == "csv" or bool(_TABLE_ROW.search(text))
        self._sources.append(source)
        self._ranges.append(range(first, len(self)))
        self._stops.append(len(self))
        return self._ranges[-1]

    def _position(self, number: int) -> int:
        return bisect_right(self._stops, number)

    def _file_of(self, number: int) -> range:
        return self._ranges[self._position(number)]

    def _source_of(self, number: int) -> Source:
        return self._sources[self._position(number)]

    def _gist(self, number: int) -> str | None:
        """What a passage's meaning is taken from, if the model knows its script."""
        if number not in self._gists:
            about = self._spans[number].context or PurePath(self._source_of(number).name).stem
            text = f"{about}: {self._quote(number)}"
            self._gists[number] = text if is_latin(text) else None
        return self._gists[number]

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
        with self._indexing:
            index = self._index = self._index or Index()
            for source, numbers in zip(self._sources, self._ranges, strict=True):
                if numbers.stop > index.size:
                    stem = PurePath(source.name).stem
                    spans = self._spans[numbers.start : numbers.stop]
                    index.extend((source.text[s.start : s.end], f"{stem} {s.context or ''}") for s in spans)
        return index


def _number(fact_id: str) -> int:
    return int(fact_id[1:]) - 1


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
    if source.format == "text" and is_code(source.name):
        return split_code(source.text, Span(0, len(source.text)))
    return split_prose(source)
