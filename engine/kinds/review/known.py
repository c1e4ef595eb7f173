"""Match findings with those of a baseline, or with a person's earlier rulings."""

import os
from collections import Counter
from collections.abc import Iterable, Sequence

from engine.records.inputs import KnownFinding
from engine.records.objection import Objection

Key = tuple[str, str, str]


def key_of(finding: KnownFinding) -> Key:
    """Check, file and quote: these hold when lines move and when a model words the problem anew."""
    return (
        finding.check,
        os.path.normpath(finding.file.replace("\\", "/")),
        " ".join((finding.quote or "").split()),
    )


def as_known(objection: Objection) -> KnownFinding:
    return KnownFinding(check=objection.check, file=objection.source or "", quote=objection.quote)


def marked_against(baseline: Sequence[KnownFinding], objections: Iterable[Objection]) -> list[Objection]:
    """Each entry of the baseline excuses one finding, so that a second copy of an old fault is new."""
    allowance = Counter(map(key_of, baseline))
    marked = []
    for objection in objections:
        key = key_of(as_known(objection))
        known = objection.outcome == "upheld" and allowance[key] > 0
        allowance[key] -= known
        marked.append(objection.model_copy(update={"in_baseline": True}) if known else objection)
    return marked
