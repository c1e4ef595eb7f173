"""The reviewer's turn: check the answers to earlier objections, and raise new ones."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Literal

from pydantic import RootModel

from engine.debate.context import Action, Task, TurnContext, together
from engine.debate.panel import is_outweighed, is_repeat, majority, merged
from engine.debate.prompt import DRAFT_SHARE, concerning, fitting, windows
from engine.debate.replies import Form, Reply, only_if
from engine.debate.stopping import last_action
from engine.debate.subject import Ids
from engine.records.base import CODE, Severity
from engine.records.checklist import Check, Checklist
from engine.records.objection import Move, Objection
from engine.records.transcript import INHERIT, Element, Turn, fold

# Attention thins out over a long text well before the context is full.
_MOST_WINDOW_TOKENS = 12_000
_MOST_OFF_RECORD_TOKENS = 6_000


class Raised(Reply):
    target: str
    related: list[str] = []
    check: str
    problem: str
    suggestion: str
    fix_removes: bool = False
    facts: list[str] = []
    severity: Severity

    def objection(self) -> Objection:
        """It gets its id and round once it is known to be new."""
        return Objection(
            id="", round=0, facts=list(dict.fromkeys(self.facts)), allows_cut=self.fix_removes,
            related=[other for other in dict.fromkeys(self.related) if other != self.target],
            **self.model_dump(include={"check", "target", "severity", "problem", "suggestion"}),
        )  # fmt: skip


class Objections(Reply):
    objections: list[Raised]


class Recheck(Reply):
    reason: str
    verdict: Literal["accept", "press"]


class Rechecks(RootModel[dict[str, Recheck]]):
    """By objection."""


@dataclass(frozen=True)
class _Pass:
    """One task of a reviewer: some checks over some of the draft."""

    checklist: Checklist
    checks: list[Check]
    shown: list[Element]
    focus: list[str]
    view: Literal["whole", "part", "across"]
    """`across` is the task that looks for what spans the parts."""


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
    answered = [
        objection
        for objection in context.state.open_objections()
        if objection.raised_by != CODE and last_action(objection) in ("patched", "rebutted")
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
    targets, changed = context.subject.targets(context.state), set[str]()
    for turn in reversed(context.state.turns):
        if REVIEW.made(turn) or (turn.action == INHERIT and not context.subject.reopens_whole):
            return changed & targets.keys()
        changed.update(element.id for element in turn.elements)
    return set(targets)


async def find(context: TurnContext, *, sample: int = 0) -> Turn:
    """Every specialist reads the draft at once, `votes` times over. The objections have no ids yet."""
    focus, votes = _unreviewed(context), context.inputs.votes
    by_code = context.subject.ruled_by_code(context.state)
    passes = [each for checklist in context.inputs.checklists for each in _passes(context, checklist, focus)]
    found = await together(
        _read(context, each, by_code, sample + vote) for each in passes for vote in range(votes)
    )
    agreed = [
        majority([turn.objections for turn in found[start : start + votes]])
        for start in range(0, len(found), votes)
    ]
    return Turn(
        objections=merged(agreed),
        read=list(dict.fromkeys(fact_id for turn in found for fact_id in turn.read)),
        warnings=_abridged(context, passes),
    )


def _passes(context: TurnContext, checklist: Checklist, focus: Collection[str]) -> list[_Pass]:
    subject, checks = context.subject, [check for check in checklist.checks if not check.rule_only]
    draft = list(subject.targets(context.state).values())
    if not checks or not focus:
        return []

    def over(shown: list[Element], checks: list[Check], view: Literal["whole", "part", "across"]) -> _Pass:
        return _Pass(checklist, checks, shown, [element.id for element in shown if element.id in focus], view)

    def show(element: Element) -> str:
        return subject.show([element])

    room = context.budget(DRAFT_SHARE)
    # A few changed elements get full attention in a text of any length that fits.
    few = len(windows((e for e in draft if e.id in focus), _MOST_WINDOW_TOKENS // 2, show)) == 1
    size = room if few else min(room, _MOST_WINDOW_TOKENS)
    sections = [run for section in subject.sections(draft) for run in windows(section, size, show)]
    parts = [list(chain(*part)) for part in windows(sections, size, subject.show)]
    if len(parts) == 1:
        return [over(draft, checks, "whole")]
    passes = [over(part, [c for c in checks if c.scope == "passage"], "part") for part in parts]
    overview = subject.overview(draft, int(room * 1.5))
    passes.append(over(overview, [c for c in checks if c.scope == "document"], "across"))
    return [each for each in passes if each.checks and each.focus]


def _abridged(context: TurnContext, passes: list[_Pass]) -> list[str]:
    whole = list(context.subject.targets(context.state).values())
    if all(each.view != "across" or each.shown == whole for each in passes):
        return []
    return [
        context.gettext(
            "Every part was reviewed, but the check across parts saw an abridged text: the whole "
            "does not fit the reviewer's context."
        )
    ]


async def _read(context: TurnContext, each: _Pass, by_code: list[Objection], sample: int) -> Turn:
    shown = [element.id for element in each.shown]
    prompt = context.prompt().elements(each.shown)
    queries = [element.text() for element in each.shown if element.id in each.focus][:20]
    prompt.off_record(queries, min(context.budget(0.08), _MOST_OFF_RECORD_TOKENS))
    prompt.history([o for o in context.state.objections.values() if o.target in shown], "raised_before")
    ruled = [f"{o.target} {o.check}, {o.severity}: {o.problem}" for o in by_code if o.target in shown]
    prompt.add("found_by_rules", "\n".join(fitting(ruled, context.budget(0.04), str)))
    form = Form(
        Objections, target=each.focus, related=shown, check=[check.name for check in each.checks],
        fix_removes=only_if(context.subject.types),
    )  # fmt: skip
    variables = {
        "checklist": each.checklist,
        "checks": each.checks,
        "rules_fired": bool(ruled),
        "view": "outline" if context.step.action == REVIEW_OUTLINE else each.view,
        "focus": each.focus if len(each.focus) < len(shown) else [],
    }
    task = Task(
        "review", prompt, form, 4000, variables, about=[each.checklist.name, each.view, *each.focus],
        sample=sample, trust_repaired=lambda reply: bool(reply.objections),
    )  # fmt: skip
    reply = await context.ask_or_fail(task)
    return Turn(objections=[raised.objection() for raised in reply.objections], read=prompt.citable)
