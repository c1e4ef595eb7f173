"""What every finder takes and returns."""

import re
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field, replace
from itertools import islice

from engine.checks.outline import Outline, Statement
from engine.checks.terms import term_pattern
from engine.records.checklist import Rule, Strictness

_QUOTED = re.compile(
    r'(?<![\d"])"(?!\s)[^"]{1,300}"|“[^“”]{1,300}”|「[^「」]{1,300}」|『[^『』]{1,80}』|《[^《》]{1,80}》'
    r"|‘[^'\n]{1,80}'|(?<!\w)'[^'\n]{1,80}'(?!\w)"
)
_MOST_MATCHES = 40
"""A statement makes one finding however many it has, and each match costs a pass over the statement."""


@dataclass(frozen=True)
class Search:
    outline: Outline
    rule: Rule
    strictness: Strictness
    lang: str
    is_goal: bool = False
    """True when the text is known to be one goal, though no heading says so."""
    ignored: Collection[int | None] = ()
    """The lines on which the author silenced this check."""

    def covers(self, statement: Statement) -> bool:
        """Whether the rule looks here. The nearest heading that it names decides."""
        verdict = nearest_title(statement, self.rule.sections, self.rule.skip_sections)
        return not self.rule.sections if verdict is None else verdict

    def matches(self, statement: Statement, pattern: re.Pattern[str]) -> Iterator[re.Match[str]]:
        """Matches in the statement's own words: not inside quotation marks or an allowed phrase."""
        if self.rule.sections and not self.covers(statement):
            return
        found = list(islice(pattern.finditer(statement.folded), _MOST_MATCHES))
        if found and self.covers(statement):
            patterns = (_QUOTED, term_pattern(self.rule.allow))
            shelters = [each.span() for shelter in patterns for each in shelter.finditer(statement.folded)]
            for match in found:
                sheltered = any(start <= match.start() and match.end() <= end for start, end in shelters)
                if not sheltered and statement.line_at(match.end() - 1) not in self.ignored:
                    yield match


@dataclass
class Fault:
    """What a finder saw, before a check gives it a name and a severity."""

    problem: str
    suggestion: str
    statement: Statement | None = None
    """None for something missing."""
    offset: int = 0
    found: list[str] = field(default_factory=list)
    probable: bool = False
    """True when a careful reader might disagree. It is then minor, and a guess."""
    repeats: list["Fault"] = field(default_factory=list)
    """The same fault further on."""
    edit: tuple[int, int, str] | None = None
    """Where the fix is mechanical: a span within one line of the statement, and what replaces it."""

    @property
    def line(self) -> int | None:
        return self.statement.line_at(self.offset) if self.statement else None


def nearest_title(statement: Statement, wanted: Iterable[str], unwanted: Iterable[str]) -> bool | None:
    """Whether the nearest heading that has a word of either list has a wanted one; None if none has."""
    yes, no = term_pattern(wanted), term_pattern(unwanted)
    for title in statement.titles():
        if no.search(title):
            return False
        if yes.search(title):
            return True
    return None


def as_one(faults: Iterable[Fault]) -> Iterator[Fault]:
    """The first of them, with the others as its repeats; nothing if there are none."""
    if found := list(faults):
        yield replace(found[0], repeats=found[1:])


def as_written(statement: Statement, match: re.Match[str]) -> str:
    return " ".join(statement.text[match.start() : match.end()].split())


def quoted(words: Iterable[str]) -> str:
    return ", ".join(f"“{word}”" for word in words)
