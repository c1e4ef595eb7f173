"""Turn several reviewers' objections into one list."""

from collections.abc import Iterable, Sequence

from engine.debate.gates import near_identical
from engine.records.base import CODE, PERSON, SEVERITIES, reaches
from engine.records.objection import Objection

OPEN_CHECKS = ("open.inconsistency", "open.ambiguity", "open.omission", "open.mistake")
"""For what no listed check fits."""
_SAME_WORDING = 80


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


def without_copies(objections: Iterable[Objection]) -> list[Objection]:
    """Words that are merely alike may name another problem, so only the same words are merged here."""
    kept: dict[tuple[str, str], Objection] = {}
    for objection in objections:
        key = objection.target, objection.problem.casefold()
        kept[key] = joined(kept[key], objection) if key in kept else objection
    return list(kept.values())


def joined(first: Objection, second: Objection, *, adds: bool = False) -> Objection:
    """One objection with the places of both, at the graver severity. `adds` keeps the words of both too."""
    places = dict.fromkeys([*first.related, second.target, *second.related])
    update: dict[str, object] = {
        "related": [place for place in places if place != first.target],
        "severity": min(first.severity, second.severity, key=SEVERITIES.index),
        "facts": list(dict.fromkeys([*first.facts, *second.facts])),
        "allows_cut": first.allows_cut or second.allows_cut,
        "question": first.question or second.question,
    }
    if first.check in OPEN_CHECKS and second.check not in OPEN_CHECKS:
        update["check"] = second.check
    if first.patch is None and second.patch is not None and first.target == second.target:
        update |= {"quote": second.quote, "patch": second.patch}
    if adds:
        for name in ("problem", "suggestion", "question"):
            texts = dict.fromkeys(filter(None, (getattr(first, name), getattr(second, name))))
            update[name] = " ".join(texts) or None
    return first.model_copy(update=update)


def _covers(earlier: Objection, objection: Objection) -> bool:
    """Whether `earlier` is about the same place. What a file lacks, it lacks everywhere."""
    whole_file = earlier.source is not None and earlier.line is None and earlier.source == objection.source
    return objection.target in _aims(earlier) or (whole_file and earlier.raised_by == CODE)


def is_outweighed(by_rule: Objection, others: Iterable[Objection]) -> bool:
    """A rule's minor finding gives way to a reviewer's grave one of the same fault; a lone guess, to any."""
    alike = [o for o in others if o.raised_by != CODE and o.check == by_rule.check and _covers(by_rule, o)]
    if by_rule.guess and not by_rule.related:
        return any(other.target == by_rule.target for other in alike)
    return by_rule.severity == "minor" and any(map(_takes_its_place, alike))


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
        # A reviewer may find a graver fault later, or one in text that has been rewritten since the first was
        # settled. A guess may be dismissed, and a file may lack many things: neither stands in for another.
        outdated = rewritten and other.outcome != "open"
        graver = other.raised_by != CODE and not reaches(other.severity, objection.severity)
        lacking = other.source is not None and other.line is None and other.raised_by != CODE
        # A rule names a fault and no more. One who ties it to other places has found what it holds up.
        elsewhere = other.raised_by == CODE and not _aims(objection) <= _aims(other)
        return objection.check == other.check and not (
            outdated or graver or other.guess or lacking or elsewhere
        )

    # What reviewers raised at this same reading has no id yet, and has been merged by meaning.
    return any(
        near_identical(objection.problem, other.problem, _SAME_WORDING) or same_check_again(other)
        for other in standing
        if other.id or other.raised_by == CODE
    )
