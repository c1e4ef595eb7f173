"""Tables from RTF, which only marks where cells and rows end, and where each cell's right edge is."""

from bisect import bisect_left
from dataclasses import dataclass, field

from engine.evidence.formats.flow import Block, Cell, Table

_DEEPEST = 16
_SAME_EDGE = 30  # In twentieths of a point.


@dataclass
class _Level:
    content: list[Block] = field(default_factory=list)
    """Of the open cell, or of the page."""
    cells: list[list[Block]] = field(default_factory=list)
    rows: list[list[tuple[list[Block], int, set[str]]]] = field(default_factory=list)
    has_header: bool = False
    layout: list[tuple[int, set[str]]] = field(default_factory=list)
    """Each cell's right edge and merge marks. It holds until the next row brings its own."""
    marks: set[str] = field(default_factory=set)


class Tables:
    """Collects blocks, each at its depth in tables."""

    def __init__(self) -> None:
        self._levels = [_Level() for _ in range(_DEEPEST + 1)]
        self._depth = 0

    def add(self, blocks: list[Block], depth: int) -> None:
        self._at(depth).content += blocks

    def describe(self, word: str, number: int, depth: int) -> None:
        level = self._levels[min(depth, _DEEPEST)]
        if word == "trowd":
            level.layout, level.marks = [], set()
        elif word == "cellx":
            level.layout.append((number, level.marks))
            level.marks = set()
        elif word == "trhdr":
            level.has_header = True
        else:
            level.marks.add(word)

    def end_cell(self, depth: int) -> None:
        level = self._at(depth)
        level.cells.append(level.content)
        level.content = []

    def end_row(self, depth: int) -> None:
        level = self._at(depth)
        known = level.layout[: len(level.cells)]
        layout = known + [(0, set())] * (len(level.cells) - len(known))
        level.rows.append([(cell, *place) for cell, place in zip(level.cells, layout, strict=True)])
        level.cells = []

    def is_in_row(self) -> bool:
        return bool(self._levels[1].cells)

    def finish(self) -> list[Block]:
        return self._at(0).content

    def _at(self, depth: int) -> _Level:
        depth = min(depth, _DEEPEST)
        while self._depth > depth:
            level = self._levels[self._depth]
            if level.cells:
                self.end_row(self._depth)
            self._depth -= 1
            self._levels[self._depth].content += [*([_table(level)] if level.rows else []), *level.content]
            level.rows, level.content, level.has_header = [], [], False
        self._depth = depth
        return self._levels[depth]


def _table(level: _Level) -> Table:
    """A cell spans the columns of the fullest row that end within it."""
    fullest = max(level.rows, key=len)
    edges = [edge for _, edge, _ in fullest]
    rows = []
    for row in level.rows:
        cells: list[Cell] = []
        column = 0
        for blocks, edge, marks in row:
            reach = min(bisect_left(edges, edge - _SAME_EDGE) + 1, len(edges))
            columns = max(1, reach - column) if len(row) < len(fullest) else 1
            column += columns
            if "clmrg" in marks and cells:
                cells[-1].columns += columns
            else:
                cells.append(Cell(blocks, columns, continues="clvmrg" in marks))
        rows.append(cells)
    return Table(rows, level.has_header)
