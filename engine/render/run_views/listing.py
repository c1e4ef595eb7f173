"""The list of runs."""

from collections.abc import Iterator, Sequence
from datetime import datetime

from rich.text import Text

from engine.render.run_views.screen import Line, columns, styled
from engine.render.run_words import RunWords
from engine.runs.listing import ListedRun, by_lineage
from engine.safe import one_line

_STYLES = {"complete": "green", "incomplete": "yellow", "running": "cyan", "unreadable": "red"}
_DEEPEST = 4
_LONGEST_SUBJECT = 200


def listing_lines(t: RunWords, entries: Sequence[ListedRun]) -> Iterator[Line]:
    names = (
        t.gettext("RUN"),
        t.gettext("STARTED"),
        t.gettext("KIND"),
        t.gettext("STATUS"),
        t.gettext("SUBJECT"),
    )
    header = [Text(name, "bold") for name in names]
    parents = {entry.run_id: entry for entry in entries}
    rows = [
        [
            styled(f"{' ' * (min(depth, _DEEPEST) - 1)}{'+ ' if depth else ''}{one_line(entry.run_id)}"),
            Text(_when(t, entry.created_at), "dim"),
            styled(one_line(entry.kind or "")),
            Text(t(entry.status), _STYLES[entry.status]),
            styled(
                one_line(_subject(entry, parents[entry.parent_run_id or ""] if depth else None))[
                    :_LONGEST_SUBJECT
                ]
            ),
        ]
        for depth, entry in by_lineage(entries)
    ]
    return columns([header, *rows])


def _when(t: RunWords, moment: datetime | None) -> str:
    if moment is None:
        return ""
    local = moment.astimezone()
    this_year = local.year == datetime.now().year
    return t.gettext("{when:%b %d %H:%M}", when=local) if this_year else f"{local:%Y-%m-%d}"


def _subject(entry: ListedRun, parent: ListedRun | None) -> str:
    """Under its parent, a run is known by what it changed."""
    if parent and entry.change and entry.change != parent.change:
        return entry.change
    return entry.subject or entry.error or ""
