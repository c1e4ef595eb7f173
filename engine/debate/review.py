"""The reviewer's turn: check the answers to earlier objections, and raise new ones."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import chain

from engine.debate.desk import Desk, together
from engine.debate.kind import Ids, Step
from engine.debate.material import DRAFT_SHARE, Material, concerning, fitting, windows
from engine.debate.panel import is_outweighed, is_repeat, majority, merged
from engine.debate.schema import Reply, each, flag, many, one_of, record, text
from engine.debate.stopping import last_action
from engine.records.base import CODE, SEVERITIES
from engine.records.checklist import Check, Checklist
from engine.records.objection import Move, Objection
from engine.records.transcript import Element, State, Turn, fold

# Attention thins out over a long text well before the context is full.
_MOST_WINDOW_TOKENS = 12_000
_MOST_OFF_RECORD_TOKENS = 6_000


@dataclass(frozen=True)
class _Reading:
    """One task of a reviewer: some checks over some of the draft."""

    checks: list[Check]
    shown: list[Element]
    focus: list[str]
    view: str
    """`whole`, `part`, or `across` for the task that looks for what spans the parts."""


async def review(desk: Desk, state: State, step: Step) -> Turn:
    rechecked, raised = await together([recheck(desk, state, step), find(desk, state, step)])
    return review_turn(desk, state, step, rechecked.moves, raised)


def review_turn(desk: Desk, state: State, step: Step, moves: list[Move], raised: Turn) -> Turn:
    """Join a model's work with the checks that code decides, drop what is settled, and number the rest."""
    by_code = [desk.kind.place(objection) for objection in desk.kind.ruled_by_code(state)]
    by_model = [desk.kind.place(objection) for objection in raised.objections]
    moves = [*moves, *mended_by_code(desk, state.open_objections(), by_code, step.round)]
    earlier = list(fold([*state.turns, Turn(moves=moves)]).objections.values())
    new = [o for o in by_code if not is_repeat(o, earlier) and not is_outweighed(o, [*earlier, *by_model])]
    for objection in by_model:
        rewritten = state.elements.get(objection.target) != state.first_drafts.get(objection.target)
        new += [] if is_repeat(objection, [*earlier, *new], rewritten=rewritten) else [objection]
    ids = Ids(state)
    numbered = [o.model_copy(update={"id": ids.next("O"), "round": max(step.round, 1)}) for o in new]
    return raised.model_copy(update={"objections": numbered, "moves": moves})


def mended_by_code(
    desk: Desk, objections: Iterable[Objection], firing: Sequence[Objection], round_number: int
) -> list[Move]:
    """Close the objections whose rule no longer fires."""
    still = {(objection.check, objection.target) for objection in firing}
    reason = desk.gettext("The rule no longer fires.")
    return [
        Move(objection=o.id, by=CODE, round=round_number, action="accepted", text=reason, outcome="fixed")
        for o in objections
        if o.raised_by == CODE and (o.check, o.target) not in still
    ]


async def recheck(desk: Desk, state: State, step: Step) -> Turn:
    answered = [
        objection
        for objection in state.open_objections()
        if objection.raised_by != CODE and last_action(objection) in ("patched", "rebutted")
    ]
    batches = await together(
        _recheck(desk, state, step, batch) for batch in desk.batches("reviewer", answered)
    )
    return Turn(moves=[move for batch in batches for move in batch])


async def _recheck(desk: Desk, state: State, step: Step, objections: Sequence[Objection]) -> list[Move]:
    material = Material(desk, state, "reviewer").draft(concerning(objections)).objections(objections)
    verdict = record(reason=text("one short sentence"), verdict=one_of(["accept", "press"]))
    schema = each((objection.id for objection in objections), verdict)
    request = desk.request("reviewer", "recheck", material, schema, max_tokens=200 + 150 * len(objections))
    reply = await desk.insist(
        replace(request, trust_repaired=lambda reply: all(v["verdict"] == "press" for v in reply.values()))
    )
    return [
        answer_checked(o, reply[o.id]["verdict"] == "accept", reply[o.id]["reason"], step.round)
        for o in objections
    ]


def answer_checked(objection: Objection, accepted: bool, reason: str, round_number: int) -> Move:
    move = Move(objection=objection.id, by="reviewer", round=round_number, action="pressed", text=reason)
    if accepted:
        move.action, move.outcome = (
            "accepted",
            "fixed" if last_action(objection) == "patched" else "withdrawn",
        )
    return move


def unreviewed(desk: Desk, state: State) -> list[str]:
    """The ids that are new or changed since the reviewer last saw them. Nothing else is reviewed again."""
    changed: set[str] = set()
    for turn in reversed(state.turns):
        if turn.action == "review" or (turn.action == "inherit" and desk.kind.family != "decision"):
            return [element_id for element_id in desk.kind.targets(state) if element_id in changed]
        changed.update(element.id for element in turn.elements)
    return list(desk.kind.targets(state))


