"""How a stance, or two side by side, does on labelled cases."""

from collections import Counter
from collections.abc import Mapping, Sequence
from statistics import mean, stdev
from typing import Literal

from engine.errors import InputError
from engine.evaluation.stances.cases import Case
from engine.evaluation.stances.reviewing import Model, review
from engine.evaluation.stances.scoring import Mark, Score, mark, ratio
from engine.records.base import FORMAT_VERSION, Record, Severity
from engine.records.checklist import Checklist
from engine.records.usage import Usage

Diagnosis = Literal["rubber stamp", "nitpicker"]

_RUBBER_STAMP_RECALL = 0.25
_NITPICKER_PRECISION = 0.4
_NITPICKER_ALARMS_A_DOCUMENT = 3
_NITPICKER_SHARE_OF_STATEMENTS = 0.5
_ENOUGH_TO_NAME = 3
"""Fewer labels or false alarms than this are too few to call a stance names."""


class Item(Record):
    kind: Literal["catch", "miss", "false_alarm"]
    file: str
    line: int | None
    text: str
    problem: str | None
    severity: Severity | None
    by: list[str]
    """`rule`, `model`, both, or nobody."""
    repeats: int
    """In how many of the repeats it happened."""


class CheckReport(Score):
    check: str
    items: list[Item]


class Spread(Record):
    f1: list[float]
    mean: float
    deviation: float


class StanceReport(Record):
    name: str
    total: Score
    """Counts are summed over the repeats."""
    checks: list[CheckReport]
    false_alarms_per_sound_document: float | None
    sound_statements_flagged: float | None
    """As a share of them."""
    spread: Spread | None
    diagnoses: dict[Diagnosis, str]
    """Each name that it has earned, and why."""
    usage: Usage
    """What this evaluation paid."""
    usage_uncached: Usage
    """What it would have paid with an empty cache."""


class Evaluation(Record):
    format_version: int = FORMAT_VERSION
    model: str | None
    documents: int
    statements: int
    repeat: int
    stances: list[StanceReport]
    f1_flagging_everything: float | None
    """The score to beat, where the cases are all statements."""
    notes: list[str]


async def evaluate(
    stances: Mapping[str, Checklist],
    cases: Sequence[Case],
    checks: list[str],
    model: Model | None,
    repeat: int,
) -> Evaluation:
    notes = notes_on_labels(cases, checks, model)
    if model is None and repeat > 1:
        notes.append("Rules give the same findings every time, so they were run once.")
        repeat = 1
    if any(case.dismissed is not None for case in cases):
        notes.append("Past runs label only what a person ruled on, so recall on them is overstated.")
    scored = [case for case in cases if any(map(case.judges, checks))]
    statements = [case for case in scored if case.row is not None]
    defects = sum(bool(case.labels) for case in statements)
    return Evaluation(
        model=model.name if model else None,
        documents=len(scored) - len(statements),
        statements=len(statements),
        repeat=repeat,
        stances=[
            await _measure(name, checklist, scored, checks, model, repeat)
            for name, checklist in stances.items()
        ],
        f1_flagging_everything=ratio(2 * defects, defects + len(scored)) if statements == scored else None,
        notes=notes,
    )


def scored_checks(checklists: Sequence[Checklist], cases: Sequence[Case], *, with_model: bool) -> list[str]:
    """The ids of the checks that any of the stances can run, and that the cases are labelled for."""
    runnable = dict.fromkeys(
        c.id for checklist in checklists for c in checklist.checks if with_model or c.rule
    )
    checks = [check for check in runnable if any(case.judges(check) for case in cases)]
    if not checks:
        labelled = ", ".join(sorted({check for case in cases for check in case.checks or ()})) or "its checks"
        raise InputError(
            f"The cases are labelled for {labelled}, and `{checklists[0].name}` has no such "
            + (
                "check. Name the check with --check."
                if with_model
                else "rule. Use a model, or name a check with --check."
            )
        )
    return checks


