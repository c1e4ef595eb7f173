"""From a decision's record to its result."""

from collections.abc import Iterator
from typing import Any

from engine.debate.subject import Draft
from engine.kinds.base import Kind
from engine.kinds.decision.entries import Closing, Comparisons, Ruling
from engine.kinds.decision.figures import comparisons, figure_links, relied_on
from engine.kinds.decision.record import Decision, OptionCase
from engine.kinds.decision.reopening import current
from engine.kinds.decision.reopening import earlier as earlier_entry
from engine.kinds.decision.scoring import is_disqualified, total
from engine.kinds.decision.sheet import WORKING, Sheet
from engine.kinds.parts import inherited, part_fields
from engine.language import translate
from engine.records.base import Notice, Risk
from engine.records.objection import Objection
from engine.records.result import Product
from engine.records.transcript import State, cited_in, text_of
from engine.workings import shown


class DecisionOutcome(Kind):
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
            "would_reverse": text_of(closing.would_reverse),
            "conditions": text_of(closing.conditions),
            "stakes": closing.stakes,
            "previous": closing.previous.why if closing.previous else "",
            **{f"K{n}": text_of([risk.risk, risk.mitigation]) for n, risk in enumerate(closing.risks, 1)},
        }

    def computed(self, state: State) -> list[str]:
        """In a reopened decision the earlier values count too, since it says what they were."""
        drafts = state.elements, inherited(state)
        workings = [each for draft in drafts for each in Sheet(draft).workings.values()]
        compared = [*(state.latest(Comparisons) or Comparisons()).comparisons, *comparisons(state)]
        closings = filter(None, [current(state, Closing), earlier_entry(state, Closing)])
        return [
            *(f"{shown(each.value, each.unit)}; {each.value}" for each in workings),
            *(shown(i.value, i.unit) for each in workings for i in each.inputs if i.interval),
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
