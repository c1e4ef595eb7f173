"""The JSON of format 1, with today's fields."""

from typing import Any

from engine.records.inputs import RUN_FORMAT

Json = dict[str, Any]

_NAMED_FIELDS = ("ruling", "closing")
"""The notes that held several fields. Any other was one value."""


def upgrade_inputs(fields: Json) -> Json:
    match fields:
        case {"opening": list(turns)}:
            return fields | {"format_version": RUN_FORMAT, "opening": [_turn(turn) for turn in turns]}
    return fields


def upgrade_event(fields: Json) -> Json:
    """A resume appends today's events to an old trace. Those pass unchanged."""
    match fields:
        case {"content": {"type": "started", **rest}}:
            return fields | {"content": {"type": "started", "format_version": 1, **rest}}
        case {"content": {"type": "turn", "turn": turn}}:
            return fields | {"content": {"type": "turn", "turn": _turn(turn)}}
    return fields


def _turn(turn: Json) -> Json:
    match turn:
        case {"notes": dict(notes), "action": str(action)}:
            plain = "write" if action == "write_added" else action.removesuffix("_again")
            entries = [
                {"type": name, **(note if name in _NAMED_FIELDS else {name: note})}
                for name, note in notes.items()
                if note is not None
            ]
            return turn | {"action": plain, "repeat": int(plain != action), "entries": entries}
    return turn
