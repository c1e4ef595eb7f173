"""Match findings with those of a baseline, or with a person's rulings, where code can be sure."""

import os
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache

from engine.debate.gates import near_identical
from engine.records.base import CODE, reaches
from engine.records.evidence import Source
from engine.records.inputs import KnownFinding
from engine.records.objection import Objection
from engine.safe import one_line

_SAME_TEMPLATE = 80


def file_key(name: str) -> str:
    return os.path.realpath(name.replace("\\", "/"))


def identity(known: KnownFinding) -> tuple[str, str, str, str]:
    return known.check, file_key(known.file), one_line(known.quote or ""), _words(known.problem)


def as_known(objection: Objection) -> list[KnownFinding]:
    """An entry for the finding and, where a rule has gathered repeats of a fault, one for each of those."""
    by_rule = objection.raised_by == CODE
    return [
        KnownFinding(
            check=objection.check, file=objection.source or "", quote=quote, severity=objection.severity,
            problem=objection.problem, by_rule=by_rule,
        )
        for quote in [objection.quote, *(mention.quote for mention in objection.mentions if by_rule)]
    ]  # fmt: skip


class Known:
    """The entries about the files under review. Each method gives an entry's position, or None."""

    def __init__(
        self, entries: Sequence[KnownFinding], documents: Iterable[Source], *, counted: bool
    ) -> None:
        """`counted` entries stand for one occurrence each, so that a second copy of an old fault is new."""
        self.entries, self._counted = entries, counted
        self._texts = {document.name: document.text for document in documents}
        names = {file_key(name): name for name in self._texts}
        self._unused: dict[str | None, list[int]] = defaultdict(list)
        for position, known in enumerate(entries):
            self._unused[names.get(file_key(known.file))].append(position)

    def about(self, source: str | None) -> list[int]:
        return self._unused[source or ""]

    def of_rule(self, finding: Objection, line: str, *, alone: bool) -> int | None:
        """A rule finds the same in the same words. `alone` if it found nothing else in that line."""
        quote = _spaced(finding.quote)

        def is_same(known: KnownFinding) -> bool:
            if known.check != finding.check or _spaced(known.quote) not in (quote, _spaced(line)):
                return False
            if _words(known.problem) == _words(finding.problem):
                return True
            if not alone or (known.by_rule is False and not (quote and self._counted)):
                return False
            # An older entry does not say who raised it, and one check finds many things missing.
            by_rule = known.by_rule or near_identical(
                known.problem or finding.problem, finding.problem, _SAME_TEMPLATE
            )
            return bool(quote) or (by_rule and reaches(known.severity or finding.severity, finding.severity))

        def is_requoted(known: KnownFinding) -> bool:
            """A rule quotes a whole line or a sentence of it, and a reviewer perhaps a few words."""
            old = _spaced(known.quote)
            same_fault = known.by_rule is False or _words(known.problem) == _words(finding.problem)
            within = bool(old and quote) and (old in quote or quote in old)
            return self._counted and known.check == finding.check and same_fault and within

        candidates = [n for n in self.about(finding.source) if self.entries[n].check == finding.check]
        matches = (n for test in (is_same, is_requoted) for n in candidates if test(self.entries[n]))
        return self._take(finding, next(matches, None))

    def of_reviewer(self, finding: Objection, line: str) -> int | None:
        """The same problem in the same words, unless it was found in another line that still stands."""
        places = " ".join(map(_spaced, [line, *(mention.quote for mention in finding.mentions)]))

        def is_same(known: KnownFinding) -> bool:
            if _words(known.problem) != _words(finding.problem):
                return False
            if not (quote := _spaced(known.quote)):
                # With no quote to go by, a graver gap may be another.
                return reaches(known.severity or finding.severity, finding.severity)
            return (
                not finding.line or quote in places or quote not in _spaced(self._texts[finding.source or ""])
            )

        return self._take(
            finding, next((n for n in self.about(finding.source) if is_same(self.entries[n])), None)
        )

    def _take(self, finding: Objection, position: int | None) -> int | None:
        if self._counted and position is not None:
            self.about(finding.source).remove(position)
        return position


@lru_cache(maxsize=4096)
def _spaced(text: str | None) -> str:
    return one_line(text or "")


def _words(problem: str | None) -> str:
    return _spaced(problem).casefold()
