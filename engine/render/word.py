"""A report as a Word document, with real headings, lists and tables.

The body is built as XML and parsed once: python-docx's own calls look styles up for every run, which
takes seconds on a long PRD.
"""

import io
from xml.sax.saxutils import escape

import docx
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from rich.cells import cell_len

from engine.render import word_styles
from engine.render.layout.base import AnyLayout
from engine.render.outline import (
    Block,
    Code,
    Diagram,
    Heading,
    Item,
    Line,
    Paragraph,
    Quote,
    Span,
    Table,
    plain,
)
from engine.render.phrases import shorten
from engine.render.word_styles import COLOURS, DEEPEST, INDENT, TEXT_WIDTH

_CHARACTER_WIDTH, _CELL_MARGINS = 115, 320  # In twentieths of a point, as all of Word's lengths.


def write_docx(layout: AnyLayout) -> bytes:
    result, blocks = layout.result, layout.filed()
    document = docx.Document()
    word_styles.dress(document, result.run_id, chinese=layout.t.wide)
    lists = word_styles.Lists(document)
    following = [*blocks[1:], None]
    xml = "".join(_block(block, after, lists) for block, after in zip(blocks, following, strict=True))
    document.element.body[:0] = list(parse_xml(f"<w:body {nsdecls('w')}>{xml}</w:body>"))
    properties = document.core_properties
    properties.title = next((shorten(plain(b.line), 250) for b in blocks if isinstance(b, Heading)), "")
    properties.author, properties.last_modified_by, properties.comments = "Moot", "Moot", ""
    properties.created = properties.modified = result.created_at
    written = io.BytesIO()
    document.save(written)
    return written.getvalue()


def _block(block: Block, following: Block | None, lists: word_styles.Lists) -> str:
    match block:
        case Heading():
            return _paragraph(block.line, "Title" if block.level == 1 else f"Heading{block.level - 1}")
        case Item():
            depth = min(block.depth, DEEPEST)
            number_id = lists.id_for(depth, block.number)
            listed = f'<w:numPr><w:ilvl w:val="{depth}"/><w:numId w:val="{number_id}"/></w:numPr>'
            return _paragraph(block.line, "ListBullet" if block.number is None else "ListNumber", listed)
        case Paragraph():
            introduces = "<w:keepNext/>" if isinstance(following, Item | Table | Code) else ""
            style = "KeyPoint" if block.key_point else "BodyText"
            return _paragraph(block.line, style, introduces + _indent(block.depth))
        case Quote():
            return _paragraph(block.line, "Quote", _indent(block.depth))
        case Code():
            caption = _paragraph((Span(block.language),), "CodeLanguage") if block.language else ""
            return caption + _paragraph((Span(block.text),), "CodeBlock", _indent(block.depth))
        case Diagram():
            return _table(block.table)
        case Table():
            # Word would join two tables that touch, and sets text hard against one.
            return _table(block) + ("" if isinstance(following, Heading) else _paragraph((), "TableText"))


def _indent(depth: int) -> str:
    return f'<w:ind w:left="{INDENT * min(depth, DEEPEST)}"/>' if depth else ""


def _paragraph(line: Line, style: str, properties: str = "") -> str:
    return f'<w:p><w:pPr><w:pStyle w:val="{style}"/>{properties}</w:pPr>{"".join(map(_run, line))}</w:p>'


def _run(span: Span) -> str:
    looks = '<w:rStyle w:val="InlineCode"/>' * span.code + "<w:b/>" * span.bold + "<w:i/>" * span.italic
    if span.tone:
        looks += f'<w:color w:val="{COLOURS[span.tone]}"/>'
    start = '<w:t xml:space="preserve">'
    text = escape(span.text, {"\n": f"</w:t><w:br/>{start}", "\t": f"</w:t><w:tab/>{start}"})
    return f"<w:r><w:rPr>{looks}</w:rPr>{start}{text}</w:t></w:r>"


def _table(table: Table) -> str:
    widths = _widths(table)
    rows = []
    for index, row in enumerate(table.rows):
        style, shading = ("TableText", "") if index else ("TableHeading", word_styles.SHADING)
        cells = "".join(
            f'<w:tc><w:tcPr><w:tcW w:w="{width}" w:type="dxa"/>{shading}</w:tcPr>'
            f"{_paragraph(cell, style)}</w:tc>"
            for cell, width in zip(row, widths, strict=True)
        )
        rows.append(f"<w:tr><w:trPr><w:cantSplit/>{'' if index else '<w:tblHeader/>'}</w:trPr>{cells}</w:tr>")
    grid = "".join(f'<w:gridCol w:w="{width}"/>' for width in widths)
    return (
        f'<w:tbl><w:tblPr><w:tblStyle w:val="ReportTable"/><w:tblW w:w="{sum(widths)}" w:type="dxa"/>'
        f'<w:tblLayout w:type="fixed"/></w:tblPr><w:tblGrid>{grid}</w:tblGrid>{"".join(rows)}</w:tbl>'
    )


def _widths(table: Table) -> list[int]:
    """Each column gets room for its longest word, and what is left goes by the length of its text."""
    columns = [[plain(cell) for cell in column] for column in zip(*table.rows, strict=True)]
    words = [min(max(cell_len(word) for text in texts for word in text.split(" ")), 14) for texts in columns]
    extra = [
        min(max(map(cell_len, texts)), 160) - word + 0.01 for texts, word in zip(columns, words, strict=True)
    ]
    least = [min(word * _CHARACTER_WIDTH + _CELL_MARGINS, TEXT_WIDTH // len(columns)) for word in words]
    spare = TEXT_WIDTH - sum(least)
    return [width + int(spare * share / sum(extra)) for width, share in zip(least, extra, strict=True)]
