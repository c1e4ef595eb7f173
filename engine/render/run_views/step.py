"""One moment of a run: an event in full, or everything on the record just after it."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from rich.text import Text

from engine.records.entries import as_notes
from engine.records.events import Call, Event, Spoke
from engine.records.objection import Objection
from engine.render.run_views.screen import BLANK, Line, heading, indented, styled
from engine.render.run_words import RunWords
from engine.runs.export import event_at, state_at
from engine.safe import one_line


def event_lines(t: RunWords, events: Sequence[Event], number: int) -> Iterator[Line]:
    event = event_at(events, number)
    content, when = event.content, f"{event.timestamp.astimezone():%Y-%m-%d %H:%M:%S}"
    about = t.comma.join([content.type, f"{t(event.sender)} -> {t(event.receiver)}", when])
    yield heading(one_line(t.gettext("Event {number}: {about}", number=number, about=about)))
    shown = content.turn if isinstance(content, Spoke) else content
    fields = shown.model_dump(exclude={"type", "messages", "reply"})
    for source in fields.get("sources", []):
        del source["passages"]
    yield from _tree(fields, 0)
    if isinstance(content, Call):
        for message in [*content.messages, {"role": "reply", "content": content.reply}]:
            yield from (BLANK, heading(f"[{message.get('role')}]"))
            yield from indented(styled(message.get("content", "")), 2)


def state_lines(t: RunWords, events: Sequence[Event], number: int) -> Iterator[Line]:
    state = state_at(events, number)
    objections = t.ngettext(
        "{count:,} objection ({open} open)",
        "{count:,} objections ({open} open)",
        len(state.objections),
        open=len(state.open_objections()),
    )
    tally = t.comma.join([t.facts(len(state.facts)), t.elements(len(state.elements)), objections])
    yield heading(
        t.gettext(
            "After event {number}, round {round}: {tally}", number=number, round=state.round, tally=tally
        )
    )
    facts = {fact.id: f"{fact.source}:{fact.line_start}: {fact.quote}" for fact in state.facts.values()}
    draft = {
        t.gettext("{id} ({type}, by {role})", id=item.id, type=item.type, role=t(item.owner)): item.content
        | item.model_dump(include={"facts", "flagged"})
        for item in state.elements.values()
    }
    sections: dict[str, Any] = {
        t.pgettext("run", "Facts"): facts,
        t.pgettext("run", "Draft"): draft,
        t("objections"): dict(_thread(t, item) for item in state.objections.values()),
        t.pgettext("run", "Notes"): as_notes(state.entries.values()),
        t("warnings"): state.warnings,
    }
    for name, section in sections.items():
        if section:
            yield from (BLANK, heading(name), *_tree(section, 2))


def _thread(t: RunWords, item: Objection) -> tuple[str, list[str]]:
    standing = t.aside(t(item.severity) + t.comma + t(item.outcome))
    raised = t.gettext("{role} raised {check}", role=t(item.raised_by), check=item.check)
    return f"{item.id}{standing} " + t.gettext("on {target}", target=item.target), [
        raised + t.colon + item.problem,
        *(f"{t(move.by)} {t(move.action)}{t.colon}{move.text}" for move in item.thread),
    ]


def _tree(value: Mapping[str, Any] | list[Any], depth: int) -> Iterator[Line]:
    """Nested fields as an outline, without the empty ones."""
    named = (
        [("-", item) for item in value]
        if isinstance(value, list)
        else [(f"{k}:", v) for k, v in value.items()]
    )
    for name, item in named:
        if item in (None, "", [], {}):
            continue
        label = styled(one_line(name), "cyan")
        if isinstance(item, list) and all(
            isinstance(word, str) and word.isascii() and word.isalnum() for word in item
        ):
            item = ", ".join(item)
        if not isinstance(item, dict | list):
            first, *rest = styled(str(item)).split(allow_blank=True)
            yield from indented(Text.assemble(label, " ", first), depth, hang=2)
            yield from (line for row in rest for line in indented(row, depth + 2))
        elif name == "-" and (inner := list(_tree(item, depth + 2))):
            yield Line(Text.assemble(" " * depth, label, " ", inner[0].text[depth + 2 :]), inner[0].indent)
            yield from inner[1:]
        else:
            yield from indented(label, depth)
            yield from _tree(item, depth + 2)
