import itertools
import re
import textwrap

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from engine.errors import InputError
from engine.kinds.reports import read_edits, to_docx, to_markdown
from engine.render.edits import Edits
from tests.support import results
from tests.support.markup import tricky_text

R2 = "The system refuses a reservation that overlaps another for the same tool."


@pytest.fixture
def edit(tmp_path):
    def read(result, *replacements, change=str):
        text = to_markdown(result)
        for old, new in replacements:
            assert old in text
            text = text.replace(old, new, 1)
        (tmp_path / "edited.md").write_bytes(change(text).encode())
        return read_edits(tmp_path / "edited.md", result)

    return read


def cut(start, end):
    return lambda text: text[: text.index(start)] + text[text.index(end, text.index(start)) :]


def rewrapped(text):
    def wrap(row):
        lead = re.match(r"\s*(?:- |\d+\. |> )?", row)[0]
        return textwrap.fill(
            row, 45, subsequent_indent=" " * len(lead), break_long_words=False, break_on_hyphens=False
        )

    parts = text.split("```")
    for index in range(0, len(parts), 2):
        rows = parts[index].split("\n")
        parts[index] = "\n".join(row if row[:1] in "#|" or row.endswith("  ") else wrap(row) for row in rows)
    return "```".join(parts)


RESAVES = {
    "as it is": str,
    "Windows": lambda text: "\ufeff" + text.replace("\n", "\r\n"),
    "rewrapped": rewrapped,
    "wrapped within Chinese": lambda text: text.replace("逐步", "逐\n步"),
    "other bullets": lambda text: re.sub(r"(?m)^( *)- ", r"\1* ", text),
    "all ones": lambda text: re.sub(r"(?m)^\d\. ", "1. ", text),
    "other emphasis": lambda text: text.replace("**", "__"),
    "padded tables": lambda text: re.sub(r"(?m)^\|.*", lambda row: row[0].replace(" | ", "    | "), text),
    "no blank lines": lambda text: re.sub(r"\n\n(?=\*\*(?:[RD]\d|Features|Main flow))", "\n", text),
    "no-break spaces": lambda text: text.replace(" ", "\xa0"),
    "trimmed": lambda text: re.sub(r"(?m) +$", "", text).strip(),
}


@pytest.mark.parametrize("resave", RESAVES)
def test_a_resaved_export_has_no_edits(edit, resave):
    for build in (results.revision, results.chinese_prd, results.article, results.decision):
        assert edit(build(), change=RESAVES[resave]) == Edits()


@settings(max_examples=20, deadline=None, derandomize=True, suppress_health_check=list(HealthCheck))
@given(
    st.sampled_from([results.revision, results.chinese_prd, results.article, results.decision]),
    st.lists(tricky_text, min_size=1, max_size=7),
    st.sampled_from([".md", ".md", ".docx"]),
)
def test_an_untouched_export_has_no_edits_whatever_its_text(tmp_path, build, texts, suffix):
    supply = itertools.cycle(texts)
    result = results.with_text(build(), lambda _: next(supply))
    path = tmp_path / f"export{suffix}"
    path.write_bytes(to_docx(result) if suffix == ".docx" else to_markdown(result).encode())
    assert read_edits(path, result) == Edits()


@settings(max_examples=25, deadline=None, derandomize=True, suppress_health_check=list(HealthCheck))
@given(st.sampled_from([results.revision, results.chinese_prd, results.article, results.decision]), st.data())
def test_a_word_typed_anywhere_is_never_lost(edit, build, data):
    text = to_markdown(build())
    ends = [found.end() for found in re.finditer(r"(?m)^(?!\| ---)(?=.*\w).+?(?= \|$|$)|^$", text)]
    position = data.draw(st.sampled_from(ends))
    edits = edit(build(), change=lambda text: f"{text[:position]} Zebra{text[position:]}")
    assert "Zebra" in str(edits)
    assert edits.removed == []


