"""A decision: as a record in the MADR layout, and with the answer first for a screen."""

from engine.kinds.decision.labels import LABELS
from engine.kinds.decision.record import Decision, Mark, OptionCase
from engine.language import translatable
from engine.render import phrases
from engine.render.body import body_blocks
from engine.render.layout import record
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


class DecisionLayout(Layout[Decision]):
    model = Decision
    labels = LABELS
    placed_codes = (*Layout.placed_codes, "order_unstable")
    unfinished = translatable("No ruling yet")
    alternatives = True

    def report(self) -> list[Block]:
        return _madr(self, self.product)

    def screen(self, on_terminal: bool) -> list[Block]:
        return _answer_first(self, self.product)

    def reader(self) -> Reader:
        """A ruling has no fields that a person could set: it is the arbiter's."""
        return Reader(self, record_label="more_information")


LAYOUT = DecisionLayout


def _madr(page: Page, decision: Decision) -> list[Block]:
    t = page.t
    outcome = [
        *_why(page, decision),
        *_dissent(page, decision),
        *page.titled("would_reverse", bullets(decision.would_reverse)),
        *section(t("consequences"), _risks(page, decision), 3),
        *section(t("confirmation"), _follow_up(page, decision), 3),
    ]
    weighed = [
        *_matrix(page, decision),
        *_comparisons(page, decision),
        *(block for case in decision.cases for block in _case(page, case)),
    ]
    return [
        Heading(prose(phrases.subject(page.result)), 1),
        *page.incomplete(),
        *_metadata(page),
        *_answer(page, decision),
        *page.standing(),
        *changes(page, say_if_none=False),
        *section(t("context"), body_blocks(page.result.brief.text)),
        *section(t("drivers"), _drivers(page)),
        *section(t("considered"), bullets(decision.options)),
        *section(t("decision_outcome"), outcome),
        *section(t("pros_cons"), weighed),
        *section(t("more_information"), record.record(page)),
    ]


def _answer_first(page: Page, decision: Decision) -> list[Block]:
    t = page.t
    cases = [
        Item(page.element(case, prose(case.option), t.colon, prose(case.case))) for case in decision.cases
    ]
    reversal = page.titled("would_reverse", bullets(decision.would_reverse))
    return [
        Heading(prose(phrases.subject(page.result)), 1),
        *page.incomplete(),
        *_answer(page, decision),
        *page.standing(with_fixes=False),
        _rationale(page, decision),
        *_dissent(page, decision),
        *reversal,
        *page.titled("risks", _risks(page, decision)),
        *_follow_up(page, decision),
        *changes(page, say_if_none=False),
        *section(t("options"), [*(_matrix(page, decision) or cases), *_comparisons(page, decision)]),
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
    for case in cases:
        for mark in case.musts:
            cell = line(Span(t(mark.status), bold=mark.status == "fail", tone=_MARK_TONES[mark.status]))
            rows.setdefault(t("must") + t.colon + mark.must, {})[case.id] = line(cell, page.cited(mark.facts))
    for case in cases:
        for score in case.scores:
            name = score.criterion + t.aside(t.gettext("weight {weight:g}", weight=score.weight))
            rows.setdefault(name, {})[case.id] = line(f"{score.score}/5")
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
                page.cited(item.facts),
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
        if item.target == case.id and item.outcome in ("upheld", "accepted_risk")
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
