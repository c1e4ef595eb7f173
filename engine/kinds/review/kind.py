"""A review: the user's files are the draft. They are defended and ruled on, and never changed."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cached_property
from pathlib import Path
from typing import Literal

from engine.debate.context import Action, Stage, Step, TurnContext
from engine.debate.research import researching
from engine.debate.review import REVIEW, review
from engine.debate.roles import KINDS_DIR
from engine.debate.rule_check import FINAL_RULE_CHECK, final_rule_check
from engine.debate.ruling import RULE, by_rule
from engine.debate.subject import Draft
from engine.debate.triage import Strengths
from engine.errors import InputError
from engine.evidence.load import load_reviewed, reading_warnings
from engine.kinds.base import Kind, begun
from engine.kinds.job import Change, Job
from engine.kinds.review.known import Rulings, marked_against
from engine.kinds.review.lines import Lines, show_lines
from engine.kinds.review.record import Review
from engine.kinds.review.rule_findings import rule_findings
from engine.kinds.review.rulings_file import read_baseline, read_rulings, record_ruling, rulings_path
from engine.language import detect_language, translate
from engine.records.base import CODE, PERSON
from engine.records.brief import Brief
from engine.records.entries import Entry
from engine.records.inputs import Inputs
from engine.records.objection import Move, Objection, by_urgency
from engine.records.result import Product
from engine.records.transcript import INHERIT, Element, State, Turn
from engine.settings import Settings

_LANGUAGE_SAMPLE = 20_000


class SkippedChecks(Entry):
    """Checks that no model was asked, as some stored runs record."""

    type: Literal["skipped_checks"] = "skipped_checks"
    skipped_checks: list[str] = []


class ReviewKind(Kind):
    family = "review"
    prompts = KINDS_DIR / "review.yaml"

    def __init__(self, inputs: Inputs) -> None:
        super().__init__(inputs)
        self._lines = Lines(inputs.documents)
        self._rulings = Rulings(inputs.overruled)

    @classmethod
    def inputs_from(cls, job: Job, settings: Settings) -> Inputs:
        if not job.files:
            raise InputError("There is nothing to review. Name at least one file.")
        if job.web:
            raise InputError("--web needs the researcher, who has no part in this job. Leave it out.")
        documents, empty = load_reviewed(job.files, settings.encoding)
        lang = job.lang or detect_language(
            "".join(document.text[:_LANGUAGE_SAMPLE] for document in documents)
        )
        names = [document.name for document in documents]
        warnings = [translate(lang, "Skipped {name}: it is empty.", name=name) for name in empty]
        return begun(
            job,
            Brief(text=", ".join(names), lang=lang, files=names, sources=job.sources),
            documents=documents,
            baseline=read_baseline(job.baseline) if job.baseline else [],
            overruled=read_rulings(settings.project_dir),
            warnings=warnings
            + [warning for document in documents for warning in reading_warnings(document, lang)],
        )

    def revise(self, state: State, change: Change) -> None:
        raise InputError("A review cannot be revised. Edit the file and review it again, with --baseline.")

    @classmethod
    def rulings_file(cls, settings: Settings) -> Path | None:
        return rulings_path(settings.project_dir)

    def remember_ruling(self, objection: Objection, settings: Settings) -> None:
        record_ruling(settings.project_dir, objection)

    @property
    def speakers(self) -> list[str]:
        if self.inputs.rules_only:
            return []
        if self.inputs.mode == "single":
            return ["reviewer"]
        return [role for role in super().speakers if role != "researcher" or self.inputs.sources]

    def drafting(self, state: State) -> Iterator[Stage]:
        if self.inputs.mode == "single":
            yield [Step("reviewer", REVIEW_ALONE)]
        elif self.inputs.sources:
            yield from researching(self.inputs)

    def closing(self, state: State) -> Iterator[Stage]:
        yield [Step("arbiter", RULE)]
        yield [Step("arbiter", FINAL_RULE_CHECK)] if final_rule_check(self, state) else []

    def topics(self) -> list[str]:
        texts = sorted((line.content["text"] for line in self._targets.values()), key=len, reverse=True)
        return texts[:12]

    @cached_property
    def _targets(self) -> Draft:
        return self._lines.elements()

    def targets(self, state: State) -> Draft:
        return self._targets

    def sections(self, elements: list[Element]) -> list[list[Element]]:
        runs: list[list[Element]] = []
        for element in elements:
            if not runs or element.id in self._lines.openers:
                runs.append([])
            runs[-1].append(element)
        return runs

    def show(self, elements: Iterable[Element]) -> str:
        return show_lines(elements)

    @cached_property
    def _rule_findings(self) -> list[Objection]:
        return list(rule_findings(self.inputs, self._lines, self._rulings))

    def ruled_by_code(self, state: State) -> list[Objection]:
        return self._rule_findings

    def place(self, objection: Objection) -> Objection:
        """Locate a finding. One that a person or a rule has decided is settled from the start."""
        located = self._lines.located(objection)
        if ruling := self._rulings.on(located):
            reason = ruling.reason or ""
            if ruling.problem not in (None, located.problem):
                reason += translate(
                    self.inputs.brief.lang,
                    " (Ruled on an earlier finding of this check: {problem})",
                    problem=ruling.problem,
                )
            ending = {"outcome": ruling.outcome, "reason": reason, "decided_by": PERSON}
        elif objection.outright or self.inputs.rules_only:
            ending = {"outcome": "upheld", "reason": by_rule(self.inputs.brief.lang), "decided_by": CODE}
        else:
            return located
        return located.model_copy(update=ending)

    def opening(self) -> Turn | None:
        if not self.inputs.rules_only:
            return None
        findings = [
            self.place(finding).model_copy(update={"id": f"O{number}", "round": 1})
            for number, finding in enumerate(self._rule_findings, 1)
        ]
        return Turn(speaker=CODE, action=REVIEW.name, stop_reason="no_debate", objections=findings)

    def objections(self, state: State) -> list[Objection]:
        return marked_against(self.inputs.baseline, state.objections.values())

    def product(self, state: State) -> dict[str, Product]:
        # A finding that is still open counts, so that an unfinished review never reads as a clean one.
        standing = [o for o in state.objections.values() if o.outcome in ("upheld", "open")]
        if not any(turn.action in (REVIEW.name, REVIEW_ALONE.name, INHERIT) for turn in state.turns):
            return {}
        count = Counter(objection.severity for objection in standing)
        # Minor findings cost two points at most, or a long document would lose for its length.
        penalty = 4 * count["blocker"] + count["major"] + min(2, count["minor"] / 4)
        skipped = (state.latest(SkippedChecks) or SkippedChecks()).skipped_checks
        summary = Review(
            files=[document.name for document in self.inputs.documents],
            verdict="not_ready" if count["blocker"] else "needs_work" if count["major"] else "ready",
            score=max(1, math.floor(10 - penalty)),
            checks=[
                check.name
                for checklist in self.inputs.checklists
                for check in checklist.checks
                if check.rule or not (self.inputs.rules_only or check.name in skipped)
            ],
            strengths=(state.latest(Strengths) or Strengths()).strengths,
            fixes=[o.id for o in by_urgency(standing)],
            rules_only=self.inputs.rules_only,
        )
        return {"review": summary}


async def _review_alone(context: TurnContext) -> Turn:
    """One reviewer, whom nobody answers: whatever it raises stands."""
    turn = await review(context)
    reason = context.gettext("Raised by a single reviewer, with no debate.")
    turn.moves = [
        Move.ruling(objection.id, "reviewer", 1, "upheld", reason)
        for objection in turn.objections
        if objection.outcome == "open"
    ]
    return turn


REVIEW_ALONE = Action("solo", _review_alone)
