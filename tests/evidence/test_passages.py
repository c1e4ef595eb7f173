import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.evidence.library import Library
from engine.evidence.split.spans import PASSAGE_TOKENS
from engine.evidence.tokens import estimate_tokens
from engine.records.evidence import Source


def passages(text, file_format="markdown"):
    facts = Library([Source(name="s", format=file_format, text=text)]).passages()
    lines = text.split("\n")
    for fact in facts:
        assert fact.quote.strip()
        assert fact.quote in "\n".join(lines[fact.line_start - 1 : fact.line_end])
        assert estimate_tokens(fact.quote) <= 12 * PASSAGE_TOKENS
    return facts


def brief(text, file_format="markdown"):
    return [(fact.line_start, fact.quote, fact.context) for fact in passages(text, file_format)]


def test_markdown_headings_are_context_unless_nothing_holds_them():
    text = "# Plan\n\n## Cost\nIt is 12\na month.\n\n- one\n  more\n- two\n\n## Risks\n"
    assert brief(text) == [
        (4, "It is 12\na month.", "Plan > Cost"),
        (7, "- one\n  more", "Plan > Cost"),
        (9, "- two", "Plan > Cost"),
        (11, "Risks", None),
    ]


def test_code_and_front_matter_hold_no_headings():
    text = "---\nowner: Ops\n---\n# Run\n```sh\n# not a heading\n\nmake\n```\nDone."
    assert brief(text) == [
        (2, "owner: Ops", None),
        (6, "# not a heading\n\nmake", "Run"),
        (10, "Done.", "Run"),
    ]


def test_a_markdown_row_carries_its_header():
    assert brief("Prices:\n| Plan | 2026 |\n|---|--:|\n| Pro | 30 |\n\nAfter.") == [
        (1, "Prices:", None),
        (4, "| Pro | 30 |", "| Plan | 2026 |"),
        (6, "After.", None),
    ]


def test_rst_levels_follow_the_underlines():
    text = "=====\nTitle\n=====\n\nOne\n~~~\nFirst.\n\nTwo\n~~~\nSecond.\n"
    assert brief(text, "rst") == [(7, "First.", "Title > One"), (11, "Second.", "Title > Two")]


@pytest.mark.parametrize(
    "lines",
    [
        ["[09:02] Ops: it is down", "[09:03] Dev: since when"],
        ["Ops Lead: it is down", "Dev: since when"],
        ["运维：服务挂了", "开发：什么时候"],
        ["C1. Reports are quarterly.", "C2. Tickets take a day."],
        ["一、先受理。", "二、再发放。"],
    ],
)
def test_chat_lines_and_clauses_stand_alone(lines):
    assert [fact.quote for fact in passages("\n".join(lines), "text")] == lines


@pytest.mark.parametrize(
    "text",
    [
        "The window closes at\n21:00 on Friday.",
        "Everyone on the call agreed that the plan has exactly one serious\nproblem: nobody owns it.",
        "参会的所有人都认为目前的上线方案仍然存在一个非常严重的\n问题：没有人负责。",
        "From: Ops\nTo: Dev\nSubject: Outage",
    ],
)
def test_wrapped_lines_stay_together(text):
    assert [fact.quote for fact in passages(text, "text")] == [text]


@pytest.mark.parametrize(
    "sentence", ["Dr. Lee saw it rise, e.g. Monday,\nby 2.5 points in all. ", "客流在\n周一上升了两成。"]
)
@pytest.mark.parametrize("wrapped", [True, False])
def test_long_paragraphs_are_cut_only_between_sentences(sentence, wrapped):
    sentence = sentence if wrapped else sentence.replace("\n", " ")
    quotes = [fact.quote for fact in passages(sentence * 60, "text")]
    assert len(quotes) > 4
    assert sum(quote.count(sentence.strip()) for quote in quotes) == 60


def test_a_long_run_of_finished_lines_is_a_passage_a_line():
    lines = [f"The pump in bay {n} ran all night." for n in range(40)]
    assert [fact.quote for fact in passages("\n".join(lines), "text")] == lines


def test_a_giant_line_without_any_break_loses_nothing():
    assert "".join(fact.quote for fact in passages("x" * 9000, "text")) == "x" * 9000


