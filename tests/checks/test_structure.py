"""The rules about a document's structure, and what a hit says of itself, on model-written examples."""

import pytest

from engine.checks.ignores import ignores_in
from engine.checks.links import with_dead_links
from engine.checks.load import load_checklists
from engine.checks.rules import check_document
from engine.evidence.load import load_document
from engine.records.evidence import Source
from tests.checks.test_rules import CORE, LONG, hits, where


def found(text, check, **options):
    return [word for hit in hits(text, check, **options) for word in hit.found]


NUMBERED = "# 1 Scope\n\nText.\n\n# 2 Fees\n\n## 2.1 Cards\n\nTable 1: Rates\n\n表1 费率\n\n[a]: #fees\n\n"


@pytest.mark.parametrize(
    ("line", "dead"),
    [
        ("See section 2.4 and Section 2.1.", ["section 2.4"]),
        ("详见第 5 章和2.1节。", ["第 5 章"]),
        ("Rates are in Table 1 and Table 3.", ["Table 3"]),
        ("费率见表2。", ["表2"]),
        ("See [the rates][b], [the fees][a] and a note.[^1]", ["[b]", "[^1]"]),
        ("See Error! Reference source not found. for more.", ["Error! Reference source not found"]),
        ('<a href="#costs">Costs</a>', ["#costs"]),
        ("See section 9 of the contract, RFC 9110, section 8 and Section 2.0.", []),
        ("依据《支付规范》第 7 章。", []),
        ("Write `[x](#nowhere)`. ~~[y](#gone)~~ <!-- [z](#hidden) -->", []),
    ],
)
def test_references(line, dead):
    text = NUMBERED.replace("#fees", "#2-fees") + line
    assert found(text, "broken-reference") == dead


def test_an_item_of_a_numbered_section_can_be_cited_as_a_section():
    text = "# 1 Scope\n\nSee section 2.1.2 and section 2.1.3.\n\n## 2.1 Cards\n\n1. Debit.\n2. Credit.\n"
    assert found(text, "broken-reference") == ["section 2.1.3"]


def test_files_are_looked_for_once_and_the_answer_is_kept(tmp_path):
    (tmp_path / "the plan.md").touch()
    spec = tmp_path / "spec.md"
    spec.write_text(
        "[a](the%20plan.md#top) [b](<the plan>) [c](https://example.com/x) [d](/site) [e](mailto:a@b.c)\n\n"
        f'![f](img/f.png "Flow")\n\n[g]: ../gone.md\n\n[h]({"x" * 300})\n'
    )
    document = with_dead_links(load_document(str(spec)))
    (tmp_path / "img").mkdir()
    (tmp_path / "img/f.png").touch()
    stored = Source.model_validate_json(document.model_dump_json())
    assert [(hit.line, hit.guess) for hit in check_document(CORE, stored, "en")] == [
        (3, False),
        (5, False),
        (7, False),
    ]


def test_a_document_away_from_all_its_files_gets_one_guess():
    text = "![a](a.png)\n\n[b](b.md)\n\n[c](c.md)\n"
    moved = Source(name="spec", format="markdown", text=text, dead_links=["a.png", "b.md", "c.md"])
    assert [(hit.line, hit.related_lines, hit.guess) for hit in check_document(CORE, moved, "en")] == [
        (3, [5], True)
    ]


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("## 1. A\n## 2. B\n## 4. C\n", ["4"]),
        ("## 1. A\n## 3. B\n", ["3"]),
        ("## 3.1 A\n## 3.2 B\n## 3.2 C\n", ["3.2"]),
        ("## 一、甲\n## 二、乙\n## 四、丙\n", ["四"]),
        ("1. Scan.\n2. Pay.\n4. Leave.\n", ["4"]),
        ("Then (a) scan, (b) pay and (d) leave.", ["d"]),
        ("| Id | Need |\n|-|-|\n| FR-PAY-01 | a |\n| FR-PAY-02 | b |\n| FR-PAY-04 | c |\n", ["FR-PAY-04"]),
        ("## 2.1 A\n## 2.2 B\n2.3 It has no title.\n## 2.4 C\n", []),
        ("# 1 A\n# 2 B\n## 3.1 C\n# 4 D\n", []),
        (
            "1) Aim.\n2) Scan.\n\nIf it fails:\n\n1. Wipe.\n2. Wait.\n3. Retry.\n\nThen go on.\n\n3) Pay.\n",
            [],
        ),
        ("1. Scan.\n1. Pay.\n1. Leave.\n", []),
        ("1. Scan.\n   1. Aim.\n   2. Hold.\n2. Pay.\n\nThen again.\n\n1. Go.\n2. Stop.\n", []),
        ("- R1 a\n- R2 b\n- R4 c\n\nR3 was dropped.\n", []),
        ("- E400 a\n- E401 b\n- E403 c\n- E409 d\n- E500 e\n", []),
        ("- R10 a\n- R20 b\n- R30 c\n", []),
    ],
)
def test_gaps_in_numbering(text, names):
    assert found(text, "numbering-gap") == names


