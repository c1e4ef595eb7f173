"""An export taken apart into the fields of its elements and the text that belongs to none."""

import re
import unicodedata
from collections.abc import Mapping, Sequence, Set
from dataclasses import dataclass, field
from typing import Any, ClassVar

from engine.records.base import Part
from engine.records.transcript import Element
from engine.render.labels import WIDE
from engine.render.layout.page import Page
from engine.render.outline import Block, Code, Diagram, Heading, Table, plain

_SPACE_BY_WIDE = re.compile(rf"(?<={WIDE}) | (?={WIDE})")
_BRACKETS = re.compile(r"\s*\[([^\[\]]*)\]")


@dataclass(frozen=True)
class Loose:
    """A line that is no field: the report's own words, or something that a person added."""

    under: str
    text: str


@dataclass
class ParsedExport:
    fields: dict[str, dict[str, Any]] = field(default_factory=dict)
    """By id, in the file's order. A field is None where it is there but cannot be understood."""
    places: dict[str, str] = field(default_factory=dict)
    """The heading above each element, or that heading's id."""
    loose: list[Loose] = field(default_factory=list)

    def leave(self, under: str, block: Block) -> None:
        self.loose += [Loose(under, text) for text in texts_of(block)]


class Reader:
    """Knows no fields, so each changed line is passed on to the revision as it was written."""

    never_empty: ClassVar[tuple[str, ...]] = ()
    """Fields that always have a value, so that a line which no longer shows one leaves it as it was."""
    parent_field: ClassVar[str] = "parent"
    """The field under which `read` gives the element that another belongs to."""

    def __init__(self, page: Page, record_label: str = "debate") -> None:
        self.page = page
        self.record_label = record_label
        """The heading of the debate's record, which is a reader's to trim."""

    def read(self, blocks: list[Block], untouched: ParsedExport | None) -> ParsedExport:
        """`untouched` is None when the untouched export is what is being read."""
        reading, under = ParsedExport(), ""
        for block in blocks:
            reading.leave("" if isinstance(block, Heading) else under, block)
            if isinstance(block, Heading) and block.level > 1:
                under = plain(block.line)
        return reading

    def without(self, content: dict[str, Any], gone: Set[str]) -> dict[str, Any]:
        """An element's content, less its references to the elements that a person removed."""
        return content

    def faults(self, draft: Sequence[Element]) -> list[str]:
        """What makes a draft unfit to be revised."""
        return [] if draft else ["no section is left"]


def sameness(text: str) -> str:
    """The text without what saving and rewrapping change."""
    return _SPACE_BY_WIDE.sub("", " ".join(unicodedata.normalize("NFC", text).split()))


def texts_of(block: Block) -> list[str]:
    """A block as lines of text: one for each row of a table or of code."""
    match block:
        case Table():
            texts = [" | ".join(map(plain, row)) if any(row) else "" for row in block.rows]
        case Diagram():
            return texts_of(block.table)
        case Code():
            texts = [block.language, *block.text.split("\n")]
        case _:
            texts = [plain(block.line)]
    return [text.strip() for text in texts if text.strip()]


def split_id(text: str) -> tuple[str, str]:
    """`R2` and the rest, from `R2 rest` or `R2: rest`. The id is empty when there is none."""
    found = re.match(r"\s*([A-Z]+\d+)(?![A-Za-z0-9])[:：.]?\s*", text)
    return (found[1], text[found.end() :]) if found else ("", text)


def heading_id(text: str, names: Mapping[str, str]) -> tuple[str, str]:
    """The element that a heading opens, and its name. A heading that lost its id is known by its name."""
    part_id, rest = split_id(text)
    if part_id in names:
        return part_id, rest
    return next((key for key, name in names.items() if sameness(name) == sameness(text)), ""), text


def without_marks(text: str, part: Part, page: Page) -> str:
    """The text without the part's `[F3 · revised]`, or what a person left of it."""

    def notes(marks: str) -> set[str]:
        return set(re.split("[·,]", "".join(marks.split())))

    marks = plain(page.marks(part)).strip()[1:-1]
    # Earlier releases exported the figures in these words.
    figures = page.figures.get(part.id, [])
    earlier = [page.t.gettext("assumes {figures}", figures=figure) for figure in figures]
    marks = ",".join(filter(None, [marks, *earlier, *figures]))
    for found in reversed(list(_BRACKETS.finditer(text))):
        if marks and notes(found[1]) <= notes(marks):
            return (text[: found.start()] + text[found.end() :]).strip()
    return text.strip()
