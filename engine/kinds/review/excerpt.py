"""The lines of a document that a small change is read against."""

import re
from collections.abc import Collection, Iterator, Sequence
from itertools import zip_longest

from engine.debate.prompt import fitting
from engine.evidence.index import Index
from engine.evidence.terms import phrases_of, terms_of
from engine.evidence.tokens import estimate_tokens
from engine.records.objection import Objection
from engine.records.transcript import Element

_SHORT_TOKENS = 2_000
_LEAST_TOKENS, _DOCUMENT_SHARE, _TIMES_THE_CHANGE = 500, 0.1, 3.5
_MOST_SHARE = 0.6
"""An excerpt larger than this saves too little for what it hides."""
_HEADINGS_SHARE = 0.25
_LINES_AROUND = 2
_HITS = 20
_SENTENCE_END = re.compile(r"(?<=[.!?;])\s+|[。！？；]")


def excerpt(
    sections: Sequence[Sequence[Element]],
    changed: Collection[str],
    patched: Collection[str],
    findings: Sequence[Objection],
    most_tokens: int,
) -> list[str] | None:
    """The ids to show, in order; None where the document should go whole.

    `findings` are to be judged against it. `patched` are the changed lines that the reviewer itself worded.
    """
    texts = {line.id: str(line.content["text"]) for section in sections for line in section}

    def shown(key: str) -> str:
        return f"{key} {texts[key]}"

    def cost(keys: Collection[str]) -> int:
        return sum(estimate_tokens(shown(key)) for key in keys)

    whole = cost(texts)
    room = int(_LEAST_TOKENS + _DOCUMENT_SHARE * whole + _TIMES_THE_CHANGE * cost(changed))
    if whole <= _SHORT_TOKENS or room > _MOST_SHARE * whole:
        return None
    room = min(room, most_tokens)
    kept = {*changed, *(finding.target for finding in findings)}
    edited = [[line.id for line in section] for section in sections if any(e.id in kept for e in section)]
    headings = dict.fromkeys([*(keys[0] for keys in edited), *(section[0].id for section in sections)])
    kept.update(fitting(headings, int(_HEADINGS_SHARE * room), shown))
    written = [key for key in changed if key not in patched] or changed
    around = [
        key
        for keys in edited
        for at in (at for at, centre in enumerate(keys) if centre in written)
        for key in keys[max(0, at - _LINES_AROUND) : at + _LINES_AROUND + 1]
    ]
    named = [key for finding in findings if finding.target in changed for key in finding.related]
    # Each sentence makes a claim of its own, which a different line may contradict.
    queries = [sentence for key in written for sentence in _SENTENCE_END.split(texts[key])]
    alike = _most_alike(texts, queries or [finding.problem for finding in findings], kept)
    further = [key for finding in findings for key in finding.related]
    wanted = dict.fromkeys([*around, *_in_turn([named, alike]), *further])
    kept.update(
        fitting([key for key in wanted if key in texts and key not in kept], room - cost(kept), shown)
    )
    return [key for key in texts if key in kept]


def _most_alike(texts: dict[str, str], queries: Sequence[str], without: Collection[str]) -> list[str]:
    keys, index = [key for key in texts if key not in without], Index()
    index.extend((texts[key], "") for key in keys)
    hits = (index.search([*terms_of(query), *phrases_of(query)], _HITS) for query in queries)
    return list(dict.fromkeys(_in_turn([[keys[number] for number in found] for found in hits])))


def _in_turn(lists: Sequence[Sequence[str]]) -> Iterator[str]:
    return (key for keys in zip_longest(*lists) for key in keys if key)
