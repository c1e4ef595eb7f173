"""A decision that is opened again: the earlier ruling, and the options that leave."""

from collections.abc import Collection

from engine.debate.change import lapsed
from engine.kinds.decision.sheet import WORKING, Sheet
from engine.records.base import PERSON
from engine.records.entries import AnEntry, latest
from engine.records.transcript import INHERIT, State, Turn

REVISE = "revise"


def earlier(state: State, model: type[AnEntry]) -> AnEntry | None:
    """The entry of the ruling that this run reopens."""
    if not any(turn.action == REVISE for turn in state.turns):
        return None
    return latest((entry for turn in state.turns if turn.action == INHERIT for entry in turn.entries), model)


def current(state: State, model: type[AnEntry]) -> AnEntry | None:
    """The entry that this run stands by. A reopened ruling is no longer one."""
    if earlier(state, model) is None:
        return state.latest(model)
    return latest((entry for turn in state.turns if turn.action != INHERIT for entry in turn.entries), model)


def dropping(state: State, options: Collection[str], lang: str) -> Turn:
    """Take out these options, the workings that only they need, and the objections to both."""
    gone = [option.id for option in state.of_type("option") if option.content["option"] in options]
    theirs = {each.id: each for each in state.of_type(WORKING) if each.content.get("for_option") in gone}
    needed = Sheet(state.elements).behind(each.id for each in state.of_type(WORKING) if each.id not in theirs)
    dropped = [*gone, *(key for key in theirs if key not in needed)]
    shared = [
        each.model_copy(update={"content": each.content | {"for_option": None, "purpose": "part"}})
        for key, each in theirs.items()
        if key in needed
    ]
    return Turn(
        speaker=PERSON, action=REVISE, elements=shared, dropped=dropped, moves=lapsed(state, dropped, lang)
    )
