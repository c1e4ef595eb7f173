"""The arbiter's part in a decision: choose in both orders, then write the record."""

from collections.abc import Sequence
from itertools import filterfalse
from typing import Any

from pydantic import Field

from engine.debate.context import Action, Task, TurnContext, together
from engine.debate.gates import is_taken_from, near_identical
from engine.debate.prompt import PromptContext
from engine.debate.replies import OMIT, Form, Reply, only_if
from engine.kinds.decision.cases import Case, cases_turn
from engine.kinds.decision.entries import Closing, Ruling
from engine.kinds.decision.figures import flips
from engine.kinds.decision.options import options_by_id, show_options
from engine.kinds.decision.record import Disagreement
from engine.kinds.decision.reopening import earlier as earlier_entry
from engine.kinds.decision.scoring import is_disqualified, musts_marked, total
from engine.kinds.decision.sheet import WORKING, Sheet
from engine.kinds.parts import Hazard
from engine.records.base import LEVELS, Level
from engine.records.result import Previous
from engine.records.transcript import Element, Turn, cited_in, fold
from engine.workings import shown

NO_CHOICE = ("insufficient_evidence", "none_qualifies")
_BREAK_EVENS_THAT_REVERSE = 3
_SAME_NAME = 95


class Choice(Reply):
    analysis: str = ""
    ruling: str
    """An option's id, or one of `NO_CHOICE`."""
    rationale: str
    facts: list[str] = Field(default=[], min_length=1)
    missing_evidence: list[str] = Field(default=[], max_length=4)
    confidence: Level


class Conflict(Reply):
    about: str
    facts: list[str] = []
    why: str
    trusted: str | None = None


class Since(Reply):
    why: str
    facts: list[str] = []
    departs: bool | None = None
    """Asked only of a record that Moot did not write, whose choice is worded as none of the options."""


class Afterword(Reply):
    dissent: str
    would_reverse: list[str] = Field(min_length=1, max_length=3)
    conditions: list[str] = Field(default=[], max_length=3)
    risks: list[Hazard] = Field(default=[], max_length=4)
    stakes: str | None = None
    disagreements: list[Conflict] = Field(default=[], max_length=8)
    since: Since = Since(why="")


class _Argued(Reply):
    cases: dict[str, Case]


class WholeDecision(Afterword, Choice, _Argued):
    """Pydantic orders fields from the last base to the first."""


def _names_the_gap(reply: Choice) -> list[str]:
    unnamed = reply.ruling == "insufficient_evidence" and not reply.missing_evidence
    return ["You ruled that the evidence is insufficient: name the missing fact."] if unnamed else []


def _record(context: TurnContext, options: Sequence[Element]) -> PromptContext:
    """Everything that the arbiter weighs, with the options and what was said of them in the order given."""
    state, places = context.state, {option.id: place for place, option in enumerate(options)}
    workings = sorted(
        state.of_type(WORKING), key=lambda each: places.get(each.content.get("for_option", ""), -1)
    )
    by_option = [
        o for each in [*options, *workings] for o in state.objections.values() if o.target == each.id
    ]
    standing = [
        context.role.phrase(
            "standing", id=option.id, disqualified=is_disqualified(option), total=total(option)
        )
        for option in options
        if is_disqualified(option) or total(option)
    ]
    computed = Sheet(state.elements).workings
    totals = [computed[each.id] for each in workings if each.id in computed and computed[each.id].total]
    standing += [f"{each.option}: {each.label}: {shown(each.value, each.unit)}" for each in totals]
    standing += [flip.statement for flip in flips(state, context.inputs.brief.lang)]
    prompt = context.prompt().elements([*workings, *options]).history(by_option, "objections", share=0.25)
    if ruling := earlier_entry(state, Ruling):
        closing = earlier_entry(state, Closing) or Closing()
        prompt.add("reopened", context.role.phrase("reopened_ruling", ruling=ruling, closing=closing))
    return prompt.add("by_code", "\n".join(standing)).gaps()


