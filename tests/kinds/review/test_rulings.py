"""A ruling or a baseline entry covers one finding."""

from pathlib import Path

import pytest

from tests.support.findings import by_id, finding

LINE = "Members borrow a tool for seven days."


@pytest.fixture(autouse=True)
def spec():
    Path("spec.md").write_text(f"# Loans\n\n{LINE}\nStaff charge a fee.\n")


def same(endpoint, finding_id, earlier):
    pair = {"id": finding_id, "earlier": earlier, "reason": "Both ask this.", "verdict": "same"}
    endpoint.on("arbiter", "match", {"pairs": [pair]}, times=1)


@pytest.mark.parametrize("target", ["DOC", "L3"])
def test_a_ruling_hides_no_other_finding_of_its_check_and_place(review, moot, target):
    lost, broken = (
        finding(target, f"A {how} tool has no outcome.", severity="blocker") for how in ("lost", "broken")
    )
    review([lost])
    moot("overrule", "last", "O1", "--reason", "Insured.")
    assert by_id(review([broken, lost]), "outcome") == {"O1": ("upheld",), "O2": ("overruled",)}
    assert review.last.code == 1
    assert by_id(review([broken]), "outcome") == {"O1": ("upheld",)}
    moot("overrule", "last", "O1", "--reason", "Rare.")
    assert by_id(review([broken, lost]), "reason") == {"O1": ("Rare.",), "O2": ("Insured.",)}


def test_the_arbiter_names_a_ruled_finding_in_other_words_and_the_ruling_can_be_taken_back(
    review, moot, endpoint
):
    review([finding("DOC", "A lost tool has no outcome.")])
    moot("overrule", "last", "O1", "--reason", "Insured.", "--outcome", "accepted_risk")
    same(endpoint, "O1", "R1")
    [found] = review([finding("L3", "What if it never comes back?")])["objections"]
    assert (found["outcome"], found["decided_by"]) == ("accepted_risk", "person")
    assert "A lost tool has no outcome." in found["reason"]
    moot("overrule", "last", "O1", "--reason", "Not insured.", "--outcome", "upheld")
    assert "lost tool" not in Path("moot/overruled.yaml").read_text()


def test_an_entry_of_the_first_release_holds_where_it_names_one_finding(review):
    Path("moot").mkdir()
    Path("moot/overruled.yaml").write_text(
        f"rulings:\n- {{check: team.gap, file: spec.md, quote: {LINE}, reason: Fine.}}\n"
    )
    narrow = finding("L3", "Wrong verb.", "borrow", "rent")
    assert by_id(review([narrow]), "outcome") == {"O1": ("overruled",)}
    assert by_id(review([narrow, finding("L3", "Which days?")]), "outcome") == {
        "O1": ("upheld",),
        "O2": ("upheld",),
    }


def test_a_baseline_excuses_a_finding_however_it_is_quoted_and_no_other(review, endpoint):
    review([finding("L3", "Wrong verb."), finding("L4", "The fee has no amount.")], "--out", "base.json")
    now = [
        finding("L3", "Wrong verb.", "borrow", "rent"),
        finding("DOC", "How much is it?"),
        finding("L4", "Which staff?"),
    ]
    same(endpoint, "O2", "B2")
    result = review(now, "--baseline", "base.json", "--fail-on", "major")
    assert by_id(result, "in_baseline") == {"O1": (True,), "O2": (True,), "O3": (False,)}
    assert review.last.code == 1


def test_a_comment_in_the_file_silences_a_reviewer_s_finding_too(review):
    Path("spec.md").write_text(f"{LINE} <!-- moot: ignore team.gap -->\nStaff charge a fee.\n")
    result = review([finding("L1", "Which days?"), finding("L2", "How much?")])
    assert by_id(result, "outcome") == {"O1": ("overruled",), "O2": ("upheld",)}


@pytest.mark.parametrize("patch", [(), ("a fee", "a set fee")])
def test_a_reworded_finding_of_the_same_check_and_line_stays_in_the_baseline(review, endpoint, patch):
    review([finding("L4", "The fee has no amount.", *patch)], "--out", "base.json")
    endpoint.on(task="match", reply={"pairs": []})
    result = review(
        [finding("L4", "How much is it?"), finding("L3", "Which days?")], "--baseline", "base.json"
    )
    assert by_id(result, "in_baseline") == {"O1": (True,), "O2": (False,)}
