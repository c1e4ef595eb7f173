"""What code can prove about a PRD: sound modules, every one written, every must-have met."""

from collections import Counter
from collections.abc import Mapping, Sequence
from graphlib import CycleError, TopologicalSorter

from engine.debate.context import TurnContext
from engine.debate.subject import Draft, Ids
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


def module_faults(modules: Sequence[Element]) -> list[str]:
    dependencies = {module.id: module.content["depends_on"] for module in modules}
    faults = [
        f"{module_id} depends on {other}, which is no module"
        for module_id, others in dependencies.items()
        for other in others
        if other not in dependencies
    ]
    faults += ["the modules' dependencies form a cycle"] if has_cycle(dependencies) else []
    names = Counter(module.content["name"].casefold() for module in modules)
    features = Counter(f["name"].casefold() for module in modules for f in module.content["features"])
    return faults + [f"'{name}' stands twice" for name, count in (names | features).items() if count > 1]


def uncovered(brief: Brief, draft: Draft) -> list[str]:
    covered = {
        must for requirement in _of_type(draft, "requirement") for must in requirement.content["covers"]
    }
    return [must for must in brief.must if must not in covered]


def faults(brief: Brief, draft: Draft) -> list[str]:
    parents = {requirement.parent for requirement in _of_type(draft, "requirement")}
    return [
        *module_faults(_of_type(draft, "module")),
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
