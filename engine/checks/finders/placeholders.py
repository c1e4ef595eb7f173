"""Blanks that the author meant to fill in."""

import re
from collections.abc import Iterator

from engine.checks.finders.base import Finding, Search, as_written, nearest_title, quoted
from engine.checks.outline import Statement
from engine.checks.terms import listed, term_pattern
from engine.language import say

_UNIT = (
    r"(?:ms|seconds?|minutes?|hours?|days?|weeks?|months?|users?|times|[kmg]b)\b"
    "|[%％个天秒分次元条人]|小时"
)
_UNDECIDED = r"(?:determined|decided|defined|confirmed|agreed|specified|added|written|filled in|finali[sz]ed)"
# These words and letters have innocent uses too, so each needs its setting.
_SHAPES = re.compile(
    "|".join(
        [
            rf"(?<![a-z0-9_-])(?:xx+|\[[xn]\]|_{{3,}})\s?(?={_UNIT})|[$€£¥]x+\b",
            r"(?<![a-z0-9])(?:(?P<capitals>todo|tk)|(?P<mask>xxx+))"
            r"(?![a-z0-9]|-[x\d]|[.@/_]\w| (?:list|item|app|column)s?\b)",
            rf"(?:(?<=\bis )|(?<=\bare )|(?<=still )|(?<=yet )|(?<=remains )|(?<=[:|,] )|(?<=[(\[])|^\s*)"
            rf"to be {_UNDECIDED}(?=\s*(?:[.,;)\]|]|$|later|with\b))",
            r"\bto be (?:determined|decided)(?=\s*(?:[.,;)\]|]|$|later))",
            r"\[(?:insert|fill in|placeholder)\b[^\]\n]{1,60}\]",
            r"\[placeholder\]|\[[^\[\]\n]{1,40} goes here\]",
            r"<(?:insert|fill in|placeholder)\b[^>\n]{0,60}>",
            r"(?<![a-z?])\?{3,}|(?<=[\s$])\?\?(?=[\s%.]|$)|(?<![\u3400-\u9fff？])？{2,}|\[\?\]",
            r"(?<![等对期招接])待定(?![时位价单金期向制])",
            r"(?:(?<=[(（\[【])|(?<=[:：]))待(?:确认|确定|讨论)(?=\s*(?:[)）\]】。]|$))",
            r"\b(?:is|are) not (?:yet (?:decided|determined)|decided yet)(?=\s*(?:[.;)|]|$))",
            r"(?P<slot>[\[<](?:date|number|amount|value|limit|owner|link|金额|日期|数量|负责人)[\]>])",
            rf"(?<![a-z0-9_-])(?P<variable>x)\s?(?={_UNIT})",
        ]
    )
)
_CANDIDATE = re.compile(r"todo|tk|xx|to be |decided|determined|[\[<?？待]|___|(?<![a-z])x(?![a-z])")
_NAMES_A_STATE = re.compile(r"状态|\bstatus(?:es)?\b(?!\s*[:|])|\bcolumns?\b")
_OPEN_TITLES = listed("question*|open issue*|unresolved|future|todo*|待决|待确认|待定|开放问题|遗留")


def find_placeholders(search: Search) -> Iterator[Finding]:
    marks = term_pattern(search.rule.terms)
    for statement in search.outline.statements:
        matches = list(search.matches(statement, marks))
        if _CANDIDATE.search(statement.folded):
            matches += [match for match in search.matches(statement, _SHAPES) if _is_blank(statement, match)]
        # With 的 or 时 after it, the word describes something and leaves no gap.
        matches = [match for match in matches if not statement.folded.startswith(("的", "时"), match.end())]
        if not matches or (statement.shape == "heading" and _announces_open_points(statement)):
            continue
        matches.sort(key=lambda match: match.start())
        found = list(dict.fromkeys(as_written(statement, match) for match in matches))
        words = quoted(found)
        yield Finding(
            say(
                search.lang,
                f"{words} stands where a decision should be.",
                f"{words}是占位符，这里还没有定论。",
            ),
            say(
                search.lang,
                "Fill it in, or move it to the open questions with an owner and a date.",
                "补上确定的内容，或移入待决问题并写明负责人和期限。",
            ),
            statement,
            matches[0].end() - len(matches[0][0].lstrip()),
            found,
            probable=all(match.lastgroup in ("variable", "mask", "slot") for match in matches)
            or bool(_NAMES_A_STATE.search(f"{statement.folded} {statement.columns}"))
            or bool(nearest_title(statement, _OPEN_TITLES, ()) and not statement.label.startswith("todo")),
        )


def _is_blank(statement: Statement, match: re.Match[str]) -> bool:
    before = statement.folded[max(0, match.start() - 8) : match.start()]
    if match.lastgroup in ("capitals", "mask"):
        is_note = (
            statement.text[match.end() : match.end() + 1] == ":"
            or not statement.folded.replace(match[0], "").strip()
        )
        return (as_written(statement, match).isupper() or is_note) and not re.search(
            r"[\w]-$|[/.@_]$", before
        )
    if match.lastgroup == "variable":
        return as_written(statement, match).isupper() and not re.search(r"\d\s$", before)
    return not re.search(r"(?:needs?|has|have) $", before)


def _announces_open_points(heading: Statement) -> bool:
    return heading.section.filled and bool(
        re.match(r"[\d.\s]*(?:todos?|tbds?|待定\w{0,2})$", heading.section.title)
    )
