"""The body of a PRD: one task a module, then what spans the modules, then the summary."""

from collections.abc import Sequence

from engine.debate.desk import Desk, together
from engine.debate.kind import Ids, Step, must_labels
from engine.debate.material import Material
from engine.debate.schema import Reply, Schema, many, optional, record, text
from engine.kinds.parts import element_schema, inherited, new_element
from engine.kinds.prd import outline
from engine.kinds.prd.elements import fields_of
from engine.kinds.prd.integrity import home_of, keep_must_haves, uncovered, unwritten
from engine.kinds.prd.outline import Bounds, elements_from, lists_of, unusable
from engine.records.entries import from_notes
from engine.records.transcript import Element, State, Turn, fold

_ACROSS: Bounds = {"non_functional": (0, 8), "metric": (0, 4), "risk": (0, 5), "question": (0, 6)}
_ACROSS_A_CHANGE: Bounds = {"risk": (0, 1), "question": (0, 1)}
_ENTITIES: Bounds = {"entity": (1, 15)}
_DETAIL_OF_A_CHANGE = ("description", "exception_flows")
_SUMMARY = text("what is built, for whom and why, in at most 50 words")


def _module_fields(desk: Desk, material: Material, size: str) -> dict[str, Schema]:
    detail = {k: v for k, v in fields_of("detail").items() if size != "change" or k in _DETAIL_OF_A_CHANGE}
    requirement = element_schema(fields_of("requirement", desk.inputs.brief.must), material.citing())
    most = None
    if size == "change":
        detail["exception_flows"] = {**detail["exception_flows"], "maxItems": 2}
        most = 3 + len(desk.inputs.brief.must)
    return {
        "requirements": many(requirement, least=1, most=most),
        "detail": element_schema(detail, material.citing()),
    }


def musts_due(desk: Desk, state: State, module: Element) -> dict[str, str]:
    """By label, the must-haves that are still uncovered and that this module has to meet."""
    brief, modules = desk.inputs.brief, state.of_type("module")
    missing = uncovered(brief, state.elements)
    return {
        k: m for k, m in must_labels(brief.must).items() if m in missing and home_of(m, modules) == module
    }


async def write(desk: Desk, state: State, step: Step) -> Turn:
    modules = unwritten(state)
    replies = await together(_write(desk, state, module) for module in modules)
    return written_turn(desk, state, list(zip(modules, replies, strict=True)))


async def _write(desk: Desk, state: State, module: Element) -> Reply | None:
    material, due = Material(desk, state, "writer").draft({module.id}), musts_due(desk, state, module)

    def gate(reply: Reply) -> list[str]:
        covered = {label for requirement in reply["requirements"] for label in requirement.get("covers", [])}
        return [f"No requirement covers {label}." for label in due if label not in covered]

    request = desk.request(
        "writer", "module", material, record(**_module_fields(desk, material, state.notes["size"])),
        max_tokens=6000, gate=gate, module=module.id, musts=list(due), size=state.notes["size"],
        checks=desk.checks(),
    )  # fmt: skip
    return (await desk.ask(request)).value


def written_turn(desk: Desk, state: State, replies: Sequence[tuple[Element, Reply | None]]) -> Turn:
    """Every module gets its detail. Where none was written, a flagged one says so."""
    ids, turn = Ids(state), Turn()
    for module, reply in replies:
        fields = reply["detail"] if reply else {"description": module.content["responsibility"]}
        detail = new_element(desk.kind, ids, "detail", fields, module.id)
        if reply is None:
            detail.flagged = desk.gettext("Module {id} was not written.", id=module.id)
        requirements = reply["requirements"] if reply else []
        turn.elements += [
            detail,
            *(new_element(desk.kind, ids, "requirement", r, module.id) for r in requirements),
        ]
    return turn


async def round_off(desk: Desk, state: State, step: Step) -> Turn:
    material, size = Material(desk, state, "writer").overview(), state.notes["size"]
    material.gaps()
    bounds = _ACROSS_A_CHANGE if size == "change" else _ACROSS
    request = desk.request(
        "writer", "round_off", material, record(**lists_of(bounds, material)), max_tokens=3500, size=size
    )
    if (reply := (await desk.ask(request)).value) is None:
        return Turn(warnings=[unusable(desk, "writer", "risks or open questions", "风险与待定问题")])
    return Turn(elements=elements_from(desk, Ids(state), reply, bounds))


async def model_data(desk: Desk, state: State, step: Step) -> Turn:
    material = Material(desk, state, "modeller").overview()
    request = desk.request(
        "modeller", "entities", material, record(**lists_of(_ENTITIES, material)), max_tokens=3500
    )
    if (reply := (await desk.ask(request)).value) is None:
        return Turn(warnings=[unusable(desk, "modeller", "data model", "数据模型")])
    return Turn(elements=elements_from(desk, Ids(state), reply, _ENTITIES))


async def structure(desk: Desk, state: State, step: Step) -> Turn:
    turn, earlier = Turn(), state.notes.get("summary")
    if "summary" not in state.notes.get("pinned", {}) and inherited(state) != state.elements:
        material = Material(desk, state, "arbiter").overview().add("earlier summary", earlier or "")
        schema = record(summary=optional(_SUMMARY) if earlier else _SUMMARY)
        request = desk.request("arbiter", "summary", material, schema, max_tokens=500, revising=bool(earlier))
        turn.entries += from_notes({"summary": (await desk.insist(request))["summary"] or earlier})
    return keep_must_haves(desk, state, turn)


async def solo(desk: Desk, state: State, step: Step) -> Turn:
    """One agent writes the whole PRD in one call: the baseline that the team has to beat."""
    material = Material(desk, state, "writer")
    outlined = fields_of("module", modules=outline.module_ids("product"))
    body = _module_fields(desk, material, "product")
    bounds = {"competitor": (0, 5), **_ACROSS, **(_ENTITIES if desk.inputs.brief.data_model else {})}
    schema = record(
        **outline.plan_fields(material),
        modules=many(element_schema({**outlined, **body}, material.citing()), least=1, most=9),
        **lists_of(bounds, material),
        summary=_SUMMARY,
    )
    reply = await desk.insist(
        desk.request("writer", "prd_alone", material, schema, max_tokens=8000, checks=desk.checks())
    )
    turns = [outline.plan_turn(desk, state, reply)]
    bare = [
        {name: value for name, value in module.items() if name not in body} for module in reply["modules"]
    ]
    turns.append(outline.modules_turn(desk, fold(turns), {"modules": bare}))
    turns.append(
        written_turn(desk, fold(turns), list(zip(turns[-1].elements, reply["modules"], strict=True)))
    )
    whole = fold([*turns, Turn(elements=elements_from(desk, Ids(state), reply, bounds))])
    notes = {**whole.notes, "summary": reply["summary"]}
    return keep_must_haves(
        desk,
        state,
        Turn(elements=list(whole.elements.values()), entries=from_notes(notes), read=material.citable),
    )
