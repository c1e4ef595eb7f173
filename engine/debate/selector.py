"""Who speaks next: a pure function of the transcript, so it costs no model call and survives a resume."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from engine.debate.assignments import assignments
from engine.debate.kind import Kind, Stage, Step
from engine.debate.stopping import contested, stalled, stop_reason
from engine.records.base import PERSON
from engine.records.transcript import State, Turn, fold


@dataclass(frozen=True)
class Floor:
    """The stage under way."""

    number: int
    state: State
    """The record as it stood when the stage began."""
    waiting: Stage
    """Empty when the debate is over."""


def floor(kind: Kind, turns: Sequence[Turn], *, interactive: bool = False) -> Floor:
    latest = turns[-1].stage if turns else 0
    if latest and turns[-1].speaker != PERSON:
        before = fold(turn for turn in turns if turn.stage < latest)
        if waiting := _unspoken(_next_stage(kind, before, interactive), turns):
            return Floor(latest, before, waiting)
    state = fold(turns)
    return Floor(latest + 1, state, _next_stage(kind, state, interactive))


def _next_stage(kind: Kind, state: State, interactive: bool) -> Stage:
    stages = (_unspoken(stage, state.turns) for stage in _agenda(kind, state, interactive))
    return next(filter(None, stages), [])


def _unspoken(stage: Stage, turns: Sequence[Turn]) -> Stage:
    spoken = {(turn.speaker, turn.action, turn.round) for turn in turns}
    return [step for step in stage if (step.speaker, step.action, step.round) not in spoken]


def _agenda(kind: Kind, state: State, interactive: bool) -> Iterator[Stage]:
    """The stages in order. Each is worked out only once all before it have been spoken."""
    inputs = kind.inputs
    if inputs.mode == "single":
        yield from kind.drafting(state)
        return
    if state.round == 0:
        yield from kind.drafting(state)
    elif not state.stop_reason:
        begun = any(turn.action == "answer" and turn.round == state.round for turn in state.turns)
        if begun or inputs.mode == "pipeline" or (contested(state) and not stalled(state)):
            yield from answering(kind, state, "answer")
        if interactive:
            yield [Step(PERSON, "steer", state.round)]
    reason = stop_reason(state, inputs)
    if reason is None:
        yield [Step("reviewer", "review", state.round + 1)]
    for stage in kind.closing(state):
        yield [replace(step, round=state.round, stop_reason=reason) for step in stage]


def answering(kind: Kind, state: State, action: str) -> Iterator[Stage]:
    """Give the floor to the authors who have something to answer (or, after the ruling, to `mend`)."""
    for wave in kind.waves:
        yield [Step(role, action, state.round) for role in wave if assignments(kind, state, role, action)]
    yield from kind.follow_up(state, action)
