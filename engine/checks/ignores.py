"""`<!-- moot: ignore CHECK -->`, by which an author silences a check in one place."""

import re
from collections import defaultdict
from dataclasses import dataclass, field

from engine.checks.outline import Outline
from engine.checks.parse import ENDS_SENTENCE, parse
from engine.records.evidence import Source

_MARK = re.compile(r"<!--\s*moot\s*[:：]", re.I)
_COMMENT = re.compile(r"\s*moot\s*[:：]\s*ignore\s(.*)", re.I | re.S)
_REASON = re.compile(r"\s--|[:：(（—]")


@dataclass
class Ignores:
    lines: dict[str, set[int | None]] = field(default_factory=lambda: defaultdict(set))
    """By the name that the author gave. None stands for the document as a whole."""

    def covers(self, check: str, line: int | None) -> bool:
        """`check` is `pack.id`. Something missing has no line, and is silenced at the top of the file."""
        return line in self.lines_of(check)

    def lines_of(self, check: str) -> set[int | None]:
        named = [self.lines[name] for name in (check.lower(), check.lower().rpartition(".")[2])]
        return named[0] | named[1] if all(named) else named[0] or named[1]


def ignores_in(source: Source) -> Ignores:
    return read_ignores(parse(source)) if _MARK.search(source.text) else Ignores()


def read_ignores(outline: Outline) -> Ignores:
    """A comment covers its own line or, if it stands alone, the next line of text and its continuation."""
    ignores = Ignores()
    comments = [(line, found[1]) for line, text in outline.comments if (found := _COMMENT.match(text))]
    body = next((each.line for each in outline.statements if each.shape != "heading"), len(outline.lines) + 1)
    for line, names in comments:
        covered: list[int | None] = [*_covered(outline, line), *([None] if line < body else [])]
        for name in re.findall(r"\w[\w.-]*", _REASON.split(names)[0].lower()):
            ignores.lines[name].update(covered)
    return ignores


def _covered(outline: Outline, line: int) -> range:
    def is_silent(number: int) -> bool:
        return bool(re.fullmatch(r"[\s>]*(?:<!--(?:(?!-->).)*-->\s*)*", outline.lines[number - 1]))

    if not is_silent(line):
        return range(line, line + 1)
    first = next((n for n in range(line, len(outline.lines) + 1) if not is_silent(n)), line)
    statement = outline.statement_at(first)
    end = statement.line_at(len(statement.text)) if statement else first
    last = next((n for n in range(first, end) if ENDS_SENTENCE.search(outline.lines[n - 1])), end)
    return range(first, max(first, last) + 1)
