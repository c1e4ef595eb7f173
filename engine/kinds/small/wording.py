"""The sentences in which code states a comparison. They are English, like the figures that it can read."""

from engine.kinds.small.figures import Figure


def compared(need: Figure, room: Figure, *, floor: bool) -> str:
    holds = need.value <= room.value
    if need.dimension in ("date", "clock"):
        sentence = f"{need.text} is {'not ' if need.value == room.value else ''}"
        sentence += f"{'before' if need.value < room.value else 'after'} the deadline of {room.text}."
    elif floor:
        sentence = f"{room.text} {'covers' if holds else 'falls short of'} the {need.text} needed."
    else:
        sentence = f"{need.text} {'is within' if holds else 'is over'} the limit of {room.text}."
    return sentence[0].upper() + sentence[1:]


def reversal(need: Figure, room: Figure, *, floor: bool) -> str:
    """What would turn the comparison round."""
    holds = need.value <= room.value
    own, bound = (room, need) if floor else (need, room)
    if need.dimension in ("date", "clock"):
        return f"{own.text} {'slips past' if holds else 'is brought forward to'} {bound.text}"
    subject = f"the figure for “{own.statement.cells[0][1]}”" if own.statement.cells else "the figure"
    beyond = ("less than " if floor else "more than ") if holds else ""
    return f"{subject} {'falls' if holds == floor else 'rises'} from {own.text} to {beyond}{bound.text}"
