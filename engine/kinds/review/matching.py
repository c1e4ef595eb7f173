"""Where code cannot tell whether a finding was ruled on or is in the baseline, a model names the match."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Literal

from engine.debate.context import Task, TurnContext, together
from engine.debate.prompt import windows
from engine.debate.replies import Form, Reply
from engine.kinds.review.known import Known, as_known, file_key
from engine.kinds.review.lines import Lines
from engine.kinds.review.rule_findings import RuleFinding
from engine.records.base import CODE, PERSON
from engine.records.entries import Entry
from engine.records.inputs import Inputs, KnownFinding
from engine.records.objection import Move, Objection
from engine.records.transcript import State, Turn
from engine.safe import one_line

_LIST_SHARE = 0.25


class Pairing(Reply):
    id: str
    earlier: str
    reason: str
    verdict: Literal["different", "same"]


class Pairings(Reply):
    pairs: list[Pairing] = []


class Matched(Entry):
    """By finding, the position of the entry that a model took it for."""

    type: Literal["matched"] = "matched"
    rulings: dict[str, int] = {}
    baseline: dict[str, int] = {}


@dataclass
class Standing:
    """By finding, the positions of the entries that it is known under."""

    rulings: dict[str, list[int]] = field(default_factory=dict)
    baseline: dict[str, list[int]] = field(default_factory=dict)
    spare: dict[str, KnownFinding] = field(default_factory=dict)
    """The entries that none has matched, by the id under which a model is shown them."""
    unmatched: list[Objection] = field(default_factory=list)


def standing_of(inputs: Inputs, lines: Lines, by_rule: Iterable[RuleFinding], state: State) -> Standing:
    found, matched = Standing(), state.latest(Matched) or Matched()
    if not (inputs.overruled or inputs.baseline):
        return found
    rulings = Known(inputs.overruled, inputs.documents, counted=False)
    baseline = Known(inputs.baseline, inputs.documents, counted=True)
    rules = {_aim(each.objection): each for each in by_rule}
    for finding in state.objections.values():
        if finding.raised_by == CODE:
            if rule := rules.get(_aim(finding)):
                found.rulings[finding.id], found.baseline[finding.id] = rule.rulings, rule.baseline
        elif finding.outcome != "fixed":
            line = lines.line_of(finding.target)
            ruling = matched.rulings.get(finding.id, rulings.of_reviewer(finding, line))
            entry = matched.baseline.get(finding.id, baseline.of_reviewer(finding, line))
            found.rulings[finding.id] = [] if ruling is None else [ruling]
            found.baseline[finding.id] = [] if entry is None else [entry]
            if ruling is None and finding.decided_by != PERSON:
                found.unmatched.append(finding)
    for letter, known, used in (("R", rulings, found.rulings), ("B", baseline, found.baseline)):
        taken = {position for positions in used.values() for position in positions}
        for position in (
            n for document in inputs.documents for n in known.about(document.name) if n not in taken
        ):
            entry_ = known.entries[position]
            if not entry_.by_rule or any(finding.check == entry_.check for finding in found.unmatched):
                found.spare[f"{letter}{position + 1}"] = entry_
    return found


async def match(context: TurnContext, lines: Lines, standing: Standing) -> Turn:
    spare, matched = dict(standing.spare), Matched()

    def match_by_place(keys: Iterable[str]) -> None:
        """A check and a quote name a finding, if no other shares them."""
        for key in list(keys):
            table = matched.rulings if key.startswith("R") else matched.baseline
            free = [o for o in standing.unmatched if o.id not in table and not standing.baseline[o.id]]
            alike = [o for o in free if _is_at(spare[key], o, lines)]
            if spare[key].quote and len(alike) == 1:
                table[alike[0].id] = int(key[1:]) - 1
                del spare[key]

    # Format 1 noted no more of a ruling than that.
    match_by_place(key for key, known in spare.items() if key.startswith("R") and not known.problem)
    has_rulings = any(key.startswith("R") for key in spare)
    due = [
        finding
        for finding in standing.unmatched
        if finding.outcome == "upheld" and finding.id not in matched.rulings
        if has_rulings or not standing.baseline[finding.id]
    ]
    room, phrase = context.budget(_LIST_SHARE), context.role.phrase
    replies = await together(
        _ask(context, findings, dict(entries))
        for findings in windows(
            due, room, lambda finding: phrase("finding", id=finding.id, finding=as_known(finding)[0])
        )
        for entries in windows(
            spare.items(), room, lambda item: phrase("finding", id=item[0], finding=item[1])
        )
    )
    for pair in (pair for reply in replies for pair in reply.pairs if pair.verdict == "same"):
        table = matched.rulings if pair.earlier.startswith("R") else matched.baseline
        if pair.id not in table and spare.pop(pair.earlier, None) is not None:
            table[pair.id] = int(pair.earlier[1:]) - 1
    # A baseline is about what a change brings in, and that line is old. A ruling is about one problem.
    apart = {pair.earlier for reply in replies for pair in reply.pairs if pair.verdict == "different"}
    match_by_place(key for key in spare if key.startswith("B") or key not in apart)
    moves = [_ruling(context, key, context.inputs.overruled[n]) for key, n in matched.rulings.items()]
    return Turn(moves=moves, entries=[matched])


async def _ask(
    context: TurnContext, findings: Sequence[Objection], entries: dict[str, KnownFinding]
) -> Pairings:
    def listed(items: Iterable[tuple[str, KnownFinding]]) -> str:
        return "\n".join(context.role.phrase("finding", id=key, finding=item) for key, item in items)

    ids = [finding.id for finding in findings]
    prompt = context.prompt().add("earlier_findings", listed(entries.items()))
    prompt.add("objections", listed((finding.id, as_known(finding)[0]) for finding in findings))
    task = Task(
        "match", prompt, Form(Pairings, id=ids, earlier=list(entries)), 300 + 80 * len(ids),
        about=[*ids, *entries], trust_repaired=lambda _: False,
    )  # fmt: skip
    return await context.ask(task) or Pairings()


def _ruling(context: TurnContext, finding_id: str, known: KnownFinding) -> Move:
    reason = known.reason or ""
    if known.problem:
        reason += context.gettext(" (Ruled on this in other words: {problem})", problem=known.problem)
    outcome: Literal["overruled", "accepted_risk"] = (
        "accepted_risk" if known.outcome == "accepted_risk" else "overruled"
    )
    return Move.ruling(finding_id, PERSON, context.step.round, outcome, reason)


def _is_at(known: KnownFinding, finding: Objection, lines: Lines) -> bool:
    if file_key(known.file) != file_key(finding.source or "") or known.check != finding.check:
        return False
    quote, line = one_line(known.quote or ""), one_line(lines.line_of(finding.target))
    if quote in (line, one_line(finding.quote or "")):
        return True
    # The few words of a patch tell its line if they stand in no other.
    text = next(document.text for document in lines.documents if document.name == finding.source)
    return quote in line and one_line(text).count(quote) == 1


def _aim(finding: Objection) -> tuple[str, str, str | None, str]:
    return finding.check, finding.target, finding.quote, finding.problem
