"""One order from four: passages and their sections, each by words and by meaning.

Evidence comes in runs, such as a rule and the list under it, of which few lines match a query. So a
section lends its rank to all its passages. `tests/benchmarks/retrieval.py` measures the numbers below.
"""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from engine.evidence.meaning import CANDIDATES, MOST_PASSAGES, Meaning
from engine.evidence.ranking import Ranking, best_first
from engine.evidence.terms import phrases_of, terms_of

_DAMPING = 60
_SECTION_DAMPING = 10
_SECTION_WEIGHT = 2
_SECTIONS = 50
_SHORT_FILE_PASSAGES = 20
_LINKS = 4
_NAME_HOLDERS = 25
_NAME = re.compile(r"\D{3,}")


@dataclass(frozen=True)
class Fusion:
    """Works on passage numbers: `sections` holds the first of each, and `size` counts them all."""

    words: Ranking
    sections: Sequence[int]
    size: int
    gist: Callable[[int], str | None]

    def orders(self, queries: Sequence[str], meaning: Meaning | None) -> tuple[list[int], list[int]]:
        """Best first: single passages, by their words after each query's best hits; and the fused order."""
        queries = list(dict.fromkeys(queries))
        best, by_words = self.words.order(queries)
        scores: dict[int, float] = defaultdict(float)
        # A section that touches on several queries may be the best for none of them.
        asked = dict.fromkeys([*queries, " ".join(queries)])
        sections = [self.words.groups([*terms_of(q), *phrases_of(q)], self._section_of) for q in asked]
        self._add(scores, [by_words], sections)
        if len(queries) > 1:
            self._add(scores, [], self._linked(best))
        if meaning and meaning.can_read(queries):
            pool = range(self.size) if self.size <= MOST_PASSAGES else best_first(scores)[:CANDIDATES]
            texts = {number: text for number in pool if (text := self.gist(number))}
            numbers, groups = list(texts), [self._section_of(number) for number in texts]
            places = {section: at for at, section in enumerate(dict.fromkeys(groups))}
            near, near_groups = meaning.rank(
                queries, list(texts.values()), [places[group] for group in groups], self.size
            )
            if near:
                # Where meaning has no say, words have both.
                scores.update({n: 2 * scores[n] for n in pool if n in scores and n not in texts})
            named = list(places)
            self._add(
                scores,
                [[numbers[at] for at in ranked[:CANDIDATES]] for ranked in near],
                [[named[at] for at in ranked] for ranked in near_groups],
            )
            best += [numbers[ranked[0]] for ranked in near]
        return [*best, *by_words], best_first(scores)

    def _linked(self, hits: Iterable[int]) -> list[list[int]]:
        """For each short file with a best hit, other sections that share its rare words, such as names."""
        linked = []
        for file in dict.fromkeys(map(self.words.file_of, hits)):
            if len(file) <= _SHORT_FILE_PASSAGES:
                # Figures and scraps of words match by chance.
                names = list(filter(_NAME.fullmatch, self.words.rare_terms(file, (), _NAME_HOLDERS)))
                ranked = self.words.groups(names, self._section_of)
                linked.append([each for each in ranked if self.sections[each] not in file][:_LINKS])
        return linked

    def _add(self, scores: dict[int, float], passages: list[list[int]], sections: list[list[int]]) -> None:
        for number, share in _shares(passages, _DAMPING).items():
            scores[number] += share
        for section, share in _shares((ranked[:_SECTIONS] for ranked in sections), _SECTION_DAMPING).items():
            end = self.sections[section + 1] if section + 1 < len(self.sections) else self.size
            for number in range(self.sections[section], end):
                scores[number] += _SECTION_WEIGHT * share

    def _section_of(self, number: int) -> int:
        return bisect_right(self.sections, number) - 1


def _shares(rankings: Iterable[list[int]], damping: int) -> dict[int, float]:
    """Reciprocal ranks, up to 1. Each item counts for the query that ranks it highest."""
    shares: dict[int, float] = {}
    for ranked in rankings:
        for rank, item in enumerate(ranked):
            shares[item] = max(shares.get(item, 0), damping / (damping + rank))
    return shares
