"""Rules about a whole document's sections and code blocks."""

import re
from collections.abc import Iterator
from itertools import dropwhile

from engine.checks.finders.base import Fault, Search
from engine.checks.finders.numbering import heading_number
from engine.checks.finders.placeholders import TEMPLATE_PROMPT
from engine.checks.outline import LABEL_LEVEL, Section, Statement
from engine.checks.parse import ENDS_SENTENCE, count_words
from engine.checks.terms import term_pattern
from engine.language import translate

_FILLED_BY_TOOLS = ("", "contents", "table of contents", "目录")
_LONGEST_NAME = 4


def find_missing_section(search: Search) -> Iterator[Fault]:
    outline, rule = search.outline, search.rule
    heading, phrase = term_pattern(rule.sections), term_pattern(rule.terms)
    if present := {section for section in outline.sections if heading.search(section.title)}:
        yield from _unfilled(search, present)
        return
    # A heading that was typed as plain text is a label, or a line with nothing else on it.
    if any(
        heading.search(item.label) or heading.fullmatch(item.folded.strip()) or phrase.search(item.folded)
        for item in outline.statements
    ):
        return
    if rule.pattern and re.search(rule.pattern, outline.prose, re.I | re.M):
        return
    if any(heading.search(item.folded) for item in outline.statements if item.shape == "header"):
        return
    wider, sign = term_pattern(rule.shared_sections), term_pattern(rule.shared_terms)
    if any(any(map(wider.search, item.titles())) and sign.search(item.folded) for item in outline.statements):
        return
    name = rule.sections[0].rstrip("*")
    yield Fault(
        translate(search.lang, "There is no section on “{name}”.", name=name),
        translate(search.lang, "Add one, or say why none is needed."),
        found=[name],
        probable=outline.guessed_headings,
    )


def _unfilled(search: Search, sections: set[Section]) -> Iterator[Fault]:
    """A required section that holds nothing but its template's prompts is as good as missing."""
    body = [
        statement
        for statement in search.outline.statements
        if statement.shape != "heading" and not sections.isdisjoint(statement.section.lineage())
    ]
    if body and all(TEMPLATE_PROMPT.fullmatch(statement.text.strip()) for statement in body):
        name = search.rule.sections[0].rstrip("*")
        yield Fault(
            translate(search.lang, "The section on “{name}” is not filled in.", name=name),
            translate(search.lang, "Write it, or say why it does not apply."),
            body[0],
            found=[name],
        )


def find_empty_sections(search: Search) -> Iterator[Fault]:
    if search.outline.guessed_headings:
        return
    statements = search.outline.statements
    # A cover page is set in large type, which reads as one heading after another.
    body = statements if search.outline.is_markdown else dropwhile(_could_be_on_cover, statements)
    # 3.1 is a part of 3, whatever level its heading was given.
    parents = {number.rpartition(".")[0] for number in map(heading_number, statements) if number}
    for heading in body:
        section = heading.section
        if heading.shape != "heading" or section.filled or section.level == LABEL_LEVEL:
            continue
        says_it_all = count_words(section.title) > 7 or re.search(r"[:：]\s*\S|[;；。]$", section.title)
        if heading_number(heading) in parents:
            continue
        if section.title not in _FILLED_BY_TOOLS and not says_it_all and search.covers(heading):
            title = " ".join(heading.text.split("\n")[0].split())
            yield Fault(
                translate(search.lang, "The section “{title}” is empty.", title=title),
                translate(search.lang, "Write it, say why it does not apply, or delete the heading."),
                heading,
                found=[title],
                # A drawing may have been lost on extraction.
                probable=not search.outline.is_markdown,
            )


def _could_be_on_cover(statement: Statement) -> bool:
    """The body opens with its first number or sentence. A date is not one, nor is a name with a full stop."""
    if ENDS_SENTENCE.search(statement.text) and count_words(statement.text) > _LONGEST_NAME:
        return False
    return not heading_number(statement) or bool(re.search(r"\b(?:19|20)\d\d\b", statement.text))


def find_unclosed_fences(search: Search) -> Iterator[Fault]:
    statements = search.outline.statements
    for fence in search.outline.unclosed_fences:
        yield Fault(
            translate(search.lang, "This code block is never closed, so the text after it shows as code."),
            translate(search.lang, "Add the closing fence where the code ends."),
            fence,
            probable=not statements or statements[-1].line < fence.line,
        )
