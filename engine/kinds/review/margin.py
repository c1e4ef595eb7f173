"""A reviewed file cut into stretches, each of which starts at the line that its findings are about."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import groupby, pairwise

from markdown_it import MarkdownIt

from engine.records.evidence import VERBATIM_FORMATS, Source
from engine.records.objection import Objection
from engine.render.phrases import relative_path

_LONG_STRETCH, _KEPT_ROWS = 80, 10
_BORDER = re.compile(r"(?<!\\)\|")
_TABLE_RULE = re.compile(r"[\s|:-]+")

Pieces = list[tuple[bool, str]]
"""A text in pieces, each with whether a finding quotes it."""


@dataclass(frozen=True)
class Row:
    number: int
    text: str
    look: str
    """`heading`, `monospace` for code, `table`, or empty."""
    place: str | None
    """The page or sheet that starts here."""
    echoes: Sequence[Objection]
    """Live findings elsewhere that name this line as related."""


@dataclass
class Stretch:
    findings: Sequence[Objection]
    rows: list[Row] = field(default_factory=list)

    @property
    def live(self) -> list[Objection]:
        return [finding for finding in self.findings if _is_live(finding)]

    def runs(self) -> list[tuple[str, list[list[Row]]]]:
        """The `noted` row, and those `shown` and `folded`, so that findings are not screens apart.

        Within each, the rows of a table stay together.
        """
        folded = range(_KEPT_ROWS, len(self.rows) - _KEPT_ROWS) if len(self.rows) > _LONG_STRETCH else ()

        def role(index: int) -> str:
            return "noted" if self.findings and not index else "folded" if index in folded else "shown"

        return [
            (name, [list(rows) for _, rows in groupby((row for _, row in run), lambda r: r.look == "table")])
            for name, run in groupby(enumerate(self.rows), lambda pair: role(pair[0]))
        ]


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
        for number in mentioned if _is_live(objection) else ():
            echoes[number].append(objection)
    looks = _looks(document)
    places = dict(document.places) if document.format == "pdf" else {}
    stretches: list[Stretch] = []
    for number, text in enumerate(lines, 1):
        if number in at_line or not stretches:
            stretches.append(Stretch(at_line.get(number, ())))
        row = Row(number, text, looks.get(number, ""), places.get(number), echoes.get(number, ()))
        # The dashes under a Markdown table's header are no row.
        if not (row.look == "table" and "---" in text and _TABLE_RULE.fullmatch(text)) or number in at_line:
            stretches[-1].rows.append(row)
    return Annotated(relative_path(document.name), general, stretches)


def _is_live(finding: Objection) -> bool:
    return finding.outcome in ("upheld", "open")


def _looks(document: Source) -> dict[int, str]:
    looks = {line: "heading" for line, _ in document.headings}
    if document.format not in VERBATIM_FORMATS:
        rows = enumerate(document.text.split("\n"), 1)
        looks |= {number: "table" for number, text in rows if text.startswith("| ")}
    if document.format == "markdown":
        by_token = {
            "heading_open": "heading",
            "fence": "monospace",
            "code_block": "monospace",
            "table_open": "table",
        }
        for token in MarkdownIt("js-default").disable("inline").parse(document.text):
            if token.map and token.type in by_token:
                looks |= dict.fromkeys(range(token.map[0] + 1, token.map[1] + 1), by_token[token.type])
    return looks


def highlighted(row: Row, findings: Sequence[Objection]) -> list[Pieces]:
    """Each cell of a table's row, or else the one line. A quote that runs on marks it all."""
    line = row.text
    marked = [False] * len(line)
    for finding in findings:
        quote = finding.quote if finding.quote and finding.quote in line else line.strip()
        start = line.index(quote)
        marked[start : start + len(quote)] = [True] * len(quote)

    def pieces(start: int, end: int) -> Pieces:
        runs = groupby(zip(marked[start:end], line[start:end], strict=True), key=lambda pair: pair[0])
        return [(flag, "".join(character for _, character in run)) for flag, run in runs]

    if row.look != "table":
        return [pieces(0, len(line))]
    borders = [-1, *(border.start() for border in _BORDER.finditer(line)), len(line)]
    cells = [(start + 1, end) for start, end in pairwise(borders)]
    inner = [(a, b) for a, b in cells if line[a:b].strip() or (a > 0 and b < len(line))]
    return [[(flag, text.replace("\\|", "|")) for flag, text in pieces(*cell)] for cell in inner]
