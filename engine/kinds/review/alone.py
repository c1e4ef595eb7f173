"""The first reading of a review, outside any run: what `checklist eval` measures."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from engine.debate.context import Step, TurnContext
from engine.debate.review import REVIEW, find
from engine.evidence.library import Library
from engine.kinds.base import begun
from engine.kinds.job import Job
from engine.kinds.review.kind import ReviewKind
from engine.records.brief import Brief
from engine.records.checklist import Checklist
from engine.records.evidence import Source
from engine.records.objection import Objection
from engine.records.transcript import State

if TYPE_CHECKING:
    from engine.models.caller import Caller


async def review_alone(
    caller: "Caller",
    checklist: Checklist,
    source: Source,
    *,
    lang: str,
    sample: int = 0,
    roles: Mapping[str, dict[str, Any]] | None = None,
) -> list[Objection]:
    """What the model raises, asked by the very requests that `review` sends."""
    brief = Brief(text=source.name, lang=lang, files=[source.name])
    kind = ReviewKind(
        begun(Job(kind="review"), brief, documents=[source], checklists=[checklist], roles=roles or {})
    )
    context = TurnContext(kind, Library([]), caller, State(), Step("reviewer", REVIEW, 1), in_run=False)
    return [kind.place(objection) for objection in (await find(context, sample=sample)).objections]
