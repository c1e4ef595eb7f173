"""A person's change to a finished run, turned into binding objections for the authors concerned."""

from engine.debate.desk import Desk
from engine.debate.kind import Ids, Step
from engine.debate.material import Material
from engine.debate.schema import flag, many, one_of, record, text
from engine.records.base import CODE, PERSON
from engine.records.objection import Move, Objection
from engine.records.transcript import State, Turn

CHANGE_CHECK = "person.change"


async def route(desk: Desk, state: State, step: Step) -> Turn:
    """Find the elements that the requested changes touch. Nothing else will be opened."""
    requested: list[str] = state.notes["requested"]
    edit = record(
        target=one_of(state.elements, "id"),
        instruction=text("what must change in it, or be added beside it"),
        removes=flag("something is to be deleted, shortened or replaced"),
    )
    material = Material(desk, state, step.speaker).overview()
    material.add("changes to make now", "\n".join(requested))
    request = desk.request(
        step.speaker, "route", material, record(edits=many(edit, least=1)), max_tokens=3000
    )
    edits = (await desk.insist(request))["edits"] if requested else []
    return routed(desk, state, [(edit["target"], edit["instruction"], edit["removes"]) for edit in edits])


def routed(desk: Desk, state: State, edits: list[tuple[str, str, bool]]) -> Turn:
    """Raise an objection for each (target, instruction, removes), and reopen what stood against a target."""
    ids = Ids(state)
    problem = desk.gettext("A requested change is not reflected here yet.")
    objections = [
        Objection(
            id=ids.next("O"), round=1, check=CHANGE_CHECK, target=target, severity="blocker", problem=problem,
            suggestion=instruction, raised_by=PERSON, allows_cut=removes,
        )
        for target, instruction, removes in edits
    ]  # fmt: skip
    edited = [turn for turn in state.turns if turn.speaker == PERSON]
    touched = {
        *(objection.target for objection in objections),
        *(element.id for turn in edited for element in turn.elements),
        *(element_id for turn in edited for element_id in turn.dropped),
    }
    return Turn(objections=objections, moves=reopened(desk, state, touched))


def reopened(desk: Desk, state: State, touched: set[str]) -> list[Move]:
    reason = desk.gettext("Opened again, since the revision touches its target.")
    return [
        Move(objection=objection.id, by=CODE, round=1, action="pressed", text=reason, outcome="open")
        for objection in state.objections.values()
        if objection.outcome == "upheld" and objection.target in touched
    ]
