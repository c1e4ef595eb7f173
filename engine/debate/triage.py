"""A document that nobody here can change draws many findings. Writer and arbiter name only the exceptions."""

from collections.abc import Mapping, Sequence
from itertools import zip_longest
from typing import Literal

from pydantic import Field

from engine.debate.context import Task, TurnContext, together
from engine.debate.prompt import PromptContext, concerning, windows
from engine.debate.reading import room_for_draft
from engine.debate.replies import OMIT, Form, Narrowing, Reply, Schema, Within, only_if
from engine.debate.roles import Role, fill
from engine.evidence.tokens import estimate_tokens
from engine.records.base import Severity
from engine.records.entries import Entry
from engine.records.objection import Move, Objection
from engine.records.transcript import Turn

_FINDINGS_SHARE = 0.25


class Rebuttal(Reply):
    id: str
    reason: str
    facts: list[str] = []


class Defence(Reply):
    contested: list[Rebuttal]


class Cut(Reply):
    id: str
    reason: str


class Regraded(Reply):
    id: str
    reason: str
    severity: Severity


class Triage(Reply):
    cut: list[Cut] = []
    regraded: list[Regraded] = []
    ranked: list[str] = []
    strengths: list[str] = Field(default=[], max_length=3)


class _TriageForm(Form[Triage]):
    """Describes `strengths` in the words of the task of that name, which a project may have overridden."""

    def __init__(self, variables: Mapping[str, object], /, **narrowing: Narrowing) -> None:
        super().__init__(Triage, **narrowing)
        self._variables = variables

    def schema(self, role: Role, **defaults: Narrowing) -> Schema:
        wording = fill(role.tasks["strengths"], **self._variables, advice="")
        return super().schema(role.overlaid(Role(fields={"Triage": {"strengths": wording}})), **defaults)


class Strengths(Entry):
    type: Literal["strengths"] = "strengths"
    strengths: list[str] = []


def batches(context: TurnContext, objections: Sequence[Objection]) -> list[list[Objection]]:
    """All in one, unless the context is too small for that."""

    def show(objection: Objection) -> str:
        return context.role.phrase("objection", objection=objection, by_person=False)

    return windows(objections, context.budget(_FINDINGS_SHARE), show)


def _with_document(context: TurnContext, objections: Sequence[Objection]) -> PromptContext:
    """Whole if it fits, since the answer to a finding may stand anywhere."""
    draft = list(context.subject.targets(context.state).values())
    if estimate_tokens(context.subject.show(draft)) <= room_for_draft(context):
        return context.prompt().elements(draft)
    return context.prompt().draft(concerning(objections))


async def defend(context: TurnContext, due: Sequence[Objection]) -> Turn:
    turns = await together(_defend_some(context, batch) for batch in batches(context, due))
    return Turn(
        moves=[move for turn in turns for move in turn.moves],
        warnings=[warning for turn in turns for warning in turn.warnings],
    )


async def _defend_some(context: TurnContext, objections: Sequence[Objection]) -> Turn:
    ids = [objection.id for objection in objections]
    prompt = _with_document(context, objections).objections(objections)
    form = Form(Defence, id=ids, facts=prompt.citable if context.inputs.sources else OMIT)
    variables = {"upheld": False, "direct": True, "binding": [], "knock_ons": []}
    reply = await context.ask(Task("defend", prompt, form, 500 + 80 * len(ids), variables, about=ids))
    if reply is None:
        warning = context.gettext(
            "The writer gave no usable answer, so the arbiter ruled on {names} without one.",
            names=", ".join(ids),
        )
        return Turn(warnings=[warning])
    rebuttals, silence = {said.id: said for said in reply.contested}, context.gettext("Not contested.")
    moves = [
        Move(
            objection=key, by=context.step.speaker, round=context.step.round,
            action="rebutted" if said else "conceded", text=said.reason if said else silence,
            facts=list(dict.fromkeys(said.facts)) if said else [],
        )
        for key, said in zip(ids, map(rebuttals.get, ids), strict=True)
    ]  # fmt: skip
    return Turn(moves=moves)


async def triage(context: TurnContext, due: Sequence[Objection]) -> Turn:
    """Cut, regrade and rank. A finding that the arbiter does not name stands."""
    if not due:
        return Turn()
    # What already stands is ranked with the rest, and shows up a finding that repeats it.
    standing = [o for o in context.state.objections.values() if o.outcome == "upheld"]
    groups = batches(context, [*due, *standing])
    replies = await together(_judge(context, group, first=group is groups[0]) for group in groups)
    strengths = Strengths(strengths=replies[0].strengths)
    return Turn(moves=rulings_in(context, replies, due, standing), entries=[strengths])


def rulings_in(
    context: TurnContext, replies: Sequence[Triage], due: Sequence[Objection], standing: Sequence[Objection]
) -> list[Move]:
    """An outcome for each of `due`, and a rank for whatever was given one."""
    cut = {said.id: said for reply in replies for said in reply.cut}
    regraded = {said.id: said for reply in replies for said in reply.regraded}
    # Batches are not compared with each other, so they take turns.
    order = [key for keys in zip_longest(*(reply.ranked for reply in replies)) for key in keys if key]
    ranks = {key: n for n, key in enumerate(dict.fromkeys(key for key in order if key not in cut), 1)}
    now, stands = context.step.round, context.gettext("The arbiter found no ground to dismiss it.")
    moves = [
        Move.ruling(o.id, o.decided_by or "", now, "upheld", o.reason) for o in standing if o.id in ranks
    ]
    for key in (objection.id for objection in due):
        if key in cut:
            moves.append(Move.ruling(key, "arbiter", now, "overruled", cut[key].reason))
        else:
            said = regraded.get(key)
            moves.append(Move.ruling(key, "arbiter", now, "upheld", said.reason if said else stands))
            moves[-1].severity = said.severity if said else None
    for move in moves:
        move.rank = ranks.get(move.objection)
    return moves


async def _judge(context: TurnContext, objections: Sequence[Objection], *, first: bool) -> Triage:
    due = [objection for objection in objections if objection.outcome == "open"]
    if not due:
        return Triage()
    prompt = _with_document(context, due)
    prompt.objections([o for o in objections if o.outcome != "open"], "already_on_record").objections(due)
    ids, dismissible = [o.id for o in objections], [o.id for o in due if o.dismissible]
    form = _TriageForm(
        context.subject.variables(context.state),
        cut=Within(id=dismissible) if dismissible else OMIT, id=[o.id for o in due], ranked=ids,
        strengths=only_if(first),
    )  # fmt: skip
    variables = {"may_correct": False, "any_patched": False}
    task = Task(
        "rule", prompt, form, 800 + 80 * len(ids), variables, about=ids,
        trust_repaired=lambda reply: not (reply.cut or reply.regraded),
    )  # fmt: skip
    return await context.ask_or_fail(task)
