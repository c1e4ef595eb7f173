"""Tell the words that a requirement hangs on from those that describe, wish or decorate."""

import re

from engine.checks.finders.base import Search, nearest_title
from engine.checks.measures import has_quantity
from engine.checks.outline import Statement
from engine.checks.parse import count_words
from engine.checks.terms import listed

_BINDING_TITLES = listed(
    "requirement*|acceptance|criteria|functional|nfr*|feature*|rule*|behavio*|constraint*|performance"
    "|reliability|availability|usability|scalability|quality|flow*|user stor*|exception*|edge case*"
    "|definition of done|done when|需求|要求|验收|功能|规则|性能|流程|约束|异常"
)
_NARRATIVE_TITLES = listed(
    "why|evidence|background|context|problem|motivation|abstract|introduction|overview|summary|pitch|inspiration"
    "|rationale|persona|personas|non goal*|out of scope|question*|alternative*|future|risk*|potential issues"
    "|reference*|resources|glossary|revision history|faq|prior art|pros|cons|assumption*|note|notes"
    "|背景|现状|概述|简介|引言|前言|痛点|非目标|风险|参考|术语|假设|待决|开放问题"
    "|user characteristics|stakeholder*|rejected|objection*|discussion|related work|用户特征|涉众"
    "|target user*|user profile*|user class*|audience|testimonial*|quotes|feedback|interview*"
    "|user research|competit*|典型用户|目标用户|用户画像|人物|用户特点|用户分析"
    "|用户群*|用户反馈|访谈|调研|竞品"
)
BINDS = re.compile(
    r"\b(?:must|shall|should|(?:needs?|has|have|required) to)\b|\bgiven\b.*\bthen\b"
    r"|必须|应当|应该|不得|确保|保证|务必|需(?!求)"
    r"|(?<![响对相适反供效感回])应(?![用答对聘付收])|(?<![主重摘必只概])要(?![素点])"
)
_NUMBERED = re.compile(r"[\s|\[]*(?:[a-z]{1,5}[-_]?\d|[a-z]{6,16}\d+[:：])")
_PURPOSE = re.compile(r"\bso that\b|\bbecause\b|(?<!\w)为$|为了|以便|因为|帮助|辅助|从而")
_ASIDE = re.compile(r"\b(?:rationale|note):|(?:备注|理由)[:：]")
_DISCUSSES = re.compile(
    r"\b(?:we(?! must| shall)|i(?! want| need| can|\.e)|would|could|might|seems?|probably"
    r"|for example|there are)\b|我们(?!必须)|例如|假设"
)
_MESSAGE = (
    r"(?:messages?|error text|copy|wording|toast|tooltip"
    r"|提示(?:语|信息|内容)?|文案|错误(?:信息|消息|描述)|话术)"
)
_MESSAGE_COLUMN = re.compile(rf"{_MESSAGE}\s*$")
_MESSAGE_FOLLOWS = re.compile(rf"(?:{_MESSAGE}|\b(?:says|reads)|显示)为?\s*[:：]")
ABOUT_THE_DOCUMENT = re.compile(
    r"\bthis (?:document|section|spec|specification|prd)\b|\b(?:srs|requirements)\b(?!\s*[:|])"
    r"|[本此该](?:文档?|说明书|章|节)|说明书"
)
CLAUSE_BREAK = re.compile(r"[,;，；](?!\d)|\b(?:and|but|then)\b|并且?|而且")
_ESSAY_WORDS = 60
"""A paragraph longer than this explains more than it specifies."""
OBLIGES = re.compile(r"\b(?:must|shall|should)\b|须|不得|务必|(?<![响对相适反供效感回])应(?![用答对聘付收])")
"""Of the words that bind, those that an explanation does not use in passing, as it does "needs to"."""
_STORY = re.compile(
    r"\bas an? [^.]{1,80}\bi(?: want| need| can| would like|'d like)"
    r"|作为[^。]{1,30}我(?:希望|想|需要|可以|能)"
)
_PREDICATE = re.compile(
    r"\b(?:is|are|be|remains?|stays?|feels?|looks?)(?: (?:\w+ly|very|as|\w+,|\w+ and))*\s+$"
)
_ENABLES = re.compile(r"\b(?:can|able to|enabl\w+|allow\w*|lets?|helps?|to provide|to make)\b|可以|能够|便于")
_MANNER = re.compile(
    r"(?:quick|rapid|easi|efficient|seamless|smooth|convenient|effortless|intuitive)ly"
    r"|快速|方便|便捷|灵活|高效"
)
_EXAMPLE = re.compile(r"\b(?:such as|e\.g|ex:|i\.e|namely)|[例比]如")
_ILLUSTRATED = re.compile(rf"[^,;，；(（]{{0,50}}[,，(（]\s*(?:{_EXAMPLE.pattern}|即)")
_COMPARATIVE = re.compile(r"(?<!比)较[大小高低长短多少快慢远近]")