@pytest.mark.parametrize(
    ("old", "new", "changed"),
    [
        (
            "# Toolshed: lending",
            "# Shed: lending",
            {"title": {"text": "Shed: lending for community tool libraries"}},
        ),
        (
            R2,
            "Clashes in `loan_id` are *refused*.",
            {"R2": {"statement": "Clashes in `loan_id` are refused."}},
        ),
        (f"{R2} [F3 · revised]", "Refused. [F3] Always.", {"R2": {"statement": "Refused. Always."}}),
        ("**R3** (P1)", "R3 (p0)", {"R3": {"priority": "P0"}}),
        ("18% to 8%.", "18% to 5%.", {"G1": {"measure": "Late loans fall from 18% to 5%."}}),
        ("| medium | high |", "| Low | high |", {"K1": {"likelihood": "low"}}),
        ("| Free and familiar. |", "| |", {"X2": {"strengths": ""}}),
        ("### M3 Reminders", "### M3 Notices", {"M3": {"name": "Notices"}}),
        ("**: M2 Loans", "**: M2, Catalogue", {"M3": {"depends_on": ["M2", "M1"]}}),
        ("**Depends on**: M2 Loans", "", {"M3": {"depends_on": []}}),
        (
            "**: Due-date text (P1)",
            "**: Email (P0)",
            {"M3": {"features": [{"name": "Email", "priority": "P0"}]}},
        ),
        ("**B2** Positioning", "**B2** Background", {"B2": {"topic": "background"}}),
        (
            "- loan_returned",
            "- loan_late\n- N1 seen",
            {"D2": {"analytics_events": ["loan_reserved", "loan_late", "N1 seen"]}},
        ),
        (
            "**R1**",
            "Branch flows\n\n- Skip the photo.\n\n**R1**",
            {"D1": {"branch_flows": ["Skip the photo."]}},
        ),
        ("- Covers: No tool is promised twice\n", "", {"R2": {"covers": []}}),
        ("to one Tool", "to one Member", {"E2": {"relations": ["Belongs to one Member"]}}),
        ("Who pays for the text messages?", "Who pays?", {"Q1": {"question": "Who pays?"}}),
    ],
)
def test_an_edit_lands_in_its_field(edit, old, new, changed):
    assert edit(results.full_prd(), (old, new)) == Edits(changed=changed)


def test_a_summary_keeps_its_paragraphs(edit):
    result = results.one_page_prd()
    edits = edit(result, ("\n\n## Goals", "\n\nIt ships in May.\n\n## Goals"))
    assert edits == Edits(changed={"summary": {"text": f"{result.prd.summary}\n\nIt ships in May."}})


def test_acceptance_tests_come_back_in_their_shape_and_untouched_steps_byte_for_byte(edit):
    result = results.full_prd()
    result.prd.requirements[2].acceptance[0].given = "Given a  loan, when due."
    edits = edit(result, ("one message is sent", "two are sent\n- given no phone, when due, then none"))
    assert edits.changed["R3"]["acceptance"] == [
        {"given": "Given a  loan, when due.", "when": "it is Thursday at noon", "then": "two are sent"},
        {"given": "no phone", "when": "due", "then": "none"},
    ]


def test_chinese_edits(edit):
    edits = edit(
        results.chinese_prd(),
        ("| 低 |", "| 高 |"),
        ("报表列出该笔", "报表列出该笔\n- 假如无差异，当对账结束，那么不发报表"),
    )
    assert edits.changed["K1"] == {"likelihood": "high"}
    assert edits.changed["R2"]["acceptance"][1] == {"given": "无差异", "when": "对账结束", "then": "不发报表"}


@pytest.mark.parametrize(
    ("start", "end", "removed"),
    [
        ("**R2**", "### M3", ["R2"]),
        ("| **G1**", "| **G2**", ["G1"]),
        ("### M1", "### M2", ["M1", "D1", "R1"]),
        ("## Competitors", "## Information", ["X1", "X2"]),
        ("## Information", "## Requirements", []),
        ("2026-11-04", "## Summary", []),
    ],
)
def test_deleted_elements_are_removed(edit, start, end, removed):
    assert edit(results.full_prd(), change=cut(start, end)) == Edits(removed=removed)


@pytest.mark.parametrize(
    ("old", "new", "unplaced"),
    [
        ("- **N1**", "- Gift cards.\n- **N1**", "Non-goals: Gift cards."),
        ("| **G2**", "| G9 | Grow | 10 libraries |\n| **G2**", "Goals: G9 | Grow | 10 libraries"),
        (
            "### M3",
            "**R9** (P1) Renew.\n\n- Given a, when b, then c\n\n### M3",
            "M2 Loans: R9 (P1) Renew.\nGiven a, when b, then c",
        ),
        ("**R2**", "**R2** (P1) A copy, changed.\n\n**R2**", "M2 Loans: R2 (P1) A copy, changed."),
        ("**R3** (P1)", "**R3** (P4)", "R3: Priority: P4"),
        ("| medium | high |", "| certain | high |", "K1: Likelihood: certain"),
        (
            "**: Due-date text (P1)",
            "**: Due-date text (P1); Email",
            "M3 Reminders: Features: Due-date text (P1); Email",
        ),
        ("exactly one succeeds", "exactly one succeeds\n  - and under load", "R2: and under load"),
        (
            "| Member |",
            "| Member | guest |",
            "Personas: U2 | Member | guest | To know that a tool will be there on Saturday.",
        ),
        ("## Risks", "<!-- ask legal -->\n\n## Risks", "Data model: <!-- ask legal -->"),
        ("## Summary", "## In short", "In short"),
        ("## Risks", "## Legal\n\nAsk first.\n\n## Risks", "Legal: Ask first."),
        ("**Branch flows**", "**Variants**", "M2 Loans: Variants"),
        ("**N1** Taking", "Taking", "Non-goals: Taking payments or deposits."),
        ("P2 Waiting list", "P2 Queue", 'Information architecture: m2 --- m2f3("P2 Queue")'),
    ],
)
def test_text_that_fits_no_field_is_unplaced_and_changes_nothing(edit, old, new, unplaced):
    assert edit(results.full_prd(), (old, new)) == Edits(unplaced=[unplaced])


