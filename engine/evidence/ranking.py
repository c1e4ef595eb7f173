"""Order passages by how likely they are to bear on a question.

The line that settles a question often shares no word with it. So a hit lends its score to the passages
around it, and the rare words of the best passages are searched for in turn. `tests/benchmarks/buried.py`
measures the effect of the numbers below.
"""

import math
import re
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from itertools import zip_longest

from engine.evidence.index import Index
from engine.evidence.terms import phrases_of, terms_of

_Scores = dict[int, float]

_MAX_TERMS = 200
_HITS = 100
"""For each term, and for each query as a whole."""
_GROUP_HITS = 400
_REPEAT_SHARE = 0.3
_QUERY_FLOOR = 0.5
_REACH_TOKENS = 400
"""How far a hit lends its score. A file no longer than this counts as one neighbourhood."""
_NEIGHBOUR_SHARE = 0.8
_HALVING_TOKENS = 170
_SEEDS = 7
_RARE_HOLDERS = 6
_HOP_SHARE = 0.6
_FIGURE_BONUS = 1.3
_CROWDING_TOKENS = 200
_FIGURE = re.compile(r"\d")


class Ranking:
    """Works on passage numbers: `files` holds each source's, and `costs` each passage's tokens."""

    def __init__(
        self, index: Index, files: Sequence[range], costs: Sequence[int], quote: Callable[[int], str]
    ) -> None:
        self._index = index
        self._files = files
        self._stops = [file.stop for file in files]
        self._costs = costs
        self._quote = quote
        self._surroundings: dict[int, _Scores] = {}

    def order(self, queries: Sequence[str]) -> tuple[list[int], list[int]]:
        """Each query's best hit; and the passages that anything points to, best first."""
        by_query = [[*terms_of(query), *phrases_of(query)][:_MAX_TERMS] for query in dict.fromkeys(queries)]
        in_turn = (term for terms in zip_longest(*by_query) for term in terms if term)
        asked = list(dict.fromkeys(in_turn))[:_MAX_TERMS]
        scores = self._score(asked)
        seeds = self._ordered(scores)[:_SEEDS]
        # A seed matches its own words, which proves nothing: it only keeps its lead over what they find.
        hop = self._score(self.rare_terms(seeds, asked), ignoring=seeds) | {n: scores[n] for n in seeds}
        for number, score in hop.items():
            scores[number] = scores.get(number, 0) + _HOP_SHARE * score
        # Each query gets its best hit, and keeps the next in play, whatever the other queries find.
        hits = [list(self._index.search(terms, _HITS)) for terms in by_query]
        for numbers in hits:
            for rank, number in enumerate(numbers, 1):
                scores[number] = max(scores.get(number, 0), _QUERY_FLOOR / math.sqrt(rank))
        return [numbers[0] for numbers in hits if numbers], self._ordered(scores)

    def groups(self, terms: Sequence[str], group_of: Callable[[int], int]) -> list[int]:
        """Groups of passages, best first. A term counts once, and a little more for each repeat."""
        scores: _Scores = defaultdict(float)
        for term in terms[:_MAX_TERMS]:
            times: Counter[int] = Counter()
            hits = self._index.search([term], _GROUP_HITS)
            # The length of the passage that holds a term says nothing about its group.
            worth = max(hits.values(), default=0)
            for group in map(group_of, hits):
                scores[group] += worth * _REPEAT_SHARE ** times[group]
                times[group] += 1
        return best_first(scores)

    def _score(self, terms: Iterable[str], ignoring: Collection[int] = ()) -> _Scores:
        """Scores up to 1. A term counts once for a passage, at its best occurrence nearby.

        Squaring lets one rare term outweigh several common ones.
        """
        squares: _Scores = defaultdict(float)
        for term in terms:
            nearby: _Scores = {}
            for hit, score in self._index.search([term], _HITS).items():
                if hit not in ignoring:
                    for number, share in self._around(hit).items():
                        nearby[number] = max(nearby.get(number, 0), share * score)
            for number, score in nearby.items():
                squares[number] += score**2
        top = max(squares.values(), default=1)
        return {number: math.sqrt(square / top) for number, square in squares.items()}

    def rare_terms(
        self, seeds: Sequence[int], asked: Collection[str], most: int = _RARE_HOLDERS
    ) -> list[str]:
        terms = dict.fromkeys(term for seed in seeds for term in terms_of(self._quote(seed)))
        return [term for term in terms if term not in asked and self._index.is_rare(term, most)]

    def _ordered(self, scores: _Scores) -> list[int]:
        """Figures settle questions, and no one file may crowd out the others."""
        worth = {n: s * (_FIGURE_BONUS if _FIGURE.search(self._quote(n)) else 1) for n, s in scores.items()}
        taken: Counter[range] = Counter()
        for number in best_first(worth):
            file = self.file_of(number)
            worth[number] /= (1 + taken[file] / _CROWDING_TOKENS) ** 0.25
            taken[file] += self._costs[number]
        return best_first(worth)

    def _around(self, hit: int) -> _Scores:
        """The share of a hit's score that each passage gets."""
        if hit not in self._surroundings:
            self._surroundings[hit] = dict(self._neighbours(hit)) | {hit: 1.0}
        return self._surroundings[hit]

    def _neighbours(self, hit: int) -> Iterator[tuple[int, float]]:
        file = self.file_of(hit)
        if len(file) < _REACH_TOKENS and sum(self._costs[file.start : file.stop]) <= _REACH_TOKENS:
            yield from ((number, _NEIGHBOUR_SHARE) for number in file)
            return
        for side in (range(hit - 1, file.start - 1, -1), range(hit + 1, file.stop)):
            distance = 0
            for number in side:
                distance += self._costs[number]
                if distance > _REACH_TOKENS:
                    break
                yield number, _NEIGHBOUR_SHARE * 0.5 ** (distance / _HALVING_TOKENS)

    def file_of(self, number: int) -> range:
        return self._files[bisect_right(self._stops, number)]


def best_first(scores: _Scores) -> list[int]:
    return sorted(sorted(scores), key=scores.__getitem__, reverse=True)
