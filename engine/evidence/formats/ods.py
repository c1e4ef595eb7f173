"""OpenDocument spreadsheets, which store each cell's text as it is shown beside its value."""

import math
import re
from collections.abc import Iterator

from lxml.etree import _Element as Element

from engine.evidence.formats import seen
from engine.evidence.formats.extract import Extract
from engine.evidence.formats.flow import paragraphs
from engine.evidence.formats.markup import integer, tag
from engine.evidence.formats.number_formats import NOTICEABLE, shown, with_stored
from engine.evidence.formats.odt import File, Story, opened
from engine.evidence.formats.odt_styles import Settings, Styles, attributes
from engine.evidence.formats.seen import Run
from engine.evidence.formats.sheet import HIDDEN_SHEET, LAST_COLUMN, NO_VALUE, Area, Sheet
from engine.evidence.unreadable import Cause, UnreadableError
from engine.records.evidence import Source

_STYLE_HOLDERS = ("{*}font-face-decls", "{*}styles", "{*}automatic-styles")
_TAGS_OF_A_CELL = 4
_NUMBERS = ("float", "percentage", "currency")
_REFERENCE = re.compile(r"\[\.([$\w]{1,12})(?:(:)\.([$\w]{1,12}))?]")
_SIGNIFICANT = re.compile(r"\d[\d.,'’ \xa0\u202f]{0,30}")


def read(data: bytes, name: str) -> Source:
    extract = Extract(name, "ods")
    with opened(data, name, ".ods") as (file, content, common):
        if content is None or (body := content.find("{*}body/{*}spreadsheet")) is None:
            raise UnreadableError(name, Cause.DAMAGED, ".ods")
        roots = [root for root in (common, content) if root is not None]
        book = _Book(file, [holder for root in roots for holder in root.iterchildren(*_STYLE_HOLDERS)])
        for table in body.iterchildren("{*}table"):
            sheet = Sheet(attributes(table).get("name", ""), name)
            if book.is_hidden(table):
                extract.omit(HIDDEN_SHEET, sheet.title)
            else:
                book.fill(sheet, table)
                sheet.write(extract)
    return extract.source()


