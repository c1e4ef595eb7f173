"""Each fault at each role, through the command line."""

from functools import partial

import pytest

from tests.faults.jobs import DECIDE, JOBS, RESUME, newest_trace, substance
from tests.support.endpoint import Wire, http_error
from tests.support.scripts import sound_prd

PRD_ROLES = ("planner", "analyst", "architect", "modeller")
ROLES = ("researcher", "writer", "reviewer", "arbiter", *PRD_ROLES)
TRANSIENT = {
    "429": http_error(429, retry_after="0.01"),
    "500": http_error(500),
    "502 page": Wire("<html>Bad gateway</html>", status=502),
    "dropped": Wire(travel="drop"),
    "half a body": Wire(travel="half"),
    "200 with an error": http_error(200, "Upstream failed", code=502),
    "no choices": Wire({"choices": []}),
}
UNUSABLE = {
    "blank": " \n",
    "refused": Wire({"choices": [{"message": {"content": None, "refusal": "I cannot help."}}]}),
    "filtered": Wire(finish_reason="content_filter"),
    "prose": "It all looks fine to me.",
    "wrong shape": '{"approved": true}',
    "cut off": Wire(content='{"reason": "The rollout', finish_reason="length"),
}
FATAL = {
    "bad key": (http_error(401, "Incorrect API key"), "MOOT_API_KEY"),
    "spent quota": (http_error(429, "Quota exceeded", code="insufficient_quota"), "add credit"),
    "unknown model": (http_error(404, "No such model", code="model_not_found"), "model's name"),
}

at_each_role = pytest.mark.parametrize("role", ROLES)
_undisturbed = {}


def press(seen):
    """Leave every objection open, for the arbiter."""
    return {objection: answer | {"verdict": "press"} for objection, answer in seen.fill().items()}


@pytest.fixture
def command(role):
    """The shortest job in which the role speaks."""
    return (*JOBS["prd"], "--data-model", "--mode", "pipeline") if role in PRD_ROLES else DECIDE


@pytest.fixture
def expected(moot, endpoint, command):
    """The job's result and number of calls when nothing goes wrong."""
    if command not in _undisturbed:
        _undisturbed[command] = {"result": substance(moot(*command).json), "calls": len(endpoint.requests)}
        endpoint.reset()
    return _undisturbed[command]


@at_each_role
@pytest.mark.parametrize("fault", TRANSIENT)
def test_a_passing_fault_changes_nothing(fault, role, command, moot, endpoint, expected):
    endpoint.on(role, reply=TRANSIENT[fault], times=2)
    outcome = moot(*command)
    assert (outcome.code, substance(outcome.json)) == (0, expected["result"])
    assert len(endpoint.requests) == expected["calls"] + 2
    assert newest_trace().read_text(encoding="utf-8").count('"fault"') == 2


@at_each_role
def test_a_dripping_server_is_given_up_on_and_asked_again(role, command, moot, endpoint, expected):
    endpoint.on(role, reply=Wire(travel="drip"), times=1)
    outcome = moot(*command, "--timeout", 1.5)
    assert (outcome.code, substance(outcome.json)) == (0, expected["result"])
    assert "no whole reply" in newest_trace().read_text(encoding="utf-8")


@at_each_role
@pytest.mark.parametrize("fault", UNUSABLE)
def test_an_unusable_reply_is_asked_for_again(fault, role, command, moot, endpoint):
    sound_prd(endpoint)
    endpoint.on(role, reply=UNUSABLE[fault], times=1)
    outcome = moot(*command)
    assert (outcome.code, outcome.json["status"]) == (0, "complete")
    assert sum("could not be used" in seen.prompt for seen in endpoint.asked(role)) == 1


