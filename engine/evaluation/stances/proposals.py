"""Changes to a stance that its errors on the training cases suggest.

Each function returns alternatives, of which the tuner keeps at most one.
"""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, get_args

from engine.checks.rules import check_sample
from engine.checks.terms import fold, term_pattern
from engine.evaluation.stances.cases import Case
from engine.evaluation.stances.scoring import Mark, Score
from engine.evaluation.stances.vocabulary import Texts
from engine.language import HAN
from engine.records.checklist import TERM_LISTS, Check, Checklist, Examples, Strictness

_EXAMPLES_ADDED = 2
"""The reviewer's prompt shows the first two of each kind."""
_LONGEST_EXAMPLE = 240
_NOISY_PRECISION = 0.4


@dataclass(frozen=True)
class Proposal:
    summary: str
    checklist: Checklist


@dataclass(frozen=True)
class Training:
    """One check, and how it did."""

    checklist: Checklist
    check: Check
    cases: Sequence[Case]
    marks: Sequence[Mark]

    def of(self, kind: str) -> list[Mark]:
        return [item for item in self.marks if item.kind == kind and item.text]

    def propose(self, summary: str, **changes: Any) -> Proposal:
        changed = self.check.model_copy(update=changes)
        checks = [changed if check is self.check else check for check in self.checklist.checks]
        return Proposal(f"{self.check.id}: {summary}", self.checklist.model_copy(update={"checks": checks}))

    def propose_rule(self, verb: str, terms: Sequence[str], /, **changes: Any) -> Proposal:
        shown = ", ".join(terms[:3]) + (f" and {len(terms) - 3} more" if len(terms) > 3 else "")
        rule = self.check.rule and self.check.rule.model_copy(update=changes)
        return self.propose(f"{verb} {shown}", rule=rule)


def add_terms(training: Training) -> list[Proposal]:
    """Terms that would catch misses. One term seldom recurs in a few cases, so they are offered in sets.

    The set with the packaged weak words comes first, and the one without is its fallback.
    """
    rule = training.check.rule
    if rule is None or rule.kind not in ("terms", "placeholder") or not training.of("miss"):
        return []
    labelled = [(item.text, item.label.words) for item in training.marks if item.label]
    texts = Texts(
        faulty=[(fold(text), frozenset(map(fold, words))) for text, words in labelled],
        missed=[fold(item.text) for item in training.of("miss")],
        sound=[fold(text) for text in _sound_texts(training)],
    )
    passing = fold("\n".join(training.check.examples.passes))
    known = {fold(term) for key in TERM_LISTS for term in getattr(rule, key)}
    learnt = texts.learnt_terms()
    weak = texts.weak_terms() if rule.kind == "terms" else []
    sets = dict.fromkeys(
        tuple(t for t in dict.fromkeys(pool) if t not in known and not term_pattern([t]).search(passing))
        for pool in ([*learnt, *weak], learnt)
    )
    return [training.propose_rule("add", terms, terms=[*rule.terms, *terms]) for terms in sets if terms]


def remove_terms(training: Training) -> list[Proposal]:
    """Terms that raise more false alarms than they catch defects."""
    rule = training.check.rule
    if rule is None or rule.kind not in ("terms", "placeholder"):
        return []
    right, wrong = _triggers(training.of("catch")), _triggers(training.of("false_alarm"))
    firing = fold("\n".join(training.check.examples.fires))
    noisy = []
    for term in (term for key in TERM_LISTS for term in getattr(rule, key)):
        pattern = term_pattern([term])
        caught, raised = (
            sum(n for word, n in count.items() if pattern.fullmatch(word)) for count in (right, wrong)
        )
        if raised > 2 * caught and not pattern.search(firing):
            noisy.append(term)
    kept = {key: [term for term in getattr(rule, key) if term not in noisy] for key in TERM_LISTS}
    return [training.propose_rule("remove", noisy, **kept)] if noisy and any(kept.values()) else []


def allow_phrases(training: Training) -> list[Proposal]:
    """Phrases in which a term was a false alarm more than once, and never a catch."""
    rule = training.check.rule
    if rule is None or rule.kind not in ("terms", "pattern", "placeholder"):
        return []
    right, wrong = _phrases(training.of("catch")), _phrases(training.of("false_alarm"))
    firing = fold("\n".join(training.check.examples.fires))
    safe = sorted(p for p, count in wrong.items() if count > 1 and p not in right and p not in firing)
    return [training.propose_rule("allow", safe, allow=[*rule.allow, *safe])] if safe else []


def add_examples(training: Training) -> list[Proposal]:
    """Show the model what it missed, what it should have left alone, or both."""
    check = training.check
    known = {*check.examples.fires, *check.examples.passes}

    def shortest(marks: Iterable[Mark]) -> list[str]:
        texts = {item.text for item in marks if len(item.text) <= _LONGEST_EXAMPLE} - known
        return sorted(texts, key=lambda text: (len(text), text))

    # One line of a document does not show a fault that lies between its lines.
    whole = [item for item in training.marks if item.text and (check.scope == "passage" or item.case.row)]
    fires = shortest(item for item in whole if item.kind == "miss")[:_EXAMPLES_ADDED]
    alarms = shortest(item for item in whole if item.kind == "false_alarm")
    passes = [text for text in alarms if not check_sample(check, text)][:_EXAMPLES_ADDED]
    choices = [(fires, passes), *([(fires, []), ([], passes)] if fires and passes else [])]
    return [
        training.propose(
            f"add examples ({len(more_fires)} that fire, {len(more_passes)} that pass)",
            examples=Examples(
                fires=[*more_fires, *check.examples.fires], passes=[*more_passes, *check.examples.passes]
            ),
        )
        for more_fires, more_passes in choices
        if more_fires or more_passes
    ]


def drop_check(training: Training) -> list[Proposal]:
    score = Score.of(training.marks)
    others = [check for check in training.checklist.checks if check is not training.check]
    if not others or score.false_alarms < 2 or (score.precision or 0) >= _NOISY_PRECISION:
        return []
    return [Proposal(f"drop {training.check.id}", training.checklist.model_copy(update={"checks": others}))]


def change_strictness(checklist: Checklist) -> list[Proposal]:
    return [
        Proposal(f"strictness: {level}", checklist.model_copy(update={"strictness": level}))
        for level in get_args(Strictness)
        if level != checklist.strictness
    ]


def _sound_texts(training: Training) -> list[str]:
    """The statements and lines that are labelled free of this check's defect."""
    texts = []
    for case in training.cases:
        labels = [label for label in case.labels if label.check == training.check.id]
        if case.judges(training.check.id) and all(label.lines for label in labels):
            faulty = {line for label in labels for line in label.lines}
            texts += [text for line, text in enumerate(case.source.text.split("\n"), 1) if line not in faulty]
    return texts


def _triggers(marks: Iterable[Mark]) -> Counter[str]:
    return Counter(fold(word) for item in marks for finding in item.findings for word in finding.words)


def _phrases(marks: Iterable[Mark]) -> Counter[str]:
    """Each trigger with the word before it, and with the word after it."""
    neighbour = f"(?:[a-z]+|[{HAN}]{{2}})"
    phrases: Counter[str] = Counter()
    for item in marks:
        for word in map(re.escape, _triggers([item])):
            for pattern in (rf"{neighbour} ?{word}(?![a-z])", rf"(?<![a-z]){word} ?{neighbour}"):
                phrases.update(set(re.findall(pattern, fold(item.text))))
    return phrases
