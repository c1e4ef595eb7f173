"""A Word file as blocks, with its tracked changes accepted."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import groupby

from engine.evidence.formats import flow, seen
from engine.evidence.formats.markup import integer
from engine.evidence.formats.word_parser import WordParagraph, parse
from engine.evidence.formats.word_xml import W, find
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


class WordFile:
    def __init__(self, data: bytes, name: str = "the file") -> None:
        self._body = parse(data, name).body

    def blocks(self) -> list[Block]:
        blocks: list[Block] = []
        language = ""
        for block in self._body:
            if isinstance(block, flow.Table):
                rows = [[_cell(cell.blocks) for cell in row] for row in block.rows]
                blocks += [Table(kept)] if (kept := [row for row in rows if any(row)]) else []
                continue
            paragraph = block if isinstance(block, WordParagraph) else WordParagraph(block.runs)
            style, spans = paragraph.style, _spans(paragraph)
            text = _text(spans)
            if style == "code language":
                language = text.strip()
            elif style == "code block" and blocks and isinstance(blocks[-1], Code) and not language:
                blocks[-1] = replace(blocks[-1], text=f"{blocks[-1].text}\n{text}")
            elif style == "code block":
                blocks.append(Code(text, language, _depth(paragraph)))
                language = ""
            elif text.strip():
                blocks.append(_block(paragraph, spans))
        return blocks

    def notes(self) -> list[tuple[str, str]]:
        """Comments and footnotes: the paragraph that each is attached to, and its text."""
        return [
            (_text(_cell(surroundings)), text)
            for surroundings in self._quotable()
            for paragraph in flow.paragraphs(surroundings)
            if isinstance(paragraph, WordParagraph)
            for remark in paragraph.remarks
            if (text := _text(_cell(remark)).strip())
        ]

    def _quotable(self) -> Iterator[list[flow.Block]]:
        """Paragraphs and rows, since a cell alone would not say whose it is."""
        for block in self._body:
            if isinstance(block, flow.Table):
                yield from ([inner for cell in row for inner in cell.blocks] for row in block.rows)
            else:
                yield [block]


def _block(paragraph: WordParagraph, spans: Line) -> Block:
    style = paragraph.style
    if style == "title":
        return Heading(spans, 1)
    if style.startswith("heading ") and style[8:].isdigit():
        return Heading(spans, min(int(style[8:]) + 1, 6))
    if paragraph.number:
        return Item(spans, paragraph.number.depth, paragraph.number.value)
    if style.startswith(("list bullet", "list number")):
        return Item(spans)
    return (Quote if style == "quote" else Paragraph)(spans, _depth(paragraph))


def _cell(blocks: Iterable[flow.Block]) -> Line:
    paragraphs = [spans for paragraph in flow.paragraphs(blocks) if (spans := _spans(paragraph))]
    return line(*(line(" " if index else "", spans) for index, spans in enumerate(paragraphs)))


def _spans(paragraph: flow.Paragraph) -> Line:
    spans = []
    shown = (run for run in paragraph.runs if run.text and not run.hidden and run.style != flow.NOTE_MARK)
    for address, linked in groupby(shown, lambda run: run.link):
        looks = groupby(linked, lambda run: (run.struck, run.bold, run.italic, run.style == "inline code"))
        stretch = []
        for (struck, bold, italic, code), runs in looks:
            text = seen.written(seen.Run("[image]") if r.unread else r._replace(struck=False) for r in runs)
            # Struck text is not deleted, but whoever reads the edit should see that it was struck.
            text = f"~~{text}~~" if struck and text.strip() else text
            stretch.append(Span(strip_controls(text), bold, italic, code))
        if address and _text(stretch) not in address:
            stretch[-1] = replace(stretch[-1], text=f"{stretch[-1].text} ({strip_controls(address)})")
        spans += stretch
    return merged(spans)


def _text(spans: Iterable[Span]) -> str:
    return "".join(span.text for span in spans)


def _depth(paragraph: flow.Paragraph) -> int:
    indent = find(paragraph.origin, "w:pPr/w:ind")
    left = 0 if indent is None else integer(indent.get(f"{W}left") or indent.get(f"{W}start"))
    return max(left, 0) // INDENT
