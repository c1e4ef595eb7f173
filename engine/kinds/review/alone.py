"""One pass of one reviewer, outside any run: what `checklist eval` and `compare` measure."""

from datetime import UTC, datetime
from typing import TYPE_CHECKING

from engine.debate.desk import Desk
from engine.debate.kind import Step
from engine.debate.review import find
from engine.evidence.library import Library
from engine.kinds.review.kind import ReviewKind
from engine.records.brief import Brief
from engine.records.checklist import Checklist
from engine.records.evidence import Source
from engine.records.inputs import Inputs
from engine.records.objection import Objection
from engine.records.transcript import State

if TYPE_CHECKING:
    from engine.models.caller import Caller


async def review_alone(
    caller: "Caller", checklist: Checklist, source: Source, *, lang: str, sample: int = 0
) -> list[Objection]:
    """What the model raises under the production prompt. The rules are left out, and hidden from it."""
    asked = [check.model_copy(update={"rule": None}) for check in checklist.checks if not check.rule_only]
    inputs = Inputs(
        run_id="", created_at=datetime.now(UTC), kind="review", brief=Brief(text=source.name, lang=lang),
        documents=[source], checklists=[checklist.model_copy(update={"checks": asked})],
    )  # fmt: skip
    kind = ReviewKind(inputs)
    turn = await find(
        Desk(inputs, kind, Library([]), caller), State(), Step("reviewer", "review", 1), sample=sample
    )
    return [kind.place(objection) for objection in turn.objections]
