"""A run keeps its passages, so that a later splitter moves no id."""

import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.errors import InputError
from engine.evidence.library import Library
from engine.records.evidence import Source
from engine.records.passages import Passages
from tests.compatibility.stored import passages_of, quotes_in
from tests.runs.builders import make_inputs, spoke, stored
from tests.support.endpoint import http_error
from tests.support.scripts import NOTHING
from tests.support.splitters import split_with

DECIDE = ("decide", "Buy or build?", "--option", "Buy", "--option", "Build", "-s", "notes.md", "--json")
PASSAGES = {"F1": "Buy or build?", "F2": "A licence costs $4,000 a year.", "F3": "Building takes six weeks."}


@pytest.fixture(autouse=True)
def notes(isolated):
    Path("notes.md").write_text("# Costs\n\nA licence costs $4,000 a year.\n\nBuilding takes six weeks.\n")


@given(st.lists(st.tuples(st.integers(0, 999), st.integers(0, 999), st.none() | st.text(max_size=2))))
def test_any_spans_come_back_as_they_went_in(spans):
    assert list(Passages.model_validate_json(Passages.pack(spans).model_dump_json()).unpack()) == spans


def test_a_resume_keeps_the_ids(moot, endpoint, monkeypatch):
    endpoint.on("researcher", reply=http_error(400), times=1)
    assert moot(*DECIDE).code == 3
    split_with(monkeypatch, "words")
    endpoint.on("researcher", "research", {"facts": ["F2", "F3"]})
    result = moot("resume", "last", "--json").json
    assert passages_of("last") == PASSAGES
    assert [(fact["quote"], fact["context"]) for fact in result["facts"] if fact["id"] == "F3"] == [
        ("Building takes six weeks.", "Costs")
    ]


@pytest.mark.parametrize(
    ("child", "added"),
    [
        (("revise", "last", "Prices double", "-s", "notes.md"), ["Prices", "double"]),
        (("prd", "Export invoices", "--from", "last", "-s", "notes.md"), ["Export", "invoices"]),
        (("overrule", "last", "O1", "--reason", "Agreed."), []),
    ],
)
def test_a_child_inherits_them_and_splits_only_what_is_new(moot, endpoint, monkeypatch, child, added):
    parent = moot(*DECIDE).json
    split_with(monkeypatch, "words")
    endpoint.on("reviewer", "review", NOTHING)
    assert quotes_in(parent).items() <= quotes_in(moot(*child, "--json").json).items()
    assert list(passages_of("last").values()) == [*PASSAGES.values(), *added]


def test_a_source_that_arrives_during_the_run_keeps_them_too(tmp_path, monkeypatch):
    page = Source(name="page", text="It rains.\n\nIt pours.\n")
    run = stored(tmp_path, [spoke("researcher", "search", sources=[page])])
    split_with(monkeypatch, "words")
    assert [fact.quote for fact in Library(run.turns()[0].sources).passages()] == ["It rains.", "It pours."]


@pytest.mark.parametrize("spans", [[0, 5], [0, 5, 7], [0, 5, -1]])
def test_damaged_spans_are_reported(tmp_path, spans):
    run = stored(tmp_path, inputs=make_inputs())
    fields = json.loads((run.path / "inputs.json").read_bytes())
    fields["sources"][0]["passages"]["spans"] = spans
    (run.path / "inputs.json").write_text(json.dumps(fields))
    with pytest.raises(InputError, match=r"damaged.*inputs\.json"):
        run.inputs()
