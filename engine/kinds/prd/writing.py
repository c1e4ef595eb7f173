"""The body of a PRD: one task a module, then what spans the modules, then the summary."""

from collections.abc import Sequence
from dataclasses import replace

from pydantic import Field

from engine.debate.context import Action, Task, TurnContext, together
from engine.debate.replies import OMIT, Count, Form, Narrowing, Reply, Within, only_if
from engine.debate.subject import Ids, must_labels
from engine.kinds.parts import inherited, new_element
from engine.kinds.prd import elements
from engine.kinds.prd.integrity import home_of, keep_must_haves, uncovered, unwritten
from engine.kinds.prd.outline import Plan, Size, elements_from, lacking, module_ids, modules_turn, plan_turn
from engine.kinds.prd.tasks import (
    MOST_TASKS,
    after,
    drop_idle_tasks,
    file_choices,
    keep_coverage,
    settle_tasks,
    tasks_turn,
)
from engine.records.entries import Pinned, Summary
from engine.records.transcript import Element, Turn, fold

_MOST_REQUIREMENTS = 80


class ModuleBody(Reply):
    requirements: list[elements.Requirement] = Field(min_length=1)
    detail: elements.Detail


class Across(Reply):
    non_functional: list[elements.NonFunctional] = Field(default=[], max_length=8)
    metric: list[elements.Metric] = Field(default=[], max_length=4)
    risk: list[elements.Risk] = Field(default=[], max_length=5)
    question: list[elements.Question] = Field(default=[], max_length=6)


class DataModel(Reply):
    entity: list[elements.Entity] = Field(default=[], min_length=1, max_length=15)


class Summarised(Reply):
    summary: str | None
    """None keeps the parent run's."""


class FirstSummary(Summarised):
    summary: str


class WholeModule(ModuleBody, elements.Module):
    last = elements.Module.last


class _Specified(Plan):
    modules: list[WholeModule] = Field(min_length=1, max_length=9)
    competitor: list[elements.Competitor] = Field(default=[], max_length=5)


class WholePrd(DataModel, Across, _Specified):
    task: list[elements.Task] = Field(default=[], max_length=MOST_TASKS["product"])
    summary: str


def _musts_due(context: TurnContext, module: Element) -> list[str]:
    """The labels of the must-haves that are still uncovered and that this module has to meet."""
    brief, modules = context.inputs.brief, context.state.of_type("module")
    missing = uncovered(brief, context.state.elements)
    return [k for k, m in must_labels(brief.must).items() if m in missing and home_of(m, modules) == module]


async def _write(context: TurnContext) -> Turn:
    modules = unwritten(context.state)
    replies = await together(_write_module(context, module) for module in modules)
    return _written_turn(context, modules, replies)


async def _write_module(context: TurnContext, module: Element) -> ModuleBody | None:
    musts, size, due = (
        context.inputs.brief.must,
        context.state.required(Size).size,
        _musts_due(context, module),
    )
    brief: dict[str, Narrowing] = {}
    if size == "change":
        detail = dict.fromkeys(elements.DETAIL_LISTS, OMIT) | {"exception_flows": Count(most=2)}
        brief = {"requirements": Count(1, 3 + len(musts)), "detail": Within(**detail)}

    def gate(reply: ModuleBody) -> list[str]:
        covered = {label for requirement in reply.requirements for label in requirement.covers}
        return [f"No requirement covers {label}." for label in due if label not in covered]

    form = Form(ModuleBody, covers=must_labels(musts), **brief)
    variables = {"module": module.id, "musts": due, "size": size, "checks": context.checks()}
    return await context.ask(
        Task("module", context.prompt().draft({module.id}), form, 6000, variables, [module.id], gate)
    )


