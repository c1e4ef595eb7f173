"""What the rules find in the reviewed files, as objections."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from engine.checks.rules import RuleHit, check_document
from engine.kinds.review.known import Known
from engine.kinds.review.lines import Lines
from engine.kinds.review.since import Since
from engine.records.base import CODE, PERSON
from engine.records.inputs import Inputs, KnownFinding
from engine.records.objection import Mention, Objection


@dataclass
class RuleFinding:
    objection: Objection
    earlier: Objection | None
    rulings: list[int] = field(default_factory=list)
    """The positions of the entries that it matched, here and below."""
    baseline: list[int] = field(default_factory=list)


def rule_findings(inputs: Inputs, lines: Lines, since: Since | None) -> list[RuleFinding]:
    """Repeats of a fault are one finding while they stand alike: ruled on, in the baseline, known or new."""
    rulings = Known(inputs.overruled, inputs.documents, counted=False)
    baseline = Known(inputs.baseline, inputs.documents, counted=True)
    occurrences = [
        ((index, number), _objection(lines, index, occurrence))
        for index, document in enumerate(inputs.documents)
        for number, hit in enumerate(check_document(inputs.checklists, document, inputs.brief.lang))
        for occurrence in (hit, *hit.repeats)
    ]
    earlier = since.rule_findings_of([each for _, each in occurrences]) if since else {}
    sharing = Counter((each.check, each.target) for _, each in occurrences)
    groups: dict[object, list[RuleFinding]] = defaultdict(list)
    for position, (fault, each) in enumerate(occurrences):
        found, alone = RuleFinding(each, earlier.get(position)), sharing[each.check, each.target] == 1
        line = lines.line_of(each.target)
        if (ruling := rulings.of_rule(each, line, alone=alone)) is not None:
            found.objection, found.rulings = ruled(each, inputs.overruled[ruling]), [ruling]
        elif (entry := baseline.of_rule(each, line, alone=alone)) is not None:
            found.baseline = [entry]
        standing = found.objection.outcome, found.objection.reason, bool(found.baseline)
        groups[found.earlier.id if found.earlier else fault, standing].append(found)
    return [_gathered(alike) for alike in groups.values()]


def ruled(finding: Objection, ruling: KnownFinding) -> Objection:
    ending = {"outcome": ruling.outcome, "reason": ruling.reason or "", "decided_by": PERSON}
    return finding.model_copy(update=ending)


def _objection(lines: Lines, index: int, hit: RuleHit) -> Objection:
    return Objection(
        id="", round=0, check=hit.check, target=lines.target(index, hit.line), severity=hit.severity,
        problem=hit.problem, suggestion=hit.suggestion, source=lines.documents[index].name, line=hit.line,
        quote=hit.quote, raised_by=CODE, guess=hit.guess, patch=hit.patch,
    )  # fmt: skip


def _gathered(alike: Sequence[RuleFinding]) -> RuleFinding:
    first, *repeats = (each.objection for each in alike)
    places = {
        "related": [repeat.target for repeat in repeats],
        "mentions": [
            Mention(source=r.source or "", line=r.line, quote=r.quote) for r in repeats if r.line and r.quote
        ],
    }
    return RuleFinding(
        first.model_copy(update=places),
        alike[0].earlier,
        [position for each in alike for position in each.rulings],
        [position for each in alike for position in each.baseline],
    )
