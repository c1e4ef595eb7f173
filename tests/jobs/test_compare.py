from pathlib import Path

from tests.support.endpoint import http_error


def test_compare_says_whether_one_agent_was_enough(moot, endpoint):
    comparison = moot("compare", "Book tools", "--json", "--out", "compare.html").json
    assert comparison["single_was_enough"] and comparison["single"]["usage"]["calls"] == 1
    assert comparison["team"]["problems_caught"] > comparison["single"]["problems_caught"] == 0
    blind = [seen.prompt for seen in endpoint.asked("reviewer") if "prd.md" in seen.prompt]
    assert len(blind) == 2 and not any(comparison["team"]["run_id"] in prompt for prompt in blind)
    assert "single agent was enough" in Path("compare.html").read_text()
    endpoint.on("reviewer", "review", {"objections": []})
    endpoint.on("reviewer", "review", lambda seen: seen.fill(), times=1)
    assert "The team did better" in moot("compare", "Book tools").stdout


def test_a_comparison_that_stopped_goes_on_without_paying_again(moot, endpoint):
    endpoint.on("arbiter", "summary", http_error(401), times=1)
    stopped = moot("compare", "Book tools", "--json")
    assert (stopped.code, stopped.json["status"]) == (3, "incomplete")
    endpoint.reset()
    assert moot("compare", "Book tools").code == 0
    assert [seen.task for seen in endpoint.requests] == ["summary", "review"]


def test_a_wrong_model_name_leaves_no_run_behind(moot):
    assert moot("compare", "Book tools", "-m", "nobody:nothing").code == 2
    assert moot("runs", "--json").json == []
