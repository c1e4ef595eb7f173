"""A word typed twice."""

import re
from collections.abc import Iterator

from engine.checks.finders.base import Fault, Search
from engine.checks.outline import Statement
from engine.checks.terms import listed
from engine.checks.words import is_whole
from engine.language import HAN, translate

_NEVER_TWICE = frozenset(
    listed(
        "a|an|the|and|or|but|if|of|to|for|from|with|by|at|as|is|are|was|were|be|been|has|have|it|its|this|these"
        "|not|must|shall|should|will|would|can|may|when|which|than|then|we|they|their|into"
        "|的|了|是|在|和|与|或|将|把|被|需要|可以|必须|应该|应当|能够|进行|如果|以及|或者|并且"
        "|已经|通过|根据"
    )
)
_OFTEN_TWICE = frozenset(
    listed(
        "that|had|do|so|no|very|really|many|long|far|bye|blah|etc|her|you|in|on|up|out|off"
        "|非常|很多|等等|一步|一个"
    )
)
"""As in "log in in time", which is sound English."""
_DOUBLED = re.compile(
    rf"\b(?<![-./'@\\])([a-z]++)(?: {{1,2}}| ?\n *)\1\b(?![-/'@(]|\.\w)"
    rf"|([{HAN}]{{2}}|[的了是在和与或将把被])\2"
)


def find_doubled_words(search: Search) -> Iterator[Fault]:
    for statement in search.outline.statements:
        for match in search.matches(statement, _DOUBLED):
            word = match[1] or match[2]
            if word in _OFTEN_TWICE or not _is_slip(statement, match, word):
                continue
            start, end = match.span()
            second = end - len(word)
            written = statement.raw[start : start + len(word)]
            if "\n" in match[0]:
                start, end, kept = second, end + statement.raw.startswith(" ", end), ""
            else:
                kept = written
            yield Fault(
                translate(search.lang, "“{word}” is written twice.", word=written),
                translate(search.lang, "Delete one."),
                statement,
                start,
                [written],
                probable=word not in _NEVER_TWICE,
                edit=(start, end, kept),
            )


def _is_slip(statement: Statement, match: re.Match[str], word: str) -> bool:
    start, end = match.span()
    if match[2]:
        halves = ((start, start + len(word)), (start + len(word), end))
        # Three in a row, or one character four times, is filler.
        is_filler = len(set(word)) < len(word) or word * 3 in statement.folded
        return not is_filler and all(is_whole(statement.folded, *half) for half in halves)
    first, second = statement.raw[start : start + len(word)], statement.raw[end - len(word) : end]
    between = statement.raw[start + len(word) : end - len(word)].strip()
    # Code or a picture may stand between them, and "the Settings settings" or "Walla Walla" is a name.
    if between or second != word:
        return False
    opens_sentence = not statement.text[statement.sentence_at(start)[0] : start].strip()
    if word in _NEVER_TWICE:
        return first == word or opens_sentence
    return first == word and len(word) > 2 and "\n" not in match[0]
