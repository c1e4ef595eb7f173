"""Whole debates under the small profile, with the model's few answers scripted."""

import json
import re
from pathlib import Path

import pytest

from tests.support.endpoint import http_error

SAMPLES = Path(__file__).parents[2] / "samples"
RISK = {
    "risk": "The plan may cost more than hoped.",
    "mitigation": "Review the spending weekly.",
    "likelihood": "low",
    "impact": "medium",
}


@pytest.fixture
def decide(moot, endpoint):
    Path("moot.toml").write_text('[profiles."custom:scripted"]\nsmall = true\n')
    endpoint.on(task="weigh", reply={"answer": "Unicorns guarantee a splendid outcome."})
    endpoint.on(task="risk", reply=RISK)
    endpoint.on(task="about", reply=lambda seen: {"option": seen.choices("option")[0]})
    endpoint.on(task="prefer", reply=lambda seen: {"option": max(seen.choices("option"))})
    for task in ("will_it_work", "is_drawback", "rule_met"):
        endpoint.on(task=task, reply={"answer": "Nothing speaks against it, so yes."})

    def run(question, *flags, options=(), notes=None):
        if notes:
            Path("notes.md").write_text(notes)
            flags += ("-s", "notes.md")
        return moot("decide", question, *(f"--option={option}" for option in options), *flags, "--json")

    return run


@pytest.fixture
def decide_case(decide):
    def run(name, *flags, reverse=False):
        case = json.loads((SAMPLES / "cases" / name / "case.json").read_text())
        options = case["options"][:: -1 if reverse else 1]
        return case, decide(
            case["question"], "-s", SAMPLES / "cases" / name / "sources", *flags, options=options
        )

    return run


@pytest.mark.parametrize("pair", ["fair-freight", "webhook-plan", "loyalty-scope", "invoice-reader"])
@pytest.mark.parametrize(("twin", "reverse"), [("a", False), ("b", True)])
def test_the_choice_follows_the_figures(decide_case, pair, twin, reverse):
    case, outcome = decide_case(f"{pair}-{twin}", reverse=reverse)
    decision = outcome.json["decision"]
    assert decision["choice"] == case["outcome"]
    assert all(
        comparison["holds"]
        for comparison in decision["comparisons"]
        if comparison["option"] == case["outcome"]
    )
    assert outcome.json["unsourced_figures"] == []


def test_a_broken_limit_is_an_upheld_objection_with_both_quotes(decide_case):
    result = decide_case("roof-grant-b")[1].json
    [objection] = result["objections"]
    quotes = {fact["id"]: fact["quote"] for fact in result["facts"]}
    assert objection["problem"] == "£67,900 is over the limit of £48,000."
    assert (objection["severity"], objection["outcome"]) == ("blocker", "upheld")
    assert ["£67,900" in quotes[objection["facts"][0]], "£48,000" in quotes[objection["facts"][1]]] == [
        True,
        True,
    ]
    assert "falls from £67,900 to £48,000" in result["decision"]["would_reverse"][0]


def test_a_claim_that_the_notes_do_not_make_never_reaches_the_result(decide_case):
    assert "Unicorns" not in decide_case("roof-grant-a")[1].stdout


def test_an_admitted_gap_is_not_decided(decide_case):
    decision = decide_case("second-oven")[1].json["decision"]
    assert (decision["verdict"], decision["choice"]) == ("insufficient_evidence", None)
    assert "spare capacity" in decision["missing_evidence"][0]


def test_a_rule_in_words_is_read_by_the_model(decide_case, endpoint):
    endpoint.on(task="rule_met", reply={"answer": "Dallas is not in the European Union, so no."})
    decision = decide_case("survey-host-b")[1].json["decision"]
    assert (decision["choice"], decision["confidence"]) == ("Our own server", "low")
    assert "Dallas is not in the European Union." in decision["rationale"]


def test_the_model_says_which_figure_is_the_need_when_the_words_do_not(decide, endpoint):
    def minds_a_tall_lorry(seen):
        is_huge = re.search(r"The lorry is \d\d", seen.prompt)
        return {"answer": f"That is how it looks, so {'no' if is_huge else 'yes'}."}

    endpoint.on(task="will_it_work", reply=minds_a_tall_lorry)
    notes = "The bridge for the lorry is 3.8 m high.\n\nThe lorry is 4.2 m high.\n"
    decision = decide(
        "Which way does the lorry go?", options=["Under the bridge", "By ferry"], notes=notes
    ).json["decision"]
    assert decision["comparisons"][0]["statement"] == "4.2 m is over the limit of 3.8 m."
    assert decision["choice"] == "By ferry"


