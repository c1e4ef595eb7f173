"""Vet what a reviewer offers in place of a quote. A patch that fails is dropped, and its finding stays."""

import re
from collections.abc import Iterable, Iterator

from engine.checks.figures import KnownFigures
from engine.debate.subject import Subject
from engine.records.objection import Objection

_NUMBER = re.compile(r"\d+(?:[.,]\d+)*")


def vetted(objections: Iterable[Objection], subject: Subject) -> Iterator[Objection]:
    """An objection with a patch quotes the words that it replaces."""
    inputs = subject.inputs
    texts = [source.text for source in (*inputs.documents, *inputs.sources)]
    lines = {document.name: document.text.split("\n") for document in inputs.documents}
    figures = KnownFigures(texts)

    def is_known(number: str) -> bool:
        whole = re.compile(rf"(?<!\d)(?<!\d[.,]){re.escape(number)}(?![.,]?\d)")
        return any(whole.search(text) for text in texts)

    def is_sound(quote: str, patch: str, line: str) -> bool:
        once = 0 <= line.find(quote) == line.rfind(quote)
        # A figure must be known with its unit. Any other number, as in a reference, at least as written.
        invents = figures.unsourced(patch) or not all(map(is_known, _NUMBER.findall(patch)))
        return once and patch != quote and not invents

    for objection in objections:
        placed = subject.place(objection)
        source, line, quote, patch = placed.source, placed.line, objection.quote, objection.patch
        sound = patch is None or (
            source and line and quote and is_sound(quote, patch, lines[source][line - 1])
        )
        yield objection if sound else objection.model_copy(update={"quote": None, "patch": None})
