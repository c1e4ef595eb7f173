"""Cuts passages into single statements, the unit that a small model can take in."""

import csv
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from pathlib import PurePath

from engine.evidence.terms import terms_of
from engine.records.evidence import Fact

_WRAP = re.compile(r"\n\s*(?=[a-z(])|(?<=[^\n]{58}[a-z,])\n[ \t]*(?![-*+] |\d+\. |[\w ]{1,30}: )(?=\w)")
_SENTENCE_BREAK = re.compile(
    r"""(?:(?<=[\w)%]{2}[.!?])(?<![DM]r\.)(?<![Mv]s\.)|(?<=\d[.!?])|(?<=[.!?]["”]))\s+(?=[A-Z"“\d])|(?<=[。！？])"""
)
_MARKER = re.compile(r"^\s*(?:[-*+>] |\[?\d{1,2}:\d\d(?::\d\d)?\] ?|[A-Z]?\d+(?:\.\d+)*[.)] )+")
_LABEL = re.compile(r"([^:.\d]{1,40}): ")
_VAGUE = frozenset(["another", "other", "one", "now", "still", "get", "make", "two", "three"])
_ENDING = re.compile(r"(?:ation|ing|ed|es|e|s|al|ly|y|ie[sd]|ment)$")


def stems(text: str) -> frozenset[str]:
    """Content words, cut so that `posting` meets `post`. Versions such as `2.4` stay whole."""
    words = [word for word in terms_of(text) if not word.isdigit() and len(word) > 1 and word not in _VAGUE]
    cut = [
        _ENDING.sub("", word) if len(word) > 4 else word.removesuffix("s").removesuffix("e") for word in words
    ]
    return frozenset([*(word[:6] for word in cut), *re.findall(r"\b\d+\.\d+\b", text)])


@dataclass(frozen=True)
class Statement:
    """A sentence, or a table's row."""

    fact: str
    source: str
    text: str
    heading: str = ""
    """The title or heading that it stands under."""
    speaker: str = ""
    """The label that opens its line."""
    lead_in: str = ""
    """The sentence before it on its line, which often names what it calls "it"."""
    cells: tuple[tuple[str, str], ...] = ()
    """In a row, each column's name and value."""

    @cached_property
    def terms(self) -> frozenset[str]:
        return stems(self.text)

    @cached_property
    def topic_terms(self) -> frozenset[str]:
        return (
            stems(f"{PurePath(self.source).stem} {self.heading} {self.speaker} {self.lead_in}") - self.terms
        )

    @property
    def is_title(self) -> bool:
        return self.text == self.heading


def statements_of(facts: Sequence[Fact]) -> list[Statement]:
    titles = {fact.source: _title(fact) for fact in facts if fact.line_start == 1}
    found: list[Statement] = []
    for fact in facts:
        title = titles.get(fact.source, "")
        if cells := _cells(fact):
            details = ", ".join(f"{name} {value}" for name, value in cells[1:] if value)
            heading = (fact.context or "").rpartition(" > ")[0]
            found.append(Statement(fact.id, fact.source, f"{cells[0][1]}: {details}", heading, cells=cells))
        else:
            found += _sentences(fact, fact.context or title)
    return found


def _title(fact: Fact) -> str:
    """Plain text has no headings, but often opens with a line that names its subject."""
    line = fact.quote.partition("\n")[0]
    return line if len(line) < 80 and not line.endswith((".", "!", "?")) and not fact.context else ""


def _cells(fact: Fact) -> tuple[tuple[str, str], ...]:
    header = (fact.context or "").rpartition(" > ")[2]
    for delimiter in "|\t;," if fact.source.lower().endswith((".csv", ".tsv")) else "|":
        names, values = (
            [
                cell.strip(" *`")
                for cell in next(csv.reader([" ".join(row.split("\n")).strip("| ")], delimiter=delimiter), [])
            ]
            for row in (header, fact.quote)
        )
        if 1 < len(values) <= len(names):
            names = [name.replace("_", " ") for name in names]
            cells = list(zip(names, values, strict=False))
            # The row's name goes first, wherever the table has it.
            name = next((cell for cell in cells if re.match(r"[^\W\d]", cell[1])), cells[0])
            return (name, *(cell for cell in cells if cell is not name))
    return ()


def _sentences(fact: Fact, heading: str) -> Iterator[Statement]:
    for line in _WRAP.sub(" ", fact.quote).split("\n"):
        body = _MARKER.sub("", line).replace("**", "").strip()
        label = _LABEL.match(body)
        for lead_in, sentence in pairwise(["", *_SENTENCE_BREAK.split(body)]):
            if re.search(r"\w", sentence):
                yield Statement(fact.id, fact.source, sentence, heading, label[1] if label else "", lead_in)
