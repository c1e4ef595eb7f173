import csv
import re
from pathlib import Path

import pytest

from engine.kinds.prd.code import code_files
from engine.records.evidence import Source
from engine.runs.store import open_run
from tests.support.scripts import PRD, answering, in_round_one, sound_prd

TEST = {"given": "a held drill", "when": "its day passes", "then": "the hold lapses"}
LAPSE = {"id": "new", "parent": "M2", "statement": "A hold lapses.", "priority": "P0", "acceptance": [TEST]}
PLAN = [
    ("Show the desk screen", ["R3", "R2"], ["T2"]),
    ("Store reservations", ["R1", "R3"], []),
    ("Send reminders", ["R4"], ["T1"]),
]


def planning(plan=PLAN, **fields):
    def reply(seen):
        tasks = [
            seen.fill("task", position=n)
            | {"title": title, "requirements": keys, "depends_on": needs}
            | fields
            for n, (title, keys, needs) in enumerate(plan)
        ]
        homes = {key: f"T{n}" for n, (_, keys, _) in enumerate(plan, 1) for key in keys}
        return {"task": tasks, "finished_by": {key: homes.get(key, "T1") for key in seen.fill("finished_by")}}

    return reply


@pytest.fixture(autouse=True)
def team(endpoint):
    sound_prd(endpoint)
    endpoint.on("writer", "tasks", planning(), times=1)


@pytest.fixture
def code():
    Path("app").mkdir()
    Path("app/__init__.py").write_text("LOAN_DAYS = 7\n")
    Path("app/desk.py").write_text("def reserve(tool):\n    return tool\n")
    return ("-s", "app")


def plan_of(result):
    return [(task["id"], task["requirements"], task["depends_on"]) for task in result["prd"]["tasks"]]


def steps():
    return open_run(Path(".moot"), "last").turns()[-1].stage


def revise_edited(moot, *replacements):
    moot(*PRD, "--out", "prd.md")
    text = Path("prd.md").read_text(encoding="utf-8")
    for old, new in replacements:
        assert old in text
        text = text.replace(old, new)
    Path("prd.md").write_text(text, encoding="utf-8")
    return moot("revise", "last", "--edited", "prd.md", "--json")


def test_tasks_come_in_dependency_order_from_one_call(moot, endpoint):
    result = moot(*PRD).json
    assert plan_of(result) == [("T2", ["R1", "R3"], []), ("T1", ["R3", "R2"], ["T2"]), ("T3", ["R4"], ["T1"])]
    [asked] = endpoint.asked("writer", "tasks")
    assert "files" not in asked.fill("task") and "[T3] task" in endpoint.asked("reviewer")[-1].prompt


def test_the_writer_plans_with_the_non_functional_requirements_in_view(moot, endpoint):
    endpoint.on("writer", "round_off", lambda seen: {"non_functional": [seen.fill("non_functional")]})
    endpoint.on("writer", "tasks", planning([("Book", ["R1", "R2", "R3", "R4", "NF1"], [])]))
    assert "NF1" in plan_of(moot(*PRD).json)[0][1]
    assert "[NF1]" in endpoint.asked("writer", "tasks")[0].prompt


def test_urgent_work_and_what_it_waits_for_come_first_for_readers_and_the_reviewer(moot, endpoint):
    plan = [("Remind", ["R4"], []), ("Text", ["R4"], []), ("Book", ["R1", "R2", "R3"], ["T2"])]
    endpoint.on("writer", "tasks", planning(plan))
    assert [key for key, _, _ in plan_of(moot(*PRD).json)] == ["T2", "T3", "T1"]
    assert re.findall(r"\[(T\d)\] task", endpoint.asked("reviewer")[-1].prompt) == ["T2", "T3", "T1"]


def test_a_file_is_new_only_to_the_first_task_that_names_it(moot, endpoint, code):
    endpoint.on("writer", "tasks", planning(files=[], new_files=["app/holds.py"]))
    moot("prd", "Let members hold tools", *code, "--tasks", "tasks.md")
    labels = re.findall(r"- (.*): `app/holds.py`", Path("tasks.md").read_text(encoding="utf-8"))
    assert labels == ["New file", "Changes file", "Changes file"]


