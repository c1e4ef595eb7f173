"""The writer's part in a templated document: an outline, then the sections."""

from collections.abc import Mapping, Sequence
from typing import Literal

from pydantic import RootModel

from engine.checks.parse import count_words
from engine.debate.context import Action, Task, TurnContext, together
from engine.debate.prompt import PromptContext
from engine.debate.replies import Count, Drafted, Form, PerKey, Reply
from engine.debate.subject import Ids
from engine.kinds.document.template import Template
from engine.kinds.parts import new_element
from engine.records.entries import Background, Entry, Title
from engine.records.transcript import Element, Turn

_LENGTH_TOLERANCE = 0.3
_TOKENS_A_WORD = 3


class Section(Drafted):
    heading: str
    body: str


class Body(Drafted):
    body: str


class Bodies(RootModel[dict[str, Body]]):
    """By section."""


class Planned(Reply):
    heading: str
    gist: str


class Outlined(Reply):
    title: str
    sections: dict[str, list[Planned]]
    """By the template's slot."""


class WholeDocument(Reply):
    title: str
    sections: dict[str, list[Section]]


class Guided(Planned):
    guidance: str


class Outline(Entry):
    type: Literal["outline"] = "outline"
    outline: list[Guided]


def _template(context: TurnContext) -> Template:
    return Template.model_validate(context.inputs.template)


def _target_words(context: TurnContext) -> int:
    return context.inputs.brief.words or _template(context).words


def _prompt(context: TurnContext) -> PromptContext:
    return context.prompt().add(
        "background", "\n".join((context.state.latest(Background) or Background()).background)
    )


def _slots(template: Template) -> PerKey:
    return PerKey({slot.name: Count(slot.least, slot.most) for slot in template.sections})


def _off_target(context: TurnContext, bodies: Sequence[str], target: int) -> int | None:
    """The length, where the user asked for one and it was missed."""
    words = sum(map(count_words, bodies))
    return words if context.inputs.brief.words and abs(words - target) > target * _LENGTH_TOLERANCE else None


async def _outline(context: TurnContext) -> Turn:
    template = _template(context)
    variables = {"template": template, "words": _target_words(context)}
    reply = await context.ask_or_fail(
        Task("outline", _prompt(context), Form(Outlined, sections=_slots(template)), 1500, variables)
    )
    planned = [
        Guided(**item.model_dump(), guidance=slot.guidance)
        for slot in template.sections
        for item in reply.sections[slot.name]
    ]
    return Turn(entries=[Title(title=reply.title), Outline(outline=planned)])


async def _draft(context: TurnContext) -> Turn:
    """One element for each section of the outline. One that was not written keeps its gist, flagged."""
    planned = {f"S{number}": item for number, item in enumerate(context.state.required(Outline).outline, 1)}
    replies = await together(_write(context, planned, batch) for batch in context.batches(list(planned)))
    written = {key: body for reply in replies if reply for key, body in reply.root.items()}
    ids, sections = Ids(context.state), []
    for key, item in planned.items():
        body = written.get(key, Body(body=item.gist)).model_dump(exclude_unset=True)
        sections.append(new_element(context.subject, ids, "section", Section(heading=item.heading, **body)))
        sections[-1].flagged = None if key in written else context.gettext("It was not written.")
    return Turn(elements=sections)


async def _write(context: TurnContext, planned: Mapping[str, Guided], batch: Sequence[str]) -> Bodies | None:
    lines = [f"[{key}] {item.heading}: {item.gist}" for key, item in planned.items()]
    prompt = _prompt(context).add("outline", "\n".join([context.state.required(Title).title, *lines]))
    target = _target_words(context) * len(batch) // len(planned)

    def gate(reply: Bodies) -> list[str]:
        words = _off_target(context, [section.body for section in reply.root.values()], target)
        return [] if words is None else [f"You wrote {words} words, and about {target} are wanted."]

    variables = {
        "template": _template(context), "words": target, "checks": context.checks(),
        "guidance": {key: planned[key].guidance for key in batch},
    }  # fmt: skip
    max_tokens = 1000 + target * _TOKENS_A_WORD
    return await context.ask(
        Task("sections", prompt, Form(Bodies, root=batch), max_tokens, variables, batch, gate)
    )


def _length_warnings(context: TurnContext, sections: Sequence[Element]) -> list[str]:
    target = _target_words(context)
    words = _off_target(context, [section.content["body"] for section in sections], target)
    if words is None:
        return []
    return [
        context.gettext(
            "The text has {words} words, and {target} were asked for.", words=words, target=target
        )
    ]


async def _structure(context: TurnContext) -> Turn:
    """The sections are settled text, which code carries over. Only the length is left to check."""
    return Turn(warnings=_length_warnings(context, context.state.of_type("section")))


async def _write_alone(context: TurnContext) -> Turn:
    prompt, template, words = _prompt(context), _template(context), _target_words(context)
    form, variables = Form(WholeDocument, sections=_slots(template)), {"template": template, "words": words}
    reply = await context.ask_or_fail(
        Task(
            "document_alone",
            prompt,
            form,
            1500 + words * _TOKENS_A_WORD,
            variables | {"checks": context.checks()},
        )
    )
    ids, written = (
        Ids(context.state),
        [item for slot in template.sections for item in reply.sections[slot.name]],
    )
    sections = [new_element(context.subject, ids, "section", item) for item in written]
    warnings = _length_warnings(context, sections)
    return Turn(elements=sections, entries=[Title(title=reply.title)], read=prompt.citable, warnings=warnings)


OUTLINE = Action("outline", _outline)
DRAFT = Action("draft", _draft)
STRUCTURE = Action("structure", _structure)
WRITE_ALONE = Action("solo", _write_alone)
