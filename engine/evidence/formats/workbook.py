"""XLSX: each cell as the sheet shows it."""

import math
from collections.abc import Iterator
from functools import cache

from lxml.etree import _Element as Element
from openpyxl.formula.translate import Translator, TranslatorError
from openpyxl.utils.cell import coordinate_to_tuple, range_boundaries
from openpyxl.utils.datetime import from_ISO8601, to_excel

from engine.evidence.formats import seen
from engine.evidence.formats.extract import Extract
from engine.evidence.formats.formulas import Address, Calculator
from engine.evidence.formats.markup import integer, limited_depth, tag
from engine.evidence.formats.number_formats import shown, shown_text
from engine.evidence.formats.office import office_file
from engine.evidence.formats.package import Package, Part, R
from engine.evidence.formats.seen import Run
from engine.evidence.formats.shapes import Shapes
from engine.evidence.formats.sheet import HIDDEN_SHEET, LAST_COLUMN, LAST_ROW, NO_VALUE, Area, Sheet
from engine.evidence.formats.workbook_styles import (
    Style,
    cell_styles,
    changes_meaning,
    is_set,
    rich_text,
    unescaped,
)
from engine.language import translatable
from engine.records.evidence import Source

CONDITIONAL = translatable("a conditional format that strikes cells or changes their unit was not applied")
CONTROLS = translatable("check boxes or other controls were not read")


def read(data: bytes, name: str) -> Source:
    extract = Extract(name, "xlsx")
    with office_file(data, name, ".xlsx"), limited_depth(name):
        book = Part(Package(data, name), "").related("officeDocument")
        if book is None or book.root is None or tag(book.root) != "workbook":
            raise ValueError("The package holds no workbook.")
        workbook = _Workbook(book, book.root)
        for entry in book.root.iterfind("{*}sheets/*"):
            sheet = Sheet(unescaped(entry.get("name", "")), name)
            if entry.get("state", "visible") != "visible":
                extract.omit(HIDDEN_SHEET, sheet.title)
            elif (part := book.linked(entry.get(f"{R}id"))) and part.root is not None:
                workbook.fill(sheet, part, part.root, extract)
                sheet.write(extract)
            elif entry.get(f"{R}id"):
                raise ValueError("A sheet is missing.")
    return extract.source()


