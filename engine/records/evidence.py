"""Sources as extracted, and the facts quoted from them."""

from collections.abc import Iterable
from typing import Literal

from engine.records.base import Record
from engine.records.passages import Passages

BRIEF_SOURCE = "brief"
VERBATIM_FORMATS = frozenset({"markdown", "text", "rst", "csv", "json"})
"""These keep the file's own lines. All others are extracted, a paragraph or table row to a line."""


class Omission(Record):
    """Something in a file that its text does not show as a person sees it, such as a picture."""

    cause: str
    """A `translatable` phrase, such as "a picture was not read". `{detail}` stands for the detail."""
    detail: str = ""
    place: str | None = None
    part: str | None = None
    """The attachment or archive member that was left out whole, for this cause."""


class Attribution(Record):
    """Whose words a source holds, from this line up to the next attribution."""

    line: int
    speaker: str | None = None
    date: str | None = None
    """ISO 8601, as exact as the file gives it."""
    older: bool = False
    """Whether these are earlier words that a mail quotes."""


class Source(Record):
    """A file, page or brief as text. It is frozen with the run, so line numbers hold for good."""

    name: str
    """The path or URL as given, or `brief`."""
    format: str = "text"
    """One of `VERBATIM_FORMATS`, or that from which the text was extracted, such as `docx` or `mail`."""
    text: str
    """Lines end in a line feed, and only that ends a line."""
    places: list[tuple[int, str]] = []
    """The first line of each page, heading or row of cells, with its name, where lines cannot be seen."""
    headings: list[tuple[int, int]] = []
    """The line and level of each heading, for formats that do not mark headings in their text."""
    attributions: list[Attribution] = []
    omissions: list[Omission] = []
    dead_links: list[str] = []
    """In a file under review, the relative paths that led to no file when the run began."""
    passages: Passages | None = None
    """Set when a run stores the source, and used from then on in place of the splitter."""


Test = Literal["is", "is not", "contains", "<", "<=", ">", ">="]


class Totalled(Record):
    """What was asked of a table, so that it can be asked again."""

    column: str | None
    """The one that was summed. With none, the rows were counted."""
    where: list[tuple[str, Test, str]] = []
    """Each a column, a test and a value."""


class Fact(Record):
    """A passage on the record. Code copied the quote; nobody has verified that it is true."""

    id: str
    quote: str
    source: str
    line_start: int
    line_end: int
    place: str | None = None
    """The page, heading or cell, for formats whose lines a person cannot see."""
    context: str | None = None
    """What the quote needs to be understood: its table's header, or its heading."""
    speaker: str | None = None
    """Who wrote or said it, in mail, chat and transcripts."""
    date: str | None = None
    """When, in ISO 8601, if the file says."""
    rows: list[int] | None = None
    """Only for a total, whose quote code wrote: the lines of the table's rows that went into it."""
    totalled: Totalled | None = None


def in_source_order(facts: Iterable[Fact]) -> list[Fact]:
    """Each fact once."""
    return sorted({fact.id: fact for fact in facts}.values(), key=lambda fact: int(fact.id[1:]))


class Coverage(Record):
    """How much of the sources, the brief aside, any model saw."""

    sources: int = 0
    passages: int = 0
    passages_read: int = 0