def notes_on_labels(cases: Sequence[Case], checks: Sequence[str], model: Model | None) -> list[str]:
    notes = []
    if uncorrected := sum(case.uncorrected for case in cases):
        notes.append(
            f"{uncorrected} of {len(cases)} cases still have uncorrected model labels, so the figures show "
            'only agreement with that model. Correct each key, then set its "labelled_by" to "person".'
        )
    if left_out := Counter(
        label.check for case in cases for label in case.labels if label.check not in checks
    ):
        notes.append(
            f"Not scored, for want of a {'check' if model else 'rule'}: {left_out.total()} of the labelled "
            f"defects ({', '.join(sorted(left_out))})."
        )
    return notes


async def _measure(
    name: str,
    checklist: Checklist,
    cases: Sequence[Case],
    checks: list[str],
    model: Model | None,
    repeat: int,
) -> StanceReport:
    paid, used = (len(model.cache.calls()), len(model.cache.used)) if model else (0, 0)
    passes = [mark(await review(checklist, cases, model, sample), checks) for sample in range(repeat)]
    marks = [item for marks in passes for item in marks]
    sound = {case for case in cases if not case.labels and case.dismissed is None}
    documents = {case for case in sound if case.row is None}
    alarms = [item.case for item in marks if item.kind == "false_alarm" and item.case in sound]
    on_documents = sum(case in documents for case in alarms)
    scores = [Score.of(marks).f1 or 0.0 for marks in passes]
    report = StanceReport(
        name=name,
        total=Score.of(marks),
        checks=[_check_report(check, [item for item in marks if item.check == check]) for check in checks],
        false_alarms_per_sound_document=ratio(on_documents, len(documents) * repeat),
        sound_statements_flagged=ratio(len(alarms) - on_documents, len(sound - documents) * repeat),
        spread=Spread(f1=scores, mean=round(mean(scores), 4), deviation=round(stdev(scores), 4))
        if repeat > 1
        else None,
        diagnoses={},
        usage=Usage.of(model.cache.calls()[paid:] if model else []),
        usage_uncached=Usage.of(model.cache.used[used:] if model else []),
    )
    asked = {check.id for check in checklist.checks if model and not check.rule_only}
    if reason := _why_rubber_stamp(marks, asked, repeat):
        report.diagnoses["rubber stamp"] = reason
    if reason := _why_nitpicker(report, repeat):
        report.diagnoses["nitpicker"] = reason
    return report


def _check_report(check: str, marks: list[Mark]) -> CheckReport:
    alike: dict[object, list[Mark]] = {}
    for item in marks:
        alike.setdefault((item.kind, item.case, item.line, item.label), []).append(item)
    items = [
        Item(
            kind=first.kind,
            file=first.case.source.name,
            line=first.case.row or first.line,
            text=first.text,
            problem=first.findings[0].problem if first.findings else None,
            severity=first.findings[0].severity if first.findings else None,
            by=sorted({finding.by for item in (first, *others) for finding in item.findings}),
            repeats=1 + len(others),
        )
        for first, *others in alike.values()
    ]
    return CheckReport(check=check, items=items, **Score.of(marks).model_dump())


def _why_rubber_stamp(marks: list[Mark], asked: set[str], repeat: int) -> str | None:
    labelled = [item for item in marks if item.label]
    # Rules can make a silent model look respectable, so it is also judged on what they left to it.
    left_to_model = [item for item in labelled if item.check in asked and not item.made_by("rule")]
    for pool, which in (
        (labelled, "the labelled defects"),
        (left_to_model, "the defects that no rule caught"),
    ):
        recall = Score.of(pool).recall or 0
        if len(pool) >= _ENOUGH_TO_NAME * repeat and recall < _RUBBER_STAMP_RECALL:
            return f"it lets through {1 - recall:.0%} of {which}"
    return None


def _why_nitpicker(report: StanceReport, repeat: int) -> str | None:
    if report.total.false_alarms < _ENOUGH_TO_NAME * repeat:
        return None
    if (alarms := report.false_alarms_per_sound_document or 0) >= _NITPICKER_ALARMS_A_DOCUMENT:
        return f"it raises {alarms:.1f} false alarms on each sound document"
    if (share := report.sound_statements_flagged or 0) > _NITPICKER_SHARE_OF_STATEMENTS:
        return f"it flags {share:.0%} of the sound statements"
    if (precision := report.total.precision or 0) < _NITPICKER_PRECISION:
        return f"{1 - precision:.0%} of its findings are false alarms"
    return None
