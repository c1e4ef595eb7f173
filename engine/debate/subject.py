"""What is debated: a draft of elements, and how they are shown, changed and checked."""

import json
import math
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path
from typing import Any, ClassVar

from engine.debate.replies import Drafted, Narrowing, Reply
from engine.debate.roles import SHARED, Role, role_named
from engine.evidence.library import Library
from engine.evidence.tokens import estimate_tokens
from engine.records.base import CODE
from engine.records.inputs import Inputs
from engine.records.objection import Objection
from engine.records.transcript import Element, State, strings_in

Draft = Mapping[str, Element]
Content = dict[str, Any]


@dataclass(frozen=True)
class ElementType:
    prefix: str
    owner: str
    fields: type[Drafted]
    """What its author writes."""
    parent: str | None = None
    """The type of the element that it belongs to."""
    fixed: bool = False
    """True when a patch may change such elements, but neither add nor drop one."""
    ordered: bool = False
    """True when a new one goes right after the objection's target, and not last."""


class Subject:
    """All that a step knows about the kind of job that it serves."""

    family: ClassVar[str]
    """The kind's name as a project's prompts know it. All templated documents share one."""
    prompts: ClassVar[Path]
    """The kind's own tasks and wording, by role."""
    types: ClassVar[dict[str, ElementType]] = {}
    """What patches may touch. With none, the writer can only defend or concede."""
    waves: ClassVar[tuple[tuple[str, ...], ...]] = (("writer",),)
    """Authors in the order in which they answer: later ones build on the work of earlier ones."""
    references: ClassVar[frozenset[str]] = frozenset()
    """Fields that list other things. `faults` guards them, so they may shrink."""
    takes_background: ClassVar[bool] = False
    """Whether, with no sources, the researcher may offer what it knows."""
    reopens_whole: ClassVar[bool] = False
    """Whether a child run's reviewer reads the whole draft again, and not only what changed."""

    def __init__(self, inputs: Inputs) -> None:
        self.inputs = inputs
        self._roles: dict[tuple[str, bool], Role] = {}

    @property
    def speakers(self) -> list[str]:
        if self.inputs.mode == "single":
            return ["writer"]
        return ["researcher", *(role for wave in self.waves for role in wave), "reviewer", "arbiter"]

    def role(self, name: str, *, small: bool = False) -> Role:
        if (name, small) not in self._roles:
            self._roles[name, small] = role_named(name, self.inputs.roles, self.prompts, small=small)
        return self._roles[name, small]

    def variables(self, state: State) -> dict[str, object]:
        """What the kind offers to the prompt of every task."""
        subject = self.role(SHARED).phrase("subject", kind=self.inputs.kind)
        return {"subject": subject, "family": self.family, "brief": self.inputs.brief, "one_page": False}

    def angles(self) -> list[str]:
        """What the researcher looks for, one task each."""
        return [self.role(SHARED).phrase("angle")]

    def topics(self) -> list[str]:
        """What to search the sources for, before any model has suggested queries."""
        brief = self.inputs.brief
        return [*brief.changes[-1:], brief.text, *brief.options, *brief.must, *brief.criteria]

    def targets(self, state: State) -> Draft:
        """What an objection may be aimed at, in reading order."""
        return state.elements

    def unreviewed(self, state: State) -> set[str] | None:
        """The targets that the reviewer has yet to read, where the transcript does not tell."""
        return None

    def choices(self, type_name: str, draft: Draft) -> dict[str, Narrowing]:
        """What the fields of an element of this type may refer to."""
        return {}

    def to_reply(self, element: Element) -> Content:
        """An element's content in the form in which models read and write it."""
        return element.content

    def from_reply(self, type_name: str, fields: Content, before: Element | None = None) -> Content:
        """The inverse of `to_reply`, for the fields given."""
        return fields

    def writing_out(self, draft: Draft) -> Callable[[Any], Any]:
        """Puts what code derives from the draft in place of an author's notation, in any JSON value."""
        return lambda value: value

    def written_out(self, draft: Draft) -> dict[str, Element]:
        write = self.writing_out(draft)
        return {key: each.model_copy(update={"content": write(each.content)}) for key, each in draft.items()}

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

    def entangled(self, named: set[str], draft: Draft) -> set[str]:
        """The further ids that an author may have to edit, to mend an objection to these."""
        return set()

    def settled(self, draft: Draft, before: Draft, library: Library) -> dict[str, Element]:
        """An edited draft, with whatever code derives from its elements brought up to date."""
        return dict(draft)

    def faults(self, draft: Draft) -> list[str]:
        """What is structurally wrong with a draft. A patch that adds a fault is refused."""
        return []

    def ruled_by_code(self, state: State) -> list[Objection]:
        """The checks that need no model, as objections that have no id or round yet."""
        return self.rule_hits(state.elements.values())

    def rule_hits(self, elements: Iterable[Element]) -> list[Objection]:
        from engine.checks.rules import check_text

        return [
            Objection(
                id="", round=0, check=hit.check, target=element.id, severity=hit.severity,
                problem=hit.problem, suggestion=hit.suggestion, raised_by=CODE, guess=hit.guess,
            )
            for element in elements
            if not element.flagged
            for hit in check_text(self.inputs.checklists, self._prose(element), self.inputs.brief.lang)
        ]  # fmt: skip

    def _prose(self, element: Element) -> str:
        """The text that its author can be held to: neither a label, nor a must-have in the user's words."""
        skipped = self.references | {"category"}
        # One paragraph, since a figure in one field makes a word in another precise, with a stop between.
        return "\n;\n".join(
            strings_in([value for name, value in element.content.items() if name not in skipped])
        )

    def can_mend(self, objection: Objection, draft: Draft) -> bool:
        """Whether an edit could settle an objection that has been upheld."""
        return True

    def place(self, objection: Objection) -> Objection:
        """Add what only the kind knows about a new objection, such as its file and line."""
        return objection

    def corrects(self, element: Element) -> bool:
        """Whether the element has the fields that `correctable` gives."""
        return True

    def correctable(self, state: State) -> type[Reply] | None:
        """Fields that the arbiter may set right while ruling, because code acts on them."""
        return None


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
