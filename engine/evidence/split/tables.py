"""A table's rows as passages, each with the header that explains it."""

import csv
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import accumulate, islice
from statistics import median_high
from typing import NamedTuple

from engine.evidence.split.spans import PASSAGE_TOKENS, Span, join_context, quotable
from engine.records.evidence import Source

_SAMPLE_ROWS = 50
_LONGEST_LABEL = 40
_DELIMITERS = "\t;,|"
_NUMBER = re.compile(r"[-+$€£¥]?\d[\d.,/: -]*%?")
_PIPE = re.compile(r"(?<!\\)\|")
_DIGIT = re.compile(r"\d")
_WORD = re.compile(r"\w")


class Row(NamedTuple):
    line: int
    cells: list[str]

    def cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""


def table_at(source: Source, line: int) -> list[Row]:
    """The header and the rows of the table that has this line; none if it is in no table."""
    lines = source.text.split("\n")
    if source.format == "csv":
        found = [(first + 1, cells) for first, _, cells in _records(lines, _delimiter(lines))]
    else:
        first = after = line - 1
        while after < len(lines) and "|" in lines[after]:
            after += 1
        while 0 < first < after and "|" in lines[first - 1]:
            first -= 1
        found = [(at + 1, _cells(lines[at])) for at in range(first, after) if _WORD.search(lines[at])]
    rows = [Row(number, [cell.strip() for cell in cells]) for number, cells in found]
    header = _header_index([row.cells for row in rows[:_SAMPLE_ROWS]])
    height = _header_height([row.cells for row in rows[header : header + _SAMPLE_ROWS]])
    return rows[header : header + 1] + rows[header + height :]


def _cells(row: str) -> list[str]:
    return _PIPE.split(row.strip().removeprefix("|").removesuffix("|"))


def split_csv(text: str) -> Iterator[Span]:
    lines = text.split("\n")
    delimiter = _delimiter(lines)
    offsets = [0, *accumulate(len(line) + 1 for line in lines)]
    rows: list[Span] = []
    sample: list[list[str]] = []
    for first, after, cells in _records(lines, delimiter):
        rows.append(Span(offsets[first], offsets[after] - 1))
        if len(sample) < _SAMPLE_ROWS:
            sample.append(cells)
    return _under_header(text, rows, _header_index(sample), sample, None)


def csv_rows(text: str) -> Iterator[list[str]]:
    lines = text.split("\n")
    return (cells for _, _, cells in _records(lines, _delimiter(lines)))


def split_pipe_table(text: str, rows: Sequence[Span], heading: str | None, *, marked: bool) -> Iterator[Span]:
    """Rows such as `| a | b |`. In a `marked` table the first row is known to be the header."""
    sample = [_cells(text[row.start : row.end]) for row in rows[:_SAMPLE_ROWS]]
    return _under_header(text, rows, 0 if marked else _header_index(sample), sample, heading, sure=marked)


def _under_header(
    text: str,
    rows: Sequence[Span],
    header: int,
    sample: Sequence[Sequence[str]],
    heading: str | None,
    *,
    sure: bool = False,
) -> Iterator[Span]:
    if not rows:
        return
    header_rows = rows[header : header + (1 if sure else _header_height(sample[header:]))]
    context = join_context(heading, *(text[row.start : row.end].strip() for row in header_rows))
    # What was taken for a header may be the first record of a table without one, and must stay citable.
    labels = sample[header]
    may_be_data = not sure and (
        _filled(labels) < 2 or _figure_columns(labels) or max(map(len, labels)) > _LONGEST_LABEL
    )
    for index, row in enumerate(rows):
        if index != header or may_be_data or header == len(rows) - 1:
            span = Span(row.start, row.end, context if index > header else heading)
            yield from quotable(text, span, 2 * PASSAGE_TOKENS)


def _records(lines: Sequence[str], delimiter: str) -> Iterator[tuple[int, int, list[str]]]:
    """Each record that holds anything: its first line, the line after it, and its cells."""
    first = 0
    while first < len(lines):
        origin = first
        rest = (lines[index] for index in range(origin, len(lines)))
        reader = csv.reader(rest, delimiter=delimiter, skipinitialspace=delimiter != "\t", strict=True)
        try:
            for cells in reader:
                if any(map(_WORD.search, cells)):
                    yield first, origin + reader.line_num, cells
                first = origin + reader.line_num
        except csv.Error:
            # A stray quote must not swallow the rows after it.
            yield first, first + 1, lines[first].split(delimiter)
            first += 1


def _delimiter(lines: Sequence[str]) -> str:
    return max(_DELIMITERS, key=lambda delimiter: _regularity(lines, delimiter))


def _regularity(lines: Sequence[str], delimiter: str) -> tuple[int, int]:
    """How many of the first rows this delimiter cuts into the same number of cells, and that number."""
    widths = Counter(len(cells) for _, _, cells in islice(_records(lines, delimiter), _SAMPLE_ROWS))
    return max(((rows, width) for width, rows in widths.items() if width > 1), default=(0, 0))


def _header_index(rows: Sequence[Sequence[str]]) -> int:
    """The first row as full as a usual one. Titles above it are sparser; its corner may be blank."""
    if not rows:
        return 0
    usual = median_high([count for count in map(_filled, rows) if count > 1] or [1])
    for index, cells in enumerate(rows):
        blank_corner = _filled(cells) > 1 and not cells[0].strip()
        if _filled(cells) + blank_corner >= usual:
            return index
    return 0


def _header_height(rows: Sequence[Sequence[str]]) -> int:
    """Two, if a second row of words or units stands over columns that otherwise hold only figures."""
    if len(rows) < 4:
        return 1
    figures = set.intersection(*map(_figure_columns, rows[2:]))
    labelled = {column for column, cell in enumerate(rows[1]) if cell.strip()}
    return 2 if figures and figures <= labelled and not any(map(_DIGIT.search, rows[1])) else 1


def _figure_columns(cells: Sequence[str]) -> set[int]:
    return {column for column, cell in enumerate(cells) if _NUMBER.fullmatch(cell.strip())}


def _filled(cells: Sequence[str]) -> int:
    return sum(1 for cell in cells if cell.strip())
