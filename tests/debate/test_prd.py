from pathlib import Path

import pytest

from engine.runs.store import open_run
from engine.runs.timing import sequential_steps
from tests.support.scripts import (
    MUSTS,
    PRD,
    SCOPE,
    answering,
    for_each,
    in_round_one,
    parts_of,
    raising,
    sound_prd,
    speakers_of,
)

REWORDED = (
    "The desk refuses a second reservation of a tool for one day, and names the first free day after it."
)


@pytest.fixture(autouse=True)
def team(endpoint):
    sound_prd(endpoint)


def test_the_team_speaks_in_order_and_the_outline_is_reviewed_first(moot):
    result = moot(*PRD, "--data-model").json
    assert speakers_of(result["run_id"]) == [
        "researcher research", "planner plan", "analyst analyse", "architect modules",
        "reviewer review_outline", "writer write", "writer round_off", "modeller entities", "writer tasks",
        "reviewer review", "arbiter rule", "arbiter structure",
    ]  # fmt: skip
    prd = result["prd"]
    assert prd["title"] == "Tool reservations" and prd["entities"]
    assert [(r["id"], r["module"]) for r in prd["requirements"]] == [
        ("R1", "M1"),
        ("R2", "M1"),
        ("R3", "M2"),
        ("R4", "M2"),
    ]
    assert prd["requirements"][0]["covers"] == MUSTS


def test_a_small_change_skips_the_analyst_and_the_long_sections(moot, endpoint):
    endpoint.reset()
    endpoint.on("planner", "plan", {"size": "change"})
    endpoint.on("reviewer", reply={"objections": []})
    prd = moot("prd", "Add a CSV export button", "--json").json["prd"]
    assert not (
        endpoint.asked("analyst") or endpoint.asked("modeller") or prd["non_functional"] or prd["metrics"]
    )
    assert len(prd["modules"]) == 1 and prd["modules"][0]["detail"]["analytics_events"] == []


def test_an_uncited_competitor_is_an_assumption(moot, endpoint):
    endpoint.on(
        "analyst", reply=lambda s: {"competitor": [s.fill("competitor") | {"facts": f} for f in ([], ["F1"])]}
    )
    assert [row["assumption"] for row in moot(*PRD).json["prd"]["competitors"]] == [True, False]


def test_a_cycle_is_sent_back_and_then_cut_and_flagged(moot, endpoint):
    def cyclic(seen):
        return {
            "modules": [
                seen.fill("modules", position=n) | {"depends_on": [d]} for n, d in enumerate(["M2", "M1"])
            ]
        }

    endpoint.on("architect", "modules", cyclic)
    result = moot(*PRD).json
    assert len(endpoint.asked("architect")) == 3 and "cycle" in endpoint.asked("architect")[1].prompt
    assert [module["depends_on"] for module in result["prd"]["modules"]] == [["M2"], []]
    assert any(warning.startswith("M2: ") for warning in result["warnings"])


def test_a_patch_changes_its_target_and_nothing_else(moot, endpoint):
    before = parts_of(moot(*PRD).json["prd"])
    in_round_one(endpoint, {"target": "R3"})
    endpoint.on("writer", "answer", answering("patch", requirement=[{"id": "R3", "statement": REWORDED}]))
    result = moot(*PRD).json
    after = parts_of(result["prd"])
    assert after.pop("R3") == before.pop("R3") | {"statement": REWORDED, "status": "revised"}
    assert after == before and result["objections"][0]["outcome"] == "fixed"
    assert endpoint.asked("reviewer", "review")[-1].choices("objections", "target") == ["R3"]


@pytest.mark.parametrize(
    ("target", "owner"), [("G1", "planner"), ("X1", "analyst"), ("M2", "architect"), ("D1", "writer")]
)
def test_an_objection_goes_to_the_owner_of_its_target(moot, endpoint, target, owner):
    in_round_one(endpoint, {"target": target})
    endpoint.on(task="answer", reply=answering("rebut"))
    moot(*PRD)
    assert [seen.role for seen in endpoint.asked(task="answer")] == [owner]


def test_only_what_depends_on_a_patched_module_is_opened_again(moot, endpoint):
    in_round_one(endpoint, {"target": "M2"})
    endpoint.on("architect", "answer", answering("patch", module=[{"id": "M2", "responsibility": REWORDED}]))
    endpoint.on("writer", "answer", answering("unaffected"))
    moot(*PRD)
    [knock_on] = endpoint.asked("writer", "answer")
    assert knock_on.choices("requirement", "id") == ["R3", "R4", "new"]


