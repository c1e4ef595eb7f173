"""Which author has to deal with which objection, and what each may touch for it."""

from dataclasses import dataclass

from engine.debate.context import Action
from engine.debate.stopping import awaits_answer
from engine.debate.subject import Subject
from engine.records.objection import Objection
from engine.records.transcript import INHERIT, State


@dataclass(frozen=True)
class Assignment:
    objection: Objection
    scope: list[str]
    """The ids of this author's elements that the objection needs."""
    knock_on: bool = False
    """True when another author has answered, and this one only brings what depends on that into line."""


def assignments(
    subject: Subject, state: State, role: str, action: Action, *, upheld: bool
) -> list[Assignment]:
    draft = subject.targets(state)
    due = _upheld_here(state) if upheld else list(filter(awaits_answer, state.objections.values()))
    due = [objection for objection in due if not upheld or subject.can_mend(objection, draft)]
    if not subject.types:
        # With nothing to patch, an answer to a minor finding would only repeat the arbiter's work.
        due = [objection for objection in due if objection.dismissible and objection.severity != "minor"]
    direct = []
    for objection in due:
        if objection.target in draft and draft[objection.target].owner == role:
            named = {objection.target, *objection.related}
            named |= subject.entangled(named, state.elements)
            parent = draft[objection.target].parent
            scope = [
                element.id
                for element in (state.elements.values() if subject.types else [])
                if element.owner == role and (element.id in named or (parent and element.parent == parent))
            ]
            direct.append(Assignment(objection, scope))
    return direct + _knock_ons(subject, state, role, action)


def _upheld_here(state: State) -> list[Objection]:
    """What was upheld in this run, and not inherited as such."""
    ruled = {move.objection for turn in state.turns if turn.action != INHERIT for move in turn.moves}
    return [o for o in state.objections.values() if o.id in ruled and o.outcome == "upheld"]


def _knock_ons(subject: Subject, state: State, role: str, action: Action) -> list[Assignment]:
    """Patches by authors whom this one builds on, or works beside, that its own elements may depend on."""
    wave = {author: index for index, authors in enumerate(subject.waves) for author in authors}
    found: dict[str, Assignment] = {}
    for index, turn in enumerate(state.turns):
        if not action.made(turn) or turn.round != state.round or turn.speaker == role:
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
