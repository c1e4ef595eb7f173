"""Numbers that name things: ids used twice, and sequences that skip or repeat."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from engine.checks.finders.base import Fault, Search
from engine.checks.outline import Outline, Statement
from engine.language import translate

ID = re.compile(
    r"(?<![A-Za-z0-9_/-])((?:[A-Z]{1,5}-){0,2}[A-Z]{1,5}-?)(\d{1,4}(?:\.\d+)*)(?![A-Za-z0-9]|[-.]\d)"
)
NUMBER = r"(?:\d{1,3}|[一二三四五六七八九十]{1,3})"
CAPTION = re.compile(
    r"\s*(table|figure|fig\.|appendix|annex|表|图|附录)\s*((?:\d+|(?<=[\s录])[a-z](?![a-z]))(?:[.-]\d+)*)"
)
INLINE_NUMBER = re.compile(rf"(?<![A-Za-z\d])[(（]({NUMBER}|[a-h])[)）]|([①-⑳])")
_OPENING_ID = re.compile(rf"^[ \t|\[(【（\d.]*+{ID.pattern}", re.M)
_ALSO_LEVELS = ("P", "Q", "H", "L", "S", "V")  # P0, Q3, H1, L2, S3 and V2 are seldom ids.
_HEADING_NUMBER = re.compile(
    rf"[\s#*]*(?:第\s*({NUMBER})\s*[章节]|((?:\d\d?\.)*\d\d?)(?:[.、]|(?=\s)|(?<=\.\d)(?=\w))(?!\d)|({NUMBER})、)"
)
_ITEM_NUMBER = re.compile(rf"([ \t>]*[(（]?)({NUMBER})([.)](?=\s)|[、）])")
_MOST_SKIPPED = 2
"""A longer jump starts another range, as from 7 to 10, or is not numbering at all."""


class _Numbered(NamedTuple):
    statement: Statement
    offset: int
    stem: str
    """What precedes the number in its name, such as the `3.` of `3.2`."""
    number: str

    @property
    def name(self) -> str:
        return self.stem + self.number


def value_of(number: str) -> int:
    """Of a number in digits, in Chinese below a hundred, in a circle, or a list's letter."""
    if number.isdecimal():
        return int(number)
    if number.isascii() or "①" <= number <= "⑳":
        return ord(number) - ord("a" if number.isascii() else "①") + 1
    tens, ten, units = number.replace("两", "二").rpartition("十")
    return 10 * bool(ten) * max(1, _digit(tens)) + _digit(units)


def _digit(character: str) -> int:
    return " 一二三四五六七八九".find(character[-1:] or " ")


def defined_ids(outline: Outline) -> Iterator[tuple[Statement, re.Match[str]]]:
    """Ids that open a statement, or one of its lines. The groups are the series and the number."""
    for statement in outline.statements:
        for match in _OPENING_ID.finditer(statement.text):
            if match[1] not in _ALSO_LEVELS:
                yield statement, match


def heading_number(statement: Statement) -> str | None:
    """Read from the text as written, since `1.` also looks like a list's marker."""
    match = _HEADING_NUMBER.match(statement.raw) if statement.shape == "heading" else None
    return match[match.lastindex or 0] if match else None


def item_numbers(outline: Outline) -> Iterator[str]:
    """The full number of each list item under a numbered heading: 3.2.4 for item 4 of section 3.2."""
    section = None
    for statement in outline.statements:
        section = heading_number(statement) or section
        if section and (item := _ITEM_NUMBER.match(statement.raw)) and statement.shape == "item":
            yield f"{section}.{item[2]}"


def find_duplicate_ids(search: Search) -> Iterator[Fault]:
    by_section: dict[object, dict[str, list[Statement]]] = defaultdict(lambda: defaultdict(list))
    for statement, match in defined_ids(search.outline):
        if statement.shape != "heading" and search.covers(statement):
            by_section[statement.section, statement.depth][match[1] + match[2]].append(statement)
    for uses in by_section.values():
        repeated = {name: holders for name, holders in uses.items() if len(holders) > 1}
        # Where many repeat, the ids point at requirements and do not define them.
        if len(repeated) * 2 > len(uses):
            continue
        for name, (first, second, *others) in repeated.items():
            finding = Fault(
                translate(
                    search.lang, "The id {name} is already used on line {line}.", name=name, line=first.line
                ),
                translate(search.lang, "Give each statement an id of its own."),
                second,
                found=[name],
            )
            yield replace(finding, repeats=[replace(finding, statement=other) for other in others])


