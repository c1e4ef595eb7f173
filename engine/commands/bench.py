"""The quality benchmark."""

from pathlib import Path
from typing import Any

import click

from engine.commands.common import FILE, model_options

_METHODS = ("single", "vote", "debate")


@click.command()
@click.argument("cases", type=FILE)
@click.option(
    "--case", "patterns", multiple=True, metavar="NAME", help="Only these; * matches anything. Repeatable."
)
@click.option("--lang", type=click.Choice(["en", "zh"]), help="Only the cases in this language.")
@click.option(
    "--method", "methods", multiple=True, type=click.Choice(_METHODS), default=_METHODS,
    help="Only these. A vote needs the debate's token count, so it runs the debate too. Repeatable.",
)  # fmt: skip
@click.option("--one-order", is_flag=True, help="Do not ask again with the options reversed.")
@click.option(
    "--bury", "filler", multiple=True, metavar="PATH",
    help="Hide each case in 100 times as much text, drawn from this file or folder. Repeatable.",
)  # fmt: skip
@click.option(
    "--layout", type=click.Choice(["files", "around", "between"]), default="files", show_default=True,
    help="Where --bury puts the filler: in extra files, around each file's text, or between all paragraphs.",
)  # fmt: skip
@model_options
@click.option("--json", "as_json", is_flag=True, help="Print the scores and every trial as one JSON object.")
@click.option("-q", "--quiet", is_flag=True, help="Show no progress.")
def bench(
    cases: Path,
    patterns: tuple[str, ...],
    lang: str | None,
    methods: tuple[Any, ...],
    one_order: bool,
    filler: tuple[str, ...],
    layout: str,
    as_json: bool,
    quiet: bool,
    **flags: Any,
) -> None:
    """Score one call, a vote and the debate on labelled decisions.

    CASES has a folder for each decision, with case.json and sources/. Running it again pays only for
    what is missing. Budgets apply to each method on each case.

    \b
    Example:
      moot bench samples/cases --case 'roof-*' -m qwen:qwen-plus
    """
    from engine.evaluation.bench.burying import bury, load_filler
    from engine.evaluation.bench.cases import load_cases
    from engine.evaluation.bench.report import describe, print_report
    from engine.evaluation.bench.trials import Plan, run_bench
    from engine.settings import load_settings

    def progress(text: str) -> None:
        if not quiet:
            click.echo(text, err=True)

    settings = load_settings(**flags)
    chosen = load_cases(cases, home=settings.home, patterns=patterns, language=lang)
    if filler:
        paragraphs = load_filler(filler, home=settings.home)
        chosen = [bury(case, paragraphs, layout) for case in chosen]
    plan = Plan(chosen, list(dict.fromkeys(methods)), both_orders=not one_order)
    report = run_bench(plan, settings, lambda trial: progress(describe(trial)), progress)
    if as_json:
        click.echo(report.model_dump_json(indent=2))
    else:
        print_report(report)
