"""A reviewed file as targets: one for each line with text, and one for what the file lacks."""

from collections.abc import Iterable, Sequence

from engine.evidence.places import place_of
from engine.records.evidence import Source
from engine.records.objection import Objection
from engine.records.transcript import Element


class Lines:
    def __init__(self, documents: Sequence[Source]) -> None:
        self.documents = documents
        self._text = [document.text.split("\n") for document in documents]
        self._where: dict[str, tuple[int, int | None]] = {}
        for index, lines in enumerate(self._text):
            numbers = [None, *(number for number, line in enumerate(lines, 1) if line.strip())]
            self._where |= {self.target(index, number): (index, number) for number in numbers}

    def target(self, index: int, line: int | None) -> str:
        if len(self.documents) == 1:
            return "DOC" if line is None else f"L{line}"
        return f"D{index + 1}" + ("" if line is None else f"L{line}")

    def elements(self) -> dict[str, Element]:
        return {
            target: Element(
                id=target, type="line", owner="writer", content={"text": self._shown(index, line)}
            )
            for target, (index, line) in self._where.items()
        }

    def _shown(self, index: int, line: int | None) -> str:
        if line is None:
            return f"(the file {self.documents[index].name} as a whole)"
        return self._text[index][line - 1].rstrip()

    def located(self, objection: Objection) -> Objection:
        """The objection with its file, line and quote, all taken from the file by code."""
        index, line = self._where[objection.target]
        document = self.documents[index]
        related = [self._where[other] for other in objection.related if other in self._where]
        return objection.model_copy(
            update={
                "source": document.name,
                "line": line,
                "quote": objection.quote or (line and self._text[index][line - 1].strip()),
                "place": line and place_of(document, line),
                "related_lines": [number for other, number in related if other == index and number],
            }
        )


def show_lines(elements: Iterable[Element]) -> str:
    return "\n".join(f"{element.id} {element.content['text']}" for element in elements)
