"""Checks on a reply that hold for every role."""

from collections.abc import Collection

from rapidfuzz import fuzz, process, utils

from engine.checks.arithmetic import wrong_sums
from engine.records.transcript import strings_in

_SHORTEST_COPY = 20
_COPY_SIMILARITY = 92


def copied_text(reply: object, examples: Collection[str]) -> list[str]:
    """Problems for blank text, and for text taken from the prompt's placeholders or examples."""
    texts = strings_in(reply)
    problems = ["A text is blank: write it out."] if any(text and text.isspace() for text in texts) else []
    return problems + [
        f"'{text}' is copied from the instructions: write your own."
        for text in texts
        if len(text) >= _SHORTEST_COPY
        and process.extractOne(
            text, examples, scorer=fuzz.ratio, processor=utils.default_process, score_cutoff=_COPY_SIMILARITY
        )
    ]


def wrong_sums_in(reply: object, material: str) -> list[str]:
    """Problems for wrong arithmetic. A sum that stands in the material may be quoted, to object to it."""
    return [
        f"The sum '{written}' is wrong: correct it, or leave it out."
        for text in strings_in(reply)
        for written in wrong_sums(text)
        if written not in material
    ]


def is_taken_from(text: str, other: str) -> bool:
    """Whether it is all or a part of `other`, nearly word for word."""
    alike = fuzz.partial_ratio(text, other, processor=utils.default_process) >= _COPY_SIMILARITY
    return alike and _SHORTEST_COPY <= len(text) <= 1.1 * len(other)


def near_identical(first: str, second: str, similarity: int = 85) -> bool:
    return fuzz.ratio(first, second, processor=utils.default_process) >= similarity
