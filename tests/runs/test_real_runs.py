"""Faults planted in the model's replies, and found again in the record of the real group chat."""

from pathlib import Path

import pytest

DECIDE = ("decide", "Buy or build the export?", "--option", "Buy", "--option", "Build", "-s", "notes.md")


@pytest.fixture(autouse=True)
def notes(isolated):
    Path("notes.md").write_text("A licence costs $4,000 a year.\n\nBuilding takes six weeks.\n")


def audited(moot, *arguments):
    assert moot(*arguments).code == 0
    report, events = (
        moot("trace", "last", "--audit", "--json").json,
        moot("trace", "last", "--json").json["events"],
    )
    return [
        (item["kind"], item["role"], events[item["event"] - 1]["content"]["turn"]["action"], item["subject"])
        for question in ("lost", "unsupported", "idle")
        for item in report[question]
    ]


@pytest.mark.parametrize("job", [DECIDE, ("write", "article", "Caching")])
def test_a_sound_run_passes_the_audit(moot, job):
    assert audited(moot, *job) == []


def test_an_invented_figure_is_traced_and_agrees_with_the_result(moot, endpoint):
    endpoint.on("arbiter", "decide", {"rationale": "Buying costs $4000, saves 6 weeks and lifts sales 18%."})
    assert audited(moot, *DECIDE) == [("unsourced_figure", "arbiter", "decide", "18%")]
    assert moot("show", "last", "--json").json["unsourced_figures"] == [
        {"figure": "18%", "where": "rationale"}
    ]


def test_a_silent_reviewer_is_named(moot, endpoint):
    endpoint.on("reviewer", "review", {"objections": []})
    assert audited(moot, *DECIDE) == [("never_objects", "reviewer", "review", "review")]


def test_a_fact_that_the_writer_ignored_is_named(moot, endpoint):
    endpoint.on("researcher", "research", lambda seen: {"facts": seen.choices("facts")})
    [(kind, role, action, _)] = audited(moot, *DECIDE)
    assert (kind, role, action) == ("fact_unused", "writer", "draft")


def test_a_must_have_that_no_author_covered_is_named(moot):
    found = audited(moot, "prd", "Export invoices", "--must", "Works offline", "--must", "Keeps totals")
    assert ("must_uncovered", "writer", "write", "Keeps totals") in found
    assert "Works offline" not in [subject for *_, subject in found]


def test_the_diff_of_a_revision_is_what_its_result_says_changed(moot):
    parent = moot("prd", "Export invoices", "--json").json["run_id"]
    changes = moot("revise", "last", "Also offer XLSX", "--json").json["changes"]
    found = moot("diff", parent, "last", "--json").json
    assert [patch for patch in found["changes"] if patch["element"] != "summary"] == changes != []
    assert found["brief"]["after"]["changes"] == ["Also offer XLSX"]
