import io
import shutil
import subprocess

import docx
import pytest
from docx.opc.constants import RELATIONSHIP_TYPE
from docx.oxml import OxmlElement
from docx.oxml.ns import qn

from engine.kinds.reports import read_edits, to_docx
from engine.render.edits import Edits
from tests.support import results


@pytest.fixture
def edit(tmp_path):
    def read(result, change):
        document = docx.Document(io.BytesIO(to_docx(result)))
        change(document)
        document.save(tmp_path / "edited.docx")
        return read_edits(tmp_path / "edited.docx", result)

    return read


def paragraph(document, start):
    return next(found for found in document.paragraphs if found.text.startswith(start))


def track(run, kind):
    wrapper = OxmlElement(kind)
    run._r.addprevious(wrapper)
    wrapper.append(run._r)


def test_cells_paragraphs_and_list_items_come_back(edit):
    def change(document):
        document.tables[1].cell(2, 2).text = "None in a year."
        paragraph(document, "R1 ").text = "R1 (P1) Anyone can add a tool."
        paragraph(document, "The system holds").insert_paragraph_before("The member signs in.", "List Number")
        paragraph(document, "N1 ").insert_paragraph_before("Gift cards.", "List Bullet")
        document.element.body.remove(paragraph(document, "Q1 ")._p)

    flow = results.full_prd().prd.modules[1].detail.main_flow
    assert edit(results.full_prd(), change) == Edits(
        changed={
            "G2": {"measure": "None in a year."},
            "R1": {"priority": "P1", "statement": "Anyone can add a tool."},
            "D2": {"main_flow": [flow[0], "The member signs in.", *flow[1:]]},
        },
        removed=["Q1"],
        unplaced=["Non-goals: Gift cards."],
    )


def test_tracked_changes_count_as_accepted(edit):
    def change(document):
        line = paragraph(document, "N1 ")
        track(line.runs[1], "w:del")
        track(line.add_run(" Selling tools."), "w:ins")
        for run in paragraph(document, "C1 ").runs:
            track(run, "w:del")

    assert edit(results.full_prd(), change) == Edits({"N1": {"statement": "Selling tools."}}, ["C1"])


def test_comments_and_struck_text_are_not_lost(edit):
    def change(document):
        document.add_comment(paragraph(document, "Q1 ").runs, "The council does.")
        paragraph(document, "loan_returned").runs[0].font.strike = True

    assert edit(results.full_prd(), change) == Edits(
        changed={"D2": {"analytics_events": ["loan_reserved", "~~loan_returned~~"]}},
        unplaced=["Q1 Who pays for the text messages?: The council does."],
    )


def test_a_link_keeps_its_address(edit):
    def change(document):
        link = OxmlElement("w:hyperlink")
        link.set(
            qn("r:id"),
            document.part.relate_to("https://example.org/a", RELATIONSHIP_TYPE.HYPERLINK, is_external=True),
        )
        line = paragraph(document, "N1 ")
        link.append(line.add_run(" Why")._r)
        line._p.append(link)

    statement = "Taking payments or deposits. Why (https://example.org/a)"
    assert edit(results.full_prd(), change) == Edits({"N1": {"statement": statement}})


def test_an_edited_body_keeps_its_code_lists_and_tables(edit):
    def change(document):
        paragraph(document, "An exclusion").add_run(" Try it.")
        paragraph(document, "Catch the").add_run(" Log it.")

    _, second, third = (section.body for section in results.article().document.sections)
    assert edit(results.article(), change).changed == {
        "S2": {"body": second.replace("gap:", "gap: Try it.").replace("|---|---|", "| --- | --- |")},
        "S3": {"body": third.replace("violation.", "violation. Log it.")},
    }


@pytest.mark.skipif(not shutil.which("soffice"), reason="needs LibreOffice")
def test_an_export_saved_again_by_libreoffice_has_no_edits(tmp_path):
    exported = {
        tmp_path / f"{index}.docx": result
        for index, result in enumerate(
            [results.hostile(results.revision()), results.chinese_prd(), results.article()]
        )
    }
    for path, result in exported.items():
        path.write_bytes(to_docx(result))
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    command = [
        "soffice",
        profile,
        "--headless",
        "--convert-to",
        "docx",
        "--outdir",
        tmp_path / "saved",
        *exported,
    ]
    subprocess.run(command, check=True, capture_output=True, timeout=300)
    for path, result in exported.items():
        assert read_edits(tmp_path / "saved" / path.name, result) == Edits()
