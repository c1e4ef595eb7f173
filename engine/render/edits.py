"""A person's edits to an exported Markdown or Word file, by element id.

The untouched export is written again and taken apart by the same reader. Only what differs between the
two readings is an edit, so nothing that a format cannot hold exactly is ever mistaken for one.
"""

import re
from collections import Counter
from dataclasses import dataclass, field
from itertools import groupby
from pathlib import Path
from typing import Any

from rapidfuzz import fuzz, process

from engine.errors import InputError
from engine.records.transcript import strings_in
from engine.render.layout.base import AnyLayout
from engine.render.phrases import shorten
from engine.render.readback.export import open_export
from engine.render.readback.reading import Loose, ParsedExport, Reader, sameness


@dataclass
class Edits:
    changed: dict[str, dict[str, Any]] = field(default_factory=dict)
    """New values, by id and field. `title` and `summary` are ids too, with the field `text`."""
    removed: list[str] = field(default_factory=list)
    unplaced: list[str] = field(default_factory=list)
    """Added or changed text that is no field, moves and comments, each after the place where it was found."""


def edits_in(path: Path, layout: AnyLayout) -> Edits:
    export = open_export(path, layout)
    page, parent, reader = export.layout, layout.result, export.layout.reader()
    before = reader.read(export.untouched, None)
    after = reader.read(export.edited, before)
    if page.parts.keys() & before.fields and not page.parts.keys() & after.fields:
        raise InputError(
            f"{path} has none of the element ids of run {parent.run_id}. "
            f"Edit the file that `moot show {parent.run_id} --out FILE.md` writes, and keep its ids."
        )
    edits = Edits()
    added = _surplus(after.loose, before.loose)
    for part_id in before.fields | after.fields:
        if part_id in after.fields or part_id == "summary":
            fields = _changed_fields(part_id, before, after, added, reader)
            edits.changed |= {part_id: fields} if fields else {}
        elif part_id != "title" and not _still_there(part_id, before, added):
            edits.removed.append(part_id)
    if not before.fields:
        added += _deletions(before.loose, after.loose, reader)
    added += _moves(before, after, edits, reader)
    added += [Loose(shorten(anchor, 80), text) for anchor, text in export.notes]
    # A new heading is named once, in front of what it holds.
    places = {loose.under for loose in added}
    texts = [loose for loose in added if loose.text not in places or loose.text == loose.under]
    for under, group in groupby(texts, lambda loose: loose.under):
        edits.unplaced.append(
            (under + page.t.colon if under else "") + "\n".join(loose.text for loose in group)
        )
    return edits


def _comparable(value: object) -> object:
    if isinstance(value, list):
        return [_comparable(item) for item in value]
    if isinstance(value, dict):
        return {name: _comparable(item) for name, item in value.items()}
    return sameness(value) if isinstance(value, str) else value


def _changed_fields(
    part_id: str, before: ParsedExport, after: ParsedExport, added: list[Loose], reader: Reader
) -> dict[str, Any]:
    page = reader.page
    old, new = before.fields.get(part_id, {}), after.fields.get(part_id, {})
    changed = {}
    for name in old | new:
        was = old.get(name)
        if name not in new and (name in reader.never_empty or _reclaim(strings_in(was), added)):
            continue
        value = new.get(name, "" if isinstance(was, str) else [])
        if value is None or not (value or was) or _same(name, value, was):
            continue
        original = page.parts[part_id].model_dump()[name] if part_id in page.parts else None
        changed[name] = _restored(value, was, original) if isinstance(value, list) else value
    return changed


def _same(name: str, value: object, was: object) -> bool:
    if name == "body" and isinstance(value, str) and isinstance(was, str):
        # Indentation is part of code, and of nested lists.
        return [_indented(row) for row in value.split("\n")] == [_indented(row) for row in was.split("\n")]
    return _comparable(value) == _comparable(was)


def _indented(row: str) -> tuple[int, str]:
    row = row.rstrip().expandtabs(4)
    return len(row) - len(row.lstrip()), sameness(row)


