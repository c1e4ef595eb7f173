import json
import shutil

import pytest
from click.testing import CliRunner

from engine.commands import history
from engine.errors import InputError
from engine.kinds.decision.record import Decision
from engine.kinds.result import Result
from engine.records.events import Rejection
from engine.records.objection import Patch
from tests.runs.builders import (
    call,
    element,
    event,
    make_inputs,
    move,
    objection,
    spoke,
    started,
    stopped,
    stored,
)

R1 = element("R1", "Export the invoices quickly.")
R1_FIXED = element("R1", "Export the invoices within 30 seconds.")
R2 = element("R2", "导出失败时通知用户。")
R3 = element("R3", "Retry once.")
PATCH = Patch(element="R1", before=R1.content, after=R1_FIXED.content)
DEBATE = [
    started(),
    call(at=1, reply="first try", cost_usd=0.01),
    event(Rejection(task="draft", call_key="k", problems=["R1 has no test."]), receiver="writer", at=1),
    call(at=2, cost_usd=0.01),
    spoke("writer", "draft", at=2, elements=[R1, R2]),
    call("reviewer", at=4, seconds=2, prompt_tokens=700, cost_usd=0.06),
    spoke("reviewer", "review", at=4, round=1, objections=[objection("O1", "R1")]),
    spoke(
        "writer",
        "answer",
        at=65,
        elements=[R1_FIXED, R3],
        moves=[move("O1", "writer", "patched", patches=[PATCH])],
    ),
    stopped(65),
]