def test_a_requirement_that_no_task_lists_joins_the_task_that_finishes_it(moot, endpoint):
    endpoint.on("writer", "tasks", planning(PLAN[1:2]))
    assert plan_of(moot(*PRD).json) == [("T1", ["R1", "R3", "R2", "R4"], [])]


def test_a_cycle_is_sent_back_and_then_cut(moot, endpoint):
    endpoint.on("writer", "tasks", planning([("Book", ["R1"], ["T2"]), ("Lend", ["R2", "R3", "R4"], ["T1"])]))
    result = moot(*PRD).json
    assert "form a cycle" in endpoint.asked("writer", "tasks")[1].prompt
    assert [(key, needs) for key, _, needs in plan_of(result)] == [("T2", []), ("T1", ["T2"])]
    assert any(warning.startswith("T2: ") for warning in result["warnings"])


def test_a_patch_may_not_make_a_cycle(moot, endpoint):
    in_round_one(endpoint, {"target": "T2"})
    endpoint.on("writer", "answer", answering("patch", task=[{"id": "T2", "depends_on": ["T3"]}]))
    assert plan_of(moot(*PRD).json)[0] == ("T2", ["R1", "R3"], [])
    assert "form a cycle" in endpoint.asked("writer", "answer")[1].prompt


def test_with_no_usable_plan_each_requirement_is_a_task_in_the_modules_order(moot, endpoint):
    endpoint.on("writer", "tasks", "I would rather not.")
    result = moot(*PRD).json
    assert plan_of(result) == [
        ("T1", ["R1"], []), ("T2", ["R2"], []), ("T3", ["R3"], ["T1", "T2"]), ("T4", ["R4"], ["T1", "T2"]),
    ]  # fmt: skip
    assert any("R1, R2, R3, R4" in warning for warning in result["warnings"])


def test_a_requirement_that_a_patch_adds_is_planned_with_no_further_step(moot, endpoint):
    endpoint.on(
        task="answer", reply=answering("patch", requirement=[{"id": "R3", "statement": "It lapses, " * 9}])
    )
    in_round_one(endpoint, {"target": "R3"})
    moot(*PRD)
    without = steps()
    in_round_one(endpoint, {"target": "R3"})
    endpoint.on("writer", "tasks", {"task": [], "finished_by": {"R5": "T3"}})
    endpoint.on("writer", "tasks", planning(), times=1)
    endpoint.on("writer", "answer", answering("patch", requirement=[LAPSE]))
    assert plan_of(moot(*PRD).json)[-1] == ("T3", ["R4", "R5"], ["T1"]) and steps() == without


def test_files_are_selected_from_the_sources_and_new_ones_stand_apart(moot, endpoint, code):
    new_files = ["app/desk.py", "app/0042_holds.py"]
    endpoint.on("writer", "tasks", planning(files=["app/__init__.py"], new_files=new_files))
    result = moot("prd", "Let members hold tools", *code, "--json").json
    assert endpoint.asked("writer", "tasks")[0].choices("task", "files") == ["app/__init__.py", "app/desk.py"]
    task = result["prd"]["tasks"][0]
    assert (task["files"], task["new_files"]) == (["app/__init__.py", "app/desk.py"], ["app/0042_holds.py"])
    assert "0042" not in str(result["unsourced_figures"])
    assert "Check the PRD against it" in endpoint.asked("reviewer", "review")[-1].prompt


def test_of_many_files_the_nearest_are_offered_and_a_typed_one_must_exist(moot, endpoint, code, monkeypatch):
    for module in ("tasks", "kind"):
        monkeypatch.setattr(f"engine.kinds.prd.{module}.MOST_LISTED", 1)
    in_round_one(endpoint, {"target": "T1"})
    endpoint.on("writer", "answer", answering("patch", task=[{"id": "T1", "files": ["app/invented.py"]}]))
    result = moot("prd", "Let members hold tools", *code, "--json").json
    assert len(endpoint.asked("writer", "tasks")[0].choices("task", "files")) == 1
    assert "app/invented.py is not among the sources" in endpoint.asked("writer", "answer")[1].prompt
    assert all(Path(name).exists() for task in result["prd"]["tasks"] for name in task["files"])


