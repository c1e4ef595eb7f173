"""A PRD's tasks: planned beside the rest of the draft, and brought into line with it at the end."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from engine.debate.context import Action, Task, TurnContext
from engine.debate.replies import Count, Form, PerKey, Reply, only_if
from engine.debate.subject import Ids
from engine.kinds.parts import inherited, new_element
from engine.kinds.prd import elements
from engine.kinds.prd.code import MOST_LISTED, code_files
from engine.kinds.prd.integrity import cut_dependencies, dependency_faults, unplanned
from engine.kinds.prd.outline import Size
from engine.records.entries import Pinned
from engine.records.transcript import Element, State, Turn, fold
from engine.render.phrases import LONGEST_TITLE, shorten

MOST_TASKS = {"product": 40, "feature": 20, "change": 3}
_SEARCHED_TOKENS = 40_000


class WorkPlan(Reply):
    task: list[elements.Task] = []
    finished_by: dict[str, str] = {}
    """The task for each requirement that needs one, so that a reply which skips one is invalid."""


def file_choices(context: TurnContext) -> list[str]:
    """The files to choose from. Of a large repository, those on record or nearest to the requirements."""
    files = code_files(context.inputs.sources)
    if len(files) <= MOST_LISTED:
        return files
    statements = [element.content["statement"] for element in context.state.of_type("requirement")]
    found = context.library.select(statements or context.subject.topics(), _SEARCHED_TOKENS)
    near = dict.fromkeys([*(fact.source for fact in [*context.state.facts.values(), *found]), *files])
    return sorted(list(filter(set(files).__contains__, near))[:MOST_LISTED])


async def plan_tasks(context: TurnContext) -> Turn:
    """Give a task to each P0 and P1 requirement that has none."""
    state, due = context.state, [requirement.id for requirement in unplanned(context.state.elements)]
    if not due or context.role.most.get("task") == 0:
        return Turn()
    size, ids, files = state.required(Size).size, Ids(state), file_choices(context)
    earlier = [task.id for task in state.of_type("task")]
    new = [ids.next("T") for _ in range(MOST_TASKS[size])]
    pinned = (state.latest(Pinned) or Pinned()).pinned
    homes = [task for task in earlier if "requirements" not in pinned.get(task, [])] + new
    form = Form(
        WorkPlan,
        task=Count(0 if earlier else 1, len(new)),
        finished_by=PerKey(dict.fromkeys(due, homes)),
        requirements=[element.id for element in state.of_type("requirement", "non_functional")],
        depends_on=earlier + new,
        files=files,
        new_files=only_if(files),
    )

    def gate(reply: WorkPlan) -> list[str]:
        tasks = [*state.of_type("task"), *_written(context, reply.task)]
        known = {task.id for task in tasks}
        return dependency_faults(tasks, "task") + [
            f"{k} is given to {t}, which is no task" for k, t in reply.finished_by.items() if t not in known
        ]

    prompt = context.prompt().overview().add("code_files", "\n".join(files))
    variables = {"size": size, "first": new[0], "due": due, "adding": bool(earlier)}
    reply = await context.ask(Task("tasks", prompt, form, 8000, variables, gate=gate))
    return tasks_turn(context, reply.task, reply.finished_by) if reply else Turn()


PLAN_TASKS = Action("tasks", plan_tasks)


def _written(context: TurnContext, written: Sequence[elements.Task]) -> list[Element]:
    ids = Ids(context.state)
    tasks = [new_element(context.subject, ids, "task", task) for task in written]
    for task in tasks:
        task.content["depends_on"] = [other for other in task.content["depends_on"] if other != task.id]
    return tasks


def tasks_turn(context: TurnContext, written: Sequence[elements.Task], homes: Mapping[str, str]) -> Turn:
    earlier = [task.model_copy(deep=True) for task in context.state.of_type("task")]
    tasks = [*earlier, *_written(context, written)]
    cut_dependencies(context, tasks)
    for task in tasks:
        given = [requirement for requirement, home in homes.items() if home == task.id]
        task.content["requirements"] = list(dict.fromkeys([*task.content["requirements"], *given]))
    return Turn(elements=[task for task in tasks if task != context.state.elements.get(task.id)])


def after(context: TurnContext, turn: Turn) -> TurnContext:
    return replace(context, state=fold([*context.state.turns, turn]))


def drop_idle_tasks(state: State) -> Turn:
    """Forget the requirements that are gone. A task left with none goes too, unless a person wrote in it."""
    pinned = (state.latest(Pinned) or Pinned()).pinned
    tasks, turn = [task.model_copy(deep=True) for task in state.of_type("task")], Turn()
    for task in tasks:
        task.content["requirements"] = [key for key in task.content["requirements"] if key in state.elements]
        if not task.content["requirements"] and task.id not in pinned:
            turn.dropped.append(task.id)
            # What waited for it still has to wait for what it waited for.
            for waiting in (other.content for other in tasks if task.id in other.content["depends_on"]):
                needed = dict.fromkeys([*waiting["depends_on"], *task.content["depends_on"]])
                waiting["depends_on"] = [other for other in needed if other != task.id]
    turn.elements = [t for t in tasks if t != state.elements[t.id] and t.id not in turn.dropped]
    return turn


def keep_coverage(context: TurnContext) -> Turn:
    """A requirement that no author planned is a task of its own, after those of the modules that it needs."""
    state, ids, due = context.state, Ids(context.state), unplanned(context.state.elements)
    made = []
    for requirement in due:
        title = shorten(requirement.content["statement"], LONGEST_TITLE)
        written = elements.Task(title=title, requirements=[requirement.id])
        made.append(new_element(context.subject, ids, "task", written))
    for task, requirement in zip(made, due, strict=True):
        needed = state.elements[requirement.parent or ""].content["depends_on"]
        task.content["depends_on"] = [
            other.id
            for other in [*state.of_type("task"), *made]
            if any(state.elements[key].parent in needed for key in other.content["requirements"])
        ]
    warning = context.gettext(
        "No author planned the work for {ids}, so each is a task of its own. Check their size and order.",
        ids=", ".join(requirement.id for requirement in due),
    )
    return Turn(elements=made, warnings=[warning] if due else [])


async def settle_tasks(context: TurnContext) -> Turn:
    """Whatever patches and edits did to the requirements, each P0 and P1 ends up with a task."""
    if unplanned(before := inherited(context.state)) and not any(
        element.type == "task" for element in [*before.values(), *context.state.elements.values()]
    ):
        # It is older than tasks, and a revision changes only what was asked for.
        return Turn()
    idle = drop_idle_tasks(context.state)
    planned = await plan_tasks(after(replace(context, step=replace(context.step, speaker="writer")), idle))
    rest = keep_coverage(after(after(context, idle), planned))
    changed = {task.id: task for turn in (idle, planned, rest) for task in turn.elements}
    return Turn(elements=list(changed.values()), dropped=idle.dropped, warnings=rest.warnings)
