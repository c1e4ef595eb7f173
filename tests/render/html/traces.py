"""A trace that could have led to one of the sample results."""

from datetime import timedelta

from engine.records.events import Event, Spoke, Started
from engine.records.transcript import Turn


def timed(start, *contents):
    """Events from (seconds since `start`, content) pairs. A turn stands for its `Spoke`."""
    return [
        Event(
            sender="code",
            receiver="writer",
            content=Spoke(turn=content) if isinstance(content, Turn) else content,
            timestamp=start + timedelta(seconds=seconds),
        )
        for seconds, content in contents
    ]


def events_of(result):
    moves = [move for objection in result.objections for move in objection.thread]
    raised = [objection.model_copy(update={"thread": []}) for objection in result.objections]

    def moves_by(role):
        return [move for move in moves if move.by == role]

    turns = [
        Turn(speaker="researcher", action="research", facts=result.facts),
        Turn(speaker="reviewer", action="review", round=1, objections=raised),
        Turn(speaker="writer", action="answer", round=1, moves=moves_by("writer")),
        Turn(speaker="reviewer", action="review", round=2, moves=moves_by("reviewer")),
        Turn(speaker="arbiter", action="rule", round=2, moves=moves_by("arbiter"), stop_reason="converged"),
    ]
    spoken = [(15 * stage, turn.model_copy(update={"stage": stage})) for stage, turn in enumerate(turns, 1)]
    return timed(result.created_at, (0, Started()), *spoken)
