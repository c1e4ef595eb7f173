"""The shared part of a prompt: fenced data, fitted to the speaker's context, stable parts first."""

import re
from collections.abc import Callable, Collection, Iterable, Sequence
from typing import Self, TypeVar

from engine.debate.desk import Desk
from engine.debate.kind import criterion_labels, must_labels
from engine.debate.schema import Schema, many, one_of
from engine.evidence.tokens import estimate_tokens
from engine.records.base import PERSON, SEVERITIES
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


def show_objection(objection: Objection) -> str:
    author = ", a person's and binding in its aim" if objection.raised_by == PERSON else ""
    aimed_at = ", ".join([objection.target, *objection.related])
    lines = [
        f"[{objection.id}] {objection.severity}{author}, {objection.check}, on {aimed_at}: "
        f"{objection.problem} Fix: {objection.suggestion} {' '.join(objection.facts)}".strip()
    ]
    for move in objection.thread:
        changed = f" (changed {', '.join(patch.element for patch in move.patches)})" if move.patches else ""
        ending = f" {move.outcome}" if move.outcome else ""
        lines.append(
            f"  {move.by} {move.action}{ending}{changed}: {move.text} {' '.join(move.facts)}".rstrip()
        )
    return "\n".join(lines)


def room_for_facts(desk: Desk) -> int:
    """The tokens of facts that every speaker can be shown."""
    return min(desk.budget(role, FACTS_SHARE) for role in desk.kind.speakers)


def brief_shown(desk: Desk, state: State, role: str) -> list[Fact]:
    """The brief, in its own room and what the facts leave. Of a longer one, its start and its end."""
    passages = desk.library.passages(BRIEF_SOURCE)
    used = sum(estimate_tokens(show_fact(f)) for f in state.facts.values() if f.source != BRIEF_SOURCE)
    budget = desk.budget(role, BRIEF_SHARE) + max(0, desk.budget(role, FACTS_SHARE) - used)
    ends_first = sorted(range(len(passages)), key=lambda index: min(index, len(passages) - 1 - index))
    return [
        passages[index] for index in sorted(fitting(ends_first, budget, lambda i: show_fact(passages[i])))
    ]


class Material:
    """Starts with the brief and the facts on record, and remembers which facts may be cited."""

    def __init__(self, desk: Desk, state: State, role: str) -> None:
        self._desk, self._state, self._role = desk, state, role
        self._blocks: list[str] = []
        self.citable: list[str] = []
        self._add_brief()
        if desk.inputs.mode == "single":
            # With no researcher, the one agent reads the sources itself.
            self.off_record(desk.kind.topics(), desk.budget(role, 0.3), "sources")
        # The latest facts come first when room is short: they are the ones under dispute.
        on_record = [fact for fact in reversed(state.facts.values()) if fact.id not in self.citable]
        kept = fitting(on_record, desk.budget(role, FACTS_SHARE), show_fact)
        self.passages("facts on record", kept[::-1])

    def __str__(self) -> str:
        return "\n".join(self._blocks)

    def add(self, name: str, text: str) -> Self:
        if text:
            self._blocks.append(fenced(name, text))
        return self

    def passages(self, name: str, facts: Sequence[Fact]) -> Self:
        self.citable += [fact.id for fact in facts]
        return self.add(name, show_facts(facts))

    def off_record(
        self, queries: Sequence[str], budget_tokens: int, name: str = "passages not on record"
    ) -> Self:
        """Passages that the researcher left out. Citing one puts it on the record."""
        found = self._desk.library.select(queries, budget_tokens)
        return self.passages(name, [f for f in found if f.id not in self.citable])

    def gaps(self) -> Self:
        return self.add("not found by the researcher", "\n".join(self._state.notes.get("missing", [])))

    def elements(self, elements: Iterable[Element]) -> Self:
        return self.add("draft", self._desk.kind.show(elements))

    def overview(self) -> Self:
        """Every element of the draft, abridged if need be."""
        draft = list(self._desk.kind.targets(self._state).values())
        return self.elements(self._desk.kind.overview(draft, self._desk.budget(self._role, 0.4)))

    def draft(self, focus: Collection[str] = ()) -> Self:
        """The whole draft if it fits; else the focus, and then what stands nearest to it."""
        kind = self._desk.kind
        draft = list(kind.targets(self._state).values())
        centres = [index for index, element in enumerate(draft) if element.id in focus] or [0]
        nearest = sorted(range(len(draft)), key=lambda index: min(abs(index - centre) for centre in centres))
        budget = self._desk.budget(self._role, DRAFT_SHARE)
        kept = set(fitting(nearest, budget, lambda index: kind.show([draft[index]])))
        shown = [element for index, element in enumerate(draft) if index in kept or element.id in focus]
        return self.add("draft" if len(shown) == len(draft) else "part of the draft", kind.show(shown))

    def objections(self, objections: Iterable[Objection], name: str = "objections") -> Self:
        return self.add(name, "\n".join(map(show_objection, objections)))

    def history(self, objections: Sequence[Objection], name: str, share: float = 0.08) -> Self:
        """Objections as background. When room is short, the gravest standing ones, whatever the order."""

        def weight(objection: Objection) -> tuple[bool, int, int]:
            settled = objection.outcome in ("fixed", "withdrawn", "overruled")
            return settled, SEVERITIES.index(objection.severity), -int(objection.id[1:])

        kept = fitting(sorted(objections, key=weight), self._desk.budget(self._role, share), show_objection)
        return self.objections([objection for objection in objections if objection in kept], name)

    def citing(self) -> dict[str, Schema]:
        """The `facts` field of a reply, or no field where there is nothing to cite."""
        return {"facts": many(one_of(self.citable, "fact id"))} if self.citable else {}

    def _add_brief(self) -> None:
        brief, opening = self._desk.inputs.brief, brief_shown(self._desk, self._state, self._role)
        self.citable += [fact.id for fact in opening]
        lines = [show_fact(fact) for fact in opening]
        lines += [f"Name: {brief.name}"] if brief.name else []
        lines += [f"Must-have {label}: {must}" for label, must in must_labels(brief.must).items()]
        lines += [
            f"Criterion {label}, weight {brief.criteria[name]:g}: {name}"
            for label, name in criterion_labels(brief.criteria).items()
        ]
        lines += [f"Already decided, and binding: {constraint}" for constraint in brief.constraints]
        lines += [f"Later change, which overrides whatever conflicts with it: {c}" for c in brief.changes]
        self.add("brief", "\n".join(lines))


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
