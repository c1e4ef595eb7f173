"""The rules' last look at a draft: final patches meet no reviewer, and a finding may have been held back."""

from engine.debate.context import Action, TurnContext
from engine.debate.panel import is_outweighed, is_repeat
from engine.debate.ruling import by_rule
from engine.debate.stopping import last_action
from engine.debate.subject import Ids, Subject
from engine.language import translate
from engine.records.base import CODE
from engine.records.objection import Move
from engine.records.transcript import State, Turn


def final_rule_check(subject: Subject, state: State) -> Turn | None:
    """Uphold what a rule newly decides, and close what was upheld and is gone. None if there is neither.

    A guess comes too late: nobody is left to dismiss it.
    """
    lang, earlier, targets = subject.inputs.brief.lang, state.objections.values(), subject.targets(state)
    firing = [subject.place(objection) for objection in subject.ruled_by_code(state)]
    ids, still = Ids(state), {(objection.check, objection.target) for objection in firing}
    new = [
        objection.model_copy(update={"id": ids.next("O"), "round": state.round})
        for objection in firing
        if objection.outright and not is_repeat(objection, earlier) and not is_outweighed(objection, earlier)
    ]
    gone = [
        objection
        for objection in earlier
        if objection.outcome == "upheld" and last_action(objection) != "patched"
        if objection.target not in targets
        or (objection.raised_by == CODE and (objection.check, objection.target) not in still)
    ]
    removed = translate(lang, "What it objected to is no longer in the draft.")
    moves = [
        Move.ruling(o.id, CODE, state.round, "upheld", by_rule(lang)) for o in new if o.outcome == "open"
    ]
    moves += [Move.ruling(o.id, CODE, state.round, "fixed", removed) for o in gone]
    return Turn(objections=new, moves=moves) if new or moves else None


async def _check(context: TurnContext) -> Turn:
    return final_rule_check(context.subject, context.state) or Turn()


FINAL_RULE_CHECK = Action("sweep", _check)
