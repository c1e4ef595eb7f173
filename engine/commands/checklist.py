"""`moot checklist`."""

from pathlib import Path
from typing import Any

import click

from engine.commands.common import model_options, print_json, stacked

_JSON = click.option("--json", "as_json", is_flag=True, help="Print JSON and nothing else.")
_FORCE = click.option("--force", is_flag=True, help="Overwrite a file that exists.")
_PATH = click.Path(path_type=Path)
_case_options = stacked(
    click.option("--cases", multiple=True, type=_PATH, help="A folder, document or .jsonl. Repeatable."),
    click.option("--from-runs", is_flag=True, help="Take labels from people's rulings on past reviews."),
    click.option(
        "--check",
        default="vague-term",
        show_default=True,
        metavar="ID",
        help="For statements that name none.",
    ),
    click.option("--rules-only", is_flag=True, help="Use no model."),
)


def _notify(message: str) -> None:
    from engine.safe import one_line

    click.echo(one_line(message), err=True)


@click.group()
def checklist() -> None:
    """Write, check, measure and tune reviewer stances.

    \b
    Example:
      moot checklist eval core --rules-only
    """


@checklist.command("list")
@_JSON
def list_checklists(as_json: bool) -> None:
    """List the built-in checklists and the project's own.

    \b
    Example:
      moot checklist list
    """
    from engine.checks.listing import summarise_checklists
    from engine.safe import one_line
    from engine.settings import load_settings

    summaries = summarise_checklists(load_settings().project_dir)
    if as_json:
        print_json([summary.model_dump() for summary in summaries])
        return
    width = max(len(summary.name) for summary in summaries)
    for summary in summaries:
        about = summary.error or f"{summary.checks:>2} checks  {one_line(summary.description)}"
        click.echo(f"{summary.name:<{width}}  {about}{f' ({summary.file})' if summary.file else ''}")


@checklist.command()
@click.argument("name")
@_JSON
def show(name: str, as_json: bool) -> None:
    """Print a checklist, with all that it inherits.

    \b
    Example:
      moot checklist show security
    """
    from engine.checks.dump import to_yaml
    from engine.checks.load import load_checklist
    from engine.settings import load_settings

    loaded = load_checklist(name, project_dir=load_settings().project_dir)
    if as_json:
        print_json(loaded.model_dump())
    else:
        click.echo(to_yaml(loaded), nl=False)


@checklist.command()
@click.argument("name")
@click.option("--out", type=_PATH, help="Write here, and not to moot/checklists/NAME.yaml.")
@_FORCE
def new(name: str, out: Path | None, force: bool) -> None:
    """Start a checklist from a commented example.

    \b
    Example:
      moot checklist new support
    """
    from engine.checks.dump import create_checklist
    from engine.settings import load_settings

    path = create_checklist(name, out, load_settings().project_dir, force=force)
    click.echo(path)
    _notify(f"Edit it, then run: moot checklist lint {path}")


@checklist.command()
@click.argument("files", metavar="FILE...", nargs=-1, required=True)
@_JSON
def lint(files: tuple[str, ...], as_json: bool) -> None:
    """Validate checklists, run their rule examples, and warn of bad incentives.

    FILE is a path or a checklist's name. Exits with 1 if a rule gets one of its examples wrong, and with
    2 if a file cannot be loaded.

    \b
    Example:
      moot checklist lint moot/checklists/support.yaml
    """
    from dataclasses import asdict

    from engine.checks.lint import lint_file
    from engine.checks.load import find_checklist
    from engine.debate.roles import role_named
    from engine.kinds.registry import project_roles
    from engine.safe import one_line
    from engine.settings import load_settings

    project_dir = load_settings().project_dir
    persona = role_named("writer", project_roles(project_dir)).persona
    paths = [find_checklist(file, project_dir) for file in files]
    remarks = {path: lint_file(path, writer_persona=persona, project_dir=project_dir) for path in paths}
    if as_json:
        print_json([{"file": str(path), **asdict(each)} for path in remarks for each in remarks[path]])
    else:
        for path, found in remarks.items():
            for line in [f"{each.line}: {each.level}: {each.message}" for each in found] or [" ok"]:
                click.echo(one_line(f"{path}:{line}"))
    if any(each.level == "error" for found in remarks.values() for each in found):
        raise SystemExit(1)


@checklist.command()
@click.argument("name")
@click.argument("more", metavar="[FILE]...", nargs=-1)
@click.option("--from", "files", multiple=True, required=True, metavar="FILE", help="A report or a template.")
@click.option("--out", type=_PATH, help="Write here, and not to moot/checklists/NAME.yaml.")
@_FORCE
@model_options
def draft(
    name: str, more: tuple[str, ...], files: tuple[str, ...], out: Path | None, force: bool, **flags: Any
) -> None:
    """Draft a checklist from incident reports or a house template.

    A template's required sections become rules. Code runs every example of a rule, and sends a failure
    back to the model.

    \b
    Example:
      moot checklist draft house --from incident-41.md prd-template.docx
    """
    from engine.evaluation.stances.jobs import run_drafting
    from engine.settings import load_settings

    path = run_drafting(name, [*files, *more], load_settings(**flags), out=out, force=force, notify=_notify)
    click.echo(path)
    _notify(f"A model drafted it. Read it, then try: moot review FILE -c {path}")


