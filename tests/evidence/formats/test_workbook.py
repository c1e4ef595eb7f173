from datetime import datetime
from io import BytesIO

import pytest
import xlsxwriter
from PIL import Image

from engine.errors import InputError
from engine.evidence import limits
from engine.evidence.formats import seen, sheet, workbook
from engine.evidence.library import Library
from tests.support.packages import STRICT, edited


class Book(xlsxwriter.Workbook):
    def __init__(self, *rows, title="Costs"):
        self.buffer = BytesIO()
        super().__init__(self.buffer, {"in_memory": True, "default_date_format": "dd/mm/yy"})
        self.sheet = self.add_worksheet(title)
        for number, row in enumerate(rows):
            self.sheet.write_row(number, 0, row)

    def read(self, replacements=None):
        self.close()
        return workbook.read(edited(self.buffer.getvalue(), replacements or {}), "a.xlsx")


def lines(source):
    return [line for line in source.text.split("\n") if line][1:]


def omitted(source):
    return [(omission.cause, omission.place) for omission in source.omissions]


@pytest.mark.parametrize("dialect", [{}, STRICT], ids=["transitional", "strict"])
def test_rows_show_values_as_the_sheet_does_and_name_their_cells(dialect):
    header = ["Plan", "Churn", "Fee", "Start"]
    book = Book(
        ["Price list"],
        [],
        header,
        ["Pro", 0, 0, datetime(2026, 3, 1)],
        [],
        ["Site", "Seats"],
        ["Leeds", 40],
        title="Q1 plan",
    )
    book.sheet.write("B4", 0.07, book.add_format({"num_format": 9}))
    book.sheet.write("C4", 2400, book.add_format({"num_format": "[$S$-1004]#,##0"}))
    source = book.read(dialect)
    assert [(fact.quote, fact.place, fact.context) for fact in Library([source]).passages()][1:] == [
        (
            "| Pro | 7% | S$2,400 | 2026-03-01 |",
            "'Q1 plan'!A4:D4",
            "Q1 plan > | Plan | Churn | Fee | Start |",
        ),
        ("| Leeds | 40 |", "'Q1 plan'!A7:B7", "Q1 plan > | Site | Seats |"),
    ]
    assert not source.omissions


def test_a_date_that_is_spelt_out_is_read():
    assert lines(
        Book([datetime(2026, 3, 1)]).read({"><v>46082</v>": ' t="d"><v>2027-04-02T00:00:00</v>'})
    ) == ["| 2027-04-02 |"]


@pytest.mark.parametrize(
    ("replacements", "expected", "is_named"),
    [
        ({}, "=6^7", True),
        ({"</f><v>0</v>": "</f><v/>", ' fullCalcOnLoad="1"': ""}, "=6^7", True),
        ({"</f><v>0</v>": "</f>"}, "=6^7", True),
        ({"</f><v>0</v>": "</f><v>42</v>"}, "42", False),
        ({' fullCalcOnLoad="1"': ""}, "0", False),
        ({"><f>6^7</f><v>0</v>": ' t="str"><f>""</f><v></v>'}, "", False),
        ({"><f>6^7</f><v>0</v>": ' t="e"><f>6/0</f><v>#DIV/0!</v>'}, "#DIV/0!", False),
    ],
)
def test_a_formula_gives_its_saved_result_or_itself_with_a_warning(replacements, expected, is_named):
    source = Book(["Total", "=6^7", "net"], ["Fee", 1, "net"]).read(replacements)
    assert lines(source)[0] == f"| Total | {expected} | net |".replace("  ", " ")
    assert omitted(source) == [(sheet.NO_VALUE, "Costs!B1")] * is_named


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        ("=SUM(A1:D1)", "1000"),
        ("=$B$1-C1/3*2", "0"),
        ("=-B1+sum(A2, 5)*2", "-356"),
        ("=ROUND(AVERAGE(A1:D1)/200,0)", "3"),
        ("=MAX(B1:C1)+Z9", "600"),
        ("=0.1+0.2-0.3", "0"),
        *(
            (formula, formula)
            for formula in (
                "=A1+1",
                "=B1/0",
                "=A3+1",
                "=SUM(A2:B2)",
                "=Other!B1",
                "=SUM(B4:XFD99999)",
                "=LOG10(B1)",
            )
        ),
    ],
)
def test_plain_arithmetic_is_worked_out_and_nothing_else_is_guessed(formula, expected):
    source = Book(["Fee", 400, 600], ["=C2+7", "=NOW()", "=2*5"], [formula]).read()
    assert lines(source)[2] == f"| {expected} | | |"
    assert ((sheet.NO_VALUE, "Costs!A3") in omitted(source)) == (formula == expected)


def test_a_filled_down_formula_has_its_own_references():
    shared = {
        "<f>A1^2</f>": '<f t="shared" ref="B1:B2" si="0">A1^2</f>',
        "<f>X</f>": '<f t="shared" si="0"/>',
    }
    assert lines(Book([3, "=A1^2"], [4, "=X"]).read(shared)) == ["| 3 | =A1^2 |", "| 4 | =A2^2 |"]