class _Workbook:
    def __init__(self, book: Part, root: Element) -> None:
        strings, styles = book.related_root("sharedStrings"), book.related_root("styles")
        self._strings = [] if strings is None else [rich_text(item) for item in strings.iterchildren("{*}si")]
        self._styles = dict(enumerate(cell_styles(styles)))
        conditional = [] if styles is None else styles.findall("{*}dxfs/*")
        self._telling = {str(index) for index, style in enumerate(conditional) if changes_meaning(style)}
        self._from_1904 = any(is_set(each.get("date1904")) for each in root.iterchildren("{*}workbookPr"))
        # A script that writes formulas asks for this, and stores 0 for each result that it does not know.
        self._is_uncalculated = any(
            is_set(each.get("fullCalcOnLoad")) for each in root.iterchildren("{*}calcPr")
        )
        self._shared: dict[str | None, tuple[str, str]] = {}
        self._translator = cache(Translator)

    def fill(self, sheet: Sheet, part: Part, root: Element, extract: Extract) -> None:
        self._add_cells(sheet, root)
        sheet.hidden_rows = {number for number, row in _rows(root) if _is_hidden(row, "ht")}
        for columns in root.iterfind("{*}cols/*"):
            if _is_hidden(columns, "width"):
                sheet.hide_columns(integer(columns.get("min")), integer(columns.get("max")))
        for merge in root.iterfind("{*}mergeCells/*"):
            left, top, right, bottom = range_boundaries(merge.get("ref", "A1"))
            sheet.merges.append(Area(top or 1, left or 1, bottom or LAST_ROW, right or LAST_COLUMN))
        sheet.notes = _notes(part)
        if (drawing := part.related("drawing")) and drawing.root is not None:
            sheet.drawings = Shapes(drawing).blocks(drawing.root)
        for ranges in root.iterchildren("{*}conditionalFormatting"):
            if any(rule.get("dxfId") in self._telling for rule in ranges):
                extract.omit(CONDITIONAL, sheet.place(ranges.get("sqref", "")[:80]))
        for kind, cause in (("controls", CONTROLS), ("oleObjects", seen.OBJECT)):
            if next(root.iter(f"{{*}}{kind}"), None) is not None:
                extract.omit(cause, sheet.title)

    def _add_cells(self, sheet: Sheet, root: Element) -> None:
        backdrops = root.iterchildren("{*}tableParts", "{*}conditionalFormatting", "{*}picture")
        is_on_white = next(backdrops, None) is None
        cells = () if next(root.iter("{*}f"), None) is None else _cells(root)
        formulas = {at: text for at, cell in cells if (text := self._unsaved_formula(cell))}
        numbers = {at: formulas.get(at) or _number(cell) for at, cell in _cells(root)} if formulas else {}
        calculator = Calculator(numbers)
        for at, cell in _cells(root):
            style = self._styles.get(integer(cell.get("s")), Style())
            if is_on_white and style.blends_in:
                style = style._replace(look=style.look._replace(hidden=True))
            if at not in formulas:
                runs = self._runs(cell, style)
            elif (result := calculator.result(at)) is None:
                runs = [style.look._replace(text=formulas[at], unread=NO_VALUE)]
            else:
                runs = [style.look._replace(text=self._shown("n", str(result), style.code))]
            sheet.put(*at, runs)

    def _runs(self, cell: Element, style: Style) -> list[Run]:
        parts = {tag(child): child for child in cell}
        kind, stored = cell.get("t", "n"), (parts["v"].text or "" if "v" in parts else "")
        if kind == "e" and cell.get("vm"):
            return [seen.picture()]
        if "is" in parts or (kind == "s" and stored):
            stretches = rich_text(parts["is"]) if "is" in parts else self._strings[int(stored)]
            if len(stretches) != 1 or stretches[0][1]:
                return [(look or style.look)._replace(text=text) for text, look in stretches]
            kind, stored = "text", stretches[0][0]
        text = self._shown(kind, stored, style.code) if stored else ""
        return [style.look._replace(text=text)] if text or stored == "0" else [Run(stored, hidden=True)]

    def _shown(self, kind: str, stored: str, code: str) -> str:
        match kind:
            case "n":
                return shown(float(stored), code, from_1904=self._from_1904)
            case "d":  # Strict Open XML spells its dates out.
                if code == "General":
                    return stored
                return shown(to_excel(from_ISO8601(stored)), code)  # type: ignore[no-untyped-call]
            case "b":
                return "TRUE" if is_set(stored) else "FALSE"
            case "e":
                return stored
        return shown_text(unescaped(stored) if kind == "str" else stored, code)

    def _unsaved_formula(self, cell: Element) -> str:
        """The cell's formula, if the file lacks its result."""
        if tag(formula := cell[0]) != "f":
            return ""
        key, address = formula.get("si"), cell.get("r", "A1")
        if formula.text and formula.get("t") == "shared":
            self._shared[key] = f"={formula.text}", address
        kind, stored = cell.get("t", "n"), cell.findtext("{*}v")
        is_blank = not stored and kind != "inlineStr" and (kind != "str" or stored is None)
        if not is_blank and not (self._is_uncalculated and kind == "n" and stored == "0"):
            return ""
        if formula.text or key not in self._shared:
            return f"={(formula.text or '?').removeprefix('=')}"
        try:  # Of cells that were filled from one, only the first stores the formula.
            return str(self._translator(*self._shared[key]).translate_formula(address))
        except TranslatorError:
            return "=#REF!"


def _rows(root: Element) -> Iterator[tuple[int, Element]]:
    number = 0
    for row in root.iterfind("{*}sheetData/{*}row"):
        yield (number := integer(row.get("r"), number + 1)), row


def _cells(root: Element) -> Iterator[tuple[Address, Element]]:
    for number, row in _rows(root):
        column = 0
        for cell in row.iterchildren("{*}c"):
            column = coordinate_to_tuple(address)[1] if (address := cell.get("r")) else column + 1
            if len(cell):
                yield (number, column), cell


def _number(cell: Element) -> float | None:
    kind, stored = cell.get("t", "n"), cell.findtext("{*}v")
    return math.nan if kind in ("e", "d") else float(stored) if kind == "n" and stored else None


def _is_hidden(line: Element, measure: str) -> bool:
    return is_set(line.get("hidden")) or float(line.get(measure, 1)) < 0.2


def _notes(part: Part) -> list[tuple[int, int, str]]:
    """A thread of comments is also stored as a note, with an apology to older programs."""
    threads, notes = part.related_root("threadedComment"), part.related_root("comments")
    found = [
        (comment.get("ref", "A1"), comment.findtext("{*}text") or "")
        for comment in ([] if threads is None else threads.iterchildren("{*}threadedComment"))
    ]
    threaded = {address for address, _ in found}
    for note in [] if notes is None else notes.iterfind("{*}commentList/*/{*}text"):
        if (address := next(note.iterancestors()).get("ref", "A1")) not in threaded:
            found.append(
                (
                    address,
                    seen.written((look or Run(""))._replace(text=text) for text, look in rich_text(note)),
                )
            )
    return [(*coordinate_to_tuple(address.partition(":")[0]), text) for address, text in found]