@checklist.command()
@click.argument("files", metavar="FILE...", nargs=-1, required=True)
@click.option(
    "-c", "--checklist", "names", multiple=True, metavar="NAME", help="Label its checks too. Repeatable."
)
@click.option("--no-default-checklist", is_flag=True, help="Leave out the checks of `core`.")
@click.option("--out", required=True, type=_PATH, help="The folder for the documents and their keys.")
@_FORCE
@model_options
def label(
    files: tuple[str, ...],
    names: tuple[str, ...],
    no_default_checklist: bool,
    out: Path,
    force: bool,
    **flags: Any,
) -> None:
    """Propose labels for your own documents, for a person to correct.

    Each document is copied to the folder, with a key beside it that is marked as model-labelled.

    \b
    Example:
      moot checklist label specs/*.md --out cases
    """
    from engine.evaluation.stances.jobs import run_labelling
    from engine.settings import load_settings

    if no_default_checklist and not names:
        raise click.UsageError("There is no checklist to label for. Add one with -c, or keep the default.")
    names = names if no_default_checklist else ("core", *names)
    for key in run_labelling(names, files, load_settings(**flags), out=out, force=force, notify=_notify):
        click.echo(key)
    _notify(f"These are model labels. Correct them, then run: moot checklist eval {names[-1]} --cases {out}")


@checklist.command("eval")
@click.argument("name")
@_case_options
@click.option("--against", metavar="NAME", help="Another checklist to set beside it.")
@click.option("--repeat", type=click.IntRange(min=1), default=1, help="Review each case this many times.")
@click.option("--out", "outs", multiple=True, type=_PATH, help="Also write .json or .html. Repeatable.")
@_FORCE
@_JSON
@model_options
def evaluate(
    name: str,
    cases: tuple[Path, ...],
    from_runs: bool,
    check: str,
    rules_only: bool,
    against: str | None,
    repeat: int,
    outs: tuple[Path, ...],
    force: bool,
    as_json: bool,
    **flags: Any,
) -> None:
    """Measure a checklist on labelled cases.

    With no --cases, a small packaged set is used. The model gets the prompt that `review` sends.
    Replies are cached, so the same evaluation is paid for once.

    \b
    A document, spec.md, has its key beside it in spec.json:
      {"defects": [{"kind": "vague-term", "lines": [12]}]}
    A .jsonl file has one statement on each line:
      {"text": "It must be fast.", "check": "vague-term", "defect": true}

    \b
    Example:
      moot checklist eval support --against core --cases cases/ --repeat 3
    """
    from engine.evaluation.stances.jobs import Labels, run_evaluation
    from engine.evaluation.stances.report import print_evaluation
    from engine.settings import load_settings

    evaluation = run_evaluation(
        [name, *([against] if against else [])],
        Labels(cases, from_runs, check),
        load_settings(**flags),
        rules_only=rules_only,
        repeat=repeat,
        outs=outs,
        force=force,
        notify=_notify,
    )
    if as_json:
        print_json(evaluation.model_dump())
    else:
        print_evaluation(evaluation)


@checklist.command()
@click.argument("name")
@_case_options
@click.option("--out", required=True, type=_PATH, help="The new YAML file.")
@click.option("--seed", default=0, help="Another number splits the cases another way.")
@_FORCE
@_JSON
@model_options
def tune(
    name: str,
    cases: tuple[Path, ...],
    from_runs: bool,
    check: str,
    rules_only: bool,
    out: Path,
    seed: int,
    force: bool,
    as_json: bool,
    **flags: Any,
) -> None:
    """Propose a better checklist from its misses and false alarms.

    Changes come from 60% of the cases, are kept only if they win on another 20%, and are reported on the
    last 20%. If none wins, no file is written. Unless a model is named, only the rules are tuned.

    \b
    Example:
      moot checklist tune core --cases labels.jsonl --out tuned.yaml
    """
    from engine.evaluation.stances.jobs import Labels, run_tuning
    from engine.evaluation.stances.report import print_tuning
    from engine.settings import load_settings

    labels, settings = Labels(cases, from_runs, check), load_settings(**flags)
    tuning = run_tuning(
        name, labels, settings, rules_only=rules_only, seed=seed, out=out, force=force, notify=_notify
    )
    if as_json:
        print_json(tuning.model_dump())
    else:
        print_tuning(tuning)
