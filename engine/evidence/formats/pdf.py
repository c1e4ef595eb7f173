"""PDF: the text layer's lines with their positions, laid out again as paragraphs."""

import math
import re
from collections.abc import Iterator
from contextlib import closing
from ctypes import c_double, create_string_buffer
from threading import Lock

import pypdfium2 as pdfium  # type: ignore[import-untyped]
from pypdfium2 import raw

from engine.evidence.formats.extract import Extract, PartlyScanned
from engine.evidence.formats.pdf_layout import Line, paragraphs
from engine.evidence.limits import check_size
from engine.evidence.unreadable import Cause, UnreadableError
from engine.records.evidence import Source

_LINE = re.compile(r"\S(?:[^\r\n]*\S)?")
_MARGIN_SHARE = 0.1
_PDFIUM = Lock()
"""The library is not thread-safe."""


def read(data: bytes, name: str) -> Source:
    try:
        with _PDFIUM, closing(pdfium.PdfDocument(data)) as document:
            lines, scanned = _read_pages(document, name)
    except pdfium.PdfiumError as error:
        if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
            raise UnreadableError(name, Cause.ENCRYPTED) from None
        raise UnreadableError(name, Cause.DAMAGED, ".pdf") from None
    extract = Extract(name, "pdf")
    for text, first, last, level in paragraphs(lines):
        place = f"page {first}" if first == last else f"pages {first}-{last}"
        if level:
            extract.heading(text, level, place)
        else:
            extract.paragraph(text, place)
    source = extract.source()
    if not source.places:
        raise UnreadableError(name, Cause.SCANNED)
    return PartlyScanned(**dict(source), scanned_pages=scanned) if scanned else source


def _read_pages(document: pdfium.PdfDocument, name: str) -> tuple[list[Line], list[int]]:
    """The lines of text, and the numbers of the pages that are only a picture."""
    lines: list[Line] = []
    scanned: list[int] = []
    characters = 0
    for number in range(1, len(document) + 1):
        with closing(document[number - 1]) as page, closing(page.get_textpage()) as layer:
            characters += layer.count_chars()
            check_size(characters, name, unpacked=True)
            found = list(_lines(layer, number, page.get_bbox()))
            if all(line.in_margin for line in found) and any(page.get_objects([raw.FPDF_PAGEOBJ_IMAGE])):
                scanned.append(number)
            lines += found
    return lines, scanned


def _lines(layer: pdfium.PdfTextPage, number: int, box: tuple[float, float, float, float]) -> Iterator[Line]:
    margin = (box[3] - box[1]) * _MARGIN_SHARE
    text = layer.get_text_range()
    offset = consumed = 0
    for match in _LINE.finditer(text):
        start = offset + _utf16_length(text[consumed : match.start()])
        offset, consumed = start + _utf16_length(match[0]), match.end()
        first, last = (
            min(max(0, raw.FPDFText_GetCharIndexFromTextIndex(layer, at)), layer.count_chars() - 1)
            for at in (start, offset - 1)
        )
        left, top_baseline = _origin(layer, first)
        baseline = _origin(layer, last)[1]
        yield Line(
            text=match[0],
            page=number,
            left=left,
            right=layer.get_charbox(last, loose=True)[2],
            top=top_baseline,
            bottom=baseline,
            size=_size(layer, (first + last) // 2, first, last),
            bold=all(_is_bold(layer, index) for index in (first, last)),
            in_margin=not box[1] + margin < baseline < box[3] - margin,
        )


def _utf16_length(text: str) -> int:
    return len(text.encode("utf-16-le")) // 2


def _origin(layer: pdfium.PdfTextPage, index: int) -> tuple[float, float]:
    x, y = c_double(), c_double()
    raw.FPDFText_GetCharOrigin(layer, index, x, y)
    return x.value, y.value


def _size(layer: pdfium.PdfTextPage, *indexes: int) -> float:
    """The middle of three characters' sizes, so that a bullet or a footnote mark does not count."""
    sizes = []
    for index in indexes:
        matrix = raw.FS_MATRIX()
        raw.FPDFText_GetMatrix(layer, index, matrix)
        sizes.append(abs(raw.FPDFText_GetFontSize(layer, index)) * math.hypot(matrix.c, matrix.d))
    return max(1.0, float(round(sorted(sizes)[1], 1)))


def _is_bold(layer: pdfium.PdfTextPage, index: int) -> bool:
    font = create_string_buffer(128)
    raw.FPDFText_GetFontInfo(layer, index, font, len(font), None)
    drawn = raw.FPDFText_GetTextObject(layer, index)
    # Chinese fonts seldom have a bold face, so the outline is stroked instead.
    stroked = bool(drawn) and raw.FPDFTextObj_GetTextRenderMode(drawn) == raw.FPDF_TEXTRENDERMODE_FILL_STROKE
    return stroked or b"bold" in font.value.lower()
