"""The arbiter's turns in a decision. Code writes the reason from the findings that make the choice."""

from collections.abc import Sequence

from engine.debate.desk import Desk
from engine.debate.kind import Step
from engine.debate.ruling import rulings_by_code
from engine.debate.schema import Reply
from engine.kinds.decision.scoring import is_disqualified, total
from engine.kinds.decision.verdict import closing_notes, none_qualifies, ruling_turn, unstable_warning
from engine.kinds.small.arguing import (
    RULE_OUT,
    finding_behind,
    findings_in,
    is_drawback,
    pick,
    preferences,
    uncompared,
    writes_english,
)
from engine.kinds.small.asking import REASONED, ask, insist, question, reasoned
from engine.kinds.small.findings import Finding
from engine.kinds.small.notes import reading_of, source_of, weighing
from engine.kinds.small.pairing import Reading
from engine.kinds.small.settling import Settlement, settle
from engine.records.base import CODE, PERSON, Level, Outcome
from engine.records.objection import Move, Objection
from engine.records.transcript import Element, State, Turn

_TIGHT, _ROOMY = 0.85, 0.6


async def rule(desk: Desk, state: State, step: Step) -> Turn:
    moves = rulings_by_code(desk, state, step)
    for objection in state.open_objections():
        if objection.raised_by != CODE:
            moves.append(
                Move.ruling(objection.id, "arbiter", step.round, *await _outcome(desk, state, objection))
            )
    return Turn(moves=moves)


async def _outcome(desk: Desk, state: State, objection: Objection) -> tuple[Outcome, str]:
    if objection.raised_by == PERSON:
        return "upheld", desk.say("A person raised it.", "由人工提出。")
    finding = finding_behind(state, objection)
    if not finding and objection.suggestion.startswith(RULE_OUT):
        return "overruled", "The revision replaced what this rested on."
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
        quote = f"“{settled.gap.text}”"
        why, todo = (
            (
                f"The sources set a limit but give nothing to hold against it: {quote}",
                f"The figure to compare with this: {quote}",
            )
            if settled.is_limit
            else (
                f"The sources leave open a fact that the choice turns on: {quote}",
                f"What this leaves open: {quote}",
            )
        )
        reply = {
            "ruling": settled.verdict, "facts": [settled.gap.fact], "confidence": "low",
            "rationale": why,
            "missing_evidence": [todo],
        }  # fmt: skip
        return ruling_turn(desk, options, reply, order_stable=True)

    choice, stable = await _choose(desk, reading, settled.left, eligible)
    shown = sorted(
        (f for f in findings if f.option == choice or not f.holds), key=lambda f: f.option != choice
    )
    reasons = [*_account(shown), _remainder(desk, settled, shown, choice)]
    facts = [*(fact for finding in shown for fact in finding.facts), *settled.facts]
    if choice and len(settled.left) > 1 and eligible[choice].facts:
        reasons.append(desk.say("The case for it: ", "其理由：") + eligible[choice].content["case"])
        facts += eligible[choice].facts
    computed = shown and all(finding.dimension for finding in shown) and len(settled.left) < 2 and not totals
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


def _account(findings: Sequence[Finding]) -> list[str]:
    """Each limit once, and then how the options fare against it."""
    sentences = []
    for limit in dict.fromkeys(finding.rule for finding in findings):
        own = [finding for finding in findings if finding.rule == limit]
        opening = "The question is" if limit.endswith("?") else "The sources say"
        stop = "" if limit.endswith((".", "?", "!")) else "."
        sentences.append(f"{'The must-have is' if own[0].must else opening}: “{limit}”{stop}")
        sentences += [f"“{f.option}” {'passes' if f.holds else 'is ruled out'}: {f.statement}" for f in own]
    return sentences


def _remainder(desk: Desk, settled: Settlement, shown: Sequence[Finding], choice: str | None) -> str:
    """The step from the findings to the choice."""
    if len(settled.left) > 1:
        return desk.say(
            "No limit was found that tells the options left apart, so this is only the model's preference.",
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
    chosen = {option.id for option in state.of_type("option") if option.content["option"] == choice}
    standing = [
        o.problem for o in state.objections.values() if o.outcome == "accepted_risk" and o.target in chosen
    ]
    return next(
        iter(standing), desk.say("No argument for another option was found.", "未找到支持其他方案的论据。")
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
    notes, risk = uncompared(reading, choice, findings), Reply()
    for side in ("risk", "mitigation", "likelihood", "impact"):
        reply = await ask(desk, weighing("arbiter", choice, side, notes, risk.get("risk", "")))
        if reply is None:
            return []
        risk[side] = reply["answer"]
    return [{**risk, "facts": [source_of(risk["risk"], notes).fact] if notes else []}]
