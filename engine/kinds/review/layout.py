"""A review of the user's files."""

from typing import Self

from engine.kinds.review import margin
from engine.kinds.review.record import Review
from engine.records.inputs import Inputs
from engine.records.objection import Objection
from engine.records.result import BaseResult
from engine.render import phrases
from engine.render.label import pgettext
from engine.render.layout import record
from engine.render.layout.base import Layout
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
    Unwrapped,
    bullets,
    line,
    muted,
    prose,
    section,
    strong,
)
from engine.safe import one_line

_VERDICT_TONES: dict[str, Tone] = {"ready": "good", "needs_work": "warning", "not_ready": "bad"}


class ReviewLayout(Layout[Review | None]):
    model = Review
    labels = {
        "ready": pgettext("review", "ready"),
        "needs_work": pgettext("review", "needs work"),
        "not_ready": pgettext("review", "not ready"),
        "dismissed": pgettext("review", "Findings set aside"),
        "findings": pgettext("review", "Findings"),
        "score": pgettext("review", "Score"),
        "checks": pgettext("review", "Checks performed"),
        "fixes": pgettext("review", "Fixes, most urgent first"),
        "rules_only": pgettext("review", "rules only, no model"),
        "strengths": pgettext("review", "Strengths"),
    }

    @classmethod
    def without_product(cls, result: BaseResult) -> Self:
        """Findings are worth showing before there is a verdict."""
        return cls(result, None)

    @property
    def rules_only(self) -> bool:
        return bool(self.product and self.product.rules_only)

    def title(self) -> str:
        return ", ".join(map(phrases.relative_path, self.result.brief.files)) or super().title()

    def report(self) -> list[Block]:
        t, review = self.t, self.product
        standing, dismissed = _split(self)
        closing = [*_checks(self), *record.cautions(self), *record.course(self), *record.evidence(self)]
        return [
            Heading(line(t("review"), t.colon, prose(phrases.subject(self.result))), 1),
            *self.incomplete(),
            self.stamp(),
            *([Paragraph(_verdict(self, review), key_point=True)] if review else []),
            *section(
                t("fixes"), (block for item in self._ranked(standing) for block in _finding(self, item))
            ),
            *section(t("dismissed"), (block for item in dismissed for block in _finding(self, item))),
            *section(t("strengths"), bullets(review.strengths if review else [])),
            *section(t("debate"), closing),
        ]

    def screen(self, on_terminal: bool) -> list[Block]:
        return [*self.incomplete(), *_compiler_lines(self), *_summary(self)]

    def checks(self) -> list[str]:
        return self.product.checks if self.product else []

    def debate_sentence(self) -> str:
        if self.rules_only:
            return self.t.gettext("Checked by rules only, with no model.")
        return super().debate_sentence()

    def urgent_first(self) -> list[Objection]:
        return self._ranked(self.result.standing())

    def threads(self) -> list[Objection]:
        """With rules alone nobody answers a finding, and the margin has said all there is."""
        return [] if self.rules_only else super().threads()

    def template_values(self, inputs: Inputs) -> dict[str, object]:
        documents = [margin.annotate(document, self.result.objections) for document in inputs.documents]
        return {"documents": documents, "highlighted": margin.highlighted}

    def _ranked(self, findings: list[Objection]) -> list[Objection]:
        ranks = {name: rank for rank, name in enumerate(self.product.fixes if self.product else [])}
        return sorted(gravest_first(findings), key=lambda item: ranks.get(item.id, len(ranks)))


LAYOUT = ReviewLayout


def _compiler_lines(page: Page) -> list[Block]:
    """The findings in file order, as `file:line: severity [check] problem`, which editors can jump to."""
    t = page.t
    blocks: list[Block] = []
    standing, dismissed = _split(page)
    for group in (standing, dismissed):
        if group and group is dismissed:
            blocks.append(Paragraph(line(strong(t("dismissed")))))
        for item in sorted(group, key=lambda finding: (finding.source or "", finding.line or 0)):
            # The severity is spelled as `--fail-on` takes it, in any language.
            severity = strong(item.severity, SEVERITY_TONES[item.severity] if group is standing else "muted")
            place = strong(phrases.finding_location(item) + ":")
            lines = [line(place, " ", severity, muted(" [", prose(item.check), "] "), _problem(page, item))]
            if item.quote:
                lines.append(muted("\n    | ", phrases.shorten(item.quote, 240)))
            lines += [line("\n    ", detail) for detail in _details(page, item, f"{item.id} ")]
            blocks.append(Unwrapped(line(*lines)))
    return blocks


def _summary(page: ReviewLayout) -> list[Block]:
    """What follows the compiler's lines."""
    review = page.product
    if review is None:
        return [*record.cautions(page), *record.course(page)]
    by_id = {item.id: item for item in page.result.objections}
    fixes: list[Block] = []
    for number, item in enumerate((by_id[name] for name in review.fixes), 1):
        place = phrases.finding_location(item)
        if len(review.files) == 1:
            place = page.t.gettext("line {line}", line=item.line) if item.line else ""
        about = page.t.comma.join(filter(None, (f"{item.id} {page.t.check(item.check)}", place)))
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
    tally = (
        t.gettext("Upheld: {tally}", tally=t.tally(severities)) if severities else t.gettext("Nothing upheld")
    )
    word = Span(t(review.verdict), bold=True, tone=_VERDICT_TONES[review.verdict])
    return page.labelled("verdict", word, DOT, t("score"), t.colon, f"{review.score}/10", DOT, tally)


def _checks(page: ReviewLayout) -> list[Block]:
    packs: dict[str, list[str]] = {}
    for check in page.checks():
        packs.setdefault(check.partition(".")[0], []).append(page.t.check(check))
    return page.titled(
        "checks", bullets(pack + page.t.colon + page.t.comma.join(names) for pack, names in packs.items())
    )


def _finding(page: Page, finding: Objection) -> list[Block]:
    t = page.t
    place = phrases.finding_location(finding)
    return [
        Heading(prose(DOT.join([f"{finding.id} {place}", t(finding.severity), t.check(finding.check)])), 3),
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
