"""Check a job and freeze everything that it needs. Nothing is spent until this has passed."""

from collections.abc import Iterable
from datetime import UTC, datetime
from typing import Any

from engine.checks.load import load_checklists
from engine.debate.roles import read_overrides
from engine.errors import InputError
from engine.evidence.load import load_reviewed, load_sources, reading_warnings
from engine.jobs.job import Job
from engine.jobs.rulings_file import read_baseline, read_rulings
from engine.kinds.document.template import load_template
from engine.language import detect_language, translate
from engine.records.brief import Brief
from engine.records.evidence import BRIEF_SOURCE, Source
from engine.records.inputs import Inputs
from engine.runs.store import new_run_id
from engine.safe import strip_controls
from engine.settings import Settings

_DEFAULT_CHECKLISTS = {"decision": "decision-risk", "prd": "core", "review": "core"}
_SUBJECTS = {"decision": "question", "prd": "idea"}
_MOST_OPTIONS = 12
_LANGUAGE_SAMPLE = 20_000


def prepare(job: Job, settings: Settings) -> Inputs:
    kind, checklist, template = job.kind, _DEFAULT_CHECKLISTS.get(job.kind), None
    if checklist is None:
        kind, template = load_template(job.kind, settings.project_dir)
        checklist = template.checklist
    names = [*([checklist] if job.default_checklist else []), *job.checklists]
    if not names:
        raise InputError("There is no checklist to review with. Add one with -c, or keep the default.")
    checklists = load_checklists(names, project_dir=settings.project_dir)
    if job.rules_only and not any(check.rule for each in checklists for check in each.checks):
        raise InputError(
            f"--rules-only would check nothing: no check of {', '.join(names)} has a rule. "
            "Leave it out, or add a checklist that has rules."
        )
    if job.web and not settings.searxng_url:
        raise InputError("--web needs a SearXNG instance. Name it in MOOT_SEARXNG_URL or in moot.toml.")
    if job.web and (job.mode == "single" or kind == "review"):
        raise InputError("--web needs the researcher, who has no part in this job. Leave it out.")
    fields = _reviewing(job, settings) if kind == "review" else _authoring(job)
    brief: Brief = fields["brief"]
    loaded = load_sources(job.sources, home=settings.home, lang=brief.lang)
    reviewed = {document.text for document in fields.get("documents", [])}
    inputs = Inputs(
        **job.model_dump(include={"mode", "rounds", "votes", "rules_only", "web", "fail_on"}),
        **fields,
        run_id=new_run_id(),
        created_at=datetime.now(UTC),
        kind=kind,
        checklists=checklists,
        template=template.model_dump() if template else None,
        roles=read_overrides(settings.project_dir),
        settings=settings.frozen(),
    )
    # A file is not its own evidence.
    inputs.sources += [source for source in loaded.sources if source.text not in reviewed]
    inputs.warnings += loaded.warnings
    return inputs


def cleaned(text: str) -> str:
    """Typed text with line feeds only and no control characters, so that its lines can be cited."""
    return strip_controls(text).rstrip()


def distinct(texts: Iterable[str], flag: str) -> list[str]:
    kept = [cleaned(text).strip() for text in texts]
    if not all(kept):
        raise InputError(f"A {flag} is empty. Give its text, or leave it out.")
    if twice := next((text for index, text in enumerate(kept) if text in kept[:index]), None):
        raise InputError(f"{flag} '{twice}' is given twice. Give it once.")
    return kept


def checked_options(texts: Iterable[str]) -> list[str]:
    options = distinct(texts, "--option")
    if len(options) == 1:
        raise InputError("One option is no choice. Give at least two, or none to have them listed for you.")
    if len(options) > _MOST_OPTIONS:
        raise InputError(f"There are {len(options)} options. Shortlist {_MOST_OPTIONS} at most.")
    return options


def _authoring(job: Job) -> dict[str, Any]:
    text = cleaned(job.text)
    if not text:
        subject = _SUBJECTS.get(job.kind, "topic")
        raise InputError(f"The {subject} is empty. Give it as text, in --brief, or as - for standard input.")
    if job.kind != "decision" and (job.options or job.criteria):
        raise InputError("Options and criteria belong to a decision. Leave them out, or use `moot decide`.")
    brief = Brief(
        text=text,
        lang=job.lang or detect_language(text),
        name=cleaned(job.name or "").strip() or None,
        options=checked_options(job.options),
        must=distinct(job.must, "--must"),
        criteria=dict(zip(distinct(job.criteria, "--criterion"), job.criteria.values(), strict=True)),
        **job.model_dump(include={"sources", "words", "data_model"}),
    )
    return {"brief": brief, "sources": [Source(name=BRIEF_SOURCE, format="markdown", text=text + "\n")]}


def _reviewing(job: Job, settings: Settings) -> dict[str, Any]:
    if not job.files:
        raise InputError("There is nothing to review. Name at least one file.")
    documents, empty = load_reviewed(job.files)
    lang = job.lang or detect_language("".join(document.text[:_LANGUAGE_SAMPLE] for document in documents))
    names = [document.name for document in documents]
    warnings = [translate(lang, "Skipped {name}: it is empty.", name=name) for name in empty]
    warnings += [warning for document in documents for warning in reading_warnings(document, lang)]
    return {
        "brief": Brief(text=", ".join(names), lang=lang, files=names, sources=job.sources),
        "documents": documents,
        "baseline": read_baseline(job.baseline) if job.baseline else [],
        "overruled": read_rulings(settings.project_dir),
        "warnings": warnings,
    }
