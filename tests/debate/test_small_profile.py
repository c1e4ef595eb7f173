"""A small model holds the same debate, in fewer words."""

from pathlib import Path

import pytest

from tests.support.scripts import NOTHING, PRD, REPO, SCOPE, for_each, raising, speakers_of

SMALL = '[profiles."custom:scripted"]\nsmall = true\ntasks_per_call = 1\n'
JOBS = [
    SCOPE,
    PRD,
    ("write", "article", "Retries", "--json"),
    ("review", REPO / "samples/review/gift-returns.md", "--json"),
]


@pytest.mark.parametrize("job", JOBS, ids=lambda job: job[0])
def test_it_takes_the_same_steps_in_fewer_tokens_and_is_called_a_trial(job, moot, endpoint):
    endpoint.on("reviewer", "review", NOTHING)
    capable = moot(*job).json
    Path("moot.toml").write_text(SMALL)
    small = moot(*job).json
    assert speakers_of(small["run_id"]) == speakers_of(capable["run_id"])
    assert small["status"] == "complete" and small["notices"][0]["code"] == "trial"
    assert small["usage"]["prompt_tokens"] < capable["usage"]["prompt_tokens"]
    assert "trial" not in [notice["code"] for notice in capable["notices"]]


def test_its_confidence_is_low_whatever_it_claims(moot, endpoint):
    Path("moot.toml").write_text(SMALL)
    endpoint.on("arbiter", "decide", {"ruling": "OPT2", "confidence": "high"})
    decision = moot(*SCOPE).json["decision"]
    assert (decision["order_stable"], decision["confidence"]) == (True, "low")


def test_an_objection_given_back_does_not_pass_for_a_reason(moot, endpoint):
    problem = "The work takes longer than the time that is left."
    endpoint.on("reviewer", "review", raising({"problem": problem, "severity": "minor"}))
    endpoint.on("arbiter", "rule", for_each(reason=problem, severity="minor"))
    assert (
        moot(*SCOPE).json["objections"][0]["reason"] == "It only repeated the objection, and gave no reason."
    )


def test_neither_the_rationale_again_nor_a_bare_id_passes_for_something_else(moot, endpoint):
    Path("moot.toml").write_text(SMALL)
    why = "The work takes longer than the time that is left."
    endpoint.on("arbiter", "decide", {"ruling": "OPT2", "rationale": why, "missing_evidence": ["F7"]})
    endpoint.on("arbiter", "record", {"dissent": why, "would_reverse": [why[4:]]})
    decision = moot(*SCOPE).json["decision"]
    assert decision["dissent"] == "The arbiter gave none of its own."
    assert decision["would_reverse"] == decision["missing_evidence"] == []
    assert [case["certainty"] for case in decision["cases"]] == [None, None]


@pytest.mark.parametrize(
    "echo",
    [
        "Include single sign-on in the March release.",
        "Ruling: Leave single sign-on for the June release",
        "Three prospects may not wait.",
    ],
)
def test_an_option_the_ruling_or_the_dissent_given_back_would_reverse_nothing(echo, moot, endpoint):
    dissent, finding = "Three prospects may not wait.", "Single sign-on fits in the March release."
    endpoint.on("arbiter", "decide", {"ruling": "OPT2"})
    endpoint.on("arbiter", "record", {"dissent": dissent, "would_reverse": [echo, finding]})
    decision = moot(*SCOPE).json["decision"]
    assert (decision["dissent"], decision["would_reverse"]) == (dissent, [finding])


@pytest.mark.parametrize("filler", ["OPT1", "[F2, F3]", "O1.", "1", "2.", "..."])
def test_ids_or_numbering_alone_are_no_reason_dissent_condition_or_risk(filler, moot, endpoint):
    real = ["OPT1 takes under four weeks.", "7 - 4 = 3", "审计提前完成"]
    risks = [
        {"risk": text, "likelihood": "low", "impact": "low", "mitigation": "Ask."} for text in (filler, *real)
    ]
    endpoint.on("reviewer", "review", raising({"severity": "minor"}))
    endpoint.on("arbiter", "rule", for_each(reason=filler, severity="minor"))
    ruling = {"ruling": "OPT2", "rationale": filler, "missing_evidence": [filler, *real]}
    endpoint.on("arbiter", "decide", ruling)
    lists = {"would_reverse": [filler, *real[:2]], "conditions": [filler, *real[:2]]}
    endpoint.on("arbiter", "record", {"dissent": filler, "stakes": filler, "risks": risks, **lists})
    result = moot(*SCOPE).json
    decision, no_reason = result["decision"], f"It wrote only “{filler}”, and gave no reason."
    assert result["objections"][0]["reason"] == decision["rationale"] == no_reason
    assert decision["dissent"] == "The arbiter gave none of its own."
    assert decision["stakes"] == ""
    assert decision["would_reverse"] == decision["conditions"] == real[:2]
    assert [each["risk"] for each in decision["risks"]] == decision["missing_evidence"] == real
