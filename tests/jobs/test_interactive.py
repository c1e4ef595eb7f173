import io
import json
import sys

import pytest

import cli
from tests.support.scripts import PRD, SCOPE, answering, in_round_one, sound_prd

MINE = "Cut the share of visitors who leave without a tool"


class Terminal(io.StringIO):
    def isatty(self):
        return True


@pytest.fixture
def typing(endpoint, monkeypatch, capsys):
    """Run a command on a terminal at which these lines are typed."""

    def run(arguments, *lines):
        monkeypatch.setattr(sys, "argv", ["moot", *map(str, arguments)])
        monkeypatch.setattr(sys, "stdin", Terminal("".join(f"{line}\n" for line in lines)))
        code, printed = cli.main(), capsys.readouterr().out
        return code, json.loads(printed) if "--json" in arguments else printed

    return run


def test_a_person_adds_a_fact_and_an_objection_and_the_debate_goes_on(typing, endpoint):
    endpoint.on("reviewer", "review", {"objections": []})
    _, result = typing(
        [*SCOPE, "--interactive"],
        "f", "The auditor is away until May.", "o", "OPT9",
        "o", "opt1", "It ignores the audit.", "Say so.", "", "n", "g", "g", "g",
    )  # fmt: skip
    [objection] = result["objections"]
    assert (objection["raised_by"], objection["target"], objection["outcome"]) == ("person", "OPT1", "fixed")
    assert result["facts"][-1]["quote"] == "The auditor is away until May."
    assert "away until May" in endpoint.asked("arbiter", "decide")[0].prompt


def test_a_person_rules_mends_and_stops(typing, endpoint):
    sound_prd(endpoint)
    in_round_one(endpoint, {"target": "R1"}, {"target": "R3"})
    endpoint.on("writer", "answer", answering("rebut"), times=1)
    _, result = typing(
        [*PRD, "--interactive"], "v", "r", "O1", "accepted_risk", "Rare.", "m", "G1", MINE, "", "s"
    )
    assert [(o["outcome"], o["decided_by"]) for o in result["objections"]] == [
        ("accepted_risk", "person"),
        ("upheld", "arbiter"),
    ]
    assert (result["rounds"], result["stop_reason"], result["prd"]["goals"][0]["statement"]) == (
        1,
        "breaker",
        MINE,
    )


def test_closing_the_prompt_interrupts_and_the_run_resumes_without_it(typing):
    code, result = typing([*SCOPE, "--interactive"], "f", "The auditor is away.")
    assert (code, result["stop_reason"]) == (130, "interrupted")
    resumed = typing(["resume", "last", "--json"])[1]
    assert (resumed["status"], resumed["facts"][-1]["quote"]) == ("complete", "The auditor is away.")


def test_a_terminal_asks_for_the_question_and_for_one_topic_after_another(typing):
    assert typing(["decide", "--json"], "Buy or build?")[1]["brief"]["text"] == "Buy or build?"
    typing(["write", "article", "--mode", "single"], "Retries", "Timeouts", "")
    assert [run["subject"] for run in typing(["runs", "--json"])[1]] == [
        "Buy or build?",
        "Retries",
        "Timeouts",
    ]
