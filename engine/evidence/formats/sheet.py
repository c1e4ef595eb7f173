"""A sheet of any spreadsheet, and its way into an extract: a row a line, with its cells as its place."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from openpyxl.utils import get_column_letter

from engine.evidence import limits
from engine.evidence.formats import seen
from engine.evidence.formats.extract import Extract
from engine.evidence.formats.flow import Block, Writer
from engine.evidence.formats.seen import Run
from engine.language import translatable

HIDDEN_SHEET = translatable("a hidden sheet was left out")
HIDDEN_ROWS = translatable("hidden or filtered rows were left out")
HIDDEN_COLUMNS = translatable("hidden columns were left out")
NO_VALUE = translatable("a formula has no saved result and is given as it is (recalculate and save the file)")

LAST_ROW, LAST_COLUMN = 1_048_576, 16_384
_CELL_BYTES = 8
"""What a cell counts against the size limit, besides its text. Merges and repeats can make millions."""
_PLAIN_NAME = re.compile(r"\w+")
_FIGURE = re.compile(r"(?:[A-Z]{0,3}[^\w\s]{1,2} ?|[A-Z]{3} )?\(?\d")
_BREAK_BETWEEN_DIGITS = re.compile(r"(?<=\d) *+\r?\n\s*+(?=\d)")
_Rows = dict[int, dict[int, str]]


class Area(NamedTuple):
    """Rows and columns count from 1, and the last ones belong to it."""

    top: int
    left: int
    bottom: int
    right: int


@dataclass
class Sheet:
    title: str
    file_name: str
    rows: _Rows = field(default_factory=dict)
    merges: list[Area] = field(default_factory=list)
    hidden_rows: set[int] = field(default_factory=set)
    hidden_columns: bytearray = field(default_factory=lambda: bytearray(LAST_COLUMN + 1))
    notes: list[tuple[int, int, str]] = field(default_factory=list)
    drawings: list[Block] = field(default_factory=list)
    _lacking: list[tuple[int, int, list[Run]]] = field(default_factory=list)
    _size: int = 0

    def put(self, row: int, column: int, runs: list[Run]) -> None:
        is_plain = len(runs) == 1 and runs[0] == Run(runs[0].text)
        text = runs[0].text if is_plain else seen.written(runs)
        self.spend(len(text) + _CELL_BYTES * len(runs))
        if text := text.strip():
            self.rows.setdefault(row, {})[column] = _BREAK_BETWEEN_DIGITS.sub(" / ", text)
        if not is_plain and any(run.unread or run.font or not run.is_seen for run in runs):
            self.spend(16 * _CELL_BYTES)
            self._lacking.append((row, column, runs))

    def hide_columns(self, first: int, last: int) -> None:
        first, last = max(1, first), min(last, LAST_COLUMN)
        self.hidden_columns[first : max(first, last + 1)] = b"\1" * (last + 1 - first)

    def spend(self, size: int) -> None:
        self._size += size
        limits.check_size(self._size, self.file_name, unpacked=True)

    def place(self, cells: str) -> str:
        return f"{self.title if _PLAIN_NAME.fullmatch(self.title) else repr(self.title)}!{cells}"

    def write(self, extract: Extract) -> None:
        self._spread_merges()
        rows = self._shown_rows(extract)
        notes = [note for note in self.notes if self._is_shown(*note[:2])]
        if rows or notes or self.drawings:
            extract.heading(self.title, 1)
        for table in self._tables(rows):
            columns = sorted({column for number in table for column in rows[number]})
            self.spend(len(table) * len(columns) * 2)
            for number in table:
                row = rows[number]
                ends = [_address(number, column) for column in sorted({min(row), max(row)})]
                extract.row([row.get(column, "") for column in columns], self.place(":".join(ends)))
            extract.gap()
        for number, column, text in notes:
            row = rows.get(number, {})
            # The note names its row and its cell, since the text shows no addresses.
            about = dict.fromkeys(row[at][:40] for at in (min(row, default=0), column) if at in row)
            label = f"[note on {', '.join(about) or _address(number, column)}]"
            extract.paragraph(f"{label} {text}", self.place(_address(number, column)))
        Writer(extract, self.file_name, typed_headings=False).blocks(self.drawings, self.title)
        for number, column, runs in self._lacking:
            if self._is_shown(number, column):
                seen.report(runs, extract, self.place(_address(number, column)))

    def _is_shown(self, row: int, column: int) -> bool:
        return row not in self.hidden_rows and not self.hidden_columns[column]

    def _spread_merges(self) -> None:
        """A merged cell's text stands in each row and column that it covers. A band says it once."""
        numbers = sorted(self.rows)
        columns = sorted({column for row in self.rows.values() for column in row})
        for area in sorted(self.merges, key=lambda area: area.top == area.bottom):
            text = self.rows.get(area.top, {}).get(area.left, "")
            is_alone = area.top == area.bottom and len(self.rows.get(area.top, {})) == 1
            is_band = is_alone and not self.hidden_columns[area.left]
            covered = _between(columns, area.left, area.right)
            below = _between(numbers, area.top, area.bottom)
            self.spend((len(covered) + 1) * (len(below) + 1) * (len(text) + _CELL_BYTES))
            for number in below:
                for column in covered:
                    if text and (column == area.left or not is_band):
                        self.rows[number][column] = text
                    else:
                        self.rows[number].pop(column, None)

    def _shown_rows(self, extract: Extract) -> _Rows:
        for first, last in _stretches(self.hidden_rows & self.rows.keys()):
            extract.omit(HIDDEN_ROWS, self.place(f"{first}:{last}"))
        hidden = {column for row in self.rows.values() for column in row if self.hidden_columns[column]}
        for first, last in _stretches(hidden):
            extract.omit(HIDDEN_COLUMNS, self.place(f"{get_column_letter(first)}:{get_column_letter(last)}"))
        rows = {number: row for number, row in self.rows.items() if number not in self.hidden_rows}
        for row in rows.values():
            for column in hidden.intersection(row):
                del row[column]
        return {number: row for number, row in rows.items() if row}

    def _tables(self, rows: _Rows) -> list[list[int]]:
        """Row numbers by table. After a blank row, words over a row with figures are a new header."""
        tables: list[list[int]] = []
        for number in sorted(rows):
            row, below = rows[number], rows.get(number + 1, {})
            if not tables or (
                number - 1 not in self.rows and len(row) > 1 and _has_figure(below) > _has_figure(row)
            ):
                tables.append([])
            tables[-1].append(number)
        return tables


def _address(row: int, column: int) -> str:
    return f"{get_column_letter(column)}{row}"


def _between(ordered: Sequence[int], first: int, last: int) -> Sequence[int]:
    return ordered[bisect_left(ordered, first) : bisect_right(ordered, last)]


def _stretches(numbers: Iterable[int]) -> Iterator[tuple[int, int]]:
    held = set(numbers)
    firsts = sorted(number for number in held if number - 1 not in held)
    return zip(firsts, sorted(number for number in held if number + 1 not in held), strict=True)


def _has_figure(row: dict[int, str]) -> bool:
    return any(map(_FIGURE.match, row.values()))
