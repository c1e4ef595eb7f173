import csv
import errno
import io
import json
import os
import tempfile
from pathlib import Path

import docx
import pytest

from engine.errors import InputError
from engine.kinds.reports import EXTENSIONS, check_outputs, to_csv, to_docx, to_sarif, write_output
from engine.kinds.result import Result
from engine.records.checklist import Check, Checklist
from tests.support import results


def write(result, path):
    write_output(result, path, inputs=results.inputs_of(result), events=[])


def sarif_run(result, **inputs):
    return json.loads(to_sarif(result, results.inputs_of(result).model_copy(update=inputs)))["runs"][0]


def fingerprints(result):
    return [found["partialFingerprints"]["primaryLocationLineHash"] for found in sarif_run(result)["results"]]


def rows_of(result):
    return list(csv.DictReader(io.StringIO(to_csv(result).removeprefix("\ufeff"))))


def word(result):
    return docx.Document(io.BytesIO(to_docx(result)))


@pytest.mark.parametrize("extension", EXTENSIONS)
@pytest.mark.parametrize("build", [results.decision, results.revision, results.review, results.incomplete])
def test_every_kind_is_written_in_every_format(tmp_path, build, extension):
    path = tmp_path / f"Report{extension.upper()}"
    check_outputs([path], force=False)
    write(results.hostile(build()), path)
    assert list(tmp_path.iterdir()) == [path]
    assert path.stat().st_size > 300


def test_json_is_the_result_even_with_half_a_surrogate_pair(tmp_path):
    result = results.chinese_prd()
    result.warnings = ["cut \ud83d"]
    write(result, tmp_path / "r.json")
    assert Result.model_validate(json.loads((tmp_path / "r.json").read_text("utf-8"))) == result


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("report.pdf", "End its name in one of .md, .json"),
        ("report", "Cannot tell the format"),
        ("old.md", "Add --force"),
        ("folder.md", "is a folder"),
        ("missing/report.md", "there is no folder"),
        ("old.md/report.md", "there is no folder"),
        ("x" * 300 + ".md", "Cannot write"),
    ],
)
def test_a_path_that_will_not_do_is_refused_beforehand(tmp_path, name, cause):
    (tmp_path / "old.md").write_text("mine")
    (tmp_path / "folder.md").mkdir()
    with pytest.raises(InputError, match=cause):
        check_outputs([tmp_path / name], force=False)


def test_a_read_only_folder_is_refused_beforehand(tmp_path, monkeypatch):
    def refuse(**_):  # Permissions do not bind root, which CI may be.
        raise PermissionError(errno.EACCES, "Permission denied")

    monkeypatch.setattr(tempfile, "TemporaryFile", refuse)
    with pytest.raises(InputError, match="Permission denied"):
        check_outputs([tmp_path / "report.md"], force=True)