def test_a_broken_table_removes_nothing(edit):
    edits = edit(results.one_page_prd(), ("| --- | --- | --- |\n", ""), ("next report uses", "audit uses"))
    assert (edits.changed, edits.removed) == ({}, [])
    assert "The audit uses the export." in edits.unplaced[0]


def test_moves_are_kept(edit):
    result, constraint = results.full_prd(), "- **C1** Libraries have no computer at the desk.\n"
    edits = edit(result, (constraint, ""), ("- **N1**", f"{constraint}- **N1**"))
    assert edits == Edits(unplaced=["Non-goals: C1 was moved here."])
    text = to_markdown(result)
    moved = text[text.index("**R1**") : text.index("### M2")]
    assert edit(result, (moved, ""), ("### M3", f"{moved}### M3")) == Edits(changed={"R1": {"module": "M2"}})


def test_a_document_takes_headings_bodies_removals_and_new_sections(edit):
    result = results.article()
    edits = edit(
        result,
        ("## S2 Let the database refuse", "## S2 Refuse"),
        ("  (tool_id", "    (tool_id"),
        ("## Record", "## Further reading\n\nThe manual.\n\n## Record"),
        change=cut("## S1", "## S2"),
    )
    body = (
        result.document.sections[1]
        .body.replace("  (tool_id", "    (tool_id")
        .replace("|---|---|", "| --- | --- |")
    )
    assert edits == Edits(
        changed={"S2": {"heading": "Refuse", "body": body}},
        removed=["S1"],
        unplaced=["After S3: Further reading\nThe manual."],
    )


def test_sections_may_lose_their_ids_and_change_places(edit):
    text = to_markdown(results.article())
    first = text[text.index("## S1") : text.index("## S2")]
    edits = edit(results.article(), (first, ""), ("## S3 ", f"{first}## "))
    assert edits == Edits(unplaced=["New order: S2, S1, S3"])


def test_edits_to_a_decision_are_unplaced(edit):
    edits = edit(
        results.decision(),
        ("its own replica", "its own two replicas"),
        ("- The hosted service offers an EU region.\n", ""),
    )
    assert edits == Edits(
        unplaced=[
            "Confirmation: Search runs on its own two replicas.",
            "Decision Outcome: Removed: The hosted service offers an EU region.",
        ]
    )


def test_an_export_made_in_another_folder_has_no_edits(tmp_path, monkeypatch):
    result = results.full_prd()
    result.facts[0].source = str(tmp_path / "notes" / "visits.md")
    (tmp_path / "prd.md").write_text(to_markdown(result), "utf-8")
    monkeypatch.chdir(tmp_path)
    assert read_edits(tmp_path / "prd.md", result) == Edits()


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("notes.md", "# Notes\n\n- **R1** Something else.\n", "is not an export of run"),
        ("child.md", to_markdown(results.revision()), "export of run 20261105-141200-b81d, not of"),
        ("stub.md", "Run: 20261104-093015-7c2e\n", "none of the element ids"),
        ("open.md", to_markdown(results.full_prd()).replace("## Risks", "```\n\n## Risks"), "never closed"),
        ("empty.md", "", "empty.md"),
        ("prd.html", "<p>", "ends in .md or .docx"),
        ("prd.docx", "plain text", "not a .docx file"),
        ("absent.docx", None, "Cannot read"),
    ],
    ids=lambda value: str(value)[:12],
)
def test_a_file_that_is_not_this_export_is_refused(tmp_path, name, content, cause):
    if content is not None:
        (tmp_path / name).write_text(content, "utf-8")
    with pytest.raises(InputError, match=cause):
        read_edits(tmp_path / name, results.full_prd())
