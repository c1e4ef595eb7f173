"""Acronyms that the document relies on and never spells out."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from functools import cache

from engine.checks.finders.base import Fault, Search, as_one, quoted
from engine.checks.finders.binding import OBLIGES
from engine.checks.load import BUILT_IN
from engine.checks.outline import Outline, Statement
from engine.checks.terms import listed, term_pattern
from engine.language import translate

_ACRONYM = re.compile(
    r"(?<![A-Za-z0-9_./#$%@\\<{-])([A-Z]{3,5})s?(?![A-Za-z0-9_=]|[-./][A-Z0-9]|\.[a-z]|[- ]?\d)"
)
_READS_AS_WORD = re.compile(r"(?:[^AEIOU]{1,2}|[ST][CHPT]R)?[AEIOUY]{1,2}(?:[^AEIOU]{1,3}[AEIOUY]{0,2}){0,2}")
"""A state or a keyword in capitals, such as `PAID`, more often than an acronym."""
_EXPLAINED_AFTER = re.compile(
    r"\s*(?:[(（]|(?:stands for|means|is short for|is an?|is the|refers to)\b|[即指是]|，即)"
)
_OPENS_ENTRY = re.compile(r"\s*[:：|=–—-]")
_NAME_BESIDE = re.compile(r"[A-Z][A-Za-z]+")
_SMALL_WORDS = frozenset(("of", "and", "the", "for", "to", "a", "in", "on"))
_GLOSSARY_TITLES = listed("glossary|acronym*|abbreviation*|terminology|definitions|术语|缩写|缩略|名词解释")
_MOST_NAMED = 8


@cache
def _well_known() -> frozenset[str]:
    lines = (BUILT_IN / "known-acronyms.txt").read_text(encoding="utf-8").splitlines()
    return frozenset(word for line in lines if not line.startswith("#") for word in line.split())


def find_undefined_acronyms(search: Search) -> Iterator[Fault]:
    """One finding for them all, since one glossary mends it."""
    uses: dict[str, list[tuple[Statement, int]]] = defaultdict(list)
    known, allowed = set(_well_known()), term_pattern(search.rule.allow)
    for statement in search.outline.statements:
        for match in _ACRONYM.finditer(statement.text):
            name = match[1]
            if name in known:
                continue
            if _is_explained(statement, match) or allowed.fullmatch(name.lower()) or _is_word(name):
                known.add(name)
            elif search.covers(statement) and not _is_in_name(statement, match):
                uses[name].append((statement, match.start()))
    outline = search.outline
    # Code cannot know a field's everyday terms. An author who keeps a glossary does not count on them.
    has_glossary = any(term_pattern(_GLOSSARY_TITLES).search(section.title) for section in outline.sections)
    # What has an address of its own is an organisation or a product.
    for address in re.findall(r"https?://[!-~]+", outline.written):
        known.update(re.split(r"[./]", address.upper()))
    relied_on = [
        name
        for name, places in uses.items()
        if name not in known and (has_glossary or not outline.is_long)
        if (has_glossary and len(places) > 1) or any(OBLIGES.search(place.folded) for place, _ in places)
        if places[0][0].line_at(places[0][1]) not in search.ignored
    ]
    names = _never_spelt_out(outline, relied_on) if relied_on else []
    faults = [_finding(search, [name], *uses[name][0]) for name in names]
    for fault in as_one(faults):
        yield replace(_finding(search, names, *uses[names[0]][0]), repeats=fault.repeats)


def _is_word(name: str) -> bool:
    return (
        len(set(name)) == 1
        or not name.strip("IVX")
        or (len(name) > 3 and bool(_READS_AS_WORD.fullmatch(name)))
    )


def _is_explained(statement: Statement, match: re.Match[str]) -> bool:
    before = statement.text[max(0, match.start() - 12) : match.start()].rstrip()
    opens_entry = not before.strip(" \n|") or before.endswith(("|", "\n"))
    return bool(
        (statement.section.is_title and statement.shape == "heading")
        or before.endswith(("(", "（", "简称", "缩写", "called", "known as"))
        or statement.raw.startswith("](", match.end())
        or _EXPLAINED_AFTER.match(statement.text, match.end())
        or (opens_entry and _OPENS_ENTRY.match(statement.text, match.end()))
    )  # fmt: skip


def _is_in_name(statement: Statement, match: re.Match[str]) -> bool:
    """`Apache POI` is a product, and `DO NOT USE` is shouted."""
    before = statement.text[max(0, match.start() - 30) : match.start()].split(" ")
    inside_sentence = len(before) > 2 and before[-3][-1:] not in ("", ".")
    follows_name = not before[-1] and len(before) > 1 and _NAME_BESIDE.fullmatch(before[-2])
    if follows_name and (inside_sentence or before[-2].isupper()):
        return True
    return statement.text.startswith(" ", match.end()) and bool(
        _NAME_BESIDE.match(statement.text, match.end() + 1)
    )


def _never_spelt_out(outline: Outline, names: list[str]) -> list[str]:
    """Those that are neither a word of the text nor the initials of one of its phrases."""
    words = re.findall(r"[A-Z]?[a-z]+", outline.written)
    # Only capitals count, since a long text holds most runs of three initials by chance.
    initials = "".join(word[0] if word.istitle() else " " for word in words if word not in _SMALL_WORDS)
    runs = (run for run in set(initials.split()) if len(run) > 2)
    spelt = {run[at : at + size] for run in runs for size in (3, 4, 5) for at in range(len(run))}
    spelt |= {word.upper() for word in set(words)}
    return [name for name in names if name not in spelt]


def _finding(search: Search, names: list[str], statement: Statement, offset: int) -> Fault:
    words = quoted(names[:_MOST_NAMED]) + ("…" if len(names) > _MOST_NAMED else "")
    return Fault(
        translate(search.lang, "The document never says what is meant by {words}.", words=words),
        translate(search.lang, "Spell out each acronym where it is first used, or add a glossary."),
        statement,
        offset,
        names,
        probable=True,
    )
