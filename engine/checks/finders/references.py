"""References and links that lead nowhere."""

import re
from collections import defaultdict
from collections.abc import Iterator
from urllib.parse import unquote

from engine.checks.finders.base import Fault, Search, as_one, as_written
from engine.checks.finders.numbering import (
    CAPTION,
    ID,
    NUMBER,
    defined_ids,
    heading_number,
    item_numbers,
    value_of,
)
from engine.checks.links import file_of
from engine.checks.outline import Outline, Statement
from engine.checks.terms import fold
from engine.language import translate

Dead = Iterator[tuple[Statement, int, str]]
"""Where each reference stands, and the name that it gives."""

_EXPLICIT_ANCHOR = re.compile(r"""(?:\b(?:name|id)=|\{#)("[^"\n]+|'[^'\n]+|[^\s>}]+)""")
_CITES = re.compile(r"(?:\b(?:see|per|in|by|under|of|on|to|from)|见|按照?|根据|同|参[考照])\s*$")
_SECTION = re.compile(
    rf"(?:\b(?:section|chapter)\s|§\s?)(\d+(?:\.\d+)*)|(?:第\s*({NUMBER})|(\d+(?:\.\d+)+))\s*(?:章|小?节)(?![点日约省奏])"
)
_PART = re.compile(r"(?:\b(?=[a-z])|(?<=[见如按照考])(?=[表图附]))" + CAPTION.pattern.removeprefix(r"\s*"))
_IN_ANOTHER = re.compile(r"\)?,?\s+(?:of|in|from)\s+(?!this\b)")
_NAMES_ANOTHER = re.compile(
    r"(?:[》\]`]|\]\([^()]*\)|[A-Z]{2,}[\s\d:.-]*|\.[a-z]{2,4}|文档|规范|标准|手册|法)[\s,，的中]*$"
)
_LOST_FIELD = re.compile(
    r"error! (?:reference source not found|bookmark not defined)|错误[!！]\s*未(?:找到引用源|定义书签)"
)
_LABELLED_LINK = re.compile(r"(?<![\w\]])\[[^\[\]\n]+\]\[([^\[\]\n]+)\]|\[(\^[^\[\]\s]+)\](?!:)")
_PICTURE = re.compile(r"\.(?:png|jpe?g|gif|svg|webp)$", re.I)
_LABEL_DEFINED = re.compile(r"^[ \t>]*\[([^\[\]\n]+)\]:", re.M)


def find_broken_references(search: Search) -> Iterator[Fault]:
    outline, lang = search.outline, search.lang
    remedy = translate(lang, "Correct the reference, or add what it points to.")
    uses: dict[str, list[Fault]] = defaultdict(list)
    # A number may belong to another document, in words that no pattern foresees.
    for probable, dead in (
        (False, (*_ids(outline), *_anchors(outline), *_labels(outline))),
        (True, (*_sections(search), *_captions(search))),
    ):
        for statement, offset, name in dead:
            problem = translate(lang, "{name} is not in this document.", name=name)
            uses[name].append(Fault(problem, remedy, statement, offset, [name], probable))
    for statement in outline.statements:
        for match in search.matches(statement, _LOST_FIELD):
            problem = translate(lang, "This cross-reference has lost its target.")
            uses[""].append(Fault(problem, remedy, statement, match.start(), [as_written(statement, match)]))
    dead_files = set(outline.dead_links)
    paths = {file_of(link.target) for link in outline.links} - {""}
    # If no link works, the document was probably copied out of its folder and away from its pictures.
    moved = len(paths) > 1 and paths <= dead_files
    for statement, offset, target in outline.links:
        if (path := file_of(target)) in dead_files and not (moved and _PICTURE.search(path)):
            problem = translate(lang, "The link to {path} leads to no file.", path=path)
            uses["/" if moved else path].append(Fault(problem, remedy, statement, offset, [path], moved))
        elif not target:
            problem = translate(lang, "This link has no address.")
            uses["()"].append(Fault(problem, remedy, statement, offset))
    for faults in uses.values():
        yield from as_one(fault for fault in faults if fault.statement and search.covers(fault.statement))


