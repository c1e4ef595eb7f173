"""A templated document: as few sections as the template allows, each a short paragraph."""

import re

from engine.checks.parse import count_words
from engine.debate.desk import Desk
from engine.debate.kind import Step
from engine.debate.schema import Reply, many, record
from engine.errors import ModelError
from engine.kinds.document.template import Slot
from engine.kinds.document.writing import sections_turn, target_words, template_of
from engine.kinds.small.arguing import writes_english
from engine.kinds.small.asking import SENTENCE
from engine.kinds.small.drafts.notes import Note, cited, idea_of, notes_of
from engine.kinds.small.drafts.outline import title_of
from engine.kinds.small.drafts.prose import (
    NAME,
    breaks_rules,
    closest,
    distinct,
    invents_figures,
    is_name,
    repeats,
    share,
    written,
)
from engine.records.transcript import State, Turn

_NOTES_A_SECTION = 3
_WORDS_A_SENTENCE = 16
# Beyond this the model goes round in circles.
_MOST_SENTENCES = 5
_READERS_NAMES = {"hook": "Introduction"}
_PROPER_NAME = re.compile(r"(?<=[a-z,] )[A-Z][a-z]\w+")
_ECHO_WORDS = 4


async def outline(desk: Desk, state: State, step: Step) -> Turn:
    if not writes_english(desk):
        raise ModelError("A small model writes only English. Name another model with -m, or use --lang en.")
    planned = [
        {"heading": heading, "gist": heading, "guidance": slot.guidance}
        for slot in template_of(desk).sections
        if slot.least
        for heading in await _headings(desk, state, step.speaker, slot)
    ]
    return Turn(notes={"title": await title_of(desk, step.speaker), "outline": planned})


async def _headings(desk: Desk, state: State, role: str, slot: Slot) -> list[str]:
    """A section that stands once goes by the template's name for it."""
    named = [_READERS_NAMES.get(slot.name) or slot.name.replace("_", " ").capitalize()]
    if slot.most == 1:
        return named
    count = min(max(slot.least, 2), slot.most)
    reply = await written(
        desk,
        role,
        "headings",
        record(headings=many(NAME, least=count, most=count)),
        lambda r: all(map(is_name, r["headings"])) and distinct(r["headings"]) == r["headings"],
        topic=idea_of(desk).text,
        notes=[note.text for note in notes_of(desk, state)[:6]],
        count=count,
        part=slot.name,
    )
    return [heading.strip() for heading in reply["headings"]] if reply else named


async def draft(desk: Desk, state: State, step: Step) -> Turn:
    planned, notes = state.notes["outline"], notes_of(desk, state)
    length = min(_MOST_SENTENCES, max(2, target_words(desk) // len(planned) // _WORDS_A_SENTENCE))
    sections: list[Reply | None] = []
    said: list[str] = []
    for item in planned:
        # Each note is offered until it has been used, so that the sections do not all tell the same one.
        fresh = [note for note in notes if not _told(note, said)]
        ranked = [*closest(f"{item['heading']} {item['guidance']}", fresh, lambda note: note.text), *fresh]
        shown = distinct(ranked[: 2 * _NOTES_A_SECTION], lambda note: note.text)[:_NOTES_A_SECTION]
        sentences = await paragraph(
            desk, step.speaker, item["heading"], item["guidance"], shown, said, length
        )
        said += sentences
        sections.append(_section_from(sentences, shown) if sentences else None)
    turn = sections_turn(desk, state, sections)
    turn.warnings.append(
        f"A small model writes one short paragraph a section, {count_words(' '.join(said))} words in all, "
        "with no code or tables. What cites no source is its own recollection."
    )
    return turn


def _told(note: Note, sentences: list[str]) -> bool:
    return any(share(note.text, sentence) >= 0.6 for sentence in sentences)


def _echoes(sentence: str, guidance: str) -> bool:
    words, said = (re.findall(r"\w+", text.lower()) for text in (guidance, sentence))
    runs = (" ".join(words[start : start + _ECHO_WORDS]) for start in range(len(words) - _ECHO_WORDS + 1))
    return any(run in " ".join(said) for run in runs)


def _section_from(sentences: list[str], notes: list[Note]) -> Reply:
    facts = cited([note for note in notes if _told(note, sentences)])
    return {"body": " ".join(sentences), "facts": facts, "certainty": "medium" if facts else "low"}


async def paragraph(
    desk: Desk, role: str, heading: str, guidance: str, notes: list[Note], said: list[str], length: int
) -> list[str]:
    """The model's sentences, less those that repeat, invent a figure or a name, or break a rule."""
    topic, texts = idea_of(desk).text, [note.text for note in notes]
    known = " ".join([topic, heading, *texts]).lower()

    def kept(reply: Reply) -> list[str]:
        return [
            sentence
            for sentence in distinct(reply["sentences"])
            if not repeats(sentence, [*said, guidance, heading, topic])
            and not invents_figures(sentence, [topic, guidance, *texts])
            and not breaks_rules(desk, sentence)
            and not (guidance.rstrip(".") != heading and _echoes(sentence, guidance))
            and all(name.lower() in known for name in _PROPER_NAME.findall(sentence))
        ]

    reply = await written(
        desk,
        role,
        "section",
        record(sentences=many(SENTENCE, least=max(2, length - 1), most=length)),
        lambda r: bool(kept(r)),
        topic=topic,
        notes=texts,
        heading=heading,
        guidance=guidance,
    )
    return kept(reply) if reply else []
