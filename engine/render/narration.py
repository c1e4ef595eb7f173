"""The events of a run in words, for the live view and the trace alike."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import PurePath
from typing import Any

from rich.cells import cell_len
from rich.text import Text

from engine.records.base import CODE, PERSON
from engine.records.entries import as_notes
from engine.records.events import Fault, Lookup, Rejection, Restarted, Started, Stopped
from engine.records.objection import Move, Objection
from engine.records.transcript import CARRY, INHERIT, Turn
from engine.render.run_words import RunWords
from engine.safe import one_line

_STYLES = {
    "blocker": "bold red",
    "major": "yellow",
    "minor": "dim",
    "upheld": "red",
    "accepted_risk": "yellow",
    "fixed": "green",
    "pressed": "yellow",
}
_MOST_IDS = 6
_SHORTEST_LINE = 20


@dataclass(frozen=True)
class Remark:
    """An objection, or something said about one."""

    head: Text
    body: str
    by_rule: bool = False


def clock(seconds: float) -> str:
    minutes, second = divmod(int(seconds), 60)
    return f"{minutes}:{second:02}"


def _listed(t: RunWords, ids: list[str]) -> str:
    if len(ids) <= _MOST_IDS + 1:
        return ", ".join(ids)
    return t.gettext("{ids} and {count} more", ids=", ".join(ids[:_MOST_IDS]), count=len(ids) - _MOST_IDS)


def turn_summary(t: RunWords, turn: Turn) -> str:
    """What a turn did, such as "raised 2 objections; 1 fixed"."""
    if turn.action == INHERIT:
        elements, facts = t.elements(len(turn.elements)), t.facts(len(turn.facts))
        return t.gettext("carried over {elements} and {facts}", elements=elements, facts=facts)
    if turn.action == CARRY:
        count = len(turn.objections)
        return t.ngettext("carried over {count:,} finding", "carried over {count:,} findings", count)
    notes = as_notes(turn.entries)
    if deeds := list(_deeds(t, turn, notes.get("ruling"))):
        return one_line(t.semicolon.join(deeds))
    if recorded := [t.entry(tag) for tag, note in notes.items() if note]:
        return one_line(t.gettext("recorded {what}", what=t.comma.join(recorded)))
    return t.gettext("nothing left to rule on") if turn.action == "rule" else t.gettext("no change")


def _deeds(t: RunWords, turn: Turn, ruling: dict[str, Any] | None) -> Iterator[str]:
    if turn.sources:
        yield t.ngettext("added {count:,} source", "added {count:,} sources", len(turn.sources))
    if turn.moves:
        yield t.tally(map(_word, turn.moves))
    if turn.elements and not turn.moves:
        yield t.gettext("wrote {ids}", ids=_listed(t, [element.id for element in turn.elements]))
    if turn.dropped and not turn.moves:
        yield t.gettext("dropped {ids}", ids=_listed(t, turn.dropped))
    if turn.objections:
        yield t.ngettext("raised {count:,} objection", "raised {count:,} objections", len(turn.objections))
    elif turn.action.startswith("review"):
        yield t.gettext("no new objection")
    if ruling and {"choice", "verdict", "confidence"} <= ruling.keys():
        choice, level = ruling["choice"], t(ruling["confidence"])
        outcome = t.gettext('chose "{choice}"', choice=choice) if choice else t(ruling["verdict"])
        yield t.gettext("{outcome}, with {level} confidence", outcome=outcome, level=level)
    if turn.facts:
        yield t.ngettext("quoted {count:,} passage", "quoted {count:,} passages", len(turn.facts))


def turn_remarks(t: RunWords, turn: Turn) -> list[Remark]:
    """What was said about earlier objections, then the new ones, then what was said about those."""
    if turn.action in (INHERIT, CARRY):
        return []
    new = {objection.id for objection in turn.objections}
    return [
        *(_answered(t, move) for move in turn.moves if move.objection not in new),
        *(_raised(t, objection) for objection in turn.objections),
        *(_answered(t, move) for move in turn.moves if move.objection in new),
    ]


def _raised(t: RunWords, objection: Objection) -> Remark:
    # A person's objection is a request: what matters is what it asks for.
    text = (objection.raised_by == PERSON and objection.suggestion) or objection.problem
    where = (
        f"{PurePath(objection.source).name}:{objection.line}" if objection.source and objection.line else ""
    )
    head = _head(
        t, objection.id, objection.severity, t.gettext("on {target}", target=where or objection.target)
    )
    return Remark(head, one_line(text), objection.raised_by == CODE)


def _answered(t: RunWords, move: Move) -> Remark:
    patched = _listed(t, list(dict.fromkeys(patch.element for patch in move.patches)))
    return Remark(_head(t, move.objection, _word(move), patched), one_line(move.text), move.by == CODE)


def _word(move: Move) -> str:
    return "reopened" if move.outcome == "open" else move.outcome or move.action


def _head(t: RunWords, objection_id: str, word: str, rest: str) -> Text:
    styled = (t(word), _STYLES.get(word, "cyan"))
    return Text.assemble(
        (one_line(objection_id), "bold"), " ", styled, f" {one_line(rest)}".rstrip(), t.colon
    )


def incident(t: RunWords, content: Started | Restarted | Fault | Rejection | Lookup | Stopped) -> str:
    """An event that is neither a turn nor a call."""
    match content:
        case Started():
            return t.pgettext("run", "resumed") if content.resumed else t.pgettext("run", "started")
        case Restarted():
            return t.gettext("the debate starts again from the frozen inputs")
        case Fault():
            return one_line(t.gettext("{task} call failed: {cause}", task=content.task, cause=content.cause))
        case Rejection():
            cause = " ".join(content.problems)
            return one_line(t.gettext("{task} reply rejected: {cause}", task=content.task, cause=cause))
        case Lookup():
            brought = content.note or " ".join(content.facts[:12]) + " …" * (len(content.facts) > 12)
            said = t.gettext(
                "{tool} lookup {asked}, {count} found",
                tool=content.tool,
                asked=content.asked,
                count=len(content.facts),
            )
            return one_line(said + (t.colon + brought if brought else ""))
        case Stopped():
            cause = t.colon + content.error if content.error else ""
            return one_line(t(content.status) + t.aside(t(content.stop_reason)) + cause)


def hanging(line: Text, indent: int, width: int, most_lines: int | None = None) -> Text:
    """Wrap `line` with a hanging indent. Rich wraps only at spaces, which Chinese does not have."""
    rows: list[Text] = []
    while line.plain:
        room = max(width - (indent if rows else 0), _SHORTEST_LINE)
        if len(rows) + 1 == most_lines or cell_len(line.plain[: room + 1]) <= room:
            line = line.copy()
            line.truncate(room, overflow="ellipsis")
            rows.append(line)
            break
        end = _line_end(line.plain, room, indent if not rows else 0)
        rows.append(line[:end])
        line = line[end + (line.plain[end] == " ") :]
    return Text("\n" + " " * indent).join(rows)


def _line_end(text: str, room: int, earliest: int) -> int:
    fits = next(end for end in range(min(room, len(text) - 1), 0, -1) if cell_len(text[:end]) <= room)
    for end in range(fits, earliest, -1):
        if text[end] == " " or (cell_len(text[end]) == 2 and text[end] not in "，。、；：！？）”"):
            return end
    return fits
