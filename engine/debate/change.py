"""A person's change to a finished run, turned into binding objections for the authors concerned."""

from collections.abc import Collection

from pydantic import Field

from engine.debate.context import Action, Task, TurnContext
from engine.debate.replies import Form, Reply
from engine.debate.subject import Draft, Ids
from engine.language import translate
from engine.records.base import CODE, PERSON
from engine.records.entries import Requested
from engine.records.objection import Move, Objection, Patch
from engine.records.transcript import State, Turn

CHANGE_CHECK = "person.change"
_STANDING = ("upheld", "accepted_risk")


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


def reconsidered(context: TurnContext, draft: Draft) -> list[Move]:
    """Open every objection that stands, with what has since changed in its target.

    The arbiter can then find it fixed. A risk that a person accepted stays accepted.
    """
    reason, moves = context.gettext("Opened again, since the revision touches its target."), []
    for objection in context.state.objections.values():
        was, now = context.state.first_drafts.get(objection.target), draft.get(objection.target)
        accepted_by_model = objection.outcome == "accepted_risk" and objection.decided_by != PERSON
        if was and now and (objection.outcome == "upheld" or accepted_by_model):
            patch = Patch(element=now.id, before=was.content, after=now.content)
            moves.append(
                Move(
                    objection=objection.id, by=CODE, round=1, action="pressed", text=reason, outcome="open",
                    patches=[patch] if patch.before != patch.after else [],
                )
            )  # fmt: skip
    return moves


def lapsed(state: State, dropped: Collection[str], lang: str) -> list[Move]:
    """Close the objections to what a revision takes out."""
    reason = translate(lang, "What it objected to is no longer in the draft.")
    return [
        Move.ruling(objection.id, CODE, 0, "withdrawn", reason)
        for objection in state.objections.values()
        if objection.target in dropped and objection.outcome in _STANDING
    ]
