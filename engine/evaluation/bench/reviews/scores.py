"""Count what the judge marked, and print it."""

from collections.abc import Mapping, Sequence

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from engine.evaluation.bench.report import Count
from engine.evaluation.bench.reviews.asking import Judged
from engine.records.base import Record, total
from engine.safe import one_line

MOOT, ONE_CALL = "moot", "one_call"
_FIRST = 10


class Marks(Record):
    gaps: Count
    serious_problems: Count
    """Of those that either list holds. A problem is serious if any of its findings is."""
    noise: Count
    serious_in_first_ten: Count


class Score(Record):
    findings: int
    tokens: int | None
    marks: Marks | None = None
    """Null until it has been judged."""


class Compared(Record):
    name: str
    run_id: str
    one_call_stored: bool
    """Whether the one call's findings were read from a file, so that its tokens are an estimate."""
    scores: dict[str, Score]
    judged: dict[str, list[Judged]] = {}


class Comparison(Record):
    model: str
    judge: str | None
    totals: dict[str, Score]
    documents: list[Compared]


def marks_of(judged: Mapping[str, list[Judged]], gaps: int) -> dict[str, Marks]:
    findings = [finding for listed in judged.values() for finding in listed]
    problem = {finding.id: frozenset([finding.id]) for finding in findings}
    for finding in findings:
        group = problem[finding.id] | problem[finding.same_as or finding.id]
        problem |= dict.fromkeys(group, group)
    serious = {problem[finding.id] for finding in findings if finding.grade == "serious"}
    marks = {}
    for side, listed in judged.items():
        # What is wrong, or too vague to act on, has found nothing.
        real = [finding for finding in listed if finding.grade != "noise"]
        marks[side] = Marks(
            gaps=Count(hits=len({gap for finding in real for gap in finding.gaps}), of=gaps),
            serious_problems=Count(hits=len(serious & {problem[f.id] for f in real}), of=len(serious)),
            noise=Count(hits=len(listed) - len(real), of=len(listed)),
            serious_in_first_ten=Count.among(finding.grade == "serious" for finding in listed[:_FIRST]),
        )
    return marks


def summed(scores: Sequence[Score]) -> Score:
    def added(name: str) -> Count:
        counts = [getattr(score.marks, name) for score in scores]
        return Count(hits=sum(count.hits for count in counts), of=sum(count.of for count in counts))

    judged = all(score.marks for score in scores)
    return Score(
        findings=sum(score.findings for score in scores),
        tokens=total([score.tokens for score in scores]),
        marks=Marks(**{name: added(name) for name in Marks.model_fields}) if judged else None,
    )


def _cells(score: Score) -> list[str]:
    counts = [count for _, count in score.marks or []]
    shares = [f"{count.hits}/{count.of} {count.hits / count.of:.0%}" if count.of else "-" for count in counts]
    return [str(score.findings), *shares, "unknown" if score.tokens is None else f"{score.tokens:,}"]


def print_comparison(comparison: Comparison) -> None:
    judged = ["Listed gaps found", "Serious problems", "Noise", "Serious in the first ten"]
    rows = ["Findings", *(judged if comparison.judge else []), "Tokens"]
    console, each = Console(highlight=False), [(d.name, d.scores) for d in comparison.documents]
    for name, scores in [*each, ("All documents", comparison.totals)] if each[1:] else each:
        table = Table("", "Moot", "One call", box=box.SIMPLE_HEAD, title=Text(one_line(name)))
        for row in zip(rows, _cells(scores[MOOT]), _cells(scores[ONE_CALL]), strict=True):
            table.add_row(*row)
        console.print(table)
    notes = [f"Model: {comparison.model}. Judge: {comparison.judge or 'none yet'}."]
    if any(document.one_call_stored for document in comparison.documents):
        notes.append("Where the one call was read from a file, its tokens are UTF-8 bytes / 4.")
    console.print(Text(one_line(" ".join(notes))))
