import itertools
import json
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.scripts import NOTHING, REPO, contesting, judging, raising

SPEC = """# Refunds

## Requirements

A refund is paid within 5 days.

The refund limit is TBD.

A refund is paid within 10 days.
"""
CONTRADICTION = {"target": "L9", "related": ["L5"], "check": "core.contradiction"}


@pytest.fixture(autouse=True)
def spec(endpoint):
    Path("spec.md").write_text(SPEC)
    endpoint.on("reviewer", "review", NOTHING)
    endpoint.on("writer", "defend", contesting())
    endpoint.on("arbiter", "rule", judging())


def findings(result, **wanted):
    return [o for o in result["objections"] if all(o[key] == value for key, value in wanted.items())]


def test_a_finding_has_its_line_and_quote_and_the_file_is_untouched(moot, endpoint):
    endpoint.on("reviewer", "review", raising(CONTRADICTION | {"severity": "blocker"}))
    ran = moot("review", "spec.md", "--json")
    [found] = findings(ran.json, check="core.contradiction")
    assert (found["source"], found["line"], found["quote"]) == (
        "spec.md",
        9,
        "A refund is paid within 10 days.",
    )
    assert (found["outcome"], found["severity"], found["related_lines"]) == ("upheld", "blocker", [5])
    review = ran.json["review"]
    assert (ran.code, review["verdict"], review["score"], review["fixes"][0]) == (
        1,
        "not_ready",
        5,
        found["id"],
    )
    assert ran.json["rounds"] == 1 and Path("spec.md").read_text() == SPEC
    assert moot("review", "spec.md", "--fail-on", "never").code == 0


def test_a_rule_s_finding_cannot_be_cut_and_is_not_raised_twice(moot, endpoint):
    endpoint.on("reviewer", "review", raising({"target": "L7", "check": "core.placeholder"}))
    [found] = findings(moot("review", "spec.md", "--json").json, line=7)
    assert (found["outcome"], found["decided_by"]) == ("upheld", "code")
    assert all(found["id"] not in seen.choices("cut", "id") for seen in endpoint.asked("arbiter"))


def test_the_arbiter_sees_a_rule_s_finding_at_the_place_that_it_rules_on(moot, endpoint):
    endpoint.on("reviewer", "review", raising({"target": "L7", "check": "core.undefined-state"}))
    moot("review", "spec.md")
    assert "O1 major L7" in endpoint.asked("arbiter", "rule")[0].prompt


def test_rules_only_calls_no_model_and_loads_no_autogen(moot, endpoint):
    ran = moot("review", "spec.md", "--rules-only", "--fail-on", "major", "--json")
    assert (ran.code, ran.json["stop_reason"], ran.json["models"], endpoint.requests) == (
        1,
        "no_debate",
        {},
        [],
    )
    probe = "import sys, engine; engine.review('spec.md', rules_only=True); print('openai' in sys.modules)"
    assert (
        subprocess.check_output(
            [sys.executable, "-c", f"import sys; sys.path.insert(0, {str(REPO)!r}); {probe}"]
        ).strip()
        == b"False"
    )


def test_a_baseline_excuses_old_findings_wherever_they_move_but_not_new_ones(moot):
    review = ("review", "./spec.md", "--rules-only", "--fail-on", "major", "--baseline", "base.json")
    moot("review", "spec.md", "--rules-only", "--out", "base.json")
    Path("spec.md").write_text(SPEC.replace("## Req", "An introduction.\n\n## Req"))
    assert moot(*review).code == 0
    Path("spec.md").write_text(SPEC + "\nThe refund limit is TBD.\n")
    assert moot(*review).code == 1
    Path("base.json").write_text("{}")
    assert moot(*review).code == 2


def test_a_person_s_ruling_makes_a_child_run_and_holds_in_later_reviews(moot, endpoint):
    endpoint.on("reviewer", "review", raising(CONTRADICTION | {"severity": "blocker"}))
    first = moot("review", "spec.md", "--json").json
    saved = Path(".moot/runs", first["run_id"], "result.json").read_bytes()
    [found] = findings(first, line=9)
    child = moot("overrule", "last", found["id"].lower(), "--reason", "Cards: 5. Cheques: 10.", "--json").json
    assert (child["parent_run_id"], child["usage"]["calls"], child["review"]["score"]) == (
        first["run_id"],
        0,
        9,
    )
    assert Path(".moot/runs", first["run_id"], "result.json").read_bytes() == saved
    again = moot("review", "spec.md", "--json")
    [settled] = findings(again.json, line=9)
    assert (again.code, settled["decided_by"], settled["reason"]) == (0, "person", "Cards: 5. Cheques: 10.")
    assert len(endpoint.asked("writer")) == 1
    moot("overrule", "last", settled["id"], "--reason", "It does matter.", "--outcome", "upheld")
    assert moot("review", "spec.md").code == 1


