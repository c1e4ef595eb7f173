"""The paragraphs and tables of a chart page, on a terminal."""

from collections.abc import Sequence

from rich.console import Console
from rich.table import Table as TerminalTable
from rich.text import Text

from engine.render.html.charts import Block, Paragraph, Table
from engine.safe import one_line


def report_console() -> Console:
    console = Console(markup=False, highlight=False, emoji=False)
    if not console.is_terminal:
        console.width = max(console.width, 120)
    return console


def print_blocks(console: Console, blocks: Sequence[Block]) -> None:
    for block in blocks:
        if isinstance(block, Paragraph):
            console.print(one_line(block.text), style="bold" if block.lead else None, soft_wrap=True)
        elif isinstance(block, Table):
            table = TerminalTable(box=None, pad_edge=False)
            for index, column in enumerate(block.columns):
                table.add_column(
                    Text(one_line(column)), justify="right" if index else "left", overflow="fold"
                )
            for row in block.rows:
                table.add_row(*(Text(one_line(cell)) for cell in row))
            console.print(f"\n{one_line(block.title)}", style="bold")
            console.print(table)
            console.print()