def test_what_is_hidden_is_left_out_and_named():
    book = Book(["Vendor", "Margin", "Fee"], ["Fir", 5, 600], ["Fir", 6, 610], ["Fir", 7, 880])
    book.sheet.set_row(1, options={"hidden": True})
    book.sheet.set_row(2, 0)
    book.sheet.set_column("B:B", options={"hidden": True})
    book.sheet.write("D4", 1, book.add_format({"num_format": ";;;"}))
    book.sheet.write("E4", "Approve", book.add_format({"font_color": "white"}))
    book.sheet.write("C1", "Fee", book.add_format({"font_color": "white", "bg_color": "navy"}))
    old = book.add_worksheet("Old")
    old.write("A1", 500)
    old.very_hidden()
    source = book.read()
    assert lines(source) == ["| Vendor | Fee |", "| Fir | 880 |"]
    assert omitted(source) == [
        (sheet.HIDDEN_ROWS, "Costs!2:3"),
        (sheet.HIDDEN_COLUMNS, "Costs!B:B"),
        (seen.HIDDEN, "Costs!D4"),
        (seen.HIDDEN, "Costs!E4"),
        (sheet.HIDDEN_SHEET, "Old"),
    ]


def test_a_merged_cell_stands_in_each_row_and_column_and_a_title_once():
    book = Book([], ["Vendor", "2026", "2027"], ["", 20, 25], ["", "", ""])
    for cells, text in {"A1:C1": "Fees", "A3:A4": "Fir", "B4:C4": "free"}.items():
        book.sheet.merge_range(cells, text)
    assert lines(book.read()) == [
        "| Fees | | |",
        "| Vendor | 2026 | 2027 |",
        "| Fir | 20 | 25 |",
        "| Fir | free | free |",
    ]


def test_struck_raised_and_symbol_text_reads_as_it_looks():
    book = Book()
    struck = book.add_format({"font_strikeout": True})
    book.sheet.write_rich_string("A1", struck, "$30", "$35")
    book.sheet.write_rich_string("B1", "10", book.add_format({"font_script": 1}), "9")
    book.sheet.write("C1", 700, struck)
    book.sheet.write("D1", "ü", book.add_format({"font_name": "Wingdings"}))
    book.sheet.write("E1", "40\n900")
    source = book.read()
    assert lines(source) == ["| $35 | 10^9 | ✓ | 40 / 900 |"]
    assert omitted(source) == [(seen.STRUCK, "Costs!A1"), (seen.STRUCK, "Costs!C1")]


def test_notes_and_text_boxes_are_read_and_pictures_named():
    book = Book(["Fir", 880])
    book.sheet.write_comment("B1", "Without tax.")
    book.sheet.insert_textbox("D30", "Valid until May.")
    Image.new("L", (9, 9)).save(picture := BytesIO(), "png")
    book.sheet.insert_image("D20", "a.png", {"image_data": picture, "description": "The quote"})
    rule = {"type": "no_blanks", "format": book.add_format({"num_format": '0"k"'})}
    book.sheet.conditional_format("B1:B9", rule)
    source = book.read()
    assert lines(source)[1:] == [
        "[note on Fir, 880] Without tax.",
        "[picture: The quote]",
        "Valid until May.",
    ]
    assert omitted(source) == [(workbook.CONDITIONAL, "Costs!B1:B9"), (seen.PICTURE, "Costs")]


def test_far_corners_and_a_merge_of_the_whole_sheet_cost_nothing():
    book = Book(["Near"], ["Far"])
    far = {'r="2"': 'r="1048576"', 'r="A2"': 'r="XFD1048576"'}
    merge = '</sheetData><mergeCells><mergeCell ref="A1:XFC1048575"/></mergeCells>'
    assert lines(book.read({"</sheetData>": merge, **far})) == ["| Near | |", "| | Far |"]


def test_one_text_used_many_times_counts_each_time(monkeypatch):
    monkeypatch.setattr(limits, "MAX_FILE_BYTES", limits.MEGABYTE)
    with pytest.raises(InputError, match="unpacks to over 1 MB"):
        Book(["x" * 30_000] * 40).read()


def test_another_kind_of_file_is_refused():
    with pytest.raises(InputError, match=r"not a \.xlsx"):
        Book([1]).read({"<workbook ": "<document ", "</workbook>": "</document>"})
    with pytest.raises(InputError, match="old format"):
        workbook.read(b"\xd0\xcf\x11\xe0", "a.xlsx")


def test_text_in_the_colour_of_its_fill_is_left_out_and_a_long_id_keeps_its_digits():
    book = Book([4000123412341234])
    for column, colour in enumerate(("white", "black"), 1):
        book.sheet.write(0, column, 49, book.add_format({"font_color": colour, "bg_color": colour}))
    source = book.read()
    assert lines(source) == ["| 4000123412341234 |"]
    assert omitted(source) == [(seen.HIDDEN, "Costs!B1"), (seen.HIDDEN, "Costs!C1")]
