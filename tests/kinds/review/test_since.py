"""A review that knows the last one."""

import json
import shutil
from pathlib import Path

import pytest

import engine
from tests.compatibility.stored import RUNS, stored_json, unpack
from tests.support.endpoint import http_error
from tests.support.findings import by_id, finding
from tests.support.scripts import judging, raising

SPEC = """# Loans

Members borrow a tool for seven days.
Staff charges a fee for a late return.
A reminder goes out by mail.
TODO: name the depot.
The desk closes at dusk.
"""
FINDINGS = [
    finding("L3", "Nothing says whether the seven days include holidays."),
    finding("L4", "The verb does not agree.", "Staff charges", "Staff charge"),
    finding("DOC", "A lost tool has no outcome."),
    finding("L7", "Dusk is not a time."),
]


def edit(old, new, name="spec.md"):
    text = Path(name).read_text()
    assert old in text
    Path(name).write_text(text.replace(old, new))


@pytest.fixture
def first(review, endpoint):
    """O1 is the rule's, O2 to O5 are `FINDINGS`, and the arbiter has dismissed O5."""
    Path("spec.md").write_text(SPEC)
    endpoint.on("arbiter", "rule", judging(cut=["O5"], ranked=["O4", "O2"]), times=1)
    return review(FINDINGS, "--out", "first.json")


def test_an_unchanged_document_needs_no_model(first, review, endpoint, monkeypatch):
    monkeypatch.setenv("MOOT_MODEL", "nonesuch:model")
    Path("spec.md").write_bytes(b"\r\n\r\n" + SPEC.replace("\n", "  \r\n").encode())
    again = review([], "--since", "last")
    assert not endpoint.requests
    assert by_id(again, "line", "outcome", "history") == {
        key: (line and line + 2, outcome, "persisting")
        for key, (line, outcome) in by_id(first, "line", "outcome").items()
    }
    same = ("fixes", "verdict", "score", "scope", "resolved", "strengths")
    assert [again["review"][name] for name in same] == [first["review"][name] for name in same]


def test_fixes_and_edits_resolve_findings_and_only_changed_lines_are_read(first, review, moot, endpoint):
    moot("fix", "last", "--write")
    edit("Members borrow a tool for seven days.", "Welcome.\nA member may borrow one tool for seven days.")
    edit("TODO: name the depot.", "A lost tool is paid for.")
    edit("closes at dusk", "shuts at dusk")
    shutil.rmtree(".moot")

    def reply(seen):
        assert seen.choices("objections", "target") == ["L3", "L4", "L5", "L7", "L8"]
        assert list(seen.schema["properties"]["edited"]["properties"]) == ["O2"]
        assert seen.choices("answered", "id") == ["O4"]
        return raising(finding("L7", "It does not say who pays."))(seen) | {
            "edited": {"O2": {"reason": "Only reworded.", "verdict": "persists"}},
            "answered": [{"id": "O4", "reason": "It is paid for.", "verdict": "resolved"}],
        }

    endpoint.on("reviewer", "follow_up", reply, times=1)
    second = review([], "--since", "first.json")
    assert [seen.task for seen in endpoint.requests] == ["follow_up", "rule_on_new"]
    assert second["review"]["resolved"] == ["O1", "O3", "O4"]
    assert by_id(second, "line", "outcome", "history") == {
        "O2": (4, "upheld", "persisting"), "O5": (8, "overruled", "persisting"), "O6": (7, "upheld", "new"),
    }  # fmt: skip
    assert second["objections"][0]["quote"] == "A member may borrow one tool for seven days."
    assert "3 resolved, 1 persisting, 1 new" in moot("show", "last").stdout
    ruled = moot("overrule", "last", "O6", "--reason", "The member does.", "--json").json
    assert ruled["review"]["resolved"] == ["O1", "O3", "O4"] and "O1" not in by_id(ruled)


def test_an_id_is_not_used_again_along_a_chain(review):
    Path("spec.md").write_text(SPEC)
    review([], "--rules-only")
    edit("TODO: name", "We name")
    assert review([], "--rules-only", "--since", "last")["review"]["resolved"] == ["O1"]
    assert review([], "--rules-only", "--since", "last")["review"]["resolved"] == []
    edit("A reminder", "TODO: a reminder")
    assert by_id(review([], "--rules-only", "--since", "last"), "history") == {"O2": ("new",)}


def test_a_moved_line_is_untouched_and_a_deleted_one_is_judged(first, review, endpoint):
    line = "Members borrow a tool for seven days.\n"
    Path("spec.md").write_text(SPEC.replace(line, "") + line)
    assert by_id(review([], "--since", "last"), "line")["O2"] == (7,)
    assert not endpoint.requests
    edit(line, "")
    gone = {"edited": {"O2": {"reason": "Deleted.", "verdict": "resolved"}}, "answered": []}
    endpoint.on("reviewer", "follow_up", gone)
    assert review([], "--since", "last")["review"]["resolved"] == ["O2"]
    assert "objections" not in endpoint.requests[0].schema["properties"]


@pytest.mark.parametrize(
    ("before", "now"), [(["--rules-only"], []), ([], ["-c", "security"]), ([], ["-s", "notes.md"])]
)
def test_text_that_no_model_read_in_this_way_is_read(review, before, now):
    Path("spec.md").write_text(SPEC)
    Path("notes.md").write_text("Loans last ten days.\n")
    review([], *before)
    result = review(FINDINGS[:1], "--since", "last", *now)
    assert by_id(result, "history")["O1"] == ("persisting",)
    assert (3, "new") in by_id(result, "line", "history").values()
    assert any("all was read" in warning for warning in result["warnings"])


