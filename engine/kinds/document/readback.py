"""The sections of an exported document."""

from rapidfuzz import fuzz

from engine.kinds.document.record import Section
from engine.render.layout.page import Page
from engine.render.markdown import write_markdown
from engine.render.outline import Block, Heading, Paragraph, plain, prose
from engine.render.readback.reading import ParsedExport, Reader, heading_id, without_marks


class DocumentReader(Reader):
    def read(self, blocks: list[Block], untouched: ParsedExport | None) -> ParsedExport:
        page = self.page
        sections = {key: part for key, part in page.parts.items() if isinstance(part, Section)}
        openers = _openers(blocks, sections)
        reading = ParsedExport()
        bodies: dict[str, list[Block]] = {}
        body: list[Block] | None = None
        under, level = "", 0
        for index, block in enumerate(blocks):
            if isinstance(block, Heading) and index in openers:
                part_id, heading = openers[index]
                reading.fields[part_id], reading.places[part_id] = {"heading": heading}, ""
                body, level = bodies.setdefault(part_id, []), block.level
            elif isinstance(block, Heading) and block.level == 1 and not reading.fields:
                reading.fields["title"] = {"text": plain(block.line)}
            elif isinstance(block, Heading) and (body is None or block.level <= max(level, 2)):
                # A new section is placed by the one that it follows.
                last = next(reversed(bodies), None)
                under = page.t.gettext("After {part_id}", part_id=last) if last else ""
                body = None
                reading.leave(under, block)
            elif body is None:
                reading.leave(under, block)
            else:
                body.append(block)
        for part_id, content in bodies.items():
            reading.fields[part_id]["body"] = write_markdown(
                _unmarked(content, sections[part_id], page)
            ).strip()
        return reading


def _openers(blocks: list[Block], sections: dict[str, Section]) -> dict[int, tuple[str, str]]:
    """Each section's id and heading, by block. Of a heading and its edited copy, the copy is new text."""
    names = {part_id: part.heading for part_id, part in sections.items()}
    first = next((index for index, block in enumerate(blocks) if isinstance(block, Heading)), 0)
    candidates: dict[str, list[tuple[bool, float, int, str]]] = {}
    for index, block in enumerate(blocks):
        if isinstance(block, Heading) and (index != first or block.level > 1):
            part_id, heading = heading_id(plain(block.line), names)
            if part_id:
                rank = (heading != plain(block.line), fuzz.ratio(heading, names[part_id]), -index, heading)
                candidates.setdefault(part_id, []).append(rank)
    return {-max(found)[2]: (part_id, max(found)[3]) for part_id, found in candidates.items()}


def _unmarked(body: list[Block], part: Section, page: Page) -> list[Block]:
    """The body without the line of marks under it. Text typed on that line stays."""
    for index, block in reversed(list(enumerate(body))):
        if isinstance(block, Paragraph) and plain(block.line).lstrip().startswith("["):
            rest = without_marks(plain(block.line), part, page)
            if rest != plain(block.line).strip():
                return [*body[:index], *([Paragraph(prose(rest))] if rest else []), *body[index + 1 :]]
    return body