@pytest.fixture
def home(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("MOOT_HOME", str(tmp_path / "home"))
    return tmp_path / "home"


def moot(command, *arguments):
    outcome = CliRunner().invoke(getattr(history, command), arguments, catch_exceptions=False)
    assert outcome.exit_code == 0, outcome.output
    return json.loads(outcome.stdout) if "--json" in arguments else outcome.stdout


def finished(home, events=DEBATE, decision=None, **fields):
    inputs = make_inputs(**fields)
    run = stored(home, events, inputs)
    shared = {name: getattr(inputs, name) for name in ("run_id", "created_at", "kind", "mode", "brief")}
    result = Result(**shared, status="complete", stop_reason="converged", decision=decision)
    run.save("result.json", result.model_dump_json())
    return run.id


def test_runs_shows_lineage_and_status(home):
    assert (moot("runs"), moot("runs", "--json")) == ("", [])
    parent, other = finished(home), stored(home, [started()])
    child, broken = finished(home, parent_run_id=parent), finished(home)
    (home / "runs" / broken / "result.json").write_text("{")
    rows = moot("runs").splitlines()[1:]
    assert [row.split("  ")[0] for row in rows] == [parent, f"+ {child}", other.id, broken]
    assert [(run["status"], run["parent_run_id"]) for run in moot("runs", "--json")] == [
        ("complete", None),
        ("incomplete", None),
        ("complete", parent),
        ("unreadable", None),
    ]
    with other.writing():
        assert moot("runs", "--json")[1]["status"] == "running"
    shutil.rmtree(home / "runs" / parent)
    assert f"\n{child}" in moot("runs")


def test_diff_of_one_run_compares_its_first_draft_with_its_result(home):
    finished(home)
    shown = moot("diff", "last")
    assert "R1 revised for O1\n  statement: Export the invoices [-quickly-]{+within 30 seconds+}.\n" in shown
    assert "R3 new\n  statement: {+Retry once.+}\n" in shown
    assert shown.endswith("1 revised, 1 new, 1 unchanged.\n")


def test_diff_of_a_revision(home):
    parent = finished(home)
    inherit = spoke("code", "inherit", elements=[R1_FIXED, R2, R3], objections=[objection("O1", "R1")])
    edits = {"elements": [element("R2", "导出失败时通知管理员。", facts=["F1"])], "dropped": ["R3"]}
    change = spoke("person", "edit", moves=[move("O1", "person", "ruled", outcome="overruled")], **edits)
    child = finished(home, [inherit, change], parent_run_id=parent)
    for arguments in ([parent, child], [child]):
        found = moot("diff", *arguments, "--json")
        assert [patch["element"] for patch in found["changes"]] == ["R2", "R3"]
        assert found["warnings"] == []
        shown = moot("diff", *arguments)
        assert "导出失败时通知[-用户-]{+管理员+}。\n  citations: {+F1+}" in shown
        assert "O1 R1 core.vague-term (major, open -> overruled)" in shown
    assert moot("diff", parent, parent).endswith("No differences.\n")


def test_diff_of_decisions_shows_the_ruling(home):
    fields = {"options": ["Buy", "Build"], "verdict": "decided", "confidence": "high", "order_stable": True}
    rulings = [
        Decision(choice=name, rationale="It is cheap.", dissent="", **fields) for name in ("Buy", "Build")
    ]
    shown = moot("diff", *(finished(home, decision=ruling, kind="decision") for ruling in rulings))
    assert "ruling revised\n  choice: [-Buy-]{+Build+}\n\n" in shown
    assert "Neither run revises the other" in shown


def test_diff_of_reviews_matches_findings_by_check_and_quote(home):
    def review(*quotes):
        found = [
            objection(f"O{n}", f"L{n}", quote=quote, line=n, source="a.md")
            for n, quote in enumerate(quotes, 1)
        ]
        return finished(home, [spoke("reviewer", "review", objections=found)], kind="review")

    changes = moot("diff", review("fast", "TBD", "TBD"), review("TBD", "soon"), "--json")["objections"]
    assert [(item["change"], (item["after"] or item["before"])["quote"]) for item in changes] == [
        ("new", "soon"),
        ("gone", "fast"),
        ("gone", "TBD"),
    ]


def test_diff_refuses_runs_of_different_kinds(home):
    with pytest.raises(InputError, match="two of one kind"):
        moot("diff", finished(home), finished(home, kind="review"))


def test_trace_says_who_said_what_and_what_it_cost(home):
    finished(home)
    rows = [" ".join(row.split()) for row in moot("trace", "last").splitlines()]
    assert "3 0:01 code -> writer: draft reply rejected: R1 has no test." in rows
    assert "8 1:05 writer -> all: [answer] 1 patched" in rows
    assert "writer 2 67% 240 25% $0.0200 25% 2.0 s 50% 1" in rows
    assert rows[-1] == "3 calls in 3 sequential steps, 960 tokens, $0.0800, 65.0 s."
    exported = moot("trace", "last", "--json")
    assert [item["event"] for item in exported["events"]] == list(range(1, 10))
    assert exported["roles"][1]["tokens"] == {"amount": 720, "fraction": 0.75}


def test_unknown_usage_is_not_zero(home):
    finished(home, [call(prompt_tokens=None), call("reviewer")])
    writer, reviewer = moot("trace", "last", "--json")["roles"]
    assert (writer["tokens"]["amount"], reviewer["tokens"]) == (None, {"amount": 120, "fraction": None})
    assert "tokens unknown, cost unknown" in moot("trace", "last")


def test_trace_shows_the_state_at_a_step_and_an_event_in_full(home):
    finished(home)
    assert "statement: Export the invoices quickly." in moot("trace", "last", "--at", "7")
    assert [len(moot("trace", "last", "--at", at, "--json")["elements"]) for at in "458"] == [0, 2, 3]
    assert moot("trace", "last", "--event", "2").endswith("[user]\n  Draft it.\n\n[reply]\n  first try\n")
    for option in ("--at", "--event"):
        for number in ("0", "10"):
            with pytest.raises(InputError, match="events 1 to 9"):
                moot("trace", "last", option, number)


def test_the_audit_names_role_and_event(home):
    finished(home)
    assert 'writer, event 8: First wrote "30 seconds" in R1' in moot("trace", "last", "--audit")
    assert moot("trace", "last", "--audit", "--json")["idle"] == []


def test_no_view_passes_a_control_character(home):
    text = "[red]a\x1b[2J\x07\x9b\r\u202eb"
    answer = {"elements": [element("R1", text * 2)], "moves": [move("O1", "writer", "patched", text)]}
    events = [
        call(reply=text),
        spoke("writer", "draft", elements=[element("R1", "x", covers=[text])], notes={text: text}),
        spoke("reviewer", "review", objections=[objection("O1", "R1", text)]),
        spoke("writer", "answer", **answer),
    ]
    finished(home, events, text=text, must=[text])
    views = [[], ["--audit"], ["--at", "4"], ["--event", "1"], ["--event", "4"]]
    for shown in [moot("runs"), moot("diff", "last"), *(moot("trace", "last", *view) for view in views)]:
        assert "[red]a" in shown
        assert shown.replace("\n", "").isprintable()