def test_rules_alone_do_not_resolve_a_model_s_finding(first, review, endpoint):
    edit("seven days", "seven working days")
    between = review([], "--since", "last", "--rules-only")
    assert between["review"]["resolved"] == [] and "O2" in between["warnings"][0]
    review([], "--since", "last")
    assert "O2" in endpoint.asked("reviewer", "follow_up")[0].schema["properties"]["edited"]["properties"]


def test_files_are_followed_through_reordering_renaming_and_absence(review, endpoint):
    Path("spec.md").write_text(SPEC)
    Path("desk.md").write_text("# Desk\n\nIt opens at dawn.\n")
    review([finding("D2L3", "Dawn is not a time.")], "--out", "both.json", files=["spec.md", "desk.md"])
    Path("desk.md").rename("counter.md")
    swapped = review([], "--since", "both.json", files=["counter.md", "spec.md"])
    assert by_id(swapped, "source", "target") == {"O1": ("spec.md", "D2L6"), "O2": ("counter.md", "D1L3")}
    assert not endpoint.requests
    alone = review([], "--since", "both.json")
    assert alone["review"]["resolved"] == [] and "desk.md" in alone["warnings"][0]
    wider = review([finding("D2L3", "Which dawn?")], "--since", "last", files=["spec.md", "counter.md"])
    assert endpoint.asked("reviewer", "review")[0].choices("objections", "target") == ["D2", "D2L1", "D2L3"]
    assert by_id(wider, "history") == {"O1": ("persisting",), "O3": ("new",)}


@pytest.mark.parametrize("flags", [("--mode", "single"), ("--votes", "3"), ("--mode", "pipeline")])
def test_every_mode_follows_up(first, review, flags):
    edit("seven days", "seven working days")
    result = review([], "--since", "last", *flags)
    assert result["status"] == "complete" and by_id(result, "outcome") == by_id(first, "outcome")


def test_the_first_release_s_runs_and_results_can_be_followed(moot, endpoint, tmp_path):
    unpack(tmp_path)
    old = stored_json("review", "result.json")
    result = engine.review("spec.md", since=RUNS["review"])
    assert not endpoint.requests
    raised = {o["id"]: o["line"] for o in old["objections"] if o["raised_by"] != "code"}
    assert raised and raised.items() <= {o.id: o.line for o in result.objections}.items()
    shutil.rmtree(".moot")
    Path("old.json").write_text(json.dumps(old))
    alone = moot("review", "spec.md", "--since", "old.json", "--json").json
    assert raised.items() <= {o["id"]: o["line"] for o in alone["objections"]}.items()
    assert any("does not tell what has changed" in warning for warning in alone["warnings"])


def test_what_is_not_an_earlier_review_of_these_files_is_refused(first, moot):
    Path("other.md").write_text("Something else.\n")
    Path("broken.json").write_text("{}")
    Path("part.json").write_text(json.dumps(first | {"status": "incomplete"}))
    for name, since, cause in [
        ("other.md", "last", "none of these files"), ("spec.md", "broken.json", "not the JSON result"),
        ("spec.md", "part.json", "has not finished"), ("spec.md", "absent.json", "absent.json"),
    ]:  # fmt: skip
        refused = moot("review", name, "--since", since)
        assert refused.code == 2 and cause in refused.stderr


def test_a_follow_up_that_fails_can_be_resumed(first, moot, endpoint):
    edit("seven days", "seven working days")
    endpoint.on("reviewer", "follow_up", http_error(400), times=1)
    stopped = moot(
        "review", "spec.md", "--no-default-checklist", "-c", "team.yaml", "--since", "last", "--json"
    )
    assert (stopped.code, stopped.json["review"]) == (3, None)
    assert by_id(moot("resume", "last", "--json").json, "outcome") == by_id(first, "outcome")
    assert moot("trace", "last").code == moot("diff", first["run_id"], "last").code == 0
    assert moot("show", "last", "--out", "again.html").code == 0


@pytest.mark.parametrize(("shelves", "is_excerpt"), [(3, False), (300, True)])
def test_a_small_change_to_a_long_document_is_read_against_an_excerpt(review, endpoint, shelves, is_excerpt):
    filler = "".join(f"Shelf {n} holds spades, rakes and other garden things.\n" for n in range(shelves))
    Path("spec.md").write_text(f"{SPEC}\n## Stock\n\n{filler}\n## Money\n\nA deposit is never refunded.\n")
    review([FINDINGS[0] | {"related": ["L5"]}, finding("L5", "Which address?")])
    edit("A reminder goes out by mail.", "Deposits are refunded by mail.")
    new = raising(finding("L5", "Money says otherwise.") | {"related": [f"L{shelves + 14}"]})
    still = {key: {"reason": "Still so.", "verdict": "persists"} for key in ("O2", "O3")}
    endpoint.on("reviewer", "follow_up", lambda seen: new(seen) | {"edited": still})
    assert by_id(review([], "--since", "last"), "history")["O4"] == ("new",)
    reviewer, arbiter = (seen.prompt for seen in endpoint.requests)
    assert all(text in reviewer for text in ("## Stock", "Members borrow", "A deposit is never refunded."))
    assert ("only an excerpt" in reviewer, "Shelf 2 " not in reviewer) == (is_excerpt, is_excerpt)
    assert reviewer.count('(was "') == 1 and '(was "A reminder goes out by mail.")' in reviewer
    assert "never refunded" in arbiter and "Staff charges" not in arbiter


def test_progress_counts_the_earlier_findings_and_does_not_raise_them_again(first, moot):
    progress = moot(
        "review", "spec.md", "-c", "team.yaml", "--no-default-checklist", "--since", "last"
    ).stderr
    assert "code: carried over 5 findings" in progress and "holidays" not in progress
