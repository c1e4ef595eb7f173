"""Proposes which figures and statements belong together, and to which option. No model is asked here."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import permutations

from engine.kinds.small import cues
from engine.kinds.small.figures import STATED_BOUND, Figure, figures_of
from engine.kinds.small.statements import Statement, stems
from engine.records.evidence import BRIEF_SOURCE

PLAUSIBLE = 3.0
"""The score from which two figures are taken to be about the same thing."""
_CONCEIVABLE = 1.0
_FAR_APART = 60


@dataclass(frozen=True)
class Pair:
    need: Figure
    room: Figure
    score: float

    @property
    def figures(self) -> tuple[Figure, Figure]:
        return self.need, self.room


class Reading:
    """The statements on a question, and how closely they bear on it and on each other."""

    def __init__(self, question: str, options: Sequence[str], statements: Sequence[Statement]) -> None:
        self.options, self.statements = list(options), list(statements)
        self.figures = figures_of(statements)
        self._asked = stems(" ".join([question, *options]))
        self._hints: dict[str, frozenset[str]] = {}
        self._uses = Counter(term for statement in statements for term in statement.terms)
        own = {option: stems(option) for option in options}
        # "Move to the new site, or stay?" says more of each option than "Move" and "Stay" do.
        for half in halves if len(halves := re.split(r",? or ", question)) == len(options) else []:
            words = stems(half)
            matches = sorted(options, key=lambda option: -len(stems(option) & words))
            if len(stems(matches[0]) & words) > len(stems(matches[1]) & words):
                self._hints[matches[0]] = words.difference(*own.values())
        self._marks = {
            option: terms.difference(*(own[other] for other in own if other != option))
            for option, terms in own.items()
        }

    def relevance(self, statement: Statement) -> float:
        """How much a statement shares with the question, directly or, for a row, through a mention of it."""
        named = bool(self.mentions(statement)) and not self.owner(statement)
        return min(2.0, _shared(self._asked, statement)) + 1.5 * named

    def is_asked_about(self, statement: Statement) -> bool:
        return bool(statement.terms & self._asked)

    def mentions(self, row: Statement) -> list[Statement]:
        """The sentences on the question that name this row."""
        name = stems(row.cells[0][1]) if row.cells else None
        return [
            s for s in self.statements if name and not s.cells and name <= s.terms and self.is_asked_about(s)
        ]

    def link(self, first: Statement, second: Statement, ignored: frozenset[str] = frozenset()) -> float:
        """How much two statements share. A word that is all over the sources says little."""
        topics = first.topic_terms & second.terms | first.terms & second.topic_terms
        weights = {**dict.fromkeys(topics, 0.5), **dict.fromkeys(first.terms & second.terms, 1.0)}
        return sum(w * min(1, 3 / self._uses[term]) for term, w in weights.items() if term not in ignored)

    def affinity(self, option: str, statements: Iterable[Statement]) -> float:
        """How much the statements use the words that set this option apart."""
        return sum(_shared(self._marks[option], statement) for statement in statements)

    def leaning(self, option: str, statements: Sequence[Statement]) -> float:
        """The affinity, helped by the question's words for the option. They count less: its subject is among them."""
        hinted = sum(_shared(self._hints.get(option, frozenset()), statement) for statement in statements)
        return self.affinity(option, statements) + min(0.5, hinted / 4)

    def triggered(self, option: str, figure: Figure) -> int:
        return len(self._marks[option] & stems(figure.trigger))

    def owner(self, statement: Statement) -> str | None:
        """The option that a statement names more than any other."""
        ranked = [(0.0, ""), (0.0, ""), *sorted((self.affinity(o, [statement]), o) for o in self.options)]
        (second, _), (best, option) = ranked[-2:]
        return option if best >= 1 and best > second else None

    def pairs(self, least: float = _CONCEIVABLE) -> list[Pair]:
        """Every conceivable need and room, the likeliest first; among equals, the greatest need."""
        found = [
            self.pair(need, room)
            for need, room in permutations(self.figures, 2)
            if self._may_meet(need, room)
        ]
        return sorted((p for p in found if p.score >= least), key=lambda p: (-p.score, -p.need.value))

    def pair(self, need: Figure, room: Figure) -> Pair:
        unit = frozenset() if need.dimension.startswith("count") else stems(f"{need.text} {room.text}")
        score = min(6, room.room - need.room) / 2
        score += (
            1 if need.statement is room.statement else min(3, self.link(need.statement, room.statement, unit))
        )
        for figure in (need, room):
            score += self.relevance(figure.statement) * 0.75
            score -= 1.5 * bool(cues.OPINION.search(figure.statement.text))
            score += bool(figure.column and self.owner(figure.statement)) / 2
        score -= 2 * far_apart(need, room) + 1.5 * (need.room > 0 or room.room < 0)
        # Any two sums or counts look comparable, so they need a stated bound or a shared word more than others.
        loose = need.dimension.startswith(("money", "count")) and STATED_BOUND not in (room.room, -need.room)
        return Pair(need, room, score - loose)

    def _may_meet(self, need: Figure, room: Figure) -> bool:
        if need.dimension != room.dimension or (need.column and need.column == room.column):
            return False
        if need.also and room.also:
            return False
        # Where the wording does not tell them apart, the figure that is nearer the question is the need.
        if (need.room, -self.relevance(need.statement)) > (room.room, -self.relevance(room.statement)):
            return False
        # A date without a year cannot be set against one that has it.
        if need.dimension == "date" and abs(need.value - room.value) > 36_500:
            return False
        owners = {self.owner(need.statement), self.owner(room.statement)} - {None}
        return len(owners) < 2 or STATED_BOUND in (room.room, -need.room)

    def bearing_on(self, rule: Statement, candidates: Iterable[Statement]) -> list[tuple[float, Statement]]:
        """The statements that may show whether a rule is met, the likeliest first."""
        scored = [
            (link + self.relevance(s) / 2 - 2 * bool(cues.OPINION.search(s.text)), s)
            for s in candidates
            if s.fact != rule.fact
            and not s.is_title
            and s.source != BRIEF_SOURCE
            and (link := self.link(rule, s))
        ]
        return sorted((entry for entry in scored if entry[0] >= 1), key=lambda entry: -entry[0])

    def gaps(self) -> list[Statement]:
        """Where the sources say that something is not known, the most relevant first."""
        return sorted(
            (s for s in self.statements if cues.GAP.search(s.text)), key=lambda s: -self.relevance(s)
        )

    def prices(self) -> dict[str, Figure]:
        """Each option's price, if every option has one on the same scale."""
        for dimension in ("money/time", "money"):
            priced = [f for f in self.figures if f.dimension == dimension and f.room <= 0]
            found = {owner: f for f in reversed(priced) if (owner := self.owner(f.statement))}
            if len(found) == len(self.options):
                return found
        return {}


def far_apart(first: Figure, second: Figure) -> bool:
    return max(first.value, second.value) > min(first.value, second.value) * _FAR_APART


def _shared(terms: frozenset[str], statement: Statement) -> float:
    return len(terms & statement.terms) + len(terms & statement.topic_terms) / 2
