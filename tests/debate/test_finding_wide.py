"""A review finds wide, and then cuts."""

import json
from pathlib import Path

import pytest

from tests.support.endpoint import Wire
from tests.support.scripts import NOTHING, contesting, judging, raising

SPEC = """# Refunds

A refund is paid within 5 days, in at most 3 instalments.

A clerk approves a refund, and a clerk pays it.

A refund is paid within 10 days.
"""


@pytest.fixture(autouse=True)
def spec(endpoint):
    Path("spec.md").write_text(SPEC)
    endpoint.on("writer", "defend", contesting())
    endpoint.on("arbiter", "rule", judging())


def review(moot, *flags):
    result = moot("review", "spec.md", "--json", *flags).json
    return result, [o for o in result["objections"] if o["raised_by"] == "reviewer"]


def gap(number, **fields):
    return {"target": "DOC", "check": "open.omission", "problem": f"No limit on form {number}.", **fields}


def test_seventy_findings_in_one_place_take_three_calls_and_all_stand(moot, endpoint):
    endpoint.on("reviewer", "review", raising(*map(gap, range(70))))
    result, found = review(moot)
    assert (
        len(found) == 70 and {o["outcome"] for o in found} == {"upheld"} and all(o["reason"] for o in found)
    )
    assert [seen.task for seen in endpoint.requests] == ["review", "defend", "rule"]
    assert endpoint.requests[0].max_tokens >= 16_000 and result["rounds"] == 1


def test_the_arbiter_cuts_regrades_and_ranks(moot, endpoint):
    endpoint.on("reviewer", "review", raising(*map(gap, range(5))))
    endpoint.on("writer", "defend", contesting("O2"))
    verdict = judging(cut=["O2"], regraded={"O1": "minor"}, ranked=["O4", "O2", "O3", "O4", "O1"])
    endpoint.on("arbiter", "rule", verdict | {"strengths": ["The deadline is a number."]})
    result, found = review(moot)
    assert [(o["outcome"], o["severity"], o["rank"]) for o in found] == [
        ("upheld", "minor", 3),
        ("overruled", "major", None),
        ("upheld", "major", 2),
        ("upheld", "major", 1),
        ("upheld", "major", None),
    ]
    assert result["review"]["fixes"] == ["O4", "O3", "O5", "O1"] and result["rounds"] == 1
    assert result["review"]["strengths"] == ["The deadline is a number."]
    assert "The text already says so." in endpoint.asked("arbiter")[0].prompt


def test_only_a_disputed_blocker_buys_another_round(moot, endpoint):
    endpoint.on("reviewer", "review", raising(gap(1, severity="blocker")))
    endpoint.on("writer", "defend", contesting("O1"))
    result, [found] = review(moot)
    assert (result["rounds"], found["outcome"]) == (2, "withdrawn")


@pytest.mark.parametrize(("related", "kept"), [([], 0), (["L5"], 1)])
def test_what_a_blank_holds_up_elsewhere_is_no_repeat_of_the_rule(moot, endpoint, related, kept):
    Path("spec.md").write_text(f"{SPEC}\nThe clerk's limit is TBD.\n")
    blank = gap(1, target="L9", related=related, check="core.placeholder")
    endpoint.on("reviewer", "review", raising(blank))
    result, found = review(moot)
    assert (len(found), len(result["objections"])) == (kept, kept + 1)


def test_minor_findings_go_straight_to_the_arbiter_and_leave_it_ready(moot, endpoint):
    endpoint.on("reviewer", "review", raising(gap(1, severity="minor")))
    result, [found] = review(moot)
    assert (result["review"]["verdict"], found["outcome"], endpoint.asked("writer")) == (
        "ready",
        "upheld",
        [],
    )


def test_merging_keeps_every_place_and_particular(moot, endpoint):
    def reader(seen):
        if "security" in seen.choices("objections", "check")[0]:
            return raising(gap(2, target="L5", severity="blocker"), gap(3, target="L7"), gap(4, target="L3"))(
                seen
            )
        return raising(gap(1, target="L3"))(seen)

    endpoint.on("reviewer", "review", reader)
    endpoint.on("reviewer", "merge", {"groups": [{"keep": "OB1", "same": ["OB2"], "adds": ["OB3"]}]})
    _, [merged, apart] = review(moot, "-c", "security")
    assert (merged["line"], sorted(merged["related_lines"]), merged["severity"]) == (3, [5, 7], "blocker")
    assert merged["problem"] == "No limit on form 1. Another reader: No limit on form 3."
    assert apart["problem"] == "No limit on form 4."


@pytest.mark.parametrize(
    ("target", "old", "new", "kept"),
    [
        ("L7", "10 days", "5 days", True),
        ("L3", ", in at most 3 instalments", "", True),
        ("L7", "", "5 days", False),
        ("L7", "10 days", "14 days", False),
        ("L7", "10 days", "thirty days", False),
        ("L7", "10 days", "3 days", False),
        ("L7", "10 days", "the time in section 9", False),
        ("L7", "ten days", "5 days", False),
        ("L7", "10 days", "10 days", False),
        ("L5", "clerk", "manager", False),
        ("DOC", "file", "text", False),
    ],
)
def test_a_patch_replaces_one_exact_quote_and_invents_no_number(moot, endpoint, target, old, new, kept):
    endpoint.on("reviewer", "review", raising(gap(1, target=target, patch={"old": old, "new": new})))
    _, [found] = review(moot)
    whole = found["line"] and SPEC.split("\n")[found["line"] - 1]
    assert (found["quote"], found["patch"]) == ((old, new) if kept else (whole, None))
    assert len(endpoint.asked("reviewer")) == 1


def test_a_number_from_the_sources_may_be_patched_in(moot, endpoint):
    Path("law.md").write_text("The law allows 14 days.\n")
    endpoint.on(
        "reviewer", "review", raising(gap(1, target="L7", patch={"old": "10 days", "new": "14 days"}))
    )
    assert review(moot, "-s", "law.md")[1][0]["patch"] == "14 days"


def test_a_fix_that_needs_a_fact_is_a_question(moot, endpoint):
    endpoint.on("reviewer", "review", raising(gap(1, suggestion="Who may refuse?", asks=True), gap(2)))
    assert [o["question"] for o in review(moot)[1]] == ["Who may refuse?", None]


def test_a_reply_that_is_cut_off_is_kept_and_continued(moot, endpoint):
    def cut_off(seen):
        return Wire(content=json.dumps(raising(gap(1), gap(2), gap(3))(seen))[:-60], finish_reason="length")

    endpoint.on("reviewer", "review", raising(gap(4)))
    endpoint.on("reviewer", "review", cut_off, times=1)
    _, found = review(moot)
    assert [o["problem"] for o in found] == [gap(number)["problem"] for number in (1, 2, 4)]
    assert gap(2)["problem"] in endpoint.asked("reviewer")[1].prompt


def test_each_reader_of_a_long_document_sees_it_whole_and_has_its_own_lines(moot, endpoint):
    lines = [f"A clerk at counter {n} stamps the form before the customer leaves." for n in range(900)]
    Path("spec.md").write_text("\n".join(lines))
    endpoint.on("reviewer", "review", NOTHING)
    review(moot)
    assert all(lines[0] in seen.prompt and lines[-1] in seen.prompt for seen in endpoint.requests)
    parts = [seen.choices("objections", "target") for seen in endpoint.requests if "Your part" in seen.prompt]
    assert len(endpoint.requests) - 1 == len(parts) > 2
    assert sorted(line for part in parts for line in part if line != "DOC") == sorted(
        f"L{n}" for n in range(1, 901)
    )
