"""Who speaks next: a pure function of the turns so far, so it costs no model call and survives a resume."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from engine.debate.answer import ANSWER, assignments_for
from engine.debate.context import Action, Stage, Step
from engine.debate.review import REVIEW
from engine.debate.stopping import contested, stalled, stop_reason
from engine.debate.subject import Subject
from engine.records.base import PERSON
from engine.records.transcript import State, Turn, fold


class Agenda(Subject, ABC):
    """A subject with the steps before and after its rounds. Steps that have been taken are skipped."""

    @abstractmethod
    def drafting(self, state: State) -> Iterator[Stage]:
        """The stages before the first round; in single mode, all stages."""

    @abstractmethod
    def closing(self, state: State) -> Iterator[Stage]:
        """The stages after the last round, which end with the arbiter."""

    def follow_up(self, state: State, action: Action) -> Iterator[Stage]:
        """Stages that complete the draft after `action`, such as writing a module that it added."""
        yield from ()

    def answering(self, state: State, action: Action = ANSWER) -> Iterator[Stage]:
        """The authors who have something to answer (or, after the ruling, to mend)."""
        for wave in self.waves:
            yield [
                Step(role, action, state.round) for role in wave if assignments_for(self, state, role, action)
            ]
        yield from self.follow_up(state, action)


@dataclass(frozen=True)
class NextSteps:
    """The stage under way."""

    stage: int
    state: State
    """The record as it stood when the stage began."""
    waiting: Stage
    """Empty when the debate is over."""


def next_steps(agenda: Agenda, turns: Sequence[Turn], steer: Action | None = None) -> NextSteps:
    """`steer` is a person's turn after each round."""
    latest = turns[-1].stage if turns else 0
    if latest and turns[-1].speaker != PERSON:
        before = fold(turn for turn in turns if turn.stage < latest)
        if waiting := _not_taken(_next_stage(agenda, before, steer), turns):
            return NextSteps(latest, before, waiting)
    state = fold(turns)
    return NextSteps(latest + 1, state, _next_stage(agenda, state, steer))


def _next_stage(agenda: Agenda, state: State, steer: Action | None) -> Stage:
    return next(filter(None, (_not_taken(stage, state.turns) for stage in _stages(agenda, state, steer))), [])


def _not_taken(stage: Stage, turns: Sequence[Turn]) -> Stage:
    return [step for step in stage if not any(map(step.made, turns))]


def _stages(agenda: Agenda, state: State, steer: Action | None) -> Iterator[Stage]:
    """The stages in order. Each is worked out only once all before it have been spoken."""
    inputs = agenda.inputs
    if inputs.mode == "single":
        yield from agenda.drafting(state)
        return
    if state.round == 0:
        yield from agenda.drafting(state)
    elif not state.stop_reason:
        begun = any(ANSWER.made(turn) and turn.round == state.round for turn in state.turns)
        if begun or inputs.mode == "pipeline" or (contested(state) and not stalled(state)):
            yield from agenda.answering(state)
        if steer:
            yield [Step(PERSON, steer, state.round)]
    reason = stop_reason(state, inputs)
    if reason is None:
        yield [Step("reviewer", REVIEW, state.round + 1)]
    for stage in agenda.closing(state):
        yield [replace(step, round=state.round, stop_reason=reason) for step in stage]
