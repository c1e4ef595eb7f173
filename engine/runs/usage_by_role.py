"""What each role spent."""

from collections.abc import Sequence

from engine.records.base import Record
from engine.records.events import Call, Event, Fault, Rejection
from engine.records.usage import Usage
from engine.runs.trace import calls_in


class Share(Record):
    amount: int | float | None
    """Null where a provider did not say, or no price is known."""
    fraction: float | None
    """Of the run's total, from 0 to 1."""


class RoleUsage(Record):
    role: str
    calls: Share
    tokens: Share
    cost_usd: Share
    seconds: Share
    """Time in calls. Calls overlap, so the roles can add up to more than the run took."""
    rejections: int
    faults: int


def usage_by_role(events: Sequence[Event]) -> list[RoleUsage]:
    """The roles that called a model, in order of appearance."""
    totals = _spent(calls_in(events))
    shares = []
    for role in dict.fromkeys(event.sender for event in events if isinstance(event.content, Call | Fault)):
        own = [event for event in events if event.sender == role]
        spent = {name: _share(amount, totals[name]) for name, amount in _spent(calls_in(own)).items()}
        rejections = sum(isinstance(event.content, Rejection) and event.receiver == role for event in events)
        faults = sum(isinstance(event.content, Fault) for event in own)
        shares.append(RoleUsage(role=role, rejections=rejections, faults=faults, **spent))
    return shares


def _spent(calls: list[Call]) -> dict[str, float | None]:
    usage = Usage.of(calls)
    seconds = sum(call.seconds for call in calls)
    return {"calls": usage.calls, "tokens": usage.tokens, "cost_usd": usage.cost_usd, "seconds": seconds}


def _share(amount: float | None, total: float | None) -> Share:
    return Share(amount=amount, fraction=amount / total if amount is not None and total else None)
