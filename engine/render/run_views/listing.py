"""The list of runs."""

from collections.abc import Iterator, Sequence
from datetime import datetime

from rich.text import Text

from engine.render.run_views.screen import Line, columns, styled
from engine.runs.listing import Entry, by_lineage
from engine.safe import one_line

_STYLES = {"complete": "green", "incomplete": "yellow", "running": "cyan", "unreadable": "red"}
_DEEPEST = 4
_LONGEST_SUBJECT = 200


def listing_lines(entries: Sequence[Entry]) -> Iterator[Line]:
    header = [Text(name, "bold") for name in ("RUN", "STARTED", "KIND", "STATUS", "SUBJECT")]
    parents = {entry.run_id: entry for entry in entries}
    rows = [
        [
            styled(f"{' ' * (min(depth, _DEEPEST) - 1)}{'+ ' if depth else ''}{one_line(entry.run_id)}"),
            Text(_when(entry.created_at), "dim"),
            styled(one_line(entry.kind or "")),
            Text(entry.status, _STYLES[entry.status]),
            styled(
                one_line(_subject(entry, parents[entry.parent_run_id or ""] if depth else None))[
                    :_LONGEST_SUBJECT
                ]
            ),
        ]
        for depth, entry in by_lineage(entries)
    ]
    return columns([header, *rows])


def _when(moment: datetime | None) -> str:
    if moment is None:
        return ""
    local = moment.astimezone()
    return f"{local:%b %d %H:%M}" if local.year == datetime.now().year else f"{local:%Y-%m-%d}"


def _subject(entry: Entry, parent: Entry | None) -> str:
    """Under its parent, a run is known by what it changed."""
    if parent and entry.change and entry.change != parent.change:
        return entry.change
    return entry.subject or entry.error or ""
