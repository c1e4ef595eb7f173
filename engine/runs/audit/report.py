"""The answers to the three questions."""

from collections.abc import Collection, Iterable, Sequence

from engine.records.base import Record
from engine.records.events import Event, Stopped
from engine.records.inputs import Inputs
from engine.runs.audit.idle import find_idling
from engine.runs.audit.lost import find_losses
from engine.runs.audit.turns import AuditFinding, traced_turns
from engine.runs.audit.unsupported import find_unsupported


class Audit(Record):
    run_id: str
    complete: bool
    """False when the run stopped early, so that what it had yet to use is not counted as lost."""
    lost: list[AuditFinding]
    unsupported: list[AuditFinding]
    idle: list[AuditFinding]


def audit_run(
    inputs: Inputs, events: Sequence[Event], *, covering: Collection[str], computed: Iterable[str] = ()
) -> Audit:
    """`covering` names the types of element that answer to must-haves; `computed` is what code worked out."""
    turns = traced_turns(events, inputs.brief.lang)
    complete = any(isinstance(item.content, Stopped) and item.content.status == "complete" for item in events)
    return Audit(
        run_id=inputs.run_id,
        complete=complete,
        lost=_in_order(find_losses(inputs, turns, covering, complete)),
        unsupported=find_unsupported(inputs, turns, computed),
        idle=_in_order(find_idling(turns)),
    )


def _in_order(findings: Iterable[AuditFinding]) -> list[AuditFinding]:
    return sorted(findings, key=lambda finding: finding.event)