class _Book:
    def __init__(self, file: File, holders: list[Element]) -> None:
        self._file = file
        self._styles = Styles(holders)
        self._story = Story(file, self._styles)
        named = [(attributes(style).get("name"), style) for holder in holders for style in holder]
        self._hidden = {
            name
            for name, style in named
            if attributes(style.find("{*}table-properties")).get("display") == "false"
        }
        self._has_conditions = any(
            tag(style) == "style" and style.find("{*}map") is not None for _, style in named
        )
        self._codes = {name: _code(style) for name, style in named if style.find("{*}number") is not None}

    def is_hidden(self, table: Element) -> bool:
        return attributes(table).get("style-name", "") in self._hidden

    def fill(self, sheet: Sheet, table: Element) -> None:
        defaults: list[str] = []
        for element in _lines(table, "table-column"):
            own = attributes(element)
            times = min(_times(own, "columns"), LAST_COLUMN - len(defaults))
            if own.get("visibility", "visible") != "visible":
                sheet.hide_columns(len(defaults) + 1, len(defaults) + times)
            defaults += [own.get("default-cell-style-name", "")] * times
        for shapes in table.iterchildren("{*}shapes"):
            sheet.drawings += self._story.blocks(shapes)
        number = 1
        for row in _lines(table, "table-row"):
            own = attributes(row)
            numbers = range(number, number + _times(own, "rows"))
            for columns, runs in self._cells(sheet, row, number, defaults):
                self._file.spend(len(numbers) * len(columns) * _TAGS_OF_A_CELL)
                if columns[-1] > LAST_COLUMN:
                    raise UnreadableError(sheet.file_name, Cause.DAMAGED, ".ods")
                for at in numbers:
                    for column in columns:
                        sheet.put(at, column, runs)
                if own.get("visibility", "visible") != "visible":
                    sheet.hidden_rows.update(numbers)
            number = numbers.stop

    def _cells(
        self, sheet: Sheet, row: Element, number: int, defaults: list[str]
    ) -> Iterator[tuple[range, list[Run]]]:
        """The cells that hold something. A sheet's empty rest is one cell, repeated a million times."""
        column = 1
        for cell in row:
            own = attributes(cell)
            columns = range(column, column + _times(own, "columns"))
            if tag(cell) == "table-cell":
                rows, wide = (_times(own, way, "spanned") for way in ("rows", "columns"))
                if rows * wide > 1:
                    sheet.merges.append(Area(number, column, number + rows - 1, column + wide - 1))
                for child in list(cell):
                    if tag(child) == "annotation":
                        sheet.notes.append((number, column, seen.written(self._text(child))))
                        cell.remove(child)
                style = own.get("style-name") or attributes(row).get("default-cell-style-name")
                if runs := self._runs(cell, own, style or "".join(defaults[column - 1 : column])):
                    yield columns, runs
            column = columns.stop

    def _runs(self, cell: Element, own: Settings, style: str) -> list[Run]:
        runs, kind = self._text(cell), own.get("value-type")
        settings = self._styles.of("table-cell", style)
        has_text = cell.find("{*}p") is not None
        if kind == "date" and (runs or not has_text) and "date-value" in own:
            runs = [Run(own["date-value"].replace("T", " ").removesuffix(" 00:00:00"))]
        elif kind in _NUMBERS and "value" in own:
            value, unit = float(own["value"]), "%" * (kind == "percentage")
            if not has_text:  # A script wrote it.
                code = f'General{unit} "{own.get("currency", "")}"'
                runs = [Run(shown(value, self._codes.get(settings.get("data-style-name")) or code))]
            elif not runs:
                runs = [Run(own["value"], hidden=True)]
            elif _is_off(runs[0].text, value):
                runs.append(Run(with_stored("", value * (100 if unit else 1), unit)))
        elif not has_text:
            stored = own.get("string-value") or own.get("boolean-value", "").upper() or own.get("time-value")
            if stored:
                runs.append(Run(stored))
            elif "formula" in own and "string-value" not in own:
                return [
                    Run(_REFERENCE.sub(r"\1\2\3", "=" + own["formula"].partition("=")[2]), unread=NO_VALUE)
                ]
        if not runs:
            return []
        look = self._styles.look(settings, seen.WHITE)
        # A span may have a colour of its own, and a condition may give the cell one.
        is_hidden = look.hidden and not self._has_conditions and cell.find(".//{*}span") is None
        return [
            run._replace(
                struck=run.struck or look.struck,
                hidden=run.hidden or is_hidden,
                raised=run.raised or look.raised,
                lowered=run.lowered or look.lowered,
                font=run.font or look.font,
            )
            for run in runs
        ]

    def _text(self, holder: Element) -> list[Run]:
        lines = (
            [each.runs for each in paragraphs(self._story.blocks(holder)) if each.runs] if len(holder) else []
        )
        return [run for line in lines for run in (Run("\n"), *line)][1:]


def _lines(parent: Element, kind: str) -> Iterator[Element]:
    """Rows or columns, which may stand in groups."""
    for child in parent:
        if tag(child) == kind:
            yield child
        elif tag(child) in (f"{kind}s", f"{kind}-group", kind.replace("-", "-header-") + "s"):
            yield from _lines(child, kind)


def _times(own: Settings, way: str, how: str = "repeated") -> int:
    return max(1, integer(own.get(f"number-{way}-{how}"), 1))


def _code(style: Element) -> str:
    """The unit of a number's style, as a format code."""
    pieces = []
    for part in style:
        if tag(part) == "number":
            if attributes(part).get("display-factor", "1") != "1":
                return "General"
            pieces.append("General")
        elif tag(part) in ("text", "currency-symbol"):
            quoted = f'"{part.text or " "}"'
            pieces.append(quoted.replace("%", '"%"') if tag(style) == "percentage-style" else quoted)
    return "".join(pieces)


def _is_off(text: str, value: float) -> bool:
    """Whether the digits shown are noticeably not the value's, whatever the scale and the separators."""
    if not value or not math.isfinite(value) or abs(value) < 1e-9 or not (found := _SIGNIFICANT.search(text)):
        return False
    lacks_sign = value < 0 and not re.search(r"[-−–(]", text)  # Some formats only turn it red.
    if lacks_sign or not (digits := int(re.sub(r"\D", "", found[0]))):
        return True
    powers = math.log10(abs(value) / digits)
    return bool(abs(10 ** (powers - round(powers)) - 1) > NOTICEABLE)
