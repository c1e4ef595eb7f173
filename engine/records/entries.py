"""What a turn puts on the record that is neither fact, element nor objection."""

from collections.abc import Iterable, Mapping
from typing import Any, Literal, TypeVar

from pydantic import ConfigDict

from engine.records.base import Notice, Record


class Entry(Record):
    """A union tagged by `type`, to which each kind adds its own members. A later entry replaces an earlier.

    A trace is read without knowing its kind, so an entry keeps its fields until `latest` asks for its class.
    """

    model_config = ConfigDict(extra="allow")

    type: str


AnEntry = TypeVar("AnEntry", bound=Entry)


class Title(Entry):
    type: Literal["title"] = "title"
    title: str


class Summary(Entry):
    type: Literal["summary"] = "summary"
    summary: str


class Missing(Entry):
    """What the researcher looked for and no passage gives."""

    type: Literal["missing"] = "missing"
    missing: list[str] = []


class Background(Entry):
    """What the researcher offered from its own knowledge, where there are no sources."""

    type: Literal["background"] = "background"
    background: list[str] = []


class Pinned(Entry):
    """The fields that a person wrote, by element. Only a person may have them changed."""

    type: Literal["pinned"] = "pinned"
    pinned: dict[str, list[str]] = {}

    def extended(self, fields: Mapping[str, Iterable[str]]) -> "Pinned":
        more = {key: sorted({*self.pinned.get(key, []), *names}) for key, names in fields.items()}
        return Pinned(pinned=self.pinned | more)


class Requested(Entry):
    """The changes that `revise` asks for."""

    type: Literal["requested"] = "requested"
    requested: list[str] = []


class Notices(Entry):
    """The warnings of a parent run, where a child changes nothing that they speak of."""

    type: Literal["notices"] = "notices"
    notices: list[Notice] = []


def latest(entries: Iterable[Entry], model: type[AnEntry]) -> AnEntry | None:
    tag = model.model_fields["type"].default
    found = next((entry for entry in reversed(list(entries)) if entry.type == tag), None)
    return found if found is None or isinstance(found, model) else model.model_validate(found.model_dump())


def as_notes(entries: Iterable[Entry]) -> dict[str, Any]:
    """The entries as plain JSON by tag. One whose only field is named after its tag is just that value."""
    fields = {entry.type: entry.model_dump(exclude={"type"}) for entry in entries}
    return {tag: value[tag] if value.keys() == {tag} else value for tag, value in fields.items()}
