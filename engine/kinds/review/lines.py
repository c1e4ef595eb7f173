"""A reviewed file as targets: one for each line with text, and one for what the file lacks."""

import re
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import chain, count, takewhile

from rapidfuzz import fuzz

from engine.checks.parse import parse
from engine.evidence.places import place_of
from engine.evidence.split.spans import Span, quotable
from engine.records.evidence import Source
from engine.records.objection import Mention, Objection
from engine.records.transcript import Element

_PASTED_IMAGE = re.compile(r"(?<=;base64,)[\w+/=]+")
_LONG_LINE_TOKENS = 400


class Lines:
    def __init__(self, documents: Sequence[Source]) -> None:
        self.documents = documents
        self._texts = [document.text.split("\n") for document in documents]
        self._where: dict[str, tuple[int, int | None, str]] = {}
        for index, document in enumerate(documents):
            self._where[self.target(index, None)] = index, None, f"(the file {document.name} as a whole)"
            for number, line in enumerate(self._texts[index], 1):
                for nth, piece in enumerate(_pieces(line), 1):
                    suffix = f".{nth}" if nth > 1 else ""
                    self._where[self.target(index, number) + suffix] = index, number, piece

    def target(self, index: int, line: int | None) -> str:
        if len(self.documents) == 1:
            return "DOC" if line is None else f"L{line}"
        return f"D{index + 1}" + ("" if line is None else f"L{line}")

    def targets_on(self, index: int, line: int) -> list[str]:
        first = self.target(index, line)
        return list(takewhile(self._where.__contains__, chain([first], (f"{first}.{n}" for n in count(2)))))

    def holding(self, index: int, line: int, quote: str) -> str | None:
        """The line's target or, in a long line, that of the piece which is most like the quote."""
        pieces = self.targets_on(index, line)
        return max(pieces, key=lambda target: fuzz.partial_ratio(quote, self._where[target][2]), default=None)

    def line_of(self, target: str) -> str:
        """The whole line; empty for a file as a whole."""
        index, line, _ = self._where[target]
        return self._texts[index][line - 1] if line else ""

    @cached_property
    def openers(self) -> set[str]:
        """The targets with which a file or a section begins."""
        return {
            self.target(index, line)
            for index, document in enumerate(self.documents)
            for line in [None, *(section.line for section in parse(document).sections if section.title)]
        }

    def elements(self) -> dict[str, Element]:
        return {
            target: Element(id=target, type="line", owner="writer", content={"text": text})
            for target, (_, _, text) in self._where.items()
        }

    def located(self, objection: Objection) -> Objection:
        """The objection with its file, line and quote, all taken from the file by code."""
        index, line, text = self._where[objection.target]
        document = self.documents[index]
        related = [self._where[other] for other in objection.related if other in self._where]
        mentions = objection.mentions or [
            Mention(source=self.documents[other].name, line=number, quote=piece.strip())
            for other, number, piece in related
            if number
        ]
        return objection.model_copy(
            update={
                "source": document.name,
                "line": line,
                "quote": objection.quote or (line and text.strip()),
                "place": line and place_of(document, line),
                "related_lines": [mention.line for mention in mentions if mention.source == document.name],
                "mentions": mentions,
            }
        )


def _pieces(line: str) -> list[str]:
    """A line as it is, unless it is too long to quote or to fit a prompt."""
    if len(line) <= _LONG_LINE_TOKENS:
        return [line.rstrip()] if line.strip() else []
    return [
        stretch[span.start : span.end]
        for stretch in _PASTED_IMAGE.split(line)
        for span in quotable(stretch, Span(0, len(stretch)), _LONG_LINE_TOKENS)
    ]


def show_lines(elements: Iterable[Element]) -> str:
    return "\n".join(f"{element.id} {element.content['text']}" for element in elements)
