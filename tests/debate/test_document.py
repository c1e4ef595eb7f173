from pathlib import Path

import pytest

from tests.support.scripts import NOTHING, answering, in_round_one


@pytest.fixture(autouse=True)
def content_reviewer(endpoint):
    endpoint.on("reviewer", "review", NOTHING)


@pytest.mark.parametrize("mode", ["debate", "pipeline", "single"])
@pytest.mark.parametrize(
    ("kind", "sections"), [("article", 6), ("tech-design", 7), ("campaign-plan", 7), ("analysis-report", 6)]
)
def test_each_kind_has_its_template_s_sections(moot, kind, sections, mode):
    result = moot("write", kind, "Retries", "--mode", mode, "--json").json
    assert (result["kind"], len(result["document"]["sections"])) == (kind, sections)


def test_background_knowledge_is_offered_only_without_sources_and_is_never_a_fact(moot, endpoint):
    result = moot("write", "article", "Retries", "--json").json
    assert len(endpoint.asked("researcher")) == len(result["document"]["background"]) == 3
    assert [fact["quote"] for fact in result["facts"]] == ["Retries"]
    assert "editorial." in endpoint.asked("reviewer")[0].prompt
    Path("notes.md").write_text("Clients retry three times.\n")
    assert (
        moot("write", "article", "Retries", "-s", "notes.md", "--json").json["document"]["background"] == []
    )


def test_a_missed_length_is_sent_back_and_then_reported(moot, endpoint):
    result = moot("write", "article", "Retries", "--words", 900, "--json").json
    assert "about 900 are wanted" in endpoint.asked("writer", "sections")[1].prompt
    assert any("900 were asked for" in warning for warning in result["warnings"])


def test_a_new_section_goes_where_it_was_missed(moot, endpoint):
    in_round_one(endpoint, {"target": "S2"})
    endpoint.on(
        "writer",
        "answer",
        answering("patch", section=[{"id": "new", "heading": "Jitter", "body": "Add it."}]),
    )
    sections = moot("write", "article", "Retries", "--json").json["document"]["sections"]
    assert [section["id"] for section in sections] == ["S1", "S2", "S7", "S3", "S4", "S5", "S6"]


def test_one_yaml_file_adds_a_kind(moot):
    ran = moot("write", "postmortem", "The outage")
    assert ran.code == 2 and "moot/kinds/postmortem.yaml" in ran.stderr
    Path("moot/kinds").mkdir(parents=True)
    Path("moot/kinds/postmortem.yaml").write_text(
        "description: What happened.\nsections:\n"
        "- {name: timeline, guidance: Events.}\n- {name: causes, guidance: Why.}\n"
    )
    result = moot("write", "postmortem", "The outage", "--json").json
    assert (result["kind"], len(result["document"]["sections"])) == ("postmortem", 2)
