"""PDF: the words of each page with their positions, laid out again as paragraphs and tables."""

import re
import zlib
from base64 import a85decode
from collections import Counter
from contextlib import closing, suppress
from threading import Lock

import pypdfium2 as pdfium  # type: ignore[import-untyped]
from pypdfium2 import raw

from engine.evidence import limits
from engine.evidence.formats import seen
from engine.evidence.formats.extract import Extract
from engine.evidence.formats.pdf_annotations import read_annotations
from engine.evidence.formats.pdf_drawing import Box, read_drawing
from engine.evidence.formats.pdf_furniture import without_contents, without_furniture
from engine.evidence.formats.pdf_glyphs import mark_hidden, mark_struck, read_glyphs
from engine.evidence.formats.pdf_layout import Line, Paragraph, TableText, blocks
from engine.evidence.formats.pdf_tables import Table, with_tables
from engine.evidence.formats.pdf_words import Word, printed_lines, text_of, with_insertions
from engine.evidence.formats.symbols import UNKNOWN
from engine.evidence.unreadable import Cause, UnreadableError
from engine.language import translatable
from engine.records.evidence import Source

SCANNED = translatable("a page that is only a picture was not read (run OCR to include it)")
NO_TEXT = translatable("a font does not say which characters it draws, so text is missing or may be wrong")
DRAWING = translatable("a drawing was not read, but for its labels")
COVERED = translatable("text lies under a white box, and may be quoted though it cannot be seen")
INFERRED = translatable("the columns of a table without rules were inferred, so check it against the page")
DYNAMIC_FORM = translatable("the answers in an XFA form were not read (print it to PDF to include them)")

_MARGIN_SHARE = 0.1
_TALLEST_ICON = 24
_PICTURE = seen.picture().text.strip()
_STREAM = re.compile(rb">>\s{0,8}stream\r?\n")
_IMAGE = re.compile(rb"/Subtype\s*/Image")
_PDFIUM = Lock()
"""The library is not thread-safe."""


def read(data: bytes, name: str) -> Source:
    _check_streams(data, name)
    extract = Extract(name, "pdf")
    try:
        with _PDFIUM, closing(pdfium.PdfDocument(data)) as document:
            items = _read_pages(document, extract, name)
    except pdfium.PdfiumError as error:
        if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
            raise UnreadableError(name, Cause.ENCRYPTED) from None
        raise UnreadableError(name, Cause.DAMAGED, ".pdf") from None
    _add_blocks(extract, list(blocks(without_furniture(items))))
    source = extract.source()
    if not source.text.replace(_PICTURE, "").replace(UNKNOWN, "").strip():
        raise UnreadableError(name, Cause.SCANNED)
    return source


def _check_streams(data: bytes, name: str) -> None:
    """PDFium unpacks a page whole, however large it turns out. Pictures do not count."""
    size = 0
    starts = [match.end() for match in _STREAM.finditer(data)]
    for before, start, end in zip([0, *starts], starts, [*starts[1:], len(data)], strict=False):
        if not _IMAGE.search(keys := data[before:start].rpartition(b" obj")[2]):
            with suppress(zlib.error, ValueError):
                packed = data[start:end]
                packed = a85decode(packed.partition(b"~>")[0]) if b"/ASCII85Decode" in keys else packed
                size += len(zlib.decompressobj().decompress(packed, limits.MAX_FILE_BYTES + 1))
            limits.check_size(size, name, unpacked=True)


def _read_pages(document: pdfium.PdfDocument, extract: Extract, name: str) -> list[Line | Table]:
    if document.get_formtype() == raw.FORMTYPE_XFA_FULL:
        extract.omit(DYNAMIC_FORM)
    elif document.get_formtype() != raw.FORMTYPE_NONE:
        document.init_forms()
    items: list[Line | Table] = []
    logos: set[Box] = set()
    size = 0
    for number in range(1, len(document) + 1):
        with closing(document[number - 1]) as page:
            found, causes = _read_page(page, number, len(document), logos, name)
        for cause in causes:
            extract.omit(cause, f"page {number}")
        for item in found:
            texts = [item.text] if isinstance(item, Line) else ["".join(c) for row in item.rows for c in row]
            size += sum(len(text) + 16 for text in texts)
        limits.check_size(size, name, unpacked=True)
        items += found
    return items


