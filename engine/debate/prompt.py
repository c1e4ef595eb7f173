"""The shared part of a prompt: fenced data, fitted to the speaker's context, stable parts first."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Sequence
from functools import cached_property
from itertools import pairwise
from typing import Any, Self, TypeVar

from engine.debate.allowance import FACTS_SHARE, ReadingAllowance
from engine.debate.roles import Role
from engine.debate.subject import Subject, criterion_labels, must_labels
from engine.evidence.library import Library
from engine.evidence.tokens import estimate_tokens
from engine.records.base import PERSON, SEVERITIES
from engine.records.entries import Missing
from engine.records.evidence import BRIEF_SOURCE, Fact
from engine.records.objection import Objection
from engine.records.precedent import Recalled
from engine.records.transcript import Element, State

Item = TypeVar("Item")

BRIEF_SHARE = 0.1
DRAFT_SHARE = 0.3
_MOST_BESIDE_TOKENS = 6000
_FENCE = re.compile(r"<(?=\s*/?\s*data\b)", re.IGNORECASE)


def fenced(name: str, text: str) -> str:
    return f'<data name="{name}">\n{_FENCE.sub("&lt;", text)}\n</data>'


def fenced_in_turn(blocks: Iterable[tuple[str, str]]) -> str:
    """Texts under their names. A name that comes again is numbered."""
    seen, parts = Counter[str](), []
    for name, text in blocks:
        seen[name] += 1
        parts.append(fenced(f"{name} ({seen[name]})" if seen[name] > 1 else name, text))
    return "\n".join(parts)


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
    return f"{about.lstrip()} {_quoted(fact)}" if (about := _about(fact)) else _quoted(fact)


def show_facts(facts: Iterable[Fact]) -> str:
    return "\n".join(map(show_after, pairwise([None, *facts])))


def show_after(pair: tuple[Fact | None, Fact | None]) -> str:
    """A fact in a list, where its origin is given only if the one before it has another."""
    before, fact = pair
    assert fact
    same = before and (before.source, _about(before)) == (fact.source, _about(fact))
    return _quoted(fact) if same else f"From {fact.source}{_about(fact)}:\n{_quoted(fact)}"


def _about(fact: Fact) -> str:
    told = f"{fact.context} {fact.quote}"
    said = ", ".join(part for part in (fact.speaker, fact.date) if part and part not in told)
    about = " > ".join(filter(None, [said, fact.context]))
    return f" ({about})" if about else ""


def _quoted(fact: Fact) -> str:
    """Indented text starts on a line of its own, so that its lines stay aligned."""
    indented = fact.quote[:1].isspace() or "\n " in fact.quote or "\n\t" in fact.quote
    return f"[{fact.id}]" + ("\n" if indented else " ") + fact.quote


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
    """Starts with the sources if they fit, the brief and the facts on record. Remembers what may be cited.

    Blocks are named by their key in the role's `phrases`. One whose name is empty there is left out.
    """

    def __init__(
        self,
        subject: Subject,
        library: Library,
        state: State,
        role: Role,
        reading: ReadingAllowance,
        speaker: str,
    ) -> None:
        self._speaker = speaker
        self._subject, self._library, self._state, self._role = subject, library, state, role
        self._reading, self._context_tokens = reading, reading.context_tokens
        self._blocks: list[tuple[str, str]] = []
        self.citable: list[str] = []
        """Lookups add to this very list, so a form that was given it offers what they find."""
        alone = subject.inputs.mode == "single"
        # With no researcher, the one agent reads the sources itself.
        self.is_whole = library.whole_tokens <= (reading.at_once if alone else reading.whole)
        self._add_evidence()
        self._evidence_blocks = len(self._blocks)

    def __str__(self) -> str:
        return fenced_in_turn(self._blocks)

    def shrink_to(self, tokens: int) -> None:
        """Where a long draft leaves no room for the whole sources, show what is on record in their place."""
        can_shrink = self.is_whole and self._library.whole_tokens > self._reading.record
        if can_shrink and estimate_tokens(str(self)) > tokens:
            rest, self._blocks = self._blocks[self._evidence_blocks :], []
            self.is_whole = False
            self.citable.clear()
            self._add_evidence()
            self._blocks += rest

    def _add_evidence(self) -> None:
        library, reading, inputs = self._library, self._reading, self._subject.inputs
        new = [fact for name in inputs.new_sources for fact in library.passages(name)]
        if self.is_whole:
            apart = {BRIEF_SOURCE, *inputs.new_sources}
            self.passages("sources", [fact for fact in library.passages() if fact.source not in apart])
        if self.is_whole or estimate_tokens(show_facts(new)) <= reading.record:
            self.passages("new_sources", new)
        elif new:
            self.add("new_sources", "\n".join(inputs.new_sources))
        self._add_brief()
        if inputs.mode == "single" and not self.is_whole:
            room = min(self._budget(0.3), reading.searched)
            self.passages("sources", library.select(self._subject.topics(), room))
        shown, facts = set(self.citable), list(self._state.facts.values())
        self.add("picked", ", ".join(f.id for f in facts if f.id in shown and f.source != BRIEF_SOURCE))
        # The latest facts come first when room is short: they are the ones under dispute.
        on_record = fitting([f for f in reversed(facts) if f.id not in shown], reading.record, show_fact)
        self.passages("facts", on_record[::-1])
        self.add("binding_records", "\n".join((self._state.latest(Recalled) or Recalled()).recalled))
        if not self.is_whole:
            room = min(self._budget(0.05), reading.record, _MOST_BESIDE_TOKENS)
            self.passages("off_record", library.beside(on_record[::-1], room, without=self.citable))

    def add(self, name: str, text: str) -> Self:
        if text and (label := self._role.phrase(name)):
            self._blocks.append((label, text))
        return self

    def passages(self, name: str, facts: Sequence[Fact]) -> Self:
        """Those that the prompt does not show yet."""
        shown = set(self.citable)
        facts = [fact for fact in facts if fact.id not in shown]
        self.citable += [fact.id for fact in facts]
        return self.add(name, show_facts(facts))

    def off_record(self, queries: Sequence[str], budget_tokens: int) -> Self:
        """Passages that the researcher left out. Citing one puts it on the record."""
        if self.is_whole:
            return self
        found = self._library.select(queries, min(budget_tokens, self._reading.record))
        return self.passages("off_record", found)

    def gaps(self) -> Self:
        return self.add("missing", "\n".join((self._state.latest(Missing) or Missing()).missing))

    def elements(self, elements: Iterable[Element]) -> Self:
        return self.add("draft", self._show(elements))

    def overview(self) -> Self:
        """Every element of the draft, abridged if need be."""
        draft = list(self._subject.targets(self._state).values())
        return self.elements(self._subject.overview(draft, self._budget(0.4)))

    def draft(self, focus: Collection[str] = ()) -> Self:
        """The whole draft if it fits; else the focus, and then what stands nearest to it."""
        show, draft = self._show, list(self._subject.targets(self._state).values())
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

    @cached_property
    def _written_out(self) -> Callable[[Any], Any]:
        """An author sees its own notation, so that its edits keep it."""
        is_author = any(self._speaker in wave for wave in self._subject.waves)
        return (lambda value: value) if is_author else self._subject.writing_out(self._state.elements)

    def _show(self, elements: Iterable[Element]) -> str:
        elements = [each.model_copy(update={"content": self._written_out(each.content)}) for each in elements]
        if "element" not in self._role.phrases:
            return self._subject.show(elements)
        return "\n".join(self._role.phrase("element", element=element) for element in elements)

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
