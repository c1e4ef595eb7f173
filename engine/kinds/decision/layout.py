"""A decision: as a record in the MADR layout, and with the answer first for a screen."""

from engine.kinds.decision import history, weighing
from engine.kinds.decision.labels import LABELS
from engine.kinds.decision.record import Decision
from engine.language import translatable
from engine.records.inputs import Inputs
from engine.render import phrases
from engine.render.body import body_blocks
from engine.render.layout import record, workings
from engine.render.layout.base import Layout
from engine.render.layout.changes import changes
from engine.render.layout.page import Page
from engine.render.outline import (
    Block,
    Heading,
    Item,
    Paragraph,
    Property,
    Span,
    Tone,
    bullets,
    line,
    muted,
    prose,
    section,
    strong,
)
from engine.render.readback.reading import Reader
from engine.safe import one_line

_MOST_NEW_FACTS = 2  # The others are cited, and quoted at the end.
_MOST_CITED_ON_SCREEN = 5


class DecisionLayout(Layout[Decision]):
    model = Decision
    labels = LABELS
    placed_codes = (*Layout.placed_codes, "order_unstable", "arithmetic")
    unfinished = translatable("No ruling yet")
    alternatives = True

    def report(self) -> list[Block]:
        return _madr(self, self.product)

    def screen(self, on_terminal: bool) -> list[Block]:
        return _answer_first(self, self.product)

    def abstract(self) -> list[Block]:
        decision = self.product
        return [
            *_answer(self, decision),
            *self.titled("flagged_sums", bullets(self.flagged_sums())),
            _rationale(self, decision),
            *_reversal(self, decision),
            *weighing.matrix(self, decision),
        ]

    def ruled_out(self) -> set[str]:
        return {case.option for case in self.product.cases if case.disqualified}

    def flagged_sums(self) -> list[str]:
        on_parts = {f"{part.id}: {part.flagged}" for part in self.parts.values()}
        return [
            *self.warnings("arithmetic"),
            *(text for text in self.warnings("flagged") if text not in on_parts),
        ]

    def template_values(self, inputs: Inputs) -> dict[str, object]:
        return {"history": history}

    def reader(self) -> Reader:
        """A ruling has no fields that a person could set: it is the arbiter's."""
        return Reader(self, record_label="more_information")


LAYOUT = DecisionLayout


def _madr(page: Page, decision: Decision) -> list[Block]:
    t = page.t
    outcome = [
        *_why(page, decision),
        *_dissent(page, decision),
        *_reversal(page, decision),
        *section(t("consequences"), _risks(page, decision), 3),
        *section(t("confirmation"), _follow_up(page, decision), 3),
    ]
    weighed = [
        *workings.side_by_side(page),
        *weighing.matrix(page, decision),
        *weighing.comparisons(page, decision),
        *weighing.disagreements(page, decision),
        *(block for case in decision.cases for block in weighing.arguments(page, case)),
    ]
    return [
        Heading(prose(phrases.subject(page.result)), 1),
        *page.incomplete(),
        *_metadata(page),
        *_headline(page, decision),
        *page.standing(),
        *page.precedents(),
        *_changes(page),
        *section(t("context"), [*body_blocks(page.result.brief.text), *_stakes(page, decision)]),
        *section(t("drivers"), _drivers(page)),
        *section(t("considered"), bullets(decision.options)),
        *section(t("decision_outcome"), outcome),
        *section(t("pros_cons"), weighed),
        *section(t("workings"), workings.workings(page)),
        *section(t("more_information"), record.record(page)),
    ]


def _answer_first(page: Page, decision: Decision) -> list[Block]:
    t = page.t
    cases = [
        Item(page.element(case, prose(case.option), t.colon, prose(case.case))) for case in decision.cases
    ]
    weighed = [
        *(weighing.matrix(page, decision) or cases),
        *weighing.comparisons(page, decision),
        *weighing.disagreements(page, decision, listed=True),
    ]
    return [
        Heading(prose(phrases.subject(page.result)), 1),
        *page.incomplete(),
        *_headline(page, decision),
        *page.standing(with_fixes=False),
        _rationale(page, decision, _MOST_CITED_ON_SCREEN),
        *_stakes(page, decision),
        *_dissent(page, decision),
        *page.precedents(),
        *_reversal(page, decision),
        *page.titled("risks", _risks(page, decision)),
        *_follow_up(page, decision),
        *_changes(page),
        *section(t("workings"), workings.by_option(page)),
        *section(t("options"), weighed),
        *section(t("debate"), record.record(page)),
        page.stamp(at_end=True),
    ]


def _metadata(page: Page) -> list[Block]:
    result, t = page.result, page.t
    day = f"{result.created_at:%Y-%m-%d}"
    facts = {
        "run": result.run_id,
        "revises": result.parent_run_id,
        "models": phrases.models_phrase(result, t),
    }
    return [
        Property(line(t("status"), t.colon, t("proposed")), entry="status: proposed"),
        Property(line(t("date"), t.colon, day), entry=f"date: {day}"),
        *bullets(t(key) + t.colon + value for key, value in facts.items() if value),
    ]


def _headline(page: Page, decision: Decision) -> list[Block]:
    """The answer and the totals, with whatever a reader must know before relying on them."""
    return [
        *_reopened(page, decision),
        *_answer(page, decision),
        *workings.totals(page),
        *_new_facts(page),
        *page.titled("flagged_sums", bullets(page.flagged_sums())),
    ]


