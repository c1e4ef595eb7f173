"""The writer sets up the sums that the choice turns on, and code keeps all that follows from them current."""

from collections.abc import Callable
from functools import partial
from typing import Literal

from pydantic import Field

from engine.debate.change import lapsed
from engine.debate.context import Action, Task, TurnContext
from engine.debate.replies import OMIT, Drafted, Form, Reply
from engine.debate.subject import Content, Draft, Ids
from engine.evidence.library import Library
from engine.kinds.decision.limits import compared, marked
from engine.kinds.decision.options import options_by_id, show_options
from engine.kinds.decision.sheet import WORKING, Sheet, computed, is_blank, refused
from engine.quantities import Date, find_quantities
from engine.records.transcript import Element, Turn, cited_in
from engine.workings.intervals import moments_in
from engine.workings.prose import filled, tied

_MOST_WORKINGS = 40


class Input(Reply):
    name: str
    value: str
    unit: str
    facts: list[str] = []
    fixed: bool | None = None


class Written(Reply):
    name: str
    label: str
    for_option: str | None = None
    inputs: list[Input]
    expression: str
    unit: str
    purpose: Literal["part", "cost", "benefit"] = "part"


class WorkingFields(Written, Drafted):
    """What a patch may change."""

    last = Drafted.last


class Reckoning(Reply):
    plan: str = ""
    workings: list[Written] = Field(default=[], max_length=_MOST_WORKINGS)
    obsolete: list[str] = []


def settled(draft: Draft, before: Draft, library: Library, lang: str) -> dict[str, Element]:
    """Recompute the workings, and then each option's sentences, limits and marks."""
    kept = {key: e for key, e in draft.items() if e.type != WORKING or not is_blank(e.content)}
    result = computed(kept, library, lang)
    was, sheet = Sheet(before).named, Sheet(result)
    now = sheet.named
    moved = {name: old for name, old in was.items() if name in now and now[name].value != old.value}
    gone = {name: old for name, old in was.items() if not sheet.knows(name)}
    for option in [each for each in result.values() if each.type == "option"]:
        quotes = [library[key] for key in option.facts if key in library]
        content = _reworded(option.content, partial(tied, workings=moved, facts=quotes))
        content = _reworded(content, partial(filled, workings=gone))
        if "limits" in content:
            content["limits"] = compared(option, sheet, library, lang)
        # An untouched option keeps its marks, since the arbiter may have corrected one.
        if option.id not in before or content != before[option.id].content:
            content["musts"] = marked(content["musts"], content.get("limits", []))
        facts = list(dict.fromkeys([*option.facts, *cited_in(content)]))
        result[option.id] = option.model_copy(update={"content": content, "facts": facts})
    return result


def _reworded(content: Content, change: Callable[[str], str]) -> Content:
    """Change what the writer said, and never the user's options, must-haves and criteria."""
    marks = {
        name: [mark | {"reason": change(mark["reason"])} for mark in content[name]]
        for name in ("musts", "scores")
    }
    return content | marks | {"case": change(content["case"])}


def _drafted(context: TurnContext, reply: Reckoning) -> dict[str, Element]:
    """A working with an earlier one's name takes its place."""
    state, ids = context.state, Ids(context.state)
    earlier = {element.content["name"]: element.id for element in state.of_type(WORKING)}
    obsolete = {earlier[name] for name in reply.obsolete}
    draft = {key: element for key, element in state.elements.items() if key not in obsolete}
    for written in reply.workings:
        if not is_blank(content := written.model_dump()):
            key = earlier.pop(written.name, None) or ids.next("W")
            draft[key] = Element(id=key, type=WORKING, owner="writer", content=content)
    return settled(draft, state.elements, context.library, context.inputs.brief.lang)


def _has_figures(quotes: list[str]) -> bool:
    amounts = (each for quote in quotes for each in find_quantities(quote))
    if any(each.unit or not each.spelled for each in amounts):
        return True
    return sum(not isinstance(each, Date) or bool(each.day) for q in quotes for each in moments_in(q)) > 1


async def _reckon(context: TurnContext) -> Turn:
    if context.role.most.get("workings") == 0:
        return Turn()
    state, options = context.state, options_by_id(context)
    earlier = state.of_type(WORKING)
    prompt = context.prompt().add("options", show_options(options)).gaps().elements(earlier)
    if not earlier and not _has_figures([context.library[key].quote for key in prompt.citable]):
        return Turn()

    def gate(reply: Reckoning) -> list[str]:
        contents = [each.content for each in _drafted(context, reply).values()]
        return [f"{each['name']} was refused: {each['refused']}." for each in contents if "refused" in each]

    form = Form(Reckoning, for_option=options, obsolete=[e.content["name"] for e in earlier] or OMIT)
    reply = await context.ask(Task("workings", prompt, form, 12_000, {"revising": bool(earlier)}, gate=gate))
    if reply is None:
        return Turn(
            warnings=[context.gettext("The writer gave no usable workings, so code computed nothing new.")]
        )
    draft, empty = _drafted(context, reply), context.gettext("it holds no number")
    dropped = [key for key in state.elements if key not in draft]
    return Turn(
        elements=[each for each in draft.values() if each != state.elements.get(each.id)],
        dropped=dropped,
        moves=lapsed(state, dropped, context.inputs.brief.lang),
        warnings=[
            refused(each.label, empty, context.inputs.brief.lang)
            for each in reply.workings
            if is_blank(each.model_dump())
        ],
    )


RECKON = Action("reckon", _reckon)
