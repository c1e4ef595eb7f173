"""How a request reaches whatever answers for a role: a server (connection.py) or a user's agent (seat.py)."""

from dataclasses import dataclass
from typing import Protocol

from engine.models.request import Messages, Request
from engine.models.responses import CallFailure, Completion


@dataclass(frozen=True)
class Exchange:
    messages: Messages
    """Everything that came before the reply, an agent's tool calls included."""
    completion: Completion


class Transport(Protocol):
    """It makes single tries. Limits, retries, budgets, gates and the trace are the caller's."""

    def worded(self, request: Request, messages: Messages) -> Messages:
        """`messages` as they would be sent now."""

    async def send(self, request: Request, messages: Messages, max_tokens: int) -> Exchange:
        """Get one reply within the route's timeout, or raise CallFailure. Cancelling it ends the work."""

    def remedy(self, failure: CallFailure) -> str:
        """What the user can do about a failure that outlasted its tries."""

    async def close(self) -> None: ...
