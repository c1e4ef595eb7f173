"""The arbiter's turns: rule on every objection still open, and check the patches that follow."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import takewhile

from engine.debate.desk import Desk, together
from engine.debate.kind import Draft, Step
from engine.debate.material import Material, concerning
from engine.debate.review import mended_by_code
from engine.debate.schema import Reply, each, one_of, optional, record, text
from engine.debate.stopping import last_action
from engine.language import translate
from engine.records.base import CODE, PERSON, SEVERITIES, Outcome
from engine.records.objection import Move, Objection, Patch
from engine.records.transcript import State, Turn


def possible_outcomes(objection: Objection, draft: Draft) -> list[Outcome]:
    """Only what was patched can be fixed, and no model dismisses what a person raised."""
    changed = objection.target not in draft or any(move.patches for move in objection.thread)
    patched: list[Outcome] = ["fixed"] if changed else []
    dismissals: list[Outcome] = [] if objection.raised_by == PERSON else ["overruled", "accepted_risk"]
    return ["upheld", *patched, *dismissals]


def by_rule(lang: str) -> str:
    """The reason on record for what code upholds."""
    return translate(lang, "A rule decided this.")


def rulings_by_code(desk: Desk, state: State, step: Step) -> list[Move]:
    by_code = [objection for objection in state.open_objections() if objection.raised_by == CODE]
    mended = mended_by_code(desk, by_code, desk.kind.ruled_by_code(state) if by_code else [], step.round)
    return mended + [
        Move.ruling(o.id, CODE, step.round, "upheld", by_rule(desk.inputs.brief.lang))
        for o in by_code
        if o.id not in {move.objection for move in mended}
    ]


async def rule(desk: Desk, state: State, step: Step) -> Turn:
    due = [objection for objection in state.open_objections() if objection.raised_by != CODE]
    batches = desk.batches("arbiter", due)
    replies = await together(_rule(desk, state, batch) for batch in batches)
    turn, draft = Turn(moves=rulings_by_code(desk, state, step)), dict(state.elements)
    for batch, reply in zip(batches, replies, strict=True):
        for objection in batch:
            ruling = reply[objection.id]
            move = Move.ruling(objection.id, "arbiter", step.round, ruling["outcome"], ruling["reason"])
            move.severity = ruling["severity"]
            corrections = {name: value for name, value in ruling.get("corrected", {}).items() if value}
            if corrections and move.outcome in ("upheld", "accepted_risk"):
                before = draft[objection.target]
                content = {**before.content, **desk.kind.from_reply(before.type, corrections, before)}
                draft[before.id] = before.model_copy(update={"content": content})
                move.patches = [Patch(element=before.id, before=before.content, after=content)]
            turn.moves.append(move)
    turn.elements = [element for element in draft.values() if element != state.elements[element.id]]
    return turn


async def _rule(desk: Desk, state: State, objections: Sequence[Objection]) -> Reply:
    material = Material(desk, state, "arbiter").draft(concerning(objections)).objections(objections)
    # A repeat can be told only beside the objections that others raised at the same places.
    places = concerning(objections)
    earlier = takewhile(lambda other: other != objections[0], state.objections.values())
    material.history(
        [o for o in earlier if places & concerning([o])], "already on record: not for you to rule on"
    )
    correctable = desk.kind.correctable(state, material.citing())
    corrected = (
        {"corrected": record(**{k: optional(v) for k, v in correctable.items()})} if correctable else {}
    )
    rulings = {
        objection.id: record(
            reason=text("one sentence"),
            outcome=one_of(possible_outcomes(objection, desk.kind.targets(state))),
            severity=one_of(SEVERITIES),
            **corrected,
        )
        for objection in objections
    }
    request = desk.request(
        "arbiter", "rule", material, record(**rulings), max_tokens=300 + 300 * len(objections),
        subject=desk.kind.subject, family=desk.kind.family, may_correct=bool(correctable),
        any_patched=any("fixed" in ruling["properties"]["outcome"]["enum"] for ruling in rulings.values()),
    )  # fmt: skip
    return await desk.insist(replace(request, trust_repaired=_upholds_all))


def _upholds_all(reply: Reply) -> bool:
    return all(ruling["outcome"] == "upheld" for ruling in reply.values())


def mended(state: State) -> list[Objection]:
    """Upheld objections whose author has since patched the draft."""
    return [o for o in state.objections.values() if o.outcome == "upheld" and last_action(o) == "patched"]


async def check(desk: Desk, state: State, step: Step) -> Turn:
    due = mended(state)
    batches = desk.batches("arbiter", [objection for objection in due if objection.raised_by != CODE])
    checked = await together(_check(desk, state, step, batch) for batch in batches)
    by_code = mended_by_code(desk, due, desk.kind.ruled_by_code(state), step.round)
    return Turn(moves=by_code + [move for batch in checked for move in batch])


async def _check(desk: Desk, state: State, step: Step, objections: Sequence[Objection]) -> list[Move]:
    material = Material(desk, state, "arbiter").draft(concerning(objections)).objections(objections)
    verdict = record(reason=text("one sentence"), outcome=one_of(["upheld", "fixed"]))
    schema = each((objection.id for objection in objections), verdict)
    request = desk.request("arbiter", "check", material, schema, max_tokens=200 + 150 * len(objections))
    reply = await desk.insist(replace(request, trust_repaired=_upholds_all))
    return [Move.ruling(key, "arbiter", step.round, v["outcome"], v["reason"]) for key, v in reply.items()]