@pytest.mark.parametrize("delimiter", [",", ";", "\t"])
@pytest.mark.parametrize("above", ["", "Price list\n\n", "Price list,,\nExported,today,\n,,\n"])
def test_csv_rows_carry_the_header_wherever_it_stands(delimiter, above):
    header, *rows = (row.replace(",", delimiter) for row in ["plan,cost,note", 'Pro,30,"a\nb"', "Max,45,c"])
    text = above.replace(",", delimiter) + "\n".join([header, *rows]) + "\n"
    first = above.count("\n") + 2
    assert brief(text, "csv")[-2:] == [(first, rows[0], header), (first + 2, rows[1], header)]


def test_decimal_commas_do_not_pass_for_delimiters():
    assert brief("plan;cost\nPro;30,5\nMax;45,5\n", "csv")[0] == (2, "Pro;30,5", "plan;cost")


def test_a_second_header_row_joins_the_context():
    assert brief("plan,cost\n,EUR\nPro,30\nMax,45\n", "csv")[-1] == (4, "Max,45", "plan,cost > ,EUR")


def test_no_csv_row_is_lost_to_a_stray_quote_or_a_missing_header():
    rows = ["Pro,30", '"Max,45', "Top,60"]
    assert [fact.quote for fact in passages("\n".join(rows), "csv")] == rows


@pytest.mark.parametrize("indent", [None, 2])
def test_json_members_carry_their_path(indent):
    text = json.dumps(
        {"v": 1, "plans": [{"name": "a]{", "tags": ["x"]}, {"cost": 3}], "ok": True}, indent=indent
    )
    assert [("".join(quote.split()), context) for _, quote, context in brief(text, "json")] == [
        ('"v":1', None),
        ('"name":"a]{","tags":["x"]', "plans[0]"),
        ('"cost":3', "plans[1]"),
        ('"ok":true', None),
    ]


PIECES = [
    "\n",
    "\n\n",
    " ",
    "# ",
    "- ",
    "|",
    "|-|",
    "```",
    "---",
    "===",
    '"',
    ",",
    ". ",
    "。",
    "a: ",
    "1. ",
    ">",
]


@settings(max_examples=300, derandomize=True, deadline=None)
@given(
    st.lists(st.sampled_from([*PIECES, "Word", "字", "long words " * 40]), max_size=30).map("".join),
    st.sampled_from(["markdown", "text", "rst", "csv", "docx"]),
)
def test_any_text_is_quoted_verbatim_and_no_word_is_lost(text, file_format):
    facts = passages(text, file_format)
    if "```" not in text:  # A fence's own line is markup.
        kept = " ".join(f"{fact.quote} {fact.context}" for fact in facts)
        assert all(word in kept for word in ("Word", "字") if word in text)


@settings(max_examples=100, derandomize=True, deadline=None)
@given(
    st.recursive(
        st.sampled_from([1, "needle", '\\"]},', None]),
        lambda inner: st.lists(inner) | st.dictionaries(st.sampled_from(["a", '"[', ""]), inner),
    )
)
def test_any_json_keeps_every_value(value):
    text = json.dumps(value)
    assert sum(fact.quote.count("needle") for fact in passages(text, "json")) == text.count("needle")


def test_a_mail_s_paragraphs_carry_their_sender():
    thread = "From: Finance\nTo: Ops\n\nWe cannot pay.\n\n"
    thread += "From: Ops\nSubject: Re\n\nWe must.\n\nFrom: here on, silence."
    assert [(quote, context) for _, quote, context in brief(thread, "text") if "\n" not in quote] == [
        ("We cannot pay.", "From: Finance"),
        ("We must.", "From: Ops"),
        ("From: here on, silence.", "From: Ops"),
    ]


def test_a_row_of_a_list_table_is_one_passage_under_its_header():
    table = (
        ".. list-table::\n\n   * - Threads\n     - Overhead\n   * - One\n     - 6%\n   * - Many\n     - 8%\n"
    )
    row = passages(table, "rst")[-2]
    assert (row.line_start, row.line_end, row.quote.split()) == (5, 6, ["*", "-", "One", "-", "6%"])
    assert "Overhead" in row.context
