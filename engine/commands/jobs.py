"""The commands that start a debate."""

import sys
from typing import Any

import click

from engine.commands.common import (
    FILE,
    brief_options,
    debate_options,
    pairs,
    precedent_option,
    running_options,
    tasks_option,
)


def _start(
    kind: str, text: str | None, label: str, flags: dict[str, Any], default_fail_on: Any = None
) -> int:
    from engine.api import run_job
    from engine.commands.asking import job_fields
    from engine.commands.delivery import Delivery

    delivery = Delivery.take(flags)
    fields = job_fields(text, label, flags)
    delivery.spare([flags.get("brief"), *fields.get("sources", ()), *fields.get("files", ())])
    fail_on = delivery.threshold(default_fail_on)
    return delivery.run(lambda watcher: run_job(kind=kind, watcher=watcher, fail_on=fail_on, **fields))


@click.command()
@click.argument("question", required=False)
@click.option("--option", "options", multiple=True, metavar="TEXT", help="Give two or more, or none.")
@click.option(
    "--criterion", "criteria", multiple=True, metavar="NAME=WEIGHT", callback=pairs,
    help="Score the options on this. Repeatable.",
)  # fmt: skip
@brief_options
@debate_options
@precedent_option
@running_options
def decide(question: str | None, **flags: Any) -> int:
    """Settle a contested question from your sources.

    QUESTION is text, or - for standard input.

    \b
    Example:
      moot decide "Ship offline mode in March?" -s notes/ \\
        --option "Ship it" --option "Defer it" --out adr.md
    """
    return _start("decision", question, "question", flags)


@click.command()
@click.argument("idea", required=False)
@click.option("--name", metavar="TEXT", help="The PRD's title.")
@click.option("--from", "from_run", metavar="RUN", help="A decision whose outcome binds this PRD.")
@click.option("--data-model", is_flag=True, help="Add the entities and their relations.")
@brief_options
@debate_options
@precedent_option
@running_options
@tasks_option
def prd(idea: str | None, **flags: Any) -> int:
    """Write a PRD that engineers can schedule from.

    IDEA is text, or - for standard input.

    \b
    Example:
      moot prd "Let members book tools" -s notes.md --out prd.docx
    """
    return _start("prd", idea, "idea", flags)


@click.command()
@click.argument("kind")
@click.argument("topic", required=False)
@click.option("--words", type=int, metavar="N", help="The length to aim for.")
@brief_options
@debate_options
@running_options
def write(kind: str, topic: str | None, **flags: Any) -> int:
    """Write an article, a design, a plan or a report.

    KIND is article, tech-design, campaign-plan, analysis-report, or one of your own. TOPIC is text, or -
    for standard input. Without it, a terminal asks for one topic after another.

    \b
    Example:
      moot write article "Idempotency keys" --words 900
    """
    from engine.errors import InputError
    from engine.kinds.document.template import load_template
    from engine.settings import load_settings

    load_template(kind, load_settings().project_dir)
    if topic is not None or flags["brief"] or not sys.stdin.isatty():
        return _start(kind, topic, "topic", flags)
    if flags["out"]:
        raise InputError("--out holds one document. Give the topic as an argument, or leave --out away.")
    code = 0
    while code < 2 and (
        topic := click.prompt("Topic (none to stop)", default="", show_default=False, err=True)
    ):
        code = max(code, _start(kind, topic, "topic", dict(flags)))
    return code


@click.command()
@click.argument("files", nargs=-1, required=True, metavar="FILE...", type=click.Path(readable=False))
@click.option("--rules-only", is_flag=True, help="Run only the checks that need no model.")
@click.option("--baseline", type=FILE, help="An earlier review's JSON: fail only on new findings.")
@click.option("--since", metavar="RUN|RESULT.json", help="An earlier review: read only what has changed.")
@debate_options
@precedent_option
@running_options
def review(**flags: Any) -> int:
    """Put your own PRD or spec through the debate.

    The files are never changed. It exits 1 on an upheld blocker, unless --fail-on says otherwise.

    \b
    Example:
      moot review spec.md -c security --fail-on major
    """
    return _start("review", "", "file", flags, "blocker")
