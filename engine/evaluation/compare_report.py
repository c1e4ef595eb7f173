"""A comparison in words, a table and a chart."""

from collections.abc import Sequence
from pathlib import Path

from engine.evaluation.compare import ModeComparison, Side
from engine.files import check_destination, write_destination
from engine.language import translate, translate_in
from engine.render.chart_screen import print_blocks, report_console
from engine.render.html.charts import BarChart, Block, Paragraph, Table, chart_page
from engine.render.label import Label, pgettext
from engine.render.labels import Labels


def check_report_paths(paths: Sequence[Path], *, force: bool) -> None:
    for path in paths:
        check_destination(path, (".json", ".html"), force=force)


def print_comparison(comparison: ModeComparison) -> None:
    print_blocks(report_console(), _blocks(comparison))


def write_comparison(comparison: ModeComparison, path: Path) -> None:
    if path.suffix.lower() == ".html":
        title = translate(comparison.lang, "One agent against the team")
        write_destination(path, chart_page(title, comparison.lang, _blocks(comparison)))
    else:
        write_destination(path, comparison.model_dump_json(indent=2) + "\n")


def _measures(side: Side) -> dict[Label, float | None]:
    usage = side.usage
    return {
        pgettext("comparison", "Cited facts"): side.cited_facts,
        pgettext("comparison", "Acceptance tests"): side.acceptance_tests,
        pgettext("comparison", "Testable acceptance tests"): side.testable_acceptance_tests,
        pgettext("comparison", "Problems caught"): side.problems_caught,
        pgettext("comparison", "Problems left"): side.problems_left,
        pgettext("comparison", "Blockers and major problems left"): side.serious_problems_left,
        pgettext("comparison", "Tokens"): usage.tokens,
        pgettext("comparison", "Seconds"): usage.seconds and round(usage.seconds, 1),
    }


def _blocks(comparison: ModeComparison) -> list[Block]:
    lang, single, team = comparison.lang, comparison.single, comparison.team
    if comparison.single_was_enough:
        verdict = translate(lang, "The single agent was enough.")
    else:
        verdict = translate(lang, "The team did better.")
    left = translate(
        lang,
        "Serious problems left: {single} by the single agent, {team} by the team.",
        single=single.serious_problems_left,
        team=team.serious_problems_left,
    )
    names = [translate_in(lang, *label) for label in _measures(single)]
    series = {
        translate(lang, "Single"): list(_measures(single).values()),
        translate(lang, "Team"): list(_measures(team).values()),
    }
    rows = [
        [name, *("?" if values[row] is None else f"{values[row]:,.10g}" for values in series.values())]
        for row, name in enumerate(names)
    ]
    rows.append([translate_in(lang, "comparison", "Run"), single.run_id, team.run_id])
    rows.append([translate(lang, "Its review"), single.review_run_id, team.review_run_id])
    caveat = translate(
        lang, "This rests on one review of each result. A difference of one or two problems may be chance."
    )
    return [
        Paragraph(Labels(lang).paragraph([verdict, left]), lead=True),
        Table(comparison.idea[:200], ["", *series], rows),
        BarChart(translate(lang, "Side by side"), names, series, scale_each_group=True),
        Paragraph(caveat),
    ]
