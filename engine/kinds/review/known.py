"""Match findings with those of a baseline, or with a person's earlier rulings."""

import os
from collections import defaultdict
from collections.abc import Iterable, Sequence

from engine.records.base import CODE, reaches
from engine.records.inputs import KnownFinding
from engine.records.objection import Objection

Key = tuple[str, str, str]


def key_of(finding: KnownFinding) -> Key:
    """Check, file and quote: these hold when lines move and when a model words the problem anew."""
    return (
        finding.check,
        os.path.realpath(finding.file.replace("\\", "/")),
        " ".join((finding.quote or "").split()),
    )


def as_known(objection: Objection) -> list[KnownFinding]:
    """An entry for the finding and, where a rule has gathered repeats of a fault, one for each of those."""
    quotes = [objection.quote, *(m.quote for m in objection.mentions if objection.raised_by == CODE)]
    return [
        KnownFinding(
            check=objection.check,
            file=objection.source or "",
            quote=quote,
            severity=objection.severity,
            problem=None if quote else objection.problem,
        )
        for quote in quotes
    ]


def _excuses(known: KnownFinding, finding: KnownFinding) -> bool:
    """With no quote, one check can find quite different gaps. A graver one is taken to be another."""
    return (
        bool(known.quote)
        or not (known.severity and finding.severity)
        or reaches(known.severity, finding.severity)
    )


class Rulings:
    def __init__(self, rulings: Iterable[KnownFinding]) -> None:
        self._by_key = {key_of(ruling): ruling for ruling in rulings}

    def on(self, objection: Objection) -> KnownFinding | None:
        if not self._by_key:
            return None
        finding = as_known(objection)[0]
        ruling = self._by_key.get(key_of(finding))
        return ruling if ruling and _excuses(ruling, finding) else None


class Baseline:
    """Each entry excuses one occurrence of a fault, so that a second copy of an old fault is new."""

    def __init__(self, entries: Iterable[KnownFinding]) -> None:
        self._unused: dict[Key, list[KnownFinding]] = defaultdict(list)
        for known in entries:
            self._unused[key_of(known)].append(known)

    def take(self, objection: Objection) -> bool:
        """Use up an entry for each of the finding's occurrences, if there are enough."""
        if not self._unused:
            return False
        left: dict[Key, list[KnownFinding]] = {}
        for finding in as_known(objection):
            key = key_of(finding)
            alike = left.setdefault(key, list(self._unused[key]))
            if not (match := next((known for known in alike if _excuses(known, finding)), None)):
                return False
            alike.remove(match)
        self._unused |= left
        return True


def marked_against(entries: Sequence[KnownFinding], objections: Iterable[Objection]) -> list[Objection]:
    baseline = Baseline(entries)
    return [
        objection.model_copy(update={"in_baseline": True})
        if objection.outcome == "upheld" and baseline.take(objection)
        else objection
        for objection in objections
    ]
