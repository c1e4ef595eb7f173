"""What a Python program written for release ff5042a relies on."""

import inspect

import pytest

import engine
from tests.compatibility.stored import RUNS

PARAMETERS = {
    "decide": "question options",
    "prd": "idea options",
    "write": "kind topic options",
    "review": "files options",
    "revise": "run change must drop_must options sources edited name rounds fail_on watcher flags",
    "overrule": "run objection reason outcome flags",
    "resume": "run watcher flags",
    "show": "run flags",
    "Watcher": "on_event on_stage notice steer",
}


@pytest.mark.parametrize(("name", "parameters"), PARAMETERS.items())
def test_a_signature_keeps_its_parameters_in_their_order(name, parameters):
    old = parameters.split()
    assert [each for each in inspect.signature(getattr(engine, name)).parameters if each in old] == old


def test_a_watcher_reads_a_turn_s_notes(endpoint):
    endpoint.on("researcher", "research", {"missing": ["Next year's price"]})
    events = []
    engine.revise(
        RUNS["decision"], "Prices rose", watcher=engine.Watcher(events.append), base_url=endpoint.url
    )
    turns = [event.content.turn for event in events if event.content.type == "turn"]
    assert [turn.notes["missing"] for turn in turns if turn.action == "research"] == [["Next year's price"]]
