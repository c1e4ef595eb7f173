"""A review's verdict, and what a later review needs to know of it."""

import math
from collections import Counter
from typing import Literal

from engine.debate.triage import Strengths
from engine.kinds.review.changes import line_digests
from engine.kinds.review.earlier import number_of, read_with
from engine.kinds.review.record import Review
from engine.records.entries import Entry
from engine.records.inputs import Inputs
from engine.records.objection import Objection, by_urgency
from engine.records.transcript import State


class SkippedChecks(Entry):
    """Checks that no model was asked, as some stored runs record."""

    type: Literal["skipped_checks"] = "skipped_checks"
    skipped_checks: list[str] = []


def summary(inputs: Inputs, state: State) -> Review:
    # A finding that is still open counts, so that an unfinished review never reads as a clean one.
    standing = [o for o in state.objections.values() if o.outcome in ("upheld", "open")]
    count = Counter(objection.severity for objection in standing)
    # Minor findings cost two points at most, or a long document would lose for its length.
    penalty = 4 * count["blocker"] + count["major"] + min(2, count["minor"] / 4)
    skipped = (state.latest(SkippedChecks) or SkippedChecks()).skipped_checks
    checks = [check for checklist in inputs.checklists for check in checklist.checks]
    unchecked = [c.name for c in checks if not c.rule and (inputs.rules_only or c.name in skipped)]
    resolved = _resolved(inputs, state)
    return Review(
        files=[document.name for document in inputs.documents],
        verdict="not_ready" if count["blocker"] else "needs_work" if count["major"] else "ready",
        score=max(1, math.floor(10 - penalty)),
        checks=[check.name for check in checks if check.name not in unchecked],
        unchecked=unchecked,
        strengths=(state.latest(Strengths) or Strengths()).strengths,
        fixes=[objection.id for objection in by_urgency(standing)],
        rules_only=inputs.rules_only,
        since=inputs.earlier.run_id if inputs.earlier else None,
        resolved=[finding.id for finding in resolved],
        resolved_findings=resolved,
        last_number=max(map(number_of, state.used_ids), default=0),
        lines={document.name: line_digests(document) for document in inputs.documents},
        read_with=read_with(inputs),
    )


def _resolved(inputs: Inputs, state: State) -> list[Objection]:
    return [
        old.model_copy(
            update=now.model_dump(include={"outcome", "reason", "decided_by"}) | {"facts": [], "thread": []}
        )
        for old in (inputs.earlier.findings if inputs.earlier else [])
        if (now := state.objections.get(old.id)) and now.outcome == "fixed"
    ]