def test_a_panel_reviews_at_once_and_its_duplicates_are_merged(moot, endpoint):
    endpoint.delay = 0.25
    endpoint.on("reviewer", "review", raising({"target": "L5", "problem": "Nobody approves a refund."}))
    result = moot("review", "spec.md", "-c", "security", "-c", "privacy", "--json").json
    packs = {seen.choices("objections", "check")[0].split(".")[0] for seen in endpoint.asked("reviewer")}
    assert packs == {"core", "security", "privacy"} and endpoint.peak_in_flight == 3
    assert len(findings(result, line=5)) == 1


def test_votes_keep_what_a_majority_raises(moot, endpoint):
    lone, mirrored = (
        {"target": "L5", "check": "core.vague-term"},
        {**CONTRADICTION, "target": "L5", "related": ["L9"]},
    )
    ballots = itertools.cycle([raising(CONTRADICTION), raising(lone), raising(mirrored)])
    endpoint.on("reviewer", "review", lambda seen: next(ballots)(seen))
    result = moot("review", "spec.md", "--votes", 3, "--json").json
    assert [o["check"] for o in findings(result, raised_by="reviewer")] == ["core.contradiction"]


def test_a_document_beyond_the_context_is_covered_whole_and_once_across(moot, endpoint):
    lines = [
        f"Rule {n}: a clerk at counter {n} stamps form {n * 7} before the customer leaves."
        for n in range(900)
    ]
    Path("long.md").write_text("\n".join(lines))
    result = moot("review", "long.md", "--context-tokens", 36_000, "--json").json
    parts = [seen.prompt for seen in endpoint.asked("reviewer") if "You see one part" in seen.prompt]
    [across] = [seen for seen in endpoint.asked("reviewer") if "You look across it" in seen.prompt]
    assert len(parts) > 1 and all(any(line in part for part in parts) for line in lines)
    assert "core.contradiction" in across.choices("objections", "check")
    assert "Rule 899:" in across.prompt and any("abridged" in warning for warning in result["warnings"])


def test_a_long_document_is_parted_between_its_sections(moot, endpoint):
    body = "".join(
        f"A clerk at counter {n} stamps the form before the customer leaves.\n" for n in range(200)
    )
    Path("long.md").write_text("".join(f"## Branch {n}\n\n{body}\n" for n in range(5)))
    moot("review", "long.md", "--context-tokens", 36_000)
    parts = [seen.prompt for seen in endpoint.asked("reviewer") if "You see one part" in seen.prompt]
    assert len(parts) > 1 and all(part.count("counter") == 200 * part.count("## Branch") for part in parts)


def test_several_files_and_no_file_as_its_own_evidence(moot, endpoint):
    Path("other.md").write_text("# Other\n\nA refund is never paid.\n")
    Path("policy.md").write_text("The law allows 14 days.\n")
    endpoint.on("reviewer", "review", raising({"target": "D2L3"}))
    result = moot("review", "spec.md", "other.md", "-s", ".", "--json").json
    [found] = findings(result, raised_by="reviewer")
    assert (found["source"], found["line"], found["outcome"]) == ("other.md", 3, "upheld")
    assert {Path(fact["source"]).name for fact in result["facts"]} == {"policy.md"}


def test_a_silent_arbiter_leaves_a_review_incomplete(moot, endpoint):
    endpoint.on("reviewer", "review", raising(CONTRADICTION))
    endpoint.on("arbiter", reply=" ")
    ran = moot("review", "spec.md", "--json")
    assert (ran.code, ran.json["status"]) == (3, "incomplete")


@pytest.mark.parametrize("mode", ["pipeline", "single"])
def test_other_modes_settle_every_finding(moot, endpoint, mode):
    endpoint.on("reviewer", "review", raising(CONTRADICTION))
    assert {o["outcome"] for o in moot("review", "spec.md", "--mode", mode, "--json").json["objections"]} == {
        "upheld"
    }


