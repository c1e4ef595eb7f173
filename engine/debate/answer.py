"""An author's turn: answer each objection with a patch, a rebuttal or a concession."""

from collections.abc import Mapping, Sequence
from functools import cache
from typing import Annotated, Any, Literal

from pydantic import Field, create_model

from engine.debate.assignments import Assignment, assignments
from engine.debate.context import Action, Task, TurnContext, together
from engine.debate.patches import NEW, Drop, Edit, Revision
from engine.debate.prompt import concerning
from engine.debate.replies import OMIT, Drafted, Form, Narrowing, PerKey, Reply, Within
from engine.debate.subject import Subject
from engine.debate.triage import defend
from engine.records.objection import Move, Patch
from engine.records.transcript import State, Turn

Work = Mapping[str, Assignment]


class Answer(Reply):
    reason: str
    facts: list[str] = []
    action: Literal["patch", "rebut", "concede", "unaffected"]


class Answers(Reply):
    """Each kind's subclass adds a list of edits for each type of element."""

    last = ("drop",)

    answers: dict[str, Answer]
    drop: list[Drop] = []

    def edits(self) -> list[tuple[str, Edit]]:
        return [(name, edit) for name, value in self if name not in Answers.model_fields for edit in value]


async def answer(context: TurnContext) -> Turn:
    due = assignments_for(context.subject, context.state, context.step.speaker, context.step.action)
    if not context.subject.types:
        return await defend(context, [assignment.objection for assignment in due])
    tasks = _tasks(due, context.profile.tasks_per_call)
    replies = await together(_ask(context, work) for work in tasks)
    revision, turn = Revision(context.subject, context.state, context.library), Turn()
    for work, reply in zip(tasks, replies, strict=True):
        refusals = revision.take(reply.edits(), reply.drop, work) if reply else []
        for objection_id, assignment in work.items():
            said = reply.answers[objection_id] if reply else None
            patches = revision.patches.get(objection_id, [])
            if said and (patches or (said.action != "patch" and not assignment.knock_on)):
                turn.moves.append(_move(context, objection_id, said, patches))
            elif not assignment.knock_on or not said or refusals:
                turn.warnings.append(_unanswered(context, assignment, bool(refusals)))
    turn.elements, turn.dropped = revision.changed(), revision.dropped()
    return turn


ANSWER = Action("answer", answer)
MEND = Action("mend", answer)
"""After the ruling, when the objections are upheld and so beyond rebuttal."""


def assignments_for(subject: Subject, state: State, role: str, action: Action) -> list[Assignment]:
    return assignments(subject, state, role, action, upheld=action == MEND)


def _move(context: TurnContext, objection_id: str, said: Answer, patches: list[Patch]) -> Move:
    """What was done decides the kind of move, not what the author calls it."""
    return Move(
        objection=objection_id, by=context.step.speaker, round=max(context.step.round, 1),
        text=context.own_reason(said.reason, context.state.objections[objection_id]),
        action="patched" if patches else "rebutted" if said.action == "rebut" else "conceded",
        facts=list(dict.fromkeys(said.facts)), patches=patches,
    )  # fmt: skip


def _unanswered(context: TurnContext, assignment: Assignment, refused: bool) -> str:
    names = {
        "role": context.step.speaker,
        "name": assignment.objection.id,
        "target": assignment.objection.target,
    }
    if refused:
        return context.gettext(
            "The {role}'s patch for {name} was refused, so {target} stands as it was. Check it.", **names
        )
    return context.gettext("The {role} gave no usable answer to {name} on {target}. Check it.", **names)


def _tasks(due: Sequence[Assignment], size: int) -> list[Work]:
    """Objections that touch the same element share a call, or one patch would undo the other."""
    groups: list[list[Assignment]] = []
    for assignment in due:
        overlapping = [g for g in groups if any(set(a.scope) & set(assignment.scope) for a in g)]
        groups = [group for group in groups if group not in overlapping]
        groups.append([*(a for group in overlapping for a in group), assignment])
    tasks: list[list[Assignment]] = []
    for group in groups:
        if tasks and len(tasks[-1]) + len(group) <= size:
            tasks[-1] += group
        else:
            tasks.append(group)
    return [{assignment.objection.id: assignment for assignment in task} for task in tasks]


