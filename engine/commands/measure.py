"""The commands that run more than one debate."""

from pathlib import Path
from typing import Any

import click

from engine.commands.common import FILE, brief_options, debate_options, model_options, output_options


@click.command()
@click.argument("idea", required=False)
@brief_options
@debate_options
@model_options
@output_options
@click.option("-q", "--quiet", is_flag=True, help="Show no progress.")
def compare(
    idea: str | None, as_json: bool, out: tuple[Path, ...], force: bool, quiet: bool, **flags: Any
) -> None:
    """See whether the team writes a better PRD than one agent.

    It writes both, and puts both through the same review. --out takes .json or .html.

    \b
    Example:
      moot compare "Let members book tools" -s notes.md
    """
    from engine.api import split_settings
    from engine.commands.asking import job_fields
    from engine.evaluation.compare import UnfinishedError, compare_modes
    from engine.evaluation.compare_report import check_report_paths, print_comparison, write_comparison
    from engine.jobs.execute import Watcher
    from engine.kinds.job import Job
    from engine.render.live import live_view

    check_report_paths(out, force=force)
    settings, fields = split_settings(job_fields(idea, "idea", flags))
    job = Job.of(kind="prd", **fields)
    try:
        with live_view(quiet) as view:
            comparison = compare_modes(job, settings, Watcher(view.on_event, view.on_stage, view.notice))
    except UnfinishedError as stop:
        if as_json:
            click.echo(stop.result.model_dump_json(indent=2))
        raise
    if as_json:
        click.echo(comparison.model_dump_json(indent=2))
    else:
        print_comparison(comparison)
    for path in out:
        write_comparison(comparison, path)


@click.command()
@click.argument("file", type=FILE)
@model_options
@click.option("-q", "--quiet", is_flag=True, help="Show no progress.")
def batch(file: Path, quiet: bool, **flags: Any) -> int:
    """Run a JSONL file of jobs at once, and print one result a line.

    A line has the keys of a YAML brief, and `kind`. Running the file again skips what finished and
    resumes the rest.

    \b
    Example:
      moot batch jobs.jsonl --concurrency 32 > results.jsonl
    """
    import sys

    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    from engine.jobs.batch import read_jobs, run_batch
    from engine.settings import load_settings

    settings, lines = load_settings(**flags), read_jobs(file)
    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    bar = not quiet and sys.stderr.isatty()
    with Progress(
        *columns, console=Console(stderr=True), disable=not bar, redirect_stdout=sys.stdout.isatty()
    ) as progress:
        task = progress.add_task("Jobs", total=len(lines))

        def report(line: str) -> None:
            print(line, flush=True)
            progress.advance(task)
            if not (quiet or bar):
                click.echo(f"{progress.tasks[0].completed:.0f} of {len(lines)} jobs", err=True)

        tally = run_batch(lines, settings, report, lambda text: None if quiet else click.echo(text, err=True))
    if tally.invalid or tally.incomplete:
        counts = f"{tally.invalid} unusable, {tally.incomplete} unfinished"
        click.echo(f"moot: Jobs: {counts}. Their lines say why. A rerun skips the others.", err=True)
    return 3 if tally.incomplete else 2 if tally.invalid else 1 if tally.failing else 0
