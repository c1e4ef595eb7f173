"""What differs between two runs, or between a run's first draft and its result."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from typing import Any, Literal

from engine.errors import InputError
from engine.language import translate
from engine.records.base import PERSON, Record
from engine.records.entries import as_notes
from engine.records.objection import Objection, Patch
from engine.records.result import BaseResult
from engine.records.transcript import INHERIT, Element, State, Turn, fold
from engine.runs.changes import changes_between
from engine.runs.listing import first_ancestor
from engine.runs.store import Run

WrittenOut = Callable[[dict[str, Element]], dict[str, Element]]
"""Gives a draft as readers see it."""

_HEADINGS = ("title", "summary")
_ASKED = {"text", "name", "options", "must", "criteria", "sources", "files", "constraints", "changes"}


class ObjectionChange(Record):
    change: Literal["new", "gone", "changed"]
    before: Objection | None = None
    after: Objection | None = None


class Diff(Record):
    before: str
    after: str
    """The same id as `before` when a run is compared with its own first draft."""
    brief: Patch | None = None
    ruling: Patch | None = None
    """A decision's ruling, or a review's verdict."""
    changes: list[Patch]
    unchanged: int
    """How many elements are the same on both sides."""
    prompted_by: dict[str, list[str]] = {}
    """For a changed element, the objections that its patches answered."""
    objections: list[ObjectionChange] = []
    warnings: list[str] = []


def diff_runs(old: Run, new: Run, result_class: type[BaseResult], written_out: WrittenOut) -> Diff:
    kinds = old.label().kind, new.label().kind
    if kinds[0] != kinds[1]:
        raise InputError(
            f"Run {old.id} is of kind {kinds[0]} and run {new.id} of kind {kinds[1]}. Name two of one kind."
        )
    before, after = fold(old.turns()), fold(new.turns())
    briefs = old.brief(), new.brief()
    lang, of_files = briefs[1].lang, bool(briefs[1].files)
    related = first_ancestor(old) == first_ancestor(new)
    warnings = [*_unfinished(old, lang), *_unfinished(new, lang)]
    if not related and not of_files:
        warnings.append(
            translate(lang, "Neither run revises the other, so one id may name unrelated elements.")
        )
    objections = _paired(
        before.objections.values(),
        after.objections.values(),
        _fingerprint if of_files else lambda objection: objection.id,
    )
    diff = _drafts(
        old, new, _draft(before, written_out), _draft(after, written_out), after if related else State()
    )
    return diff.model_copy(
        update={
            "brief": _patch("brief", *(brief.model_dump(include=_ASKED) for brief in briefs)),
            "ruling": _patch("ruling", _outcome(old, result_class), _outcome(new, result_class)),
            # Unrelated debates raise unrelated objections; those on files can be matched by their quotes.
            "objections": [item for item in objections if of_files or (related and item.after)],
            "warnings": warnings,
        }
    )


def diff_with_first_draft(run: Run, written_out: WrittenOut) -> Diff:
    """A child run's first draft is what it inherited. Of files under review, it is the findings as raised."""
    turns, brief = run.turns(), run.brief()
    final, first = fold(turns), _first_draft(turns)
    raised = [objection for turn in turns for objection in turn.objections]
    shown = raised if brief.files else list(first.objections.values())
    ids = {objection.id for objection in shown}
    now = [objection for objection in final.objections.values() if objection.id in ids]
    # A heading that is only written at the end has no earlier version to differ from.
    first.entries = {
        name: entry for name, entry in final.entries.items() if name in _HEADINGS
    } | first.entries
    diff = _drafts(run, run, _draft(first, written_out), _draft(final, written_out), final)
    objections = list(_paired(shown, now, lambda objection: objection.id))
    return diff.model_copy(update={"objections": objections, "warnings": _unfinished(run, brief.lang)})


def _first_draft(turns: Sequence[Turn]) -> State:
    """Modules are drafted after their outline is reviewed, so no one moment holds the first draft."""
    if turns and turns[0].action == INHERIT:
        return fold(turns[:1])
    first = State()
    settled: set[str] = set()
    for turn in turns:
        if turn.moves or turn.speaker == PERSON or turn.action == "structure":
            settled.update(element.id for element in turn.elements)
        first.elements |= {element.id: element for element in turn.elements if element.id not in settled}
        first.entries = {entry.type: entry for entry in turn.entries} | first.entries
        settled.update(objection.target for objection in turn.objections)
    return first


def _draft(state: State, written_out: WrittenOut) -> dict[str, Element]:
    notes = as_notes(state.entries.values())
    headings = {
        name: Element(id=name, type=name, owner="", content={"text": notes[name]})
        for name in _HEADINGS
        if notes.get(name)
    }
    return headings | written_out(state.elements)


def _drafts(old: Run, new: Run, before: dict[str, Element], after: dict[str, Element], debate: State) -> Diff:
    changes = changes_between(before, after)
    changed = {patch.element for patch in changes}
    prompted_by: defaultdict[str, list[str]] = defaultdict(list)
    for move in (move for turn in debate.turns for move in turn.moves):
        for patch in move.patches:
            if patch.element in changed and move.objection not in prompted_by[patch.element]:
                prompted_by[patch.element].append(move.objection)
    unchanged = len(after.keys() - changed - set(_HEADINGS))
    return Diff(before=old.id, after=new.id, changes=changes, unchanged=unchanged, prompted_by=prompted_by)


def _patch(name: str, before: dict[str, Any] | None, after: dict[str, Any] | None) -> Patch | None:
    return None if before == after else Patch(element=name, before=before, after=after)


def _outcome(run: Run, result_class: type[BaseResult]) -> dict[str, Any] | None:
    result = run.result(result_class)
    return next((product.outcome() for product in result.products()), None) if result else None


def _unfinished(run: Run, lang: str) -> list[str]:
    if run.complete_result(BaseResult):
        return []
    return [translate(lang, "Run {run} is incomplete: this compares what it has so far.", run=run.id)]


def _fingerprint(finding: Objection) -> Hashable:
    """Lines move, files are renamed between versions, and models reword. The check and the quote stay."""
    return finding.check, " ".join((finding.quote or "").split())


def _paired(
    before: Iterable[Objection], after: Iterable[Objection], key: Callable[[Objection], Hashable]
) -> Iterator[ObjectionChange]:
    unmatched: defaultdict[Hashable, list[Objection]] = defaultdict(list)
    for old in before:
        unmatched[key(old)].append(old)
    for new in after:
        candidates = unmatched[key(new)]
        if not candidates:
            yield ObjectionChange(change="new", after=new)
            continue
        old = next((item for item in candidates if item.source == new.source), candidates[0])
        candidates.remove(old)
        if (old.outcome, old.severity) != (new.outcome, new.severity):
            yield ObjectionChange(change="changed", before=old, after=new)
    yield from (ObjectionChange(change="gone", before=old) for left in unmatched.values() for old in left)