async def _choose(context: TurnContext, options: Sequence[Element], earlier: Sequence[Choice] = ()) -> Choice:
    prompt = _record(context, options)
    prompt.add("earlier_rulings", "\n".join(f"{r.ruling}: {r.analysis or r.rationale}" for r in earlier))
    eligible = [option.id for option in options if not is_disqualified(option)]
    scored, reopened = bool(context.inputs.brief.criteria), bool(earlier_entry(context.state, Ruling))
    task = Task(
        "decide", prompt, Form(Choice, ruling=[*eligible, *NO_CHOICE]), max_tokens=1200,
        variables={"tie_break": bool(earlier), "scored": scored, "reopened": reopened},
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
            "rationale": context.as_reason(_filled(context, choice.rationale)),
            "facts": list(dict.fromkeys(choice.facts)),
            "confidence": "low" if is_trial else choice.confidence,
            "missing_evidence": _filled(
                context, [*filterfalse(context.says_nothing, choice.missing_evidence)]
            ),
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


def _closing(context: TurnContext, options: Sequence[Element], ruling: Ruling, said: Afterword) -> Closing:
    """The rest of the record. A must-have that the choice is not known to meet becomes a condition."""
    unknown = [
        context.gettext("Confirm this must-have, which the evidence leaves open: {must}", must=mark["must"])
        for option in options
        if option.content["option"] == ruling.choice
        for mark in musts_marked(option, "unknown")
    ]
    said = Afterword.model_validate(_filled(context, said.model_dump(include=set(Afterword.model_fields))))
    break_evens = flips(context.state, context.inputs.brief.lang)
    reversing = [flip.statement for flip in break_evens if flip.leader == ruling.choice]
    heading = context.role.phrase("ruling", ruling=ruling).partition("\n")[0]
    names = [heading, *(option.content["option"] for option in options)]

    def is_its_own(text: str) -> bool:
        """A weak model gives back the ruling or its rationale, which is neither a dissent nor a finding."""
        is_name = any(near_identical(text, name, _SAME_NAME) for name in names)
        return not (is_name or is_taken_from(text, ruling.rationale) or context.says_nothing(text))

    findings = [text for text in said.would_reverse if is_its_own(text) and text != said.dissent]
    return Closing(
        dissent=said.dissent
        if is_its_own(said.dissent)
        else context.gettext("The arbiter gave none of its own."),
        would_reverse=[*findings, *reversing[:_BREAK_EVENS_THAT_REVERSE]],
        conditions=[*unknown, *filterfalse(context.says_nothing, said.conditions)],
        risks=[hazard for hazard in said.risks if not context.says_nothing(hazard.risk)],
        stakes=said.stakes if said.stakes and not context.says_nothing(said.stakes) else "",
        break_evens=break_evens,
        disagreements=[
            Disagreement(**conflict.model_dump(exclude={"facts"}), facts=facts)
            for conflict in said.disagreements
            if len(facts := list(dict.fromkeys(filter(None, [*conflict.facts, conflict.trusted])))) > 1
        ],
        previous=_previous(context, said.since),
    )


def _filled(context: TurnContext, value: Any) -> Any:
    """No patch follows the ruling, so its figures can be written out."""
    return Sheet(context.state.elements).filled(value, context.inputs.brief.lang)


def _previous(context: TurnContext, since: Since) -> Previous | None:
    if not (was := earlier_entry(context.state, Ruling)):
        return None
    now, old = context.state.required(Ruling), {fact.id for fact in context.state.turns[0].facts}
    cited = [key for key in dict.fromkeys([*since.facts, *now.facts]) if key not in old]
    return Previous(
        run_id=context.inputs.parent_run_id or "",
        choice=was.choice,
        verdict=was.verdict,
        changed=(was.verdict, was.choice) != (now.verdict, now.choice) and since.departs is not False,
        why=since.why or now.rationale,
        facts=[key for key in cited if key in since.facts] or cited,
        would_reverse=(earlier_entry(context.state, Closing) or Closing()).would_reverse,
    )


async def _structure(context: TurnContext) -> Turn:
    options, ruling = context.state.of_type("option"), context.state.required(Ruling)
    prompt = _record(context, options).add("your_ruling", context.role.phrase("ruling", ruling=ruling))
    was = earlier_entry(context.state, Ruling)
    form = Form(
        Afterword,
        trusted=prompt.citable,
        since=only_if(was),
        departs=only_if(not context.inputs.parent_run_id),
    )
    variables = {"verdict": ruling.verdict, "reopened": bool(was)}
    said = await context.ask_or_fail(Task("record", prompt, form, 3000, variables))
    return Turn(entries=[_closing(context, options, ruling, said)])


async def _decide_alone(context: TurnContext) -> Turn:
    """One agent, one call: the baseline that the debate has to beat."""
    options = options_by_id(context)
    prompt = context.prompt().add("options", show_options(options))
    form = Form(
        WholeDecision,
        cases=options,
        ruling=[*options, *NO_CHOICE],
        trusted=prompt.citable,
        since=OMIT,
        **context.subject.choices("option", {}),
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
    turn.entries = [*ruled.entries, _closing(context, turn.elements, fold([ruled]).required(Ruling), reply)]
    turn.read, turn.warnings = prompt.citable, ruled.warnings
    return turn


DECIDE = Action("decide", _decide)
STRUCTURE = Action("structure", _structure)
DECIDE_ALONE = Action("solo", _decide_alone)
