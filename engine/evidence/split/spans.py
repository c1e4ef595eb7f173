"""Stretches of a source's text, and cutting those that are too long to quote."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from engine.evidence.tokens import estimate_tokens

PASSAGE_TOKENS = 130
"""The size aimed at. One sentence or row may take up to twice as much."""
_CONTEXT_CHARACTERS = 400

# The mark comes first so that the search is fast. "U.S.", "e.g.", "Dr." and list numbers end nothing.
_SENTENCE_END = re.compile(
    r"[.!?。！？](?:(?<=[。！？])[”’」）]*"
    r"|(?<![\n.][A-Z]\.)(?<!\b[a-z]\.[a-z]\.)(?<!\b[DM]r\.)(?<!\b[Mv]s\.)(?<!\bNo\.)(?<!\n\d\.)"
    r"""["'”’)\]*]*(?=\s+[^\sa-z]))"""
)
_LESSER_BREAKS = [re.compile(pattern) for pattern in (r"\n|</tr>|</li>", r"[;；]", r",\s|[，、]", r"\s", ",")]


class Span(NamedTuple):
    """Offsets into `Source.text`, so a quote cannot be anything but verbatim."""

    start: int
    end: int
    context: str | None = None


def join_context(*parts: str | None) -> str | None:
    context = " > ".join(part for part in parts if part)
    return (context[:_CONTEXT_CHARACTERS] + "…" if len(context) > _CONTEXT_CHARACTERS else context) or None


def quotable(text: str, span: Span, limit: int = PASSAGE_TOKENS) -> Iterator[Span]:
    """`span` without surrounding space, in pieces of about `limit` tokens that end where sentences do."""
    start, end, context = span
    while start < end:
        stop = end if (end - start) * 2 <= limit else _next_cut(text, start, end, limit)
        piece = text[start:stop]
        if size := len(piece.strip()):
            first = stop - len(piece.lstrip())
            yield Span(first, first + size, context)
        start = stop


def _next_cut(text: str, start: int, end: int, limit: int) -> int:
    sample = text[start : min(end, start + limit * 4)]
    reach = len(sample) * limit // estimate_tokens(sample)
    if end - start <= reach:
        return end
    target, furthest = start + reach, min(end, start + reach * 2 * PASSAGE_TOKENS // limit)
    cut = None
    for sentence in _SENTENCE_END.finditer(text, start + reach // 8, furthest):
        if cut and sentence.end() > target:
            break
        cut = sentence.end()
    if cut or furthest == end:
        return cut or end
    for pattern in _LESSER_BREAKS:
        if breaks := list(pattern.finditer(text, start + reach // 4, target)):
            return breaks[-1].end()
    return target