async def _ask(context: TurnContext, work: Work) -> Answers | None:
    subject, upheld = context.subject, context.step.action == MEND
    objections = [assignment.objection for assignment in work.values()]
    scope = list(dict.fromkeys(element_id for assignment in work.values() for element_id in assignment.scope))

    def actions(assignment: Assignment) -> list[str]:
        may_rebut = not upheld and assignment.objection.dismissible
        may_patch = any(context.role.most.get(name) != 0 for name in subject.types)
        direct = [*(["patch"] if may_patch else []), *(["rebut"] if may_rebut else []), "concede"]
        return ["patch", "unaffected"] if assignment.knock_on else direct

    def gate(reply: Answers) -> list[str]:
        revision = Revision(subject, context.state, context.library)
        return revision.take(reply.edits(), reply.drop, work) + [
            f"You say that {objection_id} is patched, but no edit that names it changes anything."
            for objection_id, said in reply.answers.items()
            if said.action == "patch" and objection_id not in revision.patches
        ]

    form = Form(
        _answers_with_edits(tuple((name, spec.fields) for name, spec in subject.types.items())),
        answers=PerKey({key: Within(action=actions(assignment)) for key, assignment in work.items()}),
        objections=work,
        **_editable(context, work, scope),
    )
    variables = {
        "upheld": upheld,
        "direct": not all(assignment.knock_on for assignment in work.values()),
        "binding": [o.id for o in objections if not o.dismissible],
        "knock_ons": [objection_id for objection_id, assignment in work.items() if assignment.knock_on],
    }
    prompt = context.prompt().draft({*scope, *concerning(objections)}).objections(objections)
    return await context.ask(
        Task("answer", prompt, form, 1500 + 900 * len(work), variables, about=work, gate=gate)
    )


@cache
def _answers_with_edits(types: tuple[tuple[str, type[Drafted]], ...]) -> type[Answers]:
    lists: dict[str, Any] = {name: (list[_edit_of(model)], []) for name, model in types}  # type: ignore[misc]
    return create_model("Answers", __base__=Answers, **lists)


def _edit_of(model: type[Drafted]) -> type[Edit]:
    """An edit has its element's fields, each null where it stays as it is."""
    fields: dict[str, Any] = {}
    for name, field in model.model_fields.items():
        if name not in Drafted.model_fields:
            annotation: Any = field.annotation
            fields[name] = (Annotated[annotation | None, *field.metadata, Field()], None)
    return create_model(model.__name__, __base__=Edit, **fields)


def _editable(context: TurnContext, work: Work, scope: list[str]) -> dict[str, Narrowing]:
    """A list of edits for each type that the author owns. Ids outside the scope cannot be named."""
    subject, state = context.subject, context.state
    lists: dict[str, Narrowing] = {}
    for name, spec in subject.types.items():
        ids = [element_id for element_id in scope if state.elements[element_id].type == name]
        parents = [element.id for element in state.of_type(spec.parent)] if spec.parent else []
        ids += [NEW] if not spec.fixed and (parents or not spec.parent) else []
        # An element's field may bear the name of a type, as a risk's `risk` does.
        fields = dict.fromkeys(spec.fields.model_fields.keys() & subject.types.keys())
        within = Within(
            **fields, **subject.choices(name, state.elements), id=ids, parent=parents if NEW in ids else OMIT
        )
        lists[name] = within if spec.owner == context.step.speaker and ids else OMIT
    may_cut = any(assignment.objection.allows_cut for assignment in work.values())
    droppable = [key for key in scope if may_cut and not subject.types[state.elements[key].type].fixed]
    return lists | {"drop": Within(id=droppable) if droppable else OMIT}
