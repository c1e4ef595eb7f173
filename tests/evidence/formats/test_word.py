from io import BytesIO

import docx
import openpyxl
import pytest

from engine.errors import InputError
from engine.evidence import limits
from engine.evidence.formats import seen, word
from engine.evidence.library import Library
from tests.support.documents import OFFICE, docx_members, headings, lines, omissions, zipped


def read(body, **parts):
    return word.read(zipped(docx_members(body, **parts)), "a.docx")


def saved(document):
    document.save(buffer := BytesIO())
    return buffer.getvalue()


def r(text, look=""):
    content = text if text.startswith("<") else f"<w:t>{text}</w:t>"
    return f"<w:r><w:rPr>{look}</w:rPr>{content}</w:r>"


def p(*runs, settings=""):
    content = "".join(run if run.startswith("<") else r(run) for run in runs)
    return f"<w:p><w:pPr>{settings}</w:pPr>{content}</w:p>"


def table(*rows):
    def cell(content):
        return f"<w:tc>{content if content.startswith('<') else p(content)}</w:tc>"

    return f"<w:tbl>{''.join('<w:tr>' + ''.join(map(cell, row)) + '</w:tr>' for row in rows)}</w:tbl>"


def field(instruction, result=None, form=""):
    def mark(kind, content=""):
        return r(f'<w:fldChar w:fldCharType="{kind}">{content}</w:fldChar>')

    code = instruction if instruction.startswith("<") else r(f"<w:instrText>{instruction}</w:instrText>")
    shown = "" if result is None else mark("separate") + r(result)
    return mark("begin", f"<w:ffData>{form}</w:ffData>") + code + shown + mark("end")


def drawing(content, label=""):
    return r(f"<w:drawing><wp:inline><wp:docPr {label}/>{content}</wp:inline></w:drawing>")


HEADING = p("Prices", settings='<w:outlineLvl w:val="0"/>')
STYLES = """<w:style w:styleId="Old"><w:rPr><w:strike/></w:rPr></w:style>
<w:style w:styleId="Older"><w:basedOn w:val="Old"/></w:style>
<w:style w:styleId="Up"><w:rPr><w:vertAlign w:val="superscript"/></w:rPr></w:style>"""


def test_headings_and_tables_keep_their_order():
    document = docx.Document()
    document.add_heading("Costs", 1)
    document.add_paragraph("Before.")
    grid = document.add_table(3, 2)
    grid.cell(1, 0).merge(grid.cell(2, 0))
    for place, text in {(0, 0): "Plan", (0, 1): "Fee", (1, 0): "Pro", (1, 1): "3|4", (2, 1): "5"}.items():
        grid.cell(*place).text = text
    document.add_paragraph("After.")
    passages = Library([word.read(saved(document), "a.docx")]).passages()
    assert [(fact.quote, fact.place, fact.context) for fact in passages] == [
        ("Before.", "Costs", "Costs"),
        (r"| Pro | 3\|4 |", "Costs", "Costs > | Plan | Fee |"),
        ("| Pro | 5 |", "Costs", "Costs > | Plan | Fee |"),
        ("After.", "Costs", "Costs"),
    ]


def test_a_typed_number_makes_a_heading_only_of_a_title():
    texts = ["3.1 Backups", "3.2 The system shall keep logs", "2.5 GB of disk"]
    source = read(p(r("3 Storage", "<w:b/>")) + "".join(map(p, texts)))
    assert headings(source) == [("3 Storage", 1), ("3.1 Backups", 2)]


@pytest.mark.parametrize(
    ("old", "cause"),
    [
        (r("49", "<w:strike/>"), seen.STRUCK),
        (r("49", "<w:dstrike/>"), seen.STRUCK),
        (r("49", '<w:rStyle w:val="Older"/>'), seen.STRUCK),
        (f"<w:del>{r('<w:delText>49</w:delText>')}</w:del>", seen.STRUCK),
        (r("49", "<w:vanish/>"), seen.HIDDEN),
        (r("49", '<w:color w:val="FFFFFF"/>'), seen.HIDDEN),
        (r("49", '<w:sz w:val="2"/>'), seen.HIDDEN),
    ],
)
def test_an_old_price_is_left_out_and_reported(old, cause):
    new = f"<w:sdt><w:sdtContent><w:ins>{r('59')}</w:ins></w:sdtContent></w:sdt>"
    source = read(HEADING + p("$", old, new), styles=STYLES)
    assert (lines(source), omissions(source)) == (["Prices", "$59"], [(cause, "Prices")])


def test_text_that_only_seems_struck_or_hidden_stays():
    white = '<w:color w:val="FFFFFF"/>'
    body = p("Gone", r("Kept", '<w:strike w:val="0"/>'), settings='<w:pStyle w:val="Old"/>')
    body += p(r("On blue", white), settings='<w:shd w:fill="0000FF"/>')
    assert lines(read(body, styles=STYLES)) == ["Kept", "On blue"]