def _reopened(page: Page, decision: Decision) -> list[Block]:
    if not (previous := page.result.previous):
        return []
    said = page.t.paragraph([history.then_and_now(previous, decision, page.t), previous.why])
    return [Paragraph(page.labelled("reopened", prose(said), page.cited(previous.facts)))]


def _new_facts(page: Page) -> list[Block]:
    if not (previous := page.result.previous):
        return []
    facts = [page.facts[name] for name in previous.facts if name in page.facts]
    quotes = [block for fact in facts[:_MOST_NEW_FACTS] for block in record.quotation(page, fact)]
    return page.titled("made_the_difference" if previous.changed else "newly_weighed", quotes)


def _changes(page: Page) -> list[Block]:
    if not (previous := page.result.previous):
        return changes(page, say_if_none=False)
    asked = [page.labelled("asked", record.verbatim(text)) for text in page.result.brief.changes[-1:]]
    foreseen = page.titled("would_have_reversed", bullets(previous.would_reverse))
    return section(page.t("changes"), [*map(Paragraph, asked), *bullets(history.changes(page)), *foreseen])


def _reversals(decision: Decision) -> list[str]:
    """Those that the break-evens do not repeat."""
    computed = {item.statement for item in decision.break_evens}
    return [text for text in decision.would_reverse if text not in computed]


def _reversal(page: Page, decision: Decision) -> list[Block]:
    flips: list[Block] = [
        Item(line(prose(item.statement), page.cited([*filter(None, (item.working, item.fact))])))
        for item in decision.break_evens
    ]
    return [*page.titled("would_reverse", bullets(_reversals(decision))), *page.titled("break_evens", flips)]


def _answer(page: Page, decision: Decision) -> list[Block]:
    t = page.t
    if decision.choice is not None:
        sure = t.gettext("{level} confidence", level=t(decision.confidence))
        answer = page.labelled("decision", Span(one_line(decision.choice), tone="good"), t.aside(sure))
    else:
        tone: Tone = "bad" if decision.verdict == "none_qualifies" else "warning"
        answer = line(strong(t(decision.verdict), tone), t.sentence(""))
    blocks: list[Block] = [Paragraph(answer, key_point=True)]
    if decision.verdict == "insufficient_evidence":
        blocks += page.titled("missing_evidence", bullets(decision.missing_evidence))
    if decision.verdict == "none_qualifies":
        blocks += [
            Item(
                line(
                    prose(t.gettext("{option} fails “{must}”", option=case.option, must=one_line(mark.must))),
                    page.cited(mark.facts),
                )
            )
            for case in decision.cases
            for mark in case.musts
            if mark.status == "fail"
        ]
    if not decision.order_stable and page.result.mode != "single":  # One agent alone is asked only once.
        unstable = t.gettext(
            "The ruling changed with the options in the opposite order, and a third ruling settled it."
        )
        blocks.append(Paragraph(line(Span(unstable, tone="warning"))))
    return blocks


def _why(page: Page, decision: Decision) -> list[Block]:
    t = page.t
    if decision.choice is None:
        chosen = line(t.gettext("No option is chosen."))
    else:
        chosen = prose(t.gettext('Chosen option: "{option}"', option=one_line(decision.choice)))
    return [Paragraph(chosen), _rationale(page, decision)]


def _rationale(page: Page, decision: Decision, most_cited: int | None = None) -> Block:
    cited = decision.facts[:most_cited]
    if more := len(decision.facts) - len(cited):
        cited = [page.t.gettext("{ids} and {count} more", ids=", ".join(cited), count=more)]
    return Paragraph(page.labelled("rationale", prose(decision.rationale), page.cited(cited)))


def _stakes(page: Page, decision: Decision) -> list[Block]:
    return [Paragraph(page.labelled("stakes", text))] if (text := prose(decision.stakes)) else []


def _dissent(page: Page, decision: Decision) -> list[Block]:
    return [Paragraph(page.labelled("dissent", text))] if (text := prose(decision.dissent)) else []


def _follow_up(page: Page, decision: Decision) -> list[Block]:
    # When the missing evidence is the answer, it has been given already.
    unknown = [] if decision.verdict == "insufficient_evidence" else decision.missing_evidence
    return [
        *page.titled("conditions", bullets(decision.conditions)),
        *page.titled("still_unknown", bullets(unknown)),
    ]


def _risks(page: Page, decision: Decision) -> list[Block]:
    t = page.t
    blocks: list[Block] = []
    for risk in decision.risks:
        size = t.gettext(
            "likelihood {likelihood}, impact {impact}", likelihood=t(risk.likelihood), impact=t(risk.impact)
        )
        blocks.append(Item(page.element(risk, prose(risk.risk), muted(t.aside(size)))))
        if risk.mitigation:
            blocks.append(Item(line(t("mitigation"), t.colon, prose(risk.mitigation)), depth=1))
    return blocks


def _drivers(page: Page) -> list[Block]:
    brief, t = page.result.brief, page.t
    return bullets(
        [
            *(t("must") + t.colon + must for must in brief.must),
            *(
                name + t.aside(t.gettext("weight {weight:g}", weight=weight))
                for name, weight in brief.criteria.items()
            ),
        ]
    )
