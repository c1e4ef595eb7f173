"""Blanks that the author meant to fill in."""

import re
from collections.abc import Iterator
from itertools import pairwise

from engine.checks.finders.base import Fault, Search, as_written, nearest_title, quoted
from engine.checks.finders.binding import under_binding_title
from engine.checks.outline import Statement
from engine.checks.parse import ENDS_SENTENCE
from engine.checks.terms import listed, term_pattern
from engine.language import HAN, translate

_UNIT = (
    r"(?:ms|[kmg]b|(?:business |working )?(?:second|minute|hour|day|week|month|year|user|time)s?)\b"
    "|[%％个天秒分次元条人年月日周]|小时"
)
_UNDECIDED = (
    r"(?:determined|decided|defined|confirmed|agreed|specified|added|written|filled in|finali[sz]ed"
    r"|continued|announced|completed|updated|provided)"
)
_VALUE = (
    r"(?:(?:date|number|amount|value|limit|owner|link|threshold|duration|period|percentage|price|fee|rate)\b"
    "|金额|日期|数量|负责人|天数|次数|时长|比例|阈值|上限|期限)"
)
_NOTE_OPENS = r"(?:(?<=[(\[（【:：])|(?<=[:|] )|(?<=[—–-] ))"
_NOTE_CLOSES = r"(?=\s*(?:[.。;；)）\]】|]|$))"
# A promise to supply the text later. A flow can be worded alike ("status: awaiting review").
_PUT_OFF = "|".join(
    [
        rf"{_NOTE_OPENS}(?:[a-z]+ ){{0,2}}to (?:come|follow)"
        rf"(?: (?:from|once|after) [a-z ]+| later)?{_NOTE_CLOSES}",
        rf"\b(?:details|copy|wording|figures?|numbers?) to (?:come|follow){_NOTE_CLOSES}",
        rf"{_NOTE_OPENS}(?:fill (?:this )?in|add|confirm|decide) (?:later|once|here)\b",
        rf"{_NOTE_OPENS}(?:pending|awaiting|waiting (?:on|for)) (?:[a-z]+ ){{1,2}}"
        rf"(?:review|decision|confirmation|input|sign-off){_NOTE_CLOSES}",
        rf"(?:{_NOTE_OPENS}|(?<=\bis ))(?:still )?(?:undecided|under discussion){_NOTE_CLOSES}",
        rf"\b(?:has|have) not (?:yet )?been (?:decided|finali[sz]ed)(?: yet)?{_NOTE_CLOSES}",
        rf"\bwill be (?:decided|defined|determined|specified) later{_NOTE_CLOSES}",
        rf"(?<![等对期招接])待[与和]?(?:产品|运营|法务|财务|业务方?|设计|研发|技术)(?:确认|确定|提供|给出){_NOTE_CLOSES}",
        rf"(?<=[{HAN}])(?<![等对期招接为入是成到和或])待(?:确认|确定|讨论)(?=[。；]|$)",
        rf"(?:稍后|后续|后面|之后|回头)再?(?:补上?|确定|定){_NOTE_CLOSES}|(?:还没有?|还未|尚未|暂未)确?定{_NOTE_CLOSES}",
    ]
)
TEMPLATE_PROMPT = re.compile(
    r"<[^\W\d_][^<>=/@]{1,200}>|\{\{[^{}]{1,80}\}\}|[\[【](?:请|此处|填写)[^\]】]{1,80}[\]】]"
)
"""What a template says to write in its place."""
_LEFT_AS_IT_CAME = re.compile(
    rf"\A\s*(?:{TEMPLATE_PROMPT.pattern})\s*\Z"
    rf"|\A\s*[^\s:：|][^:：|\n]{{0,30}}[:：]\s*(?P<field>{TEMPLATE_PROMPT.pattern})\s*\Z"
    r"|\A\s*(?P<dots>[.。]{3,}|…+|[(（]?略[)）。]?)\s*\Z"
)
# These words and letters have innocent uses too, so each needs its setting.
_SHAPES = re.compile(
    "|".join(
        [
            rf"(?<![a-z0-9_-])(?:xx+|\[[xn]\]|[_＿]{{2,}})\s?(?={_UNIT})|[$€£¥]x+\b",
            r"(?<=[满减])xx+(?![a-z0-9])|\bxx[/.-](?:xx|\d\d?)[/.-]20\d\d\b|\b20\d\d[/.-](?:xx|\d\d)[/.-]xx\b",
            r"(?<![a-z0-9])(?:(?P<capitals>todo|tk)|(?P<mask>xxx+))"
            r"(?![a-z0-9]|-[x\d]|[.@/_]\w| (?:list|item|app|column|comment|marker)s?\b)",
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
            r"[\[【（(<](?:此处|这里|在此)(?:填|插入|补)[^\]】）)>\n]{0,20}[\]】）)>]",
            rf"(?P<slot>[\[<](?:(?:[a-z]+ ){{0,2}}|[{HAN}]{{0,4}}(?=[{HAN}]))"
            rf"{_VALUE}(?: of [a-z ]{{1,30}})?[\]>])",
            r"(?P<blank>(?<![a-z0-9_])[_＿]{3,}(?![a-z0-9_]))",
            rf"(?<![a-z0-9_-])(?P<variable>[xn])\s?(?={_UNIT})",
            f"(?P<promise>{_PUT_OFF})",
        ]
    )
)
_CANDIDATE = re.compile(
    r"todo|tk|xx|to (?:be|come|follow)|decided|determined|finali|later|pending|waiting|discussion"
    r"|[(\[<?？（【待定补＿]|__|(?:fill|add|confirm|decide) |(?<![a-z])[xn](?![a-z])"
)
_DOUBTFUL = ("variable", "mask", "slot", "blank", "promise", "dots", "field")
_DEFINES = re.compile(r"\b(?:where|configur\w+|stands for|replaced)\b|其中|配置|表示")
_SIGNATURE = re.compile(r"\bsign(?:ature|ed)\b|\bapproved by\b|签[名字]")
_NAMES_A_STATE = re.compile(r"状态|\bstatus(?:es)?\b(?!\s*[:|])|\bcolumns?\b|\bstate\s*\|")
# After these, or before the next, the mark is something that the product shows.
_SHOWN = re.compile(
    r"(?:\b(?:(?:shown|displayed|marked|labell?ed|listed|appears?) as|displays|shows|reads"
    r"|moves? (?:from|to)|(?:starts?|stays?) in|no)|标记?为|变为|置为|转为|显示为?|进入|、"
    rf"|[{HAN}]\s?/|(?:文案为|提示|模板为?)[:：].{{0,12}})\s*$"
)
_NAMED = re.compile(r"、|列表|页签|标签| (?:label|badge|state|status|tab)\b")
# The mark itself is the subject: a noun with its article, or an abbreviation beside its meaning.
_MENTION = re.compile(
    r"(?<!\bto )(?<!\bby )\b(?:an?|the|each|every|any|all) tb[acd](?!\s+(?!is\b|must\b|shall\b|should\b)\w|-)"
    r"|[\"”]\s*[(（]tb[acd]|\b(?:word|term|use of) tb[acd]"
    r"|\btb[acd](?: (?:means|stands for|indicates|denotes|list|items)\b|\s*(?:表示|是指))"
    r"|\A[\s|]*tb[acd][\s|:：=–—-]+(?:to be \w+|待定|待确定)[\s|.。]*\Z"
)
_OPEN_TITLES = listed(
    "question*|open issue*|open item*|open point*|open decision*|outstanding|unresolved|future|todo*"
    "|待决|未决|待解决|待确认|待定|开放问题|遗留"
)


