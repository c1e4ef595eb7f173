"""Word lists as patterns, for English and Chinese alike."""

import re
from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache

LETTER = "0-9a-z\u00c0-\u024f"
_IS_LETTER = re.compile(f"[{LETTER}]")
_NOTHING = re.compile(r"(?!)")


def fold(text: str) -> str:
    """Lower-case `text` and straighten its apostrophes, without moving any character."""
    return text.replace("İ", "i").replace("’", "'").replace("\u2011", "-").lower()


def listed(terms: str) -> tuple[str, ...]:
    """A long list of terms, written compactly with `|` between them."""
    return tuple(terms.split("|"))


def term_pattern(terms: Iterable[str]) -> re.Pattern[str]:
    """A pattern that finds any of `terms` in folded text, the longest first."""
    return _compile(tuple(terms))


@lru_cache(maxsize=2048)
def _compile(terms: tuple[str, ...]) -> re.Pattern[str]:
    # Branching on the first character lets the engine skip most of a long list at each position.
    endings: dict[str, list[str]] = defaultdict(list)
    for term in sorted({fold(term).strip("- ") for term in terms}, key=lambda term: (-len(term), term)):
        endings[term[0]].append(_ending(term))
    branches = [
        re.escape(first) + (f"(?<![{LETTER}].)" if _IS_LETTER.match(first) else "") + f"(?:{'|'.join(rest)})"
        for first, rest in endings.items()
    ]
    return re.compile("|".join(branches)) if branches else _NOTHING


def _ending(term: str) -> str:
    stem = term.removesuffix("*") or term
    pattern = r"[-\s]+".join(map(re.escape, re.split(r"[-\s]+", stem[1:])))
    if stem != term:
        return f"{pattern}[a-z]*"
    return pattern + (f"(?![{LETTER}])" if _IS_LETTER.match(term[-1]) else "")
