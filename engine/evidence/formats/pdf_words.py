"""From a PDF page's characters to its printed lines of words, with what was filled in on it."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

from engine.evidence.formats.pdf_drawing import Box
from engine.evidence.formats.pdf_glyphs import Glyph
from engine.evidence.formats.seen import Run, check_box, written

GUTTER = 0.85
"""In font sizes. A narrower gap is a space."""
_LONGEST_SHIFTED = 24
_NEARBY_LINES = 12


class Word(NamedTuple):
    """Characters with one look and no space. Text at an angle is one word, whatever its spaces."""

    text: str
    left: float
    right: float
    baseline: float
    """That of its line, if it is raised or lowered."""
    size: float
    bold: bool = False
    spaced: bool = True
    degrees: int = 0
    shift: int = 0
    """1 if raised, -1 if lowered."""
    placed: bool = False
    """Whether it was moved to its place, on a page whose other words follow a typed space."""

    @property
    def middle(self) -> float:
        return (self.left + self.right) / 2


def text_of(words: Sequence[Word]) -> str:
    runs = []
    for index, word in enumerate(words):
        before = words[index - 1] if index else None
        if before and (word.spaced or word.left - before.right > 0.5 * word.size):
            shift = word.shift if word.shift == before.shift else 0
            runs.append(Run(" ", raised=shift > 0, lowered=shift < 0))
        runs.append(Run(word.text, raised=word.shift > 0, lowered=word.shift < 0))
    return written(runs)


def printed_lines(glyphs: Sequence[Glyph]) -> list[list[Word]]:
    """In the order of the file, which keeps the columns of a page apart."""
    lines: list[list[Word]] = []
    main = None
    for word in _words(glyphs):
        if main and _follows(main, lines[-1][-1], word):
            lines[-1].append(word)
            main = word if word.size > main.size else main
        else:
            lines.append([word._replace(spaced=True)])
            main = word
    return [_with_shifts(line) for line in lines]


def _words(glyphs: Sequence[Glyph]) -> Iterator[Word]:
    types_spaces = 4 * sum(glyph.after_typed_space for glyph in glyphs) > sum(
        glyph.spaced for glyph in glyphs
    )
    group: list[Glyph] = []
    spaced = False
    for before, glyph in zip([None, *glyphs], glyphs, strict=False):
        # What follows struck text takes its room, since a gap would pass for a space or a column.
        if before and before.struck and _is_next(before, glyph):
            glyph.box = glyph.box._replace(left=before.box.left)
            glyph.after_typed_space |= before.after_typed_space
        if glyph.struck or glyph.hidden:
            spaced = spaced or glyph.spaced
            continue
        glyph.spaced, spaced = glyph.spaced or spaced, False
        if group and not _joins(group[-1], glyph):
            yield _word(group, types_spaces)
            group = []
        group.append(glyph)
    if group:
        yield _word(group, types_spaces)


def _is_next(before: Glyph, glyph: Glyph) -> bool:
    size = glyph.look.size
    is_level = abs(glyph.baseline - before.baseline) < 0.3 * size
    return is_level and abs(glyph.box.left - before.box.right) < GUTTER * size


def _joins(before: Glyph, glyph: Glyph) -> bool:
    size = glyph.look.size
    if before.look != glyph.look:
        return False
    if glyph.look.degrees:
        return abs(glyph.middle - before.middle) + abs(glyph.baseline - before.baseline) < 3 * size
    is_level = abs(glyph.baseline - before.baseline) < 0.05 * size
    return is_level and not glyph.spaced and -size < glyph.box.left - before.box.right < 0.3 * size


def _word(glyphs: Sequence[Glyph], types_spaces: bool) -> Word:
    first, look = glyphs[0], glyphs[0].look
    text = "".join(" " * glyph.spaced + glyph.text for glyph in glyphs).lstrip()
    text = text.encode(errors="replace").decode()  # Half of a surrogate pair cannot be stored.
    left, right = min(glyph.box.left for glyph in glyphs), max(glyph.box.right for glyph in glyphs)
    baseline = (first.baseline + glyphs[-1].baseline) / 2
    placed = types_spaces and not first.after_typed_space
    return Word(text, left, right, baseline, look.size, look.bold, first.spaced, look.degrees, placed=placed)


def _follows(main: Word, before: Word, word: Word) -> bool:
    size = max(main.size, word.size)
    if word.degrees or main.degrees or word.left < before.left - size:
        return False
    return abs(word.baseline - main.baseline) < (0.65 if word.left - before.right < size else 0.3) * size


def _with_shifts(line: list[Word]) -> list[Word]:
    """Mark short stretches that stand above or below the larger text that they touch."""
    levels = [list(group) for _, group in groupby(line, lambda word: round(word.baseline * 2))]
    for index, level in enumerate(levels):
        if sum(len(word.text) for word in level) > _LONGEST_SHIFTED:
            continue
        first, last = level[0], level[-1]
        if index and first.left - (base := levels[index - 1][-1]).right < 0.6 * base.size:
            rise = (first.baseline - base.baseline) / base.size
            is_smaller = first.size < 0.9 * base.size
            is_lifted = rise > 0.25 and first.size <= base.size and not first.spaced
            shift = (
                1 if is_lifted or (is_smaller and rise > 0.15) else -1 if is_smaller and rise < -0.08 else 0
            )
        elif index + 1 < len(levels) and (base := levels[index + 1][0]).left - last.right < 0.6 * base.size:
            is_mark = last.size < 0.9 * base.size and last.text.isalnum()
            shift = int(is_mark and last.baseline - base.baseline > 0.15 * base.size)
        else:
            continue
        if shift:
            level[:] = [word._replace(shift=shift, baseline=base.baseline, size=base.size) for word in level]
    return [word for level in levels for word in level]


def with_insertions(lines: list[list[Word]], insertions: Iterable[tuple[str, Box]]) -> list[list[Word]]:
    """Put each text in the line beside its box, or else on a line of its own under the one above."""
    by_height = sorted(range(len(lines)), key=lambda index: lines[index][0].baseline)
    heights = [lines[index][0].baseline for index in by_height]
    below: defaultdict[int, list[list[Word]]] = defaultdict(list)
    beside: defaultdict[int, list[Word]] = defaultdict(list)
    for text, box in sorted(insertions, key=lambda insertion: (-insertion[1].top, insertion[1].left)):
        first, last = (
            bisect_left(heights, max(box.bottom - 3, box.top - 30)),
            bisect_left(heights, box.top - 2),
        )
        if level := by_height[first : min(last, first + _NEARBY_LINES)]:
            index = min(level, key=lambda index: _distance(lines[index], box))
            beside[index].append(
                Word(text, box.left, box.right, lines[index][0].baseline, lines[index][0].size)
            )
        else:
            above = by_height[last : last + _NEARBY_LINES]
            index = min(above, key=lambda index: _distance(lines[index], box), default=-1)
            size = lines[index][0].size if lines else 10
            below[index].append([Word(text, box.left, box.right, max(box.bottom, box.top - size), size)])
    placed = below[-1]
    for index, line in enumerate(lines):
        placed += [_merged(line, beside[index]) if index in beside else line, *below[index]]
    return placed


def _distance(line: Sequence[Word], box: Box) -> float:
    """A label stands to the left of its field, or over it."""
    sideways = max(0, box.left - line[-1].right, 4 * (line[0].left - box.right))
    return sideways + 4 * max(0, line[0].baseline - box.top)


def _merged(line: list[Word], inserted: list[Word]) -> list[Word]:
    kept = [word for word in line if word.text.strip("_") and word.text not in ("☐", "□")]
    words = sorted(kept + inserted, key=lambda word: word.left)
    new = set(inserted)
    words[1:] = [word._replace(spaced=True) if before in new else word for before, word in pairwise(words)]
    answers = {check_box(True): "yes", check_box(False): "no"}
    # A box that is the whole answer to a question has no label to say what its mark means.
    if len(words) > 1 and words[-1].text in answers and words[-2].text[-1] in ":?":
        words[-1] = words[-1]._replace(text=f"{words[-1].text} {answers[words[-1].text]}")
    return words
