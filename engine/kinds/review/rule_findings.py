"""What the rules find in the reviewed files, as objections."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from engine.checks.rules import RuleHit, check_document
from engine.kinds.review.known import Baseline, Rulings
from engine.kinds.review.lines import Lines
from engine.records.base import CODE
from engine.records.inputs import Inputs
from engine.records.objection import Mention, Objection


def rule_findings(inputs: Inputs, lines: Lines, rulings: Rulings) -> Iterator[Objection]:
    """Repeats of a fault are one finding while they stand alike: ruled on, in the baseline, or new."""
    baseline = Baseline(inputs.baseline)
    for index, document in enumerate(inputs.documents):
        for hit in check_document(inputs.checklists, document, inputs.brief.lang):
            by_standing: dict[object, list[RuleHit]] = defaultdict(list)
            for occurrence in (hit, *hit.repeats):
                alone = _objection(lines, index, [occurrence])
                ruling = rulings.on(alone)
                standing = (ruling.outcome, ruling.reason) if ruling else baseline.take(alone)
                by_standing[standing].append(occurrence)
            yield from (_objection(lines, index, alike) for alike in by_standing.values())


def _objection(lines: Lines, index: int, occurrences: Sequence[RuleHit]) -> Objection:
    first, *repeats = occurrences
    source = lines.documents[index].name
    return Objection(
        id="", round=0, check=first.check, target=lines.target(index, first.line), severity=first.severity,
        problem=first.problem, suggestion=first.suggestion, source=source, quote=first.quote, raised_by=CODE,
        guess=first.guess, related=[lines.target(index, repeat.line) for repeat in repeats],
        mentions=[Mention(source=source, line=r.line, quote=r.quote) for r in repeats if r.line and r.quote],
    )  # fmt: skip
