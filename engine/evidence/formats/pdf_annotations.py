"""What people add to a PDF page: the answers in a form, typed notes, stamps and strokes through text."""

from collections.abc import Callable
from ctypes import POINTER, cast, create_string_buffer
from dataclasses import dataclass, field
from typing import Any

import pypdfium2 as pdfium  # type: ignore[import-untyped]
from pypdfium2 import raw

from engine.evidence.formats.pdf_drawing import Box, Rule
from engine.evidence.formats.seen import check_box

_UNSEEN = raw.FPDF_ANNOT_FLAG_HIDDEN | raw.FPDF_ANNOT_FLAG_NOVIEW
_PASSWORD = 1 << 13
_BOXES = (raw.FPDF_FORMFIELD_CHECKBOX, raw.FPDF_FORMFIELD_RADIOBUTTON)
_CHOICES = (raw.FPDF_FORMFIELD_COMBOBOX, raw.FPDF_FORMFIELD_LISTBOX)


@dataclass
class Annotations:
    texts: list[tuple[str, Box]] = field(default_factory=list)
    strokes: list[Rule] = field(default_factory=list)
    has_picture: bool = False
    has_comment: bool = False


def read_annotations(page: pdfium.PdfPage, quarters: int) -> Annotations:
    found = Annotations()
    for index in range(raw.FPDFPage_GetAnnotCount(page)):
        annotation = raw.FPDFPage_GetAnnot(page, index)
        try:
            if not raw.FPDFAnnot_GetFlags(annotation) & _UNSEEN:
                _add(found, annotation, page.formenv, quarters)
        finally:
            raw.FPDFPage_CloseAnnot(annotation)
    return found


def _add(found: Annotations, annotation: Any, form: Any, quarters: int) -> None:
    kind, rect = raw.FPDFAnnot_GetSubtype(annotation), raw.FS_RECTF()
    raw.FPDFAnnot_GetRect(annotation, rect)
    (left, right), (bottom, top) = sorted((rect.left, rect.right)), sorted((rect.bottom, rect.top))
    box = Box(left, bottom, right, top).turned(quarters)
    note = _string(raw.FPDFAnnot_GetStringValue, annotation, b"Contents")
    if kind in (raw.FPDF_ANNOT_WIDGET, raw.FPDF_ANNOT_FREETEXT):
        if text := (_answer(annotation, form) if kind == raw.FPDF_ANNOT_WIDGET else note):
            found.texts.append((text, box))
    elif kind == raw.FPDF_ANNOT_STRIKEOUT:
        for line in [quad.turned(quarters) for quad in _quads(annotation)] or [box]:
            found.strokes.append(Rule((line.bottom + line.top) / 2, line.left, line.right))
    elif kind in (raw.FPDF_ANNOT_STAMP, raw.FPDF_ANNOT_INK):
        found.has_picture = True
    elif note and kind != raw.FPDF_ANNOT_LINK:
        found.has_comment = True


def _quads(annotation: Any) -> list[Box]:
    boxes, quad = [], raw.FS_QUADPOINTSF()
    for index in range(raw.FPDFAnnot_CountAttachmentPoints(annotation)):
        raw.FPDFAnnot_GetAttachmentPoints(annotation, index, quad)
        xs, ys = (quad.x1, quad.x2, quad.x3, quad.x4), (quad.y1, quad.y2, quad.y3, quad.y4)
        boxes.append(Box(min(xs), min(ys), max(xs), max(ys)))
    return boxes


def _answer(widget: Any, form: Any) -> str:
    if form is None:  # Merging files often loses the list of fields, and leaves each with its value.
        if _string(raw.FPDFAnnot_GetStringValue, widget, b"FT") == "Tx":
            return _string(raw.FPDFAnnot_GetStringValue, widget, b"V")
        state = _string(raw.FPDFAnnot_GetStringValue, widget, b"AS")
        return state and check_box(state != "Off")
    kind = raw.FPDFAnnot_GetFormFieldType(form, widget)
    if kind in _BOXES:
        return check_box(bool(raw.FPDFAnnot_IsChecked(form, widget)))
    if kind in _CHOICES:
        options = range(raw.FPDFAnnot_GetOptionCount(form, widget))
        if chosen := [index for index in options if raw.FPDFAnnot_IsOptionSelected(form, widget, index)]:
            return ", ".join(_string(raw.FPDFAnnot_GetOptionLabel, form, widget, index) for index in chosen)
    elif kind != raw.FPDF_FORMFIELD_TEXTFIELD or raw.FPDFAnnot_GetFormFieldFlags(form, widget) & _PASSWORD:
        return ""
    return _string(raw.FPDFAnnot_GetFormFieldValue, form, widget)


def _string(getter: Callable[..., int], *arguments: Any) -> str:
    buffer = create_string_buffer(size := getter(*arguments, None, 0))
    getter(*arguments, cast(buffer, POINTER(raw.FPDF_WCHAR)), size)
    return buffer.raw[:-2].decode("utf-16-le", "replace").strip()
