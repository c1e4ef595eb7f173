"""Take a person's edits to an exported document into a child run."""

from pathlib import Path

from engine.errors import InputError
from engine.kinds.reports import layout_of, read_edits
from engine.language import translate
from engine.records.entries import Pinned, Summary, Title
from engine.records.result import BaseResult
from engine.records.transcript import State, Turn


def take_in_edits(path: Path, parent: BaseResult, state: State, turn: Turn) -> list[str]:
    """Put the edits into `turn`, pinned against models. Return those that an author has to place."""
    edits, reader = read_edits(path, parent), layout_of(parent).reader()
    gone = set(edits.removed) & state.elements.keys()
    turn.dropped = [element.id for element in state.elements.values() if gone & {element.id, element.parent}]
    if "title" in edits.changed:
        turn.entries.append(Title(title=edits.changed["title"]["text"]))
    if "summary" in edits.changed:
        turn.entries.append(Summary(summary=edits.changed["summary"]["text"]))
    for element in state.elements.values():
        fields = dict(edits.changed.get(element.id, {}))
        moved_to = fields.pop(reader.parent_field, element.parent)
        content = reader.without({**element.content, **fields}, gone)
        if element.id in turn.dropped and moved_to != element.parent:
            turn.dropped.remove(element.id)
        if element.id not in turn.dropped and (content, moved_to) != (element.content, element.parent):
            update = {"content": content, "parent": moved_to}
            turn.elements.append(element.model_copy(update=update | ({"flagged": None} if fields else {})))
    if edits.changed:
        turn.entries.append((state.latest(Pinned) or Pinned()).extended(edits.changed))
    draft = {**state.elements, **{element.id: element for element in turn.elements}}
    kept = [element for element in draft.values() if element.id not in turn.dropped]
    if faults := set(reader.faults(kept)) - set(reader.faults(list(state.elements.values()))):
        raise InputError(f"With the edits in {path}, {min(faults)}. Mend the file and run again.")
    return [
        translate(parent.brief.lang, "Work in this edit by a person, in their words: {edit}", edit=text)
        for text in edits.unplaced
    ]
