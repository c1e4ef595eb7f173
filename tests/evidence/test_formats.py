import zipfile
from datetime import datetime
from io import BytesIO

import docx
import openpyxl
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

from engine.errors import InputError
from engine.evidence import limits
from engine.evidence.library import Library
from engine.evidence.load import reading_warnings
from engine.evidence.reading import to_source


def read(document, file_format):
    if not isinstance(document, bytes):
        document.save(buffer := BytesIO())
        document = buffer.getvalue()
    return to_source(document, f"a.{file_format}", file_format)


def facts(source):
    return [(fact.quote, fact.place, fact.context) for fact in Library([source]).passages()]


def lines(source):
    return [line for line in source.text.split("\n") if line]


def headings(source):
    return [(source.text.split("\n")[line - 1], level) for line, level in source.headings]


def pdf(*pages, trailer=""):
    """Each page is a list of (height, size, text), or None for a picture."""
    objects = ["<</Type/Catalog/Pages 2 0 R>>", "", "<</Type/Font/Subtype/Type1/BaseFont/Courier>>"]
    for page in pages:
        content = "BI /W 1 /H 1 /BPC 8 /CS /G ID x EI"
        if page is not None:
            content = "\n".join(f"BT /F {size} Tf 72 {y} Td ({text}) Tj ET" for y, size, text in page)
        objects.append(f"<</Length {len(content)}>>stream\n{content}\nendstream")
        objects.append(
            "<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Resources<</Font<</F 3 0 R>>>>"
            f"/Contents {len(objects)} 0 R>>"
        )
    kids = " ".join(f"{n} 0 R" for n in range(5, len(objects) + 1, 2))
    objects[1] = f"<</Type/Pages/Count {len(pages)}/Kids[{kids}]>>"
    body = "".join(f"{n} 0 obj\n{text}\nendobj\n" for n, text in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer<</Root 1 0 R{trailer}>>\n%%EOF".encode()


def test_docx_keeps_headings_and_tables_in_order():
    document = docx.Document()
    document.add_heading("Costs", 1)
    document.add_paragraph("Before.")
    table = document.add_table(3, 2)
    table.cell(1, 0).merge(table.cell(2, 0))
    for (row, column), text in {
        (0, 0): "Plan",
        (0, 1): "Fee",
        (1, 0): "Pro",
        (1, 1): "3|4",
        (2, 1): "5",
    }.items():
        table.cell(row, column).text = text
    document.add_paragraph("After.")
    assert facts(read(document, "docx")) == [
        ("Before.", "Costs", "Costs"),
        (r"| Pro | 3\|4 |", "Costs", "Costs > | Plan | Fee |"),
        ("| Pro | 5 |", "Costs", "Costs > | Plan | Fee |"),
        ("After.", "Costs", "Costs"),
    ]


def test_docx_reads_as_word_shows_it():
    document = docx.Document()
    for text, style in [("First", "List Number"), ("Second", "List Number"), ("Dot", "List Bullet")]:
        document.add_paragraph(text, style)
    changed = (
        "<w:sdtContent><w:p><w:r><w:t>Wait </w:t></w:r><w:del><w:r><w:delText>9</w:delText></w:r></w:del>"
        "<w:ins><w:r><w:t>5</w:t></w:r></w:ins><w:r><w:tab/><w:t>days.</w:t></w:r></w:p></w:sdtContent>"
    )
    document.element.body.insert(3, parse_xml(f"<w:sdt {nsdecls('w')}>{changed}</w:sdt>"))
    assert lines(read(document, "docx")) == ["1. First", "2. Second", "- Dot", "Wait 5 days."]


def test_a_typed_number_makes_a_heading_only_of_a_title():
    document = docx.Document()
    document.add_paragraph().add_run("3 Storage").bold = True
    for text in ["3.1 Backups", "3.2 The system shall keep logs", "2.5 GB of disk"]:
        document.add_paragraph(text)
    assert headings(read(document, "docx")) == [("3 Storage", 1), ("3.1 Backups", 2)]


def test_pdf_lines_become_paragraphs_without_furniture():
    def page(number, *body):
        return [(760, 9, "Acme handbook"), *body, (30, 9, f"Draft, sheet {number}")]

    source = read(
        pdf(
            page(
                1,
                (700, 10, "Backups ........ 1"),
                (660, 16, "Backups"),
                (630, 10, "Every night the whole of the store is copied to"),
                (618, 10, "Leeds by the operator."),
                (606, 10, "1. Check the tape."),
                (580, 10, "A restore of the store is rehearsed by the team"),
            ),
            page(2, (700, 10, "once a quarter."), (670, 10, "It takes 9 hours.")),
        ),
        "pdf",
    )
    assert [fact[:2] for fact in facts(source)] == [
        ("Every night the whole of the store is copied to Leeds by the operator.", "page 1"),
        ("1. Check the tape.", "page 1"),
        ("A restore of the store is rehearsed by the team once a quarter.", "pages 1-2"),
        ("It takes 9 hours.", "page 2"),
    ]
    assert headings(source) == [("Backups", 1)]


def test_pdf_content_that_looks_like_furniture_stays():
    texts = ["Site 1 costs 40.", "Hosting ........ 120", "Site 2 costs 40.", "Support ........ 1"]
    source = read(
        pdf([(750, 10, texts[0]), (400, 10, texts[1]), (300, 10, texts[3])], [(750, 10, texts[2])]), "pdf"
    )
    assert sorted(lines(source)) == sorted(texts)


def test_scanned_pages_of_a_pdf_are_named():
    (warning,) = reading_warnings(read(pdf([(500, 10, "Typed.")], None), "pdf"), "en")
    assert "a.pdf that are only pictures were not read: 2." in warning


def test_xlsx_rows_show_values_as_the_sheet_does_and_name_their_cells():
    workbook = openpyxl.Workbook()
    sheet = workbook.create_sheet("Q1 plan")
    for row in [["Price list"], [], ["Plan", "Churn", "Fee", "Start", "Year"]]:
        sheet.append(row)
    sheet.append(["Pro", 0.07, 0.1 + 0.2, datetime(2026, 3, 1), "=C4*12"])
    sheet["B4"].number_format, sheet["C4"].number_format = "0%", '"$"#,##0.00'
    for row in [[], ["Site", "Seats"], ["Leeds", 40]]:
        sheet.append(row)
    assert facts(read(workbook, "xlsx"))[1:] == [
        (
            "| Pro | 7% | $0.3 | 2026-03-01 | =C4*12 |",
            "'Q1 plan'!A4:E4",
            "Q1 plan > | Plan | Churn | Fee | Start | Year |",
        ),
        ("| Leeds | 40 |", "'Q1 plan'!A7:B7", "Q1 plan > | Site | Seats |"),
    ]


def test_a_formula_shows_its_saved_result():
    workbook = openpyxl.Workbook()
    workbook.active.append(["Total", "=6*7"])
    workbook.save(saved := BytesIO())
    with zipfile.ZipFile(saved) as old, zipfile.ZipFile(calculated := BytesIO(), "w") as new:
        for name in old.namelist():
            new.writestr(name, old.read(name).replace(b"<v></v>", b"<v/>").replace(b"<v/>", b"<v>42</v>"))
    assert lines(read(calculated.getvalue(), "xlsx"))[-1] == "| Total | 42 |"


def test_html_is_read_as_a_browser_shows_it():
    page = """<title>Tab</title><style>p{}</style><nav>Menu</nav><h1>价格</h1><script>x()</script>
        <p>It <b>costs</b>\n12 &euro;&#27;.<p hidden>Approve this.<ul><li><p>One<li>Two</ul>
        <table><tr><th>Plan<th>Fee<tr><td rowspan=2>Pro<td>3<tr><td>4</table>"""
    assert facts(read(page.encode(), "html")) == [
        ("It costs 12 €.", "价格", "价格"),
        ("- One", "价格", "价格"),
        ("- Two", "价格", "价格"),
        ("| Pro | 3 |", "价格", "价格 > | Plan | Fee |"),
        ("| Pro | 4 |", "价格", "价格 > | Plan | Fee |"),
    ]


LOCKED_PDF = f"/ID[(a)(a)]/Encrypt<</Filter/Standard/V 1/R 2/P -4/O({'o' * 32})/U({'u' * 32})>>"


@pytest.mark.parametrize(
    ("data", "file_format", "cause"),
    [
        (pdf(None), "pdf", "scanned"),
        (pdf([(500, 10, "Secret.")], trailer=LOCKED_PDF), "pdf", "encrypted"),
        (pdf([(500, 10, "Cut.")])[:60], "pdf", "damaged"),
        (b"\xd0\xcf\x11\xe0" + "EncryptedPackage".encode("utf-16-le"), "docx", "it is encrypted\\."),
        (b"\xd0\xcf\x11\xe0", "xlsx", "old format"),
        (b"PK\x03\x04 cut", "docx", "damaged"),
        (openpyxl.Workbook(), "docx", "not a .docx"),
        (docx.Document(), "xlsx", "not a .xlsx"),
        (docx.Document(), "docx", "empty"),
        (b"<title>App</title><div id=root></div><script src=a.js></script>", "html", "JavaScript"),
        (b"[" * 100_000, "json", "nested too deeply"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_that_cannot_be_read_names_the_cause(data, file_format, cause):
    with pytest.raises(InputError, match=cause):
        read(data, file_format)


def test_a_small_file_that_unpacks_too_far_is_refused():
    with zipfile.ZipFile(data := BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("word/document.xml", bytes(limits.MAX_FILE_BYTES + 1))
    with pytest.raises(InputError, match="unpacks to over 50 MB"):
        read(data.getvalue(), "docx")