def test_a_module_patched_in_the_outline_is_written_once(moot, endpoint):
    endpoint.on("reviewer", "review", raising({"target": "M2"}), times=1)
    endpoint.on("architect", "answer", answering("patch", module=[{"id": "M2", "responsibility": REWORDED}]))
    assert moot(*PRD).json["objections"][0]["outcome"] == "fixed"
    assert REWORDED in endpoint.asked("writer", "module")[0].prompt and not endpoint.asked("writer", "answer")


def test_a_test_s_example_values_are_no_assumptions(moot, endpoint):
    test = {
        "given": "member 5521 has waited 45 minutes",
        "when": "the desk opens",
        "then": "5521 gets 12 points",
    }
    fields = {"statement": "A hold lasts 45 minutes.", "acceptance": [test], "covers": ["MH1", "MH2"]}
    endpoint.on("writer", "module", lambda seen: {"requirements": [seen.fill("requirements") | fields]})
    figures = moot(*PRD).json["unsourced_figures"]
    assert [entry["figure"] for entry in figures if entry["where"] == "R1"] == ["45 minutes", "12"]


def test_a_module_that_a_patch_adds_is_written(moot, endpoint):
    added = {"id": "new", "name": "Notices", "responsibility": "Tells members.", "depends_on": ["M1"]}
    added["features"] = [{"name": "Late notice", "priority": "P1"}]
    in_round_one(endpoint, {"target": "M2"})
    endpoint.on("architect", "answer", answering("patch", module=[added]))
    prd = moot(*PRD).json["prd"]
    assert prd["modules"][2]["detail"]["id"] == "D3" and prd["requirements"][-1]["module"] == "M3"


@pytest.mark.parametrize(
    ("edit", "why"),
    [
        ({"id": "R1", "covers": []}, "no requirement covers the must-have"),
        ({"id": "R1", "acceptance": [{"given": "a", "when": "b", "then": "c"}]}, "much shorter"),
        ({"id": "R1"}, "no edit that names it changes anything"),
    ],
)
def test_a_patch_that_loses_something_or_changes_nothing_is_no_fix(moot, endpoint, edit, why):
    before = parts_of(moot(*PRD).json["prd"])
    in_round_one(endpoint, {"target": "R1"})
    endpoint.on("writer", "answer", answering("patch", requirement=[edit]))
    result = moot(*PRD).json
    assert why in endpoint.asked("writer", "answer")[1].prompt
    assert parts_of(result["prd"]) == before and result["objections"][0]["outcome"] == "upheld"
    assert any("O1" in warning and "R1" in warning for warning in result["warnings"])


def test_an_element_is_dropped_only_when_the_objection_asks_for_that(moot, endpoint):
    in_round_one(endpoint, {"target": "R4", "fix_removes": True})
    endpoint.on("writer", "answer", answering("patch", drop=[{"id": "R4"}, {"id": "R3"}]))
    assert [r["id"] for r in moot(*PRD).json["prd"]["requirements"]] == ["R1", "R2", "R3"]


def test_what_the_arbiter_upholds_is_patched_and_checked(moot, endpoint):
    in_round_one(endpoint, {"target": "R2", "severity": "minor"})
    endpoint.on("writer", "answer", answering("patch", requirement=[{"id": "R2", "statement": REWORDED}]))
    endpoint.on("arbiter", "check", for_each(outcome="fixed"))
    result = moot(*PRD).json
    [objection] = result["objections"]
    assert [move["action"] for move in objection["thread"]] == ["ruled", "patched", "ruled"]
    assert (objection["outcome"], result["prd"]["requirements"][1]["statement"]) == ("fixed", REWORDED)


def test_no_model_overrules_a_rule(moot, endpoint):
    endpoint.on("planner", "plan", lambda s: {"goal": [s.fill("goal") | {"measure": "The target is TBD"}]})
    endpoint.on("planner", "answer", answering("concede"))
    endpoint.on("arbiter", "rule", for_each(outcome="overruled"))
    [objection] = moot(*PRD).json["objections"]
    assert (objection["check"], objection["outcome"], objection["decided_by"]) == (
        "core.placeholder",
        "upheld",
        "code",
    )


