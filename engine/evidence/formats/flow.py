"""Paragraphs and tables as DOCX, ODT, RTF and HTML are parsed into them, and their way into an extract."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from lxml.etree import _Element as Element

from engine.evidence.formats import seen, tables
from engine.evidence.formats.extract import Extract
from engine.evidence.formats.sections import Sections
from engine.evidence.formats.seen import Run

PAGE_NUMBER = "page number"
NOTE_MARK = "note mark"
"""Styles of runs that the reader made."""

_BEGINNING = "beginning"
_TALLEST_CELL = 6
_ONLY_PAGE_NUMBER = re.compile(r"(?:page|of|[第页共]|\W)*+", re.IGNORECASE)
_BREAK_BETWEEN_DIGITS = re.compile(r"(?<=\d) *+\n\s*+(?=\d)")


@dataclass(slots=True)
class Paragraph:
    runs: list[Run]
    """A line feed in them is a line break."""
    marker: str = ""
    """The number or bullet that the program puts in front."""
    level: int | None = None
    """Of a heading."""
    prefix: str = ""
    """What stands before each line, as in a quoted mail."""
    origin: Element | None = None


@dataclass(slots=True)
class Cell:
    blocks: list["Block"]
    columns: int = 1
    rows: int = 1
    continues: bool = False


@dataclass(slots=True)
class Table:
    rows: list[list[Cell]]
    has_header: bool = False

    @property
    def is_frame(self) -> bool:
        """One column only puts a border round its paragraphs, and one tall row sets them side by side."""
        is_tall = len(self.rows) == 1 and any(len(cell.blocks) > _TALLEST_CELL for cell in self.rows[0])
        return is_tall or all(len(row) <= 1 for row in self.rows)


Block = Paragraph | Table


@dataclass(slots=True)
class Note:
    label: str
    """`1` for the first footnote, `e1` for the first endnote."""
    blocks: list[Block]

    @property
    def mark(self) -> Run:
        return Run(f"[^{self.label}]", style=NOTE_MARK)


@dataclass
class Document:
    body: list[Block] = field(default_factory=list)
    margins: list[tuple[str, list[Block]]] = field(default_factory=list)
    """Each `header` or `footer` of the pages."""
    footnotes: list[Note] = field(default_factory=list)
    endnotes: list[Note] = field(default_factory=list)

    def add_note(self, blocks: list[Block], *, is_endnote: bool) -> Note:
        notes = self.endnotes if is_endnote else self.footnotes
        notes.append(Note(f"{'e' if is_endnote else ''}{len(notes) + 1}", blocks))
        return notes[-1]


def paragraphs(blocks: Iterable[Block]) -> Iterator[Paragraph]:
    for block in blocks:
        if isinstance(block, Paragraph):
            yield block
        else:
            yield from paragraphs(inner for row in block.rows for cell in row for inner in cell.blocks)


def table_of(rows: Iterable[Iterable[str]]) -> Table:
    return Table([[Cell([Paragraph([Run(text)])]) for text in row] for row in rows], has_header=True)


class Writer:
    def __init__(self, extract: Extract, name: str, *, typed_headings: bool = True) -> None:
        self.origins: dict[int, list[Element]] = {}
        """The paragraphs of the file that each line came from."""
        self._extract = extract
        self._name = name
        self._sections = Sections() if typed_headings else None
        self._next_place: str | None = None
        self._is_under_heading = False

    def document(self, document: Document) -> None:
        """Headers and footers come first, where they fall under no heading."""
        self._margins(document.margins)
        self.blocks(document.body)
        self._extract.gap()
        for kind, notes in (("footnote", document.footnotes), ("endnote", document.endnotes)):
            for note in notes:
                text = self._flat(note.blocks)
                self._line(text and f"{note.mark.text}: {text}", note.blocks, kind)

    def blocks(self, blocks: Iterable[Block], place: str | None = None) -> None:
        for block in blocks:
            if isinstance(block, Paragraph):
                self._paragraph(block, place)
                continue
            self._extract.gap()
            if block.is_frame:
                self.blocks((inner for row in block.rows for cell in row for inner in cell.blocks), place)
            else:
                for row, texts in zip(block.rows, self._grid(block), strict=True):
                    start = self._extract.line_count
                    self._extract.row(texts, place or self._next_place)
                    self._account(start, [inner for cell in row for inner in cell.blocks], place)
            self._extract.gap()

    def _margins(self, margins: Iterable[tuple[str, list[Block]]]) -> None:
        said = set()
        for kind, blocks in margins:
            for paragraph in paragraphs(blocks):
                paragraph.runs = [
                    Run("#") if run.style == PAGE_NUMBER else run
                    for run in paragraph.runs
                    if run != seen.picture()  # A logo.
                ]
                if _ONLY_PAGE_NUMBER.fullmatch(_text(paragraph)):
                    paragraph.runs = [run for run in paragraph.runs if not run.is_seen]
            text = re.sub("#+", "#", self._flat(blocks))
            if text not in said and not _ONLY_PAGE_NUMBER.fullmatch(text):
                said.add(text)
                self._line(text, blocks, f"page {kind}")
                self._extract.gap()
                self._next_place = _BEGINNING

    def _paragraph(self, paragraph: Paragraph, place: str | None) -> None:
        text, start = _text(paragraph), self._extract.line_count
        level = None if paragraph.marker.startswith("-") else paragraph.level
        if self._sections and text:
            is_bold = all(run.bold for run in paragraph.runs if run.is_seen and run.text.strip())
            typed = self._sections.level(text, emphasised=bool(level) or is_bold)
            level = level or typed
        if level and not paragraph.prefix:
            self._extract.heading(text, level, place)
            self._is_under_heading |= bool(text)
            start = max(start, self._extract.line_count - 1)
        else:
            for line in filter(str.strip, text.split("\n")):
                self._extract.paragraph(paragraph.prefix + line, place or self._next_place)
        self._account(start, [paragraph], place)

    def _line(self, text: str, blocks: Sequence[Block], place: str) -> None:
        start = self._extract.line_count
        self._extract.paragraph(text, place)
        self._account(start, blocks, place)

    def _account(self, start: int, blocks: Sequence[Block], place: str | None) -> None:
        """Note where the lines after `start` came from, and what they lack."""
        sources = list(paragraphs(blocks))
        origins = [paragraph.origin for paragraph in sources if paragraph.origin is not None]
        for line in range(start + 1, self._extract.line_count + 1):
            self._next_place = None
            if origins:
                self.origins[line] = origins
        runs = (run for paragraph in sources for run in paragraph.runs)
        seen.report(runs, self._extract, place or (None if self._is_under_heading else _BEGINNING))

    def _grid(self, table: Table) -> Iterator[list[str]]:
        rows = (
            [tables.Cell(self._flat(cell.blocks), cell.columns, cell.rows, cell.continues) for cell in row]
            for row in table.rows
        )
        return tables.grid(rows, self._name)

    def _flat(self, blocks: Iterable[Block]) -> str:
        texts = []
        for block in blocks:
            if isinstance(block, Paragraph):
                texts.append(" ".join(_BREAK_BETWEEN_DIGITS.sub(" / ", _text(block)).split()))
            elif block.is_frame:
                texts += [self._flat(cell.blocks) for row in block.rows for cell in row]
            else:
                texts.append(tables.within_cell(list(self._grid(block)), has_header=block.has_header))
        return " / ".join(filter(None, texts))


def _text(paragraph: Paragraph) -> str:
    runs = paragraph.runs
    inked = [run for run in runs if run.is_seen and run.text.strip()]
    if all(run.raised for run in inked) or all(run.lowered for run in inked):  # Only small print.
        runs = [run._replace(raised=False, lowered=False) for run in runs]
    text = seen.written(runs).strip()
    return f"{paragraph.marker} {text}".strip() if text else ""
