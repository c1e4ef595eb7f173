"""`moot checklist eval`, and the commands beside it."""

import json
from pathlib import Path

import pytest

from engine.checks.load import available_checklists
from tests.support.endpoint import http_error

TEAM = """\
stance: You audit.
checks:
  - {id: blame, question: "Does it blame the user?"}
  - {id: jargon, question: "Is there jargon?"}
"""
ROWS = [(f"It is your fault {n}.", True) for n in range(4)] + [(f"Try again {n}.", False) for n in range(4)]


def counts(score):
    return score["catches"], score["misses"], score["false_alarms"]


@pytest.fixture
def team(statements):
    Path("team.yaml").write_text(TEAM)
    return ["checklist", "eval", "team.yaml", "--cases", statements(ROWS, check="blame")]


def test_new_list_show_and_lint(moot):
    assert moot("checklist", "new", "support").stdout.strip() == str(Path("moot/checklists/support.yaml"))
    Path("moot/checklists/broken.yaml").write_text("stance: [\n")
    listed = {entry["name"]: entry for entry in moot("checklist", "list", "--json").json}
    assert listed["support"]["checks"] == listed["core"]["checks"] + 2
    assert "broken.yaml:2" in listed["broken"]["error"]
    assert "frictionless" in moot("checklist", "show", "support").stdout
    assert [moot("checklist", "lint", name).code for name in ("support", "broken")] == [0, 2]
    Path("wrong.yaml").write_text("extends: core\nchecks:\n- id: vague-term\n  rule: {add_terms: [search]}\n")
    wrong = moot("checklist", "lint", "wrong.yaml")
    assert (wrong.code, wrong.stdout[:19]) == (1, "wrong.yaml:3: error")


def test_documents_are_scored_by_check_and_line(moot, endpoint):
    Path("cases").mkdir()
    Path("cases/a.md").write_text("# A\n\n- It is fast.\n- It is woolly.\n- It costs TBD.\n- It is easy.\n")
    defects = [("vague-term", [3]), ("vague-term", [4]), ("core.placeholder", []), ("contradiction", [3, 4])]
    Path("cases/a.json").write_text(json.dumps({"defects": [{"kind": k, "lines": n} for k, n in defects]}))
    Path("cases/b.MD").write_text("It is robust.\n")
    Path("cases/b.JSON").write_text('{"defects": []}')
    arguments = ["checklist", "eval", "core", "--cases", "cases", "--rules-only"]
    report = moot(*arguments, "--json").json
    (core,) = report["stances"]
    assert counts(core["total"]) == (2, 1, 2)
    assert (core["total"]["precision"], core["total"]["recall"], core["total"]["f1"]) == (0.5, 0.6667, 0.5714)
    assert core["false_alarms_per_sound_document"] == 1
    assert "contradiction" in report["notes"][0]
    printed = moot(*arguments).stdout
    assert "a.md:4: miss [vague-term] - It is woolly." in printed
    assert "a.md:6: false alarm [vague-term] - It is easy." in printed
    assert endpoint.requests == []


def test_the_three_shapes_of_statement(moot, statements):
    rows = [
        {"text": "It is fast.", "smells": {"subjective": ["fast"]}},
        {"text": "It is easy.", "smells": {"polysemy": ["it"]}},
        {"text": "It is warm.", "weak_word": "warm", "defect": True},
        {"text": "Improve morale.", "check": "unmeasurable-goal", "defect": True},
    ]
    report = moot("checklist", "eval", "core", "--cases", statements(rows), "--rules-only", "--json").json
    by_check = {check["check"]: counts(check) for check in report["stances"][0]["checks"]}
    assert by_check == {"vague-term": (1, 1, 1), "unmeasurable-goal": (1, 0, 0)}
    assert report["f1_flagging_everything"] == 0.8571


@pytest.mark.parametrize("name", sorted(available_checklists().keys() - {"accessibility", "decision-risk"}))
def test_the_packaged_cases_need_no_arguments(moot, name):
    total = moot("checklist", "eval", name, "--rules-only", "--json").json["stances"][0]["total"]
    assert (total["catches"] > 0, total["false_alarms"]) == (True, 0)


def test_a_check_that_one_stance_dropped_counts_against_it(moot):
    Path("less.yaml").write_text("extends: core\ndrop: [placeholder]\n")
    report = moot("checklist", "eval", "less.yaml", "--against", "core", "--rules-only", "--json").json
    less, core = (counts(stance["total"]) for stance in report["stances"])
    assert less == (core[0] - 2, core[1] + 2, 0)


@pytest.mark.parametrize(
    ("word", "expected", "names"),
    [("fault", (4, 0, 0), []), ("zebra", (0, 4, 0), ["rubber stamp"]), (".", (4, 0, 4), ["nitpicker"])],
)
def test_a_model_is_scored_and_named(moot, team, reviewer, word, expected, names):
    reviewer(lambda line, seen: word in line)
    (stance,) = moot(*team, "--json").json["stances"]
    assert (counts(stance["total"]), list(stance["diagnoses"])) == (expected, names)


def test_rules_do_not_hide_a_silent_model(moot, reviewer):
    reviewer(lambda line, seen: False)
    assert "core is a rubber stamp" in moot("checklist", "eval", "core").stdout


