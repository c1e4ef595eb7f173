import re
from pathlib import Path

import pytest

from tests.support.scripts import (
    JUNE,
    MARCH,
    MUSTS,
    NOTHING,
    PRD,
    SCOPE,
    answering,
    in_round_one,
    parts_of,
    raising,
    sound_prd,
)

LONGER = "A loan lasts 14 days from the day of collection, and the desk shows the date of its return at once."
MINE = "A volunteer may extend any loan once, by a week, when nobody else has reserved the tool."


@pytest.fixture
def parent(moot, endpoint):
    sound_prd(endpoint)
    return moot(*PRD).json


def route_to(endpoint, target, *, removes=False):
    endpoint.on(
        task="route", reply={"edits": [{"target": target, "instruction": "Say 14 days.", "removes": removes}]}
    )


def test_a_revision_changes_what_the_change_touches_and_keeps_the_rest(moot, endpoint, parent):
    route_to(endpoint, "R2")
    endpoint.on("writer", "answer", answering("patch", requirement=[{"id": "R2", "statement": LONGER}]))
    child = moot("revise", parent["run_id"][:10], "Loans last 14 days", "--json").json
    before, after = parts_of(parent["prd"]), parts_of(child["prd"])
    assert (child["parent_run_id"], [change["element"] for change in child["changes"]]) == (
        parent["run_id"],
        ["R2"],
    )
    assert after.pop("R2") == before.pop("R2") | {
        "statement": LONGER,
        "status": "revised",
        "certainty": "low",
    }
    assert after == {name: part | {"status": "unchanged"} for name, part in before.items()}
    assert endpoint.asked("reviewer", "review")[-1].choices("objections", "target") == ["R2"]
    assert "R2" in moot("diff", parent["run_id"], "last").stdout


def test_a_replaced_statement_can_shed_the_quote_that_it_rested_on(moot, endpoint, parent):
    [old] = parent["prd"]["requirements"][1]["facts"]
    route_to(endpoint, "R2", removes=True)

    def citing_the_change(seen):
        edit = {
            "id": "R2",
            "statement": LONGER,
            "facts": re.findall(r"\[(F\d+)\] Loans last 14", seen.prompt),
        }
        return answering("patch", requirement=[edit])(seen)

    endpoint.on("writer", "answer", citing_the_change)
    child = moot("revise", "last", "Loans last 14 days", "--json").json
    [new] = child["prd"]["requirements"][1]["facts"]
    assert new != old and [f["quote"] for f in child["facts"] if f["id"] == new] == ["Loans last 14 days"]


def test_no_model_can_dismiss_the_change(moot, endpoint, parent):
    route_to(endpoint, "R2")
    endpoint.on("writer", "answer", answering("concede"))
    ran = moot("revise", "last", "Loans last 14 days", "--fail-on", "blocker", "--json")
    assert endpoint.asked("writer", "answer")[0].choices("answers", "O1", "action") == ["patch", "concede"]
    assert endpoint.asked("arbiter", "rule")[0].choices("O1", "outcome") == ["upheld"]
    assert (ran.code, ran.json["objections"][0]["outcome"]) == (1, "upheld")


def test_an_id_is_never_used_twice_in_a_lineage(moot, endpoint, parent):
    route_to(endpoint, "R4", removes=True)
    endpoint.on("writer", "answer", answering("patch", drop=[{"id": "R4"}]))
    moot("revise", "last", "Drop the last requirement")
    route_to(endpoint, "R3")
    added = {"id": "new", "parent": "M2", "statement": LONGER, "priority": "P1", "covers": []}
    added["acceptance"] = [{"given": "a loan", "when": "it starts", "then": "its end is shown"}]
    endpoint.on("writer", "answer", answering("patch", requirement=[added]))
    result = moot("revise", "last", "Add one", "--json").json
    assert [r["id"] for r in result["prd"]["requirements"]] == ["R1", "R2", "R3", "R5"]
    assert [o["id"] for o in result["objections"]] == ["O1", "O2"]


def test_must_haves_can_be_dropped_and_added(moot, endpoint, parent):
    route_to(endpoint, "R2")
    endpoint.on("writer", "answer", answering("patch", requirement=[{"id": "R2", "covers": ["MH2"]}]))
    child = moot("revise", "last", "", "--drop-must", MUSTS[0], "--must", "Works offline", "--json").json
    assert [r["covers"] for r in child["prd"]["requirements"][:2]] == [[MUSTS[1]], ["Works offline"]]
    ran = moot("revise", "last", "", "--drop-must", "Never asked for")
    assert ran.code == 2 and "Works offline" in ran.stderr


def test_a_person_s_edit_is_taken_in_and_no_reviewer_can_undo_it(moot, endpoint, parent):
    moot("show", "last", "--out", "prd.md")
    original = parent["prd"]["requirements"][2]["statement"]
    Path("prd.md").write_text(Path("prd.md").read_text().replace(original, MINE))
    endpoint.on("reviewer", "review", raising({"target": "R3"}), times=1)
    endpoint.on("writer", "answer", answering("patch", requirement=[{"id": "R3", "statement": LONGER}]))
    child = moot("revise", "last", "--edited", "prd.md", "--json").json
    assert child["prd"]["requirements"][2]["statement"] == MINE
    assert "a person wrote this text" in endpoint.asked("writer", "answer")[1].prompt


