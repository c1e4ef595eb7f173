"""Match findings with those of a baseline, or with a person's earlier rulings."""

import os
from collections import defaultdict
from collections.abc import Iterable, Sequence

from engine.records.base import reaches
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


def as_known(objection: Objection) -> KnownFinding:
    return KnownFinding(
        check=objection.check, file=objection.source or "", quote=objection.quote, severity=objection.severity
    )


def excuses(known: KnownFinding, objection: Objection) -> bool:
    """With no quote, one check can find quite different gaps. A graver one is taken to be another."""
    return bool(known.quote) or known.severity is None or reaches(known.severity, objection.severity)


def marked_against(baseline: Sequence[KnownFinding], objections: Iterable[Objection]) -> list[Objection]:
    """Each entry of the baseline excuses one finding, so that a second copy of an old fault is new."""
    unused = defaultdict(list)
    for known in baseline:
        unused[key_of(known)].append(known)
    marked = []
    for objection in objections:
        alike = unused[key_of(as_known(objection))] if baseline and objection.outcome == "upheld" else []
        if match := next((known for known in alike if excuses(known, objection)), None):
            alike.remove(match)
        marked.append(objection.model_copy(update={"in_baseline": True}) if match else objection)
    return marked
