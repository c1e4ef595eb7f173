"""`checklist eval`, `tune`, `draft` and `label`, from names and paths to reports and files."""

import asyncio
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from engine.checks.dump import check_name, revised_file, to_yaml
from engine.checks.load import (
    SUFFIXES,
    files_behind,
    find_checklist,
    load_checklist,
    load_checklists,
    load_file,
)
from engine.errors import InputError
from engine.evaluation.stances.cases import Case, load_cases, packaged_cases
from engine.evaluation.stances.evaluate import Evaluation, evaluate, scored_checks
from engine.evaluation.stances.past_runs import cases_from_runs
from engine.evaluation.stances.report import evaluation_page
from engine.evaluation.stances.reviewing import open_model
from engine.evaluation.stances.tune import Tuning, tune
from engine.evidence.load import load_reviewed, reading_warnings
from engine.files import check_destination, write_destination
from engine.records.checklist import Checklist
from engine.records.evidence import Source
from engine.runs.disk import encode
from engine.settings import Settings

Notify = Callable[[str], None]


@dataclass(frozen=True)
class Labels:
    """Where the labelled cases come from. With neither source, they are the packaged ones."""

    paths: Sequence[Path]
    from_runs: bool
    default_check: str

    def load(self, checklists: Sequence[Checklist], home: Path, notify: Notify) -> list[Case]:
        if not self.paths and not self.from_runs:
            return packaged_cases(checklists)
        past, skipped = cases_from_runs(home, checklists) if self.from_runs else ([], [])
        for note in skipped:
            notify(note)
        return load_cases(self.paths, self.default_check) + past


def run_evaluation(
    names: Sequence[str],
    labels: Labels,
    settings: Settings,
    *,
    rules_only: bool,
    repeat: int,
    outs: Sequence[Path],
    force: bool,
    notify: Notify,
) -> Evaluation:
    if len(set(names)) < len(names):
        raise InputError(
            "--against names the same checklist. Name another, or use --repeat to see the spread."
        )
    for out in outs:
        check_destination(out, (".json", ".html"), force=force)
    checklists = [load_checklist(name, project_dir=settings.project_dir) for name in names]
    cases = labels.load(checklists, settings.home, notify)
    checks = scored_checks(checklists, cases, with_model=not rules_only)

    async def measure() -> Evaluation:
        async with open_model(None if rules_only else settings, notify) as model:
            return await evaluate(dict(zip(names, checklists, strict=True)), cases, checks, model, repeat)

    evaluation = asyncio.run(measure())
    for out in outs:
        write_destination(
            out, evaluation_page(evaluation) if out.suffix.lower() == ".html" else encode(evaluation)
        )
    return evaluation


def run_tuning(
    name: str,
    labels: Labels,
    settings: Settings,
    *,
    rules_only: bool,
    seed: int,
    out: Path,
    force: bool,
    notify: Notify,
) -> Tuning:
    origin = find_checklist(name, settings.project_dir)
    if out.resolve() in files_behind(origin, settings.project_dir):
        raise InputError(f"{out} is part of the checklist being tuned. Give --out a new file.")
    check_destination(out, SUFFIXES, force=force, new_folders=True)
    checklist = load_file(origin, project_dir=settings.project_dir)
    cases = labels.load([checklist], settings.home, notify)
    # Tuning asks hundreds of questions, which would take the default model hours.
    if not rules_only and "model" not in settings.origins and "reviewer" not in settings.role_models:
        notify("No model is named, so only the rules are tuned. Add -m to tune questions and examples too.")
        rules_only = True
    checks = scored_checks([checklist], cases, with_model=not rules_only)

    async def search() -> tuple[Checklist, Tuning]:
        async with open_model(None if rules_only else settings, notify) as model:
            return await tune(checklist, cases, checks, model, seed, notify)

    tuned, tuning = asyncio.run(search())
    if tuning.diff:
        write_destination(out, revised_file(tuned, origin, out, settings.project_dir))
        tuning.out = str(out)
    return tuning


def run_drafting(
    name: str, files: Sequence[str], settings: Settings, *, out: Path | None, force: bool, notify: Notify
) -> Path:
    from engine.evaluation.stances.drafting import draft

    check_name(name)
    path = out or settings.project_dir / "checklists" / f"{name}.yaml"
    check_destination(path, SUFFIXES, force=force, new_folders=True)
    sources = _read(files, settings, notify)

    async def ask() -> Checklist:
        async with open_model(settings, notify) as model:
            assert model
            return await draft(name, sources, model, notify)

    write_destination(path, to_yaml(asyncio.run(ask())))
    return path


def run_labelling(
    names: Sequence[str], files: Sequence[str], settings: Settings, *, out: Path, force: bool, notify: Notify
) -> list[Path]:
    """The keys that it wrote."""
    from engine.evaluation.stances.labelling import label, plan_copies, write_case

    panel = load_checklists(names, project_dir=settings.project_dir)
    checks = [check for checklist in panel for check in checklist.checks]
    documents = _read(files, settings, notify)
    copies = plan_copies(documents, out, force=force)

    # Nothing is written until all are labelled. After a failure, the same command finds the paid replies.
    async def ask() -> None:
        async with open_model(settings, notify) as model:
            assert model
            keys = [await label(document, checks, model) for document in documents]
        for document, key, copy in zip(documents, keys, copies, strict=True):
            if len(key["checks"]) < len(checks):
                notify(f"{document.name} was read in parts, so checks of the whole text are not labelled.")
            write_case(document, key, copy)

    asyncio.run(ask())
    return [copy.with_suffix(".json") for copy in copies]


def _read(files: Sequence[str], settings: Settings, notify: Notify) -> list[Source]:
    documents, empty = load_reviewed(files, settings.encoding)
    for name in empty:
        notify(f"Skipped {name}: it is empty.")
    for warning in (warning for document in documents for warning in reading_warnings(document, "en")):
        notify(warning)
    return documents
