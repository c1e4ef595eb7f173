"""When the rounds end. All of it is read off the transcript, none of it from prose."""

from engine.debate.gates import near_identical
from engine.records.base import PERSON, StopReason, reaches
from engine.records.inputs import Inputs
from engine.records.objection import Objection
from engine.records.transcript import State, fold

MOST_ROUNDS = 3


def last_action(objection: Objection) -> str | None:
    return objection.thread[-1].action if objection.thread else None


def awaits_answer(objection: Objection) -> bool:
    return objection.outcome == "open" and last_action(objection) in (None, "pressed")


def contested(state: State) -> list[Objection]:
    """The open objections that are worth a round: neither minor, nor conceded."""
    return [
        objection
        for objection in state.open_objections()
        if reaches(objection.severity, "major") and last_action(objection) != "conceded"
        if not _left_to_arbiter(objection)
    ]


def _left_to_arbiter(objection: Objection) -> bool:
    """A user's file does not change between rounds, so only a disputed blocker is worth another."""
    return objection.source is not None and objection.severity != "blocker" and bool(objection.thread)


def stalled(state: State) -> bool:
    if state.round < 2:
        return False
    earlier = fold(
        turn
        for turn in state.turns
        if turn.round < state.round and (turn.speaker != PERSON or turn.round < state.round - 1)
    )
    before, now = contested(earlier), contested(state)
    return all(any(_same_point(a, b) for b in before) for a in now) and all(
        any(_same_point(a, b) for b in now) for a in before
    )


def _same_point(first: Objection, second: Objection) -> bool:
    same_aim = (first.check, first.target) == (second.check, second.target)
    return same_aim or near_identical(first.problem, second.problem, 95)


def stop_reason(state: State, inputs: Inputs) -> StopReason | None:
    """Why the rounds are over, once the current one has been held; None if there is to be another."""
    if state.stop_reason or state.round == 0:
        return state.stop_reason
    if not contested(state):
        return "converged"
    if stalled(state):
        return "stalled"
    limit = 1 if inputs.mode == "pipeline" else min(inputs.rounds, MOST_ROUNDS)
    return "breaker" if state.round >= limit else None
