"""Merged cells and tables in tables, laid out so that each row can be quoted alone."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from engine.evidence import limits

_WIDEST_SPAN = 256
# What a cell counts against the size limit, besides its text. A few merges can cover millions of cells.
_CELL_BYTES = 16
_COVERED_BYTES = 128
_LONGEST_LABEL = 80
_FIGURE = re.compile(r"\D{0,4}\d")


class Cell(NamedTuple):
    text: str
    columns: int = 1
    rows: int = 1
    continues: bool = False
    """Merged with the cell above, in formats that store a cell there too."""


def grid(rows: Iterable[Iterable[Cell]], name: str) -> Iterator[list[str]]:
    """A merged cell's text stands in each row and column that it covers. A band across a row says it once."""
    hanging: dict[int, tuple[int, str]] = {}
    above: list[str] = []
    size = 0
    for number, row in enumerate(rows):
        texts: list[str] = []
        cells = list(row)
        for cell in [*cells, None]:
            while len(texts) in hanging:
                texts.append(hanging[len(texts)][1])
                size += len(texts[-1]) + _COVERED_BYTES
            if cell is not None:
                text = above[len(texts)] if cell.continues and len(texts) < len(above) else cell.text
                for repeat in range(max(1, min(cell.columns, _WIDEST_SPAN))):
                    if cell.rows > 1:
                        hanging[len(texts)] = (number + cell.rows - 1, text)
                    texts.append(text)
                    size += len(text) + (_COVERED_BYTES if repeat else _CELL_BYTES)
            limits.check_size(size, name, unpacked=True)
        for column in range(len(texts), max(hanging, default=-1) + 1):
            texts.append(hanging[column][1] if column in hanging else "")
            size += len(texts[-1]) + _COVERED_BYTES
        hanging = {column: merge for column, merge in hanging.items() if merge[0] > number}
        above = texts
        is_band = len(cells) == 1 and len(texts) == cells[0].columns
        yield [texts[0], *[""] * (len(texts) - 1)] if is_band else texts


def within_cell(rows: Sequence[Sequence[str]], *, has_header: bool = False) -> str:
    """A table on one line: `Seat: 40; Setup: 900`, or `[Seat; 40] [Setup; 900]` if no header is certain."""
    rows = [row for row in rows if any(row)]
    if len(rows) > 1 and all(len(row) == len(rows[0]) for row in rows):
        header, *body = rows
        over_figures = all(_FIGURE.match(text) for row in body for text in row)
        is_header = has_header or (over_figures and not any(map(_FIGURE.match, header)))
        if is_header and max(map(len, header)) <= _LONGEST_LABEL:
            rows = [[": ".join(filter(None, pair)) for pair in zip(header, row, strict=True)] for row in body]
    lines = ["; ".join(row) for row in rows]
    return lines[0] if len(lines) == 1 else " ".join(f"[{line}]" for line in lines)
