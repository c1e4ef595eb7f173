"""The end of a report: what to check, how the debate went, and the quotes."""

import re

from engine.records.base import CODE
from engine.records.evidence import Fact, in_source_order
from engine.records.objection import Objection
from engine.records.transcript import strings_in
from engine.render import phrases
from engine.render.layout.page import DOT, OUTCOME_TONES, Page
from engine.render.outline import (
    Block,
    Code,
    Item,
    Line,
    Paragraph,
    Quote,
    bullets,
    line,
    muted,
    prose,
    strong,
)
from engine.safe import one_line, strip_controls

_SHEETS = (".csv", ".tsv", ".xlsx")
_FEW_FIGURES = 10


def record(page: Page) -> list[Block]:
    return [*cautions(page), *course(page), *objections(page), *evidence(page)]


def cautions(page: Page, *, briefly: bool = False) -> list[Block]:
    return [
        *page.titled("warnings", bullets(page.other_warnings())),
        *page.titled("least_certain", _least_certain(page)),
        *_assumptions(page, briefly),
    ]


def course(page: Page) -> list[Block]:
    """How the debate went, what it read and what it cost."""
    result, t = page.result, page.t
    models = phrases.models_phrase(result, t)
    sentences = [
        page.debate_sentence(),
        phrases.score_sentence(result, t),
        phrases.coverage_sentence(result, t),
        t.sentence(t("models") + t.colon + models) if models else "",
        phrases.usage_sentence(result, t),
    ]
    return [Paragraph(muted(prose(t.paragraph(sentences))))]


def objections(page: Page) -> list[Block]:
    return page.titled(
        "objections", [block for item in page.result.objections for block in _thread(page, item)]
    )


def evidence(page: Page) -> list[Block]:
    """The quotes that something cites. The JSON result also holds those that nothing does."""
    result = page.result
    citing = [*result.products(), *result.objections, *result.workings, *result.figures, *result.precedents]
    said = strings_in([item.model_dump() for item in (*citing, result.previous) if item])
    cited = set(re.findall(r"F\d+", " ".join(said)))
    facts = in_source_order(fact for fact in page.result.facts if fact.id in cited)
    return [
        *page.titled("quotes_found", [b for fact in facts if not fact.rows for b in quotation(page, fact)]),
        *page.titled("table_totals", [b for fact in facts if fact.rows for b in quotation(page, fact)]),
    ]


def verbatim(quote: str) -> Line:
    """A quote with its line breaks."""
    rows = [spans for row in strip_controls(quote).split("\n") if (spans := prose(row))]
    return line(*(line("\n" if index else "", row) for index, row in enumerate(rows)))


def quotation(page: Page, fact: Fact) -> list[Block]:
    t = page.t
    where = line(strong(fact.id), " ", muted(prose(phrases.fact_origin(fact, t))))
    if fact.rows:
        return [Item(line(where, t.colon, prose(fact.quote)))]
    # A row of a table means nothing without its header. A heading adds little to a sentence.
    if fact.context and (fact.source.lower().endswith(_SHEETS) or fact.quote.lstrip().startswith("|")):
        where = line(where, muted(t.aside(one_line(fact.context))))
    if phrases.is_indented(fact.quote) and not page.first_release:
        return [Item(where), Code(strip_controls(fact.quote), depth=1)]
    if "\n" in fact.quote.strip():
        return [Item(where), Quote(verbatim(fact.quote), depth=1)]
    opening, closing = t.pgettext("punctuation", "“"), t.pgettext("punctuation", "”")
    return [Item(line(where, " ", opening, prose(fact.quote), closing))]


def _thread(page: Page, objection: Objection) -> list[Block]:
    t = page.t
    targets = ", ".join([objection.target, *objection.related])
    about = muted(prose(DOT.join([t(objection.severity), targets, t.check(objection.check)])))
    blocks: list[Block] = [
        Item(
            line(
                strong(objection.id),
                " ",
                about,
                t.colon,
                prose(objection.problem),
                page.cited(objection.facts),
            )
        )
    ]
    answers = [move for move in objection.thread if move.action == "rebutted"]
    if answers and objection.outcome != "fixed":
        said = t.gettext("{by} rebutted", by=t(answers[-1].by))
        blocks.append(Item(line(said, t.colon, prose(answers[-1].text), page.cited(answers[-1].facts)), 1))
    return [*blocks, Item(outcome(page, objection), depth=1)]


def outcome(page: Page, objection: Objection) -> Line:
    """`upheld (arbiter): the reason`."""
    t = page.t
    word = t(objection.outcome)
    by_rule = (objection.outcome, objection.decided_by) == ("upheld", CODE)
    adds_nothing = by_rule or objection.reason in (
        "",
        t.gettext("The arbiter found no ground to dismiss it."),
    )
    rest = phrases.outcome_phrase(objection, t).removeprefix(word)
    reason = () if adds_nothing else line(t.colon, prose(objection.reason))
    return line(strong(word, OUTCOME_TONES.get(objection.outcome)), rest, reason)


def _least_certain(page: Page) -> list[Block]:
    flagged = [part.id for part in page.parts.values() if part.flagged]
    # A refused working has no place in the result but its notice, which stands beside the answer.
    sums = page.flagged_sums()
    refused = {each.about for each in page.notices if each.text in sums} - page.parts.keys()
    blocks: list[Block] = []
    for part_id in dict.fromkeys([*flagged, *page.result.least_certain]):
        if part_id in refused:
            continue
        part = page.parts.get(part_id)
        why = (part.flagged or page.doubt(part)) if part else ""
        named = f"{part_id} {page.gist(part_id, 45 if page.t.wide else 90)}"
        blocks.append(Item(line(prose(named), page.cited([why] if why else []))))
    return blocks


def _assumptions(page: Page, briefly: bool) -> list[Block]:
    t = page.t
    if not page.figures:
        return []
    places: dict[str, list[str]] = {}
    for found in page.result.unsourced_figures:
        places.setdefault(found.figure, []).append(t(found.where))
    groups: dict[str, list[str]] = {}
    for figure, names in places.items():
        groups.setdefault(t.comma.join(names), []).append(figure)
    if page.first_release:
        groups = {t(where): figures for where, figures in page.figures.items()}
    listed = t.semicolon.join(t.comma.join(figures) + t.aside(where) for where, figures in groups.items())
    if briefly and (count := len(places)) > _FEW_FIGURES:
        listed = t.ngettext(
            "{count} figure, listed in the whole report.",
            "{count} figures, listed in the whole report.",
            count,
        )
    meaning = t.gettext("found in neither the brief nor the sources")
    return [Paragraph(line(strong(t("assumptions")), t.aside(meaning), t.colon, prose(listed)))]
