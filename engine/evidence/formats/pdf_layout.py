"""From a PDF's printed lines back to paragraphs and headings."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise
from statistics import median_low
from typing import NamedTuple

from engine.evidence.formats.pdf_glyphs import SOFT_HYPHEN
from engine.evidence.formats.pdf_tables import Table
from engine.evidence.formats.sections import Sections

_BULLET = re.compile(r"^(?:[•●▪◦■]\s*|\ufffd )")
_NEW_ITEM = re.compile(
    r"[•●▪◦■➢❖◆☐☒☑✓✗\ufffd]|\[picture]|[-–*]\s|[(（]?\d{1,2}(?:\.\d+)*(?:[.)]\s|[、）])|\d+(?:\.\d+){2,}\s|[(（]?[a-z][)）]\s|[ivx]{1,4}\.\s"
    r"|[A-Z][A-Za-z]{0,20}-?\d+[:：]"
)
_LABEL = re.compile(r"(\w{1,12})[:：]")
_FINISHED = re.compile(r"""[.!?:。！？：]["'”’)）]*$""")
_WIDE = re.compile(r"[\u2e80-\u9fff\uff00-\uffef]")
_FIGURES = re.compile(r"\S*\d \d\S*")
_FIRST_WORD = re.compile(r"[!-~]+|.")
_WORD = re.compile(r"[A-Za-z]+(?:-[A-Za-z]+)?")
_BROKEN_WORD = re.compile(f"([A-Za-z]{{0,40}}){SOFT_HYPHEN}([A-Za-z]*)")
_LIGATURES = str.maketrans({"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl"})
_WIDEST_INDENT = 4
"""In characters. A line that starts further from the one above it is in another cell."""
_LARGER = 1.12
_LONGEST_HEADING = 100


class Line(NamedTuple):
    """In points from the page's lower left."""

    text: str
    page: int
    left: float
    right: float
    baseline: float
    size: float
    bold: bool
    in_margin: bool
    is_outermost: bool
    """Whether it is the lowest or the highest on its page."""
    is_running: bool = False
    """Whether it is a running head or foot, which a paragraph reads past."""


class Paragraph(NamedTuple):
    text: str
    first_page: int
    last_page: int
    heading_level: int | None


class TableText(NamedTuple):
    rows: list[list[str]]
    page: int


def blocks(items: Sequence[Line | Table]) -> Iterator[Paragraph | TableText]:
    cells = [cell for item in items if isinstance(item, Table) for row in item.rows for cell in row]
    lines = [item for item in items if isinstance(item, Line)]
    spelling = _Spelling([[line.text for line in lines], *cells])
    layout = _Layout(lines, [item for item in items if isinstance(item, Table)])
    groups: list[list[Line] | Table] = []
    paragraph: list[Line] = []
    for item in items:
        if isinstance(item, Table):
            groups.append(item)
            paragraph = []
        elif item.is_running:
            groups.append([item])
        elif paragraph and layout.continues(paragraph[0], paragraph[-1], item):
            paragraph.append(item)
        else:
            groups.append(paragraph := [item])
    for group in groups:
        if isinstance(group, Table):
            yield TableText([[spelling.join_cell(cell) for cell in row] for row in group.rows], group.page)
        else:
            text = _BULLET.sub("- ", spelling.join([line.text for line in group]))
            yield Paragraph(text, group[0].page, group[-1].page, layout.heading_level(group[0], text))


