"""A decision: the best case for every option, attacked, and then ruled on in both orders."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import Any

from engine.debate.answer import MEND
from engine.debate.context import Stage, Step
from engine.debate.replies import Narrowing, Reply
from engine.debate.research import researching
from engine.debate.roles import KINDS_DIR
from engine.debate.ruling import CHECK_PATCHES, RULE, mended
from engine.debate.subject import Content, Draft, ElementType, criterion_labels, must_labels
from engine.errors import InputError
from engine.evidence.library import Library
from engine.kinds.base import Kind
from engine.kinds.decision.cases import DRAFT, CaseChanges, MustMarked, Scored, refused_limits, uncited_marks
from engine.kinds.decision.entries import Closing, Comparisons, Ruling
from engine.kinds.decision.figures import comparisons, figure_links, relied_on
from engine.kinds.decision.options import LIST_OPTIONS
from engine.kinds.decision.reckoning import RECKON, WorkingFields, settled
from engine.kinds.decision.record import Decision, OptionCase
from engine.kinds.decision.reopening import current, dropping
from engine.kinds.decision.reopening import earlier as earlier_entry
from engine.kinds.decision.scoring import is_disqualified, total
from engine.kinds.decision.sheet import WORKING, Sheet
from engine.kinds.decision.verdict import DECIDE, DECIDE_ALONE, STRUCTURE
from engine.kinds.job import Change, Job, distinct
from engine.kinds.parts import inherited, part_fields
from engine.language import translate
from engine.records.base import Notice, Risk
from engine.records.inputs import Inputs
from engine.records.objection import Objection
from engine.records.result import Product
from engine.records.transcript import INHERIT, Element, State, cited_in
from engine.settings import Settings
from engine.workings import shown

_MOST_OPTIONS = 12
# Sources this short are shown whole, so the writer's sums need not wait for the researcher.
_SHORT_SOURCES_CHARACTERS = 24_000


class Corrections(Reply):
    musts: dict[str, MustMarked | None] | None = None
    scores: dict[str, Scored | None] | None = None


class DecisionKind(Kind):
    family = "decision"
    prompts = KINDS_DIR / "decision.yaml"
    asks_for = "question"
    types = {
        "option": ElementType("OPT", "writer", CaseChanges, fixed=True),
        WORKING: ElementType("W", "writer", WorkingFields),
    }
    references = frozenset({"inputs", "expression", "limits"})
    lasting = (*Kind.lasting, Ruling, Closing)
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
        dropped = distinct(change.drop_options, "--drop-option")
        if unknown := [option for option in dropped if option not in earlier]:
            known = "; ".join(f"'{option}'" for option in earlier)
            raise InputError(
                f"'{unknown[0]}' is not an option of that run. Type it as it stands there: {known}."
            )
        options = [
            option for option in distinct([*earlier, *change.options], "--option") if option not in dropped
        ]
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

    def drafting(self, state: State) -> Iterator[Stage]:
        inputs = self.inputs
        listing = [] if inputs.brief.options else [Step("writer", LIST_OPTIONS)]
        if inputs.mode == "single":
            yield from (listing, [Step("writer", DECIDE_ALONE)])
            return
        reckoning = [Step("writer", RECKON)]
        is_short = sum(len(source.text) for source in inputs.sources) <= _SHORT_SOURCES_CHARACTERS
        *gathering, research = researching(inputs)
        yield from gathering
        yield research + (reckoning if is_short and not (listing or inputs.web) else [])
        yield from (listing, reckoning, [Step("writer", DRAFT)])

    def closing(self, state: State) -> Iterator[Stage]:
        # Minor points cannot change the choice, so it need not wait for the rulings on them.
        if not _only_minor(state):
            yield [Step("arbiter", RULE)]
        # The choice must not rest on a sum that is known to be wrong.
        if _working_was_upheld(state) and not any(map(DECIDE.made, state.turns)):
            yield from self.answering(state, MEND)
            yield [Step("arbiter", CHECK_PATCHES)] if mended(state) else []
        yield [Step("arbiter", RULE), Step("arbiter", DECIDE)]
        if _grew_grave(state):
            yield [Step("arbiter", DECIDE, repeat=1)]
        yield [Step("arbiter", STRUCTURE)]

    def can_mend(self, objection: Objection, draft: Draft) -> bool:
        """What the writer conceded of an option is a fault of the option itself, which no wording mends."""
        conceded = any(move.action == "conceded" for move in objection.thread)
        return not (conceded and objection.target in draft and draft[objection.target].type != WORKING)

    def choices(self, type_name: str, draft: Draft) -> dict[str, Narrowing]:
        if type_name == WORKING:
            return {"for_option": [option.id for option in draft.values() if option.type == "option"]}
        musts = must_labels(self.inputs.brief.must)
        return {"musts": musts, "must": musts, "scores": criterion_labels(self.inputs.brief.criteria)}

    def entangled(self, named: set[str], draft: Draft) -> set[str]:
        """A case's fault may lie in a working, and a mended working may change any case."""
        workings = {element.id for element in draft.values() if element.type == WORKING}
        return set(draft) if named & workings else workings

    def settled(self, draft: Draft, before: Draft, library: Library) -> dict[str, Element]:
        return settled(draft, before, library, self.inputs.brief.lang)

    def corrects(self, element: Element) -> bool:
        return element.type == "option"

    def correctable(self, state: State) -> type[Reply] | None:
        marked = self.inputs.brief.must or self.inputs.brief.criteria
        return Corrections if marked and not _only_minor(state) else None

    def to_reply(self, element: Element) -> Content:
        brief, content = self.inputs.brief, element.content
        if "inputs" in content:
            inputs = [
                {key: value for key, value in each.items() if key != "span"} for each in content["inputs"]
            ]
            return content | {"inputs": inputs}
        if "limits" in content:
            labels = {must: label for label, must in must_labels(brief.must).items()}
            content = content | {
                "limits": [each | {"must": labels.get(each.get("must"))} for each in content["limits"]]
            }
        marks = {
            "musts": _by_label(content.get("musts", []), "must", must_labels(brief.must)),
            "scores": _by_label(content.get("scores", []), "criterion", criterion_labels(brief.criteria)),
        }
        return {key: value for key, value in {**content, **marks}.items() if value}

    def writing_out(self, draft: Draft) -> Callable[[Any], Any]:
        return partial(Sheet(draft).filled, lang=self.inputs.brief.lang)

    def show(self, elements: Iterable[Element]) -> str:
        return super().show(map(_rounded, elements))

    def from_reply(self, type_name: str, fields: Content, before: Element | None = None) -> Content:
        if type_name == WORKING:
            return fields
        brief, kept = self.inputs.brief, self.to_reply(before) if before else {}
        if "limits" in fields:
            texts = must_labels(brief.must)
            fields = fields | {
                "limits": [each | {"must": texts.get(each.get("must"))} for each in fields["limits"]]
            }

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
        faults = [
            f"{e.content['name']}: {e.content['refused']}" for e in draft.values() if "refused" in e.content
        ]
        for option in filter(self.corrects, draft.values()):
            faults += uncited_marks(option.id, self.to_reply(option)) + refused_limits(option)
        return faults

    def ruled_by_code(self, state: State) -> list[Objection]:
        """The rules about wording are for specifications. An argument may well say "cheap"."""
        return []

    def readable(self, draft: Draft) -> Draft:
        sheet, result = Sheet(draft), {}
        for key, element in draft.items():
            if element.type == WORKING:
                content = {name: element.content.get(name) for name in ("label", "value", "unit")}
            else:
                content = {name: value for name, value in element.content.items() if name != "limits"}
            result[key] = element.model_copy(
                update={"content": sheet.filled(content, self.inputs.brief.lang)}
            )
        return result

    def objections(self, state: State) -> list[Objection]:
        sheet, lang = Sheet(state.elements), self.inputs.brief.lang
        # One that a person upheld is argued again as theirs, but it keeps its author.
        authors = {o.id: o.raised_by for turn in state.turns for o in turn.objections}
        return [
            Objection(**sheet.filled(each.model_dump(), lang) | {"raised_by": authors[each.id]})
            for each in state.objections.values()
        ]

    def product(self, state: State) -> dict[str, Product]:
        if not (ruling := current(state, Ruling)):
            return {}
        options, closing = state.of_type("option"), current(state, Closing) or Closing()
        sheet, readable = Sheet(state.elements), self.readable(state.elements)
        decision = Decision(
            options=[option.content["option"] for option in options],
            cases=[
                OptionCase(
                    **part_fields(option, state) | readable[option.id].content, total=total(option),
                    disqualified=is_disqualified(option), workings=relied_on(option, state, sheet),
                )
                for option in options
            ],
            comparisons=[*(state.latest(Comparisons) or Comparisons()).comparisons, *comparisons(state)],
            risks=[
                Risk(id=f"K{number}", **risk.model_dump()) for number, risk in enumerate(closing.risks, 1)
            ],
            **ruling.model_dump(exclude={"type"}) | closing.model_dump(exclude={"type", "risks", "previous"}),
        )  # fmt: skip
        return {"decision": decision}

    def beside_product(self, state: State) -> dict[str, Any]:
        ruling, closing = current(state, Ruling), current(state, Closing) or Closing()
        options = [each for each in self.readable(state.elements).values() if each.type == "option"]
        claims = self.claims(state)
        behind = cited_in(
            [ruling and ruling.model_dump(), closing.model_dump(), *({"facts": o.facts} for o in options)]
        )
        texts = {option.id: option.text() for option in options} | claims
        cited = {option.id: option.facts for option in options} | dict.fromkeys(claims, behind)
        workings = [
            each.model_copy(update={"status": part_fields(state.elements[key], state)["status"]})
            for key, each in Sheet(state.elements).workings.items()
        ]
        return {
            "workings": workings,
            "figures": list(figure_links(texts, cited, state)),
            "previous": closing.previous,
        }

    def claims(self, state: State) -> dict[str, str]:
        ruling, closing = current(state, Ruling), current(state, Closing) or Closing()
        return {
            "rationale": ruling.rationale if ruling else "",
            "dissent": closing.dissent,
            "would_reverse": "\n".join(closing.would_reverse),
            "conditions": "\n".join(closing.conditions),
            "stakes": closing.stakes,
            "previous": closing.previous.why if closing.previous else "",
            **{f"K{n}": f"{risk.risk}\n{risk.mitigation}" for n, risk in enumerate(closing.risks, 1)},
        }

    def computed(self, state: State) -> list[str]:
        """In a reopened decision the earlier values count too, since it says what they were."""
        drafts = state.elements, inherited(state)
        workings = [each for draft in drafts for each in Sheet(draft).workings.values()]
        compared = [*(state.latest(Comparisons) or Comparisons()).comparisons, *comparisons(state)]
        closings = filter(None, [current(state, Closing), earlier_entry(state, Closing)])
        return [
            *(f"{shown(each.value, each.unit)}; {each.value}" for each in workings),
            *(link.figure for link in self.beside_product(state)["figures"] if link.working),
            *(each.statement for each in compared),
            *(flip.statement for closing in closings for flip in closing.break_evens),
        ]

    def notices(self, state: State) -> Iterator[Notice]:
        for option in state.of_type("option"):
            for limit in (each for each in option.content.get("limits", []) if "refused" in each):
                text = translate(
                    self.inputs.brief.lang,
                    "Code refused to compare two figures for “{option}”: {reason}.",
                    option=option.content["option"],
                    reason=limit["refused"],
                )
                yield Notice(code="flagged", text=text, about=option.id)
        if (ruling := current(state, Ruling)) and not ruling.order_stable and self.inputs.mode != "single":
            text = translate(
                self.inputs.brief.lang,
                "The arbiter's ruling changed with the order of the options, and a third ruling settled it.",
            )
            yield Notice(code="order_unstable", text=text)


def _rounded(element: Element) -> Element:
    """A working with its value as readers will see it."""
    content = element.content
    if "value" not in content:
        return element
    return element.model_copy(
        update={"content": content | {"value": shown(content["value"], content["unit"])}}
    )


def _checked_options(texts: Iterable[str]) -> list[str]:
    options = distinct(texts, "--option")
    if len(options) == 1:
        raise InputError("One option is no choice. Give at least two, or none to have them listed for you.")
    if len(options) > _MOST_OPTIONS:
        raise InputError(f"There are {len(options)} options. Shortlist {_MOST_OPTIONS} at most.")
    return options


def _only_minor(state: State) -> bool:
    return all(o.severity == "minor" and not _concerns_working(o, state) for o in state.open_objections())


def _concerns_working(objection: Objection, state: State) -> bool:
    return any(each.id in (objection.target, *objection.related) for each in state.of_type(WORKING))


def _working_was_upheld(state: State) -> bool:
    moves = [move for turn in state.turns if turn.action != INHERIT for move in turn.moves]
    return any(
        _concerns_working(state.objections[m.objection], state) for m in moves if m.outcome == "upheld"
    )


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
