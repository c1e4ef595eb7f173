"""The arbiter's part in a decision: choose in both orders, then write the record."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from engine.debate.desk import Desk, together
from engine.debate.kind import Step
from engine.debate.material import Material
from engine.debate.schema import Reply, Schema, each, many, one_of, record, text
from engine.kinds.decision.cases import case_fields, cases_turn, options_by_id, show_options
from engine.kinds.decision.scoring import is_disqualified, musts_marked, total
from engine.kinds.parts import RISK_FIELDS, element_schema
from engine.records.base import LEVELS
from engine.records.entries import from_notes
from engine.records.transcript import Element, State, Turn, cited_in

NO_CHOICE = ("insufficient_evidence", "none_qualifies")


def _ruling_fields(choices: Sequence[str], material: Material) -> dict[str, Schema]:
    return {
        "analysis": text("what the choice turns on, and what the facts show about that"),
        "ruling": one_of([*choices, *NO_CHOICE]),
        "rationale": text("why, for a reader who saw none of this, in two to four sentences"),
        **{name: {**schema, "minItems": 1} for name, schema in material.citing().items()},
        "missing_evidence": many(text("a specific fact to find out, and from where"), most=4),
        "confidence": one_of(LEVELS),
    }


def _closing_fields(material: Material) -> dict[str, Schema]:
    return {
        "dissent": text("the strongest argument against this ruling, in one or two sentences"),
        "would_reverse": many(text("an observable finding, with its threshold"), least=1, most=3),
        "conditions": many(text("something to do or confirm before going ahead"), most=3),
        "risks": many(record(**RISK_FIELDS, **material.citing()), most=4),
    }


def _names_the_gap(reply: Reply) -> list[str]:
    unnamed = reply["ruling"] == "insufficient_evidence" and not reply["missing_evidence"]
    return ["You ruled that the evidence is insufficient: name the missing fact."] if unnamed else []


def _record(desk: Desk, state: State, options: Sequence[Element]) -> Material:
    """Everything that the arbiter weighs, with the options and what was said of them in the order given."""
    material = Material(desk, state, "arbiter").elements(options)
    by_option = [o for option in options for o in state.objections.values() if o.target == option.id]
    material.history(by_option, "objections", share=0.25)
    standing = [
        f"{option.id}: disqualified, since it fails a must-have"
        if is_disqualified(option)
        else f"{option.id}: weighted score {total(option)} of 5"
        for option in options
        if is_disqualified(option) or total(option)
    ]
    material.add("worked out by code", "\n".join(standing))
    return material.gaps()


async def _rule(desk: Desk, state: State, options: Sequence[Element], earlier: Sequence[Reply] = ()) -> Reply:
    material = _record(desk, state, options)
    material.add("two earlier rulings", "\n".join(f"{r['ruling']}: {r['analysis']}" for r in earlier))
    eligible = [option.id for option in options if not is_disqualified(option)]
    request = desk.request(
        "arbiter", "decide", material, record(**_ruling_fields(eligible, material)), max_tokens=1200,
        gate=_names_the_gap, tie_break=bool(earlier), scored=bool(desk.inputs.brief.criteria),
    )  # fmt: skip
    return await desk.insist(replace(request, trust_repaired=lambda _: False))


async def decide(desk: Desk, state: State, step: Step) -> Turn:
    options = state.of_type("option")
    if all(map(is_disqualified, options)):
        return none_qualifies(desk, options)
    both = await together(_rule(desk, state, order) for order in (options, options[::-1]))
    if both[0]["ruling"] == both[1]["ruling"]:
        confidence = min((ruling["confidence"] for ruling in both), key=LEVELS.index)
        return ruling_turn(desk, options, {**both[0], "confidence": confidence}, order_stable=True)
    turn = ruling_turn(
        desk, options, {**await _rule(desk, state, options, both), "confidence": "low"}, order_stable=False
    )
    turn.warnings.append(unstable_warning(desk))
    return turn


def unstable_warning(desk: Desk) -> str:
    return desk.gettext(
        "The arbiter's ruling changed with the order of the options, and a third ruling settled it."
    )


def none_qualifies(desk: Desk, options: Sequence[Element]) -> Turn:
    failures = [(option.content["option"], musts_marked(option, "fail")[0]) for option in options]
    reasons = [
        desk.gettext(
            "“{option}” fails “{must}”: {reason}", option=option, must=mark["must"], reason=mark["reason"]
        )
        for option, mark in failures
    ]
    ruling = {
        "ruling": "none_qualifies",
        "rationale": " ".join(reasons),
        "facts": cited_in([mark for _, mark in failures]),
        "confidence": "medium" if all(mark.get("facts") for _, mark in failures) else "low",
    }
    return ruling_turn(desk, options, ruling, order_stable=True)


def ruling_turn(desk: Desk, options: Sequence[Element], reply: Reply, *, order_stable: bool) -> Turn:
    """Record a ruling: an option's id or one of `NO_CHOICE`, with `rationale`, `facts` and `confidence`."""
    chosen = next((option for option in options if option.id == reply["ruling"]), None)
    ruling = {
        "verdict": "decided" if chosen else reply["ruling"],
        "choice": chosen.content["option"] if chosen else None,
        "rationale": reply["rationale"],
        "facts": cited_in(reply),
        "confidence": reply["confidence"],
        "missing_evidence": reply.get("missing_evidence", []),
        "order_stable": order_stable,
    }
    turn = Turn(entries=from_notes({"ruling": ruling}))
    best = max(
        (option for option in options if not is_disqualified(option)),
        key=lambda o: total(o) or 0,
        default=None,
    )
    if chosen and best and (total(best) or 0) > (total(chosen) or 0) > 0:
        name = best.content["option"]
        turn.warnings.append(
            desk.gettext(
                "“{name}” scores higher on the criteria than the choice: {best} against {chosen}.",
                name=name,
                best=total(best),
                chosen=total(chosen),
            )
        )
    return turn


