"""What a page says, read from its markup."""

import re

import pytest
from bs4 import BeautifulSoup

from engine.kinds.reports import to_html
from engine.records.events import Rejection, Started, Stopped
from engine.records.evidence import Fact, Source
from engine.records.result import UnsourcedFigure
from engine.records.transcript import Element, Turn, strings_in
from tests.render.html.traces import events_of, timed
from tests.support import results


def read(result, inputs=None, events=None):
    html = to_html(result, inputs or results.inputs_of(result), events or events_of(result))
    return BeautifulSoup(html, "html.parser")


def texts(page, selector):
    return [" ".join(node.get_text().split()) for node in page.select(selector)]


@pytest.mark.parametrize("build", results.BUILDERS)
def test_no_text_is_lost_and_every_link_leads_somewhere(build):
    result = build()
    result.unsourced_figures = []
    page = read(result)
    shown = " ".join(page.main.get_text().split())
    body = result.decision or result.prd or result.review
    said = [item.problem for item in result.objections]
    said += [move.text for item in result.objections for move in item.thread]
    said += [text for text in strings_in(body.model_dump() if body else None) if len(text) > 25]
    assert [text for text in [*said, *result.warnings] if text not in shown] == []
    assert "verified" not in shown.lower()
    ids = [node["id"] for node in page.select("[id]")]
    assert len(ids) == len(set(ids))
    assert {link["href"][1:] for link in page.select("a")} <= {*ids, "top"}
    assert {button["popovertarget"] for button in page.select("button")} <= set(ids)


@pytest.mark.parametrize(
    ("build", "headline"),
    [
        (results.decision, "Postgres full-text search"),
        (results.insufficient_evidence, "The evidence cannot settle this"),
        (results.none_qualifies, "No option qualifies"),
        (results.review, "Not ready"),
        (results.incomplete, "No ruling yet"),
    ],
)
def test_the_headline_is_the_answer(build, headline):
    assert texts(read(build()), "h1") == [headline]


def test_only_objections_to_the_choice_stand_at_the_top():
    page = read(results.decision())
    [standing] = texts(page, "#standing li")
    assert "Nothing is planned for the searches" in standing
    assert "2 upheld (1 against options not chosen)" in texts(page, ".vitals")[0]


def test_an_unsettled_question_says_what_to_find_out_and_that_order_mattered():
    page = read(results.insufficient_evidence())
    assert texts(page, "#find-out p") == ["How fast the catalogue is expected to grow."]
    assert "Sensitive to the order" in texts(page, ".vitals")[0]


def test_an_incomplete_run_says_so_first_and_shows_its_draft():
    result = results.incomplete()
    case = Element(id="OPT1", type="option", owner="writer", content={"case": "It is already paid for."})
    page = read(result, events=timed(result.created_at, (1, Turn(speaker="writer", elements=[case]))))
    first = page.select_one(".masthead").find_next_sibling().get_text()
    assert "incomplete" in first
    assert result.error in first
    assert f"moot resume {result.run_id}" in first
    assert "It is already paid for." in texts(page, "#OPT1")[0]


def test_a_draft_that_nobody_reviewed_is_not_called_sound():
    result = results.one_page_prd()
    assert texts(read(result), ".vitals b")[0] == "No objection stands"
    result.rounds, result.mode, result.stop_reason = 0, "single", "no_debate"
    assert texts(read(result), ".vitals b")[:2] == ["An unreviewed draft", "Not reviewed"]


def test_an_uncovered_must_have_is_named():
    result = results.full_prd()
    result.brief.must.append("Works offline")
    assert texts(read(result), "#musts li")[::2] == [
        "No tool is promised twice → R2",
        "Works offline no requirement covers it",
    ]


def test_the_risk_map_has_likelihood_down_and_impact_across():
    rows = [texts(row, "td") for row in read(results.decision()).select(".risk-map tr")[:3]]
    assert rows == [["", "K2", ""], ["", "", "K1"], ["", "", ""]]


