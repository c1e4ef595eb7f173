"""The fields of a PRD that are more than text, from the words that show them. None means not understood."""

import re
from collections.abc import Iterable, Mapping

from engine.render.labels import Labels
from engine.render.outline import Line, plain
from engine.render.readback.reading import sameness

_STEPS = ("given", "when", "then")
_FEATURE = re.compile(r"(.*?)\s*[(（](P[012])[)）]\s*[;；,，.。]?\s*", re.IGNORECASE | re.DOTALL)


def word(text: str, keys: Iterable[str], t: Labels) -> str | None:
    """The key whose label, or own name, is the text."""
    said = sameness(text).casefold()
    return next((key for key in keys if said in (key, t(key).casefold())), None)


def labelled(text: str, keys: Iterable[str], t: Labels) -> tuple[str | None, str]:
    """The key and the rest of `Label: rest`, or None and the whole text."""
    label, *rest = re.split("[:：]", text, maxsplit=1)
    key = word(label, keys, t)
    return (key, "".join(rest).strip()) if key else (None, text)


def features(text: str) -> list[dict[str, str]] | None:
    found, position = [], 0
    while match := _FEATURE.match(text, position):
        found.append({"name": match[1], "priority": match[2].upper()})
        position = match.end()
    # A semicolon inside a name may be a feature that was given no priority.
    unclear = position < len(text) or any(re.search("[;；]", item["name"]) for item in found)
    return None if unclear else found


def dependencies(text: str, modules: Mapping[str, str]) -> list[str] | None:
    """Modules may be named by id, by name or by both."""
    spellings = {sameness(name): key for key, name in modules.items() if name.strip()}
    spellings |= {sameness(f"{key} {name}"): key for key, name in modules.items()} | {
        key: key for key in modules
    }
    named = re.compile("|".join(map(re.escape, sorted(spellings, key=len, reverse=True))))
    if re.search(r"\w", named.sub("", sameness(text))):
        return None
    return list(dict.fromkeys(spellings[found] for found in named.findall(sameness(text))))


def acceptance(spans: Line, t: Labels) -> dict[str, str] | None:
    """A step may itself hold the word `when`, so the bold words of an export are trusted first."""
    marked = "".join(
        f"\0{span.text.strip()}" if span.bold and word(span.text, _STEPS, t) else plain((span,))
        for span in spans
    )
    end = "" if t.wide else r"\b"
    given, when, then = (rf"(?:{name}\b|{re.escape(t(name))}{end})" for name in _STEPS)
    for text, start, joint in (
        (marked, r"\0", r"[,，;；]?\s*\0"),
        (plain(spans), "", r"[,，;；]\s*"),
        (plain(spans), "", r"\s"),
    ):
        pattern = rf"\s*{start}{given}[:：]?(.*?){joint}{when}[:：]?(.*?){joint}{then}[:：]?(.*)"
        if found := re.fullmatch(pattern, text, re.IGNORECASE | re.DOTALL):
            return {
                name: step.replace("\0", "").strip()
                for name, step in zip(_STEPS, found.groups(), strict=True)
            }
    return None
