"""The models' part in `--since`: judge the findings that a change bears on, and read a small change."""

from collections.abc import Mapping, Sequence
from typing import Literal

from engine.debate.context import Task, TurnContext, together
from engine.debate.gates import near_identical
from engine.debate.panel import OPEN_CHECKS
from engine.debate.prompt import DRAFT_SHARE, concerning, fitting, windows
from engine.debate.replies import OMIT, Form, Reply, Within, only_if
from engine.debate.review import Raised
from engine.debate.subject import Ids
from engine.debate.suggestions import vetted
from engine.debate.triage import Triage, rulings_in
from engine.kinds.review.excerpt import excerpt
from engine.kinds.review.since import Since
from engine.records.objection import Move, Objection, by_urgency
from engine.records.transcript import Turn

_FINDINGS_SHARE = 0.15
_MOST_EVIDENCE_TOKENS = 2_000
_SAME_WORDING = 90
_LEADING = 10


class Judged(Reply):
    reason: str
    verdict: Literal["persists", "resolved"]


class Answered(Judged):
    last = ("reason", "verdict")

    id: str


class FollowUp(Reply):
    edited: dict[str, Judged] = {}
    answered: list[Answered] = []
    objections: list[Raised] = []


async def follow_up(context: TurnContext, since: Since, *, reads: bool) -> Turn:
    """With `reads`, the first call also raises what is wrong in the changed lines."""
    state, subject = context.state, context.subject
    due = [state.objections[key] for key in (*since.touched, *since.answerable)]
    due = [finding for finding in due if finding.outcome == "upheld"]
    groups: Sequence[Sequence[Objection]] = (
        context.batches(due)
        if context.profile.small
        else windows(due, context.budget(_FINDINGS_SHARE), lambda finding: _brief(context, [finding]))
    )
    focus = since.written if reads else []
    tasks = [
        _task(context, since, group, [] if number else focus)
        for number, group in enumerate(groups or [[]] * bool(focus))
    ]
    replies = await together(map(context.ask_or_fail, tasks))
    judged = {said.id: said for reply in replies for said in reply.answered} | {
        key: said for reply in replies for key, said in reply.edited.items()
    }
    moves = [
        Move(
            objection=key, by="reviewer", round=context.step.round, text=said.reason,
            action="accepted" if said.verdict == "resolved" else "pressed",
            outcome="fixed" if said.verdict == "resolved" else None,
        )
        for key, said in judged.items()
    ]  # fmt: skip
    resolved = {move.objection for move in moves if move.outcome}
    known = [o for o in state.objections.values() if o.outcome != "fixed" and o.id not in resolved]
    raised = vetted((each.objection() for reply in replies for each in reply.objections), subject)
    ids = Ids(state)
    new = [
        subject.place(finding).model_copy(update={"id": ids.next("O"), "round": 1})
        for finding in raised
        if not any(
            o.target == finding.target and near_identical(o.problem, finding.problem, _SAME_WORDING)
            for o in known
        )
    ]
    return Turn(objections=new, moves=moves, read=[key for task in tasks for key in task.prompt.citable])


def _task(context: TurnContext, since: Since, due: Sequence[Objection], focus: list[str]) -> Task[FollowUp]:
    targets = context.subject.targets(context.state)
    touched = [finding for finding in due if finding.id in since.touched]
    others = [finding for finding in due if finding.id not in since.touched]
    changed = fitting(since.written, context.budget(0.25), lambda key: targets[key].text())
    patched = {finding.target for finding in since.carried if finding.outcome == "fixed"}
    sections = context.subject.sections(list(targets.values()))
    part = excerpt(sections, focus or changed, patched, touched, context.budget(DRAFT_SHARE))
    # After a review by rules alone, changes that no model has seen may stand anywhere.
    if part is None or since.earlier.rules_only:
        part, prompt = None, context.prompt().draft({*concerning(touched), *changed, *focus})
    else:
        prompt = context.prompt().add("draft_part", context.subject.show(targets[key] for key in part))
    prompt.off_record(
        [targets[key].text() for key in changed][:20], min(context.budget(0.08), _MOST_EVIDENCE_TOKENS)
    )
    prompt.add("edited_findings", _brief(context, touched, since.was))
    prompt.add("earlier_findings", _brief(context, others))
    nearby = [
        finding
        for finding in context.state.objections.values()
        if finding not in due and finding.outcome != "fixed" and concerning([finding]) & set(focus)
    ]
    prompt.add("raised_before", _brief(context, fitting(nearby, context.budget(0.05), lambda o: o.problem)))
    checks = context.checks()
    form = Form(
        FollowUp, edited=[finding.id for finding in touched], objections=only_if(focus),
        answered=Within(id=[finding.id for finding in others]) if others else OMIT,
        target=focus, related=part or list(targets), check=[*(check.name for check in checks), *OPEN_CHECKS],
        fix_removes=OMIT, facts=prompt.citable if context.inputs.sources else OMIT,
    )  # fmt: skip
    variables = {
        "changed": changed if len(changed) == len(since.written) < len(targets) / 2 or focus else [],
        "excerpt": bool(part),
        "edited": bool(touched),
        "others": bool(others),
        "reads": bool(focus),
        "checks": checks,
    }
    about = [*(finding.id for finding in due), *focus]
    return Task(
        "follow_up", prompt, form, 4000 + 80 * len(due), variables, about, trust_repaired=lambda _: False
    )


def _brief(context: TurnContext, findings: Sequence[Objection], was: Mapping[str, str] | None = None) -> str:
    """Findings that come with `was` are each to be judged, and so are given at length."""
    return "\n".join(
        context.role.phrase(
            "earlier_finding", finding=o, before=(was or {}).get(o.id), judged=was is not None
        )
        for o in findings
    )


async def rule_on_new(context: TurnContext) -> Turn:
    """The arbiter sees the new findings, their lines, and the leading ones to rank them among."""
    due, targets = context.state.open_objections(), context.subject.targets(context.state).values()
    named = concerning(due)
    shown = [element for element in targets if element.id in named]
    leading = by_urgency(o for o in context.state.objections.values() if o.outcome == "upheld")[:_LEADING]
    prompt = context.prompt().add("draft_part", context.subject.show(shown))
    gists = (context.role.phrase("standing_finding", finding=finding) for finding in leading)
    prompt.add("already_on_record", "\n".join(gists)).objections(due)
    ids = [finding.id for finding in due]
    form = Form(Triage, id=ids, ranked=[*ids, *(finding.id for finding in leading)], strengths=OMIT)
    task = Task(
        "rule_on_new", prompt, form, 500 + 80 * len(ids), about=ids,
        trust_repaired=lambda reply: not (reply.cut or reply.regraded),
    )  # fmt: skip
    return Turn(moves=rulings_in(context, [await context.ask_or_fail(task)], due, leading))