def test_a_revision_shows_its_changes_word_by_word():
    page = read(results.revision())
    assert texts(page, "#changes .diff > p") == ["R3 revised", "R4 new", "Q1 removed"]
    assert texts(page, "#changes del") == ["a text message", "Who pays for the text messages?"]
    assert texts(page, "#changes ins")[0] == "an email"


def test_an_unsourced_figure_is_marked_where_it_stands_and_never_inside_another():
    result = results.decision()
    result.decision.dissent = "15 shops, 5.2 days, 2.5 days, 5%, 5 万元 and p5 differ from 5 shops, 或5家."
    result.decision.conditions = ["Open 7 - 2 = 5 shops."]
    result.unsourced_figures = [UnsourcedFigure(figure="5", where="dissent")]
    marks = read(result).select("header mark")
    assert [(mark.get_text(), mark.next_sibling[:2]) for mark in marks] == [
        ("5 unsourced", " s"),
        ("5 unsourced", "家."),
    ]


def test_ids_in_prose_become_citations_once_and_only_if_they_are_citations():
    result = results.decision()
    result.decision.rationale = "Its F2 score is fine (F4, F5), as F1 shows [F99]."
    page = read(result)
    assert texts(page, ".lead button") == ["F4", "F5", "F1", "F3", "F7"]
    assert "[F99]" in texts(page, ".lead")[0]


def test_only_the_lines_around_a_quote_are_embedded_from_a_source_that_arrived_mid_run():
    result = results.one_page_prd()
    source = Source(name="person", text="".join(f"line {number}.\n" for number in range(1, 41)))
    result.facts = [Fact(id="F1", quote="line 20.", source="person", line_start=20, line_end=20)]
    page = read(result, events=timed(result.created_at, (1, Turn(speaker="person", sources=[source]))))
    assert {int(number) for number in re.findall(r"line (\d+)\.", str(page))} == set(range(17, 24))
    assert "Quote found" in texts(page, "#quote-F1")[0]


def test_a_quote_that_is_not_at_its_lines_is_not_called_found():
    result = results.decision()
    result.facts[0].line_start = result.facts[0].line_end = 10
    page = read(result)
    assert "Quote found" not in texts(page, "#quote-F1")[0]
    assert "6 quotes found" in texts(page, ".vitals")[0]


def test_an_escape_sequence_across_two_values_takes_no_markup_with_it():
    result = results.review()
    result.review.checks = ["one\x1b]0;", "two\x07"]
    assert texts(read(result), ".checks li") == ["one]0;", "two"]


def test_a_body_is_markdown_without_html_links_or_images():
    result = results.article()
    result.document.sections[0].body = (
        "# Top\n\n<b>raw</b> [a](http://a.invalid) ![b](b.png) <http://c.invalid> **bold** &#27;[31m\n\n"
        "| n |\n|--:|\n| 1 |"
    )
    section = read(result).select_one("#S1 .article")
    assert [node.name for node in section.find_all(recursive=False)] == ["h3", "p", "div"]
    assert [node.name for node in section.p.find_all()] == ["strong"]
    assert section.p.get_text().startswith("<b>raw</b> [a](http://a.invalid) ![b](b.png) <http://c.invalid>")
    assert "\x1b" not in str(section)
    assert section.td.attrs == {"class": ["align-right"]}


def test_a_review_shows_every_line_and_marks_the_quoted_words():
    result = results.review()
    result.objections[2].quote = "quickly"
    page = read(result)
    assert [int(line["data-line"]) for line in page.select(".stretch .line")] == list(range(1, 13))
    assert texts(page, "[data-line='8'] mark") == ["quickly"]
    assert page.select_one("[data-line='12'] a")["href"] == "#finding-O1"
    assert [note["id"] for note in page.select(".general .note")] == ["finding-O4"]


