"""One moment of a run: an event in full, or everything on the record just after it."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from rich.text import Text

from engine.records.events import Call, Event, Spoke
from engine.render.narration import counted
from engine.render.run_views.screen import BLANK, Line, heading, indented, styled
from engine.runs.export import event_at, state_at
from engine.safe import one_line


def event_lines(events: Sequence[Event], number: int) -> Iterator[Line]:
    event = event_at(events, number)
    content, when = event.content, f"{event.timestamp.astimezone():%Y-%m-%d %H:%M:%S}"
    yield heading(one_line(f"Event {number}: {content.type}, {event.sender} -> {event.receiver}, {when}"))
    shown = content.turn if isinstance(content, Spoke) else content
    yield from _tree(shown.model_dump(exclude={"type", "messages", "reply"}), 0)
    if isinstance(content, Call):
        for message in [*content.messages, {"role": "reply", "content": content.reply}]:
            yield from (BLANK, heading(f"[{message.get('role')}]"))
            yield from indented(styled(message.get("content", "")), 2)


def state_lines(events: Sequence[Event], number: int) -> Iterator[Line]:
    state = state_at(events, number)
    tally = [
        counted(len(state.facts), "fact"),
        counted(len(state.elements), "element"),
        f"{counted(len(state.objections), 'objection')} ({len(state.open_objections())} open)",
    ]
    yield heading(f"After event {number}, round {state.round}: {', '.join(tally)}")
    facts = {fact.id: f"{fact.source}:{fact.line_start}: {fact.quote}" for fact in state.facts.values()}
    draft = {
        f"{item.id} ({item.type}, by {item.owner})": item.content
        | item.model_dump(include={"facts", "flagged"})
        for item in state.elements.values()
    }
    objections = {
        f"{item.id} ({item.severity}, {item.outcome}) on {item.target}": [
            f"{item.raised_by} raised {item.check}: {item.problem}",
            *(f"{move.by} {move.action}: {move.text}" for move in item.thread),
        ]
        for item in state.objections.values()
    }
    sections: dict[str, Any] = {
        "Facts": facts,
        "Draft": draft,
        "Objections": objections,
        "Notes": state.notes,
        "Warnings": state.warnings,
    }
    for name, section in sections.items():
        if section:
            yield from (BLANK, heading(name), *_tree(section, 2))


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
