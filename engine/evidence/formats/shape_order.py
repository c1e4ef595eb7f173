"""The order in which people read shapes, which a file keeps in the order of their drawing."""

from collections.abc import Iterator

from engine.evidence.formats.flow import Block, Cell, Table

_SAME_HEIGHT = 180_000
"""Half a centimetre. Shapes whose tops are nearer stand side by side."""
_MOST_CUTS = 6
_MOST_COLUMNS = 20

Frame = tuple[int, int, int, int]
"""Left, top, right and bottom."""
_Placed = tuple[Frame, list[Block]]


def arranged(placed: list[_Placed]) -> Iterator[Block]:
    """Boxes that stand in rows and columns are a table to the eye, whichever way it is meant to be read."""
    grids: list[list[list[list[_Placed]]]] = []
    for band in _cut(placed, axis=1):
        row = _cut(band, axis=0)
        if grids and (aligned := _under(grids[-1][0], row)):
            grids[-1].append(aligned)
        else:
            grids.append([row])
    for grid in grids:
        cells = [
            [[block for _, blocks in _ordered(cell) for block in blocks] for cell in row] for row in grid
        ]
        if len(grid) > 1:
            yield Table([[Cell(blocks) for blocks in row] for row in cells])
        else:
            yield from (block for blocks in cells[0] for block in blocks)


def _under(heads: list[list[_Placed]], row: list[list[_Placed]]) -> list[list[_Placed]] | None:
    """The row with each cell under the one head that it meets, if it has that shape and holds only text."""
    if not 1 < len(row) <= len(heads) <= _MOST_COLUMNS:
        return None
    if any(
        isinstance(block, Table) for cell in heads + row for _, blocks in cell[:9] for block in blocks[:9]
    ):
        return None
    aligned: list[list[_Placed]] = [[] for _ in heads]
    for cell in row:
        left, _, right, _ = cell[0][0]
        met = [at for at, head in enumerate(heads) if head[0][0][0] < right and left < head[0][0][2]]
        if len(met) != 1 or aligned[met[0]]:
            return None
        aligned[met[0]] = cell
    return aligned


def _ordered(placed: list[_Placed], cuts: int = 1) -> list[_Placed]:
    if len(placed) < 2 or cuts == _MOST_CUTS:
        return sorted(placed, key=lambda item: (item[0][1] // _SAME_HEIGHT, item[0][0]))
    return [item for group in _cut(placed, axis=cuts % 2) for item in _ordered(group, cuts + 1)]


def _cut(placed: list[_Placed], axis: int) -> list[list[_Placed]]:
    """Into columns (axis 0) or bands (axis 1), wherever a gap runs right through."""
    groups: list[list[_Placed]] = []
    reach = 0
    for frame, blocks in sorted(placed, key=lambda item: item[0][axis]):
        if not groups or frame[axis] >= reach - _SAME_HEIGHT // 2:
            groups.append([])
            reach = frame[axis + 2]
        groups[-1].append((frame, blocks))
        reach = max(reach, frame[axis + 2])
    return groups