def _read_page(
    page: pdfium.PdfPage, number: int, last_page: int, logos: set[Box], name: str
) -> tuple[list[Line | Table], list[str]]:
    """The page's lines and tables, and the causes of what they leave out."""
    glyphs, quarters = read_glyphs(page, name)
    drawing, added = read_drawing(page, quarters), read_annotations(page, quarters)
    strokes = mark_struck(glyphs, drawing.level + added.strokes)
    mark_hidden(glyphs, page, drawing, quarters)
    sheet = Box(*page.get_bbox()).turned(quarters)
    margin = (sheet.top - sheet.bottom) * _MARGIN_SHARE
    body = sheet._replace(bottom=sheet.bottom + margin, top=sheet.top - margin)

    lines = printed_lines(glyphs)
    has_body = any(body.bottom < line[0].baseline < body.top for line in lines)
    pictures = [box for box in drawing.pictures if box not in logos]
    logos.update(box for box in pictures if not body.bottom < (box.bottom + box.top) / 2 < body.top)
    marks = [(_PICTURE, box) for box in pictures[:100] if _stands_in_text(box, lines)]
    lines = without_contents(with_insertions(lines, added.texts + marks), last_page)
    heights = [line[0].baseline for line in lines]
    ends = min(heights, default=0), max(heights, default=0)
    items = [
        item if isinstance(item, Table) else _line(item, number, body, ends)
        for item in with_tables(lines, list(set(drawing.level) - strokes), drawing.upright, number)
    ]
    causes = {
        seen.PICTURE if has_body else SCANNED: pictures or added.has_picture,
        DRAWING: drawing.is_figure,
        seen.STRUCK: any(glyph.struck for glyph in glyphs),
        seen.HIDDEN: any(glyph.hidden for glyph in glyphs),
        NO_TEXT: any(glyph.unmapped for glyph in glyphs),
        COVERED: drawing.covers_text,
        INFERRED: any(isinstance(item, Table) and not item.is_ruled for item in items),
        seen.COMMENT: added.has_comment,
    }
    return items, [cause for cause, applies in causes.items() if applies]


def _stands_in_text(picture: Box, lines: list[list[Word]]) -> bool:
    """An icon stands in its line, and a figure between lines. A mark for any other would cut a paragraph."""
    is_icon = picture.top - picture.bottom <= _TALLEST_ICON
    return is_icon or not any(picture.bottom < line[0].baseline < picture.top for line in lines)


def _line(words: list[Word], page: int, body: Box, ends: tuple[float, float]) -> Line:
    sizes: Counter[float] = Counter()
    for word in words:
        sizes[word.size] += len(word.text)
    baseline = words[0].baseline
    return Line(
        text=text_of(words),
        page=page,
        left=words[0].left,
        right=words[-1].right,
        baseline=baseline,
        size=max(sizes, key=sizes.__getitem__),
        bold=words[0].bold and words[-1].bold,
        in_margin=not body.bottom < baseline < body.top,
        is_outermost=baseline in ends,
    )


def _add_blocks(extract: Extract, found: list[Paragraph | TableText]) -> None:
    header: list[str] = []
    for before, block in zip([None, *found], found, strict=False):
        if isinstance(block, TableText):
            rows = block.rows
            carries_on = (
                isinstance(before, TableText) and before.page < block.page and len(header) == len(rows[0])
            )
            if not carries_on:
                extract.gap()
                header = rows[0]
            for row in rows[carries_on and rows[0] == header :]:
                extract.row(row, f"page {block.page}")
            continue
        if isinstance(before, TableText):
            extract.gap()
        first, last = block.first_page, block.last_page
        place = f"page {first}" if first == last else f"pages {first}-{last}"
        if block.heading_level:
            extract.heading(block.text, block.heading_level, place)
        else:
            extract.paragraph(block.text, place)