def closing_notes(desk: Desk, options: Sequence[Element], ruling: Reply, reply: Reply) -> dict[str, Any]:
    """The rest of the record. A must-have that the choice is not known to meet becomes a condition."""
    unknown = [
        desk.gettext("Confirm this must-have, which the evidence leaves open: {must}", must=mark["must"])
        for option in options
        if option.content["option"] == ruling["choice"]
        for mark in musts_marked(option, "unknown")
    ]
    closing = {name: reply.get(name, []) for name in ("dissent", "would_reverse", "risks")}
    return {"closing": {**closing, "conditions": [*unknown, *reply.get("conditions", [])]}}


async def structure(desk: Desk, state: State, step: Step) -> Turn:
    options, ruling = state.of_type("option"), state.notes["ruling"]
    material = _record(desk, state, options)
    lines = [f"Ruling: {ruling['choice'] or ruling['verdict']}", f"Why: {ruling['rationale']}"]
    lines += [f"Still unknown: {gap}" for gap in ruling["missing_evidence"]]
    material.add("your ruling", "\n".join(lines))
    request = desk.request(
        "arbiter", "record", material, record(**_closing_fields(material)), max_tokens=1500,
        verdict=ruling["verdict"],
    )  # fmt: skip
    return Turn(entries=from_notes(closing_notes(desk, options, ruling, await desk.insist(request))))


async def solo(desk: Desk, state: State, step: Step) -> Turn:
    """One agent, one call: the baseline that the debate has to beat."""
    options = options_by_id(desk, state)
    material = Material(desk, state, "writer").add("options", show_options(options))
    case = element_schema(case_fields(desk.inputs.brief, material.citing()), material.citing())
    schema = record(
        cases=each(options, case), **_ruling_fields(list(options), material), **_closing_fields(material)
    )

    def gate(reply: Reply) -> list[str]:
        marks = reply["cases"].get(reply["ruling"], {}).get("musts", {})
        failing = any(mark["status"] == "fail" for mark in marks.values())
        return _names_the_gap(reply) + (
            ["You chose an option that you marked as failing."] if failing else []
        )

    reply = await desk.insist(
        desk.request("writer", "decide_alone", material, schema, max_tokens=5000, gate=gate)
    )
    turn = cases_turn(desk, state, reply["cases"])
    verdict = {name: reply[name] for name in _ruling_fields([], material)}
    ruled = ruling_turn(desk, turn.elements, verdict, order_stable=False)
    turn.entries = from_notes(ruled.notes | closing_notes(desk, turn.elements, ruled.notes["ruling"], reply))
    turn.read, turn.warnings = material.citable, ruled.warnings
    return turn
