import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from engine.kinds.reports import to_markdown
from engine.records.base import Notice
from engine.records.evidence import Coverage
from engine.records.result import UnsourcedFigure
from engine.render.body import body_blocks
from engine.render.markdown import write_markdown
from engine.render.outline import Heading, Item, Paragraph, Quote, Table, line, prose, strong
from engine.safe import one_line
from tests.support import results
from tests.support.markup import tricky_text

# As permissive as GitHub, unlike the parser that Moot itself uses.
GITHUB = MarkdownIt("commonmark").enable(["table", "strikethrough"])


def headings(text, tag):
    tokens = GITHUB.parse(text)
    return [tokens[i + 1].content for i, t in enumerate(tokens) if t.type == "heading_open" and t.tag == tag]


def markup(text):
    """Every kind of markup in the text, in order."""
    tokens = [inner for token in GITHUB.parse(text) for inner in (token, *(token.children or []))]
    return [token.type for token in tokens if token.type not in ("text", "inline")]


def test_a_decision_is_a_madr_record():
    start, front_matter, text = to_markdown(results.decision()).split("---\n", 2)
    assert (start, front_matter) == ("", "status: proposed\ndate: 2026-11-04\n")
    assert headings(text, "h2") == [
        "Context and Problem Statement",
        "Decision Drivers",
        "Considered Options",
        "Decision Outcome",
        "Pros and Cons of the Options",
        "More Information",
    ]
    assert "\n\n- Run: 20261104-093015-7c2e\n- Models: qwen:qwen-plus" in text
    assert 'Chosen option: "Postgres full-text search"' in text
    assert "| Must: Customer data stays in the EU | pass | **fail** [F3] | unknown |" in text
    assert "notes/search-trial.md:6 “The hosted service keeps its index in Virginia" in text


def test_an_absolute_source_is_cited_from_the_working_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    result = results.decision()
    result.facts[0].source = str(tmp_path / "notes" / "trial.md")
    assert "**F1** notes/trial.md:4" in to_markdown(result)


def test_only_objections_against_the_choice_stand_at_the_top():
    top = to_markdown(results.decision()).split("## Context")[0]
    assert "O2 **major**, on OPT1" in top
    assert "O3" not in top


def test_the_two_verdicts_without_a_choice_read_differently():
    unsettled, rejected = (
        to_markdown(build()).split("## Context")[0]
        for build in (results.insufficient_evidence, results.none_qualifies)
    )
    assert "cannot settle this**.\n\n**Find out**\n\n- How fast the catalogue" in unsettled
    assert "opposite order" in unsettled
    assert "No option qualifies" in rejected
    assert "Self-managed OpenSearch fails “Customer data stays in the EU”" in rejected
    assert "Find out" not in rejected


def test_an_incomplete_result_says_so_before_what_stands():
    result = results.full_prd().model_copy(update={"status": "incomplete", "stop_reason": "interrupted"})
    blocks = to_markdown(result).split("\n\n")
    assert (
        blocks[1] == f"> **This result is incomplete**: interrupted. To go on: `moot resume {result.run_id}`"
    )
    assert blocks[3] == "**Objections that still stand**"


@pytest.mark.parametrize("build", results.BUILDERS)
def test_every_objection_has_its_outcome_and_nothing_is_called_verified(build):
    result = build()
    text = to_markdown(result)
    for objection in result.objections:
        assert objection.problem in text
        assert objection.reason in text or objection.decided_by == "code"
    assert "verif" not in text.lower()
    assert "\\" not in text


def test_the_record_gives_the_score_the_unread_share_and_the_assumptions():
    text = to_markdown(results.decision())
    assert "Reviewer's score: 2 (1 fixed + 2 upheld - 1 overruled)" in text
    assert "30 of 40 passages in 2 sources were read; 25% went unread" in text
    assert "3 million (What would reverse it); 190 ms (K1)" in text
    assert "notes/diagram.png was skipped" in text


