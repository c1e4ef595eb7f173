"""A report as a flat list of blocks, which Markdown, Word and the terminal each write in their own way."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from itertools import groupby
from typing import Literal

from engine.safe import one_line

Tone = Literal["muted", "good", "warning", "bad"]

_CODE_SPAN = re.compile(r"(?<![`\\])`([^`\s](?:[^`]*[^`\s])?)`(?!`)")


@dataclass(frozen=True)
class Span:
    """Literal text. A line feed in it is a line break."""

    text: str
    bold: bool = False
    italic: bool = False
    code: bool = False
    tone: Tone | None = None


Line = tuple[Span, ...]


@dataclass(frozen=True)
class Heading:
    line: Line
    level: int


@dataclass(frozen=True)
class Paragraph:
    line: Line
    depth: int = 0
    """How many list items enclose it, here as in the blocks below."""
    key_point: bool = False
    """A ruling or a requirement, which Word shades so that the eye finds it."""


@dataclass(frozen=True)
class Item:
    line: Line
    depth: int = 0
    number: int | None = None
    """Null for a bullet."""
    checkbox: bool = field(default=False, kw_only=True)
    """Whether Markdown gives it a box to tick."""


@dataclass(frozen=True)
class Unwrapped(Paragraph):
    """Lines that a terminal leaves whole, so that a location in them can be clicked."""


@dataclass(frozen=True)
class Property(Item):
    """A fact about the file, which Markdown holds in its front matter as `entry`."""

    entry: str = ""


@dataclass(frozen=True)
class Quote:
    line: Line
    depth: int = 0


@dataclass(frozen=True)
class Code:
    text: str
    language: str = ""
    depth: int = 0


@dataclass(frozen=True)
class Table:
    rows: list[list[Line]]
    """The header comes first."""
    depth: int = 0


@dataclass(frozen=True)
class Diagram:
    mermaid: str
    table: Table
    """The same facts, for formats that cannot draw."""


Block = Heading | Paragraph | Item | Quote | Code | Table | Diagram
Piece = str | Span | Line


def line(*pieces: Piece) -> Line:
    """Join pieces. A bare string is taken as it is, so anybody else's text goes through `prose` first."""
    spans: list[Span] = []
    for piece in pieces:
        spans += [Span(piece)] if isinstance(piece, str) else [piece] if isinstance(piece, Span) else piece
    return merged(spans)


def merged(spans: Iterable[Span]) -> Line:
    """The spans with neighbours of one style joined, and empty ones dropped."""
    runs = groupby((span for span in spans if span.text), lambda s: (s.bold, s.italic, s.code, s.tone))
    return tuple(Span("".join(span.text for span in run), *style) for style, run in runs)


def prose(text: str) -> Line:
    """Text from a user, a source or a model, on one line. Its only markup is `code` in backticks."""
    pieces = _CODE_SPAN.split(one_line(text))
    return tuple(Span(piece, code=index % 2 == 1) for index, piece in enumerate(pieces) if piece)


def plain(spans: Line) -> str:
    """The inverse of `prose`."""
    return "".join(f"`{span.text}`" if span.code else span.text for span in spans)


def strong(text: str, tone: Tone | None = None) -> Span:
    return Span(one_line(text), bold=True, tone=tone)


def muted(*pieces: Piece) -> Line:
    return tuple(replace(span, tone="muted") for span in line(*pieces))


def section(title: str, blocks: Iterable[Block], level: int = 2) -> list[Block]:
    """The blocks under a heading, or nothing when there are none."""
    content = list(blocks)
    return [Heading(line(title), level), *content] if content else []


def bullets(texts: Iterable[str], *, numbered: bool = False) -> list[Block]:
    lines = [spans for text in texts if (spans := prose(text))]
    return [Item(spans, number=number if numbered else None) for number, spans in enumerate(lines, 1)]


def table(header: Iterable[str], rows: Iterable[list[Line]]) -> list[Block]:
    """A table, or nothing when it has no rows."""
    body = list(rows)
    return [Table([[prose(name) for name in header], *body])] if body else []
