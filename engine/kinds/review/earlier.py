"""An earlier review, from its run or from its JSON result alone."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from pydantic import ValidationError

from engine.checks.load import available_checklists, load_checklists
from engine.errors import InputError, MootError
from engine.evidence.text import read_text
from engine.kinds.review.changes import BLANK, digest, line_digests
from engine.kinds.review.known import file_key
from engine.kinds.review.record import Review
from engine.records.evidence import Source
from engine.records.inputs import EarlierReview, Inputs
from engine.records.result import BaseResult
from engine.runs.store import open_run


class _Reviewed(BaseResult):
    review: Review | None = None


def read_result(path: Path) -> _Reviewed:
    with suppress(ValidationError):
        if (result := _Reviewed.model_validate_json(read_text(path))).kind == "review":
            return result
    raise InputError(
        f"{path} is not the JSON result of a review. Make one with `moot review FILE --out RESULT.json`."
    )


def read_earlier(reference: str, home: Path, documents: Sequence[Source]) -> EarlierReview:
    """With its files under the names that they have now."""
    if reference.lower().endswith(".json") or Path(reference).name != reference:
        result: _Reviewed | None = read_result(Path(reference))
    else:
        run = open_run(home, reference)
        if run.inputs().kind != "review":
            raise InputError(
                f"Run {run.id} is not a review. Give --since one that is: `moot runs` lists them."
            )
        result = run.result(_Reviewed)
    if result is None or result.review is None or result.status != "complete":
        raise InputError(
            f"The review {reference} has not finished. Resume it, or give --since an earlier one."
        )
    review = result.review
    if not review.lines:
        # Format 1 kept the text only in the run's folder.
        with suppress(MootError):
            inputs = open_run(home, result.run_id).inputs()
            review.lines = {document.name: line_digests(document) for document in inputs.documents}
            review.read_with = read_with(inputs)
    names = _present_names(review, documents)
    if not names:
        raise InputError(
            f"Run {result.run_id} reviewed {', '.join(review.files)}, and none of these files. "
            "Give --since a review of the same files, or leave it out."
        )
    findings = [finding for finding in result.objections if finding.source in names]
    for finding in findings:
        finding.source = names[finding.source or ""]
        finding.mentions = [
            mention.model_copy(update={"source": names[mention.source]})
            for mention in finding.mentions
            if mention.source in names
        ]
    return EarlierReview(
        run_id=result.run_id,
        lines={now: review.lines.get(then) for then, now in names.items()},
        absent=[name for name in review.files if name not in names],
        read_with=review.read_with,
        rules_only=review.rules_only,
        findings=findings,
        facts=result.facts,
        strengths=review.strengths,
        last_number=max([review.last_number, *(number_of(finding.id) for finding in result.objections)]),
    )


def number_of(finding_id: str) -> int:
    return int(digits) if (digits := finding_id[1:]).isdecimal() else 0


def read_with(inputs: Inputs) -> list[str]:
    """A built-in checklist is known by its name, so that a new release of Moot reopens nothing."""
    if inputs.rules_only:
        return []
    checks = [check for checklist in inputs.checklists for check in checklist.checks if not check.rule_only]
    packs = sorted({check.pack for check in checks} & available_checklists().keys())
    built_in = {(check.name, check.question) for pack in packs for check in load_checklists([pack])[0].checks}
    own = [f"{c.name} {digest(c.question)}" for c in checks if (c.name, c.question) not in built_in]
    return [*packs, *own, *(f"evidence {digest(source.text)}" for source in inputs.sources)]


def _present_names(review: Review, documents: Sequence[Source]) -> dict[str, str]:
    """A file that was renamed, or checked out elsewhere, is known by its lines."""
    present = {file_key(document.name): document for document in documents}
    names = {name: present.pop(file_key(name)).name for name in review.files if file_key(name) in present}
    for name in (name for name in review.files if name not in names):
        shares = {key: _shared(name, review.lines.get(name), document) for key, document in present.items()}
        if shares and shares[best := max(shares, key=shares.__getitem__)] > 0.5:
            names[name] = present.pop(best).name
    return names


def _shared(name: str, digests: str | None, document: Source) -> float:
    if digests is None:
        return Path(name).name == Path(document.name).name
    before = set(digests.split()) - {BLANK}
    return len(before & set(line_digests(document).split())) / max(1, len(before))
