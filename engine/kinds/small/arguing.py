"""The writer's and the reviewer's turns in a decision, one small question at a time."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from engine.debate.answer import answer_turn
from engine.debate.assignments import assignments
from engine.debate.desk import Desk
from engine.debate.gates import near_identical
from engine.debate.kind import Step, criterion_labels, must_labels
from engine.debate.review import answer_checked, review_turn, unreviewed
from engine.debate.schema import Reply, many, one_of, record
from engine.debate.stopping import last_action
from engine.kinds.decision.cases import cases_turn, distinct_options, options_by_id
from engine.kinds.small import cues
from engine.kinds.small.asking import REASONED, ask, insist, question, reasoned
from engine.kinds.small.findings import Finding, test_options
from engine.kinds.small.notes import notes_on, reading_of, source_of, weighing
from engine.kinds.small.pairing import Reading
from engine.kinds.small.statements import Statement
from engine.records.base import PERSON
from engine.records.decision import Comparison
from engine.records.objection import Objection
from engine.records.transcript import State, Turn

RULE_OUT = "Rule it out unless"
"""Opens the suggestion of every objection that a finding raised."""
_LIMIT_BROKEN = "decision-risk.limit-broken"
_OVERLOOKED = "decision-risk.overlooked-fact"
_QUESTION_NOTES_TOKENS = 320
_LONGEST_QUESTION = 600


def writes_english(desk: Desk) -> bool:
    """The cues and the examples are English. In another language the model only picks, and code quotes."""
    return desk.inputs.brief.lang.lower().startswith("en")


def findings_in(state: State) -> list[Finding]:
    return [Finding(**finding) for finding in state.notes.get("findings", [])]


def uncompared(reading: Reading, option: str, findings: Sequence[Finding]) -> list[Statement]:
    """The notes on an option, less those behind a finding: the model would misreport how that came out."""
    compared = {text for finding in findings for text in (finding.rule, finding.evidence)}
    return [note for note in notes_on(reading, option) if note.text not in compared]


async def list_options(desk: Desk, state: State, step: Step) -> Turn:
    schema = record(options=many({"type": "string", "pattern": r"^[^_{}\n?]{2,90}$"}, least=2, most=4))
    request = question("writer", "options", schema, gate=distinct_options, asked=_asked(desk))
    return Turn(notes={"options": (await desk.insist(request))["options"]})


def _asked(desk: Desk) -> str:
    """The question. In a long brief, the lines that ask something."""
    text = desk.inputs.brief.text
    if len(text) > _LONGEST_QUESTION:
        text = " ".join(line for line in text.split("\n") if "?" in line or "？" in line) or text
    return text[:_LONGEST_QUESTION]


async def draft(desk: Desk, state: State, step: Step) -> Turn:
    reading, brief = reading_of(desk, state), desk.inputs.brief
    findings = await test_options(desk, reading) if writes_english(desk) else []
    scores = {
        label: await _scores(desk, reading, name) for label, name in criterion_labels(brief.criteria).items()
    }
    written = {}
    for option_id, option in options_by_id(desk, state).items():
        own = [finding for finding in findings if finding.option == option]
        marks = {
            label: {"reason": f.statement, "facts": f.facts, "status": "pass" if f.holds else "fail"}
            for label, must in must_labels(brief.must).items()
            for f in own
            if f.must == must
        }
        case = await _case(desk, reading, option, findings)
        written[option_id] = {
            **case,
            "musts": marks,
            "scores": {k: each[option] for k, each in scores.items()},
        }
    turn = cases_turn(desk, state, written)
    turn.notes["findings"] = [finding.model_dump() for finding in findings]
    turn.notes["comparisons"] = [
        Comparison(statement=f.statement, holds=f.holds, option=f.option, facts=f.facts).model_dump()
        for f in findings
        if f.dimension
    ]
    return turn


async def _case(desk: Desk, reading: Reading, option: str, findings: Sequence[Finding]) -> Reply:
    """The limits that an option meets, and the sentence from which the model drew its main benefit."""
    met = [finding for finding in findings if finding.option == option and finding.holds]
    points, facts = (
        [finding.statement for finding in met],
        [fact for finding in met for fact in finding.facts],
    )
    notes = uncompared(reading, option, findings)
    # Sources argue for their proposal, and the model would offer that as the case for a bare "Reject".
    if notes and not cues.HOLDING_BACK.fullmatch(option):
        benefit = option
        if writes_english(desk) and len(notes) > 1:
            # Its own sentence is often a fragment, so it only selects the source's and needs no gate.
            reply = await ask(desk, replace(weighing("writer", option, "benefit", notes), gate=None))
            benefit = reply["answer"] if reply else option
        note = source_of(benefit, notes)
        lead_in = "" if reading.owner(replace(note, lead_in="")) else note.lead_in
        quote = f"{lead_in} {note.text}".strip()
        points.append(desk.say(f"“{quote}”", f"「{quote}」"))
        facts.append(note.fact)
    nothing = desk.say("No more was found about it in the sources.", "资料中未找到关于它的更多内容。")
    return {"case": " ".join(points) or nothing, "facts": facts}


async def _scores(desk: Desk, reading: Reading, criterion: str) -> dict[str, Reply]:
    """Code ranks prices. Otherwise the model names the best option, and scores stay near the middle."""
    if cues.PRICE.search(criterion) and (prices := reading.prices()):
        least = min(price.value for price in prices.values())
        return {
            option: {
                "reason": f"It costs {p.text}.",
                "facts": p.facts,
                "score": max(1, round(5 * least / p.value) if p.value else 5),
            }
            for option, p in prices.items()
        }
    wins = Counter(
        await preferences(desk, "writer", reading, reading.options, f"Which option is best for {criterion}?")
    )
    return {
        option: {
            "reason": desk.say(
                f"The model named it best in {('neither order', 'one order', 'both orders')[wins[option]]}.",
                f"模型{('从未', '只在其中一种顺序下', '在两种顺序下都')[wins[option]]}认为它最好。",
            ),
            "score": 2 + wins[option],
        }
        for option in reading.options
    }


async def preferences(
    desk: Desk, role: str, reading: Reading, options: Sequence[str], asked: str | None = None
) -> list[str]:
    """The model's pick with the options in one order, and in the other."""
    notes = [note.text for note in notes_on(reading, None, _QUESTION_NOTES_TOKENS)]
    return [await pick(desk, role, notes, order, asked) for order in (options, options[::-1])]