def test_replies_are_paid_for_once_for_each_prompt_and_model(moot, team, statements, endpoint):
    team += ["--cases", statements(ROWS, "more.jsonl", check="jargon"), "--json"]
    paid = [moot(*team).json["stances"][0]["usage"]["calls"] for _ in range(2)]
    Path("team.yaml").write_text(TEAM.replace("Is there jargon", "Is there slang"))
    edited = moot(*team).json["stances"][0]
    assert (paid, edited["usage"]["calls"], edited["usage_uncached"]["calls"]) == ([2, 0], 2, 2)
    assert "slang" in endpoint.requests[-1].text
    assert moot(*team, "-m", "custom:other").json["stances"][0]["usage"]["calls"] == 2


@pytest.mark.parametrize("line", ["- Export is fast.", "- 导出必须尽快完成，并且通知用户。"])
def test_eval_sends_the_messages_that_review_sends(moot, reviewer, endpoint, line):
    reviewer(lambda line, seen: False)
    Path("document.md").write_text(f"# Plan\n\n{line}\n- TBD\n", encoding="utf-8")
    Path("document.json").write_text('{"defects": [{"kind": "vague-term", "lines": [3]}]}')
    Path("moot/roles").mkdir(parents=True)
    Path("moot/roles/reviewer.yaml").write_text("persona: You once ran the night shift.\n")
    moot("review", "document.md")
    (reviewed,) = endpoint.asked("reviewer", "review")
    assert moot("checklist", "eval", "core", "--cases", "document.md").code == 0
    _, evaluated = endpoint.asked("reviewer", "review")
    assert evaluated.body == reviewed.body
    assert all(part in evaluated.text for part in ("night shift", "core.contradiction", "“TBD”"))


def test_repeats_are_independent_and_their_spread_is_shown(moot, team, reviewer, endpoint):
    reviewer(lambda line, seen: "fault" in line and len(endpoint.requests) == 1)
    (stance,) = moot(*team, "--repeat", "2", "--json").json["stances"]
    assert stance["spread"] == {"f1": [1.0, 0.0], "mean": 0.5, "deviation": 0.7071}


@pytest.mark.parametrize("failure", ["I would rather not.", http_error(401)])
def test_a_model_that_fails_is_no_rubber_stamp_and_is_asked_again(moot, team, reviewer, endpoint, failure):
    endpoint.on("reviewer", reply=failure)
    assert moot(*team).code == 3
    reviewer(lambda line, seen: "fault" in line)
    assert counts(moot(*team, "--json").json["stances"][0]["total"]) == (4, 0, 0)


def test_reports_are_written_as_text_and_never_over_a_file(moot, statements, endpoint):
    arguments = ["checklist", "eval", "core", "--cases", statements([("A <button> is fast.", False)])]
    printed = moot(*arguments, "--rules-only", "--json", "--out", "r.json", "--out", "r.html").json
    assert json.loads(Path("r.json").read_text(encoding="utf-8")) == printed
    assert "A &lt;button&gt; is fast." in Path("r.html").read_text(encoding="utf-8")
    assert (moot(*arguments, "--out", "r.html").code, endpoint.requests) == (2, [])


def test_past_runs_label_only_what_a_person_ruled_under_that_checklist(moot):
    Path("spec.md").write_text("# A\n\n- It is fast.\n- It is easy.\n- It is robust.\n")
    objections = moot("review", "spec.md", "--rules-only", "--json").json["objections"]
    ids = {objection["line"]: objection["id"] for objection in objections}
    assert moot("overrule", "last", ids[4], "--reason", "It is our slogan.").code == 0
    assert moot("overrule", "last", ids[3], "--reason", "Next time.", "--outcome", "accepted_risk").code == 0
    report = moot("checklist", "eval", "core", "--from-runs", "--rules-only", "--json").json
    items = [
        (item["kind"], item["line"]) for check in report["stances"][0]["checks"] for item in check["items"]
    ]
    assert items == [("catch", 3), ("false_alarm", 4)]
    unused = moot("checklist", "eval", "security", "--from-runs", "--rules-only")
    assert (unused.code, "No person has ruled on a finding of `security`" in unused.stderr) == (2, True)


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({}, "no cases at"),
        ({"c/a.md": "Text."}, "has no labels"),
        ({"c/a.md": "Text.", "c/a.json": '{"defects": [{"kind": "x", "lines": [9]}]}'}, "ends at line 1"),
        ({"c/a.md": "Text.", "c/a.json": '{\n"defects": [}'}, "a.json:2: not valid JSON"),
        ({"c/a.jsonl": '\n{"text": "A."}'}, "a.jsonl:2: the statement has no label"),
        ({"c/a.jsonl": '{"defect": true}'}, "a.jsonl:1: `text`"),
        ({"c/a.jsonl": "[1]"}, "expected a JSON object"),
        ({"c/a.jsonl": '{"text": "A.", "defect": true, "check": "x"}'}, "labelled for x"),
    ],
)
def test_unusable_cases_get_one_line(moot, endpoint, files, message):
    for name, text in files.items():
        Path("c").mkdir(exist_ok=True)
        Path(name).write_text(text)
    outcome = moot("checklist", "eval", "core", "--cases", "c")
    assert (outcome.code, outcome.stderr.count("\n"), endpoint.requests) == (2, 1, [])
    assert message in outcome.stderr
