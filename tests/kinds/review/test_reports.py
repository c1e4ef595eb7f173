"""The first screen, and comments in the author's own DOCX."""

import re
from io import BytesIO
from pathlib import Path
from zipfile import ZipFile

import docx
import pytest
from docx.oxml import parse_xml
from lxml import etree

from engine.evidence.formats.word_xml import W
from engine.evidence.load import load_document
from tests.support.findings import by_id, finding
from tests.support.scripts import judging

NAMESPACE = f'xmlns:w="{W[1:-1]}"'
STRICT = b"http://purl.oclc.org/ooxml/wordprocessingml/main"


def test_the_ten_that_matter_most_come_first_with_patch_or_question(review, moot, endpoint):
    Path("spec.md").write_text("".join(f"Rule {n} holds.\n" for n in range(1, 13)))
    order = [f"O{n}" for n in range(12, 0, -1)]
    endpoint.on("arbiter", "rule", judging(ranked=order))
    findings = [finding(f"L{n}", f"Fault {n}.", suggestion="Who says?", asks=True) for n in range(1, 12)]
    result = review(
        [*findings, finding("L12", "Fault 12.", "holds", "applies")], "--out", "r.md", "--out", "r.docx"
    )
    assert result["review"]["fixes"] == order
    in_word = "\n".join(paragraph.text for paragraph in docx.Document("r.docx").paragraphs)
    for text in (moot("show", "last").stdout, Path("r.md").read_text(), in_word):
        leading, rest = text.split("Further findings")
        assert re.findall(r"Fault (\d+)", leading) == [str(n) for n in range(12, 2, -1)]
        assert re.findall(r"Fault (\d+)", rest) == ["1", "2"]
        assert "replace “holds” with “applies”" in leading and leading.count("Who says?") == 9
        assert text.count("(arbiter)") == 12 and result["objections"][0]["reason"] not in text


def test_rules_alone_say_what_they_did_not_check(review, moot):
    Path("spec.md").write_text("All is well.\n")
    summary = review([], "--rules-only")["review"]
    assert [summary[key] for key in ("scope", "verdict", "score", "unchecked")] == [
        "rules",
        "ready",
        10,
        ["team.gap"],
    ]
    shown = moot("show", "last").stdout
    assert "10/10" not in shown and "Verdict: checked by rules only" in shown and "Not checked" in shown


def write_docx():
    document = docx.Document()
    paragraph = document.add_paragraph("Members borrow a ")
    paragraph.add_run("tool for seven").bold = True
    for xml in (
        '<w:del {} w:id="7" w:author="A"><w:r><w:delText> long</w:delText></w:r></w:del>',
        '<w:ins {} w:id="8" w:author="A"><w:r><w:t xml:space="preserve"> days at most</w:t></w:r></w:ins>',
        '<w:hyperlink {} w:anchor="fees"><w:r><w:t xml:space="preserve">, see fees</w:t></w:r></w:hyperlink>',
    ):
        paragraph._p.append(parse_xml(xml.format(NAMESPACE)))
    for cell, text in zip(document.add_table(1, 2).rows[0].cells, ["费用", "逾期每天收费"], strict=True):
        cell.text = text
    document.save("spec.docx")
    lines = load_document("spec.docx").text.split("\n")
    return [f"L{number}" for number, line in enumerate(lines, 1) if "Members" in line or "费用" in line]


def anchored(path):
    """The words that each comment marks, by the id of its finding."""
    with ZipFile(path) as archive:
        body, notes = (
            etree.fromstring(archive.read(f"word/{name}.xml")) for name in ("document", "comments")
        )
    w, marked, inside = body.tag.removesuffix("document"), {}, set()
    for element in body.iter(f"{w}t", f"{w}commentRangeStart", f"{w}commentRangeEnd"):
        if element.tag == f"{w}t":
            marked |= {key: marked.get(key, "") + element.text for key in inside}
        else:
            inside ^= {element.get(f"{w}id")}
    return {next(note.itertext()).split()[0]: marked[note.get(f"{w}id")] for note in notes}


@pytest.mark.parametrize("strict", [False, True])
def test_a_reviewed_docx_is_copied_with_anchored_comments(review, strict):
    prose, row = write_docx()
    if strict:
        with ZipFile(BytesIO(Path("spec.docx").read_bytes())) as old, ZipFile("spec.docx", "w") as new:
            for name in old.namelist():
                new.writestr(name, old.read(name).replace(W[1:-1].encode(), STRICT))
    findings = [
        finding(prose, "Too short.", "seven days", "a week"),
        finding(row, "多少？", "每天", "每日"),
        finding("DOC", "No goal."),
        finding(row, "谁来收？"),
    ]
    review(findings, "--out", "copy.docx", files=["spec.docx"])
    assert anchored("copy.docx") == {
        "O1": "seven days",
        "O2": "每天",
        "O3": "Members borrow a tool for seven days at most, see fees",
        "O4": "费用逾期每天收费",
    }
    assert load_document("copy.docx").text == load_document("spec.docx").text
    with ZipFile("spec.docx") as old, ZipFile("copy.docx") as new:
        changed = {name for name in old.namelist() if old.read(name) != new.read(name)}
        assert changed == {"[Content_Types].xml", "word/_rels/document.xml.rels", "word/document.xml"}
        body = new.read("word/document.xml")
        assert [body.count(mark) for mark in (b"<w:ins ", b"<w:delText>", b"<w:hyperlink ", b"<w:b/>")] == [
            1,
            1,
            1,
            2,
        ]


def test_a_docx_is_followed_but_never_patched(review, moot, endpoint):
    prose, _ = write_docx()
    review([finding(prose, "Too short.", "seven days", "a week")], files=["spec.docx"])
    before, refused = Path("spec.docx").read_bytes(), moot("fix", "last", "--write")
    assert (
        refused.code == 2
        and "--out commented.docx" in refused.stderr
        and Path("spec.docx").read_bytes() == before
    )
    document = docx.Document("spec.docx")
    document.add_comment(document.paragraphs[0].runs[0], "Mine stays.")
    document.save("spec.docx")
    assert by_id(review([], "--since", "last", "--out", "copy.docx", files=["spec.docx"]), "history") == {
        "O1": ("persisting",)
    }
    assert not endpoint.requests and list(anchored("copy.docx")) == ["Mine", "O1"]
    document.add_paragraph("Later.")
    document.save("spec.docx")
    assert "has changed since" in moot("show", "last", "--out", "late.docx").stderr
    assert moot("show", "last", "--out", "late.report.docx").code == 0
