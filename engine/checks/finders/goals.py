"""Goals that nobody could tell had been reached."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from engine.checks.finders.base import Fault, Search
from engine.checks.finders.binding import ABOUT_THE_DOCUMENT
from engine.checks.measures import BOOKKEEPING, has_quantity, has_target
from engine.checks.outline import Section, Statement
from engine.checks.parse import count_words
from engine.checks.terms import listed, term_pattern
from engine.language import translate

_METRIC_TITLES = listed(
    "metric*|measur*|kpi*|key result*|success criteria|we will know|we'll know|指标|衡量|度量"
)
_TARGET_LABELS = (*_METRIC_TITLES, "target*", "baseline", "目标值", "基线")
# "No order is lost" and "live by 3 March" can be checked without a number.
_CHECKABLE = re.compile(
    r"\b(?:no|none|never|every|all|eliminate\w*|measured (?:by|as|with|in))\b|所有|全部|不再|杜绝|每[一个笔]"
    r"|\bnot (?:increase|decrease|grow|rise|fall|drop)\b|不[高低多少]于|不(?:降低|增加|下降)"
    r"|\b(?:by|before) (?:the end of )?(?:q[1-4]|\d|jan|feb|march|apr|may|jun|jul|aug|sep|oct|nov|december)"
)
_PROPER_NAME = re.compile(r"\b(?:to|on|with|from|in|into|via|use|adopt) ([A-Z][a-z]+ [A-Z][a-z]+)\b")
# A dotted name, or 增加 as in "add a button".
_NO_PROMISE = re.compile(
    r"\b[a-z]+(?:\.[a-z]+)+|增加(?=[^，。；]{1,10}(?:功能|入口|按钮|选项|字段)(?:[，。；\s]|$))"
)
_POINTS_TO_MEASURE = re.compile(r"\b(?:measured|metric|kpi|tracked|baseline)\b|指标|衡量|基线|口径")
_LONGEST_PROSE_GOAL = 50
"""In words. A longer paragraph explains the goals."""


def find_unmeasured(search: Search) -> Iterator[Fault]:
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
    metrics: dict[Section, bool] = defaultdict(bool)
    for statement in statements:
        if statement.shape in ("item", "row", "paragraph"):
            if search.covers(statement) and not ABOUT_THE_DOCUMENT.search(statement.folded):
                groups[statement.section].append(statement)
            if any(map(term_pattern(_METRIC_TITLES).search, statement.section.titles())):
                metrics[statement.section] |= has_quantity(statement.folded)
    tally = Counter(metrics.values())
    any_target = tally[True] or any(has_target(_plain(each)) for group in groups.values() for each in group)
    for section, group in groups.items():
        elsewhere = [has for has, count in tally.items() if count > (metrics.get(section) == has)]
        targets = {statement for statement in group if _states_target(statement)}
        goals = _goals_among([statement for statement in group if statement not in targets])
        if (
            section in metrics
            and not any_target
            and (listed_metrics := [g for g in goals if g.shape != "paragraph"])
        ):
            yield _metrics_finding(search, listed_metrics)
            continue
        # A target on a line of its own belongs to the goal above it, and may serve the others too.
        own = {above.line: [below] for above, below in pairwise(group) if below in targets}
        if goals := [replace(goal, details=goal.details + own.get(goal.line, [])) for goal in goals]:
            yield from _judge(search, goals, elsewhere, has_target_lines=bool(targets))


def _states_target(statement: Statement) -> bool:
    is_labelled = statement.shape != "row" and term_pattern(_TARGET_LABELS).match(statement.label)
    return bool(is_labelled) and has_quantity(statement.folded)


def _goals_among(group: list[Statement]) -> list[Statement]:
    """Where there is a list or a table, the prose around it only introduces the goals."""
    items = [statement for statement in group if statement.shape != "paragraph" or _is_numbered(statement)]
    nested = {detail for statement in items for detail in statement.details}
    goals = (goal for statement in items or group if statement not in nested for goal in _by_line(statement))
    return [goal for goal in goals if not _is_prose(goal) or count_words(goal.text) <= _LONGEST_PROSE_GOAL]


def _is_prose(statement: Statement) -> bool:
    return statement.shape == "paragraph" and not statement.label and not _is_numbered(statement)


def _is_numbered(statement: Statement) -> bool:
    return bool(re.match(r"\s*(?:goal |目标\s*|[a-z]{1,3}-?)\d", statement.folded))


def _by_line(statement: Statement) -> list[Statement]:
    """A paragraph with a sentence on each line is a list without bullets."""
    lines = statement.text.split("\n")
    if statement.shape != "paragraph" or not all(line.rstrip().endswith((".", "。", "；")) for line in lines):
        return [statement]
    return [
        replace(statement, line=statement.line + index, text=line, raw=raw)
        for index, (line, raw) in enumerate(zip(lines, statement.raw.split("\n"), strict=True))
    ]


def _judge(
    search: Search, goals: list[Statement], metrics_elsewhere: list[bool], *, has_target_lines: bool
) -> Iterator[Fault]:
    """`metrics_elsewhere` says of each separate section of metrics whether it has targets."""
    texts = {goal: " ".join(map(_plain, (goal, *goal.details))) for goal in goals}
    # A date is measure enough for a delivery, but not for an improvement.
    bare = [
        goal
        for goal, text in texts.items()
        if not (has_target(text) if _aspires(search, text) else has_quantity(text))
    ]
    wishes = dict.fromkeys(goal for goal in bare if _aspires(search, texts[goal]))
    has_table = any(goal.shape == "row" for goal in goals)

    def in_doubt(goal: Statement) -> bool:
        excused = _POINTS_TO_MEASURE.search(texts[goal]) or _CHECKABLE.search(texts[goal])
        has_date = has_quantity(texts[goal])
        above_table = goal.shape != "row" and has_table
        measured_apart = above_table or has_target_lines or metrics_elsewhere
        return bool(_is_prose(goal) or excused or has_date or measured_apart or goal not in wishes)

    if len(bare) < len(goals):
        for goal in bare:
            stands_out = len(bare) * 2 <= len(goals) and count_words(texts[goal]) >= 5 and not _is_prose(goal)
            if goal in wishes or (stands_out and not _CHECKABLE.search(texts[goal])):
                yield _finding(search, [goal], probable=in_doubt(goal))
    # With no number anywhere it is one habit, so one finding. A list of deliverables needs no numbers.
    elif len(wishes) * 2 >= len(goals) and not (
        any(metrics_elsewhere) or has_quantity(goals[0].section.title)
    ):
        yield _finding(search, list(wishes), probable=all(map(in_doubt, wishes)))


def _plain(statement: Statement) -> str:
    """The folded text without a row's bookkeeping, or names such as "move to Better Stack"."""
    text = statement.without_cells(BOOKKEEPING)
    for name in _PROPER_NAME.finditer(statement.text):
        text = text[: name.start(1)] + " " * len(name[1]) + text[name.end(1) :]
    return text


def _aspires(search: Search, text: str) -> bool:
    plain = term_pattern(search.rule.allow).sub(" ", _NO_PROMISE.sub(" ", text))
    return bool(term_pattern(search.rule.terms).search(plain))


def _metrics_finding(search: Search, metrics: list[Statement]) -> Fault:
    problem = translate(search.lang, "No metric here has a target, so none can show success or failure.")
    suggestion = translate(search.lang, "Give each its value today, the target and the date.")
    first, *others = (Fault(problem, suggestion, metric, probable=True) for metric in metrics)
    return replace(first, repeats=others)


def _finding(search: Search, goals: list[Statement], *, probable: bool) -> Fault:
    if len(goals) == 1:
        problem = translate(
            search.lang, "This goal has no target, so nobody can tell whether it was reached."
        )
    else:
        problem = translate(
            search.lang, "None of these goals has a target, so nobody can tell whether they were reached."
        )
    suggestion = translate(search.lang, "Name the metric, its value today, the target and the date.")
    repeats = [_finding(search, [goal], probable=probable) for goal in goals[1:]]
    return Fault(problem, suggestion, goals[0], probable=probable, repeats=repeats)
