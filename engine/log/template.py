"""Lay a record's content out in MADR 4's sections, or in those of the team's template."""

import re
from dataclasses import replace

from engine.language import translatable, translate
from engine.log.document import Document, Section
from engine.log.editing import yaml_text
from engine.render.markdown import write_markdown
from engine.render.outline import Block, Heading, Paragraph, line, prose

# By role: MADR 4's heading, its level, and the section that takes it in where a template has none.
_SECTIONS = {
    "context": (translatable("Context and Problem Statement"), 2, ""),
    "drivers": (translatable("Decision Drivers"), 2, "context"),
    "options": (translatable("Considered Options"), 2, "context"),
    "decision": (translatable("Decision Outcome"), 2, ""),
    "consequences": (translatable("Consequences"), 3, "decision"),
    "confirmation": (translatable("Confirmation"), 3, "decision"),
    "reversal": (translatable("What Would Reverse This"), 3, "decision"),
    "cases": (translatable("Pros and Cons of the Options"), 2, "options"),
    "more": (translatable("More Information"), 2, "consequences"),
}
_PLACEHOLDER = re.compile(r"[{<…]|\[[^\]]*\](?!\()|^#")
_NUMBER_SLOT = re.compile(
    r"(ADR[ -]?)?[\[{<]*(number|num|id|n{2,}|x{2,}|0+)[\]}>]*(\s*[.:：–-]\s*|\s+)", re.IGNORECASE
)


def as_markdown(text: str) -> str:
    """Somebody's text, escaped."""
    return write_markdown([Paragraph(prose(text))]).strip()


def laid_out(
    template: Document | None, number: str, title: str, content: dict[str, list[Block]], lang: str
) -> Document:
    """The status and the date are left for the caller to set."""
    if template is None or not template.section("decision"):
        headings = [
            f"{'#' * n} {translate(lang, name)}" for r, (name, n, _) in _SECTIONS.items() if content[r]
        ]
        template = Document("\n\n".join(["# title", *headings]))
    first = template.sections[0]
    sections = template.sections[not first.role :]
    if slot := not first.role and _NUMBER_SLOT.match(first.title):
        numbered = f"{slot[1] or ''}{number if slot[1] else int(number)}{slot[3]}{title}"
    else:
        numbered = title
    parts = [_front_matter(template, numbered), write_markdown([Heading(prose(numbered), 1)])]
    parts.append("\n".join(_without_placeholders(template, first.body, sections[0].start)))
    homes = {role: _home(template, role) for role in _SECTIONS}
    filled: Section | None = None
    for section in sections:
        guests = [role for role, home in homes.items() if home == section and content[role]]
        guests.sort(key=lambda role: role != section.role)
        heading = "#" * section.level + " " + as_markdown(section.title)
        if guests:
            filled = section
            parts += [heading, *(_filled(section, role, content[role], lang) for role in guests)]
        elif section.role in ("status", "date", "deciders"):
            parts.append(heading)
        elif not section.role and not (filled and section.level > filled.level):
            # The team's own section stays as it is, for a person to fill in.
            parts.append("\n".join(template.bare[section.start : section.end]))
    return Document("\n\n".join(part.strip("\n") for part in parts if part.strip()) + "\n")


def _home(template: Document, role: str) -> Section:
    return template.section(role) or _home(template, _SECTIONS[role][2] or "decision")


def _filled(section: Section, role: str, blocks: list[Block], lang: str) -> str:
    level = section.level + (role != section.role)
    own = [Heading(line(translate(lang, _SECTIONS[role][0])), level)] * (role != section.role)
    inner = [replace(each, level=min(6, level + 1)) if isinstance(each, Heading) else each for each in blocks]
    return write_markdown([*own, *inner])


def _front_matter(template: Document, title: str) -> str:
    entries = [
        f"title: {yaml_text(title)}" if text.startswith("title:") else text
        for text in _without_placeholders(template, 1, template.front)
        if text.strip()
    ]
    return "\n".join(["---", *entries, "---"]) if template.front else ""


def _without_placeholders(template: Document, start: int, end: int) -> list[str]:
    """The status and the date keep their places, and whatever every record is to say stays."""
    labels = {f.line: f.before + f.after for role in ("status", "date") for f in template.fields(role)}
    deciders = {field.line for field in template.fields("deciders")}
    return [
        labels.get(index, text)
        for index, text in enumerate(template.bare[start:end], start)
        if index in labels or not (index in deciders or _PLACEHOLDER.search(text))
    ]
