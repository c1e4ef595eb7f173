"""A report as CommonMark with GitHub's tables. Only what a renderer would take for markup is escaped."""

import re
from dataclasses import replace

from engine.render.outline import (
    Block,
    Code,
    Diagram,
    Heading,
    Item,
    Line,
    Paragraph,
    Property,
    Quote,
    Table,
    merged,
)

_INLINE_MARKUP = re.compile(
    r"""
      \\(?=[!-/:-@\[-`{-~]|\s*$)        # a backslash that would escape something
    | `
    | (?<!\s)\* | \*(?!\s)              # with a space on both sides, it is only a star
    | (?<![^\W_])_ | _(?![^\W_])        # inside a word, it is only an underscore
    | (?<=\])\(                         # the hinge of a link or an image
    | (?<=\[)\[                         # a wiki's link
    | \$(?=[^\s$][^$]*(?<!\s)\$(?!\w))  # a formula, unlike two prices
    """,
    re.VERBOSE | re.MULTILINE,
)
_ENTITY = re.compile(r"&(?=#?\w+;)")
_TAG = re.compile(r"<(?=[A-Za-z/!?]|[^\s<>]*@)")
_CLOSING_TILDE = re.compile(r"(?<!\s)~")
_BLOCK_MARKUP = re.compile(
    r"""^(?:
      \d+(?=[.)](?:\s|$))               # a list's number
    | (?=[>|] | (?:\#+|[+*-])(?:\s|$))  # a quote, a table, a heading or a bullet
    | (?=[-=:][-=:|\s]*$)               # a rule, or what underlines a heading or a table's header
    | (?=\[(?!\w[^\]]+\](?!:)))         # a link's definition, a task or an alert, unlike [F3]
    )""",
    re.VERBOSE,
)


def write_markdown(blocks: list[Block], *, front_matter: bool = True) -> str:
    entries = [block.entry for block in blocks if front_matter and isinstance(block, Property)]
    written = ["---", *entries, "---", ""] if entries else []
    margins: list[str] = []  # The indent that each enclosing list item asks of its content.
    previous: Block | None = None
    for block in blocks:
        if entries and isinstance(block, Property):
            continue
        del margins[0 if isinstance(block, Heading | Diagram) else block.depth :]
        margin = "".join(margins)
        if previous and not _follows_closely(previous, block):
            written.append("")
        if isinstance(block, Item):
            marker = "- " if block.number is None else f"{block.number}. "
            margins.append(" " * len(marker))
            marker += "[ ] " * block.checkbox
            rows = (marker + _text(block.line).replace("\n", "\n" + margins[-1])).rstrip()
        else:
            rows = _block(block)
        written += [margin + row if row else "" for row in rows.split("\n")]
        previous = block
    return "\n".join(written) + "\n"


def _follows_closely(previous: Block, block: Block) -> bool:
    if not (isinstance(previous, Item) and isinstance(block, Item)):
        return False
    # A nested list can interrupt its parent's text only if it has some itself, and counts from 1.
    return block.depth <= previous.depth or (bool(block.line) and block.number in (None, 1))


def _block(block: Heading | Paragraph | Quote | Code | Table | Diagram) -> str:
    match block:
        case Heading():
            return (
                "#" * block.level
                + " "
                + re.sub(r"(?<!\S)(?=#+$)", r"\\", _inline(block.line).replace("\n", " "))
            )
        case Paragraph():
            return _text(block.line)
        case Quote():
            return "> " + _text(block.line).replace("\n", "\n> ")
        case Code():
            fence = "`" * max(3, _longest_backticks(block.text) + 1)
            return f"{fence}{block.language}\n{block.text}\n{fence}"
        case Diagram():
            return _block(Code(block.mermaid, "mermaid"))
        case Table():
            rows = [
                [_inline(cell).replace("|", r"\|").replace("\n", " ") for cell in row] for row in block.rows
            ]
            rows.insert(1, ["---"] * len(rows[0]))
            return "\n".join(f"| {' | '.join(row)} |" for row in rows)


def _text(line: Line) -> str:
    rows = (row.strip() for row in _inline(line).split("\n"))
    return "  \n".join(_BLOCK_MARKUP.sub(r"\g<0>\\", row) for row in rows if row)


def _inline(line: Line) -> str:
    spans = merged(replace(span, tone=None) if span.tone else span for span in line)
    tildes_pair = sum(span.text.count("~") for span in spans) > 1
    written, opened = "", list[str]()
    for span in spans:
        wanted = ["**"] * span.bold + ["*"] * span.italic
        if span.code:
            text = _code(span.text)
        else:
            text = _TAG.sub("&lt;", _ENTITY.sub("&amp;", _INLINE_MARKUP.sub(r"\\\g<0>", span.text)))
            text = _CLOSING_TILDE.sub(r"\\~", text) if tildes_pair else text
        if not text.strip():
            wanted = [marker for marker in opened if marker in wanted]
        while not set(opened) <= set(wanted):
            written = _close(written, opened.pop())
        opening = [marker for marker in wanted if marker not in opened]
        opened += opening
        # A marker counts only where it touches a word, so spaces stay outside it.
        word = text.lstrip()
        written += text[: len(text) - len(word)] + "".join(opening) + word
    return _close(written, "".join(reversed(opened)))


def _close(written: str, marker: str) -> str:
    kept = written.rstrip()
    return kept + marker + written[len(kept) :]


def _code(text: str) -> str:
    fence = "`" * (_longest_backticks(text) + 1)
    padding = " " if len(fence) > 1 else ""
    return fence + padding + text.replace("\n", " ") + padding + fence


def _longest_backticks(text: str) -> int:
    return max(map(len, re.findall("`+", text)), default=0)
