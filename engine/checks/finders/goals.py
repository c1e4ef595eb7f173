"""Goals that nobody could tell had been reached."""

import re
from collections import defaultdict
from collections.abc import Iterator

from engine.checks.finders.base import Finding, Search, nearest_title
from engine.checks.measures import has_quantity
from engine.checks.outline import Section, Statement
from engine.checks.parse import count_words
from engine.checks.terms import term_pattern
from engine.language import say

_METRIC_TITLES = ("metric*", "measur*", "kpi*", "key result*", "success criteria", "指标", "衡量", "度量")
# "No order is lost" and "live by 3 March" can be checked without a number.
_CHECKABLE = re.compile(
    r"\b(?:no|none|never|every|all|eliminate\w*|measured (?:by|as|with|in))\b|所有|全部|不再|杜绝|每[一个笔]"
    r"|\b(?:by|before) (?:the end of )?(?:q[1-4]|\d|jan|feb|march|apr|may|jun|jul|aug|sep|oct|nov|december)"
)
_POINTS_TO_MEASURE = re.compile(r"\b(?:measured|metric|kpi|tracked)\b|指标|衡量")


def find_unmeasured(search: Search) -> Iterator[Finding]:
    statements = search.outline.statements
    if search.is_goal:
        whole = " ".join(statement.folded for statement in statements)
        if (
            statements
            and not has_quantity(whole)
            and (_aspires(search, whole) or not _CHECKABLE.search(whole))
        ):
            sure = _aspires(search, whole) and not _POINTS_TO_MEASURE.search(whole)
            yield _finding(search, statements[:1], probable=not sure)
        return
    groups: dict[Section, list[Statement]] = defaultdict(list)
    metric_sections = set()
    for statement in statements:
        if statement.shape in ("item", "row", "paragraph"):
            if search.covers(statement):
                groups[statement.section].append(statement)
            if nearest_title(statement, _METRIC_TITLES, ()) and has_quantity(statement.folded):
                metric_sections.add(statement.section)
    for section, group in groups.items():
        yield from _judge(search, _goals_among(group), measured_elsewhere=bool(metric_sections - {section}))


def _goals_among(group: list[Statement]) -> list[Statement]:
    """Where there is a list or a table, the prose around it only introduces the goals."""
    listed = [statement for statement in group if statement.shape != "paragraph" or _is_numbered(statement)]
    candidates = listed or group
    nested = {detail for statement in candidates for detail in statement.details}
    return [statement for statement in candidates if statement not in nested]


def _is_numbered(statement: Statement) -> bool:
    return bool(re.match(r"\s*(?:goal |目标\s*|[a-z]{1,3}-?)\d", statement.folded))


def _judge(search: Search, goals: list[Statement], *, measured_elsewhere: bool) -> Iterator[Finding]:
    texts = {goal: " ".join(part.folded for part in (goal, *goal.details)) for goal in goals}
    bare = [goal for goal in goals if not has_quantity(texts[goal])]
    wishes = [goal for goal in bare if _aspires(search, texts[goal])]
    if len(bare) == len(goals):
        # One habit, so one finding. A section of metrics may well be where the numbers are.
        if wishes and not measured_elsewhere and not has_quantity(goals[0].section.title):
            sure = len(wishes) * 2 > len(goals) and not any(
                _POINTS_TO_MEASURE.search(t) for t in texts.values()
            )
            yield _finding(search, wishes, probable=not sure or wishes[0].shape == "paragraph")
        return
    for goal in bare:
        text = texts[goal]
        if goal.shape == "paragraph" and not goal.label and not _is_numbered(goal):
            continue
        if goal in wishes:
            doubt = measured_elsewhere or _POINTS_TO_MEASURE.search(text) or _CHECKABLE.search(text)
            yield _finding(search, [goal], probable=bool(doubt))
        elif len(bare) * 2 <= len(goals) and count_words(text) >= 5 and not _CHECKABLE.search(text):
            yield _finding(search, [goal], probable=True)


def _aspires(search: Search, text: str) -> bool:
    return bool(term_pattern(search.rule.terms).search(text))


def _finding(search: Search, goals: list[Statement], *, probable: bool) -> Finding:
    if len(goals) == 1:
        problem = say(
            search.lang,
            "This goal has no target, so nobody can tell whether it was reached.",
            "这个目标没有可衡量的指标，无法判断是否达成。",
        )
    else:
        problem = say(
            search.lang,
            "None of these goals has a target, so nobody can tell whether they were reached.",
            "这些目标都没有可衡量的指标，无法判断是否达成。",
        )
    suggestion = say(
        search.lang,
        "Name the metric, its value today, the target and the date.",
        "写明衡量指标、当前值、目标值和期限。",
    )
    related = [goal.line for goal in goals[1:]]
    return Finding(problem, suggestion, goals[0], probable=probable, related_lines=related)
