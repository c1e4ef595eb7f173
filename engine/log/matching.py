"""Find a quote again in a file that has since been edited, re-wrapped or saved by another program."""

import hashlib
import re
import unicodedata
from collections.abc import Collection
from functools import cached_property

from rapidfuzz import fuzz, process

from engine.evidence.library import Library
from engine.evidence.totals import Condition, Table, TableError
from engine.language import HAN
from engine.records.evidence import Fact, Source, Totalled

_LEAST_LIKENESS = 50
"""The share of words in common, of 100."""
_MOST_LOOKALIKES = 12
_LEAST_WORDS_OF_TWINS = 4
_FIGURE = re.compile(r"\d+(?:\.\d+)*")
_MARGIN = re.compile(r"^[ \t]*(?:>+|[*+-](?=\s))", re.MULTILINE)
_LIST_NUMBER = re.compile(r"^\s*\d+[.)]\s")
_THOUSANDS = re.compile(r"(?<=\d),(?=\d{3}(?!\d))")
# Figures and words are whole, so that $85 is not found in $850. Of the signs, only those that mean something.
_WORD = re.compile(
    rf"(?<![\w-])-(?=[$€£¥]?\d)|\d+(?:\.\d+)*|[{HAN}]|[^\W\d_{HAN}]+|[$€£¥%<>=≤≥≠±✓✔✗✘✅❌。]|[.?!](?!\w)|~~"
)


class Evidence:
    def __init__(self, source: Source) -> None:
        self.source = source
        self._words = f" {self._wording(source.text)} "

    def holds(self, quote: str) -> bool:
        return f" {self._wording(_LIST_NUMBER.sub('', quote))} " in self._words or not self._wording(quote)

    @cached_property
    def lines(self) -> list[str]:
        """A digest of each."""
        return [_digest(self._wording(line)) for line in self.source.text.split("\n")]

    def lookalikes(self, quote: str) -> list[str]:
        own = self._wording(quote)
        return [_digest(words) for words, _ in self._nearest(quote, _MOST_LOOKALIKES + 1) if words != own]

    def new_version(self, quote: str, lookalikes: Collection[str]) -> Fact | None:
        """The passage that is most like the quote, but for those that stood beside it already."""
        nearest = self._nearest(quote, _MOST_LOOKALIKES)
        return next((passage for words, passage in nearest if _digest(words) not in lookalikes), None)

    def twins(self, quote: str, lookalikes: Collection[str] = ()) -> dict[str, Fact]:
        """By digest, the passages that differ from the quote in nothing but figures."""
        pattern = _FIGURE.sub("#", self._wording(quote))
        if len(re.findall(r"\w+", pattern)) < _LEAST_WORDS_OF_TWINS or pattern not in self._pattern:
            return {}
        alike = {
            _digest(w): passage for w, passage in self._passages.items() if _FIGURE.sub("#", w) == pattern
        }
        return {digest: passage for digest, passage in alike.items() if digest not in lookalikes}

    def total(self, asked: Totalled, rows: Collection[str], line: int) -> Fact | None:
        """Worked out again from the table with most of those rows, or else the nearest to that line."""
        known, conditions = set(rows), [Condition(*each) for each in asked.where]

        def shared(table: Table) -> int:
            return sum(self.lines[row.line - 1] in known for row in table.rows)

        def distance(table: Table) -> int:
            return max(0, table.rows[0].line - line, line - table.rows[-1].line)

        table = min(Table.all_in(self.source), key=lambda t: (-shared(t), distance(t)), default=None)
        try:
            totals = table.totals(conditions, asked.column, None) if table else []
        except TableError:
            return None
        return next((total.model_copy(update={"source": self.source.name}) for total in totals), None)

    def _nearest(self, quote: str, most: int) -> list[tuple[str, Fact]]:
        found = process.extract(
            self._wording(quote), list(self._passages), scorer=fuzz.ratio, processor=str.split,
            limit=most, score_cutoff=_LEAST_LIKENESS,
        )  # fmt: skip
        return [(words, self._passages[words]) for words, _, _ in found]

    @cached_property
    def _pattern(self) -> str:
        return _FIGURE.sub("#", self._words)

    @cached_property
    def _passages(self) -> dict[str, Fact]:
        return {self._wording(passage.quote): passage for passage in Library([self.source]).passages()}

    def _wording(self, text: str) -> str:
        text = _MARGIN.sub("", unicodedata.normalize("NFKC", text).replace("\u2212", "-"))
        # In a CSV file, a comma between digits may as well part two cells.
        return " ".join(_WORD.findall(text if self.source.format == "csv" else _THOUSANDS.sub("", text)))


def _digest(words: str) -> str:
    return hashlib.sha256(words.encode()).hexdigest()[:8]
