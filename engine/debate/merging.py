"""Merge by meaning what several readers raised, before anybody answers it."""

from collections.abc import Sequence

from engine.debate.context import Task, TurnContext, together
from engine.debate.panel import joined, without_copies
from engine.debate.prompt import windows
from engine.debate.reading import room_for_draft
from engine.debate.replies import Form, Reply
from engine.records.objection import Objection


class Group(Reply):
    keep: str
    same: list[str] = []
    adds: list[str] = []


class Groups(Reply):
    groups: list[Group] = []


async def merged(context: TurnContext, panel: Sequence[list[Objection]]) -> list[Objection]:
    """`panel` has a list for each reader. A reader is trusted not to repeat itself."""
    raised = without_copies(objection for objections in panel for objection in objections)
    if len(raised) < 2 or sum(map(bool, panel)) < 2:
        return raised
    by_id = {f"OB{n}": o.model_copy(update={"id": f"OB{n}"}) for n, o in enumerate(raised, 1)}
    # If one call cannot hold them all, those about the same place meet in the same one.
    position = {target: index for index, target in enumerate(context.subject.targets(context.state))}
    in_order = sorted(by_id.values(), key=lambda objection: position[objection.target])
    batches = windows(in_order, room_for_draft(context), lambda o: f"{o.problem} {o.suggestion}")
    for groups in await together(_ask(context, batch) for batch in batches if len(batch) > 1):
        for group in groups:
            for other in (*group.adds, *group.same):
                if other != group.keep and {other, group.keep} <= by_id.keys():
                    second = by_id.pop(other)
                    # Its words are kept whole, so a reader is told why they cover some ground twice.
                    second.problem = context.gettext("Another reader: {problem}", problem=second.problem)
                    by_id[group.keep] = joined(by_id[group.keep], second, adds=other in group.adds)
    return [objection.model_copy(update={"id": ""}) for objection in by_id.values()]


async def _ask(context: TurnContext, objections: list[Objection]) -> list[Group]:
    """Without a usable reply nothing is merged, and nothing is lost."""
    ids = [objection.id for objection in objections]
    form = Form(Groups, keep=ids, same=ids, adds=ids)
    task = Task("merge", context.prompt().objections(objections), form, 500 + 20 * len(ids), about=ids)
    reply = await context.ask(task)
    return reply.groups if reply else []
