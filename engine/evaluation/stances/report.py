"""Evaluations and tunings in words and tables, for the terminal and for a page."""

from collections.abc import Iterator

from engine.evaluation.stances.evaluate import Evaluation, Item, StanceReport
from engine.evaluation.stances.scoring import Score
from engine.evaluation.stances.tune import Tuning
from engine.records.usage import Usage
from engine.render.chart_screen import print_blocks, report_console
from engine.render.html.charts import BarChart, Block, Paragraph, Table, chart_page
from engine.safe import one_line, strip_controls

_SCORE_COLUMNS = ("Catches", "Misses", "False alarms", "Precision", "Recall", "F1")
_KINDS = {"miss": "miss", "false_alarm": "false alarm", "catch": "catch"}
_ITEMS_PRINTED = 5


def print_evaluation(evaluation: Evaluation) -> None:
    console = report_console()
    print_blocks(console, _overview(evaluation))
    for stance in evaluation.stances:
        print_blocks(console, [_check_table(stance)])
        for line in _item_lines(stance, evaluation.repeat):
            console.print(line, soft_wrap=True)
    print_blocks(console, _conclusions(evaluation))


def evaluation_page(evaluation: Evaluation) -> str:
    checks = [check.check for check in evaluation.stances[0].checks]
    totals = {s.name: [s.total.precision, s.total.recall, s.total.f1] for s in evaluation.stances}
    by_check = {stance.name: [check.f1 for check in stance.checks] for stance in evaluation.stances}
    blocks: list[Block] = [
        *_overview(evaluation),
        *_conclusions(evaluation),
        BarChart("All checks", ["Precision", "Recall", "F1"], totals, "{:.2f}", 1),
        BarChart("F1 by check", checks, by_check, "{:.2f}", 1),
    ]
    for stance in evaluation.stances:
        rows = [
            [check.check, _kind(item, evaluation.repeat), _place(item), item.text, item.problem or ""]
            for check in stance.checks
            for kind in _KINDS
            for item in check.items
            if item.kind == kind
        ]
        columns = ["Check", "Result", "Where", "Text", "Finding"]
        blocks += [_check_table(stance), Table(f"{stance.name}, line by line", columns, rows)]
    title = " against ".join(stance.name for stance in evaluation.stances)
    return chart_page(f"Checklist evaluation: {title}", "en", blocks)


def print_tuning(tuning: Tuning) -> None:
    console = report_console()
    if tuning.diff:
        console.print(strip_controls(tuning.diff), soft_wrap=True)
    trials = [[t.change, _figure(t.validation.f1), "kept" if t.kept else ""] for t in tuning.trials]
    splits = [
        [f"{name} ({split.cases})", when, *_score_cells(score)[3:], str(score.false_alarms)]
        for name, split in (("train", tuning.train), ("validation", tuning.validation), ("test", tuning.test))
        for when, score in (("before", split.before), ("after", split.after))
    ]
    blocks: list[Block] = [
        *([Table("Changes tried", ["Change", "Validation F1", ""], trials)] if trials else []),
        Table("Results", ["Split (cases)", "", "Precision", "Recall", "F1", "False alarms"], splits),
        *map(Paragraph, tuning.notes),
        *([Paragraph(f"Cost with {tuning.model}: {_cost(tuning.usage)}.")] if tuning.model else []),
        Paragraph(_tuning_verdict(tuning), lead=True),
    ]
    print_blocks(console, blocks)


def _tuning_verdict(tuning: Tuning) -> str:
    if not tuning.diff:
        return "No improvement: no change won on the validation split, so no file was written."
    test = tuning.test
    verdict = f"On the unseen test split, F1 went from {_figure(test.before.f1)} to {_figure(test.after.f1)}"
    if tuning.gain_interval:
        verdict += " (95% interval of the gain: {:+.2f} to {:+.2f})".format(*tuning.gain_interval)
    if not test.after.beats(test.before):
        verdict += ". The gain on validation did not carry over, so label more cases before you adopt it"
    return f"{verdict}. Wrote {tuning.out}."


