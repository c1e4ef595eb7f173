"""The reviewer's turn: check the answers to earlier objections, and raise new ones."""

from collections.abc import Iterable, Sequence
from typing import Literal

from pydantic import RootModel

from engine.debate.context import Action, Task, TurnContext, together
from engine.debate.merging import merged
from engine.debate.panel import OPEN_CHECKS, is_outweighed, is_repeat, majority
from engine.debate.prompt import concerning, fitting
from engine.debate.reading import Reading, readings
from engine.debate.replies import OMIT, Form, Narrowing, Reply, Schema, only_if
from engine.debate.roles import Role
from engine.debate.stopping import last_action
from engine.debate.subject import Ids
from engine.debate.suggestions import vetted
from engine.records.base import CODE, Severity
from engine.records.objection import Move, Objection
from engine.records.transcript import INHERIT, Turn, fold

_MOST_REPLY_TOKENS = 16_000
_MOST_OFF_RECORD_TOKENS = 6_000
_MOST_REPLIES = 3
"""For one reading, when its replies are cut off."""


class Replacement(Reply):
    old: str
    new: str


class Raised(Reply):
    target: str
    related: list[str] = []
    check: str
    problem: str
    suggestion: str
    asks: bool | None = None
    patch: Replacement | None = None
    fix_removes: bool = False
    facts: list[str] = []
    severity: Severity

    def objection(self) -> Objection:
        """It gets its id and round once it is known to be new."""
        return Objection(
            id="", round=0, facts=list(dict.fromkeys(self.facts)), allows_cut=self.fix_removes,
            related=[other for other in dict.fromkeys(self.related) if other != self.target],
            question=self.suggestion if self.asks else None,
            quote=self.patch.old if self.patch else None,
            patch=self.patch.new if self.patch else None,
            **self.model_dump(include={"check", "target", "severity", "problem", "suggestion"}),
        )  # fmt: skip


class Objections(Reply):
    objections: list[Raised]
    cut_off: bool = False
    """Set by code, when these are the whole items of a reply that ran out of room."""


class _ReviewForm(Form[Objections]):
    """A patch's texts may be empty: one deletes, and neither is worth asking for the whole reply again."""

    def schema(self, role: Role, **defaults: Narrowing) -> Schema:
        schema = super().schema(role, **defaults)
        if patch := schema["properties"]["objections"]["items"]["properties"].get("patch"):
            for text in patch["anyOf"][0]["properties"].values():
                del text["minLength"]
        return schema


class Recheck(Reply):
    reason: str
    verdict: Literal["accept", "press"]


class Rechecks(RootModel[dict[str, Recheck]]):
    """By objection."""


async def review(context: TurnContext) -> Turn:
    """Join a model's work with the checks that code decides, drop what is settled, and number the rest."""
    subject, state = context.subject, context.state
    rechecked, raised = await together([_recheck(context), find(context)])
    by_code = [subject.place(objection) for objection in subject.ruled_by_code(state)]
    by_model = [subject.place(objection) for objection in raised.objections]
    moves = [*rechecked.moves, *mended_by_code(context, state.open_objections(), by_code)]
    earlier = list(fold([*state.turns, Turn(moves=moves)]).objections.values())
    new = [o for o in by_code if not is_repeat(o, earlier) and not is_outweighed(o, [*earlier, *by_model])]
    for objection in by_model:
        rewritten = state.elements.get(objection.target) != state.first_drafts.get(objection.target)
        new += [] if is_repeat(objection, [*earlier, *new], rewritten=rewritten) else [objection]
    ids = Ids(state)
    numbered = [o.model_copy(update={"id": ids.next("O"), "round": max(context.step.round, 1)}) for o in new]
    return raised.model_copy(update={"objections": numbered, "moves": moves})


REVIEW = Action("review", review)
REVIEW_OUTLINE = Action("review_outline", review)
"""A look at an outline while changes are cheap. It is not a round."""


def mended_by_code(
    context: TurnContext, objections: Iterable[Objection], firing: Sequence[Objection]
) -> list[Move]:
    """Close the objections whose rule no longer fires."""
    still = {(objection.check, objection.target) for objection in firing}
    reason = context.gettext("The rule no longer fires.")
    return [
        Move(
            objection=o.id, by=CODE, round=context.step.round, action="accepted", text=reason, outcome="fixed"
        )
        for o in objections
        if o.raised_by == CODE and (o.check, o.target) not in still
    ]


async def _recheck(context: TurnContext) -> Turn:
    # Whether a patch has silenced a rule is for the rule to say.
    answered = [
        objection
        for objection in context.state.open_objections()
        if last_action(objection) == "rebutted"
        or (last_action(objection) == "patched" and objection.raised_by != CODE)
    ]
    batches = await together(_recheck_some(context, batch) for batch in context.batches(answered))
    return Turn(moves=[move for batch in batches for move in batch])


