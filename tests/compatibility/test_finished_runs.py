"""What release ff5042a finished opens, renders, diffs and revises, and its folder stays as it was."""

import re
from pathlib import Path

import pytest

from tests.compatibility.stored import (
    FINISHED,
    PASSAGES,
    RUNS,
    VIEWS,
    changed_files,
    lost_from,
    passages_of,
    quotes_in,
    stored_json,
)
from tests.support.scripts import NOTHING

EDIT = "A member cancels a reservation from the confirmation message."
KINDS = ["decision", "prd", "document", "review"]
REVIEWS = [name for name in FINISHED if "review" in name or name == "rules-only"]


@pytest.mark.parametrize("name", FINISHED)
def test_it_opens_with_every_field_and_has_its_history(moot, name):
    assert lost_from(stored_json(name, "result.json"), moot("show", RUNS[name], "--json").json) == []
    for view in (["trace"], ["trace", "--audit"], ["diff"]):
        shown = moot(*view, RUNS[name])
        assert (shown.code, RUNS[name] in shown.stdout) == (0, True), shown.stderr
    assert changed_files() == []


@pytest.mark.parametrize("name", [*KINDS, *(f"small-{kind}" for kind in KINDS), "chinese", "prd-revised"])
def test_it_renders_in_every_format(moot, name):
    result = stored_json(name, "result.json")
    texts = ["out.md", "out.html", "out.json"]
    others = ["out.docx", *{"review": ["out.sarif"], "prd": ["out.csv"]}.get(result["kind"], [])]
    shown = moot("show", RUNS[name], *(f"--out={file}" for file in texts + others))
    assert shown.code == 0, shown.stderr
    assert all(Path(file).stat().st_size > 100 for file in others)
    ids = [objection["id"] for objection in result["objections"] if objection["outcome"] == "upheld"]
    for file in texts:
        text = Path(file).read_text(encoding="utf-8")
        assert all(word in text for word in [RUNS[name], *ids]), file


@pytest.mark.parametrize("name", [name for name in FINISHED if name not in REVIEWS])
def test_it_is_revised_with_the_same_quotes_under_the_same_ids(moot, endpoint, name):
    endpoint.on("reviewer", "review", NOTHING)
    child = moot("revise", RUNS[name], "Costs have doubled", "--base-url", endpoint.url, "--json").json
    assert (child["status"], child["parent_run_id"]) == ("complete", RUNS[name]), child["error"]
    assert quotes_in(stored_json(name, "result.json")).items() <= quotes_in(child).items()
    assert passages_of(RUNS[name]).items() < passages_of(child["run_id"]).items()
    compared = moot("diff", RUNS[name], child["run_id"], "--json").json
    assert compared["brief"]["after"]["changes"][-1] == "Costs have doubled"
    assert changed_files() == []


@pytest.mark.parametrize(
    "name", [name for name in FINISHED if stored_json(name, "result.json")["objections"]]
)
def test_it_is_overruled_and_keeps_the_rest(moot, endpoint, name):
    before = stored_json(name, "result.json")
    last = before["objections"][-1]["id"]
    child = moot("overrule", RUNS[name], last, "--reason", "We accept it.", "--json").json
    assert (child["objections"][-1]["outcome"], child["objections"][-1]["decided_by"]) == (
        "overruled",
        "person",
    )
    assert quotes_in(child) == quotes_in(before)
    for product in ("decision", "prd", "document"):
        lost = lost_from(before[product], child[product])
        assert [path for path in lost if not path.endswith((".status", ".flagged"))] == []
    assert (endpoint.requests, changed_files()) == ([], [])


def test_a_prd_is_bound_by_an_old_decision(moot, endpoint):
    endpoint.on("reviewer", "review", NOTHING)
    result = moot("prd", "Export invoices", "--from", RUNS["interactive"], "--json").json
    assert quotes_in(stored_json("interactive", "result.json")).items() <= quotes_in(result).items()
    assert PASSAGES["interactive"].items() < passages_of(result["run_id"]).items()


def test_an_unchanged_source_is_not_added_twice(moot, endpoint):
    arguments = ("-s", "sources/notes.md", "--base-url", endpoint.url, "--json")
    child = moot("revise", RUNS["decision"], *arguments).json
    assert passages_of(child["run_id"]) == passages_of(RUNS["decision"])


@pytest.mark.parametrize("file", ["prd.md", "prd.docx", "document.md", "document.docx"])
def test_an_edited_export_is_taken_in(moot, endpoint, file):
    kind = Path(file).stem
    endpoint.on("reviewer", "review", NOTHING)
    child = moot(
        "revise", RUNS[kind], "--edited", f"edited/{file}", "--base-url", endpoint.url, "--json"
    ).json
    [change] = child["changes"]
    assert EDIT in change["after"]["statement" if kind == "prd" else "body"]


@pytest.mark.parametrize("view", [name for name in VIEWS if name != "schema"])
def test_a_view_keeps_every_field_and_value(moot, view):
    old, new = VIEWS[view]["output"], moot(*VIEWS[view]["arguments"]).json
    # Where the folder stands, and the wording of the audit, are free to change.
    assert [path for path in lost_from(old, new) if not re.search(r"\.(path|message)$", path)] == []
    assert view != "runs" or all(entry["path"].endswith(entry["run_id"]) for entry in new)


def fields_of(schema, node, path="", seen=()):
    if (ref := node.get("$ref")) and ref not in seen:
        yield from fields_of(schema, schema["$defs"][ref.rpartition("/")[2]], path, (*seen, ref))
    for inner in [*node.get("anyOf", []), *([node["items"]] if "items" in node else [])]:
        yield from fields_of(schema, inner, path, seen)
    yield from (f"{path}={value}" for value in node.get("enum", []) if path != ".kind")
    for name, inner in node.get("properties", {}).items():
        yield f"{path}.{name}"
        yield from fields_of(schema, inner, f"{path}.{name}", seen)


def test_the_schema_keeps_every_field_and_choice(moot):
    old, new = (set(fields_of(schema, schema)) for schema in (VIEWS["schema"]["output"], moot("schema").json))
    assert ".prd.requirements.priority=P0" in old
    assert old - new == set()