@at_each_role
def test_missing_usage_is_null_and_never_zero(role, command, moot, endpoint, expected):
    endpoint.on(role, reply=Wire(usage=None), times=1)
    result = moot(*command).json
    assert all(result[part] == expected["result"][part] for part in ("decision", "prd"))
    assert (result["usage"]["calls"], result["usage"]["prompt_tokens"]) == (expected["calls"], None)
    assert any("token usage" in warning for warning in result["warnings"])


@at_each_role
@pytest.mark.parametrize("fault", FATAL)
def test_a_fatal_fault_stops_at_once_and_loses_nothing(fault, role, command, moot, endpoint, expected):
    wire, remedy = FATAL[fault]
    endpoint.on(role, reply=wire, times=1)

    stopped = moot(*command, "--concurrency", 1)

    assert (stopped.code, stopped.json["status"], stopped.json["stop_reason"]) == (3, "incomplete", "error")
    assert all(part in stopped.json["error"] for part in (role, "custom:scripted", remedy))
    assert endpoint.asked(role) == endpoint.requests[-1:]
    assert substance(moot(*RESUME).json) == expected["result"]
    assert len(endpoint.requests) == expected["calls"] + 1


@pytest.mark.parametrize("role", ["reviewer", "arbiter"])
@pytest.mark.parametrize("job", JOBS)
@pytest.mark.parametrize("silence", ["", http_error(503)], ids=["blank", "503"])
def test_a_silent_judge_leaves_the_run_incomplete_until_it_speaks(silence, job, role, moot, endpoint):
    endpoint.on("reviewer", "recheck", press)
    endpoint.on(role, reply=silence)

    stopped = moot(*JOBS[job])

    assert (stopped.code, stopped.json["status"]) == (3, "incomplete") and role in stopped.json["error"]
    opening = newest_trace().with_name("result.md").read_text(encoding="utf-8")[:400]
    assert "incomplete" in opening.lower()
    endpoint.reset()
    resumed = moot(*RESUME)
    assert resumed.json["status"] == "complete" and endpoint.requests[0].role == role
    assert "open" not in {objection["outcome"] for objection in resumed.json["objections"]}


@pytest.mark.parametrize("role", ["researcher", "writer", *PRD_ROLES])
def test_a_silent_author_is_never_passed_over_in_silence(role, command, moot, endpoint, expected):
    endpoint.on(role, reply="")
    result = moot(*command).json
    said = [result["error"] or "", *set(result["warnings"]) - set(expected["result"]["warnings"])]
    assert any(role in sentence for sentence in said)


@pytest.mark.parametrize(
    "reply", ['{"objections": [', '{"objections": []', 'No time. {"objections": []}', "{}"]
)
def test_a_broken_reply_is_not_an_empty_review(reply, moot, endpoint):
    endpoint.on("reviewer", reply=reply)
    assert moot(*JOBS["review"]).json["status"] == "incomplete"


@pytest.mark.parametrize("job", JOBS)
def test_a_server_without_reply_formats_gives_the_same_result(job, moot, endpoint):
    run = partial(moot, *JOBS[job])
    enforced = substance(run().json)
    refusal = http_error(400, "response_format is not supported")
    endpoint.on(reply=lambda seen: None if seen.format == "prompt" else refusal)

    unenforced = substance(run().json)

    [warning] = set(unenforced.pop("warnings")) - set(enforced.pop("warnings"))
    unenforced["notices"] = [notice for notice in unenforced["notices"] if notice["text"] != warning]
    assert "json_schema" in warning and unenforced == enforced


def test_a_key_is_in_no_file_and_no_output(moot, endpoint, monkeypatch):
    monkeypatch.setenv("MOOT_API_KEY", "sk-never-stored")
    endpoint.on("arbiter", reply=lambda seen: http_error(401, seen.headers["authorization"]))
    outcome = moot(*DECIDE)
    saved = "".join(path.read_text(encoding="utf-8") for path in newest_trace().parent.iterdir())
    assert "Bearer [key]" in saved and "sk-never-stored" not in saved + outcome.stdout + outcome.stderr
