"""The order of a decision's steps, and what the arbiter may set right on the way."""

from collections.abc import Iterator

from engine.debate.answer import MEND
from engine.debate.context import Stage, Step
from engine.debate.replies import Reply
from engine.debate.research import researching
from engine.debate.ruling import CHECK_PATCHES, RULE, mended
from engine.debate.selector import Agenda
from engine.debate.subject import Draft
from engine.kinds.decision.cases import DRAFT, MustMarked, Scored
from engine.kinds.decision.options import LIST_OPTIONS
from engine.kinds.decision.reckoning import RECKON
from engine.kinds.decision.sheet import WORKING
from engine.kinds.decision.verdict import DECIDE, DECIDE_ALONE, STRUCTURE
from engine.records.objection import Objection
from engine.records.transcript import INHERIT, State

# Sources this short are shown whole, so the writer's sums need not wait for the researcher.
_SHORT_SOURCES_CHARACTERS = 24_000


class Corrections(Reply):
    musts: dict[str, MustMarked | None] | None = None
    scores: dict[str, Scored | None] | None = None


class DecisionAgenda(Agenda):
    def drafting(self, state: State) -> Iterator[Stage]:
        inputs = self.inputs
        listing = [] if inputs.brief.options else [Step("writer", LIST_OPTIONS)]
        if inputs.mode == "single":
            yield from (listing, [Step("writer", DECIDE_ALONE)])
            return
        reckoning = [Step("writer", RECKON)]
        is_short = sum(len(source.text) for source in inputs.sources) <= _SHORT_SOURCES_CHARACTERS
        *gathering, research = researching(inputs)
        yield from gathering
        yield research + (reckoning if is_short and not (listing or inputs.web) else [])
        yield from (listing, reckoning, [Step("writer", DRAFT)])

    def closing(self, state: State) -> Iterator[Stage]:
        # Minor points cannot change the choice, so it need not wait for the rulings on them.
        if not _only_minor(state):
            yield [Step("arbiter", RULE)]
        # The choice must not rest on a sum that is known to be wrong.
        if _working_was_upheld(state) and not any(map(DECIDE.made, state.turns)):
            yield from self.answering(state, MEND)
            yield [Step("arbiter", CHECK_PATCHES)] if mended(state) else []
        yield [Step("arbiter", RULE), Step("arbiter", DECIDE)]
        if _grew_grave(state):
            yield [Step("arbiter", DECIDE, repeat=1)]
        yield [Step("arbiter", STRUCTURE)]

    def can_mend(self, objection: Objection, draft: Draft) -> bool:
        """What the writer conceded of an option is a fault of the option itself, which no wording mends."""
        conceded = any(move.action == "conceded" for move in objection.thread)
        return not (conceded and objection.target in draft and draft[objection.target].type != WORKING)

    def correctable(self, state: State) -> type[Reply] | None:
        marked = self.inputs.brief.must or self.inputs.brief.criteria
        return Corrections if marked and not _only_minor(state) else None


def _only_minor(state: State) -> bool:
    return all(o.severity == "minor" and not _concerns_working(o, state) for o in state.open_objections())


def _concerns_working(objection: Objection, state: State) -> bool:
    return any(each.id in (objection.target, *objection.related) for each in state.of_type(WORKING))


def _working_was_upheld(state: State) -> bool:
    moves = [move for turn in state.turns if turn.action != INHERIT for move in turn.moves]
    return any(
        _concerns_working(state.objections[m.objection], state) for m in moves if m.outcome == "upheld"
    )


def _grew_grave(state: State) -> bool:
    """Whether a minor objection, ruled on while the choice was made, turned out to be more."""
    stage = next(turn.stage for turn in state.turns if DECIDE.made(turn))
    moves = [move for turn in state.turns if turn.stage == stage for move in turn.moves]
    return any(move.outcome == "upheld" and move.severity in ("blocker", "major") for move in moves)
