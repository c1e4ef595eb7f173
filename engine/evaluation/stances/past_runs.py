"""Cases made from past reviews: what a person let stand is a defect, and what one overruled is not."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from engine.errors import InputError
from engine.evaluation.stances.cases import Case, Label, check_id
from engine.kinds.result import Result
from engine.records.base import PERSON
from engine.records.checklist import Checklist
from engine.records.evidence import Source
from engine.records.objection import Objection
from engine.runs.store import list_runs


def cases_from_runs(home: Path, checklists: Sequence[Checklist]) -> tuple[list[Case], list[str]]:
    """One case for each version of a file that they reviewed, and a note of each unreadable run."""
    sources: dict[tuple[str, str], Source] = {}
    rulings: dict[tuple[str, str], dict[tuple[str, int | None], Objection]] = defaultdict(dict)
    notes = []
    names = {checklist.name for checklist in checklists}
    checks = {check.name for checklist in checklists for check in checklist.checks}
    for run in list_runs(home):
        try:
            result = run.complete_result(Result) if run.label().kind == "review" else None
            if result is None:
                continue
            inputs = run.inputs()
        except InputError as error:
            notes.append(f"Skipped: {error}")
            continue
        if not any(names & {used.name, *used.extends} for used in inputs.checklists):
            continue
        documents = {source.name: source for source in inputs.documents}
        for objection in result.objections:
            source = documents.get(objection.source or "")
            if source and objection.decided_by == PERSON and objection.check in checks:
                version, point = (source.name, source.text), (check_id(objection.check), objection.line)
                sources[version] = source
                # Runs come oldest first, so a later ruling wins.
                rulings[version][point] = objection
    cases = [_case(sources[version], list(points.values())) for version, points in rulings.items()]
    labelled = [case for case in cases if case.labels or case.dismissed]
    if not labelled:
        raise InputError(
            f"No person has ruled on a finding of `{checklists[0].name}` in a finished review in {home}. "
            "Run `moot review` and `moot overrule` first, or give --cases."
        )
    return labelled, notes


def _case(source: Source, objections: list[Objection]) -> Case:
    stood = [item for item in objections if item.outcome in ("upheld", "accepted_risk", "fixed")]
    overruled = [item for item in objections if item.outcome == "overruled"]
    return Case(source, tuple(map(_label, stood)), dismissed=tuple(map(_label, overruled)))


def _label(objection: Objection) -> Label:
    lines = (objection.line, *objection.related_lines) if objection.line else ()
    return Label(check_id(objection.check), lines)
