"""Improve a stance: training cases suggest changes, validation cases choose, and test cases judge."""

import difflib
import random
from collections import Counter
from collections.abc import Callable, Sequence

from engine.checks.dump import to_yaml
from engine.evaluation.stances import proposals
from engine.evaluation.stances.cases import Case
from engine.evaluation.stances.evaluate import notes_on_labels
from engine.evaluation.stances.proposals import Proposal, Training
from engine.evaluation.stances.reviewing import Model, review
from engine.evaluation.stances.rewording import reword
from engine.evaluation.stances.scoring import Mark, Score, mark
from engine.evaluation.stances.splits import Splits, split
from engine.records.base import FORMAT_VERSION, Record
from engine.records.checklist import Checklist
from engine.records.usage import Usage

_PASSES = 2
"""A second pass sees the errors that the first one left or made. More would fit the validation split."""
_RESAMPLES = 1000
_FEW_CASES = 20


class Trial(Record):
    change: str
    validation: Score
    kept: bool


class Split(Record):
    cases: int
    before: Score
    after: Score


class Tuning(Record):
    format_version: int = FORMAT_VERSION
    model: str | None
    seed: int
    trials: list[Trial]
    train: Split
    validation: Split
    test: Split
    """Never seen until every change was chosen."""
    gain_interval: tuple[float, float] | None
    """A 95% bootstrap interval for the gain in F1 on the test split; null where it has too few cases."""
    diff: str
    """Empty when no change was kept."""
    out: str | None = None
    """The file written, if any was."""
    usage: Usage
    notes: list[str]


async def tune(
    checklist: Checklist,
    cases: Sequence[Case],
    checks: list[str],
    model: Model | None,
    seed: int,
    notify: Callable[[str], None],
) -> tuple[Checklist, Tuning]:
    splits = split([case for case in cases if any(map(case.judges, checks))], seed)
    search = _Search(checklist, splits.train, splits.validation, checks, model, notify)
    tuned = await search.run()
    before = [await search.marks(checklist, part) for part in splits]
    after = [await search.marks(tuned, part) for part in splits]
    results = {
        name: Split(cases=len(part), before=Score.of(old), after=Score.of(new))
        for name, part, old, new in zip(Splits._fields, splits, before, after, strict=True)
    }
    notes = notes_on_labels(cases, checks, model)
    few = len(splits.test) < _FEW_CASES
    if few:
        notes.append(f"The test split has only {len(splits.test)} of the cases, so its figures are rough.")
    old_text, new_text = (to_yaml(each, one_term_a_line=True).splitlines(True) for each in (checklist, tuned))
    return tuned, Tuning(
        model=model.name if model else None,
        seed=seed,
        trials=search.trials,
        train=results["train"],
        validation=results["validation"],
        test=results["test"],
        gain_interval=None if few else _gain_interval(splits.test, before[-1], after[-1]),
        diff="".join(difflib.unified_diff(old_text, new_text, checklist.name, "tuned", n=2)),
        usage=Usage.of(model.cache.calls() if model else []),
        notes=notes,
    )


class _Search:
    """It is never given the test split."""

    def __init__(
        self,
        checklist: Checklist,
        train: list[Case],
        validation: list[Case],
        checks: list[str],
        model: Model | None,
        notify: Callable[[str], None],
    ) -> None:
        self.trials: list[Trial] = []
        self._best = checklist
        self._train, self._validation = train, validation
        self._checks, self._model, self._notify = checks, model, notify
        self._tried = [checklist]
        self._training_marks: list[Mark] | None = None

    async def marks(self, checklist: Checklist, cases: Sequence[Case]) -> list[Mark]:
        return mark(await review(checklist, cases, self._model), self._checks)

    async def run(self) -> Checklist:
        for _ in range(_PASSES):
            start = self._best
            for check in self._checks:
                await self._improve(check)
            await self._choose(proposals.change_strictness(self._best))
            if self._best is start:
                break
        return self._best

    async def _improve(self, check: str) -> None:
        if all(each.id != check for each in self._best.checks):
            return
        # Sets of terms differ by less than a validation split's noise, so the first that wins is kept.
        for terms in proposals.add_terms(await self._training(check)):
            if await self._choose([terms]):
                break
        for propose in (proposals.remove_terms, proposals.allow_phrases):
            await self._choose(propose(await self._training(check)))
        rule_only = (await self._training(check)).check.rule_only
        if self._model and not rule_only:
            await self._choose(await reword(await self._training(check), self._model))
            await self._choose(proposals.add_examples(await self._training(check)))
        # Without a model, nothing is known of the question that would go with the rule.
        if self._model or rule_only:
            await self._choose(proposals.drop_check(await self._training(check)))

    async def _training(self, check: str) -> Training:
        if self._training_marks is None:
            self._training_marks = await self.marks(self._best, self._train)
        own = [item for item in self._training_marks if item.check == check]
        return Training(self._best, next(c for c in self._best.checks if c.id == check), self._train, own)

    async def _choose(self, alternatives: list[Proposal]) -> bool:
        """Keep the best of the alternatives, if it beats the stance as it stands, and say if it did."""
        fresh = [proposal for proposal in alternatives if proposal.checklist not in self._tried]
        if not fresh:
            return False
        leading = Score.of(await self.marks(self._best, self._validation))
        winner: tuple[Proposal, Trial] | None = None
        for proposal in fresh:
            if self._model:
                self._notify(f"Trying {proposal.summary}")
            self._tried.append(proposal.checklist)
            score = Score.of(await self.marks(proposal.checklist, self._validation))
            self.trials.append(Trial(change=proposal.summary, validation=score, kept=False))
            if score.beats(leading):
                leading, winner = score, (proposal, self.trials[-1])
        if winner:
            self._best, winner[1].kept = winner[0].checklist, True
            self._training_marks = None
        return winner is not None


def _gain_interval(cases: list[Case], before: list[Mark], after: list[Mark]) -> tuple[float, float]:
    def f1(marks: list[Mark], weights: Counter[Case]) -> float:
        caught = 2 * sum(weights[item.case] for item in marks if item.kind == "catch")
        errors = sum(weights[item.case] for item in marks if item.kind != "catch")
        return caught / (caught + errors) if caught else 0.0

    chance = random.Random(0)
    draws = (Counter(chance.choices(cases, k=len(cases))) for _ in range(_RESAMPLES))
    gains = sorted(f1(after, draw) - f1(before, draw) for draw in draws)
    tail = _RESAMPLES // 40
    return round(gains[tail], 4), round(gains[-tail - 1], 4)
