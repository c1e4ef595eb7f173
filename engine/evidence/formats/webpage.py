"""HTML as a reader sees it: headings, paragraphs, list items and table rows, without scripts or menus."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from lxml import etree
from lxml.etree import _Element as Element

from engine.evidence.formats import flow
from engine.evidence.formats.css import Declarations, Node, StyleSheet
from engine.evidence.formats.extract import Extract
from engine.evidence.formats.flow import Block, Cell, Paragraph, Table
from engine.evidence.formats.markup import PARAGRAPH_TAGS, check_tags, integer, limited_depth
from engine.evidence.formats.numerals import bullet, numeral
from engine.evidence.formats.seen import Run
from engine.evidence.formats.webpage_look import Look
from engine.evidence.formats.webpage_objects import shown_for
from engine.evidence.text import decode
from engine.evidence.unreadable import Cause, UnreadableError
from engine.language import translatable
from engine.records.evidence import Source

_OTHER_STYLES = translatable(
    "style sheets in other files were not applied, so struck or hidden text may show"
)
_TOO_MANY_RULES = translatable("its style rules were too many to apply, so struck or hidden text may show")
_UNSEEN = {"head", "title", "script", "style", "template", "noscript", "nav", "datalist", "rt", "rp", "xml"}
_HEADINGS = {f"h{level}": level for level in range(1, 7)}
_BLOCK = re.compile(
    r"address|article|aside|blockquote|body|caption|center|d[dlt]|details|dialog|div|fieldset|figcaption|figure"
    r"|footer|form|h[1-6r]|header|legend|li|main|menu|[ou]l|p|pre|section|summary|table|t[dhr]"
)
_FIRST_NUMERALS = {
    "decimal": "1",
    "decimal-leading-zero": "01",
    "lower-alpha": "a",
    "lower-latin": "a",
    "upper-alpha": "A",
    "upper-latin": "A",
    "lower-roman": "i",
    "upper-roman": "I",
    "cjk-ideographic": "一",
    "simp-chinese-informal": "一",
}
_CHARSET = re.compile(rb"""<(?:meta[^<>]*charset|\?xml[^<>]*encoding)\s*=\s*["']?([\w-]+)""", re.IGNORECASE)
_SPACES = re.compile(r"[ \t\r\n]+")
_DEEPEST_QUOTE = 8
_ALL_ROWS = 65534


def read(data: bytes, name: str) -> Source:
    declared = _CHARSET.search(data[:4096])
    html = decode(data, name, declared[1].decode() if declared else None)
    read_into(extract := Extract(name, "html"), html, name)
    source = extract.source()
    if len(source.text.split("\n")) - 1 <= len(source.headings) and b"<script" in data:
        raise UnreadableError(name, Cause.NEEDS_SCRIPTS)
    return source


def read_into(extract: Extract, html: str, name: str, place: str | None = None) -> None:
    """With a `place`, as for a mail, every line has that place, and the page's title is left out."""
    check_tags(PARAGRAPH_TAGS * (html.count("<") - html.count("</")), name)
    parser = etree.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)
    # A browser shows what follows the closing tags, such as a footer that a mail server added.
    html = re.sub(r"(?i)</(?:html|body)\s*>", "", html)
    root = etree.fromstring(html.encode(errors="replace") + b" ", parser)
    if fatal := [error.message for error in parser.error_log if error.level_name == "FATAL"]:
        raise UnreadableError(name, Cause.TOO_DEEP if "depth" in fatal[0] else Cause.DAMAGED, ".html")
    if root is None:
        return
    if place is None and root.find(".//h1") is None:
        extract.heading(root.findtext("head/title") or "", 1)
    with limited_depth(name):
        sheet = StyleSheet(root, name)
        if sheet.is_partial:
            extract.omit(_OTHER_STYLES, place)
        blocks = _Page(sheet).read()
        if sheet.gave_up:
            extract.omit(_TOO_MANY_RULES, place)
        flow.Writer(extract, name, typed_headings=False).blocks(blocks, place)


@dataclass
class _List:
    first: str
    """The first numeral, or nothing for bullets."""
    count: int = 1
    step: int = 1


@dataclass(slots=True)
class _Context:
    """What an element hands down."""

    look: Look
    blocks: list[Block]
    listing: _List | None = None
    table: Table | None = None
    in_cell: bool = False
    level: int | None = None
    quotes: int = 0
    parts_children: bool = False
    """As a flex box does, whose children never run into each other."""

    def handed_down(self, look: Look, *, parts_children: bool) -> "_Context":
        kept = (self.blocks, self.listing, self.table, self.in_cell, self.level, self.quotes)
        return _Context(look, *kept, parts_children)


