"""Options and helpers that several commands share."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import click

Command = TypeVar("Command", bound=Callable[..., Any])
FILE = click.Path(path_type=Path)
SEVERITY = click.Choice(["blocker", "major", "minor", "never"])


def stacked(*decorators: Callable[[Any], Any]) -> Callable[[Command], Command]:
    def apply(command: Command) -> Command:
        for decorator in reversed(decorators):
            command = decorator(command)
        return command

    return apply


def pairs(context: click.Context, parameter: click.Parameter, values: tuple[str, ...]) -> dict[str, str]:
    """Read a repeated NAME=VALUE option."""
    found: dict[str, str] = {}
    for value in values:
        name, _, rest = (part.strip() for part in value.rpartition("="))
        if not name or not rest or name in found:
            raise click.BadParameter(f"'{value}' should read {parameter.metavar}, with each name given once.")
        found[name] = rest
    return found


def complete_run(context: click.Context, parameter: click.Parameter, typed: str) -> list[str]:
    from engine.errors import MootError
    from engine.runs.store import list_runs
    from engine.settings import load_settings

    try:
        ids = [run.id for run in list_runs(load_settings().home)]
    except MootError:
        ids = []
    return [name for name in ["last", *reversed(ids)] if name.startswith(typed)]


def complete_checklist(context: click.Context, parameter: click.Parameter, typed: str) -> list[str]:
    from engine.checks.load import available_checklists
    from engine.errors import MootError
    from engine.settings import load_settings

    try:
        names = available_checklists(load_settings().project_dir)
    except MootError:
        names = available_checklists()
    return [name for name in names if name.startswith(typed)]


def print_json(value: object) -> None:
    click.echo(json.dumps(value, ensure_ascii=False, indent=2))


model_options = stacked(
    click.option(
        "-m", "--model", metavar="PROVIDER:NAME",
        help="Such as qwen:qwen-plus. Default: embedded, or a stored run's own.",
    ),
    click.option("--base-url", metavar="URL", help="An OpenAI-compatible endpoint, for custom:NAME."),
    click.option("--model-command", metavar="TEXT", help="A program that answers prompts, for command:NAME."),
    click.option(
        "--role-model", "role_models", multiple=True, metavar="ROLE=MODEL", callback=pairs,
        help="Another model for one role. Repeatable.",
    ),
    click.option("--concurrency", type=int, metavar="N", help="Calls in flight."),
    click.option("--timeout", type=float, metavar="SECONDS", help="Time allowed for a call."),
    click.option("--context-tokens", type=int, metavar="N", help="The model's context size."),
    click.option("--token-budget", type=int, metavar="N", help="Stop before a run passes this many tokens."),
    click.option("--max-cost", type=float, metavar="USD", help="Stop before a run passes this cost."),
)  # fmt: skip

output_options = stacked(
    click.option("--json", "as_json", is_flag=True, help="Print the result as one JSON object."),
    click.option(
        "--out",
        multiple=True,
        type=FILE,
        help="Also write .md, .json, .html, .docx, .sarif, .csv or .xlsx. Repeatable.",
    ),
    click.option("--force", is_flag=True, help="Let --out replace a file."),
)

tasks_option = click.option(
    "--tasks", multiple=True, type=FILE,
    help="Write a PRD's tasks: .md for a coding agent, .csv for Jira or Linear. Repeatable.",
)  # fmt: skip

running_options = stacked(
    model_options,
    output_options,
    click.option("--fail-on", type=SEVERITY, help="Exit 1 if an upheld objection is this grave."),
    click.option("--interactive", is_flag=True, help="Pause after each round to take part."),
    click.option("-q", "--quiet", is_flag=True, help="Show no progress."),
)

source_option = click.option(
    "-s", "--source", "sources", multiple=True, type=click.Path(readable=False),
    help="A file, folder or URL of evidence. Repeatable.",
)  # fmt: skip
precedent_option = click.option(
    "--no-precedent", is_flag=True, help="Leave out the repository's accepted decision records."
)
must_option = click.option("--must", multiple=True, metavar="TEXT", help="A hard constraint. Repeatable.")
rounds_option = click.option(
    "--rounds", type=click.IntRange(1, 3), help="At most this many. Default: 3, or a stored run's own."
)

debate_options = stacked(
    source_option,
    click.option(
        "-c", "--checklist", "checklists", multiple=True, metavar="NAME", shell_complete=complete_checklist,
        help="Add a reviewer with this stance or YAML file. Repeatable.",
    ),
    click.option("--no-default-checklist", is_flag=True, help="Leave out the job's own checklist."),
    click.option("--votes", type=int, metavar="N", help="Keep what a majority of N reviewers raises."),
    click.option("--mode", type=click.Choice(["debate", "pipeline", "single"]), help="Default: debate."),
    rounds_option,
    click.option("--lang", metavar="CODE", help="Output language: en, zh... Default: the brief's."),
)  # fmt: skip

brief_options = stacked(
    click.option("--brief", type=FILE, help="Read the job from a text, Markdown or YAML file."),
    must_option,
    click.option("--web", is_flag=True, help="Let the researcher search your SearXNG instance."),
)
run_argument = click.argument("run", shell_complete=complete_run)
