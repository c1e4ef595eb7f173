"""Where Chinese words begin and end, which no space shows."""

import re
from functools import lru_cache
from itertools import accumulate

from engine.language import HAN

_IS_HAN = re.compile(f"[{HAN}]")
_AROUND = 12
"""Characters on each side that settle how a phrase divides."""


def is_whole(text: str, start: int, end: int, *, any_ending: bool = False) -> bool:
    """Whether `text[start:end]` is a word or several: 够快 is not, in 能够快递."""
    if not _IS_HAN.search(text, start, end):
        return True
    left = max(0, start - _AROUND)
    edges = _edges(text[left : end + _AROUND])

    def divides(at: int) -> bool:
        # The dictionary holds compounds such as 简单易用, whose halves are words too.
        return at in edges or not edges & {at - 1, at + 1}

    return divides(start - left) and (any_ending or divides(end - left))


@lru_cache(maxsize=4096)
def _edges(text: str) -> frozenset[int]:
    import rjieba

    # Only the dictionary's words count: a guessed one would cut through a new term such as 丝滑.
    words = rjieba.cut(text.encode(errors="replace").decode(), hmm=False)
    return frozenset(accumulate(map(len, words), initial=0))
