"""The lines of a run's trace."""

from datetime import UTC, datetime
from typing import Annotated, Any, Literal

from pydantic import Field

from engine.records.base import Record, Status, StopReason, total
from engine.records.inputs import RUN_FORMAT
from engine.records.transcript import Turn


class Started(Record):
    """A process began or resumed the run."""

    type: Literal["started"] = "started"
    format_version: int = RUN_FORMAT
    """Of the events that this process wrote."""
    resumed: bool = False
    lang: str = "en"
    """The run's language, for whoever follows its events."""
    settings: dict[str, Any] = {}
    """The settings in force, which a later resume or revision starts from."""
    models: dict[str, str] = {}


class Call(Record):
    """A finished model call. The event's sender is the role, and its timestamp is the call's end."""

    type: Literal["call"] = "call"
    key: str
    """Identifies the request, so that a resumed run finds the reply and does not pay again."""
    task: str
    model: str
    messages: list[dict[str, str]]
    reply: str
    finish_reason: str
    seconds: float
    prompt_tokens: int | None = None
    completion_tokens: int | None = None
    cached_tokens: int | None = None
    cost_usd: float | None = None

    @property
    def tokens(self) -> int | None:
        return total([self.prompt_tokens, self.completion_tokens])


class Fault(Record):
    """A call that failed in transport, or a reply format that the endpoint refused."""

    type: Literal["fault"] = "fault"
    task: str
    cause: str


class Rejection(Record):
    """A gate sent a reply back to its author, the event's receiver."""

    type: Literal["rejection"] = "rejection"
    task: str
    call_key: str
    problems: list[str]


class Lookup(Record):
    """Code searched or totalled the sources for a role, the event's sender."""

    type: Literal["lookup"] = "lookup"
    key: str
    task: str
    tool: str
    asked: str
    facts: list[str]
    """The ids of what it brought."""
    note: str = ""
    warnings: list[str] = []


class Spoke(Record):
    type: Literal["turn"] = "turn"
    turn: Turn


class Restarted(Record):
    """The debate begins again: earlier turns no longer count, though their calls were still paid for."""

    type: Literal["restarted"] = "restarted"


class Stopped(Record):
    type: Literal["stopped"] = "stopped"
    status: Status
    stop_reason: StopReason
    error: str | None = None


Content = Started | Call | Fault | Rejection | Lookup | Spoke | Restarted | Stopped


class Event(Record):
    sender: str
    receiver: str
    content: Annotated[Content, Field(discriminator="type")]
    timestamp: datetime = Field(default_factory=lambda: datetime.now(UTC))
