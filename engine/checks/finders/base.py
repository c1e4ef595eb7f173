"""What every finder takes and returns."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import islice

from engine.checks.outline import Outline, Statement
from engine.checks.terms import term_pattern
from engine.records.checklist import Rule, Strictness

_QUOTED = re.compile(r'"[^"\n]{1,80}"|“[^”\n]{1,80}”|「[^」\n]{1,80}」|(?<!\w)[\'‘][^\'\n]{1,40}\'(?!\w)')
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

    def covers(self, statement: Statement) -> bool:
        """Whether the rule looks here. The nearest heading that it names decides."""
        verdict = nearest_title(statement, self.rule.sections, self.rule.skip_sections)
        return not self.rule.sections if verdict is None else verdict

    def matches(self, statement: Statement, pattern: re.Pattern[str]) -> Iterator[re.Match[str]]:
        """Matches in the statement's own words: not inside quotation marks or an allowed phrase."""
        found = list(islice(pattern.finditer(statement.folded), _MOST_MATCHES))
        if found and self.covers(statement):
            yield from (match for match in found if not self._excuses(statement, match))

    def _excuses(self, statement: Statement, match: re.Match[str]) -> bool:
        shelters = (_QUOTED, term_pattern(self.rule.allow))
        return any(
            shelter.start() <= match.start() and match.end() <= shelter.end()
            for pattern in shelters
            for shelter in pattern.finditer(statement.folded)
        )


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
    """True when a careful reader might disagree. Nobody can argue with a rule, so it is then minor."""
    repeats: list["Fault"] = field(default_factory=list)
    """The same fault further on."""


def nearest_title(statement: Statement, wanted: Iterable[str], unwanted: Iterable[str]) -> bool | None:
    """Whether the nearest heading that has a word of either list has a wanted one; None if none has."""
    yes, no = term_pattern(wanted), term_pattern(unwanted)
    for title in statement.titles():
        if no.search(title):
            return False
        if yes.search(title):
            return True
    return None


def as_written(statement: Statement, match: re.Match[str]) -> str:
    return " ".join(statement.text[match.start() : match.end()].split())


def quoted(words: Iterable[str]) -> str:
    return ", ".join(f"“{word}”" for word in words)
