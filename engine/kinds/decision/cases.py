"""The writer's part in a decision: the options, and the best case for each."""

from collections.abc import Mapping, Sequence

from engine.debate.change import reopened
from engine.debate.desk import Desk, together
from engine.debate.kind import Ids, Step, criterion_labels, must_labels
from engine.debate.material import Material
from engine.debate.schema import Reply, Schema, each, many, one_of, optional, record, text
from engine.kinds.parts import element_schema
from engine.records.brief import Brief
from engine.records.entries import from_notes
from engine.records.transcript import Element, State, Turn, cited_in

_SCORE: Schema = {"type": "integer", "enum": [1, 2, 3, 4, 5]}


def case_fields(brief: Brief, citing: dict[str, Schema]) -> dict[str, Schema]:
    fields = {"case": text("the strongest honest case, in three to five sentences")}
    reason = text("one sentence, with the figures")
    if brief.must:
        mark = record(reason=reason, **citing, status=one_of(["pass", "fail", "unknown"]))
        fields["musts"] = each(must_labels(brief.must), mark)
    if brief.criteria:
        fields["scores"] = each(
            criterion_labels(brief.criteria), record(reason=reason, **citing, score=_SCORE)
        )
    return fields


def options_by_id(desk: Desk, state: State) -> dict[str, str]:
    """The options as typed or as listed by the writer. One that the parent run had keeps its id."""
    ids, known = Ids(state), {option.content["option"]: option.id for option in state.of_type("option")}
    options = desk.inputs.brief.options or state.notes["options"]
    return {known.get(option) or ids.next("OPT"): option for option in options}


def show_options(options: Mapping[str, str]) -> str:
    return "\n".join(f"[{option_id}] {option}" for option_id, option in options.items())


def distinct_options(reply: Reply) -> list[str]:
    options = [option.casefold() for option in reply["options"]]
    twins = [option for index, option in enumerate(options) if option in options[:index]]
    return [f"The option '{option}' is listed twice." for option in twins]


async def list_options(desk: Desk, state: State, step: Step) -> Turn:
    material = Material(desk, state, "writer")
    schema = record(options=many(text("one course of action, in at most 12 words"), least=2, most=5))
    request = desk.request("writer", "options", material, schema, max_tokens=400, gate=distinct_options)
    return Turn(entries=from_notes({"options": (await desk.insist(request))["options"]}))


async def draft(desk: Desk, state: State, step: Step) -> Turn:
    options = options_by_id(desk, state)
    replies = await together(_cases(desk, state, options, b) for b in desk.batches("writer", list(options)))
    return cases_turn(desk, state, {key: case for reply in replies for key, case in reply.items()})


def cases_turn(desk: Desk, state: State, written: Mapping[str, Reply]) -> Turn:
    """Make each option's element from its case, if one was written. An option is never left out."""
    turn = Turn(moves=reopened(desk, state, set(state.elements)))
    for option_id, option in options_by_id(desk, state).items():
        before, reply = state.elements.get(option_id), written.get(option_id, {})
        fields = {k: value for k, value in reply.items() if k in ("case", "musts", "scores") and value}
        content: Reply = {"option": option, "case": before.content["case"] if before else ""}
        content |= desk.kind.from_reply("option", fields, before)
        marked = {mark["must"]: mark for mark in content["musts"]}
        unmarked = {"status": "unknown", "reason": desk.gettext("Not assessed."), "facts": []}
        content["musts"] = [marked.get(must, {"must": must, **unmarked}) for must in desk.inputs.brief.must]
        element = Element(
            id=option_id, type="option", owner="writer", content=content, certainty=reply.get("certainty"),
            facts=cited_in([reply, {"facts": before.facts if before else []}]),
        )  # fmt: skip
        if not reply:
            element.flagged = desk.gettext("The writer gave no usable case.")
        elif uncited_marks({option_id: reply}):
            element.flagged = desk.gettext("A must-have is marked without a fact.")
        turn.elements.append(before if before and before.content == content and reply else element)
    return turn


def uncited_marks(cases: Mapping[str, Reply]) -> list[str]:
    return [
        f"{option_id} is marked {mark['status']} on {label} with no fact: cite one, or mark it unknown."
        for option_id, case in cases.items()
        for label, mark in (case.get("musts") or {}).items()
        if mark and mark["status"] != "unknown" and mark.get("facts") == []
    ]


async def _cases(desk: Desk, state: State, options: Mapping[str, str], batch: Sequence[str]) -> Reply:
    material = Material(desk, state, "writer").add("options", show_options(options))
    material.gaps()
    earlier = [state.elements[option_id] for option_id in options if option_id in state.elements]
    material.elements(earlier)
    fields = case_fields(desk.inputs.brief, material.citing())
    kept = {**fields, "case": optional(fields["case"])}
    schema = record(
        **{key: element_schema(kept if key in state.elements else fields, material.citing()) for key in batch}
    )
    marks = len(desk.inputs.brief.must) + len(desk.inputs.brief.criteria)
    request = desk.request(
        "writer", "cases", material, schema, max_tokens=len(batch) * (500 + 150 * marks), gate=uncited_marks,
        checks=desk.checks(), brief=desk.inputs.brief, revising=bool(earlier),
    )  # fmt: skip
    return (await desk.ask(request)).value or {}