def test_the_timeline_skips_the_pause_before_a_resume_and_counts_rejections():
    result = results.decision()
    events = timed(
        result.created_at,
        (0, Started()),
        (10, Turn(speaker="researcher", action="research", facts=result.facts)),
        (12, Stopped(status="incomplete", stop_reason="interrupted")),
        (9000, Started(resumed=True)),
        (9020, Rejection(task="draft", call_key="k", problems=["No citation."])),
        (9060, Turn(speaker="writer", action="draft", stage=1)),
        (9065, Turn(speaker="reviewer", action="review", stage=2, round=1, objections=result.objections)),
    )
    assert texts(read(result, events=events), ".timeline li") == [
        "Opening Researcher quoted 7 passages 0:10",
        "The run stopped here, and was resumed.",
        "Writer changed nothing (sent back once) 1:12",
        "Round 1 Reviewer raised 4 objections 1:17",
    ]


@pytest.mark.parametrize("build", [results.chinese_decision, results.chinese_prd])
def test_a_chinese_page_has_no_english_of_its_own(build):
    result = build()
    result.brief.lang = "Chinese"
    page = read(result)
    own = set(re.findall(r"[A-Za-z]{4,}", page.body.get_text(" ")))
    assert own <= {"Moot", "token", "qwen", "plus", "decision", "risk", "ignored", "cost"}
    assert page.html["lang"] == "zh"


def test_one_agent_asked_once_says_nothing_about_order():
    result = results.insufficient_evidence()
    result.mode = "single"
    assert "order" not in texts(read(result), ".vitals")[0]


def test_a_flag_is_said_once_at_the_top():
    result = results.full_prd()
    result.prd.requirements[2].flagged = "It has no test."
    result.warnings = ["R3: It has no test.", "a.png was skipped."]
    page = read(result)
    assert texts(page, "#least-certain .caution") == ["It has no test."]
    assert texts(page, "#warnings li") == ["a.png was skipped."]


def test_a_long_file_folds_between_findings_and_names_no_home_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    result, path = results.review(), str(tmp_path / "spec.md")
    result.brief.text, result.brief.files = path, [path]
    result.objections = [result.objections[2].model_copy(update={"source": path, "line": 200})]
    inputs = results.inputs_of(result)
    inputs.documents = [Source(name=path, text="Some words.\n" * 220)]
    page = read(result, inputs)
    unfolded = [int(line["data-line"]) for line in page.select(".stretch > .line")]
    assert unfolded == [*range(1, 11), *range(190, 221)]
    assert len(page.select(".stretch .line")) == 220
    assert str(tmp_path) not in str(page)


def test_words_in_backticks_are_code_and_still_text():
    result = results.decision()
    result.decision.dissent = "Nobody can press `<F1>` or run `a && b`, or a lone `."
    assert texts(read(result), "#dissent code") == ["<F1>", "a && b"]


@pytest.mark.parametrize("build", [results.decision, results.full_prd, results.article])
def test_an_unsourced_figure_is_marked_in_every_field_of_its_part(build):
    result = build()
    places = {node["id"] for node in read(result).select("[id]") if re.fullmatch(r"[A-Z]+\d+", node["id"])}
    result = results.with_text(result, lambda text: f"{text} for 77 weeks" if text.endswith(".") else text)
    places |= {"summary", "rationale", "dissent", "would_reverse", "conditions"}
    result.unsourced_figures = [UnsourcedFigure(figure="77 weeks", where=where) for where in places]
    body = read(result).select(".lead, #dissent, #would_reverse, #conditions, .sections > section")
    record = {"objections", "evidence", "record", "assumptions", "background"}
    shown = [node for node in body if node.get("id") not in record]
    for aside in (aside for node in shown for aside in node.select(".flag")):
        aside.decompose()
    text = " ".join(node.get_text() for node in shown)
    assert text.count("77 weeks") == text.count("77 weeks unsourced") > 0