@dataclass
class _Page:
    sheet: StyleSheet
    _runs: list[Run] = field(default_factory=list)
    _marker: str = ""
    _at_seam: bool = False
    _last: str = ""

    def read(self) -> list[Block]:
        top = _Context(Look(ground="") if self.sheet.is_partial else Look(), [])
        # Tags that are never closed nest real pages deeper than Python may recurse.
        stack = [self._visit(self.sheet.root, top)]
        while stack:
            if step := next(stack[-1], None):
                stack.append(self._visit(*step))
            else:
                stack.pop()
        self._end_paragraph(top)
        return top.blocks

    def _visit(self, node: Node, outer: _Context) -> Iterator[tuple[Node, _Context]]:
        element: Element = node.etree_element
        name = str(element.tag)
        if name in _UNSEEN or element.get("role") == "navigation" or "headerlink" in node.classes:
            return
        styles = self.sheet.match(node)
        display = styles[None].get("display", "block" if _BLOCK.fullmatch(name) else "inline")
        is_block = bool(_BLOCK.fullmatch(name)) or display in ("block", "flex", "grid", "list-item", "table")
        look = outer.look.within(element, styles[None], is_inline=not is_block)
        if look.removed:
            self._runs.append(look.run("".join(map(str, element.itertext()))))
            return
        inner = outer.handed_down(look, parts_children=display.endswith(("flex", "grid")))
        is_apart = outer.parts_children or display not in ("inline", "contents") or name == "button"
        is_unknown = self.sheet.is_partial and bool(node.classes)
        if is_block:
            self._end_paragraph(outer)
            self._open(element, styles[None], outer, inner)
        self._at_seam |= is_apart or is_unknown
        self._add(styles["before"].get("content"), look, styles["before"])
        if name == "br":
            self._runs.append(look.run("\n"))
        elif not styles["before"].get("content") and (shown := shown_for(element, in_cell=outer.in_cell)):
            self._runs.append(shown._replace(struck=look.struck, hidden=look.invisible))
        else:
            self._add(element.text, look)
            for child in self.sheet.children(node):
                yield child, inner
                self._add(child.etree_element.tail, look)
        self._add(styles["after"].get("content"), look, styles["after"])
        self._at_seam |= is_apart or is_unknown
        if is_block:
            self._end_paragraph(inner)
            self._marker = "" if name == "li" else self._marker
            if name == "table" and inner.table:
                outer.blocks += _laid_out(inner.table)

    def _open(self, element: Element, style: Declarations, outer: _Context, inner: _Context) -> None:
        match name := str(element.tag):
            case "ol" | "ul" | "menu":
                is_reversed = element.get("reversed") is not None
                start = integer(element.get("start"), len(element.findall("li")) if is_reversed else 1)
                styled = (_FIRST_NUMERALS.get(word) for word in style.get("list-style", "").split())
                first = next(filter(None, styled), element.get("type", "1") if name == "ol" else "")
                inner.listing = _List(first, start, -1 if is_reversed else 1)
            case "li":
                listing = outer.listing or _List("")
                count = integer(element.get("value"), listing.count)
                listing.count = count + listing.step
                sign = style.get("list-style", "").strip("'\"")
                self._marker = f"{numeral(count, listing.first)}." if listing.first else bullet(sign)
            case "blockquote":
                inner.quotes = min(outer.quotes + 1, _DEEPEST_QUOTE)
            case "table":
                inner.table = Table([])
            case "tr" if outer.table:
                outer.table.rows.append([])
            case "td" | "th" if table := outer.table:
                if not table.rows:
                    table.rows.append([])
                is_first = len(table.rows) == 1
                if is_first:
                    table.has_header = name == "th" and (table.has_header or not table.rows[0])
                inner.blocks, inner.table, inner.in_cell = [], None, True
                rows = integer(element.get("rowspan"), 1) or _ALL_ROWS
                table.rows[-1].append(Cell(inner.blocks, integer(element.get("colspan"), 1), rows))
            case _:
                inner.level = _HEADINGS.get(name, outer.level)

    def _add(self, text: str | None, look: Look, style: Declarations | None = None) -> None:
        if not text:
            return
        if style is not None:
            look = look.within(etree.Element("span"), style, is_inline=True)
        run = look.run(text if look.keeps_lines else _SPACES.sub(" ", text))
        if run.hidden and not text.strip():
            run = Run(" ")
        if run.is_seen and text:
            if (
                self._at_seam
                and self._last.isdigit()
                and text[0].isdigit()
                and not (run.raised or run.lowered)
            ):
                self._runs.append(Run(" "))
            self._at_seam, self._last = False, text[-1]
        self._runs.append(run)

    def _end_paragraph(self, context: _Context) -> None:
        if any(run.text.strip() for run in self._runs):
            context.blocks.append(Paragraph(self._runs, self._marker, context.level, "> " * context.quotes))
            if any(run.is_seen and run.text.strip() for run in self._runs):
                self._marker = ""
        self._runs, self._last = [], ""


def _laid_out(table: Table) -> list[Block]:
    """The table, or its cells' content if it only arranges the page, as in most mail."""
    cells = [cell for row in table.rows for cell in row]
    content = [block for cell in cells for block in cell.blocks]
    inner = [block for block in content if isinstance(block, Table)]
    filled = [sum(bool(cell.blocks) for cell in row) for row in table.rows]
    has_sections = any(isinstance(block, Paragraph) and block.level in (1, 2) for block in content)
    full_rows = sum(count > 1 for count in filled)
    if table.is_frame or table.has_header:
        return content if table.is_frame else [table]
    return content if not full_rows or has_sections or (inner and full_rows == 1) else [table]
