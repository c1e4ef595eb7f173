"""How long a run took, read from its timestamps."""

from collections.abc import Iterable, Sequence
from datetime import datetime, timedelta
from itertools import pairwise

from engine.records.events import Call, Event, Restarted, Started


def elapsed(events: Sequence[Event]) -> list[float]:
    """The run's own clock at each event. It stands still between a stop and the resume."""
    clock = [0.0] if events else []
    for earlier, later in pairwise(events):
        gap = (later.timestamp - earlier.timestamp).total_seconds()
        clock.append(clock[-1] + (0 if isinstance(later.content, Started | Restarted) else max(gap, 0)))
    return clock


def wall_seconds(events: Sequence[Event]) -> float:
    return max(elapsed(events), default=0.0)


def began(event: Event) -> datetime:
    """When the event began: a call is stamped at its end."""
    seconds = event.content.seconds if isinstance(event.content, Call) else 0
    return event.timestamp - timedelta(seconds=seconds)


def sequential_steps(events: Iterable[Event]) -> int:
    """The longest chain of calls in which each began after the one before had ended."""
    calls = [event for event in events if isinstance(event.content, Call)]
    chain: list[Event] = []
    for call in sorted(calls, key=lambda event: event.timestamp):
        if not chain or began(call) >= chain[-1].timestamp:
            chain.append(call)
    return len(chain)