VENDORS = "Acme costs $900 and takes 9 weeks.\n\nBolt costs $2,700 and takes 3 weeks.\n"


def test_a_must_with_a_figure_is_marked_by_code(decide):
    decision = decide(
        "Who?", "--must", "Done within 1 month", "--must", "Insured", options=["Acme", "Bolt"], notes=VENDORS
    ).json["decision"]
    assert [[mark["status"] for mark in case["musts"]] for case in decision["cases"]] == [
        ["fail", "unknown"],
        ["pass", "unknown"],
    ]
    assert decision["choice"] == "Bolt"
    assert "Insured" in decision["conditions"][0]


def test_no_option_qualifies(decide):
    decision = decide("Who?", "--must", "Costs under $500", options=["Acme", "Bolt"], notes=VENDORS).json[
        "decision"
    ]
    assert decision["verdict"] == "none_qualifies"


@pytest.mark.parametrize(
    ("weights", "choice"), [(("cost=5", "style=1"), "Acme"), (("cost=1", "style=5"), "Bolt")]
)
def test_the_criteria_choose_among_options_that_pass(decide, weights, choice):
    flags = [f"--criterion={weight}" for weight in weights]
    assert (
        decide("Who?", *flags, options=["Acme", "Bolt"], notes=VENDORS).json["decision"]["choice"] == choice
    )


def test_a_preference_that_follows_the_order_is_reported(decide, endpoint):
    endpoint.on(task="prefer", reply=lambda seen: {"option": seen.choices("option")[0]})
    decision = decide("Tea or coffee?", options=["Tea", "Coffee"]).json["decision"]
    assert (decision["order_stable"], decision["confidence"]) == (False, "low")


def test_options_are_listed_when_none_is_given(decide, endpoint):
    endpoint.on(task="options", reply={"options": ["Hire Acme", "Hire Bolt"]})
    assert decide("Acme or Bolt?", notes=VENDORS).json["decision"]["options"] == ["Hire Acme", "Hire Bolt"]


def test_code_writes_chinese_for_a_chinese_brief(decide):
    decision = decide("选哪家供应商？", options=["甲方案", "乙方案"], notes="甲方案比较便宜。\n").json[
        "decision"
    ]
    assert "模型的倾向" in decision["rationale"]
    assert not any(character.isascii() and character.isalpha() for character in decision["dissent"])


@pytest.mark.parametrize("silence", ["not JSON", http_error(500)])
def test_a_silent_reviewer_is_not_approval(decide_case, endpoint, silence):
    endpoint.on("reviewer", reply=silence)
    outcome = decide_case("roof-grant-a")[1]
    assert (outcome.code, outcome.json["status"]) == (3, "incomplete")


def test_a_whole_debate_on_the_135m_model(moot, monkeypatch):
    monkeypatch.delenv("MOOT_BASE_URL")
    result = moot(
        "decide", "--brief", SAMPLES / "scope" / "brief.yaml", "-m", "embedded:smollm2-135m", "--json"
    ).json
    assert result["status"] == "complete"
    assert result["usage"]["completion_tokens"] > 0
    assert result["decision"]["choice"] == "Leave single sign-on for the June release"
    assert "open" not in {objection["outcome"] for objection in result["objections"]}
    for fact in result["facts"]:
        if fact["source"] != "brief":
            lines = Path(fact["source"]).read_text().split("\n")[fact["line_start"] - 1 : fact["line_end"]]
            assert fact["quote"] in "\n".join(lines)


def test_a_revised_figure_replaces_the_old_one(decide, moot):
    sources = SAMPLES / "scope" / "sources"
    first = decide("Single sign-on in March or June?", "-s", sources, options=["March", "June"]).json
    revised = moot("revise", "last", "The team now has 8 weeks left before the March freeze.", "--json").json
    assert (first["decision"]["choice"], revised["decision"]["choice"]) == ("June", "March")
    assert [o["outcome"] for o in revised["objections"] if o["severity"] == "blocker"] == ["overruled"]
