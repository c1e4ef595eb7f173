"""The sentences of reviewed files, and those among them that are worth a small model's time."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from engine.checks.parse import parse
from engine.kinds.review.lines import Lines
from engine.kinds.small.drafts import cues
from engine.records.evidence import Source

_LEAST_WORDS = 5
_LONGEST = 300
_LABEL = re.compile(r"^[\s|]*[A-Z]{1,5}-?\d+(?:\.\d+)*[.:|\s]+")


@dataclass(frozen=True)
class Sentence:
    target: str
    """The id of the line on which it begins."""
    text: str
    headings: str

    @property
    def can_fail(self) -> bool:
        """Whether it lays down a step that can fail, and does not speak of failure itself."""
        aside = cues.PREAMBLE.search(self.headings) or cues.USES["excluded"].search(
            f"{self.headings} {self.text}"
        )
        guarded = cues.USES["hazard"].search(self.text) or cues.FORBIDS.search(self.text)
        return bool(cues.FALLIBLE.search(self.text)) and not aside and not guarded


def sentences_of(documents: Sequence[Source]) -> Iterator[Sentence]:
    target = Lines(documents).target
    for index, document in enumerate(documents):
        for statement in parse(document).statements:
            for start, end in statement.sentences if statement.shape not in ("heading", "header") else ():
                raw = statement.text[start:end]
                words = _LABEL.sub("", raw).strip("| \n").split()
                if len(words) >= _LEAST_WORDS and len(text := " ".join(words)) <= _LONGEST:
                    line = statement.line_at(end - len(raw.lstrip()))
                    yield Sentence(target(index, line), text, " ".join(statement.titles()))
