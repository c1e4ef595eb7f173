"""A full-text index in memory: SQLite's FTS5, with BM25 and English stemming."""

import sqlite3
import threading
import weakref
from collections.abc import Iterable, Sequence
from typing import Any

from engine.evidence.terms import spaced

_CONTEXT_WEIGHT = 0.5


class Index:
    """Passages are numbered from 0, in the order in which they were added."""

    def __init__(self) -> None:
        self.size = 0
        self._lock = threading.Lock()
        self._db = sqlite3.connect(":memory:", check_same_thread=False)
        weakref.finalize(self, self._db.close)
        self._db.execute(
            "CREATE VIRTUAL TABLE passages USING fts5(quote, context, content='', tokenize=porter)"
        )

    def extend(self, passages: Iterable[tuple[str, str]]) -> None:
        """Add each passage's quote and context."""
        rows = ((n, spaced(quote), spaced(context)) for n, (quote, context) in enumerate(passages, self.size))
        with self._lock:
            added = self._db.executemany("INSERT INTO passages(rowid, quote, context) VALUES (?, ?, ?)", rows)
        self.size += added.rowcount

    def search(self, terms: Sequence[str], limit: int) -> dict[int, float]:
        """The best passages that hold any of `terms`, best first, with their BM25 scores."""
        if not terms:
            return {}
        rows = self._rows(
            "SELECT rowid, -bm25(passages, 1.0, ?) AS score FROM passages WHERE passages MATCH ? "
            "ORDER BY score DESC, rowid LIMIT ?",
            _CONTEXT_WEIGHT,
            " OR ".join(f'"{term}"' for term in terms),
            limit,
        )
        return dict(rows)

    def is_rare(self, term: str, most: int) -> bool:
        """Whether at most `most` passages have `term` in their quote."""
        query = "SELECT 1 FROM passages WHERE passages MATCH ? LIMIT 1 OFFSET ?"
        return not self._rows(query, f'quote: "{term}"', most)

    def _rows(self, query: str, *values: object) -> list[Any]:
        """Lookups search from several threads."""
        with self._lock:
            return self._db.execute(query, values).fetchall()
