"""The pieces of printed lines from which a PDF's tables are put together."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from engine.evidence.formats.pdf_words import GUTTER, Word, text_of

_PLACED_GUTTER = 0.4
MARKER = re.compile(r"\W|[(（\[]?(?:\d{1,3}(?:\.\d+)*|[A-Za-z]|[ivx]+)[.)）\]、]|\d+(?:\.\d+)+|\[\w+\]")
FIGURE = re.compile(r"\S*\d\S*")
_FIRST_WORD = re.compile(r"[!-~]+|.")


class Piece(NamedTuple):
    """Words of one printed line that stand together, and that line's number in the file's order."""

    words: list[Word]
    order: int

    @property
    def left(self) -> float:
        return self.words[0].left

    @property
    def right(self) -> float:
        return self.words[-1].right

    @property
    def baseline(self) -> float:
        return self.words[0].baseline

    @property
    def size(self) -> float:
        return self.words[0].size

    @property
    def text(self) -> str:
        return text_of(self.words)


Row = list[list[Piece]]
"""The pieces in each column."""


def split_at_gaps(words: list[Word], order: int) -> Iterator[Piece]:
    if not words or words[0].degrees:
        return
    start = 0
    for index, (before, word) in enumerate(pairwise(words), 1):
        is_marker = index == 1 and MARKER.fullmatch(before.text)
        is_sign = before.text in "$€£¥" and word.text[0].isdigit()
        gutter = 3 if is_marker else _PLACED_GUTTER if word.placed else GUTTER
        if word.left - before.right > gutter * word.size and not is_sign:
            yield Piece(words[start:index], order)
            start = index
    yield Piece(words[start:], order)


def by_height(pieces: Iterable[Piece]) -> list[list[Piece]]:
    lines: list[list[Piece]] = []
    for piece in sorted(pieces, key=lambda piece: -piece.baseline):
        if not lines or lines[-1][0].baseline - piece.baseline > 0.4 * piece.size:
            lines.append([])
        lines[-1].append(piece)
    return [sorted(line, key=lambda piece: piece.left) for line in lines]


def merged_spans(spans: Iterable[tuple[float, float]], gap: float = 0) -> list[tuple[float, float]]:
    merged: list[tuple[float, float]] = []
    for start, end in sorted(spans):
        if merged and start <= merged[-1][1] + gap:
            merged[-1] = merged[-1][0], max(end, merged[-1][1])
        else:
            merged.append((start, end))
    return merged


def extend(row: Row, line: Row) -> None:
    for cell, more in zip(row, line, strict=True):
        cell += more


def has_ended(cell: Sequence[Piece], below: Piece, width: float) -> bool:
    """Whether `below` is more than the rest of `cell`, wrapped."""
    if not cell or cell[-1].baseline - below.baseline > 3.2 * below.size:
        return True
    above, text = cell[-1], below.text
    if FIGURE.fullmatch(above.text) and FIGURE.fullmatch(text):
        return True
    if text[0].islower() or text[0] in "(（":
        return False
    needed = (below.right - below.left) * len(_FIRST_WORD.findall(text)[0]) / len(text)
    return above.text[-1] in ".。" or above.right - above.left + needed + 1.5 * below.size < width
