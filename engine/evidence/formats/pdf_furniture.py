"""What a PDF prints to help people find their way: page numbers, running heads and the table of contents."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence

from engine.evidence.formats.pdf_layout import Line
from engine.evidence.formats.pdf_tables import Table
from engine.evidence.formats.pdf_words import Word, text_of

_NUMBER = re.compile(r"\d{1,5}")
_PAGE_NUMBER = re.compile(r"(?i)[-–— ]*(?:(\d{1,4})(?: ?(?:/|of) ?\d{1,4})?|[ivx]{1,6})[-–— ]*")
_PAGE_LABEL = re.compile(
    r"(?i)\bpage \d{1,4}(?: ?(?:/|of) ?\d{1,4})?|第 ?\d{1,4} ?页(?:\W{0,3}共 ?\d{1,4} ?页)?"
)
_CONTENTS_ENTRY = re.compile(r"(?:[.…·] ?){4}\s*(\d{1,4}|[ivx]{1,6})$")


def without_contents(lines: list[list[Word]], last_page: int) -> list[list[Word]]:
    """A price list has dot leaders too, but its figures are not page numbers."""
    entries = {
        index: entry[1]
        for index, line in enumerate(lines)
        if (entry := _CONTENTS_ENTRY.search(text_of(line)[-40:]))
    }
    numbers = [int(page) for page in entries.values() if page.isdigit()]
    if not entries or numbers != sorted(numbers) or max(numbers, default=0) > last_page + 2:
        return lines
    # Chapters are often listed without leaders, their numbers under the others.
    edge = lines[min(entries)][-1].right
    for indexes, step in ((range(len(lines)), -1), (reversed(range(len(lines))), 1)):
        for index in indexes:
            last = lines[index][-1]
            if index + step in entries and last.text.isdecimal() and abs(last.right - edge) < 2:
                entries[index] = last.text
    return [line for index, line in enumerate(lines) if index not in entries]


def without_furniture(items: Sequence[Line | Table]) -> list[Line | Table]:
    """Drop page numbers, and a margin's line where it only repeats that of the page before."""
    edges = [item for item in items if isinstance(item, Line) and (item.in_margin or item.is_outermost)]
    pages: defaultdict[tuple[str, int], set[int]] = defaultdict(set)
    for line in edges:
        pages[_wording(line)].add(line.page)
    counting = Counter(form for line in edges for form in _counting_forms(line))
    changed: dict[Line, Line | None] = {}
    for line in edges:
        counts_pages = any(counting[form] > 1 for form in _counting_forms(line))
        number = _PAGE_NUMBER.fullmatch(line.text)
        same = pages[_wording(line)]
        is_page_number = number and (counts_pages or (line.in_margin and number[1] in (None, str(line.page))))
        if is_page_number or _PAGE_LABEL.fullmatch(line.text.strip("-–— ")):
            changed[line] = None
        elif line.in_margin and (len(same) > 1 or counts_pages):
            # Books have one head on their left pages and another on their right.
            repeats = line.page - 1 in same or (line.page - 2 in same and len(same) > 4)
            changed[line] = None if repeats and not number else line._replace(is_running=True)
    kept = (changed.get(item, item) if isinstance(item, Line) else item for item in items)
    return [item for item in kept if item]


def _wording(line: Line) -> tuple[str, int]:
    return _PAGE_LABEL.sub("", line.text), round(line.baseline / 4)


def _counting_forms(line: Line) -> set[tuple[str, int, int]]:
    """The line without each of its numbers, and how far that number is from the page's."""
    text = line.text[:200]
    return {
        (text[: number.start()] + text[number.end() :], round(line.baseline / 4), int(number[0]) - line.page)
        for number in _NUMBER.finditer(text)
    }
