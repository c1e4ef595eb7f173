"""A comparison, word by word. The marks are those of `git diff --word-diff`, so they need no colour."""

from collections.abc import Iterator

from rich.text import Text

from engine.records.objection import Patch
from engine.render.html.diffs import field_diffs
from engine.render.narration import counted
from engine.render.run_views.screen import BLANK, Line, heading, indented, styled
from engine.runs.diff import Diff, ObjectionChange
from engine.safe import one_line

_MARKS = {"same": ("", "", ""), "del": ("[-", "-]", "red"), "ins": ("{+", "+}", "green")}
_STYLES = {"new": "green", "removed": "red", "gone": "green", "revised": "yellow", "changed": "yellow"}


def diff_lines(diff: Diff) -> Iterator[Line]:
    is_own = diff.before == diff.after
    yield heading(f"Run {diff.after}: first draft -> result" if is_own else f"{diff.before} -> {diff.after}")
    yield from (Line(styled(warning, "yellow")) for warning in diff.warnings)
    for patch in filter(None, [diff.brief, diff.ruling, *diff.changes]):
        answers = diff.prompted_by.get(patch.element)
        word = _what_happened(patch)
        title = Text.assemble(styled(patch.element, "bold"), " ", (word, _STYLES[word]))
        yield from (BLANK, Line(title + styled(f" for {', '.join(answers)}" if answers else "", "dim")))
        yield from _fields(patch)
    if diff.objections:
        yield from (BLANK, heading("Objections"))
        for change in diff.objections:
            yield from _objection(change)
    yield from (BLANK, Line(Text(_tally(diff))))


def _what_happened(patch: Patch) -> str:
    return "new" if patch.before is None else "removed" if patch.after is None else "revised"


def _fields(patch: Patch) -> Iterator[Line]:
    for field in field_diffs(patch, lambda name: name.replace("_", " ")):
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


def _objection(change: ObjectionChange) -> Iterator[Line]:
    old, new = change.before, change.after
    item = new or old
    assert item is not None
    sides = [side for side in (old, new) if side]
    severity = " -> ".join(dict.fromkeys(side.severity for side in sides))
    outcome = " -> ".join(dict.fromkeys(side.outcome.replace("_", " ") for side in sides))
    where = f"{item.source}:{item.line}" if item.line else item.source or item.target
    word = Text(change.change.ljust(8), _STYLES[change.change])
    yield from indented(
        word + styled(one_line(f"{item.id} {where} {item.check} ({severity}, {outcome})")), 2, 8
    )
    reason = item.reason if change.change == "changed" else ""
    for detail in filter(None, [item.problem, reason]):
        yield from indented(styled(one_line(detail), "dim"), 10)


def _tally(diff: Diff) -> str:
    if not (diff.brief or diff.ruling or diff.changes or diff.objections):
        return "No differences."
    words = [_what_happened(patch) for patch in diff.changes]
    parts = [f"{words.count(word)} {word}" for word in ("revised", "new", "removed") if word in words]
    parts += [f"{diff.unchanged} unchanged"] * bool(diff.unchanged)
    differing = [f"{counted(len(diff.objections), 'difference')} in objections"] * bool(diff.objections)
    return "; ".join([", ".join(parts)] * bool(parts) + differing) + "."
