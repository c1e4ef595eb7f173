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
@click.option(
    "--reviews", is_flag=True,
    help="CASES is a document to review, or a folder of them. A *.gaps.csv there implies it.",
)  # fmt: skip
@click.option(
    "--judge-model", metavar="PROVIDER:NAME", help="Who judges the reviews. Default: the same model."
)
@click.option("--judge-base-url", metavar="URL", help="The judge's own endpoint.")
@click.option("--no-judge", is_flag=True, help="Only make the reviews. A later run without this judges them.")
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
    reviews: bool,
    judge_model: str | None,
    judge_base_url: str | None,
    no_judge: bool,
    as_json: bool,
    quiet: bool,
    **flags: Any,
) -> None:
    """Score the debate against one call, on decisions or on reviews.

    CASES has a folder for each decision, with case.json and sources/. Running it again pays only for
    what is missing. Budgets apply to each method on each case.

    With --reviews, each document is reviewed by Moot and by one plain call, and a model judges both lists
    blind. NAME.gaps.csv may list its known gaps, and NAME.one-call.json what the call found.

    \b
    Examples:
      moot bench samples/cases --case 'roof-*' -m qwen:qwen-plus
      moot bench specs --reviews -m qwen:qwen-plus --judge-model qwen:qwen-max
    """
    from engine.evaluation.bench.burying import bury, load_filler
    from engine.evaluation.bench.cases import load_cases
    from engine.evaluation.bench.report import describe, print_report
    from engine.evaluation.bench.reviews.compare import compare
    from engine.evaluation.bench.reviews.scores import print_comparison
    from engine.evaluation.bench.reviews.specs import holds_specs, load_specs
    from engine.evaluation.bench.trials import Plan, run_bench
    from engine.settings import load_settings, provider_of

    def progress(text: str) -> None:
        if not quiet:
            click.echo(text, err=True)

    # The decision records of the folder in which it happens to run are no part of a case.
    settings = load_settings(**flags).model_copy(update={"precedent": False})
    if reviews or holds_specs(cases):
        if lang or filler or one_order or methods != _METHODS:
            raise click.UsageError("--lang, --method, --one-order and --bury are for decisions, not reviews.")
        own = {"model": judge_model, "base_url": judge_base_url}
        # The reviewers' address is not that of a judge from another provider.
        if judge_model and provider_of(judge_model) != provider_of(settings.model):
            flags["base_url"] = None
        judging = load_settings(**flags | {name: value for name, value in own.items() if value})
        judging = judging.model_copy(update={"role_models": {}})
        comparison = compare(load_specs(cases, patterns), settings, None if no_judge else judging, progress)
        if as_json:
            click.echo(comparison.model_dump_json(indent=2))
        else:
            print_comparison(comparison)
        return
    if judge_model or judge_base_url or no_judge:
        raise click.UsageError("Only reviews have a judge. Add --reviews, or leave the judge's options out.")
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
