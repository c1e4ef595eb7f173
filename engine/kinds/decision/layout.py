"""A decision: as a record in the MADR layout, and with the answer first for a screen."""

from engine.kinds.decision import history
from engine.kinds.decision.labels import LABELS
from engine.kinds.decision.record import Decision, Mark, OptionCase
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
    Line,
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
    table,
)
from engine.render.readback.reading import Reader
from engine.safe import one_line

_MARK_TONES: dict[Mark, Tone] = {"pass": "good", "fail": "bad", "unknown": "warning"}
_MOST_NEW_FACTS = 2  # The others are cited, and quoted at the end.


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
            *_matrix(self, decision),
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
        *_matrix(page, decision),
        *_comparisons(page, decision),
        *_disagreements(page, decision),
        *(block for case in decision.cases for block in _case(page, case)),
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
        *workings.side_by_side(page),
        *(_matrix(page, decision) or cases),
        *_comparisons(page, decision),
        *_disagreements(page, decision),
    ]
    return [
        Heading(prose(phrases.subject(page.result)), 1),
        *page.incomplete(),
        *_headline(page, decision),
        *page.standing(with_fixes=False),
        _rationale(page, decision),
        *_stakes(page, decision),
        *_dissent(page, decision),
        *page.precedents(),
        *_reversal(page, decision),
        *page.titled("risks", _risks(page, decision)),
        *_follow_up(page, decision),
        *_changes(page),
        *section(t("options"), weighed),
        *section(t("workings"), workings.workings(page)),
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


def _disagreements(page: Page, decision: Decision) -> list[Block]:
    t = page.t
    blocks: list[Block] = []
    for item in decision.disagreements:
        facts = [page.facts[name] for name in item.facts if name in page.facts]
        rows = [
            [prose(t(key)), *map(prose, texts)]
            for key, texts in {
                "quote": [fact.quote for fact in facts],
                "speaker": [fact.speaker or "" for fact in facts],
                "date": [phrases.fact_date(fact) for fact in facts],
                "file": [phrases.fact_location(fact, t) for fact in facts],
            }.items()
            if any(texts)
        ]
        names = [fact.id + t.aside(t("trusted")) * (fact.id == item.trusted) for fact in facts]
        if item.trusted:
            relied = t.gettext("The ruling trusts {fact}.", fact=item.trusted)
        else:
            relied = t.gettext("The ruling relies on none of them.")
        blocks += [
            Paragraph(page.labelled("disagreements", prose(item.about))),
            *table([t("evidence"), *names], rows),
            Paragraph(prose(t.paragraph([relied, item.why]))),
        ]
    return blocks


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


def _rationale(page: Page, decision: Decision) -> Block:
    return Paragraph(page.labelled("rationale", prose(decision.rationale), page.cited(decision.facts)))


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


def _matrix(page: Page, decision: Decision) -> list[Block]:
    """Options across the top: there are few of them, and must-haves are long."""
    t, cases = page.t, decision.cases
    rows: dict[str, dict[str, Line]] = {}

    def corrected(case: OptionCase, name: str) -> Line:
        found = None if page.first_release else history.corrections(page, case).get(name)
        return muted(t.aside(t.comma.join(found))) if found else ()

    for case in cases:
        for mark in case.musts:
            cell = line(Span(t(mark.status), bold=mark.status == "fail", tone=_MARK_TONES[mark.status]))
            rows.setdefault(t("must") + t.colon + mark.must, {})[case.id] = line(
                cell, corrected(case, mark.must), page.cited(mark.facts)
            )
    for case in cases:
        for score in case.scores:
            name = score.criterion + t.aside(t.gettext("weight {weight:g}", weight=score.weight))
            rows.setdefault(name, {})[case.id] = line(f"{score.score}/5", corrected(case, score.criterion))
    for case in cases:
        if case.total is not None:
            note = t.aside(t("disqualified")) if case.disqualified else ""
            rows.setdefault(t("total"), {})[case.id] = line(strong(f"{case.total:.2f}"), note)
    names = [f"{case.id} {phrases.shorten(case.option, 60)}" for case in cases]
    body = ([prose(name), *(cells.get(case.id, ()) for case in cases)] for name, cells in rows.items())
    return table([t("option"), *names], body)


def _comparisons(page: Page, decision: Decision) -> list[Block]:
    t = page.t
    blocks: list[Block] = [
        Item(
            line(
                line(prose(item.option), t.colon) if item.option else (),
                prose(item.statement),
                Span(
                    t.aside(t("holds" if item.holds else "does_not_hold")),
                    tone="good" if item.holds else "bad",
                ),
                page.cited([*item.facts, *item.workings]),
            )
        )
        for item in decision.comparisons
    ]
    return page.titled("comparisons", blocks)


def _case(page: Page, case: OptionCase) -> list[Block]:
    t = page.t
    points = [line(t.pgettext("decision", "For"), t.colon, prose(case.case), page.marks(case))]
    points += [
        line(
            t.pgettext("decision", "Against"),
            t.colon,
            prose(item.problem),
            page.cited([item.id, *item.facts]),
        )
        for item in page.result.objections
        if item.target in (case.id, *case.workings) and item.outcome in ("upheld", "accepted_risk")
    ]
    judged = [(mark.must, t(mark.status), mark.reason, mark.facts) for mark in case.musts]
    judged += [(score.criterion, f"{score.score}/5", score.reason, score.facts) for score in case.scores]
    points += [
        line(prose(name), t.aside(mark), t.colon, prose(reason), page.cited(facts))
        for name, mark, reason, facts in judged
        if reason
    ]
    note = t.aside(t("disqualified")) if case.disqualified else ""
    return [Heading(line(case.id, " ", prose(case.option), note), 3), *map(Item, points)]