def _overview(evaluation: Evaluation) -> list[Block]:
    counts = ((evaluation.documents, "document"), (evaluation.statements, "statement"))
    cases = " and ".join(_count(number, noun) for number, noun in counts if number)
    reviewer = f"rules and {evaluation.model}" if evaluation.model else "rules only"
    repeats = f" Counts are summed over {evaluation.repeat} repeats." if evaluation.repeat > 1 else ""
    return [Paragraph(f"{cases}; {reviewer}.{repeats}")]


def _conclusions(evaluation: Evaluation) -> list[Block]:
    stances = evaluation.stances
    measures = {
        "Precision": [_figure(s.total.precision) for s in stances],
        "Recall": [_figure(s.total.recall) for s in stances],
        "F1": [_figure(s.total.f1) for s in stances],
        "F1 over the repeats": [_spread(s) for s in stances],
        "False alarms per sound document": [_figure(s.false_alarms_per_sound_document) for s in stances],
        "Share of sound statements flagged": [_figure(s.sound_statements_flagged) for s in stances],
        "Cost": [_cost(s.usage) for s in stances],
        "Cost with no cache": [_cost(s.usage_uncached) if evaluation.model else "-" for s in stances],
    }
    rows = [[name, *cells] for name, cells in measures.items() if set(cells) != {"-"}]
    blocks: list[Block] = [Table("Summary", ["", *(stance.name for stance in stances)], rows)]
    if evaluation.f1_flagging_everything is not None:
        blocks.append(
            Paragraph(f"Flagging every statement scores F1 {evaluation.f1_flagging_everything:.2f}.")
        )
    blocks += map(Paragraph, evaluation.notes)
    return blocks + [
        Paragraph(f"{stance.name} is a {name} on these cases: {reason}.", lead=True)
        for stance in stances
        for name, reason in stance.diagnoses.items()
    ]


def _check_table(stance: StanceReport) -> Table:
    rows = [[check.check, *_score_cells(check)] for check in stance.checks]
    return Table(stance.name, ["Check", *_SCORE_COLUMNS], [*rows, ["all", *_score_cells(stance.total)]])


def _item_lines(stance: StanceReport, repeat: int) -> Iterator[str]:
    for check in stance.checks:
        for kind in _KINDS:
            items = [item for item in check.items if item.kind == kind]
            for item in items[:_ITEMS_PRINTED]:
                text = item.text or item.problem or "(something missing)"
                shown = text if len(text) <= 160 else f"{text[:159]}…"
                yield one_line(f"{_place(item)}: {_kind(item, repeat)} [{check.check}] {shown}")
            if len(items) > _ITEMS_PRINTED:
                yield f"... and {len(items) - _ITEMS_PRINTED} more; --json and --out list them all"


def _place(item: Item) -> str:
    return f"{item.file}:{item.line}" if item.line else item.file


def _kind(item: Item, repeat: int) -> str:
    return _KINDS[item.kind] + (f" in {item.repeats} of {repeat}" if repeat > 1 else "")


def _score_cells(score: Score) -> list[str]:
    counts = (score.catches, score.misses, score.false_alarms)
    return [*map(str, counts), *map(_figure, (score.precision, score.recall, score.f1))]


def _figure(value: float | None) -> str:
    return "-" if value is None else f"{value:.2f}"


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def _spread(stance: StanceReport) -> str:
    spread = stance.spread
    return f"{min(spread.f1):.2f} to {max(spread.f1):.2f}, SD {spread.deviation:.2f}" if spread else "-"


def _cost(usage: Usage) -> str:
    if not usage.calls:
        return "no model calls"
    parts = [_count(usage.calls, "call")]
    if usage.tokens is not None:
        parts.append(_count(usage.tokens, "token"))
    return ", ".join([*parts, "price unknown" if usage.cost_usd is None else f"${usage.cost_usd:.4f}"])
