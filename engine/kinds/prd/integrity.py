"""What code can prove about a PRD: sound modules and tasks, every module written, every must-have met."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from graphlib import CycleError, TopologicalSorter

from engine.debate.context import TurnContext
from engine.debate.subject import Draft, Ids
from engine.kinds.prd.record import urgency
from engine.language import translate
from engine.records.base import CODE
from engine.records.brief import Brief
from engine.records.objection import Objection
from engine.records.transcript import Element, State, Turn, fold

UNCOVERED_CHECK = "gate.uncovered-must-have"


def _of_type(draft: Draft, type_name: str) -> list[Element]:
    return [element for element in draft.values() if element.type == type_name]


def has_cycle(dependencies: Mapping[str, Sequence[str]]) -> bool:
    try:
        TopologicalSorter(dependencies).prepare()
    except CycleError:
        return True
    return False


def dependency_faults(elements: Sequence[Element], noun: str) -> list[str]:
    dependencies = {element.id: element.content["depends_on"] for element in elements}
    faults = [
        f"{element_id} depends on {other}, which is no {noun}"
        for element_id, others in dependencies.items()
        for other in others
        if other not in dependencies
    ]
    return faults + ([f"the {noun}s' dependencies form a cycle"] if has_cycle(dependencies) else [])


def cut_dependencies(context: TurnContext, elements: Sequence[Element]) -> None:
    """Leave out each dependency that cannot hold, and flag its element."""
    sound: dict[str, list[str]] = {element.id: [] for element in elements}
    for element in elements:
        for other in element.content["depends_on"]:
            if other in sound and not has_cycle({**sound, element.id: [*sound[element.id], other]}):
                sound[element.id].append(other)
            else:
                element.flagged = context.gettext(
                    "Its dependency on {other} was left out: it is unknown, or forms a cycle.", other=other
                )
        element.content["depends_on"] = sound[element.id]


def in_working_order(draft: Draft) -> list[Element]:
    """The tasks, most urgent first and otherwise as written, each after those that it depends on."""
    priorities = {r.id: r.content["priority"] for r in _of_type(draft, "requirement")}
    tasks = sorted(
        _of_type(draft, "task"), key=lambda task: urgency(task.content["requirements"], priorities)
    )
    waiting, ordered = {task.id: task for task in tasks}, []

    def place(task_id: str) -> None:
        if task := waiting.pop(task_id, None):
            for needed in [key for key in waiting if key in task.content["depends_on"]]:
                place(needed)
            ordered.append(task)

    for task in tasks:
        place(task.id)
    return ordered


def unplanned(draft: Draft) -> list[Element]:
    """The requirements that need a task and have none."""
    planned = {key for task in _of_type(draft, "task") for key in task.content["requirements"]}
    return [
        r for r in _of_type(draft, "requirement") if r.content["priority"] != "P2" and r.id not in planned
    ]


def module_faults(modules: Sequence[Element]) -> list[str]:
    faults = dependency_faults(modules, "module")
    names = Counter(module.content["name"].casefold() for module in modules)
    features = Counter(f["name"].casefold() for module in modules for f in module.content["features"])
    return faults + [f"'{name}' stands twice" for name, count in (names | features).items() if count > 1]


def uncovered(brief: Brief, draft: Draft) -> list[str]:
    covered = {
        must for requirement in _of_type(draft, "requirement") for must in requirement.content["covers"]
    }
    return [must for must in brief.must if must not in covered]


def faults(brief: Brief, draft: Draft, files: Collection[str]) -> list[str]:
    requirements, tasks = _of_type(draft, "requirement"), _of_type(draft, "task")
    parents = {requirement.parent for requirement in requirements}
    return [
        *module_faults(_of_type(draft, "module")),
        *(
            f"{r.id} needs an acceptance test"
            for r in requirements
            if not (r.content["acceptance"] or r.flagged)
        ),
        *dependency_faults(tasks, "task"),
        *(f"{n} is not among the sources" for task in tasks for n in task.content["files"] if n not in files),
        *(f"no requirement covers the must-have '{must}'" for must in uncovered(brief, draft)),
        *(f"{d.parent} has no requirement" for d in _of_type(draft, "detail") if d.parent not in parents),
        *(f"{e.id} belongs to no module" for e in draft.values() if e.parent and e.parent not in draft),
        *(f"there is no {name}" for name in ("goal", "non_goal", "module") if not _of_type(draft, name)),
    ]


def unwritten(state: State) -> list[Element]:
    written = {detail.parent for detail in state.of_type("detail")}
    return [module for module in state.of_type("module") if module.id not in written]


def home_of(must: str, modules: Sequence[Element]) -> Element:
    """The module that has to meet a must-have: the one that was given it, or else the first."""
    return next((module for module in modules if must in module.content["covers"]), modules[0])


def coverage_objections(brief: Brief, state: State) -> list[Objection]:
    missing, modules = uncovered(brief, state.elements), state.of_type("module")
    objections = []
    for detail in state.of_type("detail"):
        if musts := "; ".join(must for must in missing if home_of(must, modules).id == detail.parent):
            objections.append(
                Objection(
                    id="",
                    round=0,
                    check=UNCOVERED_CHECK,
                    target=detail.id,
                    severity="blocker",
                    raised_by=CODE,
                    problem=translate(brief.lang, "No requirement covers: {musts}", musts=musts),
                    suggestion=translate(brief.lang, "Add a requirement for it, and name it in `covers`."),
                )
            )
    return objections


def keep_must_haves(context: TurnContext, turn: Turn) -> Turn:
    """A must-have that no author covered enters the PRD in the user's own words, flagged."""
    final = fold([*context.state.turns, turn])
    ids = Ids(final)
    for must in uncovered(context.inputs.brief, final.elements):
        content = {"statement": must, "priority": "P0", "acceptance": [], "covers": [must]}
        flagged = context.gettext(
            "No author covered the must-have “{must}”. It stands as typed, with no test.", must=must
        )
        parent = home_of(must, final.of_type("module")).id
        turn.elements.append(
            Element(
                id=ids.next("R"),
                type="requirement",
                owner="writer",
                content=content,
                parent=parent,
                flagged=flagged,
            )
        )
    return turn
