"""A review of the user's files."""

from collections.abc import Iterable
from typing import Self

from engine.kinds.review import margin
from engine.kinds.review.record import Review
from engine.records.base import SEVERITIES
from engine.records.inputs import Inputs
from engine.records.objection import Objection
from engine.records.result import BaseResult
from engine.render import phrases
from engine.render.label import pgettext
from engine.render.labels import Labels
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

_LEADING = 10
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
        "leading": pgettext("review", "What matters most"),
        "replace": pgettext("review", "Patch"),
        "ask": pgettext("review", "Question for the author"),
        "persisting": pgettext("review", "persists"),
        "resolved": pgettext("review", "Resolved"),
        "by_rule": pgettext("review", "Checked, as far as a rule can"),
        "unchecked": pgettext("review", "Not checked, since only a model can"),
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
        closing = [*_checks(self), *record.cautions(self), *record.course(self), *record.evidence(self)]
        return [
            Heading(line(t("review"), t.colon, prose(phrases.subject(self.result))), 1),
            *self.incomplete(),
            self.stamp(),
            *_outcome(self),
            *(
                block
                for title, group in self._groups()
                for block in section(title, (each for item in group for each in _finding(self, item)))
            ),
            *section(t("resolved"), _resolved(self)),
            *section(t("strengths"), bullets(review.strengths if review else [])),
            *section(t("debate"), closing),
        ]

    def screen(self, on_terminal: bool) -> list[Block]:
        blocks = [*self.incomplete(), *_outcome(self)]
        for title, group in self._groups():
            blocks += [Paragraph(line(strong(title))), *(_compiler_lines(self, item) for item in group)]
        return [
            *blocks,
            *self.titled("resolved", _resolved(self)),
            *_checks(self),
            *self.titled("strengths", bullets(self.product.strengths if self.product else [])),
            *record.cautions(self),
            *record.evidence(self),
            *record.course(self),
        ]

    def headline(self) -> str:
        """The verdict. Rules alone cannot call a document ready."""
        if self.product and not self.rules_only:
            return self.t(self.product.verdict)
        return self.t.gettext("checked by rules only") if self.product else ""

    def unchecked(self) -> list[str]:
        return self.product.unchecked if self.product else []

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

    def _groups(self) -> list[tuple[str, list[Objection]]]:
        """The leading findings in the arbiter's order. The rest by severity, in the order of the files."""
        t, findings = self.t, self.result.objections
        standing = self._ranked([item for item in findings if item.outcome in ("upheld", "open")])
        rest = _in_file_order(standing[_LEADING:])
        groups = [(t("leading" if rest else "fixes"), standing[:_LEADING])]
        for severity in SEVERITIES:
            alike = [item for item in rest if item.severity == severity]
            title = t.gettext(
                "Further findings: {severity} ({count})", severity=t(severity), count=len(alike)
            )
            groups.append((title, alike))
        groups.append((t("dismissed"), _in_file_order(item for item in findings if item not in standing)))
        return [(title, group) for title, group in groups if group]

    def _ranked(self, findings: list[Objection]) -> list[Objection]:
        ranks = {name: rank for rank, name in enumerate(self.product.fixes if self.product else [])}
        return sorted(gravest_first(findings), key=lambda item: ranks.get(item.id, len(ranks)))


LAYOUT = ReviewLayout


def remedies(finding: Objection, t: Labels) -> list[tuple[str, str]]:
    """What to do about a finding, each with the key of its label."""
    said = []
    if finding.suggestion and finding.suggestion != finding.question:
        said.append(("suggestion", finding.suggestion))
    if finding.patch:
        said.append(
            ("replace", t.gettext("replace “{old}” with “{new}”", old=finding.quote, new=finding.patch))
        )
    elif finding.patch is not None:
        said.append(("replace", t.gettext("delete “{old}”", old=finding.quote)))
    return said + ([("ask", finding.question)] if finding.question else [])


def _in_file_order(findings: Iterable[Objection]) -> list[Objection]:
    return sorted(findings, key=lambda finding: (finding.source or "", finding.line or 0))


def _compiler_lines(page: Page, item: Objection) -> Block:
    """`file:line: severity [check] problem`, which editors can jump to."""
    # The severity is spelled as `--fail-on` takes it, in any language.
    tone = SEVERITY_TONES[item.severity] if item.outcome in ("upheld", "open") else "muted"
    place, check = strong(phrases.finding_location(item) + ":"), muted(" [", prose(item.check), "] ")
    lines = [line(place, " ", strong(item.severity, tone), check, _problem(page, item))]
    if item.quote and item.patch is None:
        lines.append(muted("\n    | ", phrases.shorten(item.quote, 240)))
    lines += [line("\n    ", detail) for detail in _details(page, item, f"{item.id} ")]
    return Unwrapped(line(*lines))


def _outcome(page: ReviewLayout) -> list[Block]:
    t, review, standing = page.t, page.product, page.result.standing()
    if review is None:
        return []
    severities = [item.severity for item in gravest_first(standing)]
    tally = (
        t.gettext("Upheld: {tally}", tally=t.tally(severities)) if severities else t.gettext("Nothing upheld")
    )
    word = Span(
        page.headline(), bold=True, tone="warning" if page.rules_only else _VERDICT_TONES[review.verdict]
    )
    score = () if page.rules_only else line(t("score"), t.colon, f"{review.score}/10", DOT)
    blocks: list[Block] = [Paragraph(page.labelled("verdict", word, DOT, score, tally), key_point=True)]
    notes = []
    if page.rules_only:
        notes.append(t.gettext("No model read it for sense, so this does not say whether it is ready."))
    if review.since:
        new = sum(item.history == "new" for item in standing)
        counts = {"resolved": len(review.resolved), "old": len(standing) - new, "new": new}
        notes.append(
            t.gettext(
                "Since {run}: {resolved} resolved, {old} persisting, {new} new.", run=review.since, **counts
            )
        )
    if patches := sum(item.patch is not None for item in standing):
        command = f"`moot fix {page.result.run_id}`"
        notes.append(
            t.ngettext(
                "{command} shows {count} patch.", "{command} shows {count} patches.", patches, command=command
            )
        )
    return blocks + ([Paragraph(prose(t.paragraph(notes)))] if notes else [])


def _resolved(page: ReviewLayout) -> list[Block]:
    return [
        Item(
            line(
                strong(item.id),
                " ",
                prose(item.problem),
                muted(" ", prose(page.t.aside(item.reason).strip())),
            )
        )
        for item in (page.product.resolved_findings if page.product else [])
    ]


def _checks(page: ReviewLayout) -> list[Block]:
    def listed(checks: list[str]) -> list[Block]:
        packs: dict[str, list[str]] = {}
        for check in checks:
            packs.setdefault(check.partition(".")[0], []).append(page.t.check(check))
        return bullets(pack + page.t.colon + page.t.comma.join(names) for pack, names in packs.items())

    return [
        *page.titled("by_rule" if page.rules_only else "checks", listed(page.checks())),
        *page.titled("unchecked", listed(page.unchecked())),
    ]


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
    history = line(t(finding.history), DOT) if finding.history else ()
    details = [line(prefix, history, record.outcome(page, finding))]
    if others := phrases.mentioned(finding):
        details.append(line(t("related_lines"), t.colon, one_line(others)))
    # A patch is shown letter for letter, with any markup that it holds.
    return details + [
        page.labelled(key, one_line(text) if key == "replace" else prose(text))
        for key, text in remedies(finding, t)
    ]
