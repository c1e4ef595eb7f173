"""Turn several reviewers' objections into one list."""

from collections.abc import Iterable, Sequence

from engine.debate.gates import near_identical
from engine.records.base import CODE, PERSON, SEVERITIES, reaches
from engine.records.objection import Objection

_SAME_WORDING = 80
_SAME_SUBSTANCE = 65


def _aims(objection: Objection) -> set[str]:
    return {objection.target, *objection.related}


def _same_finding(first: Objection, second: Objection) -> bool:
    return first.check == second.check and (first.target in _aims(second) or second.target in _aims(first))


def majority(ballots: Sequence[list[Objection]]) -> list[Objection]:
    """What more than half of the independent reviewers raised, in the words of the first who did."""
    kept: list[Objection] = []
    for ballot in ballots:
        earlier = list(kept)
        for objection in ballot:
            support = sum(any(_same_finding(objection, other) for other in others) for others in ballots)
            if support * 2 > len(ballots) and not any(_same_finding(objection, other) for other in earlier):
                kept.append(objection)
    return kept


def merged(panel: Sequence[list[Objection]]) -> list[Objection]:
    """One objection for a point that several specialists made, at the gravest severity given to it."""
    kept: list[Objection] = []
    for objections in panel:
        earlier = list(kept)
        for objection in objections:
            twin = next((other for other in earlier if _same_point(objection, other)), None)
            if twin is None:
                kept.append(objection)
            else:
                twin.severity = min(twin.severity, objection.severity, key=SEVERITIES.index)
                twin.facts = list(dict.fromkeys([*twin.facts, *objection.facts]))
    return kept


def _same_point(first: Objection, second: Objection) -> bool:
    alike = first.target == second.target and near_identical(first.problem, second.problem, _SAME_SUBSTANCE)
    return alike or _same_finding(first, second)


def _covers(earlier: Objection, objection: Objection) -> bool:
    """Whether `earlier` is about the same place. What a file lacks, it lacks everywhere."""
    whole_file = earlier.source is not None and earlier.line is None and earlier.source == objection.source
    return objection.target in _aims(earlier) or (whole_file and earlier.raised_by == CODE)


def is_outweighed(by_rule: Objection, others: Iterable[Objection]) -> bool:
    """A rule's minor finding is only probable. It gives way to a reviewer who finds the same fault grave."""
    return by_rule.severity == "minor" and any(
        other.raised_by != CODE and other.check == by_rule.check and _takes_its_place(other)
        for other in others
        if _covers(by_rule, other)
    )


def _takes_its_place(objection: Objection) -> bool:
    """No model may dismiss a rule's finding, not even by dismissing the one that it gave way to."""
    if objection.outcome == "open":
        return objection.severity != "minor"
    return objection.outcome in ("upheld", "accepted_risk") or objection.decided_by == PERSON


def is_repeat(objection: Objection, earlier: Iterable[Objection], *, rewritten: bool = False) -> bool:
    """Whether the point is on the record already. One that was fixed may come back: a fix can fall short."""
    standing = [other for other in earlier if other.outcome != "fixed" and _covers(other, objection)]
    if objection.raised_by == CODE:
        return any(other.raised_by == CODE and other.check == objection.check for other in standing)

    def same_check_again(other: Objection) -> bool:
        # A reviewer may find two faults of a kind in one place at one reading, or a graver one later,
        # or one in text that has been rewritten since the first was settled.
        new_reading = bool(other.id) or other.raised_by == CODE
        outdated = rewritten and other.outcome != "open"
        graver = other.raised_by != CODE and not reaches(other.severity, objection.severity)
        return objection.check == other.check and new_reading and not (outdated or graver)

    return any(
        near_identical(objection.problem, o.problem, _SAME_WORDING) or same_check_again(o) for o in standing
    )
