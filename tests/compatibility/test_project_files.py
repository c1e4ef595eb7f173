"""The files that people wrote for release ff5042a, or had it write, mean what they meant."""

from pathlib import Path

import pytest
import yaml

from tests.compatibility.stored import stored_json

DECIDE = ("decide", "Buy or build?", "--option", "Buy", "--option", "Build", "-s", "sources/notes.md")
NOTES = ("-s", "sources/notes.md")
QUOTE = "- Make gift recipients love our brand."


def test_the_settings_and_a_small_override_apply(moot, endpoint):
    usage = moot(*DECIDE, "--json").json["usage"]
    assert usage["cost_usd"] == pytest.approx(
        (0.4 * usage["prompt_tokens"] + 1.2 * usage["completion_tokens"]) / 1e6
    )
    asked = endpoint.asked("writer")[0]
    assert "You write for a tool library." in asked.text
    assert asked.body["temperature"] == 0.2


def test_the_checklist_applies(moot, endpoint):
    Path("mine.md").write_text("# Returns\n\n## Requirements\n\n- The return must be frictionless.\n")
    found = moot("review", "mine.md", "-c", "support", "--no-default-checklist", "--json").json["objections"]
    assert any(o["check"].endswith(".vague-term") and "frictionless" in o["problem"] for o in found)
    assert "with no word on what to do next" in endpoint.asked("reviewer")[0].text


def test_a_committed_ruling_still_settles_its_finding(moot):
    found = moot("review", "spec.md", "--rules-only", "--json").json["objections"]
    [ruled] = [o for o in found if o["decided_by"] == "person"]
    assert (ruled["quote"], ruled["outcome"], ruled["reason"]) == (QUOTE, "overruled", "Agreed with support.")


def test_a_baseline_still_names_its_findings(moot):
    Path("moot/overruled.yaml").unlink()
    found = moot("review", "spec.md", "--rules-only", "--baseline", "baseline.json", "--json").json[
        "objections"
    ]
    old = {(o["check"], o["quote"]) for o in stored_json("rules-only", "result.json")["objections"]}
    known = [o["in_baseline"] for o in found if (o["check"], o["quote"]) in old]
    assert known and all(known)


def test_overrides_of_every_task_are_filled_in(moot, endpoint, monkeypatch):
    """Each old prompt gets a mark, which shows that it is the one that was sent."""
    tasks = set()
    for path in Path("every-task/roles").glob("*.yaml"):
        role = yaml.safe_load(path.read_text(encoding="utf-8"))
        role["tasks"] = {task: f"{prompt}\n(old {task})" for task, prompt in role["tasks"].items()}
        path.write_text(yaml.safe_dump(role), encoding="utf-8")
        tasks |= role["tasks"].keys()
    monkeypatch.setenv("MOOT_PROJECT_DIR", "every-task")
    Path("long.md").write_text("".join(f"Depot {n} shipped {n * 7} parcels.\n\n" for n in range(12_000)))
    endpoint.on(
        "reviewer",
        "recheck",
        lambda seen: {key: {**said, "verdict": "press"} for key, said in seen.fill().items()},
    )
    jobs = [
        ("decide", "How should we export?", "-s", "long.md", "--criterion", "cost=1", "--must", "Is cheap"),
        ("prd", "Let members book tools", "--data-model", "--must", "Works offline", *NOTES),
        ("revise", "last", "Loans last 14 days"),
        ("write", "article", "Exports"),
        ("review", "spec.md", *NOTES),
        (*DECIDE, "--mode", "single"),
        ("prd", "Let members book tools", "--mode", "single"),
        ("write", "article", "Exports", "--mode", "single"),
    ]
    for job in jobs:
        done = moot(*job, "--json")
        assert done.stdout and done.json["status"] == "complete", (job, done.stderr)
    sent = "\n".join(seen.text for seen in endpoint.requests)
    assert {task for task in tasks if f"(old {task})" not in sent} == set()
