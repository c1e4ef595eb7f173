"""What the debate asks of a model, and what it gets back."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Protocol

from engine.records.events import Call, Event

Json = dict[str, Any]
Messages = list[dict[str, str]]

LEAST_REPLY_TOKENS = 256


@dataclass(frozen=True)
class Request:
    """One task for one role."""

    role: str
    task: str
    system: str
    prompt: str
    schema: Json
    """The reply's JSON Schema. The model may never see it, so the prompt describes the shape too."""
    max_tokens: int
    temperature: float | None = None
    examples: Sequence[tuple[str, str]] = ()
    """Pairs of user and assistant messages, sent before the prompt."""
    gate: Callable[[Json], list[str]] | None = None
    """Names what is wrong with a schema-valid reply. Any problem sends it back to the model."""
    trust_repaired: Callable[[Json], bool] | None = None
    """Says whether a value recovered from broken JSON may be used. Without it, every such value may."""
    key: str = ""
    """The step, task and subject, by which a resumed run finds the reply; else the wording."""
    sample: int = 0
    """Tells identical, independent requests apart."""
    attempts: int = 3
    keeps_whole_items: bool = False
    """Whether a reply that is one list may be used as far as it got. It then gains `cut_off: true`."""


@dataclass(frozen=True)
class Answer:
    value: Json | None
    """The last schema-valid reply, or None if there was none."""
    problems: list[str]
    """Empty when `value` passed the gate."""


@dataclass(frozen=True)
class Profile:
    """How much a model can be asked at once. It is data: every model takes the same steps."""

    context_tokens: int
    small: bool
    """Whether it gets the shorter wording of a task, and a worked example."""
    tasks_per_call: int
    english_only: bool
    trial: bool = False
    """Whether it has under 4B parameters, so that its result is a trial, of low confidence."""


class Journal(Protocol):
    """A run's record, as the caller needs it."""

    def recall(self, key: str) -> Call | None: ...

    def record(self, event: Event) -> None: ...

    def calls(self) -> list[Call]: ...
