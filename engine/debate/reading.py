"""Share a draft among its readers: one for each checklist, and for a long draft one for each part."""

import math
from collections.abc import Collection
from dataclasses import dataclass
from itertools import chain
from typing import Literal

from engine.debate.context import TurnContext
from engine.debate.prompt import DRAFT_SHARE, windows
from engine.evidence.tokens import estimate_tokens
from engine.records.checklist import Check, Checklist
from engine.records.transcript import Element

# One reply holds about as many findings however long the text, well before the context is full.
_MOST_TOKENS_WHOLE = 12_000
_PART_TOKENS = 8_000
_MATERIAL_SHARE = 0.65
_INSTRUCTION_TOKENS = 2_000


@dataclass(frozen=True)
class Reading:
    """One task of a reviewer."""

    checklist: Checklist
    checks: list[Check]
    leads: bool
    """Whether it reads for anything at all. The others are specialists, who would only repeat it."""
    shown: list[Element]
    focus: list[str]
    """What it may object to."""
    view: Literal["whole", "part", "across"]
    """`across` looks for what spans the parts, and for what none of them holds."""
    sees_all: bool


def room_for_draft(context: TurnContext) -> int:
    """What the brief and the facts leave, with the rest of the context kept for findings."""
    left = context.budget(_MATERIAL_SHARE) - estimate_tokens(str(context.prompt())) - _INSTRUCTION_TOKENS
    return max(left, context.budget(DRAFT_SHARE))


def readings(context: TurnContext, focus: Collection[str]) -> list[Reading]:
    subject, room = context.subject, room_for_draft(context)
    draft = list(subject.targets(context.state).values())
    if not focus:
        return []
    fits = estimate_tokens(subject.show(draft)) <= room
    parts = _parts(context, [element for element in draft if element.id in focus] if fits else draft, fits)
    views: list[tuple[Literal["whole", "part", "across"], list[Element], list[Element]]]
    if fits and len(parts) <= 1:
        views = [("whole", draft, draft)]
    else:
        overview = subject.overview(draft, room)
        views = [("part", draft if fits else part, part) for part in parts]
        views.append(("across", overview, overview))
    found = []
    for index, checklist in enumerate(context.inputs.checklists):
        for view, shown, own in views:
            scope = {"across": "document", "part": None if fits else "passage"}.get(view)
            checks = [c for c in checklist.checks if not c.rule_only and scope in (None, c.scope)]
            ids = [element.id for element in own if element.id in focus]
            if ids and (checks or not index):
                found.append(Reading(checklist, checks, not index, shown, ids, view, shown == draft))
    return found


def _parts(context: TurnContext, elements: list[Element], fits: bool) -> list[list[Element]]:
    """Runs of whole sections, of about equal length."""
    show = context.subject.show
    length = estimate_tokens(show(elements))
    if fits and length <= _MOST_TOKENS_WHOLE:
        return [elements]
    even = length / math.ceil(length / _PART_TOKENS)
    # Sections seldom fill a part exactly, and without some slack a scrap would be left over.
    size = min(int(even * 1.2), context.budget(DRAFT_SHARE))
    sections = [
        run
        for section in context.subject.sections(elements)
        for run in windows(section, size, lambda e: show([e]))
    ]
    return [list(chain(*part)) for part in windows(sections, size, show)]
