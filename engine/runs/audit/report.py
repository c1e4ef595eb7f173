"""The answers to the three questions."""

from collections.abc import Iterable, Sequence

from engine.records.base import Record
from engine.records.events import Event, Stopped
from engine.records.inputs import Inputs
from engine.runs.audit.idle import find_idling
from engine.runs.audit.lost import find_losses
from engine.runs.audit.steps import Finding, steps_in
from engine.runs.audit.unsupported import find_unsupported


class Audit(Record):
    run_id: str
    complete: bool
    """False when the run stopped early, so that what it had yet to use is not counted as lost."""
    lost: list[Finding]
    unsupported: list[Finding]
    idle: list[Finding]


def audit_run(inputs: Inputs, events: Sequence[Event]) -> Audit:
    steps = steps_in(events)
    complete = any(isinstance(item.content, Stopped) and item.content.status == "complete" for item in events)
    return Audit(
        run_id=inputs.run_id,
        complete=complete,
        lost=_in_order(find_losses(inputs, steps, complete)),
        unsupported=find_unsupported(inputs, steps),
        idle=_in_order(find_idling(steps)),
    )


def _in_order(findings: Iterable[Finding]) -> list[Finding]:
    return sorted(findings, key=lambda finding: finding.event)
