"""A comparison, word by word. The marks are those of `git diff --word-diff`, so they need no colour."""

from collections.abc import Iterator

from rich.cells import set_cell_size
from rich.text import Text

from engine.records.objection import Patch
from engine.render.html.diffs import field_diffs
from engine.render.labels import Labels
from engine.render.run_views.screen import BLANK, Line, heading, indented, styled
from engine.render.run_words import RunWords
from engine.runs.diff import Diff, ObjectionChange
from engine.safe import one_line

_MARKS = {"same": ("", "", ""), "del": ("[-", "-]", "red"), "ins": ("{+", "+}", "green")}
_STYLES = {"new": "green", "removed": "red", "gone": "green", "revised": "yellow", "changed": "yellow"}


def diff_lines(t: RunWords, diff: Diff, fields: Labels) -> Iterator[Line]:
    """`fields` names the fields of the runs' kind."""
    own = t.gettext("Run {run}: first draft -> result", run=diff.after)
    yield heading(own if diff.before == diff.after else f"{diff.before} -> {diff.after}")
    yield from (Line(styled(warning, "yellow")) for warning in diff.warnings)
    for patch in filter(None, [diff.brief, diff.ruling, *diff.changes]):
        answers = diff.prompted_by.get(patch.element)
        word = _what_happened(patch)
        title = Text.assemble(styled(patch.element, "bold"), " ", (t(word), _STYLES[word]))
        if answers:
            title += styled(" " + t.gettext("for {objections}", objections=", ".join(answers)), "dim")
        yield from (BLANK, Line(title), *_fields(patch, fields))
    if diff.objections:
        yield from (BLANK, heading(t("objections")))
        for change in diff.objections:
            yield from _objection(t, change)
    yield from (BLANK, Line(Text(_tally(t, diff))))


def _what_happened(patch: Patch) -> str:
    return "new" if patch.before is None else "removed" if patch.after is None else "revised"


def _fields(patch: Patch, fields: Labels) -> Iterator[Line]:
    for field in field_diffs(patch, lambda name: fields(name).lower()):
        text = Text()
        for kind, words in field.spans:
            opening, closing, style = _MARKS[kind]
            # Marks close on their own line, so that each line can be read, or searched, alone.
            rows = (f"{opening}{row}{closing}" if row else "" for row in words.split("\n"))
            text += styled("\n".join(rows), style)
        name = styled(f"{field.name}:", "dim")
        if "\n" in text.plain:
            yield from indented(name, 2)
            yield from indented(text, 4, hang=2)
        else:
            yield from indented(Text.assemble(name, " ", text), 2, hang=2)


def _objection(t: RunWords, change: ObjectionChange) -> Iterator[Line]:
    old, new = change.before, change.after
    item = new or old
    assert item is not None
    sides = [side for side in (old, new) if side]
    severity = " -> ".join(dict.fromkeys(t(side.severity) for side in sides))
    outcome = " -> ".join(dict.fromkeys(t(side.outcome) for side in sides))
    where = f"{item.source}:{item.line}" if item.line else item.source or item.target
    word = Text(set_cell_size(t(change.change), 8), _STYLES[change.change])
    yield from indented(
        word + styled(one_line(f"{item.id} {where} {item.check}{t.aside(severity + t.comma + outcome)}")),
        2,
        8,
    )
    reason = item.reason if change.change == "changed" else ""
    for detail in filter(None, [item.problem, reason]):
        yield from indented(styled(one_line(detail), "dim"), 10)


def _tally(t: RunWords, diff: Diff) -> str:
    if not (diff.brief or diff.ruling or diff.changes or diff.objections):
        return t.gettext("No differences.")
    words = sorted(map(_what_happened, diff.changes), key=["revised", "new", "removed"].index)
    parts = [t.tally(words + ["unchanged"] * diff.unchanged)]
    if count := len(diff.objections):
        parts.append(
            t.ngettext("{count:,} difference in objections", "{count:,} differences in objections", count)
        )
    return t.sentence(t.semicolon.join(filter(None, parts)))
