"""A result as a spreadsheet, in which each working is a live formula over cells that name their sources."""

import ast
import io
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal

import xlsxwriter
from rich.cells import cell_len

from engine.records.evidence import Fact
from engine.records.workings import Working, WorkingInput
from engine.render import costing, phrases
from engine.render.layout.base import AnyLayout
from engine.render.outline import Paragraph, Table, plain
from engine.render.readback.reading import texts_of
from engine.safe import strip_controls
from engine.workings import figure_of, leader, parse

_LOOKS: dict[str, dict[str, object]] = {
    "": {},
    "title": {"bold": True, "font_size": 14},
    "strong": {"bold": True},
    "header": {"bold": True, "bottom": 1, "bg_color": "#F6F5F1"},
    "quoted": {"font_color": "#0000FF"},  # Blue for what may be typed over, as in financial models.
    "assumed": {"font_color": "#0000FF", "bg_color": "#FDF3DC"},
    "computed": {"num_format": "#,##0.00"},
    "small": {"num_format": "0.00####"},
    "total": {"num_format": "#,##0.00", "bold": True},
}
_OPERATORS = {ast.Add: ("+", 1), ast.Sub: ("-", 1), ast.Mult: ("*", 2), ast.Div: ("/", 2), ast.Pow: ("^", 3)}
_TIGHTEST = 4
# A spreadsheet counts in binary, where 0.07 * 100 is a little over 7 and would be rounded up to 8.
_CALLS = {"ceil": "_xlfn.CEILING.MATH(ROUND({},9))", "floor": "INT(ROUND({},9))"}
_LONGEST_TEXT = 32_767
_WIDEST_COLUMN = 60
_FIRST_ROW = 2


@dataclass(frozen=True)
class Cell:
    value: str | float
    look: str = ""
    formula: str = ""


Row = Sequence[Cell | str | int | None]


def write_xlsx(layout: AnyLayout) -> bytes:
    t, model = layout.t, _Model(layout)
    sheets = {t("summary"): model.summary()}
    if layout.result.workings:
        sheets |= {t("inputs"): model.inputs(), t("workings"): model.workings()}
    header, *rows = layout.rows()
    if rows:
        sheets[t("items")] = [_header(*header), *rows]
    if facts := layout.result.facts:
        quotes: list[Row] = [[fact.id, *_source(fact)] for fact in facts]
        sheets[t("evidence")] = [_header(t("id"), *map(t, _SOURCE_COLUMNS)), *quotes]
    written = io.BytesIO()
    with xlsxwriter.Workbook(written, {"in_memory": True}) as book:
        book.set_properties({"author": "Moot", "created": layout.result.created_at})
        for name, content in sheets.items():
            _fill(book, name, content)
    return written.getvalue()


_SOURCE_COLUMNS = ("quote", "file", "line", "place", "speaker", "date")


def _source(fact: Fact) -> Row:
    return [
        fact.quote,
        phrases.relative_path(fact.source),
        fact.line_start,
        fact.place,
        fact.speaker,
        fact.date,
    ]


def _header(*names: str) -> Row:
    return [Cell(name, "header") for name in names]