class _Spelling:
    """Joins printed lines. The document's own words tell which hyphens at their ends belong to a word."""

    def __init__(self, texts: Sequence[Sequence[str]]) -> None:
        text = "\n".join(map(_joined, texts)).lower()
        self._words = set(_WORD.findall(_BROKEN_WORD.sub(" ", text)))
        self._words |= {part for word in self._words for part in word.split("-")}
        cuts = [
            start + end in self._words or end not in self._words for start, end in _BROKEN_WORD.findall(text)
        ]
        self._hyphenates = sum(cuts) > max(2, len(cuts) / 2)

    def join(self, lines: Sequence[str]) -> str:
        return _BROKEN_WORD.sub(self._mend, _joined(lines))

    def join_cell(self, lines: Sequence[str]) -> str:
        """100 over 200 is not 100 200."""
        parted = (
            f"/ {line}" if _FIGURES.fullmatch(f"{above} {line}") else line
            for above, line in pairwise(["", *lines])
        )
        return self.join(list(parted))

    def _mend(self, broken: re.Match[str]) -> str:
        start, end = broken[1].lower(), broken[2].lower()
        is_syllable = self._hyphenates and broken[2].islower() and not {start, end} <= self._words
        is_whole = start + end in self._words or (is_syllable and f"{start}-{end}" not in self._words)
        return broken[1] + ("" if start and end and is_whole else "-") + broken[2]


def _joined(lines: Sequence[str]) -> str:
    pieces = list(lines[:1])
    for above, line in pairwise(lines):
        unspaced = _WIDE.search(above[-1] + line[0]) or re.search(rf"\w-$|{SOFT_HYPHEN}$", above[-2:])
        pieces += ["" if unspaced else " ", line]
    return "".join(pieces).translate(_LIGATURES)


class _Layout:
    def __init__(self, lines: Sequence[Line], tables: Sequence[Table]) -> None:
        self._sections = Sections()
        sizes: Counter[float] = Counter()
        for line in lines:
            sizes[line.size] += len(line.text)
        self._body_size = max(sizes, key=sizes.__getitem__, default=0)
        if tables and all(len(line.text) < _LONGEST_HEADING / 2 for line in lines):  # Only tables and titles.
            self._body_size = min(self._body_size, tables[0].size * _LARGER)
        self._heading_sizes = sorted((s for s in sizes if s > self._body_size * _LARGER), reverse=True)
        steps = [(a.baseline - b.baseline) / b.size for a, b in pairwise(lines) if a.page == b.page]
        steps = sorted(step for step in steps if step > 0.8)
        self._leading = median_low(steps[: len(steps) // 2 + 1] or [1.2])
        rights = sorted(line.right for line in lines)
        self._margin = rights[len(rights) * 97 // 100] if rights else 0
        labels = Counter(label[1] for line in lines if (label := _LABEL.match(line.text)))
        self._labels = {label for label, count in labels.items() if count >= 3}

    def continues(self, first: Line, above: Line, line: Line) -> bool:
        """Whether `line` is there only because `above` was full."""
        label = _LABEL.match(line.text)
        if _NEW_ITEM.match(line.text) or (label and label[1] in self._labels):
            return False
        if abs(above.size - line.size) > 0.08 * line.size or (
            above.bold and not line.bold and above is first
        ):
            return False
        step = (above.baseline - line.baseline) / line.size
        if above.page == line.page and step > self._leading * 1.25:
            return False
        finished = _FINISHED.search(above.text[-6:])
        is_title = line.size > self._body_size * _LARGER and 0 < step < 1.4 and len(above.text) > 15
        if above.text.endswith(SOFT_HYPHEN) or (is_title and not finished and not line.text[0].isdigit()):
            return True
        if (line.text[0].islower() or above.text.endswith(",")) and not finished and len(above.text) > 25:
            return True
        indent = (line.left - above.left) / line.size
        if abs(indent) > _WIDEST_INDENT or (finished and (indent > 1 or step < 0)):
            return False
        word = _FIRST_WORD.findall(line.text)[0]
        needed = line.size * (1 if _WIDE.match(word) else 0.65 * (len(word) + 1))
        is_long = len(above.text.encode()) > 25
        return is_long and above.right + needed + line.size / 2 > self._margin

    def heading_level(self, first: Line, text: str) -> int | None:
        is_large = first.size in self._heading_sizes
        if level := self._sections.level(text, emphasised=is_large or first.bold):
            return level
        if len(text) > _LONGEST_HEADING or _FINISHED.search(text) or text.startswith("[picture]"):
            return None
        return min(6, self._heading_sizes.index(first.size) + 1) if is_large else None
