"""A document as rules see it: sections that hold statements, with code and addresses blanked out."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice
from typing import Literal, NamedTuple

from engine.checks.terms import fold
from engine.language import HAN

Shape = Literal["heading", "paragraph", "item", "row", "header", "quote"]
LABEL_LEVEL = 9
"""The level of a bold or colon-ended line that does a heading's work."""

WORD = re.compile(rf"[{HAN}]{{1,2}}|[^\s{HAN}]+")
_LONG_DOCUMENT = 800
_SENTENCE_END = re.compile(
    r"[.!?](?<!e\.g\.)(?<!i\.e\.)(?<!\bvs\.)(?<![|/] \d\.)(?=\s+(?![a-z])|\s*$)|[。！？]"
)
_LABEL = re.compile(r"\s*([^\s:：。.|][^:：。|\n]{0,40})[:：|]")


@dataclass(eq=False)
class Section:
    line: int
    level: int
    title: str
    """Folded. Empty for the text above the first heading."""
    parent: "Section | None"
    filled: bool = False
    """Whether anything stands under it: prose, code, an image or a subsection."""
    is_title: bool = False
    """True for the one heading that names the whole document, which says nothing of what a part is for."""

    def lineage(self) -> Iterator["Section"]:
        """Itself, then the sections around it."""
        section: Section | None = self
        while section:
            yield section
            section = section.parent

    def titles(self) -> Iterator[str]:
        return (section.title for section in self.lineage() if section.title and not section.is_title)


@dataclass(eq=False)
class Statement:
    """A paragraph, a list item, a table row or a heading."""

    line: int
    text: str
    """Its lines, with what is not prose replaced by spaces, so that every character keeps its column."""
    shape: Shape
    section: Section
    depth: int = 0
    """How many lists it is inside."""
    details: list["Statement"] = field(default_factory=list)
    """The items nested under it, or that it introduces with a colon."""
    columns: str = ""
    """The folded header of a row's table."""
    raw: str = ""
    """`text` as written."""
    lead: "Statement | None" = field(default=None, repr=False)
    """The nearest statement that has this one among its details."""

    @cached_property
    def folded(self) -> str:
        return fold(self.text)

    @cached_property
    def label(self) -> str:
        """The `Goal` of `Goal: ...`, or a row's first cell."""
        match = _LABEL.match(self.folded.lstrip("| "))
        return match[1].strip() if match and len(match[1].split()) <= 4 else ""

    @cached_property
    def sentences(self) -> list[tuple[int, int]]:
        ends = [match.end() for match in _SENTENCE_END.finditer(self.text)]
        spans = zip([0, *ends], [*ends, len(self.text)], strict=True)
        return [(start, end) for start, end in spans if self.text[start:end].strip()]

    def sentence_at(self, offset: int) -> tuple[int, int]:
        index = bisect_right(self.sentences, offset, key=lambda span: span[1])
        return self.sentences[min(index, len(self.sentences) - 1)]

    def without_cells(self, titles: re.Pattern[str], *, sparing: int = -1) -> str:
        """The folded text, with blanks for a row's cells under `titles`, except the one at `sparing`."""
        cells, columns = self.folded.split("|"), self.columns.split("|")
        if len(cells) != len(columns):
            return self.folded
        spared = self.folded.count("|", 0, sparing) if sparing >= 0 else None
        return "|".join(
            " " * len(cell) if index != spared and titles.search(column) else cell
            for index, (cell, column) in enumerate(zip(cells, columns, strict=True))
        )

    def column_at(self, offset: int) -> str:
        """The folded title of the column that a place in a row is under."""
        titles = self.columns.split("|")
        return titles[self.text.count("|", 0, offset)] if len(titles) == self.text.count("|") + 1 else ""

    def line_at(self, offset: int) -> int:
        return self.line + self.text.count("\n", 0, offset)

    def titles(self) -> Iterator[str]:
        """What it stands under, nearest first."""
        if self.label:
            yield self.label
        yield from self.section.titles()


class Link(NamedTuple):
    statement: Statement
    offset: int
    target: str


@dataclass
class Outline:
    lines: list[str]
    """As written."""
    sections: list[Section]
    statements: list[Statement]
    is_markdown: bool
    guessed_headings: bool
    """True when the format marks no headings, so that they were told from how the lines look."""
    unclosed_fences: list[Statement]
    """The opening line of each."""
    links: list[Link]
    """With pictures, in Markdown only."""
    comments: list[tuple[int, str]]
    """The line and the text of each that is not inside code."""
    dead_links: list[str]

    @cached_property
    def prose(self) -> str:
        return "\n".join(statement.folded for statement in self.statements)

    @cached_property
    def written(self) -> str:
        return "\n".join(self.lines)

    def statement_at(self, line: int) -> Statement | None:
        """The last that starts on or before `line`."""
        index = bisect_right(self.statements, line, key=lambda statement: statement.line)
        return self.statements[index - 1] if index else None

    def has_words(self, count: int) -> bool:
        return len(list(islice(WORD.finditer(self.prose), count))) == count

    @cached_property
    def is_long(self) -> bool:
        """Whether it has room to explain and argue, so that not every line of it is a requirement."""
        return self.has_words(_LONG_DOCUMENT)