async def _recheck_some(context: TurnContext, objections: Sequence[Objection]) -> list[Move]:
    prompt, ids = (
        context.prompt().draft(concerning(objections)).objections(objections),
        [o.id for o in objections],
    )
    task = Task(
        "recheck", prompt, Form(Rechecks, root=ids), 200 + 150 * len(ids), about=ids,
        trust_repaired=lambda reply: all(said.verdict == "press" for said in reply.root.values()),
    )  # fmt: skip
    reply = await context.ask_or_fail(task)
    return [_checked(objection, reply.root[objection.id], context.step.round) for objection in objections]


def _checked(objection: Objection, said: Recheck, round_number: int) -> Move:
    move = Move(objection=objection.id, by="reviewer", round=round_number, action="pressed", text=said.reason)
    if said.verdict == "accept":
        move.action = "accepted"
        move.outcome = "fixed" if last_action(objection) == "patched" else "withdrawn"
    return move


def _unreviewed(context: TurnContext) -> set[str]:
    """The ids that are new or changed since the reviewer last saw them. Nothing else is reviewed again."""
    if (known := context.subject.unreviewed(context.state)) is not None:
        return known
    targets, changed = context.subject.targets(context.state), set[str]()
    for turn in reversed(context.state.turns):
        if REVIEW.made(turn) or (turn.action == INHERIT and not context.subject.reopens_whole):
            return changed & targets.keys()
        changed.update(element.id for element in turn.elements)
    return set(targets)


async def find(context: TurnContext, *, sample: int = 0) -> Turn:
    """Every reader reads the draft at once, `votes` times over. The objections have no ids yet."""
    planned, votes = readings(context, _unreviewed(context)), context.inputs.votes
    decided = [objection for objection in context.subject.ruled_by_code(context.state) if objection.outright]
    found = await together(
        _read(context, each, decided, sample + vote) for each in planned for vote in range(votes)
    )
    agreed = [
        majority([turn.objections for turn in found[start : start + votes]])
        for start in range(0, len(found), votes)
    ]
    warnings = [warning for turn in found for warning in turn.warnings]
    if any(each.view == "across" and not each.sees_all for each in planned):
        warnings.append(
            context.gettext(
                "Every part was reviewed, but the check across parts saw an abridged text: the whole "
                "does not fit the reviewer's context."
            )
        )
    return Turn(
        objections=list(vetted(await merged(context, agreed), context.subject)),
        warnings=warnings,
    )


async def _read(context: TurnContext, each: Reading, decided: list[Objection], sample: int) -> Turn:
    """A reply that was cut off is kept as far as it got, and the reviewer goes on from there."""
    turn = Turn()
    for count in range(_MOST_REPLIES):
        task = _task(context, each, decided, turn.objections, sample, count)
        reply = await (context.ask(task) if count else context.ask_or_fail(task))
        turn.objections += [raised.objection() for raised in reply.objections] if reply else []
        if reply and not reply.cut_off:
            return turn
        if not reply:
            break
    turn.warnings.append(
        context.gettext("The reviewer's reply was cut off, so it may have had more to raise.")
    )
    return turn


def _task(
    context: TurnContext,
    each: Reading,
    decided: list[Objection],
    so_far: list[Objection],
    sample: int,
    count: int,
) -> Task[Objections]:
    subject, shown = context.subject, [element.id for element in each.shown]
    prompt = context.prompt().elements(each.shown)
    queries = [element.text() for element in each.shown if element.id in each.focus][:20]
    prompt.off_record(queries, min(context.budget(0.08), _MOST_OFF_RECORD_TOKENS))
    prompt.history([o for o in context.state.objections.values() if o.target in shown], "raised_before")
    own = [f"{o.target}: {o.problem}" for o in so_far]
    prompt.add("raised_before", "\n".join(fitting(own, context.budget(0.1), str)))
    ruled = [f"{o.target} {o.check}, {o.severity}: {o.problem}" for o in decided if o.target in shown]
    prompt.add("found_by_rules", "\n".join(fitting(ruled, context.budget(0.04), str)))
    # The draft's own authors patch it and choose what is open. A user's file has nobody here to do either.
    is_file = not subject.types
    form = _ReviewForm(
        Objections, target=each.focus, related=shown,
        check=[*(check.name for check in each.checks), *OPEN_CHECKS],
        fix_removes=only_if(not is_file), asks=only_if(is_file), patch=only_if(is_file), cut_off=OMIT,
        facts=OMIT if is_file and not context.inputs.sources else prompt.citable,
    )  # fmt: skip
    is_run = each.view == "part" and " ".join(each.focus) in " ".join(shown)
    variables = {
        "checklist": each.checklist,
        "checks": each.checks,
        "leads": each.leads,
        "rules_fired": bool(ruled),
        "view": "outline" if context.step.action == REVIEW_OUTLINE else each.view,
        "sees_all": each.sees_all,
        "focus": each.focus if len(each.focus) < len(shown) else [],
        "span": [each.focus[0], each.focus[-1]] if is_run else [],
    }
    return Task(
        "review", prompt, form, _MOST_REPLY_TOKENS, variables,
        about=[each.checklist.name, each.view, *each.focus, *["more"] * count], sample=sample,
        trust_repaired=lambda reply: bool(reply.objections), keeps_whole_items=True,
    )  # fmt: skip
