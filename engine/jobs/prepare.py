"""Check a job and freeze everything that it needs. Nothing is spent until this has passed."""

from engine.checks.load import load_checklists
from engine.errors import InputError
from engine.evidence.load import load_sources
from engine.jobs.lineage import bind_to_log
from engine.kinds.job import Job
from engine.kinds.registry import kind_class, kind_of, project_roles
from engine.records.inputs import Inputs
from engine.runs.store import new_run_id
from engine.settings import Settings


def prepare(job: Job, settings: Settings) -> Inputs:
    inputs = kind_class(job.kind).inputs_from(job, settings)
    names = [*([kind_of(inputs).default_checklist()] if job.default_checklist else []), *job.checklists]
    if not names:
        raise InputError("There is no checklist to review with. Add one with -c, or keep the default.")
    inputs.checklists = load_checklists(names, project_dir=settings.project_dir)
    if job.rules_only and not any(check.rule for each in inputs.checklists for check in each.checks):
        raise InputError(
            f"--rules-only would check nothing: no check of {', '.join(names)} has a rule. "
            "Leave it out, or add a checklist that has rules."
        )
    if job.web and not settings.searxng_url:
        raise InputError("--web needs a SearXNG instance. Name it in MOOT_SEARXNG_URL or in moot.toml.")
    if job.web and job.mode == "single":
        raise InputError("--web needs the researcher, who has no part in this job. Leave it out.")
    loaded = load_sources(job.sources, home=settings.home, lang=inputs.brief.lang, encoding=settings.encoding)
    # A file is not its own evidence.
    reviewed = {document.text for document in inputs.documents}
    inputs.sources += [source for source in loaded.sources if source.text not in reviewed]
    inputs.warnings += loaded.warnings
    bind_to_log(inputs, settings)
    inputs.run_id, inputs.settings, inputs.roles = (
        new_run_id(),
        settings.frozen(),
        project_roles(settings.project_dir),
    )
    return inputs
