"""A result on standard output: wrapped and coloured on a terminal, plain unwrapped text in a pipe."""

import re
import sys
from collections.abc import Iterator

from rich import box
from rich.cells import cell_len
from rich.console import Console, Group, RenderableType
from rich.padding import Padding
from rich.table import Table as Grid
from rich.text import Text

from engine.render.labels import WIDE
from engine.render.layout.base import AnyLayout
from engine.render.outline import (
    Block,
    Code,
    Diagram,
    Heading,
    Item,
    Line,
    Paragraph,
    Quote,
    Table,
    Tone,
    Unwrapped,
    line,
    muted,
    plain,
)

_COLOURS: dict[Tone | None, str] = {
    "muted": "dim",
    "good": "green",
    "warning": "yellow",
    "bad": "red",
    None: "",
}
_WORD = re.compile(rf"[（“\[]?(?:{WIDE}|(?:(?!{WIDE})\S)+)[，。；：、？！）”\]]*\s*")
_WIDEST = 110
_NARROWEST_COLUMN = 12


def print_layout(layout: AnyLayout) -> None:
    on_terminal = sys.stdout.isatty()
    blocks = [*layout.trial(), *layout.screen(on_terminal)]
    if on_terminal:
        _print_styled(blocks, layout.t.colon)
        return
    rows = _plain_rows(blocks, layout.t.colon)
    # A pipe on Windows is often not UTF-8, and a result must not be lost to one character.
    encoding = sys.stdout.encoding or "utf-8"
    sys.stdout.write("\n".join([*rows, ""]).encode(encoding, "backslashreplace").decode(encoding))


def _spaced(blocks: list[Block]) -> Iterator[Block | None]:
    """The blocks, with None for each blank line. Lists sit close under what introduces them."""
    for index, block in enumerate(blocks):
        previous = blocks[index - 1]
        under_heading = (
            isinstance(previous, Heading) and previous.level > 1 and not isinstance(block, Heading)
        )
        close = isinstance(block, Item) or (isinstance(block, Quote) and block.depth > 0)
        if index and not (close or under_heading):
            yield None
        yield block.table if isinstance(block, Diagram) else block


def _marker(block: Paragraph | Item | Quote, bullet: str) -> str:
    indent = "  " * block.depth
    if isinstance(block, Item):
        return indent + (f"{bullet} " if block.number is None else f"{block.number}. ")
    return indent + "  " * (isinstance(block, Quote) and block.depth > 0)


def _plain_rows(blocks: list[Block], colon: str) -> Iterator[str]:
    for block in _spaced(blocks):
        match block:
            case None:
                yield ""
            case Heading():
                yield plain(block.line)
                if block.level < 3:
                    yield "=-"[block.level - 1] * min(len(plain(block.line)), 78)
            case Paragraph() | Item() | Quote():
                marker = _marker(block, "-")
                yield marker + plain(block.line).strip().replace("\n", "\n" + " " * len(marker))
            case Code():
                yield from (f"    {row}".rstrip() for row in block.text.split("\n"))
            case Table():
                yield from _plain_rows(_as_list(block, colon), colon)


def _as_list(table: Table, colon: str) -> list[Block]:
    """A table that has no room, or no known width, to be drawn in."""
    header, *rows = table.rows
    blocks: list[Block] = []
    for first, *cells in rows or [header]:
        blocks.append(Item(first))
        named = zip(header[1:], cells, strict=True)
        blocks += [Item(line(muted(name, colon), cell), depth=1) for name, cell in named if cell]
    return blocks


def _print_styled(blocks: list[Block], colon: str) -> None:
    console = Console(highlight=False, markup=False, emoji=False)
    width = min(console.width, _WIDEST)
    with console:
        for block in _spaced(blocks):
            if isinstance(block, Unwrapped):
                console.print(_text(block.line), soft_wrap=True)
            else:
                console.print(_drawn(block, width, colon), width=width)


def _drawn(block: Block | None, width: int, colon: str) -> RenderableType:
    match block:
        case Heading():
            return _text(block.line, "bold underline" if block.level < 3 else "bold")
        case Paragraph() | Item() | Quote():
            marker = _marker(block, "•–"[block.depth % 2])
            rows = _wrapped(_text(block.line), width - len(marker))
            return Text.assemble((marker, "dim"), Text("\n" + " " * len(marker)).join(rows), overflow="fold")
        case Code():
            return Padding(Text(block.text, "cyan", overflow="fold"), (0, 0, 0, 4), expand=False)
        case Table() if len(block.rows[0]) * _NARROWEST_COLUMN > width:
            return Group(*(_drawn(item, width, colon) for item in _as_list(block, colon)))
        case Table():
            grid = Grid(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
            for name in block.rows[0]:
                grid.add_column(_text(name), overflow="fold")
            for row in block.rows[1:]:
                grid.add_row(*map(_text, row))
            return grid
    return ""


def _wrapped(text: Text, width: int) -> Iterator[Text]:
    """Rich breaks lines only at spaces, which leaves Chinese with lines that are mostly empty."""
    for paragraph in text.split():
        breaks, used = [], 0
        for word in _WORD.finditer(paragraph.plain):
            if used and used + cell_len(word[0].rstrip()) > width:
                breaks.append(word.start())
                used = 0
            used += cell_len(word[0])
        for row in paragraph.divide(breaks):
            row.rstrip()
            yield row


def _text(spans: Line, style: str = "") -> Text:
    text = Text(style=style, overflow="fold")
    for span in spans:
        looks = ["bold" * span.bold, "italic" * span.italic, "cyan" * span.code, _COLOURS[span.tone]]
        text.append(span.text, " ".join(filter(None, looks)))
    return text
