from pathlib import Path

import pytest

SPEC = """# Reminders

## Goals

Cut no-shows to 6% by December.

## Out of scope

- We send no letters to patients at home.

## Requirements

- R1. The clinic sends each patient a reminder text.
- R2. A receptionist exports the daily attendance list.
- R3. If the daily attendance list overruns, reception is paged.
"""
ARTICLE = ("write", "article", "Appointment reminders", "--source", "notes.md", "--json")


@pytest.mark.parametrize("mode", ["debate", "single"])
def test_a_reviews_questions_are_minor_and_those_that_the_text_answers_are_overruled(moot, mode):
    Path("spec.md").write_text(SPEC)
    result = moot("review", "spec.md", "--mode", mode, "--json").json
    asked = [
        (o["line"], o["severity"], o["outcome"]) for o in result["objections"] if o["raised_by"] == "reviewer"
    ]
    assert asked == [(13, "minor", "upheld"), (14, "minor", "overruled")]


def test_a_review_lists_only_the_checks_that_were_made(moot):
    Path("spec.md").write_text(SPEC)
    result = moot("review", "spec.md", "-c", "security", "--json").json
    checks = set(result["review"]["checks"])
    assert {"core.missing-exception-flow", "core.vague-term", "security.exposed-secret"} <= checks
    assert not {"core.contradiction", "security.missing-authorization"} & checks
    assert any("asked only about core.missing-exception-flow" in warning for warning in result["warnings"])


@pytest.mark.parametrize("mode", ["debate", "single"])
def test_a_document_repeats_no_sentence_invents_no_figure_and_cites_what_it_uses(moot, mode):
    sections = moot(*ARTICLE, "--mode", mode).json["document"]["sections"]
    assert [s["heading"] for s in sections] == [
        "Introduction",
        "Timing",
        "Wording",
        "Consent",
        "Mistakes",
        "Summary",
    ]
    assert not any(section["flagged"] for section in sections)
    text = " ".join(section["body"] for section in sections)
    assert (text.count("Timing matters"), text.count("14%"), text.count("87%")) == (1, 1, 0)
    assert all(section["facts"] for section in sections if "14%" in section["body"])


def test_a_readers_question_is_answered_in_the_text(moot):
    result = moot(*ARTICLE).json
    first = result["objections"][0]
    [section] = [s for s in result["document"]["sections"] if s["id"] == first["target"]]
    assert first["outcome"] == "fixed" and "Reception is paged" in section["body"]


def test_a_section_can_be_added_and_dropped(moot):
    moot(*ARTICLE)
    added = moot("revise", "last", "Add a section on provider charges", "--json").json["document"]["sections"]
    assert [section["heading"] for section in added if section["status"] != "unchanged"] == [
        "Provider charges"
    ]
    left = moot("revise", "last", "Drop the consent section", "--json").json["document"]["sections"]
    assert [s["heading"] for s in left] == [s["heading"] for s in added if s["heading"] != "Consent"]


def test_a_document_in_another_language_is_refused_before_any_call(moot, endpoint):
    outcome = moot("write", "article", "预约提醒短信怎么写")
    assert outcome.code and "only English" in outcome.stderr and not endpoint.requests


def test_a_sentence_that_names_an_unknown_product_or_echoes_its_guidance_is_left_out(moot, endpoint):
    sentences = ["Buy a tool such as CodeWizard.", "Here is one, with a worked example.", "Keep texts brief."]
    endpoint.on(
        None, "section", lambda seen: {"sentences": sentences} if "Section: Timing" in seen.prompt else None
    )
    sections = moot(*ARTICLE, "--mode", "single", "--words", "300").json["document"]["sections"]
    assert sections[1]["body"] == "Keep texts brief."
