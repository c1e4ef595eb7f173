"""What differs between two versions of a draft."""

from collections.abc import Mapping
from typing import Any

from engine.records.objection import Patch
from engine.records.transcript import Element


def changes_between(before: Mapping[str, Element], after: Mapping[str, Element]) -> list[Patch]:
    """A patch for each element changed or added, in the new draft's order, then for each one removed.

    A patch has the field `facts` only where the citations changed. Certainty and flags are not content.
    """
    patches = []
    for element_id in dict.fromkeys([*after, *before]):
        old, new = before.get(element_id), after.get(element_id)
        recited = old is not None and new is not None and set(old.facts) != set(new.facts)
        patch = Patch(element=element_id, before=_fields(old, recited), after=_fields(new, recited))
        if patch.before != patch.after:
            patches.append(patch)
    return patches


def _fields(element: Element | None, with_facts: bool) -> dict[str, Any] | None:
    if element is None:
        return None
    return element.content | {"facts": element.facts} if with_facts else element.content
