"""The outline of a PRD: the planner's premises, the analyst's comparison, the architect's modules."""

from collections.abc import Mapping, Sequence
from typing import Literal

from pydantic import Field

from engine.debate.context import Action, Task, TurnContext
from engine.debate.replies import Count, Form, PerKey, Reply
from engine.debate.subject import Ids, must_labels
from engine.kinds.parts import new_element
from engine.kinds.prd import elements
from engine.kinds.prd.integrity import cut_dependencies, module_faults
from engine.records.entries import Entry, Pinned, Title
from engine.records.transcript import Element, Turn

Scale = Literal["product", "feature", "change"]
_MOST_MODULES = {"product": 9, "feature": 5, "change": 1}


class Size(Entry):
    """How much the idea is, which the PRD's length follows."""

    type: Literal["size"] = "size"
    size: Scale = "feature"


class Plan(Reply):
    size: Scale
    title: str
    note: list[elements.Note] = Field(min_length=1, max_length=3)
    persona: list[elements.Persona] = Field(default=[], max_length=4)
    constraint: list[elements.Constraint] = Field(default=[], max_length=8)
    goal: list[elements.Goal] = Field(min_length=1, max_length=4)
    non_goal: list[elements.NonGoal] = Field(min_length=1, max_length=6)


class Analysis(Reply):
    competitor: list[elements.Competitor] = Field(default=[], max_length=5)
    differentiation: list[elements.Differentiation] = Field(default=[], max_length=1)


class Architecture(Reply):
    modules: list[elements.Module]
    must_haves: dict[str, str] = {}
    """The module that is answerable for each."""


def elements_from(context: TurnContext, ids: Ids, reply: Reply | None) -> list[Element]:
    """The elements in those fields of a reply that are named after a type."""
    lists = [(name, items) for name, items in reply or () if name in context.subject.types]
    return [new_element(context.subject, ids, name, item) for name, items in lists for item in items]


def lacking(context: TurnContext, what: str) -> list[str]:
    return [
        context.gettext(
            "The {role} gave no usable reply, so the PRD has no {what}.", role=context.step.speaker, what=what
        )
    ]


async def _plan(context: TurnContext) -> Turn:
    task = Task("plan", context.prompt().gaps(), Form(Plan), 3000, {"checks": context.checks()})
    return plan_turn(context, await context.ask(task))


def plan_turn(context: TurnContext, plan: Plan | None) -> Turn:
    brief, ids = context.inputs.brief, Ids(context.state)
    # What an earlier decision settled is copied by code, and no model may reword it.
    decided = [
        new_element(context.subject, ids, "constraint", elements.Constraint(statement=line))
        for line in brief.constraints
    ]
    return Turn(
        elements=decided + elements_from(context, ids, plan),
        entries=[
            Title(title=brief.name or (plan.title if plan else brief.text.strip().splitlines()[0][:80])),
            Size(size=plan.size) if plan else Size(),
            Pinned(pinned={constraint.id: ["statement"] for constraint in decided}),
        ],
        warnings=[] if plan else lacking(context, context.gettext("background or goals")),
    )


async def _analyse(context: TurnContext) -> Turn:
    reply = await context.ask(Task("analyse", context.prompt().draft(), Form(Analysis), 2000))
    warnings = [] if reply else lacking(context, context.gettext("comparison with competitors"))
    return Turn(elements=elements_from(context, Ids(context.state), reply), warnings=warnings)


def module_ids(size: Scale) -> list[str]:
    return [f"M{number}" for number in range(1, _MOST_MODULES[size] + 1)]


async def _divide(context: TurnContext) -> Turn:
    size, labels = context.state.required(Size).size, must_labels(context.inputs.brief.must)
    possible = module_ids(size)
    form = Form(
        Architecture,
        modules=Count(1, len(possible)),
        depends_on=possible if len(possible) > 1 else [],
        must_haves=PerKey(dict.fromkeys(labels, possible)) if labels else [],
    )

    def gate(reply: Architecture) -> list[str]:
        modules = _modules(context, reply.modules, reply.must_haves)
        known = {module.id for module in modules}
        return module_faults(modules) + [
            f"{k} is given to {m}, which is no module" for k, m in reply.must_haves.items() if m not in known
        ]

    task = Task("modules", context.prompt().draft(), form, 3000, {"size": size, "musts": labels}, gate=gate)
    if reply := await context.ask(task):
        return modules_turn(context, reply.modules, reply.must_haves)
    title = context.state.required(Title).title
    whole = elements.Module.model_construct(name=title, responsibility=title, features=[])
    turn = modules_turn(context, [whole], {})
    turn.elements[0].flagged = context.gettext("The architect gave no usable modules.")
    return turn


def _modules(
    context: TurnContext, written: Sequence[elements.Module], homes: Mapping[str, str]
) -> list[Element]:
    ids, labels = Ids(context.state), must_labels(context.inputs.brief.must)
    modules = [new_element(context.subject, ids, "module", module) for module in written]
    for module in modules:
        module.content["covers"] = [labels[label] for label, home in homes.items() if home == module.id]
    return modules


def modules_turn(context: TurnContext, written: Sequence[elements.Module], homes: Mapping[str, str]) -> Turn:
    """Keep the modules whatever was wrong with them, less any dependency that cannot hold."""
    modules = _modules(context, written, homes)
    cut_dependencies(context, modules)
    return Turn(elements=modules)


PLAN = Action("plan", _plan)
ANALYSE = Action("analyse", _analyse)
DIVIDE = Action("modules", _divide)
