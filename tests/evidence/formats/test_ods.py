from io import BytesIO
from zipfile import ZipFile

import pytest

from engine.errors import InputError
from engine.evidence.formats import ods, seen, sheet

SPACES = " ".join(
    f'xmlns:{prefix}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
    for prefix, name in {
        "o": "office",
        "t": "table",
        "x": "text",
        "s": "style",
        "n": "datastyle",
        "draw": "drawing",
        "fo": "xsl-fo-compatible",
    }.items()
)
STYLES = """
<s:style s:name="off" s:family="table"><s:table-properties t:display="false"/></s:style>
<s:style s:name="old" s:family="table-cell"><s:text-properties s:text-line-through-style="solid"/></s:style>
<s:style s:name="white" s:family="table-cell"><s:text-properties fo:color="#ffffff"/></s:style>
<s:style s:name="head" s:family="table-cell" s:parent-style-name="white">
<s:table-cell-properties fo:background-color="#000080"/></s:style>
<s:style s:name="up" s:family="text"><s:text-properties s:text-position="super 58%"/></s:style>
<s:style s:name="ticks" s:family="table-cell"><s:text-properties s:font-name="Wingdings"/></s:style>
<s:style s:name="mass" s:family="table-cell" s:data-style-name="kg"/>
<n:number-style s:name="kg"><n:number/><n:text> kg</n:text></n:number-style>"""


def cell(text=None, keys=""):
    return f"<t:table-cell {keys}>{'' if text is None else f'<x:p>{text}</x:p>'}</t:table-cell>"


def row(*cells, keys=""):
    stored = "".join(each if each.startswith("<") else cell(each) for each in cells)
    return f"<t:table-row {keys}>{stored}</t:table-row>"


def read(*rows, more=""):
    body = f'<o:spreadsheet><t:table t:name="Costs">{"".join(rows)}</t:table>{more}</o:spreadsheet>'
    content = f"<o:automatic-styles>{STYLES}</o:automatic-styles><o:body>{body}</o:body>"
    with ZipFile(buffer := BytesIO(), "w") as archive:
        archive.writestr("content.xml", f"<o:document-content {SPACES}>{content}</o:document-content>")
    return ods.read(buffer.getvalue(), "a.ods")


def lines(source):
    return [line for line in source.text.split("\n") if line][1:]


def omitted(source):
    return [(omission.cause, omission.place) for omission in source.omissions]


@pytest.mark.parametrize(
    ("stored", "expected", "cause"),
    [
        (cell("2.400,00 €", 'o:value-type="currency" o:value="2400"'), "2.400,00 €", None),
        (cell("$2.4M", 'o:value-type="float" o:value="2440000"'), "$2.4M [=2440000]", None),
        (cell("7%", 'o:value-type="percentage" o:value="0.074"'), "7% [=7.4%]", None),
        (cell("01/03/26", 'o:value-type="date" o:date-value="2026-03-01"'), "2026-03-01", None),
        (cell(None, 'o:value-type="currency" o:currency="CHF" o:value="90"'), "90 CHF", None),
        (cell(None, 'o:value-type="float" o:value="3.5" t:style-name="mass"'), "3.5 kg", None),
        (cell(None, 't:formula="of:=SUM([.B1:.B2])"'), "=SUM(B1:B2)", sheet.NO_VALUE),
        (cell('10<x:span x:style-name="up">9</x:span>'), "10^9", None),
        (cell("ü", 't:style-name="ticks"'), "✓", None),
        (cell("700", 't:style-name="old"'), None, seen.STRUCK),
        (cell("", 't:formula="of:=T(1)"'), None, None),
        ("<t:table-cell><draw:frame><draw:image/></draw:frame></t:table-cell>", "[picture]", seen.PICTURE),
    ],
)
def test_a_cell_reads_as_it_is_shown(stored, expected, cause):
    source = read(row("Fee", stored))
    assert lines(source) == [f"| Fee | {expected} |" if expected else "| Fee |"]
    assert omitted(source) == ([(cause, "Costs!B1")] if cause else [])


def test_merged_and_repeated_cells_stand_in_each_place():
    source = read(
        row(cell("Fir", 't:number-rows-spanned="2"'), cell("20", 't:number-columns-repeated="2"')),
        row("<t:covered-table-cell/>", "35", "40"),
        row(cell(None, 't:number-columns-repeated="16384"'), keys='t:number-rows-repeated="1048570"'),
        row("End"),
    )
    assert lines(source) == ["| Fir | 20 | 20 |", "| Fir | 35 | 40 |", "| End | | |"]
    assert source.places[-1][1] == "Costs!A1048573"


def test_what_is_hidden_is_left_out_and_named():
    source = read(
        '<t:table-column/><t:table-column t:visibility="collapse"/>',
        f"""<t:table-row-group>{row("Fir", "5", "600", keys='t:visibility="filter"')}</t:table-row-group>""",
        row("Fir", "7", "880"),
        more=f'<t:table t:name="Old" t:style-name="off">{row("500")}</t:table>',
    )
    assert lines(source) == ["| Fir | 880 |"]
    assert omitted(source) == [
        (sheet.HIDDEN_ROWS, "Costs!1:1"),
        (sheet.HIDDEN_COLUMNS, "Costs!B:B"),
        (sheet.HIDDEN_SHEET, "Old"),
    ]


def test_rows_past_the_usual_last_one_are_read():
    assert lines(read(row(cell(), keys='t:number-rows-repeated="2000000"'), row("End"))) == ["| End |"]


def test_a_note_stands_apart_from_its_cell():
    noted = "<t:table-cell><o:annotation><x:p>Without tax.</x:p></o:annotation><x:p>880</x:p></t:table-cell>"
    assert lines(read(row("Fir", noted))) == ["| Fir | 880 |", "[note on Fir, 880] Without tax."]


def test_a_cell_repeated_over_the_whole_sheet_is_refused():
    with pytest.raises(InputError, match="unpacks to over"):
        read(row(cell("x", 't:number-columns-repeated="16384"'), keys='t:number-rows-repeated="1048576"'))


def test_white_on_white_is_left_out_and_a_number_that_is_only_red_keeps_its_sign():
    loss = cell("50", 'o:value-type="float" o:value="-50"')
    source = read(row(cell("Margin", 't:style-name="head"'), loss, cell("77", 't:style-name="white"')))
    assert (lines(source), omitted(source)) == (["| Margin | 50 [=-50] |"], [(seen.HIDDEN, "Costs!C1")])