def test_a_word_that_ends_one_field_and_begins_the_next_is_not_doubled(moot, endpoint):
    goal = {"statement": "Members stop phoning the desk", "measure": "desk calls fall from 40 to 10 by June"}
    endpoint.on("planner", "plan", lambda s: {"goal": [s.fill("goal") | goal]})
    assert moot(*PRD).json["objections"] == []


def test_the_rules_leave_the_user_s_own_must_have_alone(moot):
    assert (
        moot("prd", "Book tools", "--must", "It must be fast, limit TBD", "--json").json["objections"] == []
    )


def test_a_must_have_that_nobody_covers_stands_as_typed_and_flagged(moot, endpoint):
    endpoint.on(
        "writer", "module", lambda s: {"requirements": [s.fill("requirements") | {"covers": ["MH1"]}]}
    )
    endpoint.on("writer", "answer", answering("concede"))
    result = moot(*PRD).json
    [kept] = [r for r in result["prd"]["requirements"] if MUSTS[1] in r["covers"]]
    assert kept["statement"] == MUSTS[1] and kept["id"] in result["least_certain"]
    assert [(o["check"], o["outcome"]) for o in result["objections"]] == [
        ("gate.uncovered-must-have", "upheld")
    ]


def test_five_modules_that_converge_in_round_two_fit_the_budget_of_calls_and_steps(moot, endpoint):
    endpoint.delay = 0.25
    sound_prd(endpoint, modules=5)
    in_round_one(endpoint, *({"target": target} for target in ("G1", "X1", "M2", "R1", "R5", "R7", "R9")))
    endpoint.on("reviewer", "review", raising({"target": "N1"}), times=1)
    fields = {
        "goal": "statement",
        "non_goal": "statement",
        "competitor": "strengths",
        "module": "responsibility",
    }

    def patch_every_target(seen):
        edits = {
            name: [{"id": i, field: f"{REWORDED} ({i})"} for i in seen.choices(name, "id") if i != "new"]
            for name, field in {**fields, "requirement": "statement"}.items()
            if name in seen.schema["properties"]
        }
        return answering("patch", **edits)(seen)

    endpoint.on(task="answer", reply=patch_every_target)
    result = moot(*PRD, "--data-model").json
    assert (result["stop_reason"], result["rounds"]) == ("converged", 2) and result["usage"]["calls"] <= 30
    assert sequential_steps(open_run(Path(".moot"), "last").events()) <= 14


def test_a_decision_binds_a_prd(moot, endpoint):
    endpoint.on("researcher", reply={"facts": ["F7"]}, times=1)
    endpoint.on("arbiter", "record", {"conditions": ["Book the audit first"]})
    decision = moot(*SCOPE).json
    result = moot("prd", "Single sign-on", "--from", "last", "--json").json
    constraints = [constraint["statement"] for constraint in result["prd"]["constraints"]]
    assert decision["decision"]["choice"] in constraints[0] and constraints[1] == "Book the audit first"
    assert any("4 weeks left" in fact["quote"] for fact in result["facts"])
    assert moot("prd", "Again", "--from", "last").code == 2


def test_a_project_overrides_a_role(moot, endpoint):
    Path("moot/roles").mkdir(parents=True)
    Path("moot/roles/planner.yaml").write_text("persona: You plan for a charity.\ntemperature: 0.9\n")
    moot(*PRD)
    [planner] = endpoint.asked("planner")
    assert "You plan for a charity." in planner.prompt and planner.body["temperature"] == 0.9
    assert endpoint.asked("reviewer")[0].body["temperature"] > endpoint.asked("writer")[0].body["temperature"]
    Path("moot/roles/planner.yaml").write_text("tasks:\n  plan: Plan for {{ budget }}\n")
    ran = moot(*PRD)
    assert ran.code == 2 and "planner.yaml" in ran.stderr and "budget" in ran.stderr


def test_the_rules_read_the_last_patch_too(moot, endpoint):
    in_round_one(endpoint, {"target": "R2"})
    endpoint.on("writer", "answer", answering("concede"))
    edit = {"id": "R2", "statement": f"{REWORDED} It keeps the refusal for TBD days."}
    endpoint.on("writer", "answer", answering("patch", requirement=[edit]), times=1)
    last = moot(*PRD, "--mode", "pipeline").json["objections"][-1]
    assert (last["check"], last["target"], last["outcome"]) == ("core.placeholder", "R2", "upheld")
