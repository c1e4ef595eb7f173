"""A PDF page's characters with their boxes and looks, and which of them are struck or cannot be seen."""

import math
import re
import unicodedata
from bisect import bisect_left
from collections import Counter, defaultdict
from contextlib import closing
from ctypes import addressof, c_double, create_string_buffer
from dataclasses import dataclass
from functools import cache
from typing import Any, NamedTuple

import pypdfium2 as pdfium  # type: ignore[import-untyped]
from pypdfium2 import raw

from engine.evidence.formats.pdf_drawing import LIGHT, Box, Drawing, Rule, bounds, fill, page_objects
from engine.evidence.formats.symbols import UNKNOWN, is_symbol_font, to_unicode
from engine.evidence.limits import check_size

SOFT_HYPHEN = "\x02"
"""PDFium's mark for a hyphen at the end of a line."""
_GLYPH_BYTES = 200
"""What a character counts against the size limit while its page is read."""
_BOLD = re.compile(r"(?i)bold|black|heavy|demi|[bs]x\d")
_ACCENTS = dict(zip("`´ˆ˜¨˚ˇ", "\u0300\u0301\u0302\u0303\u0308\u030a\u030c", strict=True))
_SAME_GREY = 16
_RENDERED_PIXELS = 1600
_MOST_BOXES = 200


class Look(NamedTuple):
    font: str
    size: float
    bold: bool
    degrees: int
    grey: int
    invisible: bool


@dataclass(slots=True)
class Glyph:
    text: str
    box: Box
    baseline: float
    look: Look
    spaced: bool
    """Whether a space stands before it."""
    unmapped: bool
    """Whether its font fails to say which character it is."""
    after_typed_space: bool = False
    """PDFium also makes up spaces, where it sees a gap."""
    struck: bool = False
    hidden: bool = False

    @property
    def middle(self) -> float:
        return (self.box.left + self.box.right) / 2


def read_glyphs(page: pdfium.PdfPage, name: str) -> tuple[list[Glyph], int]:
    """The characters in the order of the file, and the quarter turns that set most of them upright."""
    _widen_unmeasured(page)
    with closing(page.get_textpage()) as layer:
        check_size(layer.count_chars() * _GLYPH_BYTES, name, unpacked=True)
        found = _characters(layer.raw, layer.count_chars())
    angles = Counter(round(glyph.look.degrees / 90) % 4 for glyph, _ in found)
    quarters = max(angles, key=angles.__getitem__, default=0)
    if quarters:
        for glyph, x in found:
            glyph.box = glyph.box.turned(quarters)
            glyph.baseline = Box(x, glyph.baseline, x, glyph.baseline).turned(quarters).top
            glyph.look = glyph.look._replace(degrees=(glyph.look.degrees - 90 * quarters) % 360)
    return [glyph for glyph, _ in found], quarters


def _widen_unmeasured(page: pdfium.PdfPage) -> None:
    """PDFium skips text of no width, as all text is whose font this machine lacks. A stroke gives it some."""
    for kind, handle, _ in page_objects(page):
        if kind == raw.FPDF_PAGEOBJ_TEXT and (box := bounds(handle)).right - box.left < 0.01:
            if raw.FPDFTextObj_GetTextRenderMode(handle) != raw.FPDF_TEXTRENDERMODE_INVISIBLE:
                raw.FPDFTextObj_SetTextRenderMode(handle, raw.FPDF_TEXTRENDERMODE_STROKE)
            raw.FPDFPageObj_SetStrokeWidth(handle, 1)
            raw.FPDFPageObj_Transform(handle, 1, 0, 0, 1, 0, 0)


def _characters(layer: Any, count: int) -> list[tuple[Glyph, float]]:
    found: list[tuple[Glyph, float]] = []
    looks: dict[int, Look] = {}
    rect, x, y = raw.FS_RECTF(), c_double(), c_double()
    spaced = typed = False
    for index in range(count):
        text = chr(min(raw.FPDFText_GetUnicode(layer, index), 0x10FFFF))
        unmapped = raw.FPDFText_HasUnicodeMapError(layer, index) == 1
        if (text.isspace() and not unmapped) or not (handle := raw.FPDFText_GetTextObject(layer, index)):
            spaced = spaced or text not in "\r\n"
            typed = typed or not raw.FPDFText_IsGenerated(layer, index)
            continue
        if (key := addressof(handle.contents)) not in looks:
            looks[key] = _look(layer, index, handle)
        raw.FPDFText_GetLooseCharBox(layer, index, rect)
        raw.FPDFText_GetCharOrigin(layer, index, x, y)
        box, look = Box(rect.left, rect.bottom, rect.right, rect.top), looks[key]
        before = found[-1][0] if found else None
        if before and "\udc00" <= text <= "\udfff":
            before.text = (before.text + text).encode("utf-16", "surrogatepass").decode("utf-16", "replace")
            continue
        if before and before.text in _ACCENTS and box.left < before.middle < box.right:
            text, spaced = unicodedata.normalize("NFC", text + _ACCENTS[before.text]), before.spaced
            found.pop()
        text, unmapped = _drawn(text, look.font, unmapped)
        found.append((Glyph(text, box, y.value, look, spaced, unmapped, typed), x.value))
        spaced = typed = False
    return found


