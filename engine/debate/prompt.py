"""The shared part of a prompt: fenced data, fitted to the speaker's context, stable parts first."""

import re
from collections.abc import Callable, Collection, Iterable, Sequence
from typing import Self, TypeVar

from engine.debate.roles import Role
from engine.debate.subject import Subject, criterion_labels, must_labels
from engine.evidence.library import Library
from engine.evidence.tokens import estimate_tokens
from engine.records.base import PERSON, SEVERITIES
from engine.records.entries import Missing
from engine.records.evidence import BRIEF_SOURCE, Fact
from engine.records.objection import Objection
from engine.records.transcript import Element, State

Item = TypeVar("Item")

BRIEF_SHARE = 0.1
FACTS_SHARE = 0.18
DRAFT_SHARE = 0.3
_FENCE = re.compile(r"<(?=\s*/?\s*data\b)", re.IGNORECASE)


def fenced(name: str, text: str) -> str:
    return f'<data name="{name}">\n{_FENCE.sub("&lt;", text)}\n</data>'


def fitting(items: Iterable[Item], budget_tokens: int, show: Callable[[Item], str]) -> list[Item]:
    """The items that fit, taken in the order given."""
    kept = []
    for item in items:
        if (cost := estimate_tokens(show(item))) <= budget_tokens:
            budget_tokens -= cost
            kept.append(item)
    return kept


def windows(items: Iterable[Item], budget_tokens: int, show: Callable[[Item], str]) -> list[list[Item]]:
    """All the items, in runs that each fit."""
    runs: list[list[Item]] = []
    room = 0
    for item in items:
        cost = estimate_tokens(show(item))
        if cost > room:
            runs.append([])
            room = budget_tokens
        runs[-1].append(item)
        room -= cost
    return runs


def show_fact(fact: Fact) -> str:
    return f"[{fact.id}] {f'({fact.context}) ' if fact.context else ''}{fact.quote}"


def show_facts(facts: Iterable[Fact]) -> str:
    lines, origin = [], None
    for fact in facts:
        if (fact.source, fact.context) != origin:
            origin = fact.source, fact.context
            lines.append(f"From {fact.source}{f' ({fact.context})' if fact.context else ''}:")
        lines.append(f"[{fact.id}] {fact.quote}")
    return "\n".join(lines)


def brief_shown(library: Library, state: State, context_tokens: int) -> list[Fact]:
    """The brief, in its own room and what the facts leave. Of a longer one, its start and its end."""
    passages = library.passages(BRIEF_SOURCE)
    used = sum(estimate_tokens(show_fact(f)) for f in state.facts.values() if f.source != BRIEF_SOURCE)
    budget = int(context_tokens * BRIEF_SHARE + max(0, context_tokens * FACTS_SHARE - used))
    ends_first = sorted(range(len(passages)), key=lambda index: min(index, len(passages) - 1 - index))
    return [
        passages[index] for index in sorted(fitting(ends_first, budget, lambda i: show_fact(passages[i])))
    ]


class PromptContext:
    """Starts with the brief and the facts on record, and remembers which facts may be cited.

    Blocks are named by their key in the role's `phrases`.
    """

    def __init__(
        self, subject: Subject, library: Library, state: State, role: Role, context_tokens: int
    ) -> None:
        self._subject, self._library, self._state, self._role = subject, library, state, role
        self._context_tokens = context_tokens
        self._blocks: list[str] = []
        self.citable: list[str] = []
        self._add_brief()
        if subject.inputs.mode == "single":
            # With no researcher, the one agent reads the sources itself.
            self.off_record(subject.topics(), self._budget(0.3), "sources")
        # The latest facts come first when room is short: they are the ones under dispute.
        on_record = [fact for fact in reversed(state.facts.values()) if fact.id not in self.citable]
        self.passages("facts", fitting(on_record, self._budget(FACTS_SHARE), show_fact)[::-1])

    def __str__(self) -> str:
        return "\n".join(self._blocks)

    def add(self, name: str, text: str) -> Self:
        if text:
            self._blocks.append(fenced(self._role.phrase(name), text))
        return self

    def passages(self, name: str, facts: Sequence[Fact]) -> Self:
        self.citable += [fact.id for fact in facts]
        return self.add(name, show_facts(facts))

    def off_record(self, queries: Sequence[str], budget_tokens: int, name: str = "off_record") -> Self:
        """Passages that the researcher left out. Citing one puts it on the record."""
        found = self._library.select(queries, budget_tokens)
        return self.passages(name, [f for f in found if f.id not in self.citable])

    def gaps(self) -> Self:
        return self.add("missing", "\n".join((self._state.latest(Missing) or Missing()).missing))

    def elements(self, elements: Iterable[Element]) -> Self:
        return self.add("draft", self._subject.show(elements))

    def overview(self) -> Self:
        """Every element of the draft, abridged if need be."""
        draft = list(self._subject.targets(self._state).values())
        return self.elements(self._subject.overview(draft, self._budget(0.4)))

    def draft(self, focus: Collection[str] = ()) -> Self:
        """The whole draft if it fits; else the focus, and then what stands nearest to it."""
        show, draft = self._subject.show, list(self._subject.targets(self._state).values())
        centres = [index for index, element in enumerate(draft) if element.id in focus] or [0]
        nearest = sorted(range(len(draft)), key=lambda index: min(abs(index - centre) for centre in centres))
        kept = set(fitting(nearest, self._budget(DRAFT_SHARE), lambda index: show([draft[index]])))
        shown = [element for index, element in enumerate(draft) if index in kept or element.id in focus]
        return self.add("draft" if len(shown) == len(draft) else "draft_part", show(shown))

    def objections(self, objections: Iterable[Objection], name: str = "objections") -> Self:
        return self.add(name, "\n".join(map(self._show_objection, objections)))

    def history(self, objections: Sequence[Objection], name: str, share: float = 0.08) -> Self:
        """Objections as background. When room is short, the gravest standing ones, whatever the order."""

        def weight(objection: Objection) -> tuple[bool, int, int]:
            settled = objection.outcome in ("fixed", "withdrawn", "overruled")
            return settled, SEVERITIES.index(objection.severity), -int(objection.id[1:])

        kept = fitting(sorted(objections, key=weight), self._budget(share), self._show_objection)
        return self.objections([objection for objection in objections if objection in kept], name)

    def _budget(self, share: float) -> int:
        return int(self._context_tokens * share)

    def _show_objection(self, objection: Objection) -> str:
        return self._role.phrase("objection", objection=objection, by_person=objection.raised_by == PERSON)

    def _add_brief(self) -> None:
        brief = self._subject.inputs.brief
        opening = brief_shown(self._library, self._state, self._context_tokens)
        self.citable += [fact.id for fact in opening]
        labels = {"musts": must_labels(brief.must), "criteria": criterion_labels(brief.criteria)}
        terms = self._role.phrase("terms", brief=brief, **labels)
        self.add("brief", "\n".join(filter(None, [*map(show_fact, opening), terms])))


def concerning(objections: Iterable[Objection]) -> set[str]:
    """The ids of everything that these objections name or have had changed."""
    return {
        element_id
        for objection in objections
        for element_id in (
            objection.target,
            *objection.related,
            *(patch.element for move in objection.thread for patch in move.patches),
        )
    }