@pytest.mark.parametrize(("read", "share"), [(999, 1), (1, 99), (0, 100)])
def test_the_unread_share_is_never_rounded_to_all_or_nothing(read, share):
    result = results.decision()
    result.coverage = Coverage(sources=1, passages=1000, passages_read=read)
    assert f" {share}% went unread" in to_markdown(result)


def test_warnings_that_have_their_own_place_are_not_repeated():
    result = results.full_prd()
    flag = result.prd.requirements[2].flagged
    result.coverage = Coverage(sources=1, passages=2000, passages_read=500)
    result.warnings = [f"R3: {flag}", "1,500 of 2,000 passages went unread.", "R3: was cut short."]
    result.notices = [Notice(code="unread", text=result.warnings[1])]
    text = to_markdown(result)
    assert (text.count(flag), text.count("went unread")) == (1, 1)
    assert "1 warning below" in text and "- R3: was cut short." in text


def test_one_agent_alone_is_not_said_to_have_changed_its_mind():
    result = results.insufficient_evidence().model_copy(update={"mode": "single"})
    assert "opposite order" not in to_markdown(result)


def test_only_a_row_of_a_table_is_quoted_with_its_context():
    result = results.decision()
    result.facts[0].context, result.facts[6].context = "Search trial, October", "item,monthly_eur"
    text = to_markdown(result)
    assert "notes/budget.csv:2-4 (item,monthly_eur)" in text
    assert "Search trial, October" not in text


def test_a_mark_names_a_few_figures_of_its_own_line_and_the_record_names_all():
    result = results.one_page_prd()
    result.prd.requirements[0].statement = "Allow 11, 12, 13 or 14 rows."
    result.unsourced_figures = [UnsourcedFigure(figure=str(n), where="R1") for n in (1, 11, 12, 13, 14)]
    text = to_markdown(result)
    assert "rows. [no source for the figures 11, 12, 13, …]" in text
    assert "1, 11, 12, 13, 14 (R1)" in text


def test_unknown_usage_is_left_out():
    assert to_markdown(results.incomplete()).count("5 calls.") == 1


def test_a_prd_has_its_competitors_and_its_diagram():
    text = to_markdown(results.full_prd())
    assert "| **X2** | A shared spreadsheet | Free and familiar. | Allows clashes. |" in text
    assert "Clashes are refused. [assumption] |" in text
    assert 'm2 --- m2f3("P2 Waiting list")' in text
    assert 'm3 -.->|"depends on"| m2' in text


def test_a_small_prd_stays_within_a_page_and_has_no_empty_section():
    text = to_markdown(results.one_page_prd())
    assert headings(text, "h2") == ["Summary", "Goals", "Non-goals", "Requirements", "Record of the debate"]
    assert len(text.split()) < 250


def test_a_revision_shows_its_changes_and_marks_only_what_changed():
    text = to_markdown(results.revision())
    assert "Statement (before): A member gets a text message 24 hours" in text
    assert "- Q1 removed: Who pays for the text messages?" in text
    assert "A member can stop reminders. [new]" in text
    assert "[F2 · revised · low certainty · needs a person]" in text
    assert "**R1** (P0) A volunteer can add a tool from a phone.\n" in text


def test_a_small_change_in_a_long_text_is_shown_where_it_is():
    result = results.revision()
    filler = "Nothing here changes. " * 40
    result.changes[0].before = {"text": f"{filler}It takes 3 days. {filler}"}
    result.changes[0].after = {"text": f"{filler}It takes 5 days. {filler}"}
    before, after = re.findall(r"Text \((?:before|after)\): (.*)", to_markdown(result))
    assert "3 days" in before and "5 days" in after and len(after) < 140


def test_steps_that_a_model_wrote_as_sentences_are_joined_into_one():
    result = results.one_page_prd()
    test = result.prd.requirements[0].acceptance[0]
    test.given, test.when, test.then = "Given a filter.", "When: it runs.", "Then it works."
    assert "**Given** a filter, **when** it runs, **then** it works." in to_markdown(result)


