"""A finding's patch as an edit to one line of the reviewed text."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from rapidfuzz.distance import Postfix, Prefix

from engine.evidence.secrets import MASK
from engine.records.objection import Objection
from engine.safe import strip_controls


class UnusablePatchError(Exception):
    """Its message completes "The patch was left out, since ..."."""


@dataclass(frozen=True)
class Edit:
    """`text` takes the place of the characters `start` to `end` of a line."""

    finding: Objection
    line: int
    start: int
    end: int
    text: str

    def overlaps(self, other: "Edit") -> bool:
        crosses = self.start < other.end and other.start < self.end
        return self.line == other.line and (crosses or self.start == other.start)


def edit_of(finding: Objection, lines: list[str]) -> Edit:
    """The least that has to change: words that the quote and the patch share at either end are left alone."""
    number, quote, patch = finding.line or 0, finding.quote or "", strip_controls(finding.patch or "")
    line = lines[number - 1] if 0 < number <= len(lines) else ""
    if not quote or line.count(quote) != 1:
        raise UnusablePatchError("its quote does not stand exactly once in its line")
    start, end = line.index(quote), line.index(quote) + len(quote)
    masks = re.finditer(re.escape(MASK), line)
    if MASK in patch or any(mask.start() < end and start < mask.end() for mask in masks):
        raise UnusablePatchError("it touches a key or password, which the review saw masked")
    if patch == quote:
        raise UnusablePatchError("it changes nothing")
    head = Prefix.similarity(quote, patch)
    tail = Postfix.similarity(quote[head:], patch[head:])
    return Edit(finding, number, start + head, end - tail, patch[head : len(patch) - tail])


def edited(line: str, edits: Iterable[Edit]) -> str:
    for edit in sorted(edits, key=lambda edit: -edit.start):
        line = line[: edit.start] + edit.text + line[edit.end :]
    return line
