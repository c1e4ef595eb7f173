import runpy

from engine.runs.store import open_run
from engine.runs.trace import calls_in
from engine.settings import load_settings
from tests.support.endpoint import tool_call
from tests.support.scripts import REPO, raising

PROBLEM = "The plan leaves 9.0 weeks, and the work needs more."


def test_the_samples_agent_reviews_a_whole_decision_with_its_tool(endpoint):
    def review(seen):
        if "9.0 weeks" not in seen.prompt:
            return tool_call("weeks_between", start="2027-01-04", end="2027-03-08")
        return raising({"problem": PROBLEM})(seen)

    endpoint.on("reviewer", "review", review, times=2)
    result = runpy.run_path(str(REPO / "samples/own_agent.py"))["main"](endpoint.url, "scripted")

    assert (result.status, result.models["reviewer"]) == ("complete", "agent:planner")
    assert result.objections[0].problem == PROBLEM and result.objections[0].outcome != "open"
    assert all("tools" in seen.body for seen in endpoint.asked("reviewer"))
    assert not any("tools" in seen.body for seen in endpoint.asked("writer"))
    calls = calls_in(open_run(load_settings().home, result.run_id).events())
    first = next(call for call in calls if call.model == "agent:planner")
    assert first.messages[-1] == {"role": "tool", "content": "weeks_between: 9.0 weeks"}
