"""A decision's workings, disagreements and earlier ruling, in the formats that are text."""

import io

import docx
import pytest

from engine.kinds.reports import layout_of, print_result, read_edits, to_docx, to_markdown
from engine.records.base import Notice
from engine.records.result import UnsourcedFigure
from engine.render import costing
from tests.support import results


def printed(result, capsys):
    print_result(result)
    return capsys.readouterr().out


def in_word(result):
    document = docx.Document(io.BytesIO(to_docx(result)))
    return "\n".join(paragraph.text for paragraph in document.paragraphs)


@pytest.mark.parametrize("form", ["terminal", "markdown", "word"])
def test_each_record_is_in_each_format(form, capsys):
    result = results.costed_decision()
    text = (
        printed(result, capsys)
        if form == "terminal"
        else {"markdown": to_markdown, "word": in_word}[form](result)
    )
    text = text.replace("**", "").replace("\\", "")
    for expected in [
        "it was “Buy Ledgerly”, and it is now “Build it ourselves”. The price of a seat rose to $65",
        "Buy Ledgerly: $305,800 (Three-year cost; $32,050 more)",
        "security audit = $20,000 (assumption)",
        "billing/later.txt:1 · Ledgerly accounts · 2026-10-28 09:15",
        "$305,800 is within the limit of $300,000 (does not hold) [F5, W5]",
        "The ruling trusts F6. It is later",
        "Departs from “Buy what is not our product” (docs/decisions/0003-buy-first.md): Buying no longer",
        "On “time to launch”, “Build it ourselves” went from 4/5 to 2/5.",
        "        return 0",
    ]:
        assert expected in text
    assert ("seats × price × 12 × years = 120 × 65 × 12 × 3" in text) == (form != "terminal")
    assert text.count("is $109,000, not $210,000") == text.count("leads if the price falls") == 1


def test_the_terminal_leads_with_the_answer_and_the_totals(capsys):
    result = results.costed_decision()
    result.previous = None
    assert printed(result, capsys).split("\n")[3:6] == [
        "Decision: Build it ourselves (medium confidence)",
        "- Build it ourselves: $273,750 (Three-year cost; lowest; rests on 1 assumption)",
        "- Buy Ledgerly: $305,800 (Three-year cost; $32,050 more)",
    ]


def test_a_screen_groups_costs_by_option_and_gives_each_source_a_bullet(capsys):
    result = results.costed_decision()
    result.decision.facts = [f"F{number}" for number in range(1, 9)]
    text = printed(result, capsys)
    assert "- Build it ourselves: $273,750 [W4]\n  - Set-up: $175,000 [" in text
    assert f"moot show {result.run_id} --out report.html" in text
    assert "\n- F6 (trusted): “" in text and "- Speaker" not in text
    assert "[F1, F2, F3, F4, F5 and 3 more]" in text


def test_options_and_disagreeing_sources_stand_side_by_side():
    text = to_markdown(results.costed_decision())
    assert "| Running cost | $78,750 | $280,800 |" in text
    assert "| Speaker | Ledgerly sales | Ledgerly accounts |" in text
    assert "| 2/5 (was 4/5, until the arbiter changed it, O1) | 5/5 |" in text


def test_line_items_keep_their_signs():
    result = results.costed_decision()
    result.workings[3].expression = "build - (running - security_audit * 2)"
    items = layout_of(result).costed()[0].items
    assert [(item.label, item.amount) for item in items] == [
        ("Set-up", "$175,000"),
        ("Running cost", "-$78,750"),
        ("Security audit × 2", "$40,000"),
    ]


def test_arguments_are_not_mistaken_for_thousands():
    working = results.costed_decision().workings[0]
    working.expression = "max(effort, rate) ** 2"
    assert costing.arithmetic(working) == "max(14; 12,500) ^ 2"


@pytest.mark.parametrize(
    ("unit", "expected"),
    [
        ("USD million", ["**$12,000,000**", "= 6 × 2 = 12 USD million\n", "effort = 6 USD million"]),
        ("万元", ["**12 万元**", "= 6 × 2\n", "effort = 6 万元"]),
    ],
)
def test_a_sum_in_a_scale_can_be_followed(unit, expected):
    result = results.costed_decision()
    working = result.workings[0]
    working.value, working.unit = "12", unit
    working.inputs[0].value, working.inputs[0].unit, working.inputs[1].value = "6", unit, "2"
    text = to_markdown(result)
    assert [each for each in expected if each not in text] == []


def test_an_assumption_is_listed_once_with_its_places():
    result = results.costed_decision()
    found = [("2 months", "OPT1"), ("$9", "OPT1"), ("2 months", "OPT2")]
    result.unsourced_figures = [UnsourcedFigure(figure=figure, where=where) for figure, where in found]
    assert ": 2 months (OPT1, OPT2); $9 (OPT1)\n" in to_markdown(result).replace("\\", "")


def test_a_disqualified_option_is_not_called_the_lowest():
    result = results.costed_decision()
    result.decision.cases[0].disqualified = True
    assert [option.standing for option in layout_of(result).costed()] == ["fails a must-have", ""]


def test_a_refused_working_is_flagged():
    result = results.costed_decision()
    result.notices = [Notice(code="flagged", text="W9: it divides by zero", about="W9")]
    result.warnings = [result.notices[0].text]
    assert "**Sums to check**\n\n- W9: it divides by zero" in to_markdown(result)


@pytest.mark.parametrize("name", ["a.md", "a.docx"])
def test_an_untouched_export_has_no_edits(tmp_path, name):
    result, path = results.costed_decision(), tmp_path / name
    path.write_bytes(to_docx(result) if name == "a.docx" else to_markdown(result).encode())
    assert not any(vars(read_edits(path, result)).values())


def test_a_total_that_is_no_sum_still_has_a_row():
    result = results.costed_decision()
    result.workings[4].expression = "running"
    assert "| Running cost | $78,750 | $280,800 |" in to_markdown(result)
