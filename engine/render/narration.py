"""The events of a run in words, for the live view and the trace alike."""

from collections import Counter
from dataclasses import dataclass
from pathlib import PurePath
from typing import Any

from rich.cells import cell_len
from rich.text import Text

from engine.records.base import CODE, PERSON
from engine.records.events import Fault, Rejection, Restarted, Started, Stopped
from engine.records.objection import Move, Objection
from engine.records.transcript import Turn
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
_NOTES = {
    "closing": "the dissent, risks and conditions",
    "missing": "what is missing",
    "requested": "a request",
}
_MOST_IDS = 6
_SHORTEST_LINE = 20


@dataclass(frozen=True)
class Remark:
    """An objection, or something said about one."""

    head: Text
    body: str
    by_rule: bool = False


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def clock(seconds: float) -> str:
    minutes, second = divmod(int(seconds), 60)
    return f"{minutes}:{second:02}"


def listed(ids: list[str]) -> str:
    more = f" and {len(ids) - _MOST_IDS} more" if len(ids) > _MOST_IDS + 1 else ""
    return ", ".join(ids[:_MOST_IDS] if more else ids) + more


def turn_summary(turn: Turn) -> str:
    """What a turn did, such as "raised 2 objections; 1 fixed"."""
    if turn.action == "inherit":
        return f"carried over {counted(len(turn.elements), 'element')} and {counted(len(turn.facts), 'fact')}"
    moves = Counter(_word(move).replace("_", " ") for move in turn.moves)
    parts = [
        turn.sources and f"added {counted(len(turn.sources), 'source')}",
        turn.elements and not turn.moves and f"wrote {listed([element.id for element in turn.elements])}",
        turn.dropped and not turn.moves and f"dropped {listed(turn.dropped)}",
        moves and ", ".join(f"{number} {word}" for word, number in moves.items()),
        turn.objections and f"raised {counted(len(turn.objections), 'objection')}",
        turn.action.startswith("review") and not turn.objections and "no new objection",
        "ruling" in turn.notes and _ruling(turn.notes["ruling"]),
        turn.facts and f"quoted {counted(len(turn.facts), 'passage')}",
    ]
    notes = ", ".join(name for name, note in turn.notes.items() if note)
    said = "; ".join(part for part in parts if isinstance(part, str))
    idle = "nothing left to rule on" if turn.action == "rule" else "no change"
    return one_line(said or (f"recorded {_NOTES.get(notes, notes)}" if notes else idle))


def _ruling(ruling: dict[str, Any]) -> str:
    outcome = f'chose "{ruling["choice"]}"' if ruling["choice"] else ruling["verdict"].replace("_", " ")
    return f"{outcome}, with {ruling['confidence']} confidence"


def turn_remarks(turn: Turn) -> list[Remark]:
    """What was said about earlier objections, then the new ones, then what was said about those."""
    if turn.action == "inherit":
        return []
    new = {objection.id for objection in turn.objections}
    return [
        *(_answered(move) for move in turn.moves if move.objection not in new),
        *map(_raised, turn.objections),
        *(_answered(move) for move in turn.moves if move.objection in new),
    ]


def _raised(objection: Objection) -> Remark:
    # A person's objection is a request: what matters is what it asks for.
    text = (objection.raised_by == PERSON and objection.suggestion) or objection.problem
    where = (
        f"{PurePath(objection.source).name}:{objection.line}" if objection.source and objection.line else ""
    )
    head = _head(objection.id, objection.severity, f"on {where or objection.target}")
    return Remark(head, one_line(text), objection.raised_by == CODE)


def _answered(move: Move) -> Remark:
    patched = listed(list(dict.fromkeys(patch.element for patch in move.patches)))
    return Remark(_head(move.objection, _word(move), patched), one_line(move.text), move.by == CODE)


def _word(move: Move) -> str:
    return "reopened" if move.outcome == "open" else move.outcome or move.action


def _head(objection_id: str, word: str, rest: str = "") -> Text:
    styled = (word.replace("_", " "), _STYLES.get(word, "cyan"))
    return Text.assemble((one_line(objection_id), "bold"), " ", styled, f" {one_line(rest)}".rstrip(), ": ")


def incident(content: Started | Restarted | Fault | Rejection | Stopped) -> str:
    """An event that is neither a turn nor a call."""
    match content:
        case Started():
            return "resumed" if content.resumed else "started"
        case Restarted():
            return "the debate starts again from the frozen inputs"
        case Fault():
            return one_line(f"{content.task} call failed: {content.cause}")
        case Rejection():
            return one_line(f"{content.task} reply rejected: {' '.join(content.problems)}")
        case Stopped():
            cause = f": {content.error}" if content.error else ""
            return one_line(f"{content.status} ({content.stop_reason.replace('_', ' ')}){cause}")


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
