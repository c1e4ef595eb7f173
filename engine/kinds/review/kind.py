"""A review: the user's files are the draft. They are defended and ruled on, and never changed."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from pathlib import Path

from engine.checks.ignores import ignores_in
from engine.checks.links import with_dead_links
from engine.debate.context import Action, Stage, Step, TurnContext
from engine.debate.research import researching
from engine.debate.review import REVIEW, review
from engine.debate.roles import KINDS_DIR
from engine.debate.rule_check import FINAL_RULE_CHECK, final_rule_check
from engine.debate.ruling import RULE, by_rule
from engine.debate.subject import Draft
from engine.errors import InputError
from engine.evidence.load import load_reviewed, reading_warnings
from engine.kinds.base import Kind, begun
from engine.kinds.job import Change, Job
from engine.kinds.review.earlier import read_earlier
from engine.kinds.review.follow_up import follow_up, rule_on_new
from engine.kinds.review.known import Known
from engine.kinds.review.lines import Lines, show_lines
from engine.kinds.review.matching import Standing, match, standing_of
from engine.kinds.review.rule_findings import RuleFinding, rule_findings, ruled
from engine.kinds.review.rulings_file import read_baseline, read_rulings, record_ruling, rulings_path
from engine.kinds.review.since import Since
from engine.kinds.review.summary import summary
from engine.language import detect_language, translate
from engine.records.base import CODE, PERSON
from engine.records.brief import Brief
from engine.records.inputs import Inputs
from engine.records.objection import Move, Objection
from engine.records.result import BaseResult, Product
from engine.records.transcript import INHERIT, Element, State, Turn, fold
from engine.settings import Settings

_LANGUAGE_SAMPLE = 20_000
_MOST_QUOTED = 400


class ReviewKind(Kind):
    family = "review"
    prompts = KINDS_DIR / "review.yaml"

    def __init__(self, inputs: Inputs) -> None:
        super().__init__(inputs)
        self._lines = Lines(inputs.documents)
        self._rulings = Known(inputs.overruled, inputs.documents, counted=False)
        self._ignores = {document.name: ignores_in(document) for document in inputs.documents}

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
            documents=[with_dead_links(document) for document in documents],
            baseline=read_baseline(job.baseline) if job.baseline else [],
            earlier=read_earlier(str(job.since), settings.home, documents) if job.since is not None else None,
            overruled=read_rulings(settings.project_dir),
            warnings=warnings
            + [warning for document in documents for warning in reading_warnings(document, lang)],
        )

    def revise(self, state: State, change: Change) -> None:
        raise InputError("A review cannot be revised. Edit the file and review it again, with --since.")

    @classmethod
    def rulings_file(cls, settings: Settings) -> Path | None:
        return rulings_path(settings.project_dir)

    def remember_ruling(self, objection: Objection, settings: Settings) -> None:
        matched = self._standing(fold(self.inputs.opening)).rulings.get(objection.id, [])
        # The few words that a patch replaces may stand in other lines too.
        if objection.patch is not None and len(line := self._lines.line_of(objection.target)) <= _MOST_QUOTED:
            objection = objection.model_copy(update={"quote": line.strip()})
        record_ruling(settings.project_dir, objection, [self.inputs.overruled[n] for n in matched])

    def exported(self, result: BaseResult, path: Path) -> bytes | None:
        if path.suffix.lower() != ".docx":
            return None
        from engine.kinds.review.commented import commented_copy

        return commented_copy(result, self.inputs.documents, path)

    @property
    def speakers(self) -> list[str]:
        if self.inputs.rules_only:
            return []
        if self.inputs.mode == "single":
            return ["reviewer"]
        return [role for role in super().speakers if role != "researcher" or self.inputs.sources]

    def drafting(self, state: State) -> Iterator[Stage]:
        since, is_single = self._since, self.inputs.mode == "single"
        if since and since.is_small and not is_single:
            yield [Step("reviewer", READ_CHANGES, 1, stop_reason="no_debate")]
            return
        if since and (since.touched or since.answerable):
            yield [Step("reviewer", FOLLOW_UP)]
        if is_single:
            yield [Step("reviewer", REVIEW_ALONE)]
            yield self._matching("reviewer", state)
        elif self.inputs.sources:
            yield from researching(self.inputs)

    def closing(self, state: State) -> Iterator[Stage]:
        if not any(map(READ_CHANGES.made, state.turns)):
            yield [Step("arbiter", RULE)]
        elif state.open_objections():
            yield [Step("arbiter", RULE_ON_NEW)]
        yield self._matching("arbiter", state)
        yield [Step("arbiter", FINAL_RULE_CHECK)] if final_rule_check(self, state) else []

    def _matching(self, speaker: str, state: State) -> Stage:
        standing = self._standing(state)
        return [Step(speaker, MATCH)] if standing.spare and standing.unmatched else []

    def _standing(self, state: State) -> Standing:
        by_rule = self._rule_findings if self.inputs.overruled or self.inputs.baseline else []
        return standing_of(self.inputs, self._lines, by_rule, state)

    @cached_property
    def _since(self) -> Since | None:
        return Since(self.inputs, self.inputs.earlier, self._lines) if self.inputs.earlier else None

    def unreviewed(self, state: State) -> set[str] | None:
        return self._since.unread if self._since and not any(map(REVIEW.made, state.turns)) else None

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
    def _rule_findings(self) -> list[RuleFinding]:
        return rule_findings(self.inputs, self._lines, self._since)

    def ruled_by_code(self, state: State) -> list[Objection]:
        return [found.objection for found in self._rule_findings]

    def place(self, objection: Objection) -> Objection:
        """Locate a finding. One that a person or a rule has decided is settled from the start."""
        located = self._lines.located(objection)
        if located.raised_by != CODE:
            return self._with_ruling(located)
        return self._upheld_by_rule(located) if located.outright else located

    def _with_ruling(self, finding: Objection) -> Objection:
        if self._ignores[finding.source or ""].covers(finding.check, finding.line):
            reason = translate(self.inputs.brief.lang, "A comment in the file silences this check here.")
            return finding.model_copy(update={"outcome": "overruled", "reason": reason, "decided_by": PERSON})
        position = self._rulings.of_reviewer(finding, self._lines.line_of(finding.target))
        return finding if position is None else ruled(finding, self.inputs.overruled[position])

    def _upheld_by_rule(self, finding: Objection) -> Objection:
        ending = {"outcome": "upheld", "reason": by_rule(self.inputs.brief.lang), "decided_by": CODE}
        return finding.model_copy(update=ending) if finding.outcome == "open" else finding

    def preamble(self) -> list[Turn]:
        if not (since := self._since):
            return []
        carried = [each if each.outcome == "fixed" else self._with_ruling(each) for each in since.carried]
        return [
            since.turn(carried, [(self.place(each.objection), each.earlier) for each in self._rule_findings])
        ]

    def opening(self) -> Turn | None:
        if not self.inputs.rules_only and (not self._since or self._since.needs_model):
            return None
        if self._since:
            guesses = fold(self.inputs.opening).open_objections()
            moves = [Move.ruling(o.id, CODE, 1, "upheld", by_rule(self.inputs.brief.lang)) for o in guesses]
            return Turn(speaker=CODE, action=REVIEW.name, stop_reason="no_debate", moves=moves)
        findings = [
            self._upheld_by_rule(self.place(found.objection)).model_copy(
                update={"id": f"O{number}", "round": 1}
            )
            for number, found in enumerate(self._rule_findings, 1)
        ]
        return Turn(speaker=CODE, action=REVIEW.name, stop_reason="no_debate", objections=findings)

    def objections(self, state: State) -> list[Objection]:
        earlier = (
            {finding.id: finding for finding in self.inputs.earlier.findings} if self.inputs.earlier else None
        )
        baseline, listed = self._standing(state).baseline, []
        for finding in (each for each in state.objections.values() if each.outcome != "fixed"):
            old = earlier.get(finding.id) if earlier else None
            excused = baseline.get(finding.id) or (self.inputs.baseline and old and old.in_baseline)
            marks = {
                "in_baseline": bool(excused) and finding.outcome == "upheld",
                "history": None if earlier is None else "persisting" if old else "new",
            }
            listed.append(finding.model_copy(update=marks))
        return listed

    def product(self, state: State) -> dict[str, Product]:
        readings = (REVIEW.name, REVIEW_ALONE.name, READ_CHANGES.name, INHERIT)
        if not any(turn.action in readings for turn in state.turns):
            return {}
        return {"review": summary(self.inputs, state)}


def _kind(context: TurnContext) -> ReviewKind:
    assert isinstance(context.subject, ReviewKind)
    return context.subject


async def _review_alone(context: TurnContext) -> Turn:
    """One reviewer, whom nobody answers: whatever it raises stands."""
    turn = await review(context)
    reason = context.gettext("Raised by a single reviewer, with no debate.")
    turn.moves = [
        Move.ruling(objection.id, "reviewer", 1, "upheld", reason)
        for objection in [*context.state.objections.values(), *turn.objections]
        if objection.outcome == "open"
    ]
    return turn


async def _follow_up(context: TurnContext) -> Turn:
    since = _kind(context)._since
    assert since
    return await follow_up(context, since, reads=context.step.action == READ_CHANGES)


async def _match(context: TurnContext) -> Turn:
    kind = _kind(context)
    return await match(context, kind._lines, kind._standing(context.state))


REVIEW_ALONE = Action("solo", _review_alone)
FOLLOW_UP = Action("follow_up", _follow_up)
READ_CHANGES = Action("read_changes", _follow_up)
"""Follows up too, and takes the place of the rounds."""
RULE_ON_NEW = Action("rule", rule_on_new)
MATCH = Action("match", _match)
