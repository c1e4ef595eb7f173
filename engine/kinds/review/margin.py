"""A reviewed file cut into stretches, each of which starts at the line that its findings are about."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import groupby

from markdown_it import MarkdownIt

from engine.records.evidence import Source
from engine.records.objection import Objection
from engine.render.phrases import relative_path

_LONG_STRETCH, _KEPT_ROWS = 80, 10


@dataclass(frozen=True)
class Row:
    number: int
    text: str
    look: str
    """`heading`, `monospace` for code and tables, or empty."""
    place: str | None
    """The page or sheet that starts here."""
    echoes: Sequence[Objection]
    """Findings elsewhere that name this line as related."""


@dataclass
class Stretch:
    findings: Sequence[Objection]
    rows: list[Row] = field(default_factory=list)

    @property
    def folded(self) -> range:
        """The rows to fold away, so that the findings in a long file are not screens apart."""
        return range(_KEPT_ROWS, len(self.rows) - _KEPT_ROWS) if len(self.rows) > _LONG_STRETCH else range(0)


@dataclass(frozen=True)
class Annotated:
    path: str
    general: Sequence[Objection]
    """Findings about something missing, which have no line."""
    stretches: Sequence[Stretch]


def annotate(document: Source, objections: Sequence[Objection]) -> Annotated:
    lines = document.text.removesuffix("\n").split("\n")
    at_line: dict[int, list[Objection]] = defaultdict(list)
    echoes: dict[int, list[Objection]] = defaultdict(list)
    general = []
    for objection in objections:
        mentioned = {mention.line for mention in objection.mentions if mention.source == document.name}
        if objection.source == document.name:
            if objection.line and objection.line <= len(lines):
                at_line[objection.line].append(objection)
                mentioned.discard(objection.line)
            else:
                general.append(objection)
        for number in mentioned:
            echoes[number].append(objection)
    looks = _looks(document)
    places = dict(document.places) if document.format == "pdf" else {}
    stretches: list[Stretch] = []
    for number, text in enumerate(lines, 1):
        if number in at_line or not stretches:
            stretches.append(Stretch(at_line.get(number, ())))
        stretches[-1].rows.append(
            Row(number, text, looks.get(number, ""), places.get(number), echoes.get(number, ()))
        )
    return Annotated(relative_path(document.name), general, stretches)


def _looks(document: Source) -> dict[int, str]:
    looks = {line: "heading" for line, _ in document.headings}
    if document.format == "markdown":
        by_token = {
            "heading_open": "heading",
            "fence": "monospace",
            "code_block": "monospace",
            "table_open": "monospace",
        }
        for token in MarkdownIt("js-default").disable("inline").parse(document.text):
            if token.map and token.type in by_token:
                looks |= dict.fromkeys(range(token.map[0] + 1, token.map[1] + 1), by_token[token.type])
    return looks


def highlighted(line: str, findings: Sequence[Objection]) -> list[tuple[bool, str]]:
    """The line in pieces, each with whether a finding quotes it. A quote that runs on marks it all."""
    marked = [False] * len(line)
    for finding in findings:
        quote = finding.quote if finding.quote and finding.quote in line else line.strip()
        start = line.index(quote)
        marked[start : start + len(quote)] = [True] * len(quote)
    runs = groupby(zip(marked, line, strict=True), key=lambda pair: pair[0])
    return [(flag, "".join(character for _, character in run)) for flag, run in runs]
