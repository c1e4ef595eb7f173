"""What a PDF page draws besides text: rules, pictures and dark boxes, with its text set upright."""

from collections.abc import Iterator
from ctypes import c_float, c_int, c_uint
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import pypdfium2 as pdfium  # type: ignore[import-untyped]
from pypdfium2 import raw

THICKEST_RULE = 3.2
_SMALLEST_PICTURE = 6
_DARK, LIGHT = 70, 235
_MOST_TEXTS = 2_000
_MOST_SEGMENTS = 20_000
"""A page with more is a drawing, and its rules are not looked at."""
_CURVES_OF_A_DRAWING = 150
_DEEPEST_FORM = 64
_Point = tuple[float, float]


class Box(NamedTuple):
    """In points from the lower left."""

    left: float
    bottom: float
    right: float
    top: float

    def turned(self, quarters: int) -> "Box":
        """As seen by one who reads text that is set `quarters` right angles anticlockwise."""
        box = self
        for _ in range(quarters % 4):
            box = Box(box.bottom, -box.right, box.top, -box.left)
        return box

    def holds(self, x: float, y: float) -> bool:
        return self.left <= x <= self.right and self.bottom <= y <= self.top


class Rule(NamedTuple):
    """A level or upright line: where it stands on one axis, and its ends on the other."""

    at: float
    start: float
    end: float


@dataclass
class Drawing:
    level: list[Rule] = field(default_factory=list)
    upright: list[Rule] = field(default_factory=list)
    pictures: list[Box] = field(default_factory=list)
    dark_boxes: list[Box] = field(default_factory=list)
    texts: list[Box] = field(default_factory=list)
    covers_text: bool = False
    """Whether a white box is painted over text, as when a figure is corrected in a PDF editor."""
    curves: int = 0
    segments: int = 0

    @property
    def is_figure(self) -> bool:
        return self.curves > _CURVES_OF_A_DRAWING or self.segments > _MOST_SEGMENTS


def page_objects(page: pdfium.PdfPage) -> Iterator[tuple[int, Any, pdfium.PdfMatrix]]:
    """Each object's type and handle, with the matrix of the forms that hold it."""

    def within(handles: Iterator[Any], outer: pdfium.PdfMatrix, depth: int) -> Iterator[Any]:
        for handle in handles:
            if (kind := raw.FPDFPageObj_GetType(handle)) != raw.FPDF_PAGEOBJ_FORM:
                yield kind, handle, outer
            elif depth < _DEEPEST_FORM:
                count = raw.FPDFFormObj_CountObjects(handle)
                inner = (raw.FPDFFormObj_GetObject(handle, index) for index in range(count))
                yield from within(inner, _matrix(handle).multiply(outer), depth + 1)

    handles = (raw.FPDFPage_GetObject(page, index) for index in range(raw.FPDFPage_CountObjects(page)))
    return within(handles, pdfium.PdfMatrix(), 0)


def bounds(handle: Any) -> Box:
    sides = [c_float() for _ in range(4)]
    raw.FPDFPageObj_GetBounds(handle, *sides)
    return Box(*(side.value for side in sides))


def fill(handle: Any) -> tuple[int, int]:
    """The grey and the opacity of an object's fill, each up to 255."""
    red, green, blue, alpha = c_uint(), c_uint(), c_uint(), c_uint(255)
    raw.FPDFPageObj_GetFillColor(handle, red, green, blue, alpha)
    return (30 * red.value + 59 * green.value + 11 * blue.value) // 100, alpha.value


def read_drawing(page: pdfium.PdfPage, quarters: int) -> Drawing:
    drawing = Drawing()
    for kind, handle, outer in page_objects(page):
        if kind == raw.FPDF_PAGEOBJ_IMAGE:
            box = Box(*outer.on_rect(*bounds(handle))).turned(quarters)
            if min(box.right - box.left, box.top - box.bottom) >= _SMALLEST_PICTURE:
                drawing.pictures.append(box)
        elif kind == raw.FPDF_PAGEOBJ_TEXT and len(drawing.texts) < _MOST_TEXTS:
            drawing.texts.append(Box(*outer.on_rect(*bounds(handle))).turned(quarters))
        elif kind == raw.FPDF_PAGEOBJ_PATH:
            drawing.segments += raw.FPDFPath_CountSegments(handle)
            if drawing.segments <= _MOST_SEGMENTS:
                _add_path(drawing, handle, _matrix(handle).multiply(outer), quarters)
    if drawing.segments > _MOST_SEGMENTS:
        drawing.level, drawing.upright = [], []
    return drawing


def _matrix(handle: Any) -> pdfium.PdfMatrix:
    matrix = raw.FS_MATRIX()
    raw.FPDFPageObj_GetMatrix(handle, matrix)
    return pdfium.PdfMatrix.from_raw(matrix)


def _add_path(drawing: Drawing, handle: Any, matrix: pdfium.PdfMatrix, quarters: int) -> None:
    filled, stroked = c_int(), c_int()
    raw.FPDFPath_GetDrawMode(handle, filled, stroked)
    grey, opacity = fill(handle)
    for points in _subpaths(handle, matrix):
        box = _around(points).turned(quarters)
        if filled.value and _add_rule(drawing, box):
            continue
        if filled.value and opacity and grey < _DARK:
            drawing.dark_boxes.append(box)
        elif (
            filled.value and grey > LIGHT and len(points) <= 5 and not raw.FPDFPageObj_HasTransparency(handle)
        ):
            drawing.covers_text = drawing.covers_text or any(_covers(box, text) for text in drawing.texts)
        for index in range(1, len(points)):
            side = _around(points[index - 1 : index + 1]).turned(quarters)
            if min(side.right - side.left, side.top - side.bottom) > 0.5:
                drawing.curves += 1
            elif stroked.value:
                _add_rule(drawing, side)


def _covers(box: Box, text: Box) -> bool:
    shared = min(box.right, text.right) - max(box.left, text.left)
    return box.bottom < (text.bottom + text.top) / 2 < box.top and shared > THICKEST_RULE


def _subpaths(handle: Any, matrix: pdfium.PdfMatrix) -> list[list[_Point]]:
    paths: list[list[_Point]] = []
    x, y = c_float(), c_float()
    for index in range(raw.FPDFPath_CountSegments(handle)):
        segment = raw.FPDFPath_GetPathSegment(handle, index)
        raw.FPDFPathSegment_GetPoint(segment, x, y)
        if not paths or raw.FPDFPathSegment_GetType(segment) == raw.FPDF_SEGMENT_MOVETO:
            paths.append([])
        paths[-1].append(matrix.on_point(x.value, y.value))
    return paths


def _around(points: list[_Point]) -> Box:
    xs, ys = zip(*points, strict=True)
    return Box(min(xs), min(ys), max(xs), max(ys))


def _add_rule(drawing: Drawing, box: Box) -> bool:
    width, height = box.right - box.left, box.top - box.bottom
    if height <= THICKEST_RULE < width:
        drawing.level.append(Rule((box.bottom + box.top) / 2, box.left, box.right))
    elif width <= THICKEST_RULE < height:
        drawing.upright.append(Rule((box.left + box.right) / 2, box.bottom, box.top))
    return min(width, height) <= THICKEST_RULE
