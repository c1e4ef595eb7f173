"""How a source was cut into passages, in a form that stays small when there are hundreds of thousands."""

from collections.abc import Iterable, Iterator
from typing import Self

from pydantic import model_validator

from engine.records.base import Record


class Passages(Record):
    spans: list[int] = []
    """Three numbers a passage: characters since the last one ended, its length, and its context's index."""
    contexts: list[str | None] = []

    @classmethod
    def pack(cls, spans: Iterable[tuple[int, int, str | None]]) -> Self:
        numbers: list[int] = []
        contexts: dict[str | None, int] = {}
        last = 0
        for start, end, context in spans:
            numbers += start - last, end - start, contexts.setdefault(context, len(contexts))
            last = end
        return cls(spans=numbers, contexts=list(contexts))

    def unpack(self) -> Iterator[tuple[int, int, str | None]]:
        """Each passage's start and end in the source's text, and its context."""
        numbers, end = iter(self.spans), 0
        for gap, length, context in zip(numbers, numbers, numbers, strict=True):
            start, end = end + gap, end + gap + length
            yield start, end, self.contexts[context]

    @model_validator(mode="after")
    def _is_whole(self) -> Self:
        if len(self.spans) % 3 or not set(self.spans[2::3]) <= set(range(len(self.contexts))):
            raise ValueError("the spans do not match their contexts")
        return self
