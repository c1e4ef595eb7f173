"""Rules about the words of a statement: listed terms, patterns and sentence length."""

import re
from collections.abc import Iterator

from engine.checks.finders.base import Fault, Search, as_written, quoted
from engine.checks.finders.binding import CLAUSE_BREAK, is_required
from engine.checks.measures import BOOKKEEPING, has_duration, has_quantity
from engine.checks.outline import Statement
from engine.checks.parse import count_words, split_words
from engine.checks.terms import term_pattern
from engine.checks.words import is_whole
from engine.language import translate

_SETTING = re.compile(
    r"\b(?:threshold|limit|period|interval) is configurable"
    r"|(?:自定义|可配置)的?阈值|阈值[^，。]{0,4}(?:自定义|配置)"
)
_NEARBY = 200
_EXPLANATION = re.compile(
    r"[:：(（—–|]|^(?:\s*[a-z-]+){0,2},|^.{0,4}，|\b(?:meaning|that is|defined as|i\.e|such that)\b|即"
)
_LENGTH_OF_OUTCOME = re.compile(r"^((?:\s+[a-z]+){3,})\s+for \w+ \w+")
"""In "who cancel often lose the badge for 30 days", the days do not say how often."""
_GLOSS = re.compile(r"\s*(?:[(（]|that is|i\.e|this means|that means|meaning|specifically|target|即|也就是)")


def find_terms(search: Search) -> Iterator[Fault]:
    rule = search.rule
    anywhere = term_pattern([*rule.terms, *rule.unless_timed, *rule.unless_measured])
    timed, measured = term_pattern(rule.unless_timed), term_pattern(rule.unless_measured)
    stems = tuple(
        term[:-1] for term in (*rule.terms, *rule.unless_timed, *rule.unless_measured) if term[-1] == "*"
    )
    for statement in _prose(search):
        matches = [
            match
            for match in search.matches(statement, anywhere)
            if is_required(search, statement, match)
            and is_whole(statement.folded, *match.span(), any_ending=match[0] in stems)
            and not _is_part_of_name(statement, match)
            and not (
                _is_a_setting(statement, match)
                and (timed.fullmatch(match[0]) or measured.fullmatch(match[0]))
            )
            and not (timed.fullmatch(match[0]) and has_duration(_timing_context(statement, match)))
            and not (measured.fullmatch(match[0]) and has_quantity(_measure_context(statement, match)))
        ]
        if matches:
            yield _wording_finding(search, statement, matches)


def find_pattern(search: Search) -> Iterator[Fault]:
    pattern = re.compile(search.rule.pattern or "", re.I | re.M)
    for statement in search.outline.statements:
        if matches := [m for m in search.matches(statement, pattern) if is_required(search, statement, m)]:
            yield _wording_finding(search, statement, matches)


def find_long_sentences(search: Search) -> Iterator[Fault]:
    limit = search.rule.max_words
    for statement in _prose(search):
        if statement.shape == "row" or len(statement.text) <= limit or not search.covers(statement):
            continue
        for start, end in statement.sentences:
            sentence = statement.text[start:end]
            if (words := count_words(sentence)) > limit:
                yield Fault(
                    translate(
                        search.lang,
                        "This sentence runs to {count} words; the limit is {limit}.",
                        count=words,
                        limit=limit,
                    ),
                    translate(search.lang, "Split it, one idea to a sentence."),
                    statement,
                    end - len(sentence.lstrip()),
                )


def _prose(search: Search) -> Iterator[Statement]:
    return (item for item in search.outline.statements if item.shape not in ("heading", "header"))


def _wording_finding(search: Search, statement: Statement, matches: list[re.Match[str]]) -> Fault:
    found = list(dict.fromkeys(as_written(statement, match) for match in matches))
    words = quoted(found)
    return Fault(
        translate(search.lang, "The checklist rules out {words}.", words=words),
        translate(search.lang, "Reword this without {words}.", words=words),
        statement,
        matches[0].start(),
        found,
    )


def _is_part_of_name(statement: Statement, match: re.Match[str]) -> bool:
    """`Quick Pay`, `with High priority` and `fast-forward` name things; they promise nothing."""
    text, word = statement.text, statement.text[match.start() : match.end()]
    before, after = text[max(0, match.start() - 6) : match.start()], text[match.end() : match.end() + 3]
    if re.match(r"[-_.][a-z]", after):
        return True
    if re.match(r"[a-z]+ +[A-Z][a-z]", word):
        return True
    label = statement.label
    if label and count_words(label) <= 2 and match.end() <= statement.folded.index(label) + len(label):
        return statement.shape != "row"
    if word.isupper():
        return word != "ASAP" and not before.lower().endswith("be ")
    return word.istitle() and bool(re.search(r"[a-z] +$", before) or re.match(r" [A-Z][a-z]", after))


def _is_a_setting(statement: Statement, match: re.Match[str]) -> bool:
    """Whether the statement goes on to say that the threshold is the user's to set."""
    return bool(_SETTING.search(statement.folded, match.end(), match.end() + _NEARBY))


def _timing_context(statement: Statement, match: re.Match[str]) -> str:
    """The term's sentence and the next, or its row."""
    start, end = statement.sentence_at(match.start())
    start, end = (
        (0, len(statement.text)) if statement.shape == "row" else (start, statement.sentence_at(end)[1])
    )
    folded = statement.without_cells(BOOKKEEPING, sparing=match.start())
    after = _LENGTH_OF_OUTCOME.sub(r"\1", folded[match.end() : end])
    return _with_details(statement, folded[start : match.end()] + after)


def _measure_context(statement: Statement, match: re.Match[str]) -> str:
    """The words next to the term, and whatever explains it. A number further off measures something else."""
    folded = statement.without_cells(BOOKKEEPING, sparing=match.start())
    start, end = statement.sentence_at(match.start())
    before = CLAUSE_BREAK.split(folded[start : match.start()])[-1]
    if statement.shape == "row":
        end = len(folded)
    elif _GLOSS.match(folded, end):
        return folded[match.end() : statement.sentence_at(end)[1]]
    after = folded[match.end() : end]
    explanation = _EXPLANATION.search(after)
    near = [*split_words(before)[-3:], *split_words(after)[:4]]
    return _with_details(statement, f"{' '.join(near)} {after[explanation.start() :] if explanation else ''}")


def _with_details(statement: Statement, text: str) -> str:
    # Items that a colon introduces explain it; other nested items are statements of their own.
    introduces = statement.text.rstrip().endswith((":", "："))
    return " ".join([text, *(detail.folded for detail in statement.details if introduces)])
