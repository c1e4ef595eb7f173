"""Markdown read into blocks. Raw HTML, links and images are not parsed, so they stay text."""

import re
from dataclasses import replace
from functools import cache

from markdown_it import MarkdownIt
from markdown_it.rules_block.table import escapedSplit
from markdown_it.token import Token

from engine.render.labels import WIDE
from engine.render.outline import (
    Block,
    Code,
    Heading,
    Item,
    Line,
    Paragraph,
    Quote,
    Span,
    Table,
    line,
    merged,
    prose,
)
from engine.safe import strip_controls


@cache
def _parser() -> MarkdownIt:
    parser = MarkdownIt("commonmark", {"html": False, "maxNesting": 100}).enable("table")
    return parser.disable(["link", "image", "autolink", "reference"])


def body_blocks(text: str) -> list[Block]:
    """A section's body. Its headings become bold lines, so that it cannot change the report's structure."""
    return [_contained(block) for block in read_markdown(text)]


def _contained(block: Block) -> Block:
    if isinstance(block, Heading):
        return Paragraph(merged(replace(span, bold=True) for span in block.line))
    if isinstance(block, Table):
        last = len(block.rows[0]) - 1
        rows = [
            [*row[:last], line(row[last], *(line(" | ", cell) for cell in row[last + 1 :]))]
            for row in block.rows
        ]
        return replace(block, rows=rows)
    return block


def read_markdown(text: str) -> list[Block]:
    """A row with a stray `|` keeps its surplus cells, which Markdown itself would drop."""
    text = strip_controls(text)
    source_lines = text.split("\n")
    blocks: list[Block] = []
    next_numbers: list[int | None] = []  # One for each open list.
    quotes = 0
    tokens = _parser().parse(text)
    for index, token in enumerate(tokens):
        depth = len(next_numbers)
        last = blocks[-1] if blocks else None
        match token.type:
            case "bullet_list_open":
                next_numbers.append(None)
            case "ordered_list_open":
                next_numbers.append(int(token.attrs.get("start", 1)))
            case "bullet_list_close" | "ordered_list_close":
                next_numbers.pop()
            case "list_item_open":
                number = next_numbers[-1]
                blocks.append(Item((), depth - 1, number))
                next_numbers[-1] = None if number is None else number + 1
            case "blockquote_open" | "blockquote_close":
                quotes += token.nesting
            case "fence" | "code_block":
                language = re.sub(r"[`<>]", "", token.info).strip()
                blocks.append(Code(token.content.strip("\n"), language, depth))
            case "table_open":
                blocks.append(Table([], depth))
            case "tr_open" if isinstance(last, Table) and token.map:
                last.rows.append([])
                cells = escapedSplit(source_lines[token.map[0]].lstrip("> \t").removeprefix("|"))
            case "tr_close" if isinstance(last, Table) and len(last.rows) > 1:
                last.rows[-1] += filter(None, map(prose, cells[len(last.rows[0]) :]))
            case "inline":
                spans, opener = _spans(token), tokens[index - 1]
                if opener.tag in ("th", "td") and isinstance(last, Table):
                    last.rows[-1].append(spans)
                elif opener.type == "heading_open":
                    blocks.append(Heading(spans, int(opener.tag[1])))
                elif tokens[index - 2].type == "list_item_open" and isinstance(last, Item):
                    blocks[-1] = replace(last, line=spans)
                else:
                    blocks.append(Quote(spans, depth) if quotes else Paragraph(spans, depth))
    return blocks


def _spans(inline: Token) -> Line:
    spans = []
    open_tags = {"strong": 0, "em": 0}
    children = inline.children or []
    for index, token in enumerate(children):
        if token.tag in open_tags:
            open_tags[token.tag] += token.nesting
            continue
        text = strip_controls(token.content)  # An entity can spell a control character.
        if token.type == "hardbreak":
            text = "\n"
        elif token.type == "softbreak":
            around = "".join(other.content for other in children[index - 1 : index])[-1:]
            around += "".join(other.content for other in children[index + 1 : index + 2])[:1]
            text = "" if re.fullmatch(WIDE * 2, around) else " "
        spans.append(Span(text, open_tags["strong"] > 0, open_tags["em"] > 0, token.type == "code_inline"))
    return merged(spans)
