"""Accepted records in later runs."""

import re
from pathlib import Path

import pytest

from tests.log.repository import DECIDE, nygard, write
from tests.support.scripts import NOTHING, PRD, sound_prd

RULE = "We will send no customer data to a hosted service."
RECORD = "doc/adr/0002-data.md"
TASKS = ("recall", "precedent", "relate")


@pytest.fixture
def log(endpoint):
    write("doc/adr/0001-old.md", nygard(1, "Old", "Superseded by 2", "We will use quinces."))
    write(RECORD, nygard(2, "Keep data in house", "Accepted", RULE))
    write("doc/adr/0003-logo.md", nygard(3, "Logo", "Accepted", "The search icon is a lens."))
    for number, status in enumerate(("Proposed", "Rejected", "Deprecated"), 4):
        write(f"doc/adr/000{number}-x.md", nygard(number, "X", status, "We will use quinces."))

    def conflicts(seen):
        conflict = seen.fill("conflicts") | {"passage": passage(seen), "severity": "blocker"}
        return {"conflicts": [conflict | {"target": seen.choices("conflicts", "target")[0]}] * 2}

    def passage(seen):
        return re.search(rf"\[(P\d+)\][^\n]*{RULE}", seen.prompt)[1]

    endpoint.on(None, "recall", lambda seen: {"passages": [passage(seen)]})
    endpoint.on("reviewer", "precedent", conflicts)
    related = {"reason": "It is hosted.", "relation": "departs"}
    endpoint.on(None, "relate", lambda seen: {"relations": [related | {"passage": passage(seen)}]})
    endpoint.on("reviewer", "review", NOTHING)
    write("spec.md", "# Search\n\nCustomer records are indexed by a hosted service.\n")


def asked(endpoint):
    return [seen.task for seen in endpoint.requests if seen.task in TASKS]


@pytest.mark.parametrize("job", [DECIDE, PRD, ("review", "spec.md", "--json")])
def test_going_against_a_record_is_an_objection_that_quotes_it(moot, endpoint, log, job):
    sound_prd(endpoint)
    outcome = moot(*job)
    result = outcome.json
    (objection,) = (o for o in result["objections"] if o["check"] == "precedent.goes-against")
    (fact,) = (fact for fact in result["facts"] if fact["id"] in objection["facts"])
    assert RULE in objection["problem"] and objection["outcome"] != "open"
    assert fact["source"] == RECORD and Path(RECORD).read_text().split("\n")[fact["line_start"] - 1] == RULE
    assert [(p["record"], p["relation"]) for p in result["precedents"]] == [(RECORD, "departs")]
    assert asked(endpoint) == list(TASKS)
    assert not any("quinces" in seen.text for seen in endpoint.requests)
    assert {seen.task for seen in endpoint.requests if "is a lens" in seen.text} == set(TASKS)
    assert "records sent too: 2" in outcome.stderr
    assert RECORD in moot("show", "last").stdout


def test_it_costs_nothing_when_it_is_off_or_there_are_no_records(moot, endpoint, log, monkeypatch):
    assert moot(*DECIDE, "--no-precedent").json["precedents"] == []
    assert moot("write", "article", "Search").code == 0
    monkeypatch.setenv("MOOT_DECISIONS_DIR", "empty")
    assert moot(*DECIDE).code == 0
    assert asked(endpoint) == []
    monkeypatch.setenv("MOOT_DECISIONS_DIR", "../outside")
    assert moot("review", "spec.md", "--rules-only").code == 0


def test_a_record_under_review_is_not_its_own_precedent(moot, endpoint, log):
    moot("review", "doc/adr/0003-logo.md")
    recall = next(seen for seen in endpoint.requests if seen.task == "recall")
    assert re.findall(r"(?m)^# .* \((doc/.*)\)$", recall.prompt) == [RECORD]


def test_of_many_records_what_each_decided_is_still_shown(moot, endpoint, log):
    for number in range(10, 60):
        long = "\n\n".join(f"We buy search part {number}.{n} and build it. " * 6 for n in range(10))
        text = nygard(number, "Part", "Accepted").replace("We had to choose.", long)
        write(f"doc/adr/00{number}-x.md", text)
    assert moot(*DECIDE).json["precedents"][0]["record"] == RECORD
    assert max(len(seen.prompt) for seen in endpoint.requests) < 80_000


def test_a_resumed_run_keeps_its_records_and_their_ids(moot, endpoint, log):
    endpoint.on("arbiter", "decide", "no JSON", times=6)
    assert moot(*DECIDE).code == 3
    Path(RECORD).unlink()
    result = moot("resume", "last", "--json").json
    quotes = {fact["id"]: fact["quote"] for fact in result["facts"]}
    assert [quotes[key] for key in result["precedents"][0]["facts"]] == [RULE]
    assert asked(endpoint) == list(TASKS)


@pytest.mark.parametrize("mode", ["debate", "single"])
def test_any_valid_replies_end_soundly(moot, mode):
    write(RECORD, nygard(2, "Keep data in house", "Accepted", RULE))
    assert moot(*DECIDE, "--mode", mode).json["status"] == "complete"
    assert moot("revise", "last", "Again", "--json").json["status"] == "complete"
    assert moot("record", "add", "last").code == 0


def test_a_record_that_decides_and_states_no_status_binds(moot, endpoint):
    write("docs/decisions/0001-a.md", f"# Data\n\n## Decision Outcome\n\n{RULE}\n")
    write("docs/decisions/0002-b.md", "# Meeting notes\n\nQuinces came up.\n")
    assert "records sent too: 1" in moot(*DECIDE).stderr