def find_placeholders(search: Search) -> Iterator[Fault]:
    marks = term_pattern(search.rule.terms)
    # What is closed further on, such as `<Tabs>`, is markup.
    tags = {f"<{name.lower()}>" for name in re.findall(r"</([\w:.-]+)>", search.outline.written)}
    closing_dots = {
        item for above, item in pairwise(search.outline.statements) if _ends_examples(above, item)
    }
    for statement in search.outline.statements:
        if statement in closing_dots:
            continue
        matches = list(search.matches(statement, marks))
        if _CANDIDATE.search(statement.folded):
            matches += [match for match in search.matches(statement, _SHAPES) if _is_blank(statement, match)]
        matches += [m for m in search.matches(statement, _LEFT_AS_IT_CAME) if m[0].strip() not in tags]
        # With 的 or 时 after it, the word describes something and leaves no gap.
        matches = [match for match in matches if not statement.folded.startswith(("的", "时"), match.end())]
        for mention in _MENTION.finditer(statement.folded) if matches else ():
            matches = [match for match in matches if not mention.start() <= match.start() < mention.end()]
        if not matches or (statement.shape == "heading" and _announces_open_points(statement)):
            continue
        matches.sort(key=lambda match: match.start())
        found = list(dict.fromkeys(as_written(statement, match) for match in matches))
        words = quoted(found)
        yield Fault(
            translate(search.lang, "{words} stands where a decision should be.", words=words),
            translate(search.lang, "Fill it in, or move it to the open questions with an owner and a date."),
            statement,
            matches[0].end() - len(matches[0][0].lstrip()),
            found,
            probable=all(_is_doubtful(statement, match) for match in matches)
            or bool(_NAMES_A_STATE.search(f"{statement.folded} {statement.columns}"))
            or bool(nearest_title(statement, _OPEN_TITLES, ()) and not statement.label.startswith("todo")),
        )


def _ends_examples(above: Statement, item: Statement) -> bool:
    """Dots after a list of names mean "and others", which leaves a gap only among requirements."""
    return (
        above.shape == item.shape == "item"
        and not item.text.strip(" .。…")
        and not (ENDS_SENTENCE.search(above.text) or under_binding_title(item))
    )


def _is_doubtful(statement: Statement, match: re.Match[str]) -> bool:
    return match.lastgroup in _DOUBTFUL or bool(
        _SHOWN.search(statement.folded, max(0, match.start() - 20), match.start())
        or _NAMED.match(statement.folded, match.end())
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
    if match.lastgroup in ("variable", "slot") and _DEFINES.search(statement.folded):
        return False
    if match.lastgroup == "variable":
        # "The last N days" describes a parameter.
        is_parameter = re.search(r"\d\s$|(?:last|top|first|every|近|前|第|每)\s?$", before)
        return as_written(statement, match).isupper() and not is_parameter
    if match.lastgroup == "slot":
        # "[Change date]" is a button.
        is_button = re.search(r"(?:点击|单击|按下)$", before)
        return not (is_button or re.match(r".[A-Z][a-z]+ (?!of)", as_written(statement, match)))
    if match.lastgroup == "blank":
        return not _SIGNATURE.search(statement.folded)
    return not re.search(r"(?:needs?|has|have) $", before)


def _announces_open_points(heading: Statement) -> bool:
    return heading.section.filled and bool(
        re.match(r"[\d.\s]*(?:todos?|tbds?|待定\w{0,2})$", heading.section.title)
    )
