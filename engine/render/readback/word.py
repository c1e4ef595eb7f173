"""A Word file as blocks, with its tracked changes accepted."""

import io
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import docx
from docx.opc.constants import RELATIONSHIP_TYPE
from docx.oxml import parse_xml
from docx.oxml.ns import qn

from engine.render.outline import (
    Block,
    Code,
    Heading,
    Item,
    Line,
    Paragraph,
    Quote,
    Span,
    Table,
    line,
    merged,
)
from engine.render.word_styles import INDENT
from engine.safe import strip_controls

Xml = Any  # lxml's elements carry no types.

_CHARACTERS = {
    qn("w:br"): "\n",
    qn("w:cr"): "\n",
    qn("w:tab"): "\t",
    qn("w:noBreakHyphen"): "-",
    qn("w:drawing"): "[image]",
}
_NOTES = (RELATIONSHIP_TYPE.COMMENTS, RELATIONSHIP_TYPE.FOOTNOTES, RELATIONSHIP_TYPE.ENDNOTES)


class WordFile:
    def __init__(self, data: bytes) -> None:
        document = docx.Document(io.BytesIO(data))
        self._body: Xml = document.element.body
        self._styles = {_attribute(style, "styleId"): style for style in document.styles.element}
        self._parts = {
            rel.reltype: rel.target_part for rel in document.part.rels.values() if not rel.is_external
        }
        self._links = {key: rel.target_ref for key, rel in document.part.rels.items() if rel.is_external}
        numbering = self._parts.get(RELATIONSHIP_TYPE.NUMBERING)
        self._numbering: Xml = parse_xml(numbering.blob) if numbering else None
        self._counts: Counter[tuple[int, str]] = Counter()
        self._started: set[tuple[str, str]] = set()

    def blocks(self) -> list[Block]:
        blocks: list[Block] = []
        language = ""
        for element in _children(self._body):
            if element.tag == qn("w:tbl"):
                rows = [
                    [self._cell(cell) for cell in row.iterfind(qn("w:tc"))]
                    for row in element.iterfind(qn("w:tr"))
                ]
                blocks += [Table(kept)] if (kept := [row for row in rows if any(row)]) else []
                continue
            style, spans = self._style_name(_value(element, "pPr", "pStyle")), self._spans(element)
            text = "".join(span.text for span in spans)
            if style == "code language":
                language = text.strip()
            elif style == "code block" and blocks and isinstance(blocks[-1], Code) and not language:
                blocks[-1] = replace(blocks[-1], text=f"{blocks[-1].text}\n{text}")
            elif style == "code block":
                blocks.append(Code(text, language, _depth(element)))
                language = ""
            elif text.strip() and not style.startswith(("toc ", "contents ")):
                blocks.append(self._block(element, style, spans))
        return blocks

    def notes(self) -> list[tuple[str, str]]:
        """Comments and footnotes: the paragraph that each is attached to, and its text."""
        found = []
        for part in filter(None, map(self._parts.get, _NOTES)):
            for note in parse_xml(part.blob):
                anchors = (
                    anchor
                    for anchor in self._body.iter(f"{note.tag!s}Reference")
                    if _attribute(anchor, "id") == _attribute(note, "id")
                )
                paragraph = next(
                    (above for anchor in anchors for above in anchor.iterancestors(qn("w:p"))), None
                )
                if text := _text(self._cell(note)).strip():
                    found.append(("" if paragraph is None else self._surroundings(paragraph), text))
        return found

    def _surroundings(self, paragraph: Xml) -> str:
        """A cell alone would not say whose it is."""
        return _text(self._cell(next(paragraph.iterancestors(qn("w:tr")), paragraph)))

    def _block(self, element: Xml, style: str, spans: Line) -> Block:
        if style == "title":
            return Heading(spans, 1)
        if style.startswith("heading ") and style[8:].isdigit():
            return Heading(spans, min(int(style[8:]) + 1, 6))
        list_id = _value(element, "pPr", "numPr", "numId") or "0"
        if list_id != "0" or style.startswith(("list bullet", "list number")):
            level = _value(element, "pPr", "numPr", "ilvl") or "0"
            return Item(spans, int(level), self._number(list_id, level))
        return (Quote if style == "quote" else Paragraph)(spans, _depth(element))

    def _number(self, list_id: str, level: str) -> int | None:
        if self._numbering is None:
            return None
        listed, at_level = f'w:num[@w:numId="{int(list_id)}"]', f'[@w:ilvl="{int(level)}"]'
        definition = int("".join(self._numbering.xpath(f"{listed}/w:abstractNumId/@w:val")) or -1)
        form = self._numbering.xpath(
            f'w:abstractNum[@w:abstractNumId="{definition}"]/w:lvl{at_level}/w:numFmt/@w:val'
        )
        if form in ([], ["bullet"]):
            return None
        # Lists of one definition share a count, unless one overrides the start where it first appears.
        restart = self._numbering.xpath(f"{listed}/w:lvlOverride{at_level}/w:startOverride/@w:val")
        if restart and (list_id, level) not in self._started:
            self._counts[definition, level] = int(restart[0]) - 1
        self._started.add((list_id, level))
        self._counts[definition, level] += 1
        return self._counts[definition, level]

    def _style_name(self, style_id: str | None) -> str:
        style = self._styles.get(style_id) if style_id else None
        return "" if style is None else (_value(style, "name") or "").lower()

    def _cell(self, cell: Xml) -> Line:
        paragraphs = [spans for paragraph in cell.iter(qn("w:p")) if (spans := self._spans(paragraph))]
        return line(*(line(" " if index else "", spans) for index, spans in enumerate(paragraphs)))

    def _spans(self, paragraph: Xml) -> Line:
        spans = []
        for run in paragraph.iter(qn("w:r")):
            if next(run.iterancestors(qn("w:del"), qn("w:moveFrom")), None) is not None:
                continue
            text = "".join(
                child.text or "" if child.tag == qn("w:t") else _CHARACTERS.get(child.tag, "")
                for child in run
            )
            # Struck text is not deleted, but whoever reads the edit should see that it was struck.
            text = f"~~{text}~~" if text.strip() and _is_on(run, "strike") else text
            address = self._links.get(run.getparent().get(qn("r:id")), "")
            if address and run.getnext() is None and text not in address:
                text += f" ({address})"
            code = self._style_name(_value(run, "rPr", "rStyle")) == "inline code"
            spans.append(Span(strip_controls(text), _is_on(run, "b"), _is_on(run, "i"), code))
        return merged(spans)


def _children(container: Xml) -> Iterator[Xml]:
    """Paragraphs and tables, also from inside content controls."""
    for child in container:
        if child.tag in (qn("w:p"), qn("w:tbl")):
            yield child
        else:
            yield from _children(child)


def _text(spans: Line) -> str:
    return "".join(span.text for span in spans)


def _attribute(element: Xml, name: str) -> str | None:
    found: str | None = element.get(qn(f"w:{name}"))
    return found


def _find(element: Xml, *path: str) -> Xml:
    return element.find("/".join(qn(f"w:{name}") for name in path))


def _value(element: Xml, *path: str) -> str | None:
    found = _find(element, *path)
    return None if found is None else _attribute(found, "val")


def _is_on(run: Xml, name: str) -> bool:
    found = _find(run, "rPr", name)
    return found is not None and _attribute(found, "val") not in ("0", "false", "off")


def _depth(paragraph: Xml) -> int:
    indent = _find(paragraph, "pPr", "ind")
    left = "0" if indent is None else _attribute(indent, "left") or _attribute(indent, "start") or "0"
    return int(left) // INDENT if left.isdigit() else 0