@pytest.mark.parametrize(
    ("text", "listed"),
    [
        ("Returns take three steps: (1) ask, (2) post.", 2),
        ("There are 2 user roles: owner, clerk and guest.", 3),
        ("Support the following three carriers:\n\n- Alder\n  - by air\n- Birch\n", 2),
        ("订单分为三种状态：待付款、已付款。", 2),
        ("退货包括以下四个步骤：\n\n1. 申请\n2. 寄回\n3. 退款\n", 3),
        (
            "There are two ways:\n\n- Post.\n\n  Slow.\n- Bring it.\n\nNote this.\n\n- Fees apply.\n",
            None,
        ),
        ("There are three areas: billing, terms and conditions, and help.", None),
        ("We asked five users:\n\n- Most were lost.\n- One left.\n", None),
        ("Pick at least two options:\n\n- A\n- B\n- C\n", None),
        ("There are nine types, including: cash, card.", None),
        ("第二步：扫码、付款、离开。", None),
        ("Phase 2 features:\n\n- Cards\n- Cash\n- Credit\n", None),
        ("We ship these tier 2 features: cards, cash and credit.", None),
        ("It has four steps:\n\n1. Scan\n2. Pay\n\na) by card\n\nb) in cash\n\n3. Leave\n", None),
    ],
)
def test_counts(text, listed):
    problems = [hit.problem[-8:] for hit in hits(text, "count-mismatch")]
    assert problems == ([f"lists {listed}."] if listed else [])


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("The DMV must sign.\n\nThe CRB meets. The CRB votes.", ["DMV"]),
        (
            "The DMV must sign.\n\nThe CRB meets. The CRB votes.\n\n## Glossary\nClaim: a bill.",
            ["DMV", "CRB"],
        ),
        ("The DMV must sign, at https://dmv.example.gov/forms.", []),
        (LONG + "The DMV must sign.", []),
        ("申请必须提交给CRB。", ["CRB"]),
        ("The CRB must sign.\n\n## Terms\n\n| CRB | The board |\n|-|-|\n", []),
        ("The Claims Review Board meets. The CRB must sign.", []),
        ("The API MUST send JSON for a PAID order, per FRQ-12.", []),
    ],
)
def test_acronyms_make_one_finding(text, names):
    assert [hit.found for hit in hits(text, "undefined-acronym")] == ([names] if names else [])


@pytest.mark.parametrize(
    ("text", "mended"),
    [
        ("The the desk prints it.", "The desk prints it."),
        (
            "Send the the bill to the clerk and the the card back.",
            "Send the bill to the clerk and the card back.",
        ),
        ("Send the bill to the\nthe clerk.", "Send the bill to the\nclerk."),
        ("用户的的订单需要需要审核。", "用户的订单需要审核。"),
        ("Say that that works. Log in in time. Fly to Walla Walla. Use the `x` the same way.", None),
        ("这是目的的一部分，现在在处理，管理管理员。", None),
    ],
)
def test_a_doubled_word_carries_its_patch(text, mended):
    lines = text.split("\n")
    for hit in hits(text, "doubled-word"):
        assert (text.split("\n")[hit.line - 1].count(hit.quote), hit.guess) == (1, False)
        lines[hit.line - 1] = lines[hit.line - 1].replace(hit.quote, hit.patch)
    assert "\n".join(lines) == (mended or text)


def test_a_hit_says_whether_it_is_a_guess():
    text = "- The cap is TBD.\n- Keep it for X days.\n- It must be fast.\n- See [costs](#costs).\n"
    assert [hit.guess for hit in hits(text)] == [False, True, True, False]


@pytest.mark.parametrize(
    "text",
    [
        "## 需求\n系统必须能够快递到付。",
        "## 需求\n| 代码 | 提示语 |\n|-|-|\n| 1 | 操作过于频繁 |",
        "## 需求\n### 用户画像\n小李经常出差。",
        "## Requirements\n- Error message: the file is too large.",
    ],
)
def test_parts_of_words_messages_and_personas_are_not_vague(text):
    assert hits(text, "vague-term") == []


