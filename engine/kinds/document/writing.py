"""The writer's part in a templated document: an outline, then the sections."""

from collections.abc import Callable, Sequence

from engine.checks.parse import count_words
from engine.debate.desk import Desk, together
from engine.debate.kind import Ids, Step
from engine.debate.material import Material
from engine.debate.schema import Reply, Schema, each, many, record, text
from engine.kinds.document.template import Template
from engine.kinds.parts import element_schema, new_element
from engine.records.entries import from_notes
from engine.records.transcript import Element, State, Turn

HEADING = text("a heading that says something")
BODY = text("the section in Markdown, without its heading")
_LENGTH_TOLERANCE = 0.3
_TOKENS_A_WORD = 3


def template_of(desk: Desk) -> Template:
    return Template.model_validate(desk.inputs.template)


def target_words(desk: Desk) -> int:
    return desk.inputs.brief.words or template_of(desk).words


def _material(desk: Desk, state: State) -> Material:
    background = "\n".join(state.notes.get("background", []))
    return Material(desk, state, "writer").add("the researcher's background knowledge: unsourced", background)


def _slots(desk: Desk, section: Schema) -> Schema:
    slots = {
        slot.name: many(section, least=slot.least, most=slot.most) for slot in template_of(desk).sections
    }
    return record(title=text("the title"), sections=record(**slots))


def _in_order(desk: Desk, reply: Reply) -> list[tuple[str, Reply]]:
    return [
        (slot.guidance, item) for slot in template_of(desk).sections for item in reply["sections"][slot.name]
    ]


def _off_target(desk: Desk, bodies: Sequence[str], target: int) -> int | None:
    """The length, where the user asked for one and it was missed."""
    words = sum(map(count_words, bodies))
    return words if desk.inputs.brief.words and abs(words - target) > target * _LENGTH_TOLERANCE else None


def _length_gate(
    desk: Desk, target: int, sections: Callable[[Reply], list[Reply]]
) -> Callable[[Reply], list[str]]:
    def gate(reply: Reply) -> list[str]:
        words = _off_target(desk, [section["body"] for section in sections(reply)], target)
        return [] if words is None else [f"You wrote {words} words, and about {target} are wanted."]

    return gate


async def outline(desk: Desk, state: State, step: Step) -> Turn:
    schema = _slots(desk, record(heading=HEADING, gist=text("its point, in one sentence")))
    request = desk.request(
        "writer", "outline", _material(desk, state), schema, max_tokens=1500,
        template=template_of(desk), words=target_words(desk),
    )  # fmt: skip
    reply = await desk.insist(request)
    planned = [{**item, "guidance": guidance} for guidance, item in _in_order(desk, reply)]
    return Turn(entries=from_notes({"title": reply["title"], "outline": planned}))


async def draft(desk: Desk, state: State, step: Step) -> Turn:
    planned = {f"S{number}": item for number, item in enumerate(state.notes["outline"], 1)}
    replies = await together(_write(desk, state, planned, b) for b in desk.batches("writer", list(planned)))
    written = {key: section for reply in replies for key, section in reply.items()}
    return sections_turn(desk, state, [written.get(key) for key in planned])


def sections_turn(desk: Desk, state: State, written: Sequence[Reply | None]) -> Turn:
    """One element for each section of the outline. One that was not written keeps its gist, flagged."""
    ids, sections = Ids(state), []
    for item, reply in zip(state.notes["outline"], written, strict=True):
        fields = {"heading": item["heading"], **(reply or {"body": item["gist"]})}
        sections.append(new_element(desk.kind, ids, "section", fields))
        sections[-1].flagged = None if reply else desk.gettext("It was not written.")
    return Turn(elements=sections)


async def _write(desk: Desk, state: State, planned: dict[str, Reply], batch: Sequence[str]) -> Reply:
    lines = [f"[{key}] {item['heading']}: {item['gist']}" for key, item in planned.items()]
    material = _material(desk, state).add("outline", "\n".join([state.notes["title"], *lines]))
    words = target_words(desk) * len(batch) // len(planned)
    request = desk.request(
        "writer", "sections", material, each(batch, element_schema({"body": BODY}, material.citing())),
        max_tokens=1000 + words * _TOKENS_A_WORD, gate=_length_gate(desk, words, lambda r: list(r.values())),
        template=template_of(desk), words=words, checks=desk.checks(),
        guidance={key: planned[key]["guidance"] for key in batch},
    )  # fmt: skip
    return (await desk.ask(request)).value or {}


def _length_warnings(desk: Desk, sections: Sequence[Element]) -> list[str]:
    target = target_words(desk)
    words = _off_target(desk, [section.content["body"] for section in sections], target)
    if words is None:
        return []
    return [
        desk.gettext("The text has {words} words, and {target} were asked for.", words=words, target=target)
    ]


async def structure(desk: Desk, state: State, step: Step) -> Turn:
    """The sections are settled text, which code carries over. Only the length is left to check."""
    return Turn(warnings=_length_warnings(desk, state.of_type("section")))


async def solo(desk: Desk, state: State, step: Step) -> Turn:
    material, words = _material(desk, state), target_words(desk)
    request = desk.request(
        "writer", "document_alone", material,
        _slots(desk, element_schema({"heading": HEADING, "body": BODY}, material.citing())),
        max_tokens=1500 + words * _TOKENS_A_WORD,
        template=template_of(desk), words=words, checks=desk.checks(),
    )  # fmt: skip
    reply, ids = await desk.insist(request), Ids(state)
    sections = [new_element(desk.kind, ids, "section", item) for _, item in _in_order(desk, reply)]
    warnings = _length_warnings(desk, sections)
    return Turn(
        elements=sections,
        entries=from_notes({"title": reply["title"]}),
        read=material.citable,
        warnings=warnings,
    )
