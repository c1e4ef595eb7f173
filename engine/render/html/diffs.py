"""A patch as a word-by-word difference, one field at a time."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from pydantic import JsonValue
from rapidfuzz.distance import Indel

from engine.records.objection import Patch

# Chinese has no spaces, so each of its characters is compared on its own.
_TOKEN = re.compile(r"\d+(?:[.,]\d+)*%?|[^\W\d\u3400-\u9fff]+|\s+|.")
_BRIDGE_CHARS = 5
_CONTEXT_TOKENS = 40

Span = tuple[Literal["same", "del", "ins"], str]


@dataclass(frozen=True)
class FieldDiff:
    name: str
    spans: list[Span]


def field_diffs(patch: Patch, label: Callable[[str], str]) -> list[FieldDiff]:
    before, after = patch.before or {}, patch.after or {}
    return [
        FieldDiff(label(name), word_diff(*(flatten(side, label) for side in _differing(old, new))))
        for name in before | after
        if (old := before.get(name)) != (new := after.get(name)) and (old or new)
    ]


def _differing(old: JsonValue, new: JsonValue) -> tuple[JsonValue, JsonValue]:
    """Two lists without the items that they share, unless only the order differs."""
    if not (isinstance(old, list) and isinstance(new, list)):
        return old, new
    gone, come = [item for item in old if item not in new], [item for item in new if item not in old]
    return (gone, come) if gone or come else (old, new)


def word_diff(old: str, new: str) -> list[Span]:
    old_tokens, new_tokens = _TOKEN.findall(old), _TOKEN.findall(new)
    steps = list(Indel.opcodes(old_tokens, new_tokens))
    spans: list[Span] = []
    removed = added = ""
    for index, step in enumerate(steps):
        tokens = old_tokens[step.src_start : step.src_end]
        was = "".join(tokens)
        first, last = index == 0, index == len(steps) - 1
        # A stray shared word inside a rewritten phrase would only chop it up.
        if step.tag != "equal" or (len(was) <= _BRIDGE_CHARS and not first and not last):
            removed += was
            added += "".join(new_tokens[step.dest_start : step.dest_end])
        else:
            spans += [("del", removed), ("ins", added), ("same", _elided(tokens, first, last))]
            removed = added = ""
    spans += [("del", removed), ("ins", added)]
    return [span for span in spans if span[1]]


def _elided(tokens: list[str], first: bool, last: bool) -> str:
    if len(tokens) <= 3 * _CONTEXT_TOKENS:
        return "".join(tokens)
    head = "" if first else "".join(tokens[:_CONTEXT_TOKENS]).rstrip() + " "
    tail = "" if last else " " + "".join(tokens[-_CONTEXT_TOKENS:]).lstrip()
    return f"{head}[…]{tail}"


def flatten(value: JsonValue, label: Callable[[str], str], separator: str = "\n") -> str:
    """A field as text: one line for each item of a list, whatever the item holds."""
    if isinstance(value, list):
        return separator.join(flatten(item, label) for item in value)
    if isinstance(value, dict):
        return " · ".join(
            f"{label(name)}: {text}" for name, item in value.items() if (text := flatten(item, label, "; "))
        )
    return "" if value is None else str(value)