async def find(desk: Desk, state: State, step: Step, *, sample: int = 0) -> Turn:
    """Every specialist reads the draft at once, `votes` times over. The objections have no ids yet."""
    focus, votes = set(unreviewed(desk, state)), desk.inputs.votes
    by_code = desk.kind.ruled_by_code(state)
    tasks = [(c, reading) for c in desk.inputs.checklists for reading in _readings(desk, state, c, focus)]
    found = await together(
        _read(desk, state, step, checklist, reading, by_code, sample + vote)
        for checklist, reading in tasks
        for vote in range(votes)
    )
    agreed = [
        majority([turn.objections for turn in found[start : start + votes]])
        for start in range(0, len(found), votes)
    ]
    return Turn(
        objections=merged(agreed),
        read=list(dict.fromkeys(fact_id for turn in found for fact_id in turn.read)),
        warnings=[warning for turn in found for warning in turn.warnings] + _abridged(desk, state, tasks),
    )


def _readings(desk: Desk, state: State, checklist: Checklist, focus: Collection[str]) -> list[_Reading]:
    checks = [check for check in checklist.checks if not check.rule_only]
    draft = list(desk.kind.targets(state).values())
    if not checks or not focus:
        return []

    def reading(checks: list[Check], shown: list[Element], view: str) -> _Reading:
        return _Reading(checks, shown, [element.id for element in shown if element.id in focus], view)

    def show(element: Element) -> str:
        return desk.kind.show([element])

    room = desk.budget("reviewer", DRAFT_SHARE)
    # A few changed elements get full attention in a text of any length that fits.
    few = len(windows((e for e in draft if e.id in focus), _MOST_WINDOW_TOKENS // 2, show)) == 1
    size = room if few else min(room, _MOST_WINDOW_TOKENS)
    sections = [run for section in desk.kind.sections(draft) for run in windows(section, size, show)]
    parts = [list(chain(*part)) for part in windows(sections, size, desk.kind.show)]
    if len(parts) == 1:
        return [reading(checks, draft, "whole")]
    readings = [reading([c for c in checks if c.scope == "passage"], part, "part") for part in parts]
    overview = desk.kind.overview(draft, int(room * 1.5))
    readings.append(reading([c for c in checks if c.scope == "document"], overview, "across"))
    return [reading for reading in readings if reading.checks and reading.focus]


def _abridged(desk: Desk, state: State, tasks: list[tuple[Checklist, _Reading]]) -> list[str]:
    whole = list(desk.kind.targets(state).values())
    if all(reading.view != "across" or reading.shown == whole for _, reading in tasks):
        return []
    return [
        desk.gettext(
            "Every part was reviewed, but the check across parts saw an abridged text: the whole "
            "does not fit the reviewer's context."
        )
    ]


async def _read(
    desk: Desk,
    state: State,
    step: Step,
    checklist: Checklist,
    reading: _Reading,
    by_code: list[Objection],
    sample: int,
) -> Turn:
    shown = [element.id for element in reading.shown]
    material = Material(desk, state, "reviewer").elements(reading.shown)
    queries = [element.text() for element in reading.shown if element.id in reading.focus][:20]
    material.off_record(queries, min(desk.budget("reviewer", 0.08), _MOST_OFF_RECORD_TOKENS))
    earlier = [o for o in state.objections.values() if o.target in shown]
    material.history(earlier, "raised before: do not raise again")
    ruled = [f"{o.target} {o.check}, {o.severity}: {o.problem}" for o in by_code if o.target in shown]
    material.add("found by rules", "\n".join(fitting(ruled, desk.budget("reviewer", 0.04), str)))
    checks = {check.name: check for check in reading.checks}
    objection = record(
        target=one_of(reading.focus, "id"),
        related=many(one_of(shown, "id")),
        check=one_of(checks, "check name"),
        problem=text("what is wrong and what it would cost, in one or two sentences"),
        suggestion=text("the concrete fix, in one sentence"),
        **({"fix_removes": flag("the fix is to delete or shorten")} if desk.kind.types else {}),
        **material.citing(),
        severity=one_of(SEVERITIES),
    )
    request = desk.request(
        "reviewer", "review", material, record(objections=many(objection)), max_tokens=4000,
        subject=desk.kind.subject, one_page=state.notes.get("size") == "change",
        family=desk.kind.family, checklist=checklist, checks=reading.checks,
        rules_fired=bool(ruled),
        view="outline" if step.action == "review_outline" else reading.view,
        focus=reading.focus if len(reading.focus) < len(shown) else [],
    )  # fmt: skip
    reply = await desk.insist(
        replace(request, sample=sample, trust_repaired=lambda reply: bool(reply["objections"]))
    )
    return Turn(objections=[_objection(raised) for raised in reply["objections"]], read=material.citable)


def _objection(raised: Reply) -> Objection:
    related = [other for other in dict.fromkeys(raised["related"]) if other != raised["target"]]
    fields = {key: raised[key] for key in ("check", "target", "severity", "problem", "suggestion")}
    return Objection(
        id="", round=0, related=related, facts=list(dict.fromkeys(raised.get("facts", []))),
        allows_cut=raised.get("fix_removes", False), **fields,
    )  # fmt: skip
