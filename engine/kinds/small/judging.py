"""The arbiter's turns in a decision. Code writes the reason from the findings that make the choice."""

from collections.abc import Sequence

from engine.debate.desk import Desk
from engine.debate.kind import Step
from engine.debate.ruling import rulings_by_code
from engine.debate.schema import Reply, one_of, record
from engine.kinds.decision.scoring import is_disqualified, total
from engine.kinds.decision.verdict import closing_notes, none_qualifies, ruling_turn, unstable_warning
from engine.kinds.small.arguing import (
    finding_behind,
    findings_in,
    is_drawback,
    pick,
    preferences,
    writes_english,
)
from engine.kinds.small.asking import REASONED, SENTENCE, ask, insist, question, reasoned
from engine.kinds.small.findings import Finding
from engine.kinds.small.notes import grounded, notes_on, reading_of, source_of
from engine.kinds.small.pairing import Reading
from engine.kinds.small.settling import Settlement, settle
from engine.records.base import CODE, LEVELS, PERSON, Level, Outcome
from engine.records.objection import Move, Objection
from engine.records.transcript import Element, State, Turn

_TIGHT, _ROOMY = 0.85, 0.6


async def rule(desk: Desk, state: State, step: Step) -> Turn:
    moves = rulings_by_code(desk, state, step)
    for objection in state.open_objections():
        if objection.raised_by != CODE:
            outcome, reason = await _outcome(desk, state, objection)
            moves.append(
                Move(
                    objection=objection.id,
                    by="arbiter",
                    round=step.round,
                    action="ruled",
                    text=reason,
                    outcome=outcome,
                )
            )
    return Turn(moves=moves)


async def _outcome(desk: Desk, state: State, objection: Objection) -> tuple[Outcome, str]:
    if objection.raised_by == PERSON:
        return "upheld", desk.say("A person raised it.", "由人工提出。")
    finding = finding_behind(state, objection)
    if finding and finding.dimension:
        return "upheld", "Code compared the two quoted figures."
    if finding:
        request = question(
            "arbiter", "rule_met", REASONED, rule=finding.rule, fact=finding.evidence, fact_first=True
        )
        met, _ = reasoned((await insist(desk, request))[0])
        # A second reading that disagrees shows doubt, not that the rule is met.
        return (
            "upheld",
            f"Read in the other order, the rule {'seemed met: check it' if met else 'is broken too'}.",
        )
    stands, reason = await is_drawback(desk, state, "arbiter", objection)
    return (
        "overruled" if not stands else "accepted_risk" if objection.severity == "minor" else "upheld"
    ), reason


def _binding(state: State) -> list[Finding]:
    """The findings, less those whose objection a person or another arbiter dismissed."""
    dismissed = [
        finding_behind(state, o) for o in state.objections.values() if o.outcome not in ("open", "upheld")
    ]
    return [finding for finding in findings_in(state) if finding not in dismissed]


async def decide(desk: Desk, state: State, step: Step) -> Turn:
    options = state.of_type("option")
    eligible = {option.content["option"]: option for option in options if not is_disqualified(option)}
    if not eligible:
        return none_qualifies(desk, options)
    reading, findings = reading_of(desk, state), _binding(state)
    totals = {name: score for name, option in eligible.items() if (score := total(option))}
    settled = settle(reading, list(eligible), findings, totals)
    if settled.gap:
        reply = {
            "ruling": settled.verdict, "facts": [settled.gap.fact], "confidence": "low",
            "rationale": f"The sources leave open a fact that the choice turns on: “{settled.gap.text}”",
            "missing_evidence": [f"Find out what this leaves open: “{settled.gap.text}”"],
        }  # fmt: skip
        return ruling_turn(desk, options, reply, order_stable=True)

    choice, stable = await _choose(desk, reading, settled.left, eligible)
    shown = sorted(
        (f for f in findings if f.option == choice or not f.holds), key=lambda f: f.option != choice
    )
    reasons = [*map(_account, shown), _remainder(desk, settled, shown, choice)]
    facts = [*(fact for finding in shown for fact in finding.facts), *settled.facts]
    if choice and len(settled.left) > 1:
        reasons.append(eligible[choice].content["case"])
        facts += eligible[choice].facts
    computed = shown and all(finding.dimension for finding in shown) and len(settled.left) < 2
    reply = {
        "ruling": eligible[choice].id if choice else settled.verdict,
        "rationale": " ".join(filter(None, reasons)),
        "facts": facts or [fact for option in options for fact in option.facts],
        "confidence": "medium" if computed else "low",
    }
    turn = ruling_turn(desk, options, reply, order_stable=stable)
    turn.warnings += [] if stable else [unstable_warning(desk)]
    return turn