def test_a_full_disk_leaves_the_old_file_and_nothing_else(tmp_path, monkeypatch):
    def fail(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    path = tmp_path / "old.md"
    path.write_text("mine")
    check_outputs([path], force=True)
    monkeypatch.setattr(os, "fsync", fail)
    with pytest.raises(InputError, match=r"No space left on device\. The run is saved"):
        write(results.decision(), path)
    assert [file.read_text() for file in tmp_path.iterdir()] == ["mine"]


def test_a_report_never_replaces_the_file_under_review(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    spec = tmp_path / "docs" / "returns-spec.md"
    spec.parent.mkdir()
    spec.write_text("mine")
    with pytest.raises(InputError, match="under review"):
        write(results.review(), spec)
    assert spec.read_text() == "mine"


def test_sarif_has_a_rule_a_place_and_a_state_for_each_finding():
    check = Check(id="contradiction", pack="core", question="Do two lines disagree?", severity="blocker")
    run = sarif_run(results.review(), checklists=[Checklist(name="core", stance="", checks=[check])])
    rules, found = run["tool"]["driver"]["rules"], {r["properties"]["objection"]: r for r in run["results"]}
    assert all(rules[item["ruleIndex"]]["id"] == item["ruleId"] for item in found.values())
    assert rules[found["O1"]["ruleIndex"]]["fullDescription"] == {"text": "Do two lines disagree?"}
    assert [found[name]["level"] for name in ("O1", "O2", "O3")] == ["error", "warning", "note"]
    assert found["O1"]["locations"][0]["physicalLocation"]["region"]["startLine"] == 7
    assert found["O1"]["relatedLocations"][0]["physicalLocation"]["region"]["startLine"] == 12
    assert found["O4"]["locations"][0]["physicalLocation"]["region"] == {"startLine": 1}
    assert (found["O1"]["baselineState"], found["O2"]["baselineState"]) == ("new", "unchanged")
    assert sorted(found) == ["O1", "O2", "O3", "O4"]  # O5 was overruled.


def test_fingerprints_follow_the_quote_and_not_the_line_or_the_wording():
    moved = results.review()
    for finding in moved.objections:
        finding.line, finding.problem = finding.line and finding.line + 40, "Put another way."
    assert fingerprints(moved) == fingerprints(results.review())
    moved.objections[0].quote = "Another sentence."
    assert len(set(fingerprints(moved)) - set(fingerprints(results.review()))) == 1
    moved.objections.append(moved.objections[0].model_copy(update={"id": "O6", "line": 90}))
    assert len(set(fingerprints(moved))) == 5


def test_sarif_paths_are_relative_uris_and_messages_hold_no_links():
    result = results.review()
    result.objections = result.objections[:1]
    result.objections[0].source, result.objections[0].problem = str(Path.cwd() / "a b#.md"), "[x](1) {0}"
    (found,) = sarif_run(result)["results"]
    assert found["locations"][0]["physicalLocation"]["artifactLocation"] == {"uri": "a%20b%23.md"}
    assert found["message"]["text"].startswith(r"\[x\](1) {{0}}")


def test_sarif_does_not_pass_an_incomplete_run_for_a_clean_one():
    (invocation,) = sarif_run(results.incomplete())["invocations"]
    assert invocation["executionSuccessful"] is False


def test_csv_has_a_row_for_each_requirement():
    rows = rows_of(results.full_prd())
    assert [(row["ID"], row["Priority"], row["Module"]) for row in rows] == [
        ("R1", "P0", "Catalogue"),
        ("R2", "P0", "Loans"),
        ("R3", "P1", "Reminders"),
        ("NF1", "", "Performance"),
    ]
    assert rows[1]["Acceptance tests"].split("\n")[1].endswith("then exactly one succeeds")
    assert rows[1]["Evidence"] == "notes/library-visits.md:5"


def test_csv_in_chinese_starts_with_the_mark_that_excel_needs(tmp_path):
    write(results.chinese_prd(), tmp_path / "r.csv")
    assert (tmp_path / "r.csv").read_bytes().startswith("\ufeff编号,".encode())


@pytest.mark.parametrize("formula", ["=1+1", "+1", "-1", "@SUM(1)", "\t=1", "\r=1", "＝1", "a;=1", "a\n=1"])
def test_csv_defuses_formulas(formula):
    result = results.one_page_prd()
    result.prd.requirements[0].statement = formula
    cell = rows_of(result)[0]["Description"]
    assert cell.replace("'", "") == formula.replace("\r", "\n")
    assert not any(part.lstrip().startswith(tuple("=+-@＝")) for part in cell.replace(";", "\n").split("\n"))


def test_word_has_real_headings_lists_and_tables():
    document = word(results.full_prd())
    styles = {paragraph.text: paragraph.style.name for paragraph in document.paragraphs}
    assert styles["Toolshed: lending for community tool libraries"] == "Title"
    assert (styles["Goals"], styles["M2 Loans"]) == ("Heading 1", "Heading 2")
    assert (styles["N1 Taking payments or deposits."], styles["The system holds the tool."]) == (
        "List Bullet",
        "List Number",
    )
    assert [cell.text for cell in document.tables[1].columns[0].cells] == ["ID", "G1", "G2"]


def test_each_numbered_list_in_word_counts_from_one():
    numbered = [p for p in word(results.full_prd()).paragraphs if p.style.name == "List Number"]
    lists = [paragraph._p.pPr.numPr.numId.val for paragraph in numbered]
    assert lists == [2, 2, 3, 3, 3]


def test_hostile_text_in_word_is_only_text():
    document = word(results.hostile(results.full_prd()))
    assert document.paragraphs[0].text.startswith("<script>alert(1)</script>")
    assert len(document.tables) == len(word(results.full_prd()).tables)
    assert not document.element.xpath("//w:hyperlink | //w:instrText | //w:drawing")
