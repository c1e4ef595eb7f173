"""The layout that fits a result."""

from engine.kinds.document.record import Document
from engine.kinds.result import Result
from engine.render.body import body_blocks
from engine.render.layout import record
from engine.render.layout.changes import changes
from engine.render.layout.decision import decision_record
from engine.render.layout.page import Page
from engine.render.layout.prd import prd_report
from engine.render.layout.review import review_report
from engine.render.outline import Block, Heading, Paragraph, bullets, line, prose, section
from engine.render.phrases import subject


def outline_of(result: Result) -> list[Block]:
    """The whole report, as it is filed."""
    page = Page(result)
    if result.decision:
        return decision_record(page, result.decision)
    if result.prd:
        return prd_report(page, result.prd)
    if result.kind == "review":
        return review_report(page)
    # A run that stopped before it had a draft reads as a document with no sections.
    return _document(page, result.document or Document(title=""))


def _document(page: Page, document: Document) -> list[Block]:
    t = page.t
    blocks: list[Block] = [
        Heading(prose(document.title) or prose(subject(page.result)), 1),
        *page.incomplete(),
        page.stamp(),
        *page.standing(),
        *changes(page),
    ]
    for part in document.sections:
        blocks += [Heading(line(part.id, " ", prose(part.heading)), 2), *body_blocks(part.body)]
        if marks := page.marks(part):
            blocks.append(Paragraph(marks))
    background = page.titled("unsourced_background", bullets(document.background))
    return blocks + section(t("debate"), [*background, *record.record(page)])
