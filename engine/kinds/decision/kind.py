"""A decision: the best case for every option, attacked, and then ruled on in both orders."""

from collections.abc import Iterable, Iterator
from typing import Any

from engine.debate.context import Stage, Step
from engine.debate.replies import Narrowing, Reply
from engine.debate.research import researching
from engine.debate.roles import KINDS_DIR
from engine.debate.ruling import RULE
from engine.debate.subject import Content, Draft, ElementType, criterion_labels, must_labels
from engine.errors import InputError
from engine.kinds.base import Kind
from engine.kinds.decision.cases import DRAFT, LIST_OPTIONS, CaseChanges, MustMarked, Scored, uncited_marks
from engine.kinds.decision.entries import Closing, Comparisons, Ruling
from engine.kinds.decision.record import Decision, OptionCase
from engine.kinds.decision.scoring import is_disqualified, total
from engine.kinds.decision.verdict import DECIDE, DECIDE_ALONE, STRUCTURE
from engine.kinds.job import Change, Job, distinct
from engine.kinds.parts import part_fields
from engine.language import translate
from engine.records.base import Notice, Risk
from engine.records.inputs import Inputs
from engine.records.objection import Objection
from engine.records.result import Product
from engine.records.transcript import Element, State
from engine.settings import Settings

_MOST_OPTIONS = 12


class Corrections(Reply):
    musts: dict[str, MustMarked | None] | None = None
    scores: dict[str, Scored | None] | None = None


class DecisionKind(Kind):
    family = "decision"
    prompts = KINDS_DIR / "decision.yaml"
    asks_for = "question"
    types = {"option": ElementType("OPT", "writer", CaseChanges, fixed=True)}
    covering = ("option",)
    reopens_whole = True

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
        self.inputs.brief.options = _checked_options([*earlier, *change.options])

    def constraints(self, state: State, lang: str) -> list[str]:
        brief, choice = self.inputs.brief, state.required(Ruling).choice
        question = " ".join(brief.text.split())[:300]
        decided = translate(lang, "{question} Decided: {choice}", question=question, choice=choice)
        return [decided, *state.required(Closing).conditions, *brief.must] if choice else []

    def drafting(self, state: State) -> Iterator[Stage]:
        single = self.inputs.mode == "single"
        if not single:
            yield from researching(self.inputs)
        if not self.inputs.brief.options:
            yield [Step("writer", LIST_OPTIONS)]
        yield [Step("writer", DECIDE_ALONE if single else DRAFT)]

    def closing(self, state: State) -> Iterator[Stage]:
        # Minor points cannot change the choice, so it need not wait for the rulings on them.
        if not _only_minor(state):
            yield [Step("arbiter", RULE)]
        yield [Step("arbiter", RULE), Step("arbiter", DECIDE)]
        if _grew_grave(state):
            yield [Step("arbiter", DECIDE, repeat=1)]
        yield [Step("arbiter", STRUCTURE)]

    def choices(self, type_name: str, draft: Draft) -> dict[str, Narrowing]:
        brief = self.inputs.brief
        return {"musts": must_labels(brief.must), "scores": criterion_labels(brief.criteria)}

    def correctable(self, state: State) -> type[Reply] | None:
        marked = self.inputs.brief.must or self.inputs.brief.criteria
        return Corrections if marked and not _only_minor(state) else None

    def to_reply(self, element: Element) -> Content:
        brief, content = self.inputs.brief, element.content
        marks = {
            "musts": _by_label(content.get("musts", []), "must", must_labels(brief.must)),
            "scores": _by_label(content.get("scores", []), "criterion", criterion_labels(brief.criteria)),
        }
        return {key: value for key, value in {**content, **marks}.items() if value}

    def from_reply(self, type_name: str, fields: Content, before: Element | None = None) -> Content:
        brief, kept = self.inputs.brief, self.to_reply(before) if before else {}

        def given(name: str) -> Content:
            return {**kept.get(name, {}), **{k: mark for k, mark in fields.get(name, {}).items() if mark}}

        musts, scores = given("musts"), given("scores")
        return {
            **fields,
            "musts": [{"must": m, **musts[k]} for k, m in must_labels(brief.must).items() if k in musts],
            "scores": [
                {"criterion": name, "weight": brief.criteria[name], **scores[label]}
                for label, name in criterion_labels(brief.criteria).items()
                if label in scores
            ],
        }

    def faults(self, draft: Draft) -> list[str]:
        return [
            fault for option in draft.values() for fault in uncited_marks(option.id, self.to_reply(option))
        ]

    def ruled_by_code(self, state: State) -> list[Objection]:
        """The rules about wording are for specifications. An argument may well say "cheap"."""
        return []

    def product(self, state: State) -> dict[str, Product]:
        if not (ruling := state.latest(Ruling)):
            return {}
        options, closing = state.of_type("option"), state.latest(Closing) or Closing()
        decision = Decision(
            options=[option.content["option"] for option in options],
            cases=[
                OptionCase(
                    **part_fields(option, state), total=total(option), disqualified=is_disqualified(option)
                )
                for option in options
            ],
            comparisons=(state.latest(Comparisons) or Comparisons()).comparisons,
            risks=[
                Risk(id=f"K{number}", **risk.model_dump()) for number, risk in enumerate(closing.risks, 1)
            ],
            **ruling.model_dump(exclude={"type"}) | closing.model_dump(exclude={"type", "risks"}),
        )
        return {"decision": decision}

    def claims(self, state: State) -> dict[str, str]:
        ruling, closing = state.latest(Ruling), state.latest(Closing) or Closing()
        return {
            "rationale": ruling.rationale if ruling else "",
            "dissent": closing.dissent,
            "would_reverse": "\n".join(closing.would_reverse),
            "conditions": "\n".join(closing.conditions),
            **{f"K{n}": f"{risk.risk}\n{risk.mitigation}" for n, risk in enumerate(closing.risks, 1)},
        }

    def computed(self, state: State) -> list[str]:
        return [item.statement for item in (state.latest(Comparisons) or Comparisons()).comparisons]

    def notices(self, state: State) -> Iterator[Notice]:
        if (ruling := state.latest(Ruling)) and not ruling.order_stable and self.inputs.mode != "single":
            text = translate(
                self.inputs.brief.lang,
                "The arbiter's ruling changed with the order of the options, and a third ruling settled it.",
            )
            yield Notice(code="order_unstable", text=text)


def _checked_options(texts: Iterable[str]) -> list[str]:
    options = distinct(texts, "--option")
    if len(options) == 1:
        raise InputError("One option is no choice. Give at least two, or none to have them listed for you.")
    if len(options) > _MOST_OPTIONS:
        raise InputError(f"There are {len(options)} options. Shortlist {_MOST_OPTIONS} at most.")
    return options


def _only_minor(state: State) -> bool:
    return all(objection.severity == "minor" for objection in state.open_objections())


def _grew_grave(state: State) -> bool:
    """Whether a minor objection, ruled on while the choice was made, turned out to be more."""
    stage = next(turn.stage for turn in state.turns if DECIDE.made(turn))
    moves = [move for turn in state.turns if turn.stage == stage for move in turn.moves]
    return any(move.outcome == "upheld" and move.severity in ("blocker", "major") for move in moves)


def _by_label(marks: list[dict[str, Any]], key: str, labels: dict[str, str]) -> Content:
    return {
        label: {name: value for name, value in mark.items() if name not in (key, "weight")}
        for label, text in labels.items()
        for mark in marks
        if mark[key] == text
    }
