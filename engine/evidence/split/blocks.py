"""Find the headings, paragraphs, list items, chat lines, code and table rows of a text.

One pass serves Markdown, reStructuredText and plain text, since people mix their conventions, and it
keeps chat lines and numbered clauses apart, which a Markdown parser would run together.
"""

import re
from collections.abc import Iterator
from itertools import accumulate
from typing import Literal, NamedTuple

from engine.records.evidence import VERBATIM_FORMATS, Source

_HASH_HEADING = re.compile(r" {0,3}(#{1,6})(?:[ \t\xa0\u3000]+|(?=[\u3400-\u9fff]))(?=\S)")
_RULE = re.compile(r"""\s*([-=~^*_#+"'`])\1{2,}\s*$""")
_FENCE = re.compile(r"\s*(`{3,}(?=[^`]*$)|~{3,})")
_TABLE_RULE = re.compile(r"(?=.*\|)(?=.*-)[\s|:+-]+$")
_RST_ROW = re.compile(r" +\* +-(?: |$)")
_LIST_ITEM = re.compile(
    r"[\s>]*(?:[-*+–]\s|[•·●▪◦]|[(（]?\d{1,3}(?:[.)]\s|[、）]|\.(?=[\u3400-\u9fff]))|[(（]?[a-z][)）]\s"
    r"|[(（]?[一二三四五六七八九十]+[、）]|第[一二三四五六七八九十百\d]+条)"
)
# A clause number, a time or a speaker. Wrapped prose can start a line in the same way, by chance.
_LABEL = re.compile(
    r"\s*(?:[A-Z]{1,4}-?\d+(?:\.\d+)*[.:)]?\s|\d+(?:\.\d+)+\.?\s+[^\sa-z]|\[[^\]]{1,40}\]\s|<[\w.-]+>\s"
    r"|\d{1,2}:\d\d|\d{4}[-/]\d\d?[-/]\d"
    r"|[*@]*[^\W\d][\w.'’-]{0,24}(?: [\w.'’()-]{1,24}){0,3}\**(?::\**\s|：))"
)
_MAIL_HEADER = re.compile(r"(?:To|Cc|Date|Sent|Subject|收件人|抄送|主题|发送时间)[:：]")
_MID_SENTENCE = re.compile(r"(?:[,，、]|\b(?:a|an|and|at|by|for|from|in|is|of|on|or|the|to|until|with))\s*$")
_FULL_LINE_BYTES = 60


class Block(NamedTuple):
    kind: Literal["heading", "prose", "code", "header", "row", "gap"]
    start: int
    end: int
    level: int = 0


def find_blocks(source: Source) -> Iterator[Block]:
    if source.format not in VERBATIM_FORMATS:
        return _extracted_blocks(source)
    return _Scanner(source).blocks()


def _extracted_blocks(source: Source) -> Iterator[Block]:
    levels = dict(source.headings)
    start = 0
    for number, line in enumerate(source.text.split("\n"), 1):
        end = start + len(line)
        if number in levels:
            yield Block("heading", start, end, levels[number])
        else:
            yield Block("row" if line.startswith("| ") else "prose" if line else "gap", start, end)
        start = end + 1


class _Scanner:
    def __init__(self, source: Source) -> None:
        self._format = source.format
        self._lines = source.text.split("\n")
        self._offsets = [0, *accumulate(len(line) + 1 for line in self._lines)]
        self._underlines = ["=", "-"] if source.format == "markdown" else []

    def blocks(self) -> Iterator[Block]:
        at = self._front_matter_end()
        if at:
            yield self._block("code", 1, at - 1)
        while at < len(self._lines):
            line = self._lines[at]
            if not line or line.isspace():
                at += 1
            elif self._format == "markdown" and (fence := _FENCE.match(line)):
                close = self._fence_end(at, fence[1])
                yield self._block("code", at + 1, close)
                at = close + 1
            elif _RULE.match(line):
                at += 1
            elif self._format == "markdown" and (marks := _HASH_HEADING.match(line)):
                start = self._offsets[at]
                yield Block("heading", start + marks.end(), start + len(line), len(marks[1]))
                at += 1
            elif level := self._underlined_level(at):
                yield self._block("heading", at, at + 1)._replace(level=level)
                at += 2
            elif self._starts_table(at):
                yield self._block("header", at, at + 1)
                at += 2
                while "|" in self._line(at):
                    if not _TABLE_RULE.match(self._lines[at]):
                        yield self._block("row", at, at + 1)
                    at += 1
            elif self._format == "rst" and _RST_ROW.match(line):
                first = at
                while _RST_ROW.match(self._line(at)):
                    after = self._rst_row_end(at)
                    yield self._block("header" if at == first else "row", at, after)
                    at = after
            else:
                after = at + 1
                while self._continues(after):
                    after += 1
                yield self._block("prose", at, after)
                at = after

    def _line(self, index: int) -> str:
        return self._lines[index] if 0 <= index < len(self._lines) else ""

    def _block(
        self, kind: Literal["heading", "prose", "code", "header", "row"], first: int, after: int
    ) -> Block:
        return Block(kind, self._offsets[first], self._offsets[after] - 1)

    def _front_matter_end(self) -> int:
        opening = [line.rstrip() for line in self._lines[:60]]
        if (
            self._format == "markdown"
            and opening[0] == "---"
            and ":" in self._line(1)
            and "---" in opening[1:]
        ):
            return opening.index("---", 1) + 1
        return 0

    def _fence_end(self, at: int, fence: str) -> int:
        for index in range(at + 1, len(self._lines)):
            line = self._lines[index].strip()
            if line.startswith(fence) and not line.strip(fence[0]):
                return index
        return len(self._lines)

    def _rst_row_end(self, at: int) -> int:
        """A row of a list table goes on while its cells are indented past its star."""
        margin = " " * (self._lines[at].index("*") + 1)
        at += 1
        while self._line(at).startswith(margin) and not self._line(at).isspace():
            at += 1
        return at

    def _starts_table(self, at: int) -> bool:
        return "|" in self._lines[at] and bool(_TABLE_RULE.match(self._line(at + 1)))

    def _underlined_level(self, at: int) -> int:
        """Levels follow the order in which the underline characters first appear."""
        rule = _RULE.match(self._line(at + 1))
        title = self._lines[at].strip()
        if not rule or len(title) > 120 or title.endswith((".", "。")) or title.startswith(("- ", "* ")):
            return 0
        if self._format == "markdown" and rule[1] not in self._underlines:
            return 0
        if rule[1] not in self._underlines:
            self._underlines.append(rule[1])
        return self._underlines.index(rule[1]) + 1

    def _continues(self, at: int) -> bool:
        line = self._line(at)
        if not line.strip("> \t\xa0\u3000") or _RULE.match(line) or self._starts_table(at):
            return False
        if self._format == "markdown" and (_HASH_HEADING.match(line) or _FENCE.match(line)):
            return False
        if _LIST_ITEM.match(line):
            return line[0].isdigit() and bool(_MID_SENTENCE.search(self._lines[at - 1][-12:]))
        if _LABEL.match(line) and not _MAIL_HEADER.match(line):
            return self._was_wrapped(at)
        return True

    def _was_wrapped(self, at: int) -> bool:
        """Whether a line that looks labelled only carries on the sentence above it."""
        above = self._lines[at - 1].rstrip()
        if _MID_SENTENCE.search(above[-12:]):
            return True
        return above[-1].isalnum() and len(above.encode()) > _FULL_LINE_BYTES and not _LABEL.match(above)