def _restored(value: list[Any], was: object, original: object) -> list[Any]:
    """The list with its untouched texts byte for byte as in the result, not as the export showed them."""
    shown, held = strings_in(was), strings_in(original)
    pairs = zip(shown, held, strict=True) if len(shown) == len(held) else zip(held, held, strict=True)
    exact = {sameness(text): kept for text, kept in pairs}

    def restore(item: Any) -> Any:
        if isinstance(item, dict):
            return {name: restore(text) for name, text in item.items()}
        return exact.get(sameness(item), item)

    return [restore(item) for item in value]


def _reclaim(texts: list[str], added: list[Loose]) -> bool:
    """Whether a field only lost its label, and so reads as added text. If so, that text is taken back."""
    rows = [sameness(row) for text in texts for row in text.split("\n\n")]
    lines = [sameness(loose.text) for loose in added]
    if not rows or not all(row in lines or any(line.endswith(f": {row}") for line in lines) for row in rows):
        return False
    added[:] = [loose for loose, line in zip(added, lines, strict=True) if line not in rows]
    return True


def _still_there(part_id: str, before: ParsedExport, added: list[Loose]) -> bool:
    """Whether an element lost only its id or its form: its text reads as added, in its old place."""
    gist = sameness(max(strings_in(before.fields[part_id]), key=len, default=""))
    place = before.places[part_id]
    holders = [loose for loose in added if gist and gist in sameness(loose.text)]
    in_broken_table = any(re.search(rf"(?:^|\|)\s*{part_id}\s*\|", loose.text) for loose in added)
    return in_broken_table or any(
        _is_under(loose, place) or part_id in loose.text.split() for loose in holders
    )


def _is_under(loose: Loose, place: str) -> bool:
    return loose.under == place or loose.under.startswith(f"{place} ")


def _identity(loose: Loose) -> str:
    # A quote's path is shown from the working folder, which need not be the one of the export.
    return sameness(re.sub(r"^(F\d+ )[^:“]*/", r"\1", loose.text))


def _surplus(lines: list[Loose], others: list[Loose]) -> list[Loose]:
    """The lines that `others` lacks in the same place."""
    in_place = Counter((loose.under, _identity(loose)) for loose in others)
    unmatched = [loose for loose in lines if not _take(in_place, (loose.under, _identity(loose)))]
    places = {loose.under for loose in lines}
    # What stood under a heading that has since been renamed or deleted has not moved.
    orphans = Counter(
        text for under, text in in_place.elements() if under not in places or under[-1:].isdigit()
    )
    return [loose for loose in unmatched if not _take(orphans, _identity(loose))]


def _take(stock: Counter[Any], wanted: object) -> bool:
    found = stock[wanted] > 0
    stock[wanted] -= found
    return found


def _deletions(before: list[Loose], after: list[Loose], reader: Reader) -> list[Loose]:
    """Lines struck from a report without fields. The record of the debate is the reader's to trim."""
    added = [sameness(loose.text) for loose in _surplus(after, before)]
    t = reader.page.t
    trimmable = (t(reader.record_label), "")
    return [
        Loose(loose.under, t.gettext("Removed: {text}", text=loose.text))
        for loose in _surplus(before, after)
        if loose.under not in trimmable
        and not process.extractOne(sameness(loose.text), added, scorer=fuzz.ratio, score_cutoff=60)
    ]


def _moves(before: ParsedExport, after: ParsedExport, edits: Edits, reader: Reader) -> list[Loose]:
    """Elements that went under another heading, or changed places under their own."""
    t = reader.page.t
    headings = {*after.fields, *(loose.text for loose in after.loose)}
    moved = [
        part_id
        for part_id, place in after.places.items()
        if place != before.places.get(part_id, place) and before.places[part_id] in headings
    ]
    notes = [
        Loose(after.places[part_id], t.gettext("{part_id} was moved here.", part_id=part_id))
        for part_id in moved
        if reader.parent_field not in edits.changed.get(part_id, {})
    ]
    for place in dict.fromkeys(before.places.values()):
        was = [
            key
            for key, old in before.places.items()
            if old == place and key in after.places and key not in moved
        ]
        if was != (now := [part_id for part_id in after.places if part_id in was]):
            notes.append(Loose(place, t.gettext("New order: {ids}", ids=", ".join(now))))
    return notes
