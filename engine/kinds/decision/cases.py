"""The writer's part in a decision: the options, and the best case for each."""

from collections.abc import Mapping, Sequence
from typing import Literal

from pydantic import Field, RootModel

from engine.debate.change import reconsidered
from engine.debate.context import Action, Task, TurnContext, together
from engine.debate.replies import OMIT, Drafted, Form, PerKey, Reply
from engine.debate.subject import Content
from engine.kinds.decision.limits import Limit, selectable
from engine.kinds.decision.options import options_by_id, show_options
from engine.kinds.decision.reckoning import settled
from engine.kinds.decision.record import Mark
from engine.kinds.decision.sheet import WORKING, Sheet
from engine.kinds.parts import inherited
from engine.records.transcript import Element, Turn, cited_in, strings_in
from engine.workings.prose import placeholders

_MOST_LISTED_FIGURES = 60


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
    limits: list[Limit] = Field(default=[], max_length=6)
    musts: dict[str, MustMarked] = {}
    scores: dict[str, Scored] = {}


class Case(RevisedCase):
    case: str


class CaseChanges(Drafted):
    """What a patch may change: each mark by itself."""

    case: str
    limits: list[Limit] = []
    musts: dict[str, MustMarked | None] = {}
    scores: dict[str, Scored | None] = {}


class Cases(RootModel[dict[str, RevisedCase]]):
    """By option."""


async def _draft(context: TurnContext) -> Turn:
    options = options_by_id(context)
    replies = await together(_cases(context, options, batch) for batch in context.batches(list(options)))
    return cases_turn(context, {key: case for reply in replies if reply for key, case in reply.root.items()})


DRAFT = Action("draft", _draft)


def cases_turn(context: TurnContext, written: Mapping[str, RevisedCase]) -> Turn:
    """Make each option's element from its case, if one was written. An option is never left out."""
    state = context.state
    draft = dict(state.elements)
    for option_id, option in options_by_id(context).items():
        before, reply = state.elements.get(option_id), written.get(option_id)
        fields = {name: value for name, value in reply.content().items() if value} if reply else {}
        content: Content = {"option": option, "case": before.content["case"] if before else ""}
        if before and "limits" in before.content:
            content["limits"] = (
                [] if reply and "limits" in reply.model_fields_set else before.content["limits"]
            )
        content |= context.subject.from_reply("option", fields, before)
        marked = {mark["must"]: mark for mark in content["musts"]}
        unmarked = {"status": "unknown", "reason": context.gettext("Not assessed."), "facts": []}
        content["musts"] = [
            marked.get(must, {"must": must, **unmarked}) for must in context.inputs.brief.must
        ]
        element = Element(
            id=option_id, type="option", owner="writer", content=content,
            certainty=reply.stated_certainty() if reply else None,
            facts=cited_in([reply and reply.model_dump(), {"facts": before.facts if before else []}]),
        )  # fmt: skip
        if not reply:
            element.flagged = context.gettext("The writer gave no usable case.")
        elif uncited_marks(option_id, fields):
            element.flagged = context.gettext("A must-have is marked without a fact.")
        draft[option_id] = before if before and before.content == content and reply else element
    # In a reopened decision a case that was kept may still hold a working's earlier value.
    draft = settled(draft, inherited(state), context.library, context.inputs.brief.lang)
    options = [element for element in draft.values() if element.type == "option"]
    return Turn(elements=options, moves=reconsidered(context, draft))


def refused_limits(option: Element) -> list[str]:
    limits = option.content.get("limits", [])
    return [
        f"A limit of {option.id} was refused: {each['refused']}. Select another pair, or leave this one out."
        for each in limits
        if "refused" in each
    ]


def uncited_marks(option_id: str, case: Content) -> list[str]:
    return [
        f"{option_id} is marked {mark['status']} on {label} with no fact: cite one, or mark it unknown."
        for label, mark in case.get("musts", {}).items()
        if mark["status"] != "unknown" and mark.get("facts") == []
    ]


async def _cases(context: TurnContext, options: Mapping[str, str], batch: Sequence[str]) -> Cases | None:
    draft, brief = context.state.elements, context.inputs.brief
    earlier = [draft[option_id] for option_id in options if option_id in draft]
    prompt = context.prompt().add("options", show_options(options)).gaps()
    prompt.elements([*context.state.of_type(WORKING), *earlier])
    sheet = Sheet(draft)
    figures = (
        []
        if context.role.most.get("limits") == 0
        else selectable(prompt.citable, context.library, sheet, _MOST_LISTED_FIGURES)
    )
    comparable = figures is None or len(figures) > 1
    prompt.add("figures", "\n".join(figures or []) if comparable else "")
    form = Form(
        Cases,
        root=PerKey({key: RevisedCase if key in draft else Case for key in batch}),
        need=figures,
        limit=figures,
        limits=None if comparable else OMIT,
        **context.subject.choices("option", draft),
    )

    def gate(reply: Cases) -> list[str]:
        written = [option for option in cases_turn(context, reply.root).elements if option.id in batch]
        used = [name for text in strings_in(reply.model_dump()) for name in placeholders(text)]
        return [
            *(problem for key, case in reply.root.items() for problem in uncited_marks(key, case.content())),
            *(problem for option in written for problem in refused_limits(option)),
            *(f"No working is named {name}." for name in used if sheet.workings and not sheet.knows(name)),
        ]

    max_tokens = len(batch) * (800 + 150 * (len(brief.must) + len(brief.criteria)))
    variables = {
        "checks": context.checks(),
        "revising": bool(earlier),
        "comparable": comparable,
        "options": [options[key] for key in batch],
    }
    return await context.ask(Task("cases", prompt, form, max_tokens, variables, about=batch, gate=gate))
