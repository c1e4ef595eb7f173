"""A count that disagrees with the list that it introduces."""

import re
from collections.abc import Iterator

from engine.checks.finders.base import Fault, Search, as_written
from engine.checks.finders.numbering import INLINE_NUMBER, value_of
from engine.checks.outline import Statement
from engine.language import HAN, translate

_SPELT = ("two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve")
# "We asked five users:" introduces what they said, so only nouns that name a list's own members count.
_MEMBER = (
    "step|stage|phase|part|option|way|type|kind|mode|state|role|goal|rule|reason|case|level|tier"
    "|thing|field|component|module|feature|requirement|condition|scenario|method|section|area|item"
    "|point|action|channel|plan|principle|problem|risk|metric|layer|change|task|value|outcome"
    "|milestone|objective|question|format|check"
)
_MEMBERS = f"(?:{_MEMBER})s|categories|statuses|approaches|criteria|properties|priorities"
_COUNT = re.compile(
    rf"(?<![\w.,$-])(?P<cue>(?:following|these) )?(?P<en>[2-9]|1\d|{'|'.join(_SPELT)}) "
    r"(?:(?!of )[a-z-]+ ){0,2}?"
    rf"(?:{_MEMBERS}|(?(cue)[a-z]+s|(?!)))\b"
    rf"|(?<![第每\d.一二三四五六七八九十~-])(?P<zh>[2-9]|1\d|[两二三四五六七八九十])\s*"
    rf"(?:[种类步项点条]|大|个(?![月人]|小时|工作日|字)|部分|方面|阶段)[{HAN}]{{0,6}}"
)
_NOT_THE_TOTAL = re.compile(
    r"(?:\b(?:least|most|than|to|or|any|first|last|next|top|about|every|after|within|other)"
    r"|至少|最多|超过|[任前后另到至]|任意|任选|其中)\s*$"
)
_NAMED_BY_NUMBER = re.compile(rf"(?!The|All)[A-Z][a-z]+ $|\b(?:{_MEMBER}|version|release|sprint|week) $")
"""The 2 of "Phase 2 features" counts nothing."""
_GIVES_EXAMPLES = re.compile(
    r"\b(?:including|such as|for example|e\.g|etc|among|notably)\b|例如|比如|等(?!级)|…|\.\.\."
)
_LEADS_TO_LIST = re.compile(r"(?:\s+[a-z]+){0,5},?\s*[:：]|[，,]?\s*(?:分别[是为]|如下|即)[:：]?")
_ANNOUNCES = re.compile(r"following|below|以下|如下|下列")
_SEPARATOR = re.compile(r",?\s+(?:and|or)\s+|[,，、]|以及|[和与及或]")
_LONGEST_NAME = 30


def find_wrong_counts(search: Search) -> Iterator[Fault]:
    statements = search.outline.statements
    for index, statement in enumerate(statements):
        matches = list(search.matches(statement, _COUNT)) if statement.shape not in ("row", "header") else []
        for match in matches:
            start, end = statement.sentence_at(match.start())
            # Two counts in a sentence may add up, or multiply.
            if sum(start <= other.start() < end for other in matches) > 1:
                continue
            before = max(start, match.start() - 12), match.start()
            if _NOT_THE_TOTAL.search(statement.folded, *before):
                continue
            if not match["cue"] and _NAMED_BY_NUMBER.search(statement.text, *before):
                continue
            if _GIVES_EXAMPLES.search(statement.folded, start, end):
                continue
            number = match["en"] or match["zh"]
            stated = _SPELT.index(number) + 2 if number in _SPELT else value_of(number)
            lead = _LEADS_TO_LIST.match(statement.folded, match.end())
            rest = statement.folded[lead.end() if lead else end :]
            if rest.strip():
                counts = _inline(rest, max(0, end - lead.end())) if lead else []
            else:
                announced = lead or _ANNOUNCES.search(statement.folded, start, end)
                counts = _below(statements, index) if announced else []
            if counts and counts[0] > 1 and stated not in counts:
                words = as_written(statement, match)
                yield Fault(
                    translate(
                        search.lang, "This says “{words}” but lists {count}.", words=words, count=counts[0]
                    ),
                    translate(search.lang, "Add what is missing from the list, or correct the number."),
                    statement,
                    match.start(),
                    [words],
                    probable=not INLINE_NUMBER.search(rest)
                    and not _ANNOUNCES.search(statement.folded, start, end),
                )


def _inline(text: str, sentence_end: int) -> list[int]:
    """Each way to count a list that runs on in the text. An "and" may part two entries or join one."""
    if INLINE_NUMBER.match(text.lstrip()):
        return [len({match[0] for match in INLINE_NUMBER.finditer(text)})]
    if re.search(r"[;；:：\n]", text[:sentence_end].strip()):
        return []
    plain = re.sub(r"[(（][^()（）]*[)）]", "", text[:sentence_end])
    names = [name.strip() for name in _SEPARATOR.split(plain)]
    commas = len(re.findall(r"[,，、]", plain))
    if not commas or not all(0 < len(name.encode()) <= _LONGEST_NAME for name in names) or "，" in plain:
        return []
    ends_with_and = _SEPARATOR.findall(plain)[-1][0] not in ",、"
    return list(range(len(names), commas + ends_with_and, -1))


def _below(statements: list[Statement], index: int) -> list[int]:
    """The items of the list below a statement: up to the first paragraph, and up to the next heading."""
    lead = statements[index]
    counts, count, depth = [], 0, 0
    for position in range(index + 1, len(statements)):
        item = statements[position]
        if item.shape == "heading" or (lead.depth and item.depth <= lead.depth):
            break
        if item.shape != "item":
            if not count:
                return []
            counts.append(count)
            if _COUNT.search(item.folded):
                break
            continue
        depth = depth or item.depth
        # An item's second paragraph has no marker, and so starts with its own text.
        marker = item.raw[: len(item.text) - len(item.text.lstrip())]
        # Numbering that goes on past other text leaves it open whether that text holds members too.
        if counts and re.match(rf"\W*{count + 1}\b", marker):
            return []
        count += item.depth == depth and bool(re.search(r"[^\s*_`\[]|\*\s", marker))
    return [*counts, count]
