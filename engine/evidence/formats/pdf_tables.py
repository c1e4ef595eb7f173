"""A PDF's tables, which the file holds only as rules and words at positions."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from statistics import median
from typing import NamedTuple

from engine.evidence.formats.pdf_cells import (
    FIGURE,
    MARKER,
    Piece,
    Row,
    by_height,
    extend,
    has_ended,
    merged_spans,
    split_at_gaps,
)
from engine.evidence.formats.pdf_drawing import Rule
from engine.evidence.formats.pdf_grids import grids, ruled_rows
from engine.evidence.formats.pdf_words import Word

_MOST_COLUMNS = 100
_PROSE_CHARACTERS = 28


class Table(NamedTuple):
    rows: list[list[list[str]]]
    """Each cell is its printed lines."""
    page: int
    size: float
    is_ruled: bool


def with_tables(
    lines: list[list[Word]], level: list[Rule], upright: list[Rule], page: int
) -> list[list[Word] | Table]:
    """The page's lines, with each table in place of the first of its own."""
    tables: defaultdict[int, list[Table]] = defaultdict(list)

    def take(rows: list[Row], *, is_ruled: bool) -> None:
        pieces = [piece for row in rows for cell in row for piece in cell]
        taken = {id(word) for piece in pieces for word in piece.words}
        for order in {piece.order for piece in pieces}:
            lines[order] = [word for word in lines[order] if id(word) not in taken]
        cells = [[[piece.text for piece in cell] for cell in row] for row in rows]
        tables[min(piece.order for piece in pieces)].append(Table(cells, page, pieces[-1].size, is_ruled))

    for grid in grids(level, upright):
        if rows := ruled_rows(lines, *grid):
            take(rows, is_ruled=True)
    for rows in list(_unruled(lines)):
        take(rows, is_ruled=False)
    items: list[list[Word] | Table] = []
    for order, line in enumerate(lines):
        items += [line, *tables[order]] if line else tables[order]
    return items


def _unruled(lines: list[list[Word]]) -> Iterator[list[Row]]:
    """Neighbouring lines whose gaps stand under each other."""
    block: list[list[Piece]] = []
    columns: list[tuple[float, float]] = []
    for line in by_height(
        piece for order, words in enumerate(lines) for piece in split_at_gaps(words, order)
    ):
        spans = [(piece.left, piece.right) for piece in line]
        if len(block) == 1 and len(line) == len(block[0]):  # A header need not be aligned as its column is.
            columns = []
        widened = merged_spans(columns + spans)
        is_near = block and block[-1][0].baseline - line[0].baseline < 3.6 * line[0].size
        bridges = any(
            sum(left < end and start < right for start, end in columns) > 1 for left, right in spans
        )
        if (
            is_near
            and not bridges
            and len(widened) <= _MOST_COLUMNS
            and line[0].size < 1.25 * block[0][0].size
        ):
            block.append(line)
            columns = widened
            continue
        if rows := _aligned(block):
            yield rows
        block, columns = ([line], spans) if 1 < len(line) <= _MOST_COLUMNS else ([], [])
    if rows := _aligned(block):
        yield rows


def _columns(block: list[list[Piece]]) -> list[tuple[float, float]]:
    return merged_spans((piece.left, piece.right) for line in block for piece in line)


def _aligned(block: list[list[Piece]]) -> list[Row]:
    while block and len(block[-1]) == 1 and block[-1][0].left < block[0][0].right:
        block.pop()
    full = [line for line in block if len(line) > 1]
    columns = _columns(block[1:])
    has_loose_header = len(full) > 2 and len(block[0]) == len(columns)
    columns = columns if has_loose_header else _columns(block)
    if len(full) < 2 or len(columns) < 2 or 3 * len(full) < len(block):
        return []
    starts = [start for start, _ in columns]
    lines: list[Row] = [[[] for _ in columns] for _ in block]
    for line, pieces in zip(lines, block, strict=True):
        for index, piece in enumerate(pieces):
            in_order = has_loose_header and pieces is block[0]
            line[index if in_order else bisect_right(starts, piece.left) - 1].append(piece)
    lengths = [median(len(piece.text) for line in lines for piece in line[at]) for at in range(len(columns))]
    # The columns of a page are written one after the other, and those of a table row by row.
    is_by_column = median(abs(line[-1].order - line[0].order) for line in full) >= max(2, len(block) / 2)
    if is_by_column and max(lengths) > _PROSE_CHARACTERS:
        return []
    if len(columns) == 2 and all(
        MARKER.fullmatch(line[0].text) or line[0].text[-1] in ":：?" for line in full
    ):
        return []
    return _unwrapped(lines, [end - start for start, end in columns])


def _unwrapped(lines: list[Row], widths: Sequence[float]) -> list[Row]:
    """A line with empty cells is the rest of the row above if it stands close, or its cells were full."""
    heights = [next(cell for cell in line if cell)[0].baseline for line in lines]
    steps = [above - below for above, below in pairwise(heights)]
    usual = median([step for step, line in zip(steps, lines[1:], strict=True) if all(line)] or steps)
    rows = lines[:1]
    for line, step in zip(lines[1:], steps, strict=True):
        cells = [(a, b[0], width) for a, b, width in zip(rows[-1], line, widths, strict=True) if b]
        wraps = all(
            a and len(a[-1].text.encode()) > 12 and not has_ended(a, b, width) for a, b, width in cells
        )
        is_close = step < 0.88 * usual and not any(FIGURE.fullmatch(cell.text) for _, cell, _ in cells)
        if not all(line) and (is_close or (wraps and step < 1.05 * usual and not line[0])):
            extend(rows[-1], line)
        else:
            rows.append(line)
    return rows
