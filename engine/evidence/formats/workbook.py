"""XLSX: a row a line, with values as the sheet shows them and each row's cells as its place."""

import re
from datetime import datetime, time
from functools import cache
from io import BytesIO
from typing import Any

from openpyxl import load_workbook
from openpyxl.utils import get_column_letter

from engine.evidence.formats.extract import Extract
from engine.evidence.formats.office import office_file
from engine.records.evidence import Source

_CURRENCY = re.compile(r"[€£¥￥₹]|\$(?![-€£¥￥₹\w])|\$(?=0)")
_LITERAL = re.compile(r'"[^"]*"|\\.')
_PLAIN_NAME = re.compile(r"\w+")
_Rows = dict[int, dict[int, str]]


def read(data: bytes, name: str) -> Source:
    extract = Extract(name, "xlsx")

    @cache
    def workbook(*, results: bool) -> Any:
        return load_workbook(BytesIO(data), read_only=True, data_only=results, keep_links=False)

    with office_file(data, name, ".xlsx"):
        for sheet in workbook(results=False).worksheets:
            rows = _cells(sheet)
            # A formula shows its saved result. One that a script wrote has none, and shows itself.
            if any(text.startswith("=") for row in rows.values() for text in row.values()):
                for number, row in _cells(workbook(results=True)[sheet.title]).items():
                    rows.setdefault(number, {}).update(row)
            _add_sheet(extract, sheet.title, rows)
    return extract.source()


def _cells(sheet: Any) -> _Rows:
    sheet.reset_dimensions()  # Some programs save a wrong extent, which would hide rows.
    rows: _Rows = {}
    for row in sheet.iter_rows():
        for cell in row:
            if cell.value is not None and (text := _shown(cell.value, cell.number_format).strip()):
                rows.setdefault(cell.row, {})[cell.column] = text
    return rows


def _shown(content: object, number_format: str | None) -> str:
    if isinstance(content, bool):
        return str(content).upper()
    if isinstance(content, datetime):
        return str(content.date() if content.time() == time() else content)
    if isinstance(content, int | float):
        if "%" in _LITERAL.sub("", number_format or ""):
            return f"{content * 100:.12g}%"
        currency = _CURRENCY.search(number_format or "")
        return f"{currency[0] if currency else ''}{content:.15g}"
    return str(getattr(content, "text", content))


def _add_sheet(extract: Extract, title: str, rows: _Rows) -> None:
    if not rows:
        return
    extract.heading(title, 1)
    label = title if _PLAIN_NAME.fullmatch(title) else f"'{title}'"
    for table in _tables(rows):
        columns = sorted({column for number in table for column in rows[number]})
        for number in table:
            row = rows[number]
            ends = [f"{get_column_letter(column)}{number}" for column in sorted({min(row), max(row)})]
            extract.row([row.get(column, "") for column in columns], f"{label}!{':'.join(ends)}")
        extract.gap()


def _tables(rows: _Rows) -> list[list[int]]:
    """Row numbers by table. After a blank row, words over a row with figures are a new header."""
    tables: list[list[int]] = []
    for number in sorted(rows):
        is_header = (
            not _has_figure(rows[number]) and _has_figure(rows.get(number + 1, {})) and len(rows[number]) > 1
        )
        if not tables or (number - 1 not in rows and is_header):
            tables.append([])
        tables[-1].append(number)
    return tables


def _has_figure(row: dict[int, str]) -> bool:
    return any(text.lstrip("-$€£¥￥₹")[:1].isdigit() for text in row.values())
