"""Divide cases into those that suggest changes, those that choose among them, and those that judge."""

import hashlib
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from engine.errors import InputError
from engine.evaluation.stances.cases import Case

_DEAL = (0, 1, 2, 0, 0)
"""Three cases in five go to training, and the first three go one to each split."""


class Splits(NamedTuple):
    train: list[Case]
    validation: list[Case]
    test: list[Case]


def split(cases: Sequence[Case], seed: int) -> Splits:
    """Each split gets its share of defective and of sound cases. Copies of a case stay together."""
    copies: dict[str, list[Case]] = defaultdict(list)
    for case in cases:
        # Versions of one reviewed file are near copies.
        identity = case.source.text.lower() if case.dismissed is None else case.source.name
        copies[hashlib.sha256(f"{seed} {identity}".encode(errors="replace")).hexdigest()].append(case)
    if len(copies) < len(Splits._fields):
        raise InputError("Tuning needs at least three different cases, one for each split. Label more.")
    strata: dict[bool, list[list[Case]]] = {True: [], False: []}
    for _, group in sorted(copies.items()):
        strata[any(case.labels for case in group)].append(group)
    # Too few of either kind to start afresh with each: one deal then reaches all three splits.
    hands = list(strata.values()) if max(map(len, strata.values())) >= 3 else [strata[True] + strata[False]]
    splits = Splits([], [], [])
    for hand in hands:
        for position, group in enumerate(hand):
            splits[_DEAL[position % len(_DEAL)]].extend(group)
    return splits
