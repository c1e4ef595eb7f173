"""From a PDF's printed lines back to paragraphs and headings, without page furniture."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise
from statistics import median_low
from typing import NamedTuple

from engine.evidence.formats.sections import Sections

_NUMBER = re.compile(r"\d{1,5}")
_PAGE_NUMBER = re.compile(
    r"(?i)[-–— ]*(?:page |第 ?)?(?:\d{1,4}|[ivx]{1,6})(?: ?(?:/|of) ?\d{1,4}| ?页)?[-–— ]*"
)
_CONTENTS_ENTRY = re.compile(r"(?:[.…·] ?){4}\s*(\d{1,4}|[ivx]{1,6})$")
_BULLET = re.compile(r"^[•●▪◦■\ue000-\uf8ff]\s*")
_NEW_ITEM = re.compile(
    r"[•●▪◦■\ue000-\uf8ff]|[-–*]\s|[(（]?\d{1,2}(?:\.\d+)*(?:[.)]\s|[、）])|\d+(?:\.\d+){2,}\s|[(（]?[a-z][)）]\s"
    r"|[A-Z][A-Za-z]{0,20}-?\d+[:：]"
)
_LABEL = re.compile(r"(\w{1,12})[:：]")
_FINISHED = re.compile(r"""[.!?:。！？：]["'”’)）]*$""")
_WIDE = re.compile(r"[\u2e80-\u9fff\uff00-\uffef]")
_FIRST_WORD = re.compile(r"[!-~]+|.")
_WORD = re.compile(r"[A-Za-z]+")
# PDFium's mark for a hyphen at the end of a line.
_BROKEN_WORD = re.compile("([A-Za-z]{0,40})[\x02\ufffe]([A-Za-z]*)")
_LIGATURES = str.maketrans({"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl"})
_WIDEST_INDENT = 4
"""In characters. A line that starts further from the one above it is in another cell."""
_LARGER = 1.12
_LONGEST_HEADING = 100


class Line(NamedTuple):
    """In points from the page's lower left. `top` and `bottom` are its first and last baselines."""

    text: str
    page: int
    left: float
    right: float
    top: float
    bottom: float
    size: float
    bold: bool
    in_margin: bool


class Paragraph(NamedTuple):
    text: str
    first_page: int
    last_page: int
    heading_level: int | None


def paragraphs(printed: Sequence[Line]) -> Iterator[Paragraph]:
    lines = _without_contents(_without_furniture(printed))
    if not lines:
        return
    layout = _Layout(lines)
    groups = [[lines[0]]]
    for above, line in pairwise(lines):
        if layout.continues(groups[-1][0], above, line):
            groups[-1].append(line)
        else:
            groups.append([line])
    for group in groups:
        text = layout.join(group)
        yield Paragraph(text, group[0].page, group[-1].page, layout.heading_level(group[0], text))


def _without_furniture(lines: Sequence[Line]) -> list[Line]:
    """Drop page numbers, and running heads: margin lines that recur unchanged but for the page's number."""
    pages_with_body = {line.page for line in lines if not line.in_margin}
    margins = [line for line in lines if line.in_margin]
    recurring = Counter(form for line in margins for form in _forms(line))
    enough = 2 if len(pages_with_body) < 4 else 3
    furniture = {
        line
        for line in margins
        if _PAGE_NUMBER.fullmatch(line.text)
        or (pages_with_body and any(recurring[form] >= enough for form in _forms(line)))
    }
    return [line for line in lines if line not in furniture]


def _forms(line: Line) -> set[tuple[str, int, int | None]]:
    text, height = line.text, round(line.bottom / 4)
    forms: set[tuple[str, int, int | None]] = {(text, height, None)}
    if not _FINISHED.search(text):
        for number in _NUMBER.finditer(text[:200]):
            forms.add((text[: number.start()] + text[number.end() :], height, int(number[0]) - line.page))
    return forms


def _without_contents(lines: Sequence[Line]) -> list[Line]:
    """A price list has dot leaders too, but its figures are not page numbers."""
    last_page = max((line.page for line in lines), default=0)
    entries = {line: entry[1] for line in lines if (entry := _CONTENTS_ENTRY.search(line.text[-40:]))}
    not_contents = {
        line.page for line, page in entries.items() if page.isdigit() and int(page) > last_page + 2
    }
    return [line for line in lines if line not in entries or line.page in not_contents]


class _Layout:
    def __init__(self, lines: Sequence[Line]) -> None:
        self._sections = Sections()
        sizes: Counter[float] = Counter()
        for line in lines:
            sizes[line.size] += len(line.text)
        self._body_size = sizes.most_common(1)[0][0]
        self._heading_sizes = sorted((s for s in sizes if s > self._body_size * _LARGER), reverse=True)
        steps = [(a.bottom - b.top) / b.size for a, b in pairwise(lines) if a.page == b.page]
        steps = sorted(step for step in steps if step > 0.8)
        self._leading = median_low(steps[: len(steps) // 2 + 1] or [1.2])
        rights = sorted(line.right for line in lines)
        self._margin = rights[len(rights) * 97 // 100]
        self._words = {word.lower() for line in lines for word in _WORD.findall(line.text)}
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
        step = (above.bottom - line.top) / line.size
        if above.page == line.page and step > self._leading * 1.25:
            return False
        finished = _FINISHED.search(above.text[-6:])
        if (line.text[0].islower() or above.text.endswith(",")) and not finished and len(above.text) > 25:
            return True
        indent = (line.left - above.left) / line.size
        if abs(indent) > _WIDEST_INDENT or (finished and (indent > 1 or step < 0)):
            return False
        word = _FIRST_WORD.findall(line.text)[0]
        needed = line.size * (1 if _WIDE.match(word) else 0.65 * (len(word) + 1))
        is_long = len(above.text.encode()) > 25
        return is_long and above.right + needed + line.size / 2 > self._margin

    def join(self, group: Sequence[Line]) -> str:
        pieces = [_BULLET.sub("- ", group[0].text)]
        for above, line in pairwise(group):
            unspaced = _WIDE.search(above.text[-1] + line.text[0]) or re.search(r"\w-$", above.text[-2:])
            pieces += ["" if unspaced else " ", line.text]
        return _BROKEN_WORD.sub(self._mend, "".join(pieces).translate(_LIGATURES))

    def _mend(self, broken: re.Match[str]) -> str:
        """The hyphen stays unless the document spells the word without one elsewhere."""
        whole = broken[1] + broken[2]
        return whole if whole.lower() in self._words else f"{broken[1]}-{broken[2]}"

    def heading_level(self, first: Line, text: str) -> int | None:
        is_large = first.size in self._heading_sizes
        if level := self._sections.level(text, emphasised=is_large or first.bold):
            return level
        if len(text) > _LONGEST_HEADING or _FINISHED.search(text):
            return None
        return min(6, self._heading_sizes.index(first.size) + 1) if is_large else None
