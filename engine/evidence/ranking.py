"""Order passages by how likely they are to bear on a question."""

from collections.abc import Callable, Iterator, Sequence

from engine.evidence.index import Index
from engine.evidence.terms import terms_of


def rank(
    index: Index,
    queries: Sequence[str],
    files: Sequence[range],
    costs: Sequence[int],
    quote: Callable[[int], str],
) -> Iterator[int]:
    scores: dict[int, float] = {}
    for query in queries:
        for number, score in index.search(terms_of(query), 500).items():
            scores[number] = scores.get(number, 0) + score
    yield from sorted(scores, key=lambda number: -scores[number])
    yield from (number for number in range(index.size) if number not in scores)