def test_a_decision_is_ruled_on_again_with_the_change_on_record(moot, endpoint):
    endpoint.on("reviewer", reply=NOTHING)
    moot(*SCOPE)
    child = moot("revise", "last", "The freeze moved to April", "--option", "Buy it in", "--json").json
    assert [(case["id"], case["option"]) for case in child["decision"]["cases"]] == [
        ("OPT1", MARCH), ("OPT2", JUNE), ("OPT3", "Buy it in"),
    ]  # fmt: skip
    assert "The freeze moved to April" in endpoint.asked("arbiter", "decide")[-1].prompt


def test_an_article_is_revised_by_section(moot, endpoint):
    endpoint.on("reviewer", "review", NOTHING)
    moot("write", "article", "Retries")
    route_to(endpoint, "S3")
    endpoint.on("writer", "answer", answering("patch", section=[{"id": "S3", "body": LONGER}]))
    sections = moot("revise", "last", "Mention loans", "--json").json["document"]["sections"]
    assert [section["id"] for section in sections if section["status"] != "unchanged"] == ["S3"]


def test_a_change_to_one_requirement_cannot_overwrite_a_person_s_edit_to_its_neighbour(
    moot, endpoint, parent
):
    moot("show", "last", "--out", "prd.md")
    Path("prd.md").write_text(
        Path("prd.md").read_text().replace(parent["prd"]["requirements"][0]["statement"], MINE)
    )
    route_to(endpoint, "R2")
    edits = [{"id": "R1", "statement": LONGER}, {"id": "R2", "statement": LONGER}]
    endpoint.on("writer", "answer", answering("patch", requirement=edits))
    child = moot("revise", "last", "Loans last 14 days", "--edited", "prd.md", "--json").json
    assert [r["statement"] for r in child["prd"]["requirements"][:2]] == [MINE, LONGER]


def test_a_rewritten_element_can_be_faulted_again_under_a_settled_check(moot, endpoint):
    sound_prd(endpoint)
    in_round_one(endpoint, {"target": "R2"})
    endpoint.on("writer", "answer", answering("rebut"))
    assert moot(*PRD).json["objections"][0]["outcome"] == "withdrawn"
    route_to(endpoint, "R2")
    endpoint.on("reviewer", "review", raising({"target": "R2", "problem": "R1 still says 7 days."}), times=1)
    endpoint.on(
        "writer", "answer", answering("patch", requirement=[{"id": "R2", "statement": LONGER}]), times=1
    )
    assert (
        moot("revise", "last", "14 days", "--json").json["objections"][-1]["problem"]
        == "R1 still says 7 days."
    )


def test_what_was_upheld_against_a_dropped_element_stands_no_longer(moot, endpoint):
    sound_prd(endpoint)
    in_round_one(endpoint, {"target": "R3"})
    endpoint.on("writer", "answer", answering("concede"))
    assert moot(*PRD, "--fail-on", "blocker").code == 1
    route_to(endpoint, "M2", removes=True)
    endpoint.on("architect", "answer", answering("patch", drop=[{"id": "M2"}]))
    assert moot("revise", "last", "Drop the second module", "--fail-on", "blocker").code == 0


def test_no_model_undoes_what_a_person_upheld(moot, endpoint):
    endpoint.on("writer", "answer", answering("rebut"))
    moot(*SCOPE, "--fail-on", "minor")
    moot("overrule", "last", "O1", "--outcome", "upheld", "--reason", "It is real")
    endpoint.on("writer", "answer", answering("concede"))
    ran = moot("revise", "last", "The freeze moved", "--json")
    assert "rebut" not in endpoint.asked("writer", "answer")[-1].choices("answers", "O1", "action")
    assert (ran.code, ran.json["objections"][0]["outcome"]) == (0, "upheld")


def test_a_revision_starts_from_the_settings_that_finished_its_parent(moot, endpoint, monkeypatch):
    assert moot(*SCOPE, "--token-budget", 3000).code == 3
    moot("resume", "last", "--token-budget", 900_000, "-m", "custom:better")
    monkeypatch.setenv("MOOT_MODEL", "custom:unrelated")
    monkeypatch.setenv("MOOT_BASE_URL", f"{endpoint.url}/moved")
    child = moot("revise", "last", "The freeze moved", "--json").json
    assert (child["status"], child["models"]["writer"]) == ("complete", "custom:better")
    assert "/moved/" in endpoint.requests[-1].path


def test_a_title_is_changed_by_name_alone(moot, endpoint, parent):
    child = moot("revise", "last", "--name", "Tool loans", "--json").json
    assert (child["prd"]["title"], child["changes"]) == ("Tool loans", [])
