"""The outline of a PRD: the planner's premises, the analyst's comparison, the architect's modules."""

from collections.abc import Mapping

from engine.debate.desk import Desk
from engine.debate.kind import Ids, Step, must_labels
from engine.debate.material import Material
from engine.debate.schema import Reply, Schema, each, many, one_of, record, text
from engine.kinds.parts import element_schema, new_element
from engine.kinds.prd.elements import fields_of
from engine.kinds.prd.integrity import has_cycle, module_faults
from engine.records.entries import from_notes
from engine.records.transcript import Element, State, Turn

SIZES = ("product", "feature", "change")
_MOST_MODULES = {"product": 9, "feature": 5, "change": 1}
Bounds = Mapping[str, tuple[int, int]]
"""The least and the most elements to write, by type."""

PLAN: Bounds = {"note": (1, 3), "persona": (0, 4), "constraint": (0, 8), "goal": (1, 4), "non_goal": (1, 6)}


def lists_of(bounds: Bounds, material: Material) -> dict[str, Schema]:
    return {
        name: many(element_schema(fields_of(name), material.citing()), least=least, most=most)
        for name, (least, most) in bounds.items()
    }


def elements_from(desk: Desk, ids: Ids, reply: Reply, bounds: Bounds) -> list[Element]:
    return [new_element(desk.kind, ids, name, item) for name in bounds for item in reply.get(name, [])]


def unusable(desk: Desk, role: str, english: str, chinese: str) -> str:
    return desk.say(
        f"The {role} gave no usable reply, so the PRD has no {english}.",
        f"{role} 未给出可用的回复，PRD 缺少{chinese}。",
    )


def plan_fields(material: Material) -> dict[str, Schema]:
    return {"size": one_of(SIZES), "title": text("a few words"), **lists_of(PLAN, material)}


async def plan(desk: Desk, state: State, step: Step) -> Turn:
    material = Material(desk, state, "planner").gaps()
    request = desk.request(
        "planner", "plan", material, record(**plan_fields(material)), max_tokens=3000, checks=desk.checks()
    )
    return plan_turn(desk, state, (await desk.ask(request)).value or {})


def plan_turn(desk: Desk, state: State, reply: Reply) -> Turn:
    brief, ids = desk.inputs.brief, Ids(state)
    # What an earlier decision settled is copied by code, and no model may reword it.
    decided = [new_element(desk.kind, ids, "constraint", {"statement": line}) for line in brief.constraints]
    notes = {
        "title": brief.name or reply.get("title") or brief.text.strip().splitlines()[0][:80],
        "size": reply.get("size", "feature"),
        "pinned": {constraint.id: ["statement"] for constraint in decided},
    }
    warnings = [] if reply else [unusable(desk, "planner", "background or goals", "背景与目标")]
    return Turn(
        elements=decided + elements_from(desk, ids, reply, PLAN), entries=from_notes(notes), warnings=warnings
    )


async def analyse(desk: Desk, state: State, step: Step) -> Turn:
    material = Material(desk, state, "analyst").draft()
    bounds = {"competitor": (0, 5), "differentiation": (0, 1)}
    request = desk.request(
        "analyst", "analyse", material, record(**lists_of(bounds, material)), max_tokens=2000
    )
    reply = (await desk.ask(request)).value
    if reply is None:
        return Turn(warnings=[unusable(desk, "analyst", "comparison with competitors", "竞品分析")])
    return Turn(elements=elements_from(desk, Ids(state), reply, bounds))


def module_ids(size: str) -> list[str]:
    return [f"M{number}" for number in range(1, _MOST_MODULES[size] + 1)]


async def architect(desk: Desk, state: State, step: Step) -> Turn:
    material, size = Material(desk, state, "architect").draft(), state.notes["size"]
    possible, labels = module_ids(size), must_labels(desk.inputs.brief.must)
    module = element_schema(
        fields_of("module", modules=possible if len(possible) > 1 else []), material.citing()
    )
    schema = record(
        modules=many(module, least=1, most=len(possible)),
        **({"must_haves": each(labels, one_of(possible))} if labels else {}),
    )

    def gate(reply: Reply) -> list[str]:
        modules = _modules(desk, state, reply)
        known = {module.id for module in modules}
        homes = reply.get("must_haves", {})
        return module_faults(modules) + [
            f"{k} is given to {m}, which is no module" for k, m in homes.items() if m not in known
        ]

    request = desk.request(
        "architect", "modules", material, schema, max_tokens=3000, gate=gate, size=size, musts=labels
    )
    return modules_turn(desk, state, (await desk.ask(request)).value or {})


def _modules(desk: Desk, state: State, reply: Reply) -> list[Element]:
    ids, labels = Ids(state), must_labels(desk.inputs.brief.must)
    modules = [new_element(desk.kind, ids, "module", module) for module in reply.get("modules", [])]
    for module in modules:
        module.content["covers"] = [
            labels[k] for k, home in reply.get("must_haves", {}).items() if home == module.id
        ]
    return modules


def modules_turn(desk: Desk, state: State, reply: Reply) -> Turn:
    """Keep the modules whatever was wrong with them, less any dependency that cannot hold."""
    modules = _modules(desk, state, reply)
    if not modules:
        whole = {"name": state.notes["title"], "responsibility": state.notes["title"], "features": []}
        modules = _modules(desk, state, {"modules": [whole]})
        modules[0].flagged = desk.gettext("The architect gave no usable modules.")
    sound: dict[str, list[str]] = {module.id: [] for module in modules}
    for module in modules:
        for other in module.content["depends_on"]:
            if other in sound and not has_cycle({**sound, module.id: [*sound[module.id], other]}):
                sound[module.id].append(other)
            else:
                module.flagged = desk.gettext(
                    "Its dependency on {other} was left out: it is unknown, or forms a cycle.", other=other
                )
        module.content["depends_on"] = sound[module.id]
    return Turn(elements=modules)
