import json
import re
from pathlib import Path

import pytest

from tests.support.endpoint import Endpoint
from tests.support.scripts import contesting, judging, raising

# By problem: its grade, the problem that it repeats, and its gaps.
MARKS = {
    "Nobody approves.": ("serious", None, ["G1"]),
    "No currency.": ("serious", None, ["G2"]),
    "No approver.": ("useful", "Nobody approves.", ["G1"]),
    "Add a logo.": ("noise", None, ["G3"]),
}


def judge(seen):
    ids = {problem: key for key, problem in re.findall(r"^(N\d+) \(.*\) (.+)$", seen.text, re.MULTILINE)}
    return {
        "findings": [
            {"id": ids[problem], "same_as": ids.get(same), "gaps": gaps, "grade": grade}
            for problem, (grade, same, gaps) in MARKS.items()
        ]
    }


@pytest.fixture(autouse=True)
def specs(endpoint):
    Path("specs").mkdir()
    Path("specs/refunds.md").write_text("# Refunds\n\nA refund is paid within 5 days.\n")
    plain = [{"where": "Refunds", "problem": problem} for problem in ("No approver.", "Add a logo.")]
    Path("specs/refunds.one-call.json").write_text(json.dumps(plain))
    Path("specs/refunds.gaps.csv").write_text(
        "\ufeffLabel; issue\r\nA;Approval\r\nB;Currency\r\nC;Brand\r\nTotal;\r\n"
    )
    raised = ({"target": "L3", "problem": p} for p in ("Nobody approves.", "No currency.", "Wrong."))
    endpoint.on("reviewer", "review", raising(*raised))
    endpoint.on("writer", "defend", contesting())
    endpoint.on("arbiter", "rule", judging(cut=["O3"]))
    endpoint.on(task="one_call", reply={"findings": plain})
    endpoint.on(task="judge", reply=judge)


def counts(score):
    return [(count["hits"], count["of"]) for count in score["marks"].values()]


def test_both_lists_are_judged_together_and_blind(moot, endpoint):
    totals = moot("bench", "specs", "--json").json["totals"]
    assert counts(totals["moot"]) == [(2, 3), (2, 2), (0, 2), (2, 2)]
    assert counts(totals["one_call"]) == [(1, 3), (1, 2), (1, 2), (0, 2)]
    [judged] = endpoint.asked(task="judge")
    assert "moot" not in judged.text.lower() and not endpoint.asked(task="one_call")
    paid = len(endpoint.requests)
    assert "2/3 67%" in moot("bench", "specs").stdout and len(endpoint.requests) == paid


def test_a_lone_document_is_reviewed_now_and_judged_later_elsewhere(moot, endpoint):
    for companion in Path("specs").glob("refunds.*.*"):
        companion.unlink()
    command = ("bench", "specs/refunds.md", "--reviews", "--json")
    unjudged = moot(*command, "--no-judge").json["totals"]["one_call"]
    assert (unjudged["findings"], unjudged["marks"]) == (2, None) and unjudged["tokens"] > 0
    paid = len(endpoint.requests)
    with Endpoint() as other:
        other.on(task="judge", reply=judge)
        report = moot(*command, "--judge-model", "custom:other", "--judge-base-url", other.url).json
    assert (report["judge"], len(other.requests), len(endpoint.requests)) == ("custom:other", 1, paid)
    assert counts(report["totals"]["one_call"])[:2] == [(0, 0), (1, 2)]


def test_a_judge_who_skips_a_finding_gives_no_figures(moot, endpoint):
    endpoint.on(task="judge", reply=lambda seen: {"findings": judge(seen)["findings"][:1] * 4}, times=3)
    assert moot("bench", "specs").code == 3
    assert moot("bench", "specs").code == 0


@pytest.mark.parametrize("name", ["refunds.gaps.csv", "refunds.one-call.json"])
def test_an_unusable_companion_is_named_before_any_call(moot, endpoint, name):
    Path("specs", name).write_text("what;why\n")
    ran = moot("bench", "specs")
    assert (ran.code, endpoint.requests) == (2, []) and name in ran.stderr
