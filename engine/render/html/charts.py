"""A page of paragraphs, tables and grouped bars, for `checklist eval` and `compare`."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from engine.render.html.shell import render
from engine.render.labels import Labels


@dataclass(frozen=True)
class Paragraph:
    text: str
    lead: bool = False
    """Set on the page's conclusion, which is printed larger."""


@dataclass(frozen=True)
class Table:
    title: str
    columns: Sequence[str]
    rows: Sequence[Sequence[str]]
    """The first cell names the row."""

    def numeric_columns(self) -> set[int]:
        """The columns that hold figures and no prose, and so are aligned on the right."""
        return {
            column
            for column in range(1, len(self.columns))
            if _are_figures([str(row[column]) for row in self.rows if column < len(row)])
        }


def _are_figures(cells: Sequence[str]) -> bool:
    figures = sum(cell.lstrip("$+-−")[:1].isdigit() for cell in cells)
    return figures * 2 >= len(cells) and all(len(cell) <= 16 for cell in cells)


@dataclass(frozen=True)
class BarChart:
    """One group of bars for each label in `groups`, and in each group one bar for each series."""

    title: str
    groups: Sequence[str]
    series: Mapping[str, Sequence[float | None]]
    """By series name, one value for each group; None where it is unknown."""
    value_format: str = "{:,.10g}"
    """How a value is printed, such as `{:.0%}`."""
    maximum: float | None = None
    """The value of a full bar. By default, the largest value."""
    scale_each_group: bool = False
    """For groups in different units: each group's largest value is its full bar."""

    def bars(self, group: int) -> list[tuple[str, float | None, float]]:
        """Each series' name, its value, and the bar's length as a percentage."""
        values = {name: row[group] for name, row in self.series.items()}
        peers = values.values() if self.scale_each_group else [v for row in self.series.values() for v in row]
        full = self.maximum or max((value or 0 for value in peers), default=0)
        return [
            (name, value, round(100 * min(value / full, 1), 2) if value and value > 0 and full > 0 else 0)
            for name, value in values.items()
        ]


Block = Paragraph | Table | BarChart


def chart_page(title: str, lang: str, blocks: Sequence[Block]) -> str:
    kinds = [(type(block).__name__, block) for block in blocks]
    return render("charts.html", Labels(lang), ["charts"], title=title, blocks=kinds)
