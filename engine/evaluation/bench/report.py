"""Scores the trials of a benchmark, and prints them."""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from statistics import fmean
from typing import Literal, Self

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from engine.evaluation.bench.cases import Case
from engine.records.base import Record, total
from engine.records.usage import Usage
from engine.safe import one_line

Method = Literal["single", "vote", "debate"]

_Z_95 = 1.96


class Trial(Record):
    case: str
    method: Method
    reversed: bool
    """Whether the options were given in the opposite order."""
    answer: str
    right: bool
    decisive_lines: bool | None
    """Whether all reached the debate's record, or a baseline's prompt; null if the case names none."""
    usage: Usage
    """Its `seconds` are the calls' own, added up."""
    run_id: str


class Count(Record):
    hits: int
    of: int

    @classmethod
    def among(cls, marks: Iterable[bool | None]) -> Self:
        known = [mark for mark in marks if mark is not None]
        return cls(hits=sum(known), of=len(known))

    def __str__(self) -> str:
        return f"{self.hits} of {self.of}" if self.of else "-"

    def interval(self) -> str:
        """Wilson's 95% interval, which stays sound for a handful of cases."""
        if not self.of:
            return "-"
        centre = self.hits + _Z_95**2 / 2
        spread = _Z_95 * math.sqrt(self.hits * (self.of - self.hits) / self.of + _Z_95**2 / 4)
        low, high = (100 * abs(centre + sign * spread) / (self.of + _Z_95**2) for sign in (-1, 1))
        return f"{low:.0f}-{high:.0f}%"


class Score(Record):
    """One method's figures. All but `order_stable` are for the options in the order given."""

    cases_right: Count
    """Among the cases that have a right option."""
    pairs_right: Count
    unsettled_recognised: Count
    order_stable: Count
    decisive_lines: Count
    tokens_per_case: int | None
    seconds_per_case: float


class Report(Record):
    model: str
    scores: dict[Method, Score]
    caution: str
    trials: list[Trial]


def summarise(model: str, cases: Sequence[Case], methods: Sequence[Method], trials: list[Trial]) -> Report:
    scores = {
        method: _score(cases, [trial for trial in trials if trial.method == method]) for method in methods
    }
    pairs = scores[methods[0]].pairs_right.of
    caution = (
        f"Cases: {len(cases)}. Pairs: {pairs}. Twins are not independent, so go by the pairs: "
        "methods whose intervals overlap may well be equally good."
    )
    return Report(model=model, scores=scores, caution=caution, trials=trials)


def _score(cases: Sequence[Case], trials: Sequence[Trial]) -> Score:
    given = {trial.case: trial for trial in trials if not trial.reversed}
    twins = defaultdict(list)
    for case in cases:
        if case.pair:
            twins[case.pair].append(given[case.name].right)
    spent = total([trial.usage.tokens for trial in given.values()])
    return Score(
        cases_right=Count.among(given[case.name].right for case in cases if case.outcome),
        pairs_right=Count.among(all(marks) for marks in twins.values() if len(marks) > 1),
        unsettled_recognised=Count.among(given[case.name].right for case in cases if not case.outcome),
        order_stable=Count.among(
            trial.answer == given[trial.case].answer for trial in trials if trial.reversed
        ),
        decisive_lines=Count.among(trial.decisive_lines for trial in given.values()),
        tokens_per_case=None if spent is None else round(spent / len(given)),
        seconds_per_case=round(fmean(trial.usage.seconds or 0 for trial in given.values()), 1),
    )


def describe(trial: Trial) -> str:
    order = ", options reversed" if trial.reversed else ""
    return one_line(
        f"{trial.case}, {trial.method}{order}: {'right' if trial.right else 'wrong'} ({trial.answer})"
    )


def print_report(report: Report) -> None:
    scores = report.scores.values()
    rows: dict[str, list[object]] = {
        "Cases right": [score.cases_right for score in scores],
        "Pairs wholly right": [score.pairs_right for score in scores],
        "  95% interval": [score.pairs_right.interval() for score in scores],
        "Unsettled cases recognised": [score.unsettled_recognised for score in scores],
        "Same answer in both orders": [score.order_stable for score in scores],
        "Decisive lines on record": [score.decisive_lines for score in scores],
        "Tokens a case": [
            "unknown" if s.tokens_per_case is None else f"{s.tokens_per_case:,}" for s in scores
        ],
        "Seconds in calls a case": [score.seconds_per_case for score in scores],
    }
    table = Table("", *report.scores, box=box.SIMPLE_HEAD, title=Text(one_line(report.model)))
    for name, cells in rows.items():
        table.add_row(name, *map(str, cells))
    Console(highlight=False).print(table, report.caution)
