"""The writer's part in a decision: the options, and the best case for each."""

from collections.abc import Mapping, Sequence
from typing import Literal

from pydantic import Field, RootModel

from engine.debate.change import reopened
from engine.debate.context import Action, Task, TurnContext, together
from engine.debate.replies import Drafted, Form, PerKey, Reply
from engine.debate.subject import Content, Ids
from engine.kinds.decision.entries import Options
from engine.kinds.decision.record import Mark
from engine.records.transcript import Element, Turn, cited_in


class OptionList(Reply):
    options: list[str] = Field(min_length=2, max_length=5)


class MustMarked(Reply):
    reason: str
    facts: list[str] = []
    status: Mark


class Scored(Reply):
    reason: str
    facts: list[str] = []
    score: Literal[1, 2, 3, 4, 5]


class RevisedCase(Drafted):
    case: str | None
    """None keeps the parent run's."""
    musts: dict[str, MustMarked] = {}
    scores: dict[str, Scored] = {}


class Case(RevisedCase):
    case: str


class CaseChanges(Drafted):
    """What a patch may change: each mark by itself."""

    case: str
    musts: dict[str, MustMarked | None] = {}
    scores: dict[str, Scored | None] = {}


class Cases(RootModel[dict[str, RevisedCase]]):
    """By option."""


def options_by_id(context: TurnContext) -> dict[str, str]:
    """The options as typed or as listed by the writer. One that the parent run had keeps its id."""
    state = context.state
    ids, known = Ids(state), {option.content["option"]: option.id for option in state.of_type("option")}
    options = context.inputs.brief.options or state.required(Options).options
    return {known.get(option) or ids.next("OPT"): option for option in options}


def show_options(options: Mapping[str, str]) -> str:
    return "\n".join(f"[{option_id}] {option}" for option_id, option in options.items())


def _distinct_options(reply: OptionList) -> list[str]:
    options = [option.casefold() for option in reply.options]
    twins = [option for index, option in enumerate(options) if option in options[:index]]
    return [f"The option '{option}' is listed twice." for option in twins]


async def _list_options(context: TurnContext) -> Turn:
    task = Task("options", context.prompt(), Form(OptionList), max_tokens=400, gate=_distinct_options)
    return Turn(entries=[Options(options=(await context.ask_or_fail(task)).options)])


async def _draft(context: TurnContext) -> Turn:
    options = options_by_id(context)
    replies = await together(_cases(context, options, batch) for batch in context.batches(list(options)))
    return cases_turn(context, {key: case for reply in replies if reply for key, case in reply.root.items()})


LIST_OPTIONS = Action("options", _list_options)
DRAFT = Action("draft", _draft)


def cases_turn(context: TurnContext, written: Mapping[str, RevisedCase]) -> Turn:
    """Make each option's element from its case, if one was written. An option is never left out."""
    state = context.state
    turn = Turn(moves=reopened(context, set(state.elements)))
    for option_id, option in options_by_id(context).items():
        before, reply = state.elements.get(option_id), written.get(option_id)
        fields = {name: value for name, value in reply.content().items() if value} if reply else {}
        content: Content = {"option": option, "case": before.content["case"] if before else ""}
        content |= context.subject.from_reply("option", fields, before)
        marked = {mark["must"]: mark for mark in content["musts"]}
        unmarked = {"status": "unknown", "reason": context.gettext("Not assessed."), "facts": []}
        content["musts"] = [
            marked.get(must, {"must": must, **unmarked}) for must in context.inputs.brief.must
        ]
        element = Element(
            id=option_id, type="option", owner="writer", content=content, certainty=reply and reply.certainty,
            facts=cited_in([reply and reply.model_dump(), {"facts": before.facts if before else []}]),
        )  # fmt: skip
        if not reply:
            element.flagged = context.gettext("The writer gave no usable case.")
        elif uncited_marks(option_id, fields):
            element.flagged = context.gettext("A must-have is marked without a fact.")
        turn.elements.append(before if before and before.content == content and reply else element)
    return turn


def uncited_marks(option_id: str, case: Content) -> list[str]:
    return [
        f"{option_id} is marked {mark['status']} on {label} with no fact: cite one, or mark it unknown."
        for label, mark in case.get("musts", {}).items()
        if mark["status"] != "unknown" and mark.get("facts") == []
    ]


async def _cases(context: TurnContext, options: Mapping[str, str], batch: Sequence[str]) -> Cases | None:
    draft, brief = context.state.elements, context.inputs.brief
    earlier = [draft[option_id] for option_id in options if option_id in draft]
    prompt = context.prompt().add("options", show_options(options)).gaps().elements(earlier)
    form = Form(
        Cases,
        root=PerKey({key: RevisedCase if key in draft else Case for key in batch}),
        **context.subject.choices("option", draft),
    )

    def gate(reply: Cases) -> list[str]:
        return [problem for key, case in reply.root.items() for problem in uncited_marks(key, case.content())]

    max_tokens = len(batch) * (500 + 150 * (len(brief.must) + len(brief.criteria)))
    variables = {
        "checks": context.checks(),
        "revising": bool(earlier),
        "options": [options[key] for key in batch],
    }
    return await context.ask(Task("cases", prompt, form, max_tokens, variables, about=batch, gate=gate))