def test_metrics_need_a_target_somewhere():
    text = "## Usage metrics\n- Number of returns\n- Time to refund\n"
    assert [(hit.line, hit.related_lines) for hit in hits(text, "unmeasurable-goal")] == [(2, [3])]
    assert hits("## Goals\n- Refund in 2 days.\n" + text, "unmeasurable-goal") == []


@pytest.mark.parametrize("gap", ["\n", "\n\n"])
def test_a_template_is_unfilled_with_or_without_blank_lines(tmp_path, gap):
    house = tmp_path / "house.yaml"
    house.write_text(
        "stance: x\nchecks:\n- {id: undo, question: x, rule: {kind: required-section, sections: [undo]}}"
    )
    text = gap.join(["## Plan", "<Stages and dates>", "## Undo", "<Who decides?>"])
    assert [line for line, _ in where(text, "placeholder")] == [1 + len(gap), 1 + 3 * len(gap)]
    (hit,) = hits(text, checklists=load_checklists([str(house)]))
    assert hit.problem == "The section on “undo” is not filled in."


def test_a_section_that_a_template_requires_is_missing_outright(tmp_path):
    house = tmp_path / "house.yaml"
    rule = "{kind: required-section, sections: [undo]}"
    house.write_text(f"stance: x\nchecks:\n- {{id: undo, question: x, rule_only: true, rule: {rule}}}")
    assert [hit.guess for hit in hits("## Plan\nShip.", checklists=load_checklists([str(house)]))] == [False]


def test_an_extracted_section_can_be_empty_but_a_cover_is_not():
    text = "Acme Ltd.\nReturns\n3 May 2027\n1 Scope\nPhones.\n2 Speed\n3 Safety\nLocks.\n"
    headings = [(2, 1), (3, 1), (4, 1), (6, 1), (7, 1)]
    assert where(text, "empty-section", format="docx", headings=headings) == [(6, "minor")]


def test_what_is_only_styled_as_a_heading_fills_its_section():
    lines = [
        "1 界面",
        "1.1 首页 [picture]",
        "1.2 设置",
        "[picture: 草图]",
        "1.3 帮助",
        "可以查看说明；",
        "1.4 关于",
    ]
    headings = [(number, 2 if number == 6 else 1) for number in range(1, 8)]
    assert where("\n".join(lines), "empty-section", format="docx", headings=headings) == [(7, "minor")]


@pytest.mark.parametrize(
    ("text", "lines"),
    [
        ("A is TBD. <!-- moot: ignore placeholder -->\nB is TBD.", [2]),
        ("<!-- moot: ignore core.placeholder: legal decides -->\n\n- A is TBD.\n- B is TBD.", [4]),
        ("<!-- moot: ignore vague-term, placeholder -->\nThe cap\nis TBD.\n\nB is TBD.", [5]),
        ("A is TBD. <!-- moot: ignore vague-term -->", [1]),
        ("A is TBD. `<!-- moot: ignore placeholder -->`", [1]),
    ],
)
def test_a_comment_silences_one_check_in_one_place(text, lines):
    assert [hit.line for hit in hits(text, "placeholder")] == lines


def test_a_comment_silences_something_missing_and_a_models_finding():
    text = (
        "# T\n<!-- moot: ignore omission -->\n## Goals\n- Halve churn.\n\nIt is 3. <!-- moot: ignore %s -->"
    )
    assert hits(text % "missing-non-goals", "missing-non-goals") == []
    ignores = ignores_in(Source(name="spec", format="markdown", text=text % "contradiction"))
    assert [ignores.covers("core.contradiction", line) for line in (6, 4, None)] == [True, False, False]
    assert ignores.covers("open.omission", None)


def test_a_very_long_line_is_read_to_its_end():
    text = "The desk prints a label. " * 2000 + "The cap is TBD. See [costs](#costs)."
    assert [(hit.line, hit.quote) for hit in hits(text)] == [
        (1, "The cap is TBD."),
        (1, "See [costs](#costs)."),
    ]


def test_markup_is_no_template_prompt_and_html_headings_count():
    text = "<Tabs>\n\nToken: <token>\n\n</Tabs>\n\n<body>\n<h2>Background</h2>\n<p>It is slow.</p>\n"
    assert [(hit.line, hit.guess) for hit in hits(text)] == [(3, True)]