def find_gaps(search: Search) -> Iterator[Fault]:
    outline, lang = search.outline, search.lang
    sure = [] if outline.guessed_headings else list(_headings(outline))
    clauses = set(re.findall(r"(?m)^[ \t*#]*(\d+(?:\.\d+)+)", outline.written))
    clauses |= {clause.rpartition(".")[0] for clause in clauses}
    # A list may go on from an earlier one, and an id may have been retired.
    doubtful = [*_lists(outline), *_ids(outline)]
    for probable, sequences in ((not outline.is_markdown, sure), (True, doubtful)):
        for before, after in (pair for sequence in sequences for pair in _breaks(sequence)):
            if before.name == after.name:
                problem = translate(lang, "The number {name} is used twice in a row.", name=after.name)
            else:
                problem = translate(
                    lang,
                    "The numbering jumps from {before} to {after}.",
                    before=before.name,
                    after=after.name,
                )
            if search.covers(after.statement) and not _is_bridged(before, after, clauses):
                remedy = translate(lang, "Restore what is missing, say that it was dropped, or renumber.")
                yield Fault(problem, remedy, after.statement, after.offset, [after.name], probable)


def _is_bridged(before: _Numbered, after: _Numbered, clauses: set[str]) -> bool:
    """Whether what was skipped is there after all, as a numbered clause or through its subsections."""
    skipped = range(value_of(before.number) + 1, value_of(after.number))
    return bool(skipped) and all(f"{after.stem}{number}" in clauses for number in skipped)


def _breaks(sequence: list[_Numbered]) -> list[tuple[_Numbered, _Numbered]]:
    steps = [(a, b, value_of(b.number) - value_of(a.number)) for a, b in pairwise(sequence)]
    present = {value_of(each.number) for each in sequence}
    breaks = [
        (a, b)
        for a, b, step in steps
        # Markdown lets every item be number 1.
        if (step == 0 and (value_of(a.number) > 1 or a.stem))
        or (1 < step <= _MOST_SKIPPED + 1 and value_of(a.number) + 1 not in present)
    ]
    in_order = (1 in present) + sum(step == 1 for _, _, step in steps)
    return breaks if len(breaks) <= in_order else []


def _headings(outline: Outline) -> Iterator[list[_Numbered]]:
    siblings: dict[object, list[_Numbered]] = defaultdict(list)
    for statement in outline.statements:
        if name := heading_number(statement):
            stem, dot, number = name.rpartition(".")
            # A number with a stem names its parent, whatever level its heading was given.
            key = stem or (statement.section.parent, statement.section.level, number.isdecimal())
            siblings[key].append(_Numbered(statement, 0, stem + dot, number))
    yield from siblings.values()


def _lists(outline: Outline) -> Iterator[list[_Numbered]]:
    lists: dict[object, list[_Numbered]] = defaultdict(list)
    for statement in outline.statements:
        if statement.shape == "item" and (match := _ITEM_NUMBER.match(statement.raw)):
            key = statement.section, statement.depth, match[1], match[2].isdecimal(), match[3]
            if match[2] == "1" and lists[key] and lists[key][-1].number != "1":
                yield lists.pop(key)
            lists[key].append(_Numbered(statement, 0, "", match[2]))
        inline = [
            _Numbered(statement, m.start(), "", m[1] or m[2]) for m in INLINE_NUMBER.finditer(statement.text)
        ]
        if inline and value_of(inline[0].number) == 1:
            yield list({each.number: each for each in inline}.values())
    yield from lists.values()


def _ids(outline: Outline) -> Iterator[list[_Numbered]]:
    """Each series in order, parted wherever the next id is mentioned, as a dropped one would be."""
    series: dict[str, dict[int, _Numbered]] = defaultdict(dict)
    for statement, match in defined_ids(outline):
        stem, dot, number = match[2].rpartition(".")
        found = _Numbered(statement, match.start(1), match[1] + stem + dot, number)
        series[found.stem].setdefault(int(number), found)
    mentioned = {
        (match[1] + stem + dot, int(number))
        for match in (ID.finditer(outline.written) if series else ())
        for stem, dot, number in [match[2].rpartition(".")]
    }
    for stem, numbered in series.items():
        # A series that does not count from 1 or 101 is one of codes, such as E400.
        if min(numbered) % 100 != 1:
            continue
        sequence: list[_Numbered] = []
        for value in sorted(numbered):
            if value - 1 not in numbered and ((stem, value - 1) in mentioned or value % 10 == 0):
                yield sequence
                sequence = []
            sequence.append(numbered[value])
        yield sequence
