"""Rules about a whole document: its sections, ids and cross-references."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from urllib.parse import unquote

from engine.checks.finders.base import Fault, Search
from engine.checks.outline import LABEL_LEVEL, Outline, Statement
from engine.checks.parse import count_words, without_struck
from engine.checks.terms import fold, term_pattern
from engine.language import translate

_ID = re.compile(r"(?<![A-Za-z0-9_/-])([A-Z]{1,5}-?)(\d{1,4}(?:\.\d+)*)(?![A-Za-z0-9]|[-.]\d)")
_ANCHOR_LINK = re.compile(r"\]\(#([^)\s]+)\)")
_EXPLICIT_ANCHOR = re.compile(r"""(?:\b(?:name|id)=["']?|\{#)([^"'\s>}]+)""")
_ALSO_LEVELS = ("P", "Q", "H", "L", "S", "V")  # P0, Q3, H1, L2, S3 and V2 are seldom ids.


def find_missing_section(search: Search) -> Iterator[Fault]:
    outline, rule = search.outline, search.rule
    heading, phrase = term_pattern(rule.sections), term_pattern(rule.terms)
    if any(heading.search(section.title) for section in outline.sections):
        return
    if any(heading.search(item.label) or phrase.search(item.folded) for item in outline.statements):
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


def find_empty_sections(search: Search) -> Iterator[Fault]:
    # Other formats lose their pictures on extraction, and a diagram is often all that a section holds.
    if not search.outline.is_markdown:
        return
    for heading in search.outline.statements:
        section = heading.section
        if heading.shape != "heading" or section.filled or section.level == LABEL_LEVEL:
            continue
        says_it_all = count_words(section.title) > 7 or re.search(r"[:：]\s*\S", section.title)
        if section.title and not says_it_all and search.covers(heading):
            title = " ".join(heading.text.split("\n")[0].split())
            yield Fault(
                translate(search.lang, "The section “{title}” is empty.", title=title),
                translate(search.lang, "Write it, say why it does not apply, or delete the heading."),
                heading,
                found=[title],
            )


def find_unclosed_fences(search: Search) -> Iterator[Fault]:
    statements = search.outline.statements
    for fence in search.outline.unclosed_fences:
        yield Fault(
            translate(search.lang, "This code block is never closed, so the text after it shows as code."),
            translate(search.lang, "Add the closing fence where the code ends."),
            fence,
            probable=not statements or statements[-1].line < fence.line,
        )


def find_duplicate_ids(search: Search) -> Iterator[Fault]:
    by_section: dict[object, dict[str, list[Statement]]] = defaultdict(lambda: defaultdict(list))
    for statement, match in _definitions(search.outline):
        if statement.shape != "heading" and search.covers(statement):
            by_section[statement.section, statement.depth][match[0]].append(statement)
    for uses in by_section.values():
        repeated = {name: holders for name, holders in uses.items() if len(holders) > 1}
        # Where many repeat, the ids point at requirements and do not define them.
        if len(repeated) * 2 > len(uses):
            continue
        for name, (first, second, *others) in repeated.items():
            finding = Fault(
                translate(
                    search.lang, "The id {name} is already used on line {line}.", name=name, line=first.line
                ),
                translate(search.lang, "Give each statement an id of its own."),
                second,
                found=[name],
            )
            yield replace(finding, repeats=[replace(finding, statement=other) for other in others])


def find_broken_references(search: Search) -> Iterator[Fault]:
    first_use: dict[str, Fault] = {}
    for statement, offset, name in (*_unknown_ids(search.outline), *_unknown_anchors(search.outline)):
        if not search.covers(statement):
            continue
        finding = Fault(
            translate(search.lang, "{name} is not in this document.", name=name),
            translate(search.lang, "Correct the reference, or add what it points to."),
            statement,
            offset,
            [name],
            probable=True,
        )
        if name in first_use:
            first_use[name].repeats.append(finding)
        else:
            first_use[name] = finding
    yield from first_use.values()


def _definitions(outline: Outline) -> Iterator[tuple[Statement, re.Match[str]]]:
    """Ids that open a statement, or one of its lines."""
    for statement in outline.statements:
        for match in _ID.finditer(statement.text):
            before = statement.text[statement.text.rfind("\n", 0, match.start()) + 1 : match.start()]
            if not before.strip(" \t|[(【（0123456789.") and match[1] not in _ALSO_LEVELS:
                yield statement, match


def _unknown_ids(outline: Outline) -> Iterator[tuple[Statement, int, str]]:
    series: dict[str, set[int]] = defaultdict(set)
    for _, match in _definitions(outline):
        series[match[1]].add(int(match[2].split(".")[0]))
    for statement in outline.statements:
        for match in _ID.finditer(statement.text):
            known = series.get(match[1], set())
            cited = re.search(
                r"(?:\b(?:see|per|in|by|under|of|on|to|from)|见|按照?|根据|同)\s*$",
                statement.folded[max(0, match.start() - 8) : match.start()],
            )
            if cited and len(known) > 1 and int(match[2].split(".")[0]) not in known:
                yield statement, match.start(), match[0]


def _unknown_anchors(outline: Outline) -> Iterator[tuple[Statement, int, str]]:
    if not outline.is_markdown:
        return
    # Hosts differ in how they turn a heading into an anchor, so only letters and digits are compared.
    anchors = {"top", *map(_letters, _EXPLICIT_ANCHOR.findall("\n".join(outline.lines)))}
    for section in outline.sections:
        anchors |= {_letters(section.title), _letters(outline.lines[section.line - 1])}
    for statement in outline.statements:
        raw = "\n".join(outline.lines[statement.line - 1 : statement.line_at(len(statement.text))])
        for match in _ANCHOR_LINK.finditer(without_struck(raw)):
            target = unquote(match[1])
            in_code = raw.count("`", 0, match.start()) % 2 or "<!--" in raw
            if not in_code and not anchors & {_letters(target), _letters(re.sub(r"-\d+$", "", target))}:
                yield statement, match.start(), f"#{target}"


def _letters(text: str) -> str:
    return re.sub(r"[\W_]", "", fold(text))