def test_chinese_results_have_chinese_headings():
    assert headings(to_markdown(results.chinese_prd()), "h2")[:3] == ["摘要", "目标", "非目标"]
    assert "<strong>决策</strong>：春节后再切换" in GITHUB.render(to_markdown(results.chinese_decision()))


def test_a_body_keeps_its_lists_tables_and_code():
    for section in results.article().document.sections:
        assert GITHUB.render(write_markdown(body_blocks(section.body))) == GITHUB.render(section.body)


@pytest.mark.parametrize(
    "body",
    [
        "1. Run:\n\n   ```sh\n   make\n   ```\n2. Check.\n\n   It is **bold *and* slanted**.",
        "> A quotation\n\n3. three\n4. four",
        "````md\n```\ninner\n```\n````",
        "Use `` a`b `` here.",
    ],
)
def test_nested_blocks_in_a_body_keep_their_meaning(body):
    assert markup(write_markdown(body_blocks(body))) == markup(body)


def test_a_body_cannot_open_a_section_or_swallow_the_next():
    result = results.article()
    result.document.sections[
        0
    ].body = "# Title\n\nSetext\n---\n\n[x]: http://x.invalid\n\n[x] <b>\n\n```\nopen"
    text = to_markdown(result)
    assert len(headings(text, "h1")) == 1
    assert headings(text, "h2") == headings(to_markdown(results.article()), "h2")
    assert not {"link_open", "html_inline"} & set(markup(text))


def test_a_stray_bar_in_a_body_table_loses_no_text():
    assert "| a | b \\| c |" in write_markdown(body_blocks("| x | y |\n|---|---|\n| a | b | c |"))


@pytest.mark.parametrize("build", results.BUILDERS)
def test_hostile_text_adds_no_markup(build):
    text = to_markdown(results.hostile(build()))
    found, usual = markup(text), markup(to_markdown(build()))
    assert not {"html_inline", "html_block", "link_open", "image"} & set(found)
    for kind in ("heading_open", "table_open", "td_open"):
        assert found.count(kind) <= usual.count(kind)
    assert not re.search("[\x00\x07\x1b\u202e]", text)


def test_hostile_text_stays_inside_its_diagram_label():
    diagram = to_markdown(results.hostile(results.full_prd())).split("```mermaid\n")[1].split("```")[0]
    assert len(diagram.splitlines()) == 13
    steering = results.with_text(results.full_prd(), lambda _: "direction TB")
    assert '"M1 direction#32;TB"' in to_markdown(steering)
    assert not re.search(r"script|img|[<;]", re.sub(r'"[^"<>`]*"', "", diagram))


@pytest.mark.parametrize(
    "text",
    [
        "Costs $5 to $10 (about 3 * 2), R&D says; x < 3 and y > 2.",
        "Log loan_returned to C:\\logs at ~5 ms, see #12 [draft] or a|b.",
        "-5% churn in 3.5 weeks, for C++ and C#",
        "等待 3~5 天（见附件）",
        "Set `user_id <= *` first",
    ],
)
def test_ordinary_text_is_written_as_it_is(text):
    assert write_markdown([Paragraph(prose(text))]) == text + "\n"


@settings(max_examples=200, deadline=None, derandomize=True)
@given(tricky_text.filter(one_line), st.integers(0, 5))
def test_any_text_is_rendered_as_itself_in_any_block(text, kind):
    def blocks(spans):
        labelled = line(strong("Label"), ": ", spans, " [F1]")
        choices = [Heading(spans, 2), Paragraph(spans), Item(spans), Quote(spans), Table([[spans], [spans]])]
        return [[*choices, Paragraph(labelled)][kind]]

    written = write_markdown(blocks(prose(text)))
    assert [name for name in markup(written) if name != "code_inline"] == markup(
        write_markdown(blocks(line("x")))
    )
    inline = next(token for token in GITHUB.parse(written) if token.type == "inline")
    shown = "".join(f"`{c.content}`" if c.type == "code_inline" else c.content for c in inline.children)
    assert shown == (f"Label: {one_line(text)} [F1]" if kind == 5 else one_line(text))
