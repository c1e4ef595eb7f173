"""What Word shows but does not store in a paragraph's text: its heading level and automatic number."""

import re
from collections.abc import Iterator

from docx.oxml.ns import qn
from lxml.etree import _Element as Element

_HEADING_STYLE = re.compile(r"(?:heading|标题) ?([1-9])|title$")
_LEVEL_MARK = re.compile(r"%([1-9])")
_BODY_LEVEL = 9
_DEEPEST_INHERITANCE = 12
_NAMESPACES = {"w": "http://schemas.openxmlformats.org/wordprocessingml/2006/main"}
_NUMERALS = {
    "roman": (["", "x", "xx", "xxx"], ["", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix"]),
    "counting": (["", "十", "二十", "三十"], ["", *"一二三四五六七八九"]),
}


def find(element: Element | None, path: str) -> Element | None:
    return None if element is None else element.find(path, _NAMESPACES)


def value(element: Element | None, path: str) -> str | None:
    found = find(element, path)
    return None if found is None else found.get(qn("w:val"), "true")


class Styles:
    def __init__(self, styles: Element, numbering: Element | None) -> None:
        self._styles = {style.get(qn("w:styleId")): style for style in styles.iter(qn("w:style"))}
        parts = [] if numbering is None else list(numbering)
        self._lists = {part.get(qn("w:numId")): part for part in parts if part.tag == qn("w:num")}
        self._schemes = {p.get(qn("w:abstractNumId")): p for p in parts if p.tag == qn("w:abstractNum")}
        self._counts: dict[str | None, dict[int, int]] = {}
        self._begun: set[tuple[str | None, int]] = set()

    def name(self, paragraph: Element) -> str:
        return (value(self._styles.get(value(paragraph, "w:pPr/w:pStyle")), "w:name") or "").lower()

    def heading_level(self, paragraph: Element) -> int | None:
        if named := _HEADING_STYLE.match(self.name(paragraph)):
            return int(named[1] or 1)
        outline = int(self._inherited(paragraph, "w:outlineLvl") or _BODY_LEVEL)
        return outline + 1 if outline < _BODY_LEVEL else None

    def next_number(self, paragraph: Element) -> str:
        """The paragraph's number or bullet, such as `2.1` or `REQ-7`. Call once a paragraph, in order."""
        list_id = self._inherited(paragraph, "w:numPr/w:numId")
        depth = int(self._inherited(paragraph, "w:numPr/w:ilvl") or 0)
        level = self._level(list_id, depth)
        if level is None:
            return ""
        if value(level, "w:numFmt") == "bullet":
            return "-"
        # Lists of one scheme count on from each other, unless a list restarts the count.
        counts = self._counts.setdefault(value(self._lists[list_id], "w:abstractNumId"), {})
        restart = value(self._lists[list_id], f"w:lvlOverride[@w:ilvl='{depth}']/w:startOverride")
        if restart and (list_id, depth) not in self._begun:
            counts[depth] = int(restart)
        else:
            counts[depth] = counts[depth] + 1 if depth in counts else int(value(level, "w:start") or 1)
        self._begun.add((list_id, depth))
        for deeper in [other for other in counts if other > depth]:
            del counts[deeper]

        def spell(mark: re.Match[str]) -> str:
            at = int(mark[1]) - 1
            shown = self._level(list_id, at)
            count = counts.setdefault(at, int(value(shown, "w:start") or 1))
            return _numeral(count, "decimal" if value(level, "w:isLgl") else value(shown, "w:numFmt") or "")

        return _LEVEL_MARK.sub(spell, value(level, "w:lvlText") or "")

    def _level(self, list_id: str | None, depth: int) -> Element | None:
        listing, path = self._lists.get(list_id), f"w:lvl[@w:ilvl='{depth}']"
        own = find(listing, f"w:lvlOverride/{path}")
        return own if own is not None else find(self._schemes.get(value(listing, "w:abstractNumId")), path)

    def _inherited(self, paragraph: Element, path: str) -> str | None:
        values = (value(holder, f"w:pPr/{path}") for holder in self._lineage(paragraph))
        return next((found for found in values if found is not None), None)

    def _lineage(self, paragraph: Element) -> Iterator[Element]:
        yield paragraph
        style = self._styles.get(value(paragraph, "w:pPr/w:pStyle"))
        for _ in range(_DEEPEST_INHERITANCE):
            if style is None:
                return
            yield style
            style = self._styles.get(value(style, "w:basedOn"))


def _numeral(count: int, style: str) -> str:
    text = str(count)
    if style.endswith("Letter") and 1 <= count <= 26:
        text = chr(ord("a") + count - 1)
    elif style == "decimalZero":
        text = f"{count:02}"
    for family, (tens, units) in _NUMERALS.items():
        if family in style.lower() and 0 < count < 40:
            text = tens[count // 10] + units[count % 10]
    return text.upper() if style.startswith("upper") else text