class _Model:
    """One cell for each figure, however many workings use it."""

    def __init__(self, layout: AnyLayout) -> None:
        self.layout, self.t = layout, layout.t
        self.uses: dict[object, list[tuple[Working, WorkingInput]]] = {}
        for working in layout.result.workings:
            for given in working.inputs:
                if not given.working:
                    self.uses.setdefault(figure_of(given), []).append((working, given))
        self.input_rows = {figure: row for row, figure in enumerate(self.uses, _FIRST_ROW)}
        self.working_rows = {name: row for row, name in enumerate(layout.workings, _FIRST_ROW)}

    def summary(self) -> list[Row]:
        layout, t = self.layout, self.t
        rows: list[Row] = [[Cell(layout.title(), "title")], []]
        if layout.costed():
            rows += [*self._totals(first_row=len(rows) + 2), []]
        if layout.result.workings:
            note = t.gettext(
                "Change a blue cell under “{sheet}”, and the figures follow. The text below does not.",
                sheet=t("inputs"),
            )
        else:
            note = t.gettext("This run computed no figures, so there are no formulas.")
        rows += [[note], []]
        for block in [*layout.trial(), *layout.incomplete(), *layout.abstract(), layout.stamp(at_end=True)]:
            if isinstance(block, Table):
                header, *body = ([plain(cell) for cell in row] for row in block.rows)
                rows += [[], _header(*header), *body, []]
            elif isinstance(block, Paragraph) and all(span.bold for span in block.line):
                rows += [[], [Cell(plain(block.line), "strong")]]
            else:
                rows += [[text] for text in texts_of(block)]
        return rows

    def _totals(self, first_row: int) -> list[Row]:
        t, options, out = self.t, self.layout.costed(), self.layout.ruled_out()
        best = leader(self.layout.result.workings, out)
        rivals = ",".join(f"B{row}" for row, o in enumerate(options, first_row) if o.option not in out)
        rows = [_header(t("option"), t("sum"), t("unit"), t("gap"), t("outcome"), t("description"))]
        for row, option in enumerate(options, first_row):
            total = option.total
            gap, standing = Cell(""), Cell(option.standing)
            if best and option.option not in out:
                cheapest = best.total == "cost"
                word = t.gettext("lowest") if cheapest else t.gettext("highest")
                difference = f"B{row}-{'MIN' if cheapest else 'MAX'}({rivals})"
                gap = Cell(float(Decimal(total.value) - Decimal(best.value)), "computed", difference)
                standing = Cell(word if total is best else "", "", f'IF(D{row}=0,"{word}","")')
            value = Cell(float(total.value), "total", f"'{t('workings')}'!D{self.working_rows[total.id]}")
            rows.append([option.option, value, total.unit, gap, standing, total.label])
        return rows

    def inputs(self) -> list[Row]:
        t = self.t
        rows = [_header(*map(t, ("name", "value", "unit", "used_in", "basis", *_SOURCE_COLUMNS)))]
        for uses in self.uses.values():
            given = uses[0][1]
            fact = self.layout.facts.get(given.fact or "")
            value = Cell(float(given.value), "quoted" if fact else "assumed")
            users = ", ".join(dict.fromkeys(working.id for working, _ in uses))
            basis = [fact.id, *_source(fact)] if fact else [t("assumption")]
            name = costing.spoken(given.name) + (t.aside(given.interval) if given.interval else "")
            rows.append([name, value, given.unit, users, *basis])
        return rows

    def workings(self) -> list[Row]:
        rows = [_header(*map(self.t, ("id", "name", "option", "value", "unit", "formula")))]
        for working in self.layout.result.workings:
            cells = {given.name: self._reference(given) for given in working.inputs}
            look = "total" if working.total else "small" if abs(float(working.value)) < 10 else "computed"
            value = Cell(float(working.value), look, _formula(parse(working.expression), cells))
            rows.append(
                [working.id, working.label, working.option, value, working.unit, costing.formula(working)]
            )
        return rows

    def _reference(self, given: WorkingInput) -> str:
        if given.working:
            return f"D{self.working_rows[given.working]}"
        figure = figure_of(given)
        cell = f"'{self.t('inputs')}'!B{self.input_rows[figure]}"
        # One working may count a figure in millions, and another in ones.
        held, wanted = Decimal(self.uses[figure][0][1].value), Decimal(given.value)
        return cell if held in (wanted, 0) else f"({cell}*{(wanted / held).normalize():f})"


def _formula(node: ast.expr, cells: Mapping[str, str], within: int = 0) -> str:
    """`within` is how tightly the enclosing operator binds."""
    match node:
        case ast.Name():
            return cells[node.id]
        case ast.BinOp():
            sign, binds = _OPERATORS[type(node.op)]
            text = _formula(node.left, cells, binds) + sign + _formula(node.right, cells, binds + 1)
            return f"({text})" if binds < within else text
        case ast.UnaryOp():
            # A spreadsheet reads -A1^2 as (-A1)^2.
            return f"({'-' * isinstance(node.op, ast.USub)}{_formula(node.operand, cells, _TIGHTEST)})"
        case ast.Call(func=ast.Name(id=name)):
            arguments = [_formula(argument, cells) for argument in node.args]
            arguments += ["0"] * (name == "round" and len(arguments) == 1)
            return _CALLS.get(name, name.upper() + "({})").format(",".join(arguments))
    return ast.unparse(node)


def _fill(book: xlsxwriter.Workbook, name: str, rows: Sequence[Row]) -> None:
    sheet, widths = book.add_worksheet(name), dict[int, int]()
    for number, row in enumerate(rows):
        for column, given in enumerate(row):
            cell = given if isinstance(given, Cell) else Cell("" if given is None else given)
            # A row of one cell is a sentence, which takes the width of a table.
            sentence = len(row) == 1
            side = "left" if isinstance(cell.value, str) else "right"
            look = book.add_format(
                {"valign": "top", "text_wrap": True, "align": side, "indent": 1, **_LOOKS[cell.look]}
            )
            if cell.formula:
                # Without the value, a viewer that does not calculate would show 0.
                sheet.write_formula(number, column, cell.formula, look, cell.value)
            elif isinstance(cell.value, str):
                # Never `write`, which would run a text that starts with `=`.
                text = strip_controls(cell.value)[:_LONGEST_TEXT]
                if sentence:
                    sheet.merge_range(number, 0, number, 5, "", look)
                    size = 1.4 if cell.look == "title" else 1
                    sheet.set_row(number, min(409, 16 * size * (1 + int(size * cell_len(text)) // 90)))
                sheet.write_string(number, column, text, look)
            else:
                sheet.write_number(number, column, cell.value, look)
            if not sentence:
                width = cell_len(cell.value) if isinstance(cell.value, str) else len(f"{cell.value:,.2f}")
                widths[column] = max(widths.get(column, 0), width)
    is_table = len(rows[0]) > 1
    for column in range(max([6, *widths]) + 1):
        sheet.set_column(
            column, column, min(max(widths.get(column, 0) + 3, 6 if is_table else 16), _WIDEST_COLUMN)
        )
    sheet.set_landscape()
    sheet.fit_to_pages(1, 0)
    if is_table:
        sheet.freeze_panes(1, 0)
