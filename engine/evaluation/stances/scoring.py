"""Set findings against labels."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, Self

from engine.evaluation.stances.cases import Case, Label
from engine.records.base import Record, Severity


@dataclass(frozen=True)
class Flag:
    """What a rule or a model raised, reduced to what scoring needs."""

    check: str
    """An id, without its pack."""
    lines: tuple[int, ...]
    """Its own line, then those with the same root cause. Empty for something missing."""
    severity: Severity
    problem: str
    by: Literal["rule", "model"]
    words: tuple[str, ...] = ()
    """What set a rule off."""

    def matches(self, label: Label) -> bool:
        return self.check == label.check and (not label.lines or not set(label.lines).isdisjoint(self.lines))


@dataclass(frozen=True)
class Mark:
    """One catch, miss or false alarm."""

    kind: Literal["catch", "miss", "false_alarm"]
    check: str
    case: Case
    line: int | None
    label: Label | None = None
    findings: tuple[Flag, ...] = ()

    @property
    def text(self) -> str:
        return self.case.text_at(self.line)

    def made_by(self, who: str) -> bool:
        return any(finding.by == who for finding in self.findings)


class Score(Record):
    catches: int
    misses: int
    false_alarms: int
    precision: float | None
    """Null when nothing was flagged."""
    recall: float | None
    """Null when nothing was labelled."""
    f1: float | None

    @classmethod
    def of(cls, marks: Iterable[Mark]) -> Self:
        kinds = [mark.kind for mark in marks]
        catches, misses, alarms = (kinds.count(kind) for kind in ("catch", "miss", "false_alarm"))
        return cls(
            catches=catches,
            misses=misses,
            false_alarms=alarms,
            precision=ratio(catches, catches + alarms),
            recall=ratio(catches, catches + misses),
            f1=ratio(2 * catches, 2 * catches + misses + alarms),
        )

    def beats(self, other: "Score") -> bool:
        """By F1; at equal F1, as when nothing is caught either way, by fewer errors."""
        return self._rank() > other._rank()

    def _rank(self) -> tuple[float, int]:
        return (1.0 if self.f1 is None else self.f1), -self.misses - self.false_alarms


def ratio(part: float, whole: float) -> float | None:
    return round(part / whole, 4) if whole else None


def mark(findings: Mapping[Case, Sequence[Flag]], checks: Collection[str]) -> list[Mark]:
    """Score `checks` only. The labels of one that the stance lacks are misses: dropping hides nothing."""
    return [item for case, found in findings.items() for item in _mark_case(case, found, checks)]


def _mark_case(case: Case, found: Sequence[Flag], checks: Collection[str]) -> Iterable[Mark]:
    for label in case.labels:
        if label.check in checks:
            matching = tuple(finding for finding in found if finding.matches(label))
            yield Mark(
                "catch" if matching else "miss", label.check, case, _first(label.lines), label, matching
            )
    # A rule and a model that object to the same line raise one alarm between them.
    alarms: dict[tuple[str, int | None], list[Flag]] = {}
    for finding in found:
        if finding.check not in checks or not case.judges(finding.check):
            continue
        if any(map(finding.matches, case.labels)):
            continue
        if case.dismissed is None or any(map(finding.matches, case.dismissed)):
            alarms.setdefault((finding.check, _first(finding.lines)), []).append(finding)
    for (check, line), alike in alarms.items():
        yield Mark("false_alarm", check, case, line, None, tuple(alike))


def _first(lines: tuple[int, ...]) -> int | None:
    return lines[0] if lines else None