def _written_turn(
    context: TurnContext, modules: Sequence[Element], bodies: Sequence[ModuleBody | None]
) -> Turn:
    """Every module gets its detail. Where none was written, a flagged one says so."""
    subject, ids, turn = context.subject, Ids(context.state), Turn()
    for module, body in zip(modules, bodies, strict=True):
        written = body.detail if body else elements.Detail(description=module.content["responsibility"])
        detail = new_element(subject, ids, "detail", written, module.id)
        if body is None:
            detail.flagged = context.gettext("Module {id} was not written.", id=module.id)
        requirements = body.requirements if body else []
        turn.elements += [
            detail,
            *(new_element(subject, ids, "requirement", r, module.id) for r in requirements),
        ]
    return turn


async def _round_off(context: TurnContext) -> Turn:
    size, one = context.state.required(Size).size, Count(most=1)
    form = (
        Form(Across, non_functional=OMIT, metric=OMIT, risk=one, question=one)
        if size == "change"
        else Form(Across)
    )
    reply = await context.ask(
        Task("round_off", context.prompt().overview().gaps(), form, 3500, {"size": size})
    )
    warnings = [] if reply else lacking(context, context.gettext("risks or open questions"))
    return Turn(elements=elements_from(context, Ids(context.state), reply), warnings=warnings)


async def _model_data(context: TurnContext) -> Turn:
    reply = await context.ask(Task("entities", context.prompt().overview(), Form(DataModel), 3500))
    warnings = [] if reply else lacking(context, context.gettext("data model"))
    return Turn(elements=elements_from(context, Ids(context.state), reply), warnings=warnings)


async def _structure(context: TurnContext) -> Turn:
    kept = keep_must_haves(context, Turn())
    summary, turn = await together([_summarise(context), settle_tasks(after(context, kept))])
    turn.elements, turn.entries = kept.elements + turn.elements, summary.entries
    return turn


async def _summarise(context: TurnContext) -> Turn:
    state, turn = context.state, Turn()
    earlier = (state.latest(Summary) or Summary(summary="")).summary
    if "summary" not in (state.latest(Pinned) or Pinned()).pinned and inherited(state) != state.elements:
        prompt = context.prompt().overview().add("earlier_summary", earlier)
        form = Form(Summarised if earlier else FirstSummary)
        reply = await context.ask_or_fail(Task("summary", prompt, form, 500, {"revising": bool(earlier)}))
        turn.entries.append(Summary(summary=reply.summary or earlier))
    return turn


async def _write_alone(context: TurnContext) -> Turn:
    """One agent writes the whole PRD in one call: the baseline that the team has to beat."""
    brief, files = context.inputs.brief, file_choices(context)
    prompt = context.prompt().add("code_files", "\n".join(files))
    form = Form(
        WholePrd,
        depends_on=module_ids("product"),
        covers=must_labels(brief.must),
        entity=only_if(brief.data_model),
        task=Within(
            requirements=[f"R{number}" for number in range(1, _MOST_REQUIREMENTS + 1)],
            depends_on=[f"T{number}" for number in range(1, MOST_TASKS["product"] + 1)],
            files=files,
            new_files=only_if(files),
        ),
    )
    reply = await context.ask_or_fail(Task("prd_alone", prompt, form, 8000, {"checks": context.checks()}))
    turns = [plan_turn(context, reply.model_copy(update={"task": []}))]
    turns.append(modules_turn(replace(context, state=fold(turns)), reply.modules, {}))
    turns.append(_written_turn(replace(context, state=fold(turns)), turns[-1].elements, reply.modules))
    turns.append(keep_must_haves(replace(context, state=fold(turns)), Turn()))
    turns.append(tasks_turn(replace(context, state=fold(turns)), reply.task, {}))
    turns.append(drop_idle_tasks(fold(turns)))
    turns.append(keep_coverage(replace(context, state=fold(turns))))
    whole = fold(turns)
    entries = [*whole.entries.values(), Summary(summary=reply.summary)]
    written = list(whole.elements.values())
    return Turn(elements=written, entries=entries, read=prompt.citable, warnings=whole.warnings)


WRITE = Action("write", _write)
ROUND_OFF = Action("round_off", _round_off)
MODEL_DATA = Action("entities", _model_data)
STRUCTURE = Action("structure", _structure)
WRITE_ALONE = Action("solo", _write_alone)