@pytest.mark.parametrize(
    ("style", "fill", "look", "expected"),
    [
        ("", "auto", '<w:color w:val="FEFEFE"/>', "$59"),
        ("", "000080", '<w:color w:val="000080"/>', "$59"),
        ("", "auto", '<w:highlight w:val="black"/>', "$59"),
        ("", "000080", '<w:color w:val="FFFFFF"/>', "$4959"),
        ("", "000000", "", "$4959"),
        ("Banded", "auto", '<w:color w:val="FFFFFF"/>', "$4959"),
    ],
)
def test_text_in_the_colour_of_its_cell_is_left_out(style, fill, look, expected):
    styles = '<w:style w:styleId="Banded"><w:basedOn w:val="Blue"/></w:style>'
    styles += '<w:style w:styleId="Blue"><w:tcPr><w:shd w:fill="000080"/></w:tcPr></w:style>'
    body = table(["Fee", f'<w:tcPr><w:shd w:fill="{fill}"/></w:tcPr>' + p("$", r("49", look), "59")])
    body = body.replace("<w:tbl>", f'<w:tbl><w:tblPr><w:tblStyle w:val="{style}"/></w:tblPr>')
    assert lines(read(body, styles=styles)) == [f"| Fee | {expected} |"]


def test_deleted_rows_and_paragraph_marks_are_accepted():
    body = p("The fee ", settings="<w:rPr><w:del/></w:rPr>") + p("is 5.")
    body += table(["Old", "1"], ["New", "2"]).replace("<w:tr>", "<w:tr><w:trPr><w:del/></w:trPr>", 1)
    assert lines(read(body)) == ["The fee is 5.", "| New | 2 |"]


def test_raised_text_and_note_marks_stand_apart():
    notes = (
        f'<w:footnote w:id="7">{p("Before tax.")}</w:footnote><w:footnote w:id="8">{p("No.")}</w:footnote>'
    )
    up, down = '<w:rStyle w:val="Up"/>', '<w:vertAlign w:val="subscript"/>'
    body = p("10", r("6", up), " t of CO", r("2", down), " at $40", r('<w:footnoteReference w:id="7"/>', up))
    body += p("$19", r("99", '<w:position w:val="8"/>'))
    source = read(body, styles=STYLES, footnotes=notes)
    assert lines(source) == ["10^6 t of CO_2 at $40[^1]", "$19^99", "[^1]: Before tax."]


def test_symbols_and_form_fields_show_their_state():
    choices = '<w:result w:val="1"/><w:listEntry w:val="Basic"/><w:listEntry w:val="Pro"/>'
    row = [
        p(r('<w:sym w:font="Symbol" w:char="F0A3"/>'), " 200"),
        p(r("ü", '<w:rFonts w:ascii="Wingdings"/>')),
        p(field("FORMCHECKBOX", form='<w:checkBox><w:default w:val="0"/><w:checked/></w:checkBox>')),
        p(field("FORMCHECKBOX", form='<w:checkBox><w:default w:val="0"/></w:checkBox>')),
        p(field("FORMDROPDOWN", form=f"<w:ddList>{choices}</w:ddList>")),
        p(field(r'SYMBOL 179 \f "Symbol"')),
    ]
    assert lines(read(table(row))) == ["| ≤ 200 | ✓ | ☒ | ☐ | Pro | ≥ |"]


def test_a_field_shows_its_result_and_never_its_instruction():
    nested = r("<w:instrText>IF </w:instrText>") + field("REF seats", "12")
    source = read(p("Fee ", field(nested, "40"), field('XE "fee"')) + p("Total ", field("=SUM(ABOVE)")))
    assert lines(source) == ["Fee 40", "Total [field: =SUM(ABOVE)]"]
    assert omissions(source) == [(seen.FIELD, "beginning")]


def test_lists_are_numbered_as_shown():
    def level(depth, form, text, more=""):
        return f'<w:lvl w:ilvl="{depth}"><w:numFmt w:val="{form}"/><w:lvlText w:val="{text}"/>{more}</w:lvl>'

    levels = level(0, "decimal", "%1.", '<w:start w:val="4"/>') + level(1, "lowerRoman", "%1(%2)")
    levels += level(2, "bullet", "\uf0fb", '<w:rPr><w:rFonts w:ascii="Wingdings"/></w:rPr>')
    restart = '<w:lvlOverride w:ilvl="0"><w:startOverride w:val="9"/></w:lvlOverride>'
    numbering = f'<w:abstractNum w:abstractNumId="0">{levels}</w:abstractNum>' + "".join(
        f'<w:num w:numId="{key}"><w:abstractNumId w:val="0"/>{more}</w:num>'
        for key, more in [(1, ""), (2, restart)]
    )
    body = "".join(
        p("A", settings=f'<w:numPr><w:ilvl w:val="{depth}"/><w:numId w:val="{key}"/></w:numPr>')
        for key, depth in [(1, 0), (1, 1), (1, 1), (1, 2), (1, 0), (1, 1), (2, 0), (2, 0)]
    )
    numbers = [line[:-2] for line in lines(read(body, numbering=numbering))]
    assert numbers == ["4.", "4(i)", "4(ii)", "- ✗", "5.", "5(i)", "9.", "10."]


