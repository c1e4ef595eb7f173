"""Rank passages by nearness in meaning, where the model for that can be had. Blocking."""

import re
import threading
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from engine.language import translate

if TYPE_CHECKING:
    from engine.evidence.embeddings import Embedder, Vectors

Ranked = list[list[int]]
"""For each query, positions from the best down."""

MOST_PASSAGES = 8000
"""Sources with no more than these are embedded whole."""
CANDIDATES = 1500
"""Of larger ones, each search embeds those that words rank highest."""
_OTHER_SCRIPT = re.compile("[\u0370-\u1dff\u3040-\ud7ff]")


class Meaning:
    """A failure leaves search to words alone, and is noted in `warnings`."""

    def __init__(self, notify: Callable[[str], None] = lambda _: None, lang: str = "en") -> None:
        self._notify, self._lang = notify, lang
        self._embed: Embedder | None = None
        self._latest: tuple[Sequence[str], Vectors] | None = None
        self._failed = False
        self._lock = threading.Lock()
        self.warnings: list[str] = []

    def can_read(self, queries: Sequence[str]) -> bool:
        """The model knows the Latin script alone, and would rank other text at random."""
        return bool(queries) and not self._failed and all(map(is_latin, queries))

    def rank(
        self, queries: Sequence[str], texts: Sequence[str], groups: Sequence[int], of: int
    ) -> tuple[Ranked, Ranked]:
        """The order of the texts, and of their groups, numbered from 0. They are drawn from `of` passages."""
        with self._lock:
            if self._failed or not texts:
                return [], []
            try:
                from engine.evidence.embeddings import Embedder, nearest

                self._embed = self._embed or Embedder(self._notify)
                if not self._latest or self._latest[0] != texts:
                    self._latest = texts, self._embed(texts)
                ranked = nearest(self._embed(queries), self._latest[1], groups)
            # The hub's client, the tokenizer and the runtime each raise errors of their own.
            except Exception as error:
                self._failed = True
                self._warn(
                    translate(
                        self._lang,
                        "Search used words alone, since the model for meaning could not be had: {cause}. "
                        "Set MOOT_SEARCH_BY_MEANING=false to stop trying.",
                        cause=str(error).strip().partition("\n")[0].rstrip(".") or type(error).__name__,
                    )
                )
                return [], []
        if of > MOST_PASSAGES:
            self._warn(
                translate(
                    self._lang,
                    "Each search compared by meaning only the {most:,} passages that words ranked highest, "
                    "of {passages:,}.",
                    most=CANDIDATES,
                    passages=of,
                )
            )
        return ranked

    def _warn(self, text: str) -> None:
        if text not in self.warnings:
            self.warnings.append(text)


def is_latin(text: str) -> bool:
    return text.isascii() or 10 * len(_OTHER_SCRIPT.findall(text)) < len(text)
