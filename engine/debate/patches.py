"""Apply an author's edits to a draft, refusing whatever would lose something."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from pydantic import Field

from engine.debate.assignments import Assignment
from engine.debate.gates import near_identical
from engine.debate.replies import Drafted, Reply
from engine.debate.subject import Ids, Subject
from engine.evidence.library import Library
from engine.records.base import PERSON
from engine.records.entries import Pinned
from engine.records.objection import Patch
from engine.records.transcript import Element, State, cited_in, strings_in

NEW = "new"
_LEAST_KEPT_SHARE = 0.7
# Below this, a text is a phrase, and a better phrase is often shorter.
_SHORTEST_GUARDED_TEXT = 80


class Drop(Reply):
    id: str
    objections: list[str] = Field(min_length=1)


class Edit(Drop, Drafted):
    """Each type of element has a subclass with its fields."""

    last = Drafted.last

    parent: str | None = None

    def content(self) -> dict[str, Any]:
        """The fields that change."""
        return {
            key: value
            for key, value in super().content().items()
            if key not in Edit.model_fields and value is not None
        }


class RefusedError(Exception):
    """An edit that may not be made. The message goes back to its author."""


@dataclass
class Revision:
    """A draft as edits are made to it."""

    subject: Subject
    state: State
    library: Library = field(default_factory=lambda: Library([]))
    draft: dict[str, Element] = field(init=False)
    patches: dict[str, list[Patch]] = field(default_factory=dict)
    """By the id of the objection that they answer."""

    def __post_init__(self) -> None:
        self.draft = dict(self.state.elements)
        self._ids = Ids(self.state)

    def take(
        self, edits: Sequence[tuple[str, Edit]], drops: Sequence[Drop], work: Mapping[str, Assignment]
    ) -> list[str]:
        """Make every edit, given with its type, that may be made, and return why the others were refused."""
        # Additions go first and removals last, so that moving something never looks like losing it.
        waiting: list[tuple[str, Drop]] = [
            *sorted(edits, key=lambda entry: entry[1].id != NEW),
            *(("", drop) for drop in drops),
        ]
        while True:
            refused = [(entry, why) for entry in waiting if (why := self._attempt(*entry, work))]
            if len(refused) == len(waiting):
                return [why for _, why in refused]
            waiting = [entry for entry, _ in refused]

    def changed(self) -> list[Element]:
        return [element for element in self.draft.values() if element != self.state.elements.get(element.id)]

    def dropped(self) -> list[str]:
        return [element_id for element_id in self.state.elements if element_id not in self.draft]

    def _attempt(self, type_name: str, edit: Drop, work: Mapping[str, Assignment]) -> str | None:
        causes = [work[objection_id] for objection_id in dict.fromkeys(edit.objections)]
        try:
            if edit.id != NEW and not any(edit.id in cause.scope for cause in causes):
                raise RefusedError("the objections that you name do not concern it")
            if edit.id != NEW and edit.id not in self.draft:
                raise RefusedError("it has been dropped")
            if not isinstance(edit, Edit):
                draft = self._without(edit.id, causes)
            else:
                element = self._new(type_name, edit, causes) if edit.id == NEW else self._edited(edit, causes)
                draft = {**self.draft, element.id: element}
            draft = self.subject.settled(draft, self.draft, self.library)
            if faults := set(self.subject.faults(draft)) - set(self.subject.faults(self.draft)):
                raise RefusedError(min(faults))
        except RefusedError as refusal:
            return f"The edit to {edit.id} was refused: {refusal}."
        self._adopt(draft, causes)
        return None

    def _adopt(self, draft: dict[str, Element], causes: Sequence[Assignment]) -> None:
        if added := draft.pop(NEW, None):
            added = added.model_copy(update={"id": self._ids.next(self.subject.types[added.type].prefix)})
            draft[added.id] = added
        for element_id in {**self.draft, **draft}:
            before, after = _shown(self.draft.get(element_id)), _shown(draft.get(element_id))
            if _read_alike(before, after):
                # Code may settle an edit into nothing. It then changes no certainty and lifts no flag either.
                draft[element_id] = self.draft[element_id]
                continue
            for cause in causes:
                patch = Patch(element=element_id, before=before, after=after)
                self.patches.setdefault(cause.objection.id, []).append(patch)
        self.draft = draft

    def _content(self, type_name: str, edit: Edit, before: Element | None) -> dict[str, Any]:
        return self.subject.from_reply(type_name, edit.content(), before)

    def _new(self, type_name: str, edit: Edit, causes: Sequence[Assignment]) -> Element:
        spec = self.subject.types[type_name]
        needed = [name for name, field in spec.fields.model_fields.items() if field.is_required()]
        needed += ["parent"] if spec.parent else []
        if missing := [name for name in needed if getattr(edit, name) is None]:
            raise RefusedError(f"a new {type_name} needs {', '.join(missing)}")
        content = self._content(type_name, edit, None)
        if any(element.content == content for element in self.draft.values()):
            raise RefusedError(f"that {type_name} is there already")
        return Element(
            id=NEW, type=type_name, owner=spec.owner, content=content, parent=edit.parent,
            facts=list(dict.fromkeys(edit.facts)), certainty=edit.stated_certainty(),
            follows=causes[0].objection.target if spec.ordered else None,
        )  # fmt: skip

    def _edited(self, edit: Edit, causes: Sequence[Assignment]) -> Element:
        before = self.draft[edit.id]
        content = {**before.content, **self._content(before.type, edit, before)}
        may_cut = _may_cut(before, causes)
        for name, old in before.content.items():
            if content[name] != old:
                self._respect_person(before.id, causes, name)
                guarded = not (may_cut or before.flagged or name in self.subject.references)
                if guarded and (loss := _loss(old, content[name])):
                    raise RefusedError(f"nobody asked for a cut, and {name} {loss}")
        kept = [] if may_cut and edit.facts else before.facts
        facts = list(dict.fromkeys([*kept, *edit.facts, *cited_in(content)]))
        if content == before.content and facts == before.facts:
            return before
        return before.model_copy(
            update={"content": content, "facts": facts, "certainty": edit.stated_certainty(), "flagged": None}
        )

    def _without(self, element_id: str, causes: Sequence[Assignment]) -> dict[str, Element]:
        if not _may_cut(self.draft[element_id], causes):
            raise RefusedError("nobody asked for it to be dropped")
        gone = [e.id for e in self.draft.values() if element_id in (e.id, e.parent)]
        for gone_id in gone:
            self._respect_person(gone_id, causes)
        return {key: self._unlinked(kept, element_id) for key, kept in self.draft.items() if key not in gone}

    def _unlinked(self, element: Element, gone_id: str) -> Element:
        lists = {name: element.content[name] for name in self.subject.references & element.content.keys()}
        pruned = {
            name: [item for item in items if item != gone_id]
            for name, items in lists.items()
            if isinstance(items, list)
        }
        return element.model_copy(update={"content": {**element.content, **pruned}})

    def _respect_person(self, element_id: str, causes: Sequence[Assignment], name: str | None = None) -> None:
        pinned = (self.state.latest(Pinned) or Pinned()).pinned.get(element_id, [])
        touches = name in pinned if name else bool(pinned)
        asked = {cause.objection.target for cause in causes if cause.objection.raised_by == PERSON}
        if touches and not asked & {element_id, None if name else self.draft[element_id].parent}:
            raise RefusedError("a person wrote this text, and only a person may have it changed")


def _shown(element: Element | None) -> dict[str, Any] | None:
    """What a patch shows of an element. Citations count, since adding one can be the whole fix."""
    if element is None:
        return None
    return {**element.content, **({"facts": element.facts} if element.facts else {})}


def _read_alike(before: dict[str, Any] | None, after: dict[str, Any] | None) -> bool:
    """A field that is empty says no more than one that is absent."""
    if before is None or after is None:
        return False
    return all((before.get(name) or None) == (after.get(name) or None) for name in {*before, *after})


def _may_cut(element: Element, causes: Sequence[Assignment]) -> bool:
    named = {element.id, element.parent}
    return any(c.objection.allows_cut and named & {c.objection.target, *c.objection.related} for c in causes)


def _loss(old: object, new: object) -> str | None:
    """How the new value of a field loses content, if it does."""
    if isinstance(old, list) and isinstance(new, list):
        if len(new) < len(old):
            return f"went from {len(old)} items to {len(new)}: give the whole list"
        kept = [" ".join(strings_in(item)) for item in new]
        lost = [item for item in old if not any(_survives(" ".join(strings_in(item)), text) for text in kept)]
        if len(lost) > max(2, len(old) // 2):
            return "lost most of its items: keep those that nobody objected to"
    old_size, new_size = (len("".join(strings_in(value))) for value in (old, new))
    if old_size >= _SHORTEST_GUARDED_TEXT and new_size < old_size * _LEAST_KEPT_SHARE:
        return "became much shorter: keep what nobody objected to"
    return None


def _survives(old: str, new: str) -> bool:
    return old in new or near_identical(old, new, 55)