def test_merged_and_nested_cells_keep_their_meaning():
    wide = '<w:tcPr><w:gridSpan w:val="2"/></w:tcPr>' + p("Free")
    body = table(["Alder", table(["Seat", "Setup"], ["40", "900"]), "EU"], ["Birch", wide])
    assert lines(read(body)) == ["| Alder | Seat: 40; Setup: 900 | EU |", "| Birch | Free | Free |"]


def test_an_equation_keeps_its_structure():
    def part(name, text):
        return f"<m:{name}><m:r><m:t>{text}</m:t></m:r></m:{name}>"

    half = f"<m:f>{part('num', '1')}{part('den', '2')}</m:f>"
    power = f"<m:sSup>{part('e', '10')}{part('sup', 'n+1')}</m:sSup>"
    body = p(f"<m:oMath><m:r><m:t>x=3</m:t></m:r>{half}<m:r><m:t>×</m:t></m:r>{power}</m:oMath>")
    assert lines(read(body)) == ["x=3 1/2×10^(n+1)"]


def test_drawings_give_their_text_or_a_warning():
    box = f"<w:txbxContent>{p('In a box.')}</w:txbxContent>"
    forms = f"<mc:Choice>{drawing(box)[20:-6]}</mc:Choice><mc:Fallback><w:pict>{box}</w:pict></mc:Fallback>"
    points = (
        '<c:cat><c:pt idx="0"><c:v>Q1</c:v></c:pt></c:cat><c:val><c:pt idx="0"><c:v>7</c:v></c:pt></c:val>'
    )
    chart = f"<c:title><a:p><a:t>Sales</a:t></a:p></c:title><c:ser><c:tx><c:v>EU</c:v></c:tx>{points}</c:ser>"
    body = HEADING + p(drawing("<a:blip/>", 'descr="Floor plan"'))
    body += p(r(f"<mc:AlternateContent>{forms}</mc:AlternateContent>")) + p(
        drawing('<c:chart r:id="chart"/>')
    )
    source = read(body + p(r('<w:object><o:OLEObject ProgID="Excel.Sheet.12"/></w:object>')), chart=chart)
    assert lines(source)[1:] == [
        "[picture: Floor plan]",
        "In a box.",
        "[chart: Sales]",
        "| Series | Category | Value |",
        "| EU | Q1 | 7 |",
        "[object: Excel.Sheet.12]",
    ]
    assert omissions(source) == [(seen.PICTURE, "Prices"), (seen.OBJECT, "Prices")]


def test_headers_are_read_once_and_page_numbers_not_at_all():
    section = '<w:sectPr><w:headerReference r:id="header"/><w:footerReference r:id="footer"/></w:sectPr>'
    body = p("Fee 4.", settings=section) + section
    source = read(body, header=p("In thousands"), footer=p("Page ", field("PAGE", "1")))
    assert (lines(source), source.places) == (
        ["In thousands", "Fee 4."],
        [(1, "page header"), (3, "beginning")],
    )


def test_strict_open_xml_is_read():
    members = docx_members(p("$", r("49", '<w:rStyle w:val="Old"/>'), "59"), styles=STYLES)
    for kind in ("wordprocessingml", "officeDocument"):
        strict = f"{OFFICE}/{kind}/2006/", f"http://purl.oclc.org/ooxml/{kind}/"
        members = {name: xml.replace(*strict) for name, xml in members.items()}
    assert lines(word.read(zipped(members), "a.docx")) == ["$59"]


def test_each_line_names_its_paragraphs():
    data = zipped(docx_members(p("One", r("<w:br/>"), "Two") + HEADING + table(["A", "B"])))
    source, origins = word.read_with_origins(data, "a.docx")
    texts = source.text.split("\n")
    found = {texts[line - 1]: ["".join(xml.itertext()) for xml in origin] for line, origin in origins.items()}
    assert found == {"One": ["OneTwo"], "Two": ["OneTwo"], "Prices": ["Prices"], "| A | B |": ["A", "B"]}


@pytest.mark.parametrize(
    ("cause", "make"),
    [
        (r"it is encrypted\.", lambda: b"\xd0\xcf\x11\xe0" + "EncryptedPackage".encode("utf-16-le")),
        ("damaged", lambda: b"PK\x03\x04 cut"),
        ("not a .docx", lambda: saved(openpyxl.Workbook())),
        ("unpacks to over 50 MB", lambda: zipped({"word/document.xml": bytes(limits.MAX_FILE_BYTES + 1)})),
        ("unpacks to over 50 MB", lambda: zipped(docx_members("<w:p/>" * 4_000_000))),
        ("nested too deeply", lambda: zipped(docx_members("<w:sdt>" * 5000 + "</w:sdt>" * 5000))),
        ("nested too deeply", lambda: zipped(docx_members("<w:sdt>" * 1500 + "</w:sdt>" * 1500))),
    ],
)
def test_a_file_that_cannot_be_read_names_the_cause(cause, make):
    with pytest.raises(InputError, match=cause):
        word.read(make(), "a.docx")
