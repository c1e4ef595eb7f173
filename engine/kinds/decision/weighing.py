"""How the options compare, as blocks: their marks, their limits, and the evidence in dispute."""

from engine.kinds.decision import history
from engine.kinds.decision.record import Decision, Mark, OptionCase
from engine.render import phrases
from engine.render.layout.page import Page
from engine.render.outline import (
    Block,
    Heading,
    Item,
    Line,
    Paragraph,
    Span,
    Tone,
    line,
    muted,
    prose,
    strong,
    table,
)

_MARK_TONES: dict[Mark, Tone] = {"pass": "good", "fail": "bad", "unknown": "warning"}


def matrix(page: Page, decision: Decision) -> list[Block]:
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


def comparisons(page: Page, decision: Decision) -> list[Block]:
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


def disagreements(page: Page, decision: Decision, *, listed: bool = False) -> list[Block]:
    """Side by side, or `listed` where quotes have no room for columns."""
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
        sides: list[Block] = []
        for name, fact in zip(names, facts, strict=True):
            said = prose(phrases.quoted(fact.quote, t))
            origin = muted("\n", prose(phrases.fact_origin(fact, t)))
            sides.append(Item(line(Span(name, bold=fact.id == item.trusted), t.colon, said, origin)))
        if item.trusted:
            relied = t.gettext("The ruling trusts {fact}.", fact=item.trusted)
        else:
            relied = t.gettext("The ruling relies on none of them.")
        blocks += [
            Paragraph(page.labelled("disagreements", prose(item.about))),
            *(sides if listed else table([t("evidence"), *names], rows)),
            Paragraph(prose(t.paragraph([relied, item.why]))),
        ]
    return blocks


def arguments(page: Page, case: OptionCase) -> list[Block]:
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
