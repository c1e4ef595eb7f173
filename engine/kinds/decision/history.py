"""How a ruling and its marks came to differ from earlier ones, in sentences."""

from collections.abc import Iterator
from typing import Any

from engine.kinds.decision.record import Decision, OptionCase
from engine.records.objection import Patch
from engine.records.result import Previous
from engine.render.costing import amount
from engine.render.labels import Labels
from engine.render.layout.page import Page
from engine.render.phrases import quoted
from engine.workings import shown

_MARKS = {"musts": ("must", "status"), "scores": ("criterion", "score")}


def then_and_now(previous: Previous, decision: Decision, t: Labels) -> str:
    def ruling(choice: str | None, verdict: str) -> str:
        return quoted(t(verdict) if choice is None else choice, t)

    now = ruling(decision.choice, decision.verdict)
    if not previous.changed:
        return t.gettext("The ruling stands: it was {now}, and it still is.", now=now)
    was = ruling(previous.choice, previous.verdict)
    return t.gettext("The ruling has changed: it was {was}, and it is now {now}.", was=was, now=now)


def changes(page: Page) -> list[str]:
    """What a reopening did to the workings and the options."""
    patches = page.result.changes
    return [*_recomputed(page), *(sentence for patch in patches for sentence in _sentences(patch, page.t))]


def _recomputed(page: Page) -> Iterator[str]:
    t = page.t
    for patch in page.result.changes:
        working, before = page.workings.get(patch.element), patch.before or {}
        if working and before.get("value"):
            was, now = shown(str(before["value"]), str(before["unit"])), amount(working)
            name = quoted(working.label, t) + (t.aside(working.option) if working.option else "")
            if was != now:
                yield t.gettext("{name} went from {was} to {now}.", name=name, was=was, now=now)


def corrections(page: Page, case: OptionCase) -> dict[str, tuple[str, str]]:
    """By must-have or criterion: what its mark was before an objection changed it, and that objection."""
    t, now = page.t, _marks(case.model_dump(), page.t)
    moves = sorted((move for item in page.result.objections for move in item.thread), key=lambda m: m.round)
    found = {}
    for move in moves:
        for patch in (patch for patch in move.patches if patch.element == case.id):
            after = _marks(patch.after or {}, t)
            for name, was in _marks(patch.before or {}, t).items():
                if was != after.get(name) == now.get(name):
                    said = t.gettext("was {mark}, until the {role} changed it", mark=was, role=t(move.by))
                    found[name] = said, move.objection
    return found


def _marks(content: dict[str, Any], t: Labels) -> dict[str, str]:
    return {
        mark[name]: t(mark[value]) if value == "status" else f"{mark[value]}/5"
        for field, (name, value) in _MARKS.items()
        for mark in content.get(field, [])
    }


def _sentences(patch: Patch, t: Labels) -> Iterator[str]:
    before, after = patch.before or {}, patch.after or {}
    if "case" not in before | after:
        return
    option = quoted(str((before | after).get("option", patch.element)), t)
    if not before:
        yield t.gettext("{option} is a new option.", option=option)
    elif not after:
        yield t.gettext("{option} was dropped.", option=option)
    else:
        old = _marks(before, t)
        for name, now in _marks(after, t).items():
            words = {"option": option, "name": quoted(name, t), "now": now}
            if name not in old:
                yield t.gettext("On {name}, which is new, {option} is marked {now}.", **words)
            elif old[name] != now:
                yield t.gettext("On {name}, {option} went from {was} to {now}.", was=old[name], **words)
        if before.get("case") != after.get("case"):
            yield t.gettext("The case for {option} was rewritten.", option=option)
