"""An author's turn: answer each objection with a patch, a rebuttal or a concession."""

from collections.abc import Mapping, Sequence

from engine.debate.assignments import Assignment, assignments
from engine.debate.desk import Desk, together
from engine.debate.kind import Step
from engine.debate.material import Material, concerning
from engine.debate.patches import NEW, Revision
from engine.debate.schema import Reply, Schema, many, one_of, optional, record, text
from engine.records.base import LEVELS
from engine.records.objection import Move, Patch
from engine.records.transcript import State, Turn

Work = Mapping[str, Assignment]


async def answer(desk: Desk, state: State, step: Step) -> Turn:
    """Also serves `mend`, where the objections are upheld and so beyond rebuttal."""
    tasks = _tasks(desk, step.speaker, assignments(desk.kind, state, step.speaker, step.action))
    replies = await together(_ask(desk, state, step, work) for work in tasks)
    return answer_turn(desk, state, step, list(zip(tasks, replies, strict=True)))


def answer_turn(desk: Desk, state: State, step: Step, replies: Sequence[tuple[Work, Reply | None]]) -> Turn:
    """Apply the replies, each `{"answers": {id: {reason, action}}, TYPE: [edit], "drop": [edit]}`."""
    revision, turn = Revision(desk.kind, state), Turn()
    for work, reply in replies:
        refusals = revision.take(reply, work) if reply else []
        for objection_id, assignment in work.items():
            said = reply["answers"][objection_id] if reply else None
            patches = revision.patches.get(objection_id, [])
            if said and (patches or (said["action"] != "patch" and not assignment.knock_on)):
                turn.moves.append(_move(step, objection_id, said, patches))
            elif not assignment.knock_on or not said or refusals:
                turn.warnings.append(_unanswered(desk, step.speaker, assignment, bool(refusals)))
    turn.elements, turn.dropped = revision.changed(), revision.dropped()
    return turn


def _move(step: Step, objection_id: str, said: Reply, patches: list[Patch]) -> Move:
    """What was done decides the kind of move, not what the author calls it."""
    return Move(
        objection=objection_id, by=step.speaker, round=max(step.round, 1), text=said["reason"],
        action="patched" if patches else "rebutted" if said["action"] == "rebut" else "conceded",
        facts=list(dict.fromkeys(said.get("facts", []))), patches=patches,
    )  # fmt: skip


def _unanswered(desk: Desk, role: str, assignment: Assignment, refused: bool) -> str:
    name, target = assignment.objection.id, assignment.objection.target
    if refused:
        return desk.gettext(
            "The {role}'s patch for {name} was refused, so {target} stands as it was. Check it.",
            role=role,
            name=name,
            target=target,
        )
    return desk.gettext(
        "The {role} gave no usable answer to {name} on {target}. Check it.",
        role=role,
        name=name,
        target=target,
    )


def _tasks(desk: Desk, role: str, due: Sequence[Assignment]) -> list[Work]:
    """Objections that touch the same element share a call, or one patch would undo the other."""
    groups: list[list[Assignment]] = []
    for assignment in due:
        overlapping = [g for g in groups if any(set(a.scope) & set(assignment.scope) for a in g)]
        groups = [group for group in groups if group not in overlapping]
        groups.append([*(a for group in overlapping for a in group), assignment])
    size = desk.caller.profile(role).tasks_per_call
    tasks: list[list[Assignment]] = []
    for group in groups:
        if tasks and len(tasks[-1]) + len(group) <= size:
            tasks[-1] += group
        else:
            tasks.append(group)
    return [{assignment.objection.id: assignment for assignment in task} for task in tasks]


async def _ask(desk: Desk, state: State, step: Step, work: Work) -> Reply | None:
    role, kind = step.speaker, desk.kind
    objections = [assignment.objection for assignment in work.values()]
    scope = list(dict.fromkeys(element_id for assignment in work.values() for element_id in assignment.scope))
    material = Material(desk, state, role).draft({*scope, *concerning(objections)}).objections(objections)

    def reply_to(assignment: Assignment) -> Schema:
        may_rebut = step.action == "answer" and assignment.objection.raised_by == "reviewer"
        actions = [*(["patch"] if kind.types else []), *(["rebut"] if may_rebut else []), "concede"]
        actions = ["patch", "unaffected"] if assignment.knock_on else actions
        return record(reason=text("one short sentence"), **material.citing(), action=one_of(actions))

    def gate(reply: Reply) -> list[str]:
        revision = Revision(kind, state)
        return revision.take(reply, work) + [
            f"You say that {objection_id} is patched, but no edit that names it changes anything."
            for objection_id, said in reply["answers"].items()
            if said["action"] == "patch" and objection_id not in revision.patches
        ]

    schema = record(
        answers=record(**{objection_id: reply_to(assignment) for objection_id, assignment in work.items()}),
        **_edits(desk, state, role, work, scope, material.citing()),
    )
    request = desk.request(
        role, "answer" if kind.types else "defend", material, schema, gate=gate,
        max_tokens=(1500 + 900 * len(work)) if kind.types else (200 + 150 * len(work)),
        subject=kind.subject, family=kind.family, upheld=step.action == "mend",
        direct=not all(assignment.knock_on for assignment in work.values()),
        binding=[o.id for o in objections if o.raised_by != "reviewer"],
        knock_ons=[objection_id for objection_id, assignment in work.items() if assignment.knock_on],
    )  # fmt: skip
    return (await desk.ask(request)).value


def _edits(
    desk: Desk, state: State, role: str, work: Work, scope: list[str], citing: dict[str, Schema]
) -> dict[str, Schema]:
    """One list of edits for each type that the author owns. Ids outside the scope cannot be named."""
    kind, causes = desk.kind, many(one_of(work), least=1)
    lists = {}
    for name, spec in kind.types.items():
        ids = [element_id for element_id in scope if state.elements[element_id].type == name]
        parents = [element.id for element in state.of_type(spec.parent)] if spec.parent else []
        ids += [NEW] if not spec.fixed and (parents or not spec.parent) else []
        if spec.owner == role and ids:
            fields = {"parent": one_of(parents)} if parents and NEW in ids else {}
            fields |= kind.fields(name, state.elements, citing)
            nullable = {field: optional(schema) for field, schema in fields.items()}
            lists[name] = many(
                record(id=one_of(ids), objections=causes, **nullable, **citing, certainty=one_of(LEVELS))
            )
    droppable = [element_id for element_id in scope if not kind.types[state.elements[element_id].type].fixed]
    if droppable and any(assignment.objection.allows_cut for assignment in work.values()):
        lists["drop"] = many(record(id=one_of(droppable), objections=causes))
    return lists
