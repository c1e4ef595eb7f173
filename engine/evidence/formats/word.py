"""DOCX as it reads with all tracked changes accepted: paragraphs, tables, text boxes and footnotes."""

import re
from collections.abc import Iterator
from io import BytesIO

from docx.opc.constants import RELATIONSHIP_TYPE
from docx.oxml import parse_xml
from docx.oxml.ns import qn
from docx.package import Package
from lxml.etree import _Element as Element

from engine.evidence.formats.extract import Extract
from engine.evidence.formats.office import office_file
from engine.evidence.formats.sections import Sections
from engine.evidence.formats.word_styles import Styles, find, value
from engine.records.evidence import Source
from engine.safe import one_line

_PARAGRAPH, _TABLE, _ROW, _CELL, _TEXT, _RUN = (qn(f"w:{tag}") for tag in ("p", "tbl", "tr", "tc", "t", "r"))
_TEXT_BOX = qn("w:txbxContent")
_NOTE_MARKS = {qn("w:footnoteReference"): "", qn("w:endnoteReference"): "e"}
_CHARACTERS = {qn("w:tab"): " ", qn("w:br"): "\n", qn("w:cr"): "\n", qn("w:noBreakHyphen"): "-"}
_INLINE = {_TEXT, qn("m:t"), _TEXT_BOX, *_NOTE_MARKS, *_CHARACTERS}
_UNSEEN = {
    *(qn(f"w:{tag}") for tag in ("del", "moveFrom", "pPr", "rPr")),
    "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback",
}
_CONTENTS_STYLE = re.compile(r"toc |table of figures")


def read(data: bytes, name: str) -> Source:
    with office_file(data, name, ".docx"):
        document = Package.open(BytesIO(data)).main_document_part
        parts = {link.reltype: link.target_part for link in document.rels.values() if not link.is_external}

        def part(kind: str) -> Element | None:
            return parse_xml(parts[kind].blob) if kind in parts else None

        reader = _Reader(
            Extract(name, "docx"), Styles(document.styles.element, part(RELATIONSHIP_TYPE.NUMBERING))
        )
        reader.blocks(document.element.body)
        reader.notes(part(RELATIONSHIP_TYPE.FOOTNOTES), "", "footnote")
        reader.notes(part(RELATIONSHIP_TYPE.ENDNOTES), "e", "endnote")
        return reader.extract.source()


def _within(parent: Element, tags: set[str]) -> Iterator[Element]:
    """The nearest descendants with these tags, through content controls, links and insertions."""
    for child in parent:
        if child.tag in tags:
            yield child
        elif child.tag not in _UNSEEN:
            yield from _within(child, tags)


class _Reader:
    def __init__(self, extract: Extract, styles: Styles) -> None:
        self.extract = extract
        self._styles = styles
        self._sections = Sections()

    def blocks(self, parent: Element) -> None:
        for block in _within(parent, {_PARAGRAPH, _TABLE}):
            if block.tag == _TABLE:
                self._table(block)
            elif not _CONTENTS_STYLE.match(self._styles.name(block)):
                self._paragraph(block)

    def notes(self, part: Element | None, prefix: str, kind: str) -> None:
        for note in [] if part is None else part:
            if text := self._flat(note):
                number = note.get(qn("w:id"))
                self.extract.paragraph(f"[^{prefix}{number}]: {text}", kind)

    def _paragraph(self, paragraph: Element) -> None:
        text = self._text(paragraph)
        styled = None if text.startswith("- ") else self._styles.heading_level(paragraph)
        typed = self._sections.level(text, emphasised=bool(styled) or _is_bold(paragraph))
        if level := styled or typed:
            self.extract.heading(text, level)
        else:
            for line in text.split("\n"):
                self.extract.paragraph(line)
        for box in _within(paragraph, {_TEXT_BOX}):
            self.blocks(box)

    def _table(self, table: Element) -> None:
        self.extract.gap()
        above: dict[int, str] = {}
        rows = [list(_within(row, {_CELL})) for row in _within(table, {_ROW})]
        is_frame = all(len(cells) <= 1 for cells in rows)
        for cells in rows:
            if is_frame and cells:
                self.blocks(cells[0])
                continue
            texts: list[str] = []
            for cell in cells:
                if value(cell, "w:tcPr/w:vMerge") in (None, "restart"):
                    above[len(texts)] = self._flat(cell)
                texts.append(above.get(len(texts), ""))
                texts += [""] * (min(int(value(cell, "w:tcPr/w:gridSpan") or 1), 64) - 1)
            self.extract.row(texts)
        self.extract.gap()

    def _flat(self, parent: Element) -> str:
        texts = (one_line(self._text(paragraph)) for paragraph in _within(parent, {_PARAGRAPH}))
        return " / ".join(filter(None, texts))

    def _text(self, paragraph: Element) -> str:
        text = "".join(map(_inline_text, _within(paragraph, _INLINE)))
        if find(paragraph, "w:pPr/w:rPr/w:del") is not None and not text:
            return ""
        number = self._styles.next_number(paragraph)
        return f"{number} {text.strip()}".strip() if text.strip() else ""


def _inline_text(node: Element) -> str:
    tag = str(node.tag)
    if tag in _NOTE_MARKS:
        return f"[^{_NOTE_MARKS[tag]}{node.get(qn('w:id'))}]"
    return "" if tag == _TEXT_BOX else _CHARACTERS.get(tag, node.text or "")


def _is_bold(paragraph: Element) -> bool:
    runs = (run for run in _within(paragraph, {_RUN}) if (run.findtext(_TEXT) or "").strip())
    return all(value(run, "w:rPr/w:b") in ("true", "1", "on") for run in runs)