def under_binding_title(statement: Statement) -> bool | None:
    """True under a heading such as "Requirements", False under one such as "Background"."""
    return nearest_title(statement, _BINDING_TITLES, _NARRATIVE_TITLES)


def is_required(search: Search, statement: Statement, match: re.Match[str]) -> bool:
    """Whether the match is in text that somebody will have to build or test."""
    if not search.rule.requirements_only or search.strictness == "strict":
        return True
    folded = statement.folded
    start, end = statement.sentence_at(match.start())
    purpose = _PURPOSE.search(folded, start, match.start())
    if purpose and not CLAUSE_BREAK.search(folded, purpose.end(), match.start()):
        return False
    if statement.shape == "quote" or folded[end - 1] in "?？" or _ASIDE.search(folded, 0, match.start()):
        return False
    if _MESSAGE_COLUMN.search(statement.column_at(match.start())) or _MESSAGE_FOLLOWS.search(
        folded, start, match.start()
    ):
        return False
    binding_section = under_binding_title(statement)
    if binding_section is False:
        return False
    binds = bool(BINDS.search(folded, start, end))
    if search.strictness == "lenient":
        return binds
    if not search.outline.sections or _NUMBERED.match(folded):
        return True
    if _DISCUSSES.search(folded, start, end) or ABOUT_THE_DOCUMENT.search(folded, start, end):
        return False
    if _is_wish(statement) or _is_incidental(statement, match):
        return False
    if OBLIGES.search(folded, start, end):
        return True
    if not search.outline.is_long:
        return statement.shape != "paragraph" or count_words(folded) <= _ESSAY_WORDS
    # A long document describes and sums up, and makes such words precise in some other place.
    return binds and bool(binding_section) and statement.shape != "paragraph"


def _is_wish(statement: Statement) -> bool:
    """A user story says what somebody hopes for, and leaves precision to its criteria."""
    lead = statement.lead
    continues_story = lead and _STORY.search(lead.folded) and lead.text.rstrip().endswith((":", "："))
    return bool(_STORY.search(statement.folded) or continues_story)


def _is_incidental(statement: Statement, match: re.Match[str]) -> bool:
    """Whether the sentence could be tested as well without the word, or the text goes on to explain it."""
    folded = statement.folded
    start, end = statement.sentence_at(match.start())
    if _MANNER.fullmatch(match[0]) and _ENABLES.search(folded, start, match.start()):
        return True
    if _COMPARATIVE.fullmatch(match[0]) and len(set(_COMPARATIVE.findall(folded, start, end))) > 1:
        return True
    clause = re.split(r"[;；)）|]", folded[start : match.start()])[-1]
    if _EXAMPLE.search(clause) or _ILLUSTRATED.match(folded, match.end(), end):
        return True
    # "It must be reliable." announces the figure that comes next.
    announces = _PREDICATE.search(folded, start, match.start()) and end - match.end() <= 1
    return bool(announces and has_quantity(folded[end : statement.sentence_at(end)[1]]))
