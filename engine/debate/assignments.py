"""Which author has to deal with which objection, and what each may touch for it."""

from dataclasses import dataclass

from engine.debate.kind import Kind
from engine.debate.stopping import awaits_answer
from engine.records.objection import Objection
from engine.records.transcript import State


@dataclass(frozen=True)
class Assignment:
    objection: Objection
    scope: list[str]
    """The ids of this author's elements that the objection needs."""
    knock_on: bool = False
    """True when another author has answered, and this one only brings what depends on that into line."""


def assignments(kind: Kind, state: State, role: str, action: str) -> list[Assignment]:
    draft = kind.targets(state)
    due = _upheld_here(state) if action == "mend" else list(filter(awaits_answer, state.objections.values()))
    direct = []
    for objection in due:
        if objection.target in draft and draft[objection.target].owner == role:
            named = {objection.target, *objection.related}
            parent = draft[objection.target].parent
            scope = [
                element.id
                for element in (state.elements.values() if kind.types else [])
                if element.owner == role and (element.id in named or (parent and element.parent == parent))
            ]
            direct.append(Assignment(objection, scope))
    return direct + _knock_ons(kind, state, role, action)


def _upheld_here(state: State) -> list[Objection]:
    """What was upheld in this run, and not inherited as such."""
    ruled = {move.objection for turn in state.turns if turn.action != "inherit" for move in turn.moves}
    return [o for o in state.objections.values() if o.id in ruled and o.outcome == "upheld"]


def _knock_ons(kind: Kind, state: State, role: str, action: str) -> list[Assignment]:
    """Patches by authors whom this one builds on, or works beside, that its own elements may depend on."""
    wave = {author: index for index, authors in enumerate(kind.waves) for author in authors}
    found: dict[str, Assignment] = {}
    for index, turn in enumerate(state.turns):
        if (turn.action, turn.round) != (action, state.round) or turn.speaker == role:
            continue
        # What was written after the patch has taken it into account.
        later = {element.id for after in state.turns[index + 1 :] for element in after.elements}
        for move in turn.moves if wave[turn.speaker] <= wave[role] else []:
            objection = state.objections[move.objection]
            changed = {patch.element for patch in move.patches}
            scope = [
                element.id
                for element in state.elements.values()
                if element.owner == role and (element.parent in changed or element.id in objection.related)
            ]
            if changed and set(scope) - later:
                found[objection.id] = Assignment(objection, scope, knock_on=True)
    return list(found.values())
