"""An article or another templated document."""

from engine.kinds.document.readback import DocumentReader
from engine.kinds.document.record import Document
from engine.render.body import body_blocks
from engine.render.label import pgettext
from engine.render.layout.base import Layout
from engine.render.outline import Block, Heading, Paragraph, bullets, line, prose


class DocumentLayout(Layout[Document]):
    model = Document
    labels = {
        "article": pgettext("document", "Article"),
        "tech-design": pgettext("document", "Technical design"),
        "campaign-plan": pgettext("document", "Campaign plan"),
        "analysis-report": pgettext("document", "Analysis report"),
        "heading": pgettext("document", "Heading"),
        "body": pgettext("document", "Text"),
        "unsourced_background": pgettext("document", "Background knowledge, unsourced"),
    }

    def title(self) -> str:
        return self.product.title

    def body(self) -> list[Block]:
        blocks: list[Block] = []
        for part in self.product.sections:
            blocks += [Heading(line(part.id, " ", prose(part.heading)), 2), *body_blocks(part.body)]
            if marks := self.marks(part):
                blocks.append(Paragraph(marks))
        return blocks

    def closing(self) -> list[Block]:
        return [*self.titled("unsourced_background", bullets(self.product.background)), *super().closing()]

    def reader(self) -> DocumentReader:
        return DocumentReader(self)


LAYOUT = DocumentLayout
