"""Lines for standard output: fitted and coloured on a terminal, whole and plain in a pipe."""

import sys
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from rich.cells import cell_len
from rich.console import Console
from rich.text import Text

from engine.render.narration import hanging
from engine.safe import strip_controls


@dataclass(frozen=True)
class Line:
    text: Text
    indent: int = 0
    """Of the rows that a terminal wraps it into."""
    most_rows: int | None = None


BLANK = Line(Text())


def styled(text: str, style: str = "") -> Text:
    return Text(strip_controls(text).expandtabs(4), style)


def heading(text: str) -> Line:
    return Line(styled(text, "bold"))


def indented(text: Text, depth: int, hang: int = 0) -> Iterator[Line]:
    for row in text.split(allow_blank=True):
        yield Line(Text.assemble(" " * depth, row), depth + hang)


def columns(rows: Sequence[Sequence[Text]], *, right_from: int | None = None) -> Iterator[Line]:
    """Aligned cells. Those from column `right_from` on are numbers, and align to the right."""
    widths = [max(cell_len(cell.plain) for cell in column) for column in zip(*rows, strict=True)]
    for row in rows:
        text = Text()
        for at, (cell, width) in enumerate(zip(row, widths, strict=True)):
            gap = " " * (width - cell_len(cell.plain))
            to_right = right_from is not None and at >= right_from
            text += Text.assemble(gap, cell, "  ") if to_right else Text.assemble(cell, gap, "  ")
        text.rstrip()
        yield Line(text, most_rows=1)


def show(lines: Iterable[Line]) -> None:
    if not sys.stdout.isatty():
        encoding = sys.stdout.encoding or "utf-8"
        text = "".join(f"{line.text.plain.rstrip()}\n" for line in lines)
        sys.stdout.write(text.encode(encoding, "backslashreplace").decode(encoding))
        return
    console = Console(soft_wrap=True)
    width = console.width
    console.print(Text("\n").join(hanging(line.text, line.indent, width, line.most_rows) for line in lines))