def test_a_ruling_on_one_gap_does_not_excuse_a_graver_one(moot, endpoint):
    gap = {"target": "DOC", "check": "core.missing-exception-flow"}
    endpoint.on("reviewer", "review", raising(gap))
    [found] = findings(moot("review", "spec.md", "--json").json, raised_by="reviewer")
    moot("overrule", "last", found["id"], "--reason", "Payments are out of scope")
    assert moot("review", Path("spec.md").resolve()).code == 0
    endpoint.on("reviewer", "review", raising(gap | {"severity": "blocker"}))
    assert moot("review", "spec.md").code == 1


def test_a_pasted_image_is_left_out_and_a_huge_line_is_cut_into_targets(moot, endpoint):
    sentences = " ".join(f"Clerk {n} stamps the form." for n in range(400))
    Path("spec.md").write_text(f"![logo](data:image/png;base64,{'QUJD' * 100_000})\n{sentences}\n")
    endpoint.on("reviewer", "review", raising({"target": "L2.2"}))
    [found] = findings(moot("review", "spec.md", "./spec.md", "--json").json, raised_by="reviewer")
    assert found["line"] == 2 and found["quote"] in sentences and not found["quote"].startswith("Clerk 0 ")
    assert "QUJD" not in endpoint.requests[0].prompt and "Clerk 399 " in endpoint.requests[0].prompt


def test_a_contradiction_across_files_names_both_places_in_every_format(moot, endpoint):
    Path("other.md").write_text("# Other\n\nA refund is never paid.\n")
    endpoint.on("reviewer", "review", raising({**CONTRADICTION, "target": "D1L9", "related": ["D2L3"]}))
    outs = [part for suffix in ("md", "html", "csv", "sarif") for part in ("--out", f"out.{suffix}")]
    [found] = findings(moot("review", "spec.md", "other.md", "--json", *outs).json, raised_by="reviewer")
    assert found["mentions"] == [{"source": "other.md", "line": 3, "quote": "A refund is never paid."}]
    assert found["related_lines"] == []
    assert all("other.md:3" in Path(f"out.{suffix}").read_text() for suffix in ("md", "html", "csv"))
    results = json.loads(Path("out.sarif").read_text())["runs"][0]["results"]
    [[related]] = [result["relatedLocations"] for result in results if "relatedLocations" in result]
    assert related["physicalLocation"]["artifactLocation"]["uri"] == "other.md"


@pytest.mark.parametrize(("cut", "outcome"), [([], "upheld"), (["O1"], "overruled")])
def test_the_arbiter_may_dismiss_a_rule_s_guess(moot, endpoint, cut, outcome):
    Path("spec.md").write_text("## Requirements\n\nA refund must be fast.\n")
    endpoint.on("arbiter", "rule", judging(cut=cut))
    [found] = findings(moot("review", "spec.md", "--json").json, check="core.vague-term")
    assert (found["raised_by"], found["outcome"], found["decided_by"]) == ("code", outcome, "arbiter")


def test_a_rule_s_guess_gives_way_to_the_reviewer_s_finding(moot, endpoint):
    Path("spec.md").write_text("## Requirements\n\nA refund must be fast.\n")
    endpoint.on("reviewer", "review", raising({"target": "L3", "check": "core.vague-term"}))
    [found] = findings(moot("review", "spec.md", "--json").json, check="core.vague-term")
    assert (found["raised_by"], found["severity"]) == ("reviewer", "major")


def test_an_empty_file_among_others_is_skipped_with_a_warning(moot):
    Path("blank.md").write_text("\n")
    result = moot("review", "blank.md", "spec.md", "--rules-only", "--json").json
    assert result["review"]["files"] == ["spec.md"] and "Skipped blank.md: it is empty." in result["warnings"]
    assert moot("review", "blank.md", "--rules-only").code == 2
    assert moot("review", "gone.md", "spec.md", "--rules-only").code == 2


def test_rules_only_is_refused_where_it_would_check_nothing(moot):
    Path("tone.yaml").write_text("stance: You edit.\nchecks:\n  - {id: rude, question: Is it rude}\n")
    ran = moot("review", "spec.md", "--rules-only", "--no-default-checklist", "-c", "tone.yaml")
    assert ran.code == 2 and "would check nothing" in ran.stderr