def _ids(outline: Outline) -> Dead:
    series: dict[str, set[int]] = defaultdict(set)
    for _, match in defined_ids(outline):
        series[match[1]].add(int(match[2].split(".")[0]))
    for statement in outline.statements if series else ():
        for match in ID.finditer(statement.text):
            known = series.get(match[1], set())
            cited = _CITES.search(statement.folded, max(0, match.start() - 8), match.start())
            if cited and len(known) > 1 and int(match[2].split(".")[0]) not in known:
                yield statement, match.start(), match[0]


def _anchors(outline: Outline) -> Dead:
    links = [link for link in outline.links if link.target.startswith("#")]
    if not links:
        return
    # Hosts differ in how they turn a heading into an anchor, so only letters and digits are compared.
    anchors = {"", "top", *map(_letters, _EXPLICIT_ANCHOR.findall(outline.written))}
    for section in outline.sections:
        anchors |= {_letters(section.title), _letters(outline.lines[section.line - 1])}
    for statement, offset, target in links:
        name = unquote(target)
        if not anchors & {_letters(name), _letters(re.sub(r"-\d+$", "", name))}:
            yield statement, offset, name


def _labels(outline: Outline) -> Dead:
    """`[text][label]` and footnotes. Where no label is defined, the brackets mean something else."""
    defined = set(_LABEL_DEFINED.findall(fold(outline.written))) if outline.is_markdown else set()
    for statement in outline.statements if defined else ():
        for match in _LABELLED_LINK.finditer(statement.folded):
            start, end = match.span(match.lastindex or 0)
            if fold(name := statement.raw[start:end]) not in defined:
                yield statement, match.start(), f"[{name}]"


def _sections(search: Search) -> Dead:
    statements = search.outline.statements
    numbers = {
        name if "." in name else str(value_of(name)) for name in map(heading_number, statements) if name
    }
    if len(numbers) < 2:
        return
    # A numbered clause is cited as a section too, and 3.1 implies a section 3.
    numbers |= set(re.findall(r"(?m)^[ \t|*#-]*(\d+(?:\.\d+)+)", search.outline.written))
    numbers |= set(item_numbers(search.outline))
    numbers |= {name.rsplit(".", parts)[0] for name in numbers for parts in (1, 2)}
    for statement in statements:
        for match in search.matches(statement, _SECTION) if statement.shape != "heading" else ():
            name = match[match.lastindex or 0].removesuffix(".0")
            if (name if "." in name else str(value_of(name))) not in numbers and _is_own(statement, match):
                yield statement, match.start(), as_written(statement, match)


def _captions(search: Search) -> Dead:
    def key(match: re.Match[str]) -> tuple[str, str]:
        return match[1][:3], match[2].replace("-", ".")

    # A caption opens a line or a cell, or is a picture's text.
    places = re.split(r"[\n|\[>]", fold(search.outline.written))
    captions = {key(match) for place in places if (match := CAPTION.match(place.lstrip("#*_ ")))}
    kinds = {kind for kind, _ in captions}
    for statement in search.outline.statements if kinds else ():
        for match in search.matches(statement, _PART):
            if key(match)[0] in kinds and key(match) not in captions and _is_own(statement, match):
                yield statement, match.start(), as_written(statement, match)


def _is_own(statement: Statement, match: re.Match[str]) -> bool:
    """Not "section 4 of the contract", "RFC 9110, section 4", or the text of a link."""
    before = statement.raw[max(0, match.start() - 80) : match.start()]
    in_link = before.rfind("[") > before.rfind("]")
    return not (in_link or _NAMES_ANOTHER.search(before) or _IN_ANOTHER.match(statement.folded, match.end()))


def _letters(text: str) -> str:
    return re.sub(r"[\W_]", "", fold(text))
