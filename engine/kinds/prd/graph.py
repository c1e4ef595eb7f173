"""Lay out a PRD's modules in rows, each above those that it depends on."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from statistics import fmean

from rich.cells import cell_len, chop_cells

from engine.kinds.prd.record import Module

_BOX_WIDTH, _BOX_HEIGHT = 164, 68
_GAP, _ROW_GAP, _LANE_WIDTH = 18, 46, 2
_PER_ROW = 4
_LINE_CELLS, _NAME_LINES = 19, 2


@dataclass(eq=False)
class Node:
    """A module's box, or with no module the lane that an arrow takes through a row."""

    module: Module | None = None
    below: list["Node"] = field(default_factory=list)
    x: float = 0
    """The centre."""
    y: float = 0
    """The top."""
    height: int = _BOX_HEIGHT

    @property
    def width(self) -> int:
        return _BOX_WIDTH if self.module else _LANE_WIDTH


@dataclass(frozen=True)
class Graph:
    width: float
    height: float
    boxes: list[Node]
    arrows: list[str]
    """SVG path data, from a module to its dependency."""


def module_graph(modules: Sequence[Module]) -> Graph:
    levels = _levels(modules)
    boxes = {module.id: Node(module) for module in modules}
    rows: list[list[Node]] = [[] for _ in range(max(levels.values()) + 1)]
    routes = []
    for module in modules:
        rows[levels[module.id]].append(boxes[module.id])
        for needed in dict.fromkeys(module.depends_on):
            if needed in levels and levels[needed] < levels[module.id]:
                route = [boxes[module.id]]
                for level in range(levels[module.id] - 1, levels[needed], -1):
                    rows[level].append(lane := Node())
                    route.append(lane)
                routes.append([*route, boxes[needed]])
    for route in routes:
        for upper, lower in pairwise(route):
            upper.below.append(lower)
    width = max(_span(row) for row in rows) + 2
    for level, row in enumerate(rows):
        # Sitting over the mean of what it points to keeps most arrows from crossing.
        row.sort(key=lambda node: fmean([lower.x for lower in node.below] or [width]))
        left = (width - _span(row)) / 2
        for node in row:
            node.x, node.y = left + node.width / 2, 1 + (len(rows) - 1 - level) * (_BOX_HEIGHT + _ROW_GAP)
            left += node.width + _GAP
    height = rows[0][0].y + _BOX_HEIGHT + 1
    return Graph(width, height, list(boxes.values()), [_path(route, routes) for route in routes])


def name_lines(name: str) -> list[str]:
    """SVG does not wrap text, so a name is broken to fit its box. The section below has it whole."""
    lines: list[str] = []
    for piece in (piece for word in name.split() for piece in chop_cells(word, _LINE_CELLS)):
        if lines and cell_len(f"{lines[-1]} {piece}") <= _LINE_CELLS:
            lines[-1] += f" {piece}"
        else:
            lines.append(piece)
    if len(lines) > _NAME_LINES:
        lines[_NAME_LINES - 1 :] = [f"{lines[_NAME_LINES - 1]}…"]
    return lines


def _levels(modules: Sequence[Module]) -> dict[str, int]:
    levels: dict[str, int] = {}
    waiting = {module.id: module for module in modules}
    while waiting:
        ready = [module for module in waiting.values() if not waiting.keys() & module.depends_on]
        # A draft that was flagged for a person may still hold a cycle. It is cut at its first module.
        for module in ready or [next(iter(waiting.values()))]:
            level = 1 + max((levels.get(needed, -1) for needed in module.depends_on), default=-1)
            while list(levels.values()).count(level) >= _PER_ROW:
                level += 1
            levels[module.id] = level
            del waiting[module.id]
    return levels


def _span(row: Sequence[Node]) -> int:
    return sum(node.width + _GAP for node in row) - _GAP


def _path(route: Sequence[Node], routes: Sequence[Sequence[Node]]) -> str:
    start, *lanes, end = route
    x, y = _port(start, route[1], start.below), start.y + _BOX_HEIGHT
    end_x = _port(end, route[-2], [other[-2] for other in routes if other[-1] is end])
    path = f"M{x:.0f} {y:.0f}"
    for to_x, to_y, drop in [*((lane.x, lane.y, _BOX_HEIGHT) for lane in lanes), (end_x, end.y - 9, 8)]:
        middle = (y + to_y) / 2
        path += f"C{x:.0f} {middle:.0f} {to_x:.0f} {middle:.0f} {to_x:.0f} {to_y:.0f}v{drop}"
        x, y = to_x, to_y + drop
    return path


def _port(box: Node, neighbour: Node, neighbours: Sequence[Node]) -> float:
    """Where an arrow meets a box: arrows are spread along its edge in the order that they come."""
    rank = sorted(neighbours, key=lambda node: node.x).index(neighbour) + 1
    return box.x + _BOX_WIDTH * (rank / (len(neighbours) + 1) - 0.5)
