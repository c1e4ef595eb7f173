"""A PDF's tables that have rules between their columns."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import pairwise

from engine.evidence.formats.pdf_cells import (
    Piece,
    Row,
    by_height,
    extend,
    has_ended,
    merged_spans,
    split_at_gaps,
)
from engine.evidence.formats.pdf_drawing import THICKEST_RULE, Rule
from engine.evidence.formats.pdf_words import GUTTER, Word

_NEAR = THICKEST_RULE + 0.5
_MOST_RULES = 600
_MOST_CELLS = 20_000
_TALLEST_CELL = 60


def _joined(rules: Iterable[Rule]) -> list[Rule]:
    """Programs draw a table's rule cell by cell, or twice."""
    tracks: list[list[Rule]] = []
    for rule in sorted(rules):
        if not tracks or rule.at - tracks[-1][0].at > _NEAR:
            tracks.append([])
        tracks[-1].append(rule)
    return [
        Rule(track[0].at, start, end)
        for track in tracks
        for start, end in merged_spans(((rule.start, rule.end) for rule in track), _NEAR)
    ]


def _covers(rule: Rule, position: float, slack: float = 0) -> bool:
    return rule.start - slack <= position <= rule.end + slack


def grids(level: list[Rule], upright: list[Rule]) -> list[tuple[set[Rule], set[Rule]]]:
    """The sets of level and upright rules that touch each other, a table in a cell before its host."""
    level, upright = _joined(level), _joined(upright)
    found: list[tuple[set[Rule], set[Rule]]] = []
    for post in upright if max(len(level), len(upright)) <= _MOST_RULES else []:
        bars, posts = (
            {bar for bar in level if _covers(bar, post.at, _NEAR) and _covers(post, bar.at, _NEAR)},
            {post},
        )
        for grid in [grid for grid in found if not bars.isdisjoint(grid[0])]:
            found.remove(grid)
            bars, posts = bars | grid[0], posts | grid[1]
        if bars:
            found.append((bars, posts))
    return sorted(found, key=lambda grid: max(bar.end - bar.start for bar in grid[0]))


def _edges(rules: set[Rule], crossing: set[Rule]) -> list[float]:
    edges = sorted({rule.at for rule in rules})
    start, end = min(rule.start for rule in crossing), max(rule.end for rule in crossing)
    return [start] * (start < edges[0] - _NEAR) + edges + [end] * (end > edges[-1] + _NEAR)


def ruled_rows(lines: list[list[Word]], bars: set[Rule], posts: set[Rule]) -> list[Row]:
    xs, ys = _edges(posts, bars), _edges(bars, posts)
    if len(xs) < 3 or len(xs) * len(ys) > _MOST_CELLS:
        return []
    cells: defaultdict[tuple[int, int], list[Piece]] = defaultdict(list)
    for order, line in enumerate(lines):
        for word in line:
            y = word.baseline + 0.25 * word.size
            is_watermark = word.degrees % 90
            if xs[0] < word.middle < xs[-1] and ys[0] < y < ys[-1] and not is_watermark:
                cells[bisect_left(ys, y) - 1, bisect_left(xs, word.middle) - 1].append(Piece([word], order))
    if len({column for _, column in cells}) < 2:
        return []
    owners = _owners(xs, ys, bars, posts, cells)
    merged: defaultdict[tuple[int, int], list[Piece]] = defaultdict(list)
    for place, pieces in cells.items():
        merged[owners[place]] += pieces
    texts = {owner: [_as_one(line) for line in by_height(pieces)] for owner, pieces in merged.items()}
    if len(texts) < 2 or max(map(len, texts.values())) > _TALLEST_CELL * (len(xs) - 2) ** 2:
        return []
    printed = [piece for cell in texts.values() for piece in cell]
    if sum(len(list(split_at_gaps(piece.words, 0))) > 2 for piece in printed) > len(printed) / 4:
        return []  # The rules are frames around a table that has none of its own.
    rows: list[Row] = []
    for band in reversed(range(len(ys) - 1)):
        places = [owners[band, column] for column in range(len(xs) - 1)]
        row = [texts.get(place, []) for place in places]
        if all(owners.get((band + 1, column)) == place for column, place in enumerate(places)):
            continue  # The rule over it was only an underline, or a stroke through text.
        if len(set(places)) == 1:
            rows.append([row[0], *[[]] * (len(row) - 1)])
        elif (rows or len(ys) == 2 or len(row[0]) > 3) and all(
            len(set(places)) == len(places) and place[0] == band and owners.get((band - 1, place[1])) != place
            for place in places
        ):
            rows += _rows_in_band(row, [right - left for left, right in pairwise(xs)])
        else:
            rows.append(row)
    return [row for row in rows if any(row)]


def _owners(
    xs: list[float],
    ys: list[float],
    bars: set[Rule],
    posts: set[Rule],
    cells: dict[tuple[int, int], list[Piece]],
) -> dict[tuple[int, int], tuple[int, int]]:
    """For each band and column, the first cell of the merged cell that it is part of."""
    bars_at: defaultdict[float, list[Rule]] = defaultdict(list)
    posts_at: defaultdict[float, list[Rule]] = defaultdict(list)
    for rules, found in ((bars, bars_at), (posts, posts_at)):
        for rule in rules:
            found[rule.at].append(rule)

    def is_walled(edge: int, y: float) -> bool:
        return any(_covers(post, y) for post in posts_at[xs[edge]])

    owners: dict[tuple[int, int], tuple[int, int]] = {}
    for band in reversed(range(len(ys) - 1)):
        reach = None  # Where the text of the cell to the left ends.
        for column in range(len(xs) - 1):
            x, y = (xs[column] + xs[column + 1]) / 2, (ys[band] + ys[band + 1]) / 2
            own = cells.get((band, column), [])
            # A shaded header often has no rules between its cells.
            stands_apart = (
                own and reach is not None and min(p.left for p in own) - reach > GUTTER * own[0].size
            )
            if column and not stands_apart and not is_walled(column, y):
                owners[band, column] = owners[band, column - 1]
            else:
                above = owners.get((band + 1, column))
                is_narrower = above == owners.get((band + 1, column + 1)) and is_walled(column + 1, y)
                is_open = (
                    above and not is_narrower and not any(_covers(bar, x) for bar in bars_at[ys[band + 1]])
                )
                owners[band, column], reach = owners[band + 1, column] if is_open else (band, column), None
            reach = max((piece.right for piece in own), default=reach)
    return owners


def _as_one(pieces: Sequence[Piece]) -> Piece:
    return Piece([word for piece in pieces for word in piece.words], pieces[0].order)


def _rows_in_band(band: Row, widths: Sequence[float]) -> list[Row]:
    """Several rows may stand between two rules. Then most lines of the first column start one."""
    columns = {id(piece): column for column, cell in enumerate(band) for piece in cell}
    rows: list[Row] = []
    before: Row = [[] for _ in band]
    for pieces in by_height(piece for cell in band for piece in cell):
        line: Row = [[] for _ in band]
        for piece in pieces:
            line[columns[id(piece)]].append(piece)
        if not rows and not line[0]:
            return [band]
        cells = zip(before, line, widths, strict=True)
        ended = [has_ended(above, cell[0], width) for above, cell, width in cells if cell]
        if not rows or (len(ended) > 1 and (ended[0] or all(ended[1:]) if line[0] else all(ended))):
            rows.append(line)
        else:
            extend(rows[-1], line)
        before = line
    return rows if len(band[0]) > 1 and len(rows) > 0.6 * len(band[0]) else [band]
