"""The arbiter's turns: rule on every objection still open, and check the patches that follow."""

from collections.abc import Sequence
from itertools import takewhile
from typing import Any, Literal

from pydantic import RootModel

from engine.debate.context import Action, Task, TurnContext, together
from engine.debate.prompt import concerning
from engine.debate.replies import OMIT, Form, PerKey, Reply, Within
from engine.debate.review import mended_by_code
from engine.debate.stopping import last_action
from engine.debate.subject import Draft
from engine.debate.triage import batches, triage
from engine.language import translate
from engine.records.base import CODE, PERSON, Outcome, Severity
from engine.records.objection import Move, Objection, Patch
from engine.records.transcript import State, Turn

_FEW_TASKS = 8
_MOST_REPLY_TOKENS = 16_000


class Ruled(Reply):
    reason: str
    outcome: Outcome
    severity: Severity
    corrected: dict[str, Any] = {}
    """Fields of the target, where its kind lets the arbiter set them right."""


class Rulings(RootModel[dict[str, Ruled]]):
    """By objection."""


class PatchCheck(Reply):
    reason: str
    outcome: Literal["upheld", "fixed"]


class PatchChecks(RootModel[dict[str, PatchCheck]]):
    """By objection."""


def possible_outcomes(objection: Objection, draft: Draft) -> list[Outcome]:
    """Only what was patched can be fixed, and no model dismisses what a person raised."""
    changed = objection.target not in draft or any(move.patches for move in objection.thread)
    patched: list[Outcome] = ["fixed"] if changed else []
    dismissals: list[Outcome] = [] if objection.raised_by == PERSON else ["overruled", "accepted_risk"]
    return ["upheld", *patched, *dismissals]


def by_rule(lang: str) -> str:
    """The reason on record for what code upholds."""
    return translate(lang, "A rule decided this.")


def _rulings_by_code(context: TurnContext) -> list[Move]:
    by_code = [objection for objection in context.state.open_objections() if objection.raised_by == CODE]
    mended = mended_by_code(context, by_code, context.subject.ruled_by_code(context.state) if by_code else [])
    return mended + [
        Move.ruling(o.id, CODE, context.step.round, "upheld", by_rule(context.inputs.brief.lang))
        for o in by_code
        if o.outright and o.id not in {move.objection for move in mended}
    ]


async def _rule(context: TurnContext) -> Turn:
    state, by_code = context.state, _rulings_by_code(context)
    due = [o for o in state.open_objections() if o.id not in {move.objection for move in by_code}]
    if not context.subject.types:
        turn = await triage(context, due)
        return turn.model_copy(update={"moves": by_code + turn.moves})
    # Repeats can be told only side by side. A model that can take few tasks at once still gets few.
    groups = batches(context, due) if context.profile.tasks_per_call > _FEW_TASKS else context.batches(due)
    replies = await together(_rule_on(context, batch) for batch in groups)
    rulings = {key: ruled for reply in replies for key, ruled in reply.root.items()}
    turn, draft = Turn(moves=by_code), dict(state.elements)
    for objection in due:
        ruled = rulings[objection.id]
        reason = context.own_reason(ruled.reason, objection)
        move = Move.ruling(objection.id, "arbiter", context.step.round, ruled.outcome, reason)
        move.severity = ruled.severity
        corrections = {name: value for name, value in ruled.corrected.items() if value}
        before = draft.get(objection.target)
        if (
            corrections
            and before
            and context.subject.corrects(before)
            and move.outcome in ("upheld", "accepted_risk")
        ):
            content = {**before.content, **context.subject.from_reply(before.type, corrections, before)}
            draft[before.id] = before.model_copy(update={"content": content})
            move.patches = [Patch(element=before.id, before=before.content, after=content)]
        turn.moves.append(move)
    turn.elements = [element for element in draft.values() if element != state.elements[element.id]]
    return turn


async def _rule_on(context: TurnContext, objections: Sequence[Objection]) -> Rulings:
    subject, state, places = context.subject, context.state, concerning(objections)
    prompt = context.prompt().draft(places).objections(objections)
    # A repeat can be told only beside the objections that others raised at the same places.
    earlier = takewhile(lambda other: other != objections[0], state.objections.values())
    prompt.history([o for o in earlier if places & concerning([o])], "already_on_record")
    draft = subject.targets(state)
    aims = (draft[o.target] for o in objections if o.target in draft)
    corrigible = next(filter(subject.corrects, aims), None)
    correctable = subject.correctable(state) if corrigible else None
    outcomes = {objection.id: possible_outcomes(objection, draft) for objection in objections}
    form = Form(
        Rulings,
        root=PerKey({key: Within(outcome=possible) for key, possible in outcomes.items()}),
        corrected=correctable or OMIT,
        **(subject.choices(corrigible.type, draft) if corrigible and correctable else {}),
    )
    variables = {
        "may_correct": bool(correctable),
        "any_patched": any("fixed" in o for o in outcomes.values()),
    }
    return await context.ask_or_fail(
        Task(
            "rule",
            prompt,
            form,
            min(300 + 300 * len(outcomes), _MOST_REPLY_TOKENS),
            variables,
            outcomes,
            trust_repaired=_upholds_all,
        )
    )


def _upholds_all(reply: Rulings | PatchChecks) -> bool:
    return all(ruled.outcome == "upheld" for ruled in reply.root.values())


def mended(state: State) -> list[Objection]:
    """Upheld objections whose author has since patched the draft."""
    return [o for o in state.objections.values() if o.outcome == "upheld" and last_action(o) == "patched"]


async def _check_patches(context: TurnContext) -> Turn:
    due = mended(context.state)
    groups = context.batches([objection for objection in due if objection.raised_by != CODE])
    checked = await together(_check_some(context, batch) for batch in groups)
    by_code = mended_by_code(context, due, context.subject.ruled_by_code(context.state))
    return Turn(moves=by_code + [move for batch in checked for move in batch])


async def _check_some(context: TurnContext, objections: Sequence[Objection]) -> list[Move]:
    prompt, ids = (
        context.prompt().draft(concerning(objections)).objections(objections),
        [o.id for o in objections],
    )
    form = Form(PatchChecks, root=ids)
    reply = await context.ask_or_fail(
        Task("check", prompt, form, 200 + 150 * len(ids), about=ids, trust_repaired=_upholds_all)
    )
    return [
        Move.ruling(key, "arbiter", context.step.round, v.outcome, v.reason) for key, v in reply.root.items()
    ]


RULE = Action("rule", _rule)
CHECK_PATCHES = Action("check", _check_patches)