async def _choose(
    desk: Desk, reading: Reading, left: list[str], options: dict[str, Element]
) -> tuple[str | None, bool]:
    """The choice among what the findings left, and whether it holds in both orders."""
    if len(left) < 2:
        return next(iter(left), None), True
    first, second = await preferences(desk, "arbiter", reading, left)
    if first == second:
        return first, True
    finalists = sorted([first, second])
    cases = [f"{option}: {options[option].content['case']}" for option in finalists]
    return await pick(desk, "arbiter", cases, finalists, None), False


def _account(finding: Finding) -> str:
    statement = finding.statement
    if finding.dimension and statement.split()[0].isalpha() and not finding.dimension == "date":
        statement = statement[0].lower() + statement[1:]
    test = f"“{finding.rule.rstrip('.')}”"
    return f"“{finding.option}” {'passes' if finding.holds else 'fails'} against {test}: {statement}"


def _remainder(desk: Desk, settled: Settlement, shown: Sequence[Finding], choice: str | None) -> str:
    """The step from the findings to the choice."""
    if len(settled.left) > 1:
        return desk.say(
            "No limit in the sources tells the remaining options apart, so this is only the model's preference.",
            "资料中没有能区分其余方案的限制条件，因此这只是模型的倾向。",
        )
    if settled.reason:
        return desk.say(*settled.reason)
    unopposed = choice and all(finding.option != choice for finding in shown)
    return desk.say(f"That leaves “{choice}”.", f"因此只剩下「{choice}」。") if unopposed else ""


async def structure(desk: Desk, state: State, step: Step) -> Turn:
    options, ruling, findings = state.of_type("option"), state.notes["ruling"], _binding(state)
    choice = ruling["choice"]
    passed = [finding for finding in findings if finding.option == choice and finding.holds]
    turning = [*passed, *(finding for finding in findings if not finding.holds)]
    reversals = [f"{finding.reversal[0].upper()}{finding.reversal[1:]}." for finding in turning]
    reading = reading_of(desk, state)
    reply = {
        "dissent": _dissent(desk, state, choice),
        "would_reverse": list(dict.fromkeys(reversals))[:3] or [_any_limit(desk, ruling)],
        "risks": [*map(_margin_risk, passed), *await _model_risk(desk, reading, choice, findings)],
        "conditions": [
            f"Check that this changes nothing: “{gap.text}”"
            for gap in reading.gaps()[:1]
            if choice and reading.relevance(gap)
        ],
    }
    return Turn(notes=closing_notes(desk, options, ruling, reply))


def _any_limit(desk: Desk, ruling: Reply) -> str:
    if ruling["missing_evidence"]:
        return desk.say("The missing fact is established.", "缺失的事实得到确认。")
    return desk.say(
        "A deadline, budget or rule comes to light that tells the options apart.",
        "出现能区分各方案的期限、预算或规则。",
    )


def _dissent(desk: Desk, state: State, choice: str | None) -> str:
    """The case for the strongest option that lost, or else what stands against the choice."""
    failed = {finding.option for finding in _binding(state) if not finding.holds}
    rivals = [
        option for option in state.of_type("option") if option.content["option"] != choice and option.facts
    ]
    if rivals:
        rival = max(rivals, key=lambda option: (option.content["option"] not in failed, total(option) or 0))
        name, case = rival.content["option"], rival.content["case"]
        return desk.say(f"For “{name}”: {case}", f"支持「{name}」的理由：{case}")
    standing = [o.problem for o in state.objections.values() if o.outcome == "accepted_risk"]
    return next(
        iter(standing), desk.say("The sources argue for no other option.", "资料中没有支持其他方案的论据。")
    )


def _margin_risk(finding: Finding) -> Reply:
    likelihood: Level = "medium"
    if finding.dimension not in (None, "date", "clock", "share"):
        likelihood = "high" if finding.load > _TIGHT else "low" if finding.load < _ROOMY else "medium"
    return {
        "risk": f"The choice fails if {finding.reversal}.", "likelihood": likelihood, "impact": "high",
        "mitigation": f"Before committing, confirm: “{finding.evidence}”", "facts": finding.facts,
    }  # fmt: skip


async def _model_risk(
    desk: Desk, reading: Reading, choice: str | None, findings: Sequence[Finding]
) -> list[Reply]:
    if choice is None or not writes_english(desk):
        return []
    compared = {text for finding in findings for text in (finding.rule, finding.evidence)}
    notes = [note for note in notes_on(reading, choice) if note.text not in compared]
    texts = [note.text for note in notes]
    schema = record(risk=SENTENCE, mitigation=SENTENCE, likelihood=one_of(LEVELS), impact=one_of(LEVELS))
    request = question(
        "arbiter", "risk", schema, gate=grounded(texts, choice, least=0), notes=texts, option=choice
    )
    reply = await ask(desk, request)
    return [{**reply, "facts": [source_of(reply["risk"], notes).fact] if notes else []}] if reply else []
