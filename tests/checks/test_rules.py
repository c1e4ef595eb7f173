"""The core rules, on model-written examples."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.checks.load import available_checklists, load_checklists
from engine.checks.rules import check_document, check_sample, check_text
from engine.records.evidence import Source

CORE = load_checklists(["core"])


def hits(text, check=None, *, format="markdown", headings=(), lang="en", checklists=CORE):
    source = Source(name="spec", format=format, text=text, headings=list(headings))
    found = check_document(checklists, source, lang)
    return [hit for hit in found if check in (None, hit.check.split(".")[1])]


def where(text, check, **options):
    return [(hit.line, hit.severity) for hit in hits(text, check, **options)]


@pytest.mark.parametrize(
    "line",
    [
        "The deposit is TBD.",
        "Owner: tbc",
        "Poll at a TBD rate.",
        "Send the file to the TBD.",
        "The fee is not yet decided.",
        "TODO: ask legal about retention",
        "todo: ask legal",
        "Keep logs for XX days.",
        "The fee is $XXX.",
        "The cut-off is to be confirmed.",
        "Seats are capped (to be agreed with sales).",
        "The limit is [insert limit].",
        "Retry after ??? seconds.",
        "Expire after ___ days.",
        "**TBD**",
        "_TBD_",
        "保留期限待定。",
        "单笔上限为XX元。",
        "审批人：待确认",
        "上限为TBD，由财务给出。",
        "失败提示文案（待补充）",
        "日志保留＿＿天。",
        "会员满XX减XX。",
        "The pilot opens on XX/XX/2027.",
        "有效期：【此处填写天数】。",
    ],
)
def test_a_placeholder_is_major(line):
    assert where(f"## Requirements\n\n- {line}\n", "placeholder") == [(3, "major")]


@pytest.mark.parametrize(
    "line",
    [
        "Each user has a todo list.",
        "The scanner lists every TODO comment.",
        "提交后变为待确认。",
        "The board has a TODO column.",
        "Phone numbers look like XXX-XXX-XXXX.",
        "The order needs to be confirmed.",
        "The address is to be confirmed by the courier on arrival.",
        "Set `limit = TBD` in the fixture.",
        "See [the plan](https://example.com/TBD).",
        "See https://example.com/todo/TBD for more.",
        "Show “TBD” until the draw is made.",
        "Press [Add to cart].",
        "Run tool <name> to start.",
        "Backups take 2 x hours at worst.",
        "~~The cap is TBD.~~ The cap is 40.",
        "Done. <!-- TODO: tidy -->",
        "Claims that are not yet decided come first.",
        "时间尚未确定的比赛排在最后。",
        "订单进入待确认状态。",
        "系统等待定时任务完成。",
        "The file is report-<date>.csv, where <date> is the day.",
        "Chart the last N days.",
        "Press [Change date].",
        "点击[修改日期]按钮。",
        "Signature: ______",
        "Pick a shop to follow.",
        "A TBD must name its owner.",
        "TBD: to be determined",
        "Authors may write “to be decided” (TBD) in a draft.",
        "TBD表示尚无结论。",
    ],
)
def test_innocent_lookalikes_are_not_placeholders(line):
    assert where(f"## Requirements\n\n- {line}\n", "placeholder") == []


@pytest.mark.parametrize(
    "line",
    [
        "Show the card ending XXXX.",
        "Offers end on [date].",
        "Keep it for X days.",
        "Points expire after N months.",
        "Retry <number of retries> times.",
        "The approver is ______.",
        "The email says hello (copy to come from Marketing).",
        "Refund window: pending legal review.",
        "短信模板待运营确认。",
        "退款时限待确认。",
        "活动于X月X日开始。",
        "A new card starts in TODO.",
        "结果为通过/不通过/待定。",
        "到期前提示：您的会员还有XX天到期。",
        "A match with no date is shown as TBD.",
        "结果分为通过、不通过、待定三种。",
        "资料不全的申请放入待补充列表。",
    ],
)
def test_what_may_be_a_mask_a_variable_or_a_state_is_minor(line):
    assert where(line, "placeholder") == [(1, "minor")]


@pytest.mark.parametrize("title", ["Open questions", "Open items", "Outstanding decisions", "待解决问题"])
def test_a_placeholder_among_open_questions_is_minor(title):
    assert where(f"## {title}\n\n- Who pays for returns? TBD.\n", "placeholder") == [(3, "minor")]


def test_code_and_front_matter_are_not_prose():
    text = "---\nowner: TBD\n---\n## Requirements\n```\n# TODO must be fast\n```\n\n    TBD\n\nIt is TBD.\n"
    assert [(hit.line, hit.check) for hit in hits(text) if hit.line] == [(11, "core.placeholder")]


@pytest.mark.parametrize(
    ("line", "found"),
    [
        ("FR-12: The page must load quickly.", ["quickly"]),
        ("After 3 failed attempts, support is alerted promptly.", ["promptly"]),
        ("For orders over $500, an appropriate manager approves.", ["appropriate"]),
        ("The form is **user-friendly** and intuitive.", ["user-friendly", "intuitive"]),
        ("A large order is approved by the duty manager within 2 days.", ["large"]),
        ("Search must be fast: nobody waits.", ["fast"]),
        ("We must tell the customer promptly.", ["promptly"]),
        ("Stock levels update in real time.", ["in real time"]),
        ("Refund as soon as possible.", ["as soon as possible"]),
        ("Retry 3 times, where possible.", ["where possible"]),
        ("In 2027 version 2.1 handles large files.", ["large"]),
        ("Hosts who cancel often lose their badge for 30 days.", ["often"]),
        ("Warn when the battery is low.", ["is low"]),
        ("库存偏低时提醒补货。", ["偏低"]),
        ("页面应尽快加载。", ["尽快"]),
        ("R3：界面要简洁、美观。", ["简洁", "美观"]),
    ],
)
def test_vague_terms_on_one_line_are_one_minor_finding(line, found):
    (hit,) = hits(f"## Requirements\n\n- {line}\n", "vague-term")
    assert (hit.line, hit.severity, hit.found, hit.quote) == (3, "minor", found, f"- {line}")


@pytest.mark.parametrize(
    "line",
    [
        "Search must be fast (under 200 ms).",
        "Search must be fast. Results appear within two seconds.",
        "Search must be fast:\n  - median under 80 ms",
        "Reject large files (over 25 MB).",
        "Storage is scalable to 40 TB.",
        "大额订单（超过五千元）需复核。",
        "Tap Quick Pay to settle.",
        "Tickets with High priority come first.",
        "The lamp blinks briefly for 2 seconds.",
        "Warn when the battery is low (below 15%).",
        "同一张券不能多次使用。",
        "Merges are fast-forward only.",
        'The button reads "Easy returns".',
        "Breakfast is served in the enlarged hall.",
        "I can pin a view so that I can find it easily.",
        "Send the receipt as soon as the payment clears.",
        "页面应快速加载，不超过2秒。",
        "须在三个工作日内及时答复。",
    ],
)
def test_a_term_that_is_pinned_down_or_promises_nothing_is_quiet(line):
    assert hits(f"## Requirements\n\n- {line}\n", "vague-term") == []


def test_a_table_row_is_read_as_a_whole():
    text = (
        "## Requirements\n\n| Id | Need | Limit |\n|-|-|-|\n| 1 | Loads fast | 2 s |\n| 2 | Saves fast | |\n"
    )
    assert where(text, "vague-term") == [(6, "minor")]


def test_a_priority_or_an_estimate_pins_no_term_down():
    text = "## Requirements\n\n| Need | Priority | Estimate |\n|-|-|-|\n"
    rows = "| Saves fast | 1 | 2 days |\n| Takes large files | 2 | 5 |\n| Loads fast, in 2 s | 1 | 3 |\n"
    assert where(text + rows, "vague-term") == [(5, "minor"), (6, "minor")]


def test_a_baseline_in_a_table_is_no_target():
    text = (
        "## Goals\n\n| Goal | Baseline | Target |\n|-|-|-|\n| Cut churn | 9% | 6% |\n| Raise sales | 41 | |\n"
    )
    assert where(text, "unmeasurable-goal") == [(6, "major")]


def test_a_wrapped_sentence_is_read_as_a_whole_and_the_term_keeps_its_line():
    text = "## Requirements\n\nSync must be fast,\nunder 2 s. It logs. Done.\nIt must be\nintuitive.\n"
    assert where(text, "vague-term") == [(6, "minor")]


@pytest.mark.parametrize(
    ("strictness", "lines"), [("lenient", [6]), ("standard", [5, 6]), ("strict", [2, 5, 6])]
)
def test_strictness_widens_where_terms_count(strictness, lines):
    text = "## Background\nRivals are fast.\n\n## Requirements\n- Setup is easy.\n- It must be robust.\n"
    stance = [CORE[0].model_copy(update={"strictness": strictness})]
    assert [hit.line for hit in hits(text, "vague-term", checklists=stance)] == lines


def test_numbered_lines_with_no_blank_between_them_are_separate_statements():
    text = "## Requirements\nR1. Sync is fast.\nR2. Logs are kept for 30 days.\nR3: Setup is easy.\n"
    assert where(text, "vague-term") == [(2, "minor"), (4, "minor")]


def test_a_habit_is_one_finding():
    text = "## Requirements\n" + "".join(
        f"- Send the {x} as needed.\n" for x in ("map", "key", "log", "bill")
    )
    (hit,) = hits(text, "vague-term")
    assert (hit.line, hit.related_lines) == (2, [3, 4, 5])


MEASURED = "- Cut no-shows from 12% to 6% by June.\n"


@pytest.mark.parametrize(
    ("goal", "expected"),
    [
        ("G2: Improve the experience for couriers.", [(3, "major")]),
        ("Make booking easy and intuitive in 2027.", [(3, "major")]),
        ("Become the first place that parents look.", [(3, "minor")]),
        ("目标2：提升家长满意度。", [(3, "major")]),
        ("Increase monthly active users.", [(3, "major")]),
        ("Improve morale within 6 months.", [(3, "minor")]),
        ("Open the second depot within 6 months.", []),
        ("Halve the calls to the front desk.", []),
        ("No booking is ever lost in a failover.", []),
        ("Improve retention.\n  - From 61% to 70% at day 30.", []),
        ("投诉量减少三成。", []),
        ("Foster sharing across the three offices.", [(3, "minor")]),
        ("Reduce lost parcels by a tenth.", []),
        ("Cut sign-up to a single step.", []),
        ("错误率降低三分之一。", []),
        ("库存更新。", []),
        ("Improve retention in Q3 2027.", [(3, "minor")]),
        ("Improve conversion, which is 41% today.", [(3, "minor")]),
        ("Improve conversion from 41% today to 50%.", []),
        ("6月30日前提升复购率。", [(3, "minor")]),
        ("提升双11转化率，目前为3%。", [(3, "minor")]),
        ("增加导出功能。", []),
        ("增加导出功能的使用量。", [(3, "major")]),
        ("上线体验版。", []),
        ("Staff raise a ticket.", []),
        ("Move to Better Stack.", []),
        ("Churn does not increase from its March level.", [(3, "minor")]),
        ("Reduce refunds.\n\n  Target: under 2%.", []),
        ("缩短等待时间。\n- 衡量方式：中位数低于5分钟。", []),
        ("Improve morale.\n- Reduce refunds.\n- Target: under 2%.", [(3, "minor")]),
        ("Reduce waiting.\n\n| Of | Level |\n|-|-|\n| Wait | 5 min |", [(3, "minor")]),
    ],
)
def test_goals(goal, expected):
    text = f"## Goals\n{MEASURED}- {goal}\n\n## Non-goals\n- Improving the kiosk.\n"
    assert [(hit.line, hit.severity) for hit in hits(text)] == expected


def test_goals_that_all_lack_a_measure_are_one_finding_unless_metrics_follow():
    text = "## Goals\nWe want to:\n\n1. Improve uptake.\n2. Reduce churn.\n"
    (hit,) = hits(text, "unmeasurable-goal")
    assert (hit.line, hit.related_lines) == (4, [5])
    assert hits(text + "\n## Metrics\n- Churn under 2%.\n", "unmeasurable-goal") == []


def test_a_target_on_its_own_line_does_not_excuse_the_next_goal():
    text = "## Goals\n\n- Reduce refunds.\n- Target: under 2%.\n- Improve morale.\n"
    assert where(text, "unmeasurable-goal") == [(5, "minor")]


def test_prose_that_explains_the_goals_is_not_one():
    essay = "Today a refund is keyed in twice, which is more work than it should be. " * 4
    text = f"## Goals\n\nHalve refunds.\n\nOpen 2 desks.\n\nIt runs on a phone.\n\n{essay}\n\nCut waste.\n"
    assert where(text, "unmeasurable-goal") == [(11, "minor")]


def test_a_goal_whose_target_is_a_placeholder_is_one_finding():
    text = f"## Goals\n{MEASURED}- Improve uptake by TBD.\n## Non-goals\nKiosks.\n"
    assert [hit.check for hit in hits(text)] == ["core.placeholder"]


@pytest.mark.parametrize(
    "ending",
    [
        "## 3. Non-Goals\nKiosks.",
        "**Out of scope**\n\n- Kiosks.",
        "Kiosks are out of scope.",
        "## Scope\nPhones.",
        "This is the requirements specification.",
        "## 非目标\n自助机。",
    ],
)
def test_any_statement_of_scope_will_do(ending):
    assert where(f"## Goals\n{MEASURED}\n", "missing-non-goals") == [(None, "minor")]
    assert where(f"## Goals\n{MEASURED}\n{ending}\n", "missing-non-goals") == []


def test_a_wider_section_stands_in_only_if_it_has_the_words(tmp_path):
    house = tmp_path / "house.yaml"
    rule = "{kind: required-section, sections: [exclusions], shared_sections: [scope], shared_terms: [not]}"
    house.write_text(f"stance: x\nchecks:\n- {{id: bounds, question: x, rule: {rule}}}")
    stance = load_checklists([str(house)])
    assert where("## Scope\nPhones.\n", "bounds", checklists=stance) == [(None, "major")]
    assert where("## Scope\nPhones, not kiosks.\n", "bounds", checklists=stance) == []


def test_discussion_and_rationale_bind_nobody():
    text = "## Design\n\nWe add a few.\n\n- R1 Log it. Rationale: easy audits.\n\nOld files go soon.\n"
    assert where(text, "vague-term") == [(7, "minor")]


LONG = "## Design\n\n" + ("The cache holds each page until its source is saved again. " * 5 + "\n\n") * 15


def test_in_a_long_document_only_what_binds_counts():
    assert where(LONG + "Lookups are fast.\n\nEviction must be quick.\n", "vague-term") == [(35, "minor")]


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("As a clerk, I want a reliable printer.", []),
        ("- As a clerk, I want:\n  - a reliable printer", []),
        ("作为店员，我希望界面简洁。", []),
        ("- Clerks can easily void a sale.", []),
        ("- Use a suitable cipher, such as AES.", []),
        ("- Offer print modes, e.g. draft, fast or best.", []),
        ("- The till must be reliable. It stops at most twice a year.", []),
        ("- The till must be reliable. It prints receipts.", ["reliable"]),
        ("- Old sales are purged periodically (TBD).", []),
        ("- 较短的留言直接显示，较长的留言折叠。", []),
        ("- 较长的留言折叠。", ["较长"]),
    ],
)
def test_wishes_asides_and_explained_terms_are_left_to_the_model(text, found):
    assert [word for hit in hits(f"## Requirements\n\n{text}\n", "vague-term") for word in hit.found] == found


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("- Flexible receipt layouts", []),
        ("- 快速查看订单", []),
        ("Each shop will need to weigh several layouts.", []),
        ("- The old driver is slow", []),
        ("- 小票使用圆角，更加美观", []),
        ("- Receipts need to print quickly", ["quickly"]),
        ("- 库存偏低时需提醒补货", ["偏低"]),
        ("- R4: flexible receipt layouts", ["flexible"]),
    ],
)
def test_in_a_long_document_a_listed_term_counts_where_it_is_asked_for(text, found):
    spec = f"{LONG}## Requirements\n\n{text}\n"
    assert [word for hit in hits(spec, "vague-term") for word in hit.found] == found


@pytest.mark.parametrize(("title", "lines"), [("Summary", []), ("Requirements", [4])])
def test_dots_that_end_a_list_of_names_are_a_gap_only_among_requirements(title, lines):
    assert [hit.line for hit in hits(f"## {title}\n- Cash\n- Cards\n- ...\n", "placeholder")] == lines


@pytest.mark.parametrize(
    ("check", "remedy"),
    [
        ("missing-exception-flow", "If the drawer is full, the clerk is told."),
        ("missing-exception-flow", "若余额不足，改用现金。"),
        ("missing-acceptance", "Stimulus: a scan. Response: its price."),
        ("missing-goals", "引言\n\n排队很久。"),
        ("missing-goals", "## Introduction\nQueues are long."),
    ],
)
def test_what_is_missing_is_a_guess_and_may_be_said_in_other_words(check, remedy):
    text = f"# PRD\n\n## Requirements\n\n{LONG}"
    assert [hit.guess for hit in hits(text, check)] == [True]
    assert hits(text + remedy, check) == []


def test_an_unfilled_table_is_one_finding():
    (hit,) = hits("| Part | Limit |\n|-|-|\n" + "".join(f"| {part} | TBD |\n" for part in "abcd"))
    assert (hit.line, hit.related_lines) == (3, [4, 5, 6])


def test_a_text_that_is_no_spec_needs_no_non_goals():
    assert hits("# Lunch\n\nWe meet at noon.\n") == []


def test_only_a_section_with_nothing_at_all_is_empty():
    text = "# T\n## A\n<!-- say more -->\n## B\n![flow](f.png)\n## C\n```\nx\n```\n## D\n### E\nText.\n## F\n"
    assert [hit.line for hit in hits(text, "empty-section")] == [2, 13]


def test_references_and_ids():
    text = (
        "## The plan, in short\n- FR-1 Pay, as in [the plan](#the-plan-in-short) and [costs](#costs).\n"
        "- FR-2 Refund under FR-9, in UTF-8, as in FR-1.\n- FR-3 Void.\n- FR-3 Export.\n"
    )
    assert [(hit.line, hit.found) for hit in hits(text, "broken-reference")] == [
        (2, ["#costs"]),
        (3, ["FR-9"]),
    ]
    assert [(hit.line, hit.related_lines) for hit in hits(text, "duplicate-id")] == [(5, [])]


@pytest.mark.parametrize("options", [{"format": "docx", "headings": [(1, 1), (4, 1)]}, {"format": "pdf"}])
def test_formats_that_mark_no_headings_in_their_text(options):
    text = "1 Goals\n• Cut no-shows to 6%.\n• Improve morale.\n2 Requirements\nThe list loads quickly.\n"
    found = [(hit.line, hit.check) for hit in hits(text, **options)]
    assert found == [(3, "core.unmeasurable-goal"), (5, "core.vague-term"), (None, "core.missing-non-goals")]


def test_a_long_line_is_quoted_by_its_sentence():
    text = "The desk prints a label. " * 10 + "The cap is TBD. " + "It is logged. " * 3
    assert [hit.quote for hit in hits(text)] == ["The cap is TBD."]


def test_findings_follow_the_output_language():
    (hit,) = hits("It must be fast.", lang="zh")
    assert hit.problem.startswith("“fast”含义模糊")


def test_one_element_gets_no_document_rules_and_is_a_goal_only_as_a_sample_of_one():
    [goals] = [check for check in CORE[0].checks if check.id == "unmeasurable-goal"]
    text = "Improve how requirements are gathered"
    assert check_text(CORE, text, "en") == []
    assert [hit.check for hit in check_sample(goals, text)] == ["core.unmeasurable-goal"]
    assert check_sample(goals, text + "\nRework falls below 5%") == []


@pytest.mark.parametrize("text", ["", "\n\n", "#", "|\n|-|\n", "- \n- [ ]", "```", "<!--", "İ: TBD"])
@pytest.mark.parametrize("format", ["markdown", "pdf"])
def test_scraps_of_text_are_read(text, format):
    assert len(hits(text, format=format)) == text.count("TBD") + text.count("```")


PIECES = "\n|\n\n|# |## Goals|- |  |> |```|`|**|[|](#x)"
PIECES += "|<td>|<!--|-->|:|。|. |TBD|fast|Improve|R1.|待定|\t|İ|\u2028"
EVERY_STANCE = load_checklists(list(available_checklists()))


@settings(max_examples=200, deadline=None, database=None, derandomize=True)
@given(
    st.lists(st.sampled_from([*PIECES.split("|"), " | "]), max_size=30), st.sampled_from(["markdown", "pdf"])
)
def test_every_quote_is_found_at_its_line(pieces, format):
    text = "".join(pieces)
    for hit in hits(text, format=format, checklists=EVERY_STANCE):
        assert hit.line is None or (hit.quote and hit.quote in text.split("\n")[hit.line - 1])
