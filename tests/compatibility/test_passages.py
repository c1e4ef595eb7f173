"""Ids hold in a run that stored no passages, whatever becomes of the splitter."""

import re
from pathlib import Path

import pytest

from engine.evidence.library import Library
from engine.runs.store import open_run
from tests.compatibility.stored import PASSAGES, RUNS, passages_of, stored_events, stored_json
from tests.support.endpoint import http_error
from tests.support.splitters import SPLITTERS, split_with


def seen_in(name):
    """The ids that the run's record quotes, or that one of its prompts listed."""
    turns = [event["content"]["turn"] for event in stored_events(name, "turn")]
    prompts = [
        sent["content"] for event in stored_events(name, "call") for sent in event["content"]["messages"]
    ]
    listed = [] if name.startswith("small-") else re.findall(r"^\[(F\d+)\]", "\n".join(prompts), re.MULTILINE)
    return {*listed, *(fact["id"] for turn in turns for fact in turn["facts"])}


@pytest.mark.parametrize("splitter", [None, *SPLITTERS])
def test_every_id_that_anyone_saw_keeps_its_quote(monkeypatch, splitter):
    if splitter:
        split_with(monkeypatch, splitter)
    for name, run_id in RUNS.items():
        passages, seen = passages_of(run_id), seen_in(name)
        assert {id: passages.get(id) for id in seen} == {id: PASSAGES[name][id] for id in seen}, name
    assert seen_in("decision") == PASSAGES["decision"].keys()


@pytest.mark.parametrize("splitter", SPLITTERS)
def test_a_quote_keeps_its_source_lines_and_context(monkeypatch, splitter):
    split_with(monkeypatch, splitter)
    for name in ("small-decision", "overruled", "chinese", "prd-revised", "prd-from"):
        library = Library(open_run(Path(".moot"), RUNS[name]).inputs().sources)
        for fact in stored_json(name, "result.json")["facts"]:
            assert library[fact["id"]].model_dump(include=set(fact)) == fact


@pytest.mark.parametrize("splitter", ["words", "lines"])
def test_text_that_nobody_quoted_can_still_be_cited(monkeypatch, splitter):
    split_with(monkeypatch, splitter)
    assert len(seen_in("overruled")) < len(PASSAGES["overruled"]) / 2
    text = " ".join(passages_of(RUNS["overruled"]).values())
    assert [
        word for quote in PASSAGES["overruled"].values() for word in quote.split() if word not in text
    ] == []


def test_once_it_has_been_resumed_no_id_moves_at_all(moot, endpoint, monkeypatch):
    run_id = RUNS["small-decision-mid-turn"]
    endpoint.on(reply=http_error(400))
    split_with(monkeypatch, "words")
    assert moot("resume", run_id, "--base-url", endpoint.url).code == 3
    before = passages_of(run_id)
    split_with(monkeypatch, "whole")
    assert passages_of(run_id) == before
