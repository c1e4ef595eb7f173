"""A person's change to a finished run, turned into binding objections for the authors concerned."""

from pydantic import Field

from engine.debate.context import Action, Task, TurnContext
from engine.debate.replies import Form, Reply
from engine.debate.subject import Ids
from engine.records.base import CODE, PERSON
from engine.records.entries import Requested
from engine.records.objection import Move, Objection
from engine.records.transcript import Turn

CHANGE_CHECK = "person.change"


class Instruction(Reply):
    target: str
    instruction: str
    removes: bool


class Routing(Reply):
    edits: list[Instruction] = Field(min_length=1)


async def route(context: TurnContext) -> Turn:
    """Raise an objection at each element that the requested changes touch. Nothing else will be opened."""
    state, ids = context.state, Ids(context.state)
    requested = state.required(Requested).requested
    prompt = context.prompt().overview().add("requested", "\n".join(requested))
    task = Task("route", prompt, Form(Routing, target=state.elements), max_tokens=3000)
    problem = context.gettext("A requested change is not reflected here yet.")
    objections = [
        Objection(
            id=ids.next("O"), round=1, check=CHANGE_CHECK, target=edit.target, severity="blocker",
            problem=problem, suggestion=edit.instruction, raised_by=PERSON, allows_cut=edit.removes,
        )
        for edit in ((await context.ask_or_fail(task)).edits if requested else [])
    ]  # fmt: skip
    edited = [turn for turn in state.turns if turn.speaker == PERSON]
    touched = {
        *(objection.target for objection in objections),
        *(element.id for turn in edited for element in turn.elements),
        *(element_id for turn in edited for element_id in turn.dropped),
    }
    return Turn(objections=objections, moves=reopened(context, touched))


ROUTE = Action("route", route)


def reopened(context: TurnContext, touched: set[str]) -> list[Move]:
    reason = context.gettext("Opened again, since the revision touches its target.")
    return [
        Move(objection=objection.id, by=CODE, round=1, action="pressed", text=reason, outcome="open")
        for objection in context.state.objections.values()
        if objection.outcome == "upheld" and objection.target in touched
    ]