def _drawn(text: str, font: str, unmapped: bool) -> tuple[str, bool]:
    is_private = "\ue000" <= text <= "\uf8ff"
    # PDFium knows the font Symbol itself, and its `×` must not be looked up a second time.
    if is_symbol_font(font) and (unmapped or is_private or "symbol" not in font.lower()):
        text = to_unicode(text, font)
    elif is_private or (unmapped and (font or not text.isprintable())):
        text = UNKNOWN
    elif unmapped:  # A font of bitmaps has no name, and its codes are mostly ASCII.
        return text, True
    return SOFT_HYPHEN if text in "\ufffe\xad" else text, text == UNKNOWN


def _look(layer: Any, index: int, handle: Any) -> Look:
    matrix, name = raw.FS_MATRIX(), create_string_buffer(128)
    raw.FPDFText_GetMatrix(layer, index, matrix)
    raw.FPDFText_GetFontInfo(layer, index, name, len(name), None)
    font = name.value.decode(errors="replace")
    scale = raw.FPDFText_GetFontSize(layer, index)
    size = abs(scale) * math.hypot(matrix.c, matrix.d)
    if not font and size < 3:  # A font of bitmaps has a scale of its own, which PDFium does not tell.
        size = 10
    mode = raw.FPDFTextObj_GetTextRenderMode(handle)
    grey, opacity = fill(handle)
    return Look(
        font=font,
        size=max(1.0, round(size, 1)),
        # Chinese fonts seldom have a bold face, so the outline is stroked instead.
        bold=mode == raw.FPDF_TEXTRENDERMODE_FILL_STROKE or bool(_BOLD.search(font)),
        degrees=round(math.degrees(math.atan2(matrix.b * scale, matrix.a * scale))) % 360,
        grey=grey,
        invisible=mode == raw.FPDF_TEXTRENDERMODE_INVISIBLE or not opacity or size < 1.5,
    )


def mark_struck(glyphs: list[Glyph], rules: list[Rule]) -> set[Rule]:
    """Gives the rules that cross letters and end where they do, as the grid of a chart does not."""
    lines: defaultdict[int, list[Glyph]] = defaultdict(list)
    for glyph in sorted(glyphs, key=lambda glyph: glyph.middle) if rules else []:
        if not glyph.look.degrees:
            size = min(glyph.look.size, 100)
            for height in range(round(glyph.baseline + 0.18 * size), round(glyph.baseline + 0.48 * size) + 1):
                lines[height].append(glyph)
    strokes = set()
    for rule in set(rules):
        line = lines.get(round(rule.at), [])
        first, last = (bisect_left(line, x, key=lambda glyph: glyph.middle) for x in (rule.start, rule.end))
        if first < last:
            overhang = max(line[first].box.left - rule.start, rule.end - line[last - 1].box.right)
            if overhang < 0.7 * line[first].look.size:
                for glyph in line[first:last]:
                    glyph.struck = True
                strokes.add(rule)
    return strokes


def mark_hidden(glyphs: list[Glyph], page: pdfium.PdfPage, drawing: Drawing, quarters: int) -> None:
    """Text is hidden if it is off the page, has no ink, or has the colour of all that is around it."""
    sheet = Box(*page.get_bbox()).turned(quarters)
    scale = _RENDERED_PIXELS / max(sheet.right - sheet.left, sheet.top - sheet.bottom, 1)
    dark_boxes = drawing.dark_boxes[:_MOST_BOXES]

    @cache
    def rendered() -> tuple[bytes, int]:
        rotation = (90 * quarters - page.get_rotation()) % 360
        bitmap = page.render(scale, rotation, force_bitmap_format=raw.FPDFBitmap_Gray, may_draw_forms=False)
        return bytes(bitmap.buffer), bitmap.stride

    def blends_in(glyph: Glyph) -> bool:
        pixels, stride = rendered()
        left, right = (max(0, int((x - sheet.left) * scale)) for x in (glyph.box.left, glyph.box.right))
        top, bottom = (
            max(0, int((sheet.top - glyph.baseline - up * glyph.look.size) * scale)) for up in (0.6, 0)
        )
        seen = b"".join(
            pixels[row * stride + left + 1 : row * stride + right - 1] for row in range(top, bottom)
        )
        return bool(seen) and all(abs(grey - glyph.look.grey) < _SAME_GREY for grey in (min(seen), max(seen)))

    for glyph in glyphs:
        point = glyph.middle, (glyph.box.bottom + glyph.box.top) / 2
        if not sheet.holds(*point):
            glyph.hidden = True
        elif glyph.look.invisible:  # Over a picture, it is what OCR read there.
            glyph.hidden = not any(box.holds(*point) for box in drawing.pictures[:_MOST_BOXES])
        elif glyph.look.grey > LIGHT or (dark_boxes and any(box.holds(*point) for box in dark_boxes)):
            glyph.hidden = not glyph.look.degrees and blends_in(glyph)
