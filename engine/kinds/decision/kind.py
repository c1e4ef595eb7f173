"""A decision: the best case for every option, attacked, and then ruled on in both orders."""

from collections.abc import Iterable

from engine.debate.roles import KINDS_DIR
from engine.errors import InputError
from engine.kinds.base import Kind
from engine.kinds.decision.agenda import DecisionAgenda
from engine.kinds.decision.entries import Closing, Ruling
from engine.kinds.decision.outcome import DecisionOutcome
from engine.kinds.decision.reopening import dropping
from engine.kinds.decision.subject import DecisionSubject
from engine.kinds.job import Change, Job, distinct
from engine.language import translate
from engine.records.inputs import Inputs
from engine.records.transcript import State
from engine.settings import Settings

_MOST_OPTIONS = 12


class DecisionKind(DecisionSubject, DecisionAgenda, DecisionOutcome):
    family = "decision"
    prompts = KINDS_DIR / "decision.yaml"
    asks_for = "question"
    lasting = (*Kind.lasting, Ruling, Closing)
    covering = ("option",)

    @classmethod
    def inputs_from(cls, job: Job, settings: Settings) -> Inputs:
        inputs = cls._briefed(job)
        inputs.brief.options = _checked_options(job.options)
        inputs.brief.criteria = dict(
            zip(distinct(job.criteria, "--criterion"), job.criteria.values(), strict=True)
        )
        return inputs

    def default_checklist(self) -> str:
        return "decision-risk"

    def revise(self, state: State, change: Change) -> None:
        if change.name:
            raise InputError("A decision has no title to change. Leave --name out.")
        earlier = [option.content["option"] for option in state.of_type("option")]
        dropped = distinct(change.drop_options, "--drop-option")
        if unknown := [option for option in dropped if option not in earlier]:
            known = "; ".join(f"'{option}'" for option in earlier)
            raise InputError(
                f"'{unknown[0]}' is not an option of that run. Type it as it stands there: {known}."
            )
        added = distinct(change.options, "--option")
        if again := next((option for option in added if option in earlier), None):
            raise InputError(f"'{again}' is already an option of that run. Leave that --option out.")
        options = [option for option in [*earlier, *added] if option not in dropped]
        if dropped and len(options) < 2:
            raise InputError("That would leave fewer than two options. Drop fewer, or add one with --option.")
        self.inputs.brief.options = _checked_options(options)
        if dropped:
            self.inputs.opening.append(dropping(state, dropped, self.inputs.brief.lang))

    def constraints(self, state: State, lang: str) -> list[str]:
        brief, choice = self.inputs.brief, state.required(Ruling).choice
        question = " ".join(brief.text.split())[:300]
        decided = translate(lang, "{question} Decided: {choice}", question=question, choice=choice)
        return [decided, *state.required(Closing).conditions, *brief.must] if choice else []


def _checked_options(texts: Iterable[str]) -> list[str]:
    options = distinct(texts, "--option")
    if len(options) == 1:
        raise InputError("One option is no choice. Give at least two, or none to have them listed for you.")
    if len(options) > _MOST_OPTIONS:
        raise InputError(f"There are {len(options)} options. Shortlist {_MOST_OPTIONS} at most.")
    return options
