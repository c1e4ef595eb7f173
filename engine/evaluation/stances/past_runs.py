"""Cases made from past reviews: what stood is a defect, and what a person overruled is not."""

from collections import defaultdict
from pathlib import Path

from engine.errors import InputError
from engine.evaluation.stances.cases import Case, Label, check_id
from engine.kinds.result import Result
from engine.records.base import PERSON
from engine.records.evidence import Source
from engine.records.objection import Objection
from engine.runs.store import list_runs


def cases_from_runs(home: Path) -> tuple[list[Case], list[str]]:
    """One case for each version of a file that was reviewed, and a note of each run that was unreadable."""
    sources: dict[tuple[str, str], Source] = {}
    rulings: dict[tuple[str, str], dict[tuple[str, int | None], Objection]] = defaultdict(dict)
    notes = []
    for run in list_runs(home):
        try:
            result = run.complete_result(Result) if run.label().kind == "review" else None
            if result is None:
                continue
            documents = {source.name: source for source in run.inputs().documents}
        except InputError as error:
            notes.append(f"Skipped: {error}")
            continue
        for objection in result.objections:
            if source := documents.get(objection.source or ""):
                version, point = (source.name, source.text), (check_id(objection.check), objection.line)
                sources[version] = source
                earlier = rulings[version].get(point)
                # Runs come oldest first. A later ruling wins, but no model's wins over a person's.
                if not earlier or earlier.decided_by != PERSON or objection.decided_by == PERSON:
                    rulings[version][point] = objection
    cases = [_case(sources[version], list(points.values())) for version, points in rulings.items()]
    labelled = [case for case in cases if case.labels or case.dismissed]
    if not labelled:
        raise InputError(
            f"No finished review in {home} has a finding that stood or that a person overruled. "
            "Run `moot review` and `moot overrule` first, or give --cases."
        )
    return labelled, notes


def _case(source: Source, objections: list[Objection]) -> Case:
    stood = [item for item in objections if item.outcome in ("upheld", "accepted_risk")]
    overruled = [item for item in objections if item.outcome == "overruled" and item.decided_by == PERSON]
    return Case(source, tuple(map(_label, stood)), dismissed=tuple(map(_label, overruled)))


def _label(objection: Objection) -> Label:
    lines = (objection.line, *objection.related_lines) if objection.line else ()
    return Label(check_id(objection.check), lines)
