"""`moot checklist draft` and `label`."""

import json
from pathlib import Path

import pytest

DRAFT = ["checklist", "draft", "house", "--from", "incident.md", "template.md", "--out", "house.yaml"]
LABEL = ["checklist", "label", "a/spec.md", "b/spec.md", "--out", "cases"]


def reply(terms, sections):
    check = {
        "id": "Drops data", "question": "Is a table dropped?", "applies_when": "", "scope": "passage",
        "severity": "blocker", "terms": terms, "fires": ["Drop the table."], "passes": ["Keep the table."],
    }  # fmt: skip
    names = [{"names": [name]} for name in sections]
    return {
        "reason": "r",
        "description": "d",
        "stance": "You restored it.",
        "sections": names,
        "checks": [check],
    }


@pytest.fixture(autouse=True)
def files(moot):
    Path("incident.md").write_text("# Incident\n\nA migration dropped a table.\n")
    Path("template.md").write_text("# <Name>\n\n## 2. Rollback\n\n<How to undo it>\n")
    for folder in "ab":
        Path(folder).mkdir()
        Path(folder, "spec.md").write_text("# Returns\n\n- It is fast.\n- It costs TBD.\n")


def test_a_failing_example_goes_back_and_the_draft_then_reviews(moot, endpoint):
    endpoint.on("reviewer", "draft", reply(["drop"], ["Rollback"]))
    endpoint.on("reviewer", "draft", reply(["table"], ["Rollback", "Budget"]), times=1)
    assert moot(*DRAFT).code == 0
    _, second = endpoint.asked("reviewer", "draft")
    assert "fires on 'Keep the table.'" in second.prompt
    assert '"Budget" is in none of the files' in second.prompt
    assert moot("checklist", "lint", "house.yaml").stdout == "house.yaml: ok\n"
    Path("spec.md").write_text("We drop it.\n")
    result = moot("review", "spec.md", "-c", "house.yaml", "--rules-only", "--json").json
    assert {each["check"] for each in result["objections"]} == {"house.drops-data", "house.missing-rollback"}
    assert (moot(*DRAFT).code, len(endpoint.requests)) == (2, 2)


def test_a_rule_that_never_passes_its_examples_is_left_out(moot, endpoint):
    endpoint.on("reviewer", "draft", reply(["table"], ["Budget"]))
    assert moot(*DRAFT).stderr.count("Left out") == 2
    (check,) = moot("checklist", "show", "house.yaml", "--json").json["checks"]
    assert (check["id"], check["rule"]) == ("drops-data", None)


def test_valid_nonsense_still_gives_files_that_load(moot, endpoint):
    assert [moot(*DRAFT).code, moot(*LABEL).code] == [0, 0]
    assert moot("checklist", "lint", "house.yaml").stdout == "house.yaml: ok\n"
    assert moot("checklist", "eval", "core", "--cases", "cases", "--rules-only").code == 0


def test_labels_are_marked_until_a_person_corrects_them(moot, endpoint):
    defect = {"why": "No limit.", "kind": "vague-term", "lines": [3], "words": ["fast", "absent"]}
    endpoint.on("reviewer", "label", {"defects": [defect]})
    endpoint.on("reviewer", "label", {"defects": [defect | {"lines": [40]}]}, times=1)
    assert moot(*LABEL).stdout.split() == [str(Path("cases/spec.json")), str(Path("cases/spec-2.json"))]
    key = json.loads(Path("cases/spec.json").read_text())
    assert key["defects"] == [defect | {"words": ["fast"], "quote": "- It is fast."}]

    evaluate = ["checklist", "eval", "core", "--cases", "cases", "--rules-only", "--json"]
    assert "2 of 2 cases still have uncorrected model labels" in moot(*evaluate).json["notes"][0]
    key["defects"].append({"kind": "placeholder", "lines": [4]})
    for name in ("spec", "spec-2"):
        Path(f"cases/{name}.json").write_text(json.dumps(key | {"labelled_by": "person"}))
    report = moot(*evaluate).json
    assert (report["notes"], report["stances"][0]["total"]["catches"]) == ([], 4)
    assert "already exists" in moot(*LABEL).stderr