def test_only_files_beside_a_program_can_be_touched():
    names = ["brief", "change 1", "https://example.com/a.js", "a.py (version 2)", "README.md", "Makefile"]
    assert code_files([Source(name=name, text="") for name in names]) == []
    assert code_files([Source(name=n, text="") for n in [*names, "a.py"]]) == [
        "README.md",
        "Makefile",
        "a.py",
    ]


def test_a_task_goes_with_its_requirements_and_hands_on_what_it_waited_for(moot, endpoint):
    endpoint.on(
        "writer",
        "tasks",
        planning([("Book", ["R1", "R3"], []), ("Lend", ["R2"], ["T1"]), ("Text", ["R4"], ["T2"])]),
    )
    moot(*PRD, "--out", "prd.md")
    blocks = Path("prd.md").read_text(encoding="utf-8").split("\n\n")
    start = next(n for n, block in enumerate(blocks) if block.startswith("**R2**"))
    Path("prd.md").write_text("\n\n".join(blocks[:start] + blocks[start + 2 :]), encoding="utf-8")
    result = moot("revise", "last", "--edited", "prd.md", "--json").json
    assert plan_of(result) == [("T1", ["R1", "R3"], []), ("T3", ["R4"], ["T1"])]
    assert "nobody asked for" not in moot("trace", "last", "--audit").stdout


def test_a_persons_edit_to_a_task_stays_and_what_it_uncovers_is_planned_elsewhere(moot, endpoint):
    edits = ("Send reminders", "Send texts"), ("Requirements: R3, R2", "Requirements: R3")
    tasks = {task["id"]: task for task in revise_edited(moot, *edits).json["prd"]["tasks"]}
    assert (tasks["T3"]["title"], tasks["T1"]["requirements"]) == ("Send texts", ["R3"])
    assert "R2" in tasks["T2"]["requirements"]


def test_an_edit_that_makes_a_cycle_is_refused(moot):
    outcome = revise_edited(moot, ("Depends on: T2", "Depends on: T3"))
    assert outcome.code == 2 and "the tasks' dependencies form a cycle" in outcome.stderr


def test_one_agent_alone_plans_in_its_one_call(moot):
    result = moot(*PRD, "--mode", "single").json
    planned = {key for _, keys, _ in plan_of(result) for key in keys}
    assert planned == {item["id"] for item in result["prd"]["requirements"]} and result["usage"]["calls"] == 1


def test_the_task_list_has_boxes_and_tests_where_they_can_pass(moot):
    result = moot(*PRD, "--tasks", "tasks.md", "--out", "prd.html").json
    before, _, after = Path("tasks.md").read_text(encoding="utf-8").partition("- [ ] **T1** Show the desk")
    outcome = result["prd"]["requirements"][2]["acceptance"][0]["then"]
    assert "- [ ] **T2** Store" in before and "    - Finished and tested in T1." in before
    assert outcome in after and outcome not in before
    assert '<li id="T3">' in Path("prd.html").read_text(encoding="utf-8")


def test_the_csv_has_each_trackers_columns(moot, endpoint, code):
    endpoint.on("writer", "tasks", planning(files=["app/__init__.py"]))
    moot("prd", "Let members hold tools", "--name", "Tool holds", *code, "--tasks", "t.csv", "--out", "r.csv")
    with Path("t.csv").open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file))
    assert [(r["Issue ID"], r["Summary"], r["Priority"], r["Blocked by"], r["Labels"]) for r in rows] == [
        ("2", "T2 Store reservations", "High", "", "tool-holds"),
        ("1", "T1 Show the desk screen", "High", "2", "tool-holds"),
        ("3", "T3 Send reminders", "Medium", "1", "tool-holds"),
    ]
    assert rows[0]["Title"] == rows[0]["Summary"] and r"app/\_\_init\_\_.py" in rows[0]["Description"]
    assert Path("r.csv").read_text(encoding="utf-8").splitlines()[1].startswith("R1,")


def test_tasks_that_cannot_be_written_are_refused(moot, endpoint):
    assert moot(*PRD, "--tasks", "t.docx").code == moot(*PRD, "--tasks", "t.md", "--out", "t.md").code == 2
    assert not endpoint.asked()
    moot("write", "article", "Retries")
    outcome = moot("show", "last", "--tasks", "t.md")
    assert outcome.code == 2 and "has no tasks" in outcome.stderr