async def pick(desk: Desk, role: str, notes: Sequence[str], options: Sequence[str], asked: str | None) -> str:
    schema = record(option=one_of(options))
    request = question(role, "prefer", schema, notes=notes, asked=asked or _asked(desk), options=options)
    return str((await desk.insist(request))["option"])


async def review(desk: Desk, state: State, step: Step) -> Turn:
    moves = []
    for objection in state.open_objections():
        if last_action(objection) in ("patched", "rebutted"):
            stands, reason = await is_drawback(desk, state, "reviewer", objection)
            moves.append(answer_checked(objection, not stands, reason, step.round))
    reading, raised = reading_of(desk, state), Turn()
    for option_id in unreviewed(desk, state):
        raised.objections += await _objections(desk, state, reading, option_id)
    if skipped := [
        checklist.name for checklist in desk.inputs.checklists if checklist.name != "decision-risk"
    ]:
        names = ", ".join(skipped)
        raised.warnings.append(
            desk.say(
                f"A small model reviews only limits and drawbacks, so {names} was not applied.",
                f"小模型只评审限制条件和缺点，未应用 {names}。",
            )
        )
    return review_turn(desk, state, step, moves, raised)


async def _objections(desk: Desk, state: State, reading: Reading, option_id: str) -> list[Objection]:
    option = state.elements[option_id].content["option"]
    own = [finding for finding in findings_in(state) if finding.option == option]
    broken = [
        Objection(
            id="", round=0, check=_LIMIT_BROKEN, target=option_id, severity="blocker", facts=finding.facts,
            problem=finding.statement, suggestion=f"{RULE_OUT} {finding.reversal}.",
        )
        for finding in own
        if not finding.holds
    ]  # fmt: skip
    notes = uncompared(reading, option, findings_in(state))
    if broken or not notes or not writes_english(desk):
        return broken
    reply, fit = await insist(desk, weighing("reviewer", option, "drawback", notes))
    source = source_of(reply["answer"], notes)
    # Asked for a drawback where there is none, the model repeats the benefit whole.
    praised = source.text in state.elements[option_id].content["case"]
    if not fit or (praised and near_identical(reply["answer"], source.text, 70)):
        return []
    return [
        Objection(
            id="", round=0, check=_OVERLOOKED, target=option_id, severity="minor", facts=[source.fact],
            problem=reply["answer"], suggestion="Weigh this against the case made for the option.",
        )
    ]  # fmt: skip


async def is_drawback(desk: Desk, state: State, role: str, objection: Objection) -> tuple[bool, str]:
    """Whether an objection counts against its option, and why."""
    option = state.elements[objection.target].content["option"]
    request = question(role, "is_drawback", REASONED, option=option, objection=objection.problem)
    reply, fit = await insist(desk, request)
    stands, reason = reasoned(reply)
    if fit and writes_english(desk):
        return stands, reason
    if stands:
        return True, desk.say("It counts against the option.", "这一点对该方案不利。")
    return False, desk.say("It does not count against the option.", "这一点并非该方案的缺点。")


def finding_behind(state: State, objection: Objection) -> Finding | None:
    option = state.elements[objection.target].content["option"]
    return next(
        (f for f in findings_in(state) if (f.option, f.statement) == (option, objection.problem)), None
    )


async def answer(desk: Desk, state: State, step: Step) -> Turn:
    """A small writer rebuts or concedes. Its patches would lose more than they mend."""
    replies = []
    for assignment in assignments(desk.kind, state, step.speaker, step.action):
        objection = assignment.objection
        from_finding = objection.suggestion.startswith(RULE_OUT)
        # A minor point goes to the arbiter as it is: the same model would only be asked the same thing twice.
        if objection.raised_by == PERSON or objection.severity == "minor" or from_finding:
            stands, reason = True, desk.say("Nothing on record answers this.", "记录中没有可反驳此点的内容。")
        else:
            stands, reason = await is_drawback(desk, state, "writer", objection)
        said = {"reason": reason, "action": "concede" if stands else "rebut"}
        replies.append(({objection.id: assignment}, {"answers": {objection.id: said}}))
    return answer_turn(desk, state, step, replies)
