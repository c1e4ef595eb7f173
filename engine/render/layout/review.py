"""A review of the user's files."""

from engine.kinds.review.record import Review
from engine.records.objection import Objection
from engine.render import phrases
from engine.render.layout import record
from engine.render.layout.page import DOT, SEVERITY_TONES, Page, gravest_first
from engine.render.outline import (
    Block,
    Heading,
    Item,
    Line,
    Paragraph,
    Quote,
    Span,
    Tone,
    bullets,
    line,
    muted,
    prose,
    section,
    strong,
)
from engine.safe import one_line

_VERDICT_TONES: dict[str, Tone] = {"ready": "good", "needs_work": "warning", "not_ready": "bad"}


def review_report(page: Page) -> list[Block]:
    result, t = page.result, page.t
    standing, dismissed = _split(page)
    review = result.review
    ranks = {name: rank for rank, name in enumerate(review.fixes if review else [])}
    standing = sorted(gravest_first(standing), key=lambda item: ranks.get(item.id, len(ranks)))
    return [
        Heading(line(t("review"), t.colon, prose(phrases.subject(result))), 1),
        *page.incomplete(),
        page.stamp(),
        *([Paragraph(_verdict(page, review), key_point=True)] if review else []),
        *section(t("fixes"), (block for item in standing for block in _finding(page, item))),
        *section(t("dismissed"), (block for item in dismissed for block in _finding(page, item))),
        *section(t("strengths"), bullets(review.strengths if review else [])),
        *section(
            t("debate"),
            [*_checks(page), *record.cautions(page), *record.course(page), *record.evidence(page)],
        ),
    ]


def compiler_lines(page: Page) -> list[Line]:
    """The findings in file order, as `file:line: severity [check] problem`, which editors can jump to."""
    t = page.t
    lines: list[Line] = []
    standing, dismissed = _split(page)
    for group in (standing, dismissed):
        if group and group is dismissed:
            lines += [line(strong(t("dismissed"))), ()]
        for item in sorted(group, key=lambda finding: (finding.source or "", finding.line or 0)):
            # The severity is spelled as `--fail-on` takes it, in any language.
            severity = strong(item.severity, SEVERITY_TONES[item.severity] if group is standing else "muted")
            place = strong(phrases.finding_location(item) + ":")
            lines.append(
                line(place, " ", severity, muted(" [", prose(item.check), "] "), _problem(page, item))
            )
            if item.quote:
                lines.append(muted("    | ", phrases.shorten(item.quote, 240)))
            lines += [line("    ", detail) for detail in _details(page, item, f"{item.id} ")]
            lines.append(())
    return lines


def review_summary(page: Page) -> list[Block]:
    """What follows the compiler's lines."""
    review = page.result.review
    if review is None:
        return [*record.cautions(page), *record.course(page)]
    by_id = {item.id: item for item in page.result.objections}
    fixes: list[Block] = []
    for number, item in enumerate((by_id[name] for name in review.fixes), 1):
        place = phrases.finding_location(item)
        if len(review.files) == 1:
            place = page.t.gettext("line {line}", line=item.line) if item.line else ""
        about = page.t.comma.join(filter(None, (f"{item.id} {item.check.rpartition('.')[2]}", place)))
        fixes.append(Item(line(muted(prose(about), page.t.colon), prose(item.suggestion)), number=number))
    return [
        Paragraph(_verdict(page, review), key_point=True),
        *_checks(page),
        *page.titled("strengths", bullets(review.strengths)),
        *page.titled("fixes", fixes),
        *record.cautions(page),
        *record.evidence(page),
        *record.course(page),
    ]


def _split(page: Page) -> tuple[list[Objection], list[Objection]]:
    findings = page.result.objections
    standing = [item for item in findings if item.outcome in ("upheld", "open")]
    return standing, [item for item in findings if item.outcome not in ("upheld", "open")]


def _verdict(page: Page, review: Review) -> Line:
    t = page.t
    severities = [item.severity for item in gravest_first(page.result.standing())]
    counts = [
        t.say(f"{severities.count(name)} {name}", f"{t(name)} {severities.count(name)} 条")
        for name in dict.fromkeys(severities)
    ]
    tally = (
        t("upheld").capitalize() + t.colon + t.comma.join(counts) if counts else t.gettext("Nothing upheld")
    )
    word = Span(t(review.verdict), bold=True, tone=_VERDICT_TONES[review.verdict])
    return page.labelled("verdict", word, DOT, t("score"), t.colon, f"{review.score}/10", DOT, tally)


def _checks(page: Page) -> list[Block]:
    packs: dict[str, list[str]] = {}
    for check in page.result.review.checks if page.result.review else []:
        pack, _, name = check.partition(".")
        packs.setdefault(pack, []).append(name)
    return page.titled(
        "checks", bullets(pack + page.t.colon + ", ".join(names) for pack, names in packs.items())
    )


def _finding(page: Page, finding: Objection) -> list[Block]:
    t = page.t
    place = phrases.finding_location(finding)
    return [
        Heading(prose(DOT.join([f"{finding.id} {place}", t(finding.severity), finding.check])), 3),
        Paragraph(_problem(page, finding)),
        *([Quote(record.verbatim(finding.quote))] if finding.quote else []),
        *map(Item, _details(page, finding)),
    ]


def _problem(page: Page, finding: Objection) -> Line:
    place = muted(page.t.aside(one_line(finding.place))) if finding.place else ()
    return line(prose(finding.problem), place, page.cited(finding.facts))


def _details(page: Page, finding: Objection, prefix: str = "") -> list[Line]:
    t = page.t
    details = [line(prefix, record.outcome(page, finding))]
    if others := phrases.mentioned(finding):
        details.append(line(t("related_lines"), t.colon, one_line(others)))
    if finding.suggestion:
        details.append(page.labelled("suggestion", prose(finding.suggestion)))
    return details
