"""What the debate needs to know about a kind of job."""

import json
import math
from abc import ABC, abstractmethod
from collections.abc import Awaitable, Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from importlib import import_module
from itertools import groupby
from typing import TYPE_CHECKING, Any, ClassVar

from engine.checks.rules import check_text
from engine.debate.schema import Reply, Schema
from engine.evidence.tokens import estimate_tokens
from engine.records.base import CODE, StopReason
from engine.records.inputs import Inputs
from engine.records.objection import Objection
from engine.records.transcript import Element, State, Turn, strings_in

if TYPE_CHECKING:
    from engine.debate.desk import Desk


@dataclass(frozen=True)
class Step:
    """One turn to be taken."""

    speaker: str
    action: str
    round: int = 0
    stop_reason: StopReason | None = None


Stage = list[Step]
"""Steps that do not depend on each other, and so are prepared at the same time."""

Action = Callable[["Desk", State, Step], Awaitable[Turn]]
Draft = Mapping[str, Element]


@dataclass(frozen=True)
class ElementType:
    prefix: str
    owner: str
    parent: str | None = None
    """The type of the element that it belongs to."""
    fixed: bool = False
    """True when a patch may change such elements, but neither add nor drop one."""
    ordered: bool = False
    """True when a new one goes right after the objection's target, and not last."""


class Kind(ABC):
    family: ClassVar[str]
    """`decision`, `prd`, `document` or `review`."""
    types: ClassVar[dict[str, ElementType]] = {}
    """What patches may touch. With none, the writer can only defend or concede."""
    waves: ClassVar[tuple[tuple[str, ...], ...]] = (("writer",),)
    """Authors in the order in which they answer: later ones build on the work of earlier ones."""
    references: ClassVar[frozenset[str]] = frozenset()
    """Fields that list other things. `faults` guards them, so they may shrink."""
    subject: str
    """The draft as a prompt names it."""

    def __init__(self, inputs: Inputs) -> None:
        self.inputs = inputs

    @classmethod
    def layout(cls) -> Any:
        """How its results are shown: by default, `LAYOUT` in the `layout` module of its package."""
        return import_module(f"{cls.__module__.rpartition('.')[0]}.layout").LAYOUT

    @property
    def speakers(self) -> list[str]:
        if self.inputs.mode == "single":
            return ["writer"]
        return ["researcher", *(role for wave in self.waves for role in wave), "reviewer", "arbiter"]

    @abstractmethod
    def drafting(self, state: State) -> Iterator[Stage]:
        """The stages before the first round; in single mode, all stages. Those already spoken are skipped."""

    @abstractmethod
    def closing(self, state: State) -> Iterator[Stage]:
        """The stages after the last round, which end with the arbiter."""

    @abstractmethod
    def actions(self) -> Mapping[str, Action]:
        """What each step named by this kind does, beside the steps that all kinds share."""

    @abstractmethod
    def product(self, state: State) -> dict[str, Any]:
        """The result's typed field, such as `prd`, assembled by code from what is settled."""

    def follow_up(self, state: State, action: str) -> Iterator[Stage]:
        """Stages that complete the draft after `action`, such as writing a module that it added."""
        yield from ()

    def angles(self) -> list[str]:
        """What the researcher looks for, one task each."""
        return [f"whatever bears on {self.subject}"]

    def topics(self) -> list[str]:
        """What to search the sources for, before any model has suggested queries."""
        brief = self.inputs.brief
        return [*brief.changes[-1:], brief.text, *brief.options, *brief.must, *brief.criteria]

    def targets(self, state: State) -> Draft:
        """What an objection may be aimed at, in reading order."""
        return state.elements

    def fields(self, type_name: str, draft: Draft, citing: dict[str, Schema]) -> dict[str, Schema]:
        """The fields that a model writes for an element of this type."""
        return {}

    def to_reply(self, element: Element) -> Reply:
        """An element's content in the form in which models read and write it."""
        return element.content

    def from_reply(self, type_name: str, fields: Reply, before: Element | None = None) -> dict[str, Any]:
        """The inverse of `to_reply`, for the fields given."""
        return fields

    def show(self, elements: Iterable[Element]) -> str:
        return "\n".join(
            f"[{element.id}] {element.type}{f' of {element.parent}' if element.parent else ''}: "
            + json.dumps({**self.to_reply(element), "facts": element.facts}, ensure_ascii=False)
            for element in elements
        )

    def sections(self, elements: list[Element]) -> list[list[Element]]:
        """The elements in runs that are best read together."""
        return [list(run) for _, run in groupby(elements, key=lambda element: element.parent or element.id)]

    def overview(self, elements: list[Element], budget_tokens: int) -> list[Element]:
        """The elements for a task that spans them all: whole if they fit, else abridged, else thinned."""
        for most_characters in (None, 400, 160, 60):
            abridged = [_abridged(element, most_characters) for element in elements]
            if (cost := estimate_tokens(self.show(abridged))) <= budget_tokens:
                return abridged
        return abridged[:: math.ceil(cost / budget_tokens)]

    def faults(self, draft: Draft) -> list[str]:
        """What is structurally wrong with a draft. A patch that adds a fault is refused."""
        return []

    def ruled_by_code(self, state: State) -> list[Objection]:
        """The checks that need no model, as objections that have no id or round yet."""
        return self.rule_hits(state.elements.values())

    def rule_hits(self, elements: Iterable[Element]) -> list[Objection]:
        return [
            Objection(
                id="", round=0, check=hit.check, target=element.id, severity=hit.severity,
                problem=hit.problem, suggestion=hit.suggestion, raised_by=CODE,
            )
            for element in elements
            if not element.flagged
            for hit in check_text(self.inputs.checklists, self._prose(element), self.inputs.brief.lang)
        ]  # fmt: skip

    def _prose(self, element: Element) -> str:
        """The text that its author can be held to: neither a label, nor a must-have in the user's words."""
        skipped = self.references | {"category"}
        return "\n".join(
            strings_in([value for name, value in element.content.items() if name not in skipped])
        )

    def place(self, objection: Objection) -> Objection:
        """Add what only the kind knows about a new objection, such as its file and line."""
        return objection

    def correctable(self, state: State, citing: dict[str, Schema]) -> dict[str, Schema]:
        """Fields that the arbiter may set right while ruling, because code acts on them."""
        return {}


def _abridged(element: Element, most_characters: int | None) -> Element:
    text = element.text()
    if most_characters is None or len(text) <= most_characters:
        return element
    return element.model_copy(update={"content": {"text": text[:most_characters] + "…"}})


def must_labels(musts: Iterable[str]) -> dict[str, str]:
    """Must-haves by the short label that models select them with."""
    return {f"MH{number}": must for number, must in enumerate(musts, 1)}


def criterion_labels(criteria: Iterable[str]) -> dict[str, str]:
    return {f"CR{number}": name for number, name in enumerate(criteria, 1)}


class Ids:
    """Hands out ids that no element or objection of this lineage has had."""

    def __init__(self, state: State) -> None:
        self._last: dict[str, int] = {}
        for used in state.used_ids:
            prefix = used.rstrip("0123456789")
            self._last[prefix] = max(self._last.get(prefix, 0), int(used[len(prefix) :] or 0))

    def next(self, prefix: str) -> str:
        self._last[prefix] = self._last.get(prefix, 0) + 1
        return f"{prefix}{self._last[prefix]}"
