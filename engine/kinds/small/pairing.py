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
_CHANGE = re.compile(r"change \d+")
_CENTURY_DAYS = 36_500


@dataclass(frozen=True)
class Pair:
    need: Figure
    room: Figure
    score: float

    @property
    def margin(self) -> float:
        """How clearly the wording tells the need from the room; 0 where it does not."""
        return self.room.room - self.need.room

    @property
    def figures(self) -> tuple[Figure, Figure]:
        return self.need, self.room


class Reading:
    """The statements on a question, and how closely they bear on it and on each other."""

    def __init__(self, question: str, options: Sequence[str], statements: Sequence[Statement]) -> None:
        self.options, self.statements = list(options), list(statements)
        self._asked = stems(" ".join([question, *options]))
        self._hints: dict[str, frozenset[str]] = {}
        self._uses = Counter(term for statement in statements for term in statement.terms)
        figures = figures_of(statements)
        changed = [figure for figure in figures if _CHANGE.fullmatch(figure.statement.source)]
        self.figures = [old for old in figures if not any(self._replaces(new, old) for new in changed)]
        # "Accept" does not name a thing, so a sentence with "acceptable" is not about it.
        own = {option: stems("" if cues.BARE_VERDICT.fullmatch(option) else option) for option in options}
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

    def _replaces(self, new: Figure, old: Figure) -> bool:
        """Whether a figure that `revise` was given takes the place of an earlier one for the same thing."""
        later = int(new.statement.fact[1:]) > int(old.statement.fact[1:])
        alike = new.dimension == old.dimension and new.room * old.room > 0
        return later and alike and self.link(new.statement, old.statement, stems(new.text)) >= 1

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
        """The affinity, with more for a proper name and a little for the question's words for the option."""
        hinted = sum(_shared(self._hints.get(option, frozenset()), statement) for statement in statements)
        names = stems(" ".join(re.findall(r"(?<= )[A-Z][a-z]+", option))) & self._marks[option]
        named = any(names & statement.terms for statement in statements)
        return self.affinity(option, statements) + named + min(0.5, hinted / 4)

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
        link = (
            1 if need.statement is room.statement else min(3, self.link(need.statement, room.statement, unit))
        )
        score = min(6, room.room - need.room) / 2 + link - 2 * far_apart(need, room)
        for figure in (need, room):
            # A limit that touches neither the question nor the other figure is some other matter's.
            stray = figure.room == STATED_BOUND and link < 1 and not self.is_asked_about(figure.statement)
            score += 0.75 * self.relevance(figure.statement) - 1.5 * stray
            score += 0.5 * bool(figure.column and self.owner(figure.statement))
            score -= 2.5 * bool(cues.OPINION.search(figure.statement.text))
        if not is_stated(need, room):
            score -= 1.5 * (need.room > 0 or room.room < 0) + (room.room <= 0 and need.room > -3)
            # Any two sums or counts look comparable.
            score -= need.dimension.startswith(("money", "count"))
        return Pair(need, room, score)

    def _may_meet(self, need: Figure, room: Figure) -> bool:
        stated = is_stated(need, room)
        if need.dimension != room.dimension or need.room > room.room or (need.also and room.also):
            return False
        if need.text == room.text and not (need.column or room.column) and need.room >= 0:
            # Two sentences that give the same limit.
            return False
        if need.statement.source == room.statement.source and need.column and room.column:
            return stated and need.statement is room.statement and need.column != room.column
        if need.dimension == "count" and not self._count_alike(need, room, stated):
            return False
        if need.dimension in ("date", "clock"):
            # A date without a year cannot meet one that has it, and a source's own date is no event.
            unlike = need.dimension == "date" and abs(need.value - room.value) > _CENTURY_DAYS
            ends_of_a_span = need.dimension == "clock" and need.statement.fact == room.statement.fact
            if unlike or ends_of_a_span or need.statement.is_title or room.statement.is_title:
                return False
        # Two options' own figures are rivals, not a need and its limit.
        return stated or len({self.owner(need.statement), self.owner(room.statement)} - {None}) < 2

    def _count_alike(self, need: Figure, room: Figure, stated: bool) -> bool:
        first, second = stems(need.text), stems(room.text)
        if first and second:
            return bool(first & second) or all(cues.HEADCOUNT.search(f.text) for f in (need, room))
        return stated and self.link(need.statement, room.statement) >= 1

    def lone_limit(self) -> Statement | None:
        """A limit on the question's subject for which the sources give nothing to compare."""
        kinds = Counter(figure.dimension for figure in self.figures)
        lone = [
            figure.statement
            for figure in self.figures
            if kinds[figure.dimension] == 1
            and not figure.dimension.startswith(("count", "money"))
            and (figure.room >= 2 or figure.room == -STATED_BOUND)
            and self.relevance(figure.statement) >= 1
        ]
        return max(lone, key=self.relevance, default=None)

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


def is_stated(need: Figure, room: Figure) -> bool:
    """Whether one of the two is called a limit or a minimum in so many words."""
    return STATED_BOUND in (room.room, -need.room)


def far_apart(first: Figure, second: Figure) -> bool:
    return max(first.value, second.value) > min(first.value, second.value) * _FAR_APART


def _shared(terms: frozenset[str], statement: Statement) -> float:
    return len(terms & statement.terms) + len(terms & statement.topic_terms) / 2
