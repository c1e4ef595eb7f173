"""What release ff5042a left unfinished is resumed, and nothing that it wrote is lost."""

import json
import re
from pathlib import Path

import pytest

from engine.runs.format_1.fields import upgrade_event
from tests.compatibility.stored import (
    RUNS,
    UNFINISHED,
    changed_files,
    passages_of,
    quotes_in,
    stored_events,
    stored_json,
    stored_lines,
)
from tests.support.endpoint import http_error
from tests.support.scripts import NOTHING, sound_prd


def resume(moot, endpoint, name):
    return moot("resume", RUNS[name], "--base-url", endpoint.url, "--json").json


def trace_of(name):
    return Path(".moot/runs", RUNS[name], "trace.jsonl")


def paid_calls(name, task):
    return [event["content"] for event in stored_events(name, "call") if event["content"]["task"] == task]


def kill_after(name, task, nth=1):
    """Leave of a finished run what a kill just after that call would have."""
    lines = stored_lines(name)
    contents = [json.loads(line)["content"] for line in lines]
    calls = [
        at for at, content in enumerate(contents) if content["type"] == "call" and content["task"] == task
    ]
    trace_of(name).write_bytes(b"".join(lines[: calls[nth - 1] + 1]))
    for result in trace_of(name).parent.glob("result.*"):
        result.unlink()


@pytest.mark.parametrize("name", UNFINISHED)
def test_it_shows_and_resumes_and_its_trace_only_grows(moot, endpoint, name):
    turns = [event["content"]["turn"] for event in stored_events(name, "turn")]
    quoted = {fact["id"]: fact["quote"] for turn in turns for fact in turn["facts"]}
    so_far = moot("show", RUNS[name], "--json").json
    assert (so_far["status"], quotes_in(so_far)) == ("incomplete", quoted)
    assert [moot(view, RUNS[name]).code for view in ("trace", "diff")] == [0, 0]
    assert changed_files() == []

    endpoint.on("reviewer", "review", NOTHING)
    result = resume(moot, endpoint, name)
    assert result["status"] == "complete", result["error"]
    assert result["usage"]["calls"] == len(stored_events(name, "call")) + len(endpoint.requests)
    assert quoted.items() <= passages_of(RUNS[name]).items() >= quotes_in(result).items()
    assert trace_of(name).read_bytes().startswith(b"".join(stored_lines(name)))
    assert {Path(file).name for file in changed_files()} <= {"trace.jsonl", "result.json", "result.md"}
    starts_again = name.startswith("small-")
    assert any("starts its debate again" in warning for warning in result["warnings"]) == starts_again
    assert bool(endpoint.asked("researcher")) == starts_again
    assert [moot(*view, RUNS[name]).code for view in (["trace"], ["trace", "--audit"], ["diff"])] == [0, 0, 0]


def test_a_debate_starts_again_only_once(moot, endpoint):
    endpoint.on("arbiter", reply=http_error(400))
    assert resume(moot, endpoint, "small-decision-mid-turn")["status"] == "incomplete"
    endpoint.reset()
    assert resume(moot, endpoint, "small-decision-mid-turn")["status"] == "complete"
    assert {seen.role for seen in endpoint.requests} == {"arbiter"}


@pytest.mark.parametrize(
    ("name", "role", "task"),
    [
        ("decision", "researcher", "research"),
        ("decision", "writer", "cases"),
        ("decision", "arbiter", "record"),
        ("prd", "planner", "plan"),
        ("prd", "writer", "round_off"),
    ],
)
def test_a_paid_reply_of_the_unfinished_turn_is_used(moot, endpoint, name, role, task):
    kill_after(name, task)
    endpoint.on("reviewer", "review", NOTHING)
    assert resume(moot, endpoint, name)["status"] == "complete"
    assert endpoint.asked(role, task) == []


def test_a_paid_review_is_used_for_its_own_round_only(moot, endpoint):
    kill_after("decision", "review")
    paid = paid_calls("decision", "review")[0]
    endpoint.on("reviewer", "review", NOTHING)
    result = resume(moot, endpoint, "decision")
    assert [o["problem"] for o in result["objections"]] == [
        json.loads(paid["reply"])["objections"][0]["problem"]
    ]
    assert len(endpoint.asked("reviewer", "review")) == result["rounds"] - 1 > 0


def test_a_paid_module_is_used_for_that_module_only(moot, endpoint):
    kill_after("prd", "module")
    paid = paid_calls("prd", "module")[0]
    [written] = re.findall(r"Specify module (M\d)", paid["messages"][1]["content"])
    sound_prd(endpoint)
    endpoint.on("reviewer", "review", NOTHING)
    requirements = resume(moot, endpoint, "prd")["prd"]["requirements"]
    [asked] = endpoint.asked("writer", "module")
    assert f"Specify module {written}" not in asked.text
    assert [r["statement"] for r in requirements if r["module"] == written] == [
        r["statement"] for r in json.loads(paid["reply"])["requirements"]
    ]


def test_a_paid_ruling_is_used_for_its_order_of_the_options_only(moot, endpoint):
    kill_after("decision", "decide")
    paid = paid_calls("decision", "decide")[0]
    endpoint.on("arbiter", "decide", {"ruling": json.loads(paid["reply"])["ruling"]})
    assert resume(moot, endpoint, "decision")["decision"]["order_stable"]
    [asked] = endpoint.asked("arbiter", "decide")
    was, now = (
        re.findall(r"^\[OPT\d\]", text, re.M) for text in (paid["messages"][1]["content"], asked.text)
    )
    assert now == was[::-1] != was


def test_paid_research_is_used_for_its_angle_only(moot, endpoint):
    kill_after("document", "research")
    resume(moot, endpoint, "document")
    _, *others = (call["messages"][1]["content"] for call in paid_calls("document", "research"))
    asked = [seen.text for seen in endpoint.asked("researcher", "research")]
    was, now = (sorted(re.findall("Look for: .*", "\n".join(texts))) for texts in (others, asked))
    assert now == was != []


def test_a_reply_to_a_reworded_task_could_answer_either_of_two_requests_and_answers_neither(moot, endpoint):
    kill_after("every-task", "module")
    sound_prd(endpoint)
    assert resume(moot, endpoint, "every-task")["status"] == "complete"
    assert len(endpoint.asked("writer", "module")) == 2


def test_a_person_s_fact_keeps_its_id(moot, endpoint):
    kill_after("interactive", "rule")
    facts = resume(moot, endpoint, "interactive")["facts"]
    stored = stored_json("interactive", "result.json")["facts"][-1]
    assert (facts[-1]["id"], facts[-1]["quote"]) == (stored["id"], "The auditor is away. She returns in May.")


@pytest.mark.parametrize(
    ("old", "action", "repeat"),
    [
        ("decide_again", "decide", 1),
        ("sweep_again", "sweep", 1),
        ("write_added", "write", 1),
        ("rule", "rule", 0),
    ],
)
def test_a_repeated_action_becomes_the_plain_one(old, action, repeat):
    event = stored_events("decision", "turn")[-1]
    event["content"]["turn"]["action"] = old
    turn = upgrade_event(event)["content"]["turn"]
    assert (turn["action"], turn["repeat"]) == (action, repeat)
