"""What has become of each line of a file, told from digests of its earlier lines."""

import hashlib
from collections import defaultdict, deque

from rapidfuzz import fuzz
from rapidfuzz.distance import LCSseq

from engine.records.evidence import Source
from engine.safe import one_line

BLANK = "-"
_MOVED_AND_REWORDED = 85
_REWORDED = 50


def digest(text: str) -> str:
    """Spacing is no change."""
    return hashlib.sha256(words.encode()).hexdigest()[:10] if (words := one_line(text)) else BLANK


def line_digests(document: Source) -> str:
    return " ".join(map(digest, document.text.split("\n")))


class Changes:
    def __init__(self, document: Source, earlier: str | None) -> None:
        """With no `earlier` digests, every line counts as changed."""
        self.lines = document.text.split("\n")
        self.is_known = earlier is not None
        before, now = _numbered(earlier or ""), _numbered(line_digests(document))
        self.before = before
        old, new = list(before), list(now)
        blocks = LCSseq.editops(list(before.values()), list(now.values())).as_matching_blocks()
        self._in_order = {old[b.a + n]: new[b.b + n] for b in blocks for n in range(b.size)}
        self.kept = dict(self._in_order)
        """Where each untouched line now stands."""
        elsewhere: dict[str, deque[int]] = defaultdict(deque)
        for number in sorted(now.keys() - self.kept.values()):
            elsewhere[now[number]].append(number)
        for number, key in before.items():
            if number not in self.kept and elsewhere[key]:
                self.kept[number] = elsewhere[key].popleft()
        self.written = sorted(now.keys() - self.kept.values())
        """The lines that are new or reworded."""
        self.gone = sorted(before.keys() - self.kept.keys())
        """The earlier lines that were deleted or reworded."""

    def follow(self, line: int, quote: str) -> tuple[int | None, bool]:
        """The line that holds a quote's place now, if any does, and whether it is untouched."""
        if line in self.kept:
            return self.kept[line], True
        if not self.is_known:
            holding = [number for number in self.written if quote in self.lines[number - 1]]
            if holding:
                return min(holding, key=lambda number: abs(number - line)), True
        above = max((old for old in self._in_order if old < line), default=0)
        below = min((old for old in self._in_order if old > line), default=0)
        low, high = self._in_order.get(above, 0), self._in_order.get(below, len(self.lines) + 1)
        near = [number for number in self.written if low < number < high]
        replaced = [old for old in self.gone if above < old and (not below or old < below)]
        in_its_place = near[replaced.index(line)] if len(near) == len(replaced) and line in replaced else None

        def likeness(number: int) -> tuple[float, bool]:
            text = self.lines[number - 1]
            compare = fuzz.partial_ratio if len(quote) <= len(text) else fuzz.ratio
            return compare(quote, text), number == in_its_place

        best = max(near, key=likeness, default=None)
        if best and likeness(best)[0] >= (_MOVED_AND_REWORDED if in_its_place else _REWORDED):
            return best, False
        if in_its_place:
            return in_its_place, False
        moved = (n for n in self.written if fuzz.ratio(quote, self.lines[n - 1]) >= _MOVED_AND_REWORDED)
        return next(moved, None), False


def _numbered(digests: str) -> dict[int, str]:
    return {number: key for number, key in enumerate(digests.split(), 1) if key != BLANK}
