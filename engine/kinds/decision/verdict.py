"""The arbiter's part in a decision: choose in both orders, then write the record."""

from collections.abc import Sequence

from pydantic import Field

from engine.debate.context import Action, Task, TurnContext, together
from engine.debate.prompt import PromptContext
from engine.debate.replies import Form, Reply
from engine.kinds.decision.cases import Case, cases_turn, options_by_id, show_options
from engine.kinds.decision.entries import Closing, Ruling
from engine.kinds.decision.scoring import is_disqualified, musts_marked, total
from engine.kinds.parts import Hazard
from engine.records.base import LEVELS, Level
from engine.records.transcript import Element, Turn, cited_in

NO_CHOICE = ("insufficient_evidence", "none_qualifies")


class Choice(Reply):
    analysis: str = ""
    ruling: str
    """An option's id, or one of `NO_CHOICE`."""
    rationale: str
    facts: list[str] = Field(default=[], min_length=1)
    missing_evidence: list[str] = Field(default=[], max_length=4)
    confidence: Level


class Afterword(Reply):
    dissent: str
    would_reverse: list[str] = Field(min_length=1, max_length=3)
    conditions: list[str] = Field(default=[], max_length=3)
    risks: list[Hazard] = Field(default=[], max_length=4)


class _Argued(Reply):
    cases: dict[str, Case]


class WholeDecision(Afterword, Choice, _Argued):
    """Pydantic orders fields from the last base to the first."""


def _names_the_gap(reply: Choice) -> list[str]:
    unnamed = reply.ruling == "insufficient_evidence" and not reply.missing_evidence
    return ["You ruled that the evidence is insufficient: name the missing fact."] if unnamed else []


def _record(context: TurnContext, options: Sequence[Element]) -> PromptContext:
    """Everything that the arbiter weighs, with the options and what was said of them in the order given."""
    by_option = [o for option in options for o in context.state.objections.values() if o.target == option.id]
    standing = [
        context.role.phrase(
            "standing", id=option.id, disqualified=is_disqualified(option), total=total(option)
        )
        for option in options
        if is_disqualified(option) or total(option)
    ]
    prompt = context.prompt().elements(options).history(by_option, "objections", share=0.25)
    return prompt.add("by_code", "\n".join(standing)).gaps()


async def _choose(context: TurnContext, options: Sequence[Element], earlier: Sequence[Choice] = ()) -> Choice:
    prompt = _record(context, options)
    prompt.add("earlier_rulings", "\n".join(f"{r.ruling}: {r.analysis or r.rationale}" for r in earlier))
    eligible = [option.id for option in options if not is_disqualified(option)]
    task = Task(
        "decide", prompt, Form(Choice, ruling=[*eligible, *NO_CHOICE]), max_tokens=1200,
        variables={"tie_break": bool(earlier), "scored": bool(context.inputs.brief.criteria)},
        about=[*(option.id for option in options), *(choice.ruling for choice in earlier)],
        gate=_names_the_gap, trust_repaired=lambda _: False,
    )  # fmt: skip
    return await context.ask_or_fail(task)


async def _decide(context: TurnContext) -> Turn:
    options = context.state.of_type("option")
    if all(map(is_disqualified, options)):
        return _ruling_turn(context, options, _none_qualifies(context, options), order_stable=True)
    both = await together(_choose(context, order) for order in (options, options[::-1]))
    stable = both[0].ruling == both[1].ruling
    choice = both[0] if stable else await _choose(context, options, both)
    choice.confidence = min((each.confidence for each in both), key=LEVELS.index) if stable else "low"
    return _ruling_turn(context, options, choice, order_stable=stable)


def _none_qualifies(context: TurnContext, options: Sequence[Element]) -> Choice:
    failures = [(option.content["option"], musts_marked(option, "fail")[0]) for option in options]
    reasons = [
        context.gettext(
            "“{option}” fails “{must}”: {reason}", option=option, must=mark["must"], reason=mark["reason"]
        )
        for option, mark in failures
    ]
    return Choice.model_construct(
        ruling="none_qualifies",
        rationale=" ".join(reasons),
        facts=cited_in([mark for _, mark in failures]),
        confidence="medium" if all(mark.get("facts") for _, mark in failures) else "low",
    )


def _ruling_turn(
    context: TurnContext, options: Sequence[Element], choice: Choice, *, order_stable: bool
) -> Turn:
    chosen = next((option for option in options if option.id == choice.ruling), None)
    is_trial = any(context.caller.profile(role).trial for role in context.subject.speakers)
    ruling = Ruling.model_validate(
        {
            "verdict": "decided" if chosen else choice.ruling,
            "choice": chosen.content["option"] if chosen else None,
            "rationale": choice.rationale,
            "facts": list(dict.fromkeys(choice.facts)),
            "confidence": "low" if is_trial else choice.confidence,
            "missing_evidence": choice.missing_evidence,
            "order_stable": order_stable,
        }
    )
    turn = Turn(entries=[ruling])
    eligible = [option for option in options if not is_disqualified(option)]
    best = max(eligible, key=lambda option: total(option) or 0, default=None)
    if chosen and best and (total(best) or 0) > (total(chosen) or 0) > 0:
        turn.warnings.append(
            context.gettext(
                "“{name}” scores higher on the criteria than the choice: {best} against {chosen}.",
                name=best.content["option"], best=total(best), chosen=total(chosen),
            )
        )  # fmt: skip
    return turn


def _closing(
    context: TurnContext, options: Sequence[Element], choice: str | None, said: Afterword
) -> Closing:
    """The rest of the record. A must-have that the choice is not known to meet becomes a condition."""
    unknown = [
        context.gettext("Confirm this must-have, which the evidence leaves open: {must}", must=mark["must"])
        for option in options
        if option.content["option"] == choice
        for mark in musts_marked(option, "unknown")
    ]
    return Closing(
        dissent=said.dissent,
        would_reverse=said.would_reverse,
        conditions=unknown + said.conditions,
        risks=said.risks,
    )


async def _structure(context: TurnContext) -> Turn:
    options, ruling = context.state.of_type("option"), context.state.required(Ruling)
    prompt = _record(context, options).add("your_ruling", context.role.phrase("ruling", ruling=ruling))
    said = await context.ask_or_fail(
        Task("record", prompt, Form(Afterword), 1500, {"verdict": ruling.verdict})
    )
    return Turn(entries=[_closing(context, options, ruling.choice, said)])


async def _decide_alone(context: TurnContext) -> Turn:
    """One agent, one call: the baseline that the debate has to beat."""
    options = options_by_id(context)
    prompt = context.prompt().add("options", show_options(options))
    form = Form(
        WholeDecision, cases=options, ruling=[*options, *NO_CHOICE], **context.subject.choices("option", {})
    )

    def gate(reply: WholeDecision) -> list[str]:
        marks = reply.cases[reply.ruling].musts.values() if reply.ruling in reply.cases else []
        failing = any(mark.status == "fail" for mark in marks)
        return _names_the_gap(reply) + (
            ["You chose an option that you marked as failing."] if failing else []
        )

    reply = await context.ask_or_fail(Task("decide_alone", prompt, form, max_tokens=5000, gate=gate))
    turn = cases_turn(context, reply.cases)
    ruled = _ruling_turn(context, turn.elements, reply, order_stable=False)
    turn.entries = [*ruled.entries, _closing(context, turn.elements, options.get(reply.ruling), reply)]
    turn.read, turn.warnings = prompt.citable, ruled.warnings
    return turn


DECIDE = Action("decide", _decide)
STRUCTURE = Action("structure", _structure)
DECIDE_ALONE = Action("solo", _decide_alone)
