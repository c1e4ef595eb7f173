"""Code as passages: whole lines with their indentation, each under the lines that enclose it."""

import re
from collections.abc import Iterator
from pathlib import PurePath

from engine.evidence.split.spans import PASSAGE_TOKENS, Span, join_context, quotable
from engine.evidence.tokens import estimate_tokens

_SUFFIXES = frozenset(
    re.findall(
        r"\w+",
        """bash bat c cc cfg cjs clj cmake conf cpp cs css cxx dart erl ex exs go gradle graphql groovy h hcl
        hpp hs ini java jl js jsx kt kts less lua m mjs mk ml mm nix php pl prisma properties proto ps1 py pyi
        r rb rs scala scss sh sol sql svelte swift tf toml ts tsx vue xml yaml yml zig zsh""",
    )
)
_NAMES = ("codeowners", "dockerfile", "gemfile", "jenkinsfile", "makefile")
_LINE = re.compile(r"^([ \t]*)(\S(?:.*\S)?)", re.MULTILINE)
_OPENS = re.compile(r"\w")
_MOST_TOKENS = 2 * PASSAGE_TOKENS
_ENCLOSING_SHOWN = 2
_ENCLOSING_CHARACTERS = 80


def is_code(name: str) -> bool:
    path = PurePath(name.partition(" (version ")[0].lower())
    return path.suffix[1:] in _SUFFIXES or path.name in _NAMES


def split_code(text: str, whole: Span) -> Iterator[Span]:
    """A passage ends at a blank line once it has some size, and sooner where the code steps back out."""
    enclosing: list[tuple[int, str]] = []
    passage: Span | None = None
    size = last_depth = 0
    for line in _LINE.finditer(text, whole.start, whole.end):
        depth, cost = len(line[1].expandtabs()), estimate_tokens(line[0])
        if passage:
            parted = text.count("\n", passage.end, line.start()) > 1
            at_a_break = parted and (depth < last_depth or size > PASSAGE_TOKENS / 2)
            if at_a_break or size + cost > _MOST_TOKENS:
                yield passage
                passage = None
        # The bracket that closes a long signature does not replace its first line.
        if _OPENS.match(line[2]) or not passage:
            enclosing = [each for each in enclosing if each[0] < depth]
        if not passage:
            above = (words for _, words in enclosing[-_ENCLOSING_SHOWN:])
            passage, size = Span(line.start(), line.end(), join_context(whole.context, *above)), 0
        passage, size, last_depth = passage._replace(end=line.end()), size + cost, depth
        if _OPENS.match(line[2]):
            enclosing.append((depth, line[2][:_ENCLOSING_CHARACTERS]))
        if cost > _MOST_TOKENS:
            yield from quotable(text, passage)
            passage = None
    if passage:
        yield passage
