"""Take a person's edits to an exported document into a child run."""

from pathlib import Path

from engine.errors import InputError
from engine.kinds.prd.integrity import module_faults
from engine.kinds.result import Result
from engine.language import translate
from engine.records.entries import from_notes
from engine.records.transcript import State, Turn
from engine.render.edits import read_edits


def take_in_edits(path: Path, parent: Result, state: State, turn: Turn) -> list[str]:
    """Put the edits into `turn`, pinned against models. Return those that an author has to place."""
    edits = read_edits(path, parent)
    pinned = {key: list(fields) for key, fields in state.notes.get("pinned", {}).items()}
    gone = set(edits.removed) & state.elements.keys()
    turn.dropped = [element.id for element in state.elements.values() if gone & {element.id, element.parent}]
    for name in edits.changed.keys() & {"title", "summary"}:
        turn.entries += from_notes({name: edits.changed[name]["text"]})
    for element in state.elements.values():
        fields = dict(edits.changed.get(element.id, {}))
        moved_to = fields.pop("module", element.parent)
        content = {**element.content, **fields}
        if "depends_on" in content:
            content["depends_on"] = [other for other in content["depends_on"] if other not in gone]
        if element.id in turn.dropped and moved_to != element.parent:
            turn.dropped.remove(element.id)
        if element.id not in turn.dropped and (content, moved_to) != (element.content, element.parent):
            update = {"content": content, "parent": moved_to}
            turn.elements.append(element.model_copy(update=update | ({"flagged": None} if fields else {})))
    for element_id, fields in edits.changed.items():
        pinned[element_id] = sorted({*pinned.get(element_id, []), *fields})
    if edits.changed:
        turn.entries += from_notes({"pinned": pinned})
    _check_modules(path, parent, state, turn)
    lead = translate(parent.brief.lang, "Work in this edit by a person, in their words: ")
    return [lead + text for text in edits.unplaced]


def _check_modules(path: Path, parent: Result, state: State, turn: Turn) -> None:
    draft = {**state.elements, **{element.id: element for element in turn.elements}}
    kept = [element for element in draft.values() if element.id not in turn.dropped]
    modules = [element for element in kept if element.type == "module"]
    faults = set(module_faults(modules)) - set(module_faults(state.of_type("module")))
    if not kept or (parent.prd and not modules):
        faults.add("no module or section is left")
    if faults:
        raise InputError(f"With the edits in {path}, {min(faults)}. Mend the file and run again.")
