"""Which words the labelled texts speak for as new terms of a rule."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from engine.checks.load import BUILT_IN
from engine.checks.terms import term_pattern
from engine.language import HAN, detect_language

_WORD = re.compile(r"[a-z][a-z'-]+[a-z]")
_HAN_RUN = re.compile(f"[{HAN}]+")
_GRAMMAR = frozenset(
    re.findall(
        r"\w+",
        "the and for with that this from are was were has have had its their them they shall must will "
        "should can may not when then than which who each all any into also been being there these those",
    )
)
_BYSTANDER = 0.25
"""What a use counts for in a text whose label blames other words."""
_NAMED_ODDS = 1.0
_GUESSED_ODDS = 2.5
"""A word that no label names must do better, as many ordinary words lean towards faulty texts by chance."""
_WEAK_HEAD_START = 0.5
_WEAK_WITNESSES = 3
"""So many packaged weak words must prove themselves before the rest are taken on trust."""


@dataclass(frozen=True)
class Texts:
    """All are folded."""

    faulty: Sequence[tuple[str, frozenset[str]]]
    """Each with the words that its label blames, if it names any."""
    missed: Sequence[str]
    sound: Sequence[str]

    def learnt_terms(self) -> list[str]:
        """The words that labels blame or, where they name none, that recur in the misses."""
        if named := {word for _, words in self.faulty for word in words if word.strip("*- ")}:
            return self._supported(named, _NAMED_ODDS, head_start=0)
        uses = Counter(word for text in self.missed for word in _words(text))
        return self._supported((word for word in uses if uses[word] > 1), _GUESSED_ODDS, head_start=-1)

    def weak_terms(self) -> list[str]:
        """The packaged weak words that the texts do not speak against, if labellers mind such words."""
        lines = (BUILT_IN / "weak-words.txt").read_text(encoding="utf-8").split("\n")
        words = [word for line in lines if not line.startswith("#") for word in line.split()]
        language = detect_language("".join([*self.missed, *self.sound]))
        words = [word for word in words if detect_language(word) == language]
        if len(self._supported(words, _NAMED_ODDS, head_start=-1)) < _WEAK_WITNESSES:
            return []
        return self._supported(words, _NAMED_ODDS, _WEAK_HEAD_START)

    def _supported(self, terms: Iterable[str], odds: float, head_start: float) -> list[str]:
        """The terms whose uses in faulty texts are at least `odds` times those in sound ones."""
        supported = []
        for term in sorted(terms):
            used = term_pattern([term]).search
            right = sum(
                1 if not blamed or term in blamed else _BYSTANDER
                for text, blamed in self.faulty
                if used(text)
            )
            if right + head_start >= odds * sum(bool(used(text)) for text in self.sound):
                supported.append(term)
        return supported


def _words(text: str) -> set[str]:
    pairs = {run[start : start + 2] for run in _HAN_RUN.findall(text) for start in range(len(run) - 1)}
    return pairs | set(_WORD.findall(text)) - _GRAMMAR
