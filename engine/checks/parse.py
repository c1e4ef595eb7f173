"""Turn a source into an outline."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from engine.checks.markdown import PARSER, TAGS
from engine.checks.outline import LABEL_LEVEL, WORD, Link, Outline, Section, Shape, Statement
from engine.checks.terms import fold
from engine.records.evidence import Source

_FRONT_MATTER = re.compile(r"\A---[ \t]*\n(?=[\w\"' -]+:).*?\n(?:---|\.\.\.)[ \t]*(?=\n|\Z)", re.S)
_URL = r"(?:https?://|www\.)[!-~]+"
_STRUCK = (
    r"~~.+?~~|(?i:<(?P<struck>del|s|strike)(?:\s[^<>]*)?>(?:(?!<(?P=struck)\b).)*?</(?P=struck)>"
    r"|<span\s[^<>]*line-through[^<>]*>(?:(?!<span\b).)*?</span>)"
)
_STRUCK_BLOCK = re.compile(r"^<(del|s|strike)>[ \t]*\n(?:(?!<\1>).)*?^</\1>[ \t]*$", re.S | re.M | re.I)
_UNSEEN = re.compile(
    r"(?=[`<~])(?:(?<!`)(`+)(?!`).+?(?<!`)\1(?!`)|<!--(?P<comment>.*?)(?:-->|\Z)"
    rf"|<(?P<code>pre|code|script|style)\b(?:(?!<(?P=code)\b).)*?</(?P=code)>|{_STRUCK})",
    re.S,
)
"""Code, comments and struck text, in which not even a link counts."""
_LINK = re.compile(
    r"\]\(\s*(?:<([^<>\n]*)>|((?:[^()\"\n]|\([^()]*\))*+))(?:\"[^\"\n]*\"\s*)?\)"
    r"|<(?:a|img)\s[^<>]*?\b(?:href|src)=[\"']([^\"'<>]+)"
    r"|^ {0,3}\[(?!\^)[^\[\]]+\]:\s*<?([^\s<>]*[./#][^\s<>]*)"
)
_MARKUP = re.compile(
    r"(?=[\]\[!<&*_hw])(?:"
    + "|".join(
        [
            r"(?:!\[[^\[\]]*)?\]\((?:[^()]|\([^()]*\))*+\)",
            r"\[(?=[^\[\]]*\]\()",
            rf"</?(?:{TAGS})(?:\s[^<>=]*=[^<>]*)?\s*/?>",
            f"<{_URL}>|{_URL}",
            r"&\w+;",
            r"\*+",
            r"(?<!\w)_{1,2}(?=[^\W_])|(?<=[^\s_])_{1,2}(?!\w)",
        ]
    )
    + ")",
    re.S,
)
_BULLET = r"(?:[-*+]\s|[•·●○▪■◆\uf000-\uf8ff]|\d{1,3}[.)]\s|\d{1,3}[、）]|[(（]\d{1,3}[)）])"
_MARKER = re.compile(rf"^(?:[ \t]*(?:>|#{{1,6}}\s|{_BULLET}))+(?:[ \t]*\[[ xX]\])?", re.M)
_ITEM = re.compile(rf"\s*{_BULLET}")
_BOLD_LINE = re.compile(r"\s*(\*\*|__)[^*_\n]{1,60}\1[:：]?\s*")
_HTML_HEADING = re.compile(r"\s*<h([1-6])\b", re.I)
_HAS_PARTS = re.compile(r"(?!\s*<(?:!--|pre|script|style)).*<(?:h[1-6]|td)\b", re.I | re.S)
_OPENS_PART = re.compile(r"\s*<(?:h[1-6]|p|li|t[rdh])\b", re.I)
_NUMBERED = re.compile(r"\s*(?:(\d{1,2}(?:\.\d{1,2})*)[.、]?\s*|[一二三四五六七八九十]+、\s*)(?=[^\W\d])")
_CONTENTS_ENTRY = re.compile(r"(?:\.{4,}|…{2,}|\t)\s*\d+\s*$")
_DRAWING = re.compile(r"\[(?:picture|object|chart)(?::[^\]]*)?\]")
"""What a reader puts in the text for one."""
_UNDERLINE = re.compile(r"\s*([=\-~^])\1{2,}\s*")
ENDS_SENTENCE = re.compile(r"[.!?;。！？；]\s*$")
_STARTS_WITH_ID = re.compile(r"[\s*\[]*[A-Z]{1,5}-?\d+(?:\.\d+)*[\]*]*(?:[.:：、]|\s+[A-Z])")
_LONGEST_PARAGRAPH = 20
_LONGEST_STATEMENT = 2000
"""In characters. Rules read around each match, so a longer one is cut to keep their time linear."""
_BREAKS = (re.compile(r".*(?:[.!?]\s|[。！？])", re.S), re.compile(r".*[\s，；]", re.S))


class _Block(NamedTuple):
    start: int
    end: int
    shape: Shape | None
    """None for code and other content that is not prose."""
    level: int = 0
    """A heading's level, or an item's depth."""
    unclosed: bool = False
    """True for code whose fence is never closed."""
    defines_link: bool = False


def parse(source: Source) -> Outline:
    lines = source.text.split("\n")
    is_markdown = source.format == "markdown"
    blocks = _markdown_blocks(source.text) if is_markdown else _plain_blocks(source, lines)
    builder = _Builder()
    unclosed = []
    for block in blocks:
        if block.unclosed:
            unclosed.append(builder.apart(block.start + 1, lines[block.start]))
        for piece in _pieces(block, lines):
            builder.add(piece, "\n".join(lines[piece.start : piece.end]))
    headings = [section for section in builder.sections if section.level < LABEL_LEVEL]
    if len(headings) > 1 and all(other.level > headings[0].level for other in headings[1:]):
        headings[0].is_title = True
    guessed = not is_markdown and not source.headings
    return Outline(
        lines, builder.sections, builder.statements, is_markdown, guessed, unclosed,
        builder.links if is_markdown else [], builder.comments, source.dead_links,
    )  # fmt: skip


def split_words(text: str) -> list[str]:
    """Two Chinese characters count as a word."""
    return WORD.findall(text)


def count_words(text: str) -> int:
    return len(split_words(text))


def _pieces(block: _Block, lines: list[str]) -> Iterator[_Block]:
    """Markdown joins lines that have no blank one between them, but an id starts a new statement."""
    start = block.start
    if block.shape == "paragraph" and not any("<" in line for line in lines[start : block.end]):
        for index in range(start + 1, block.end):
            too_long = index - start >= _LONGEST_PARAGRAPH and ENDS_SENTENCE.search(lines[index - 1])
            if too_long or _STARTS_WITH_ID.match(lines[index]):
                yield block._replace(start=start, end=index)
                start = index
    yield block._replace(start=start)


def _spans(text: str) -> Iterator[tuple[int, int]]:
    """All of `text`, cut after a sentence or else a word wherever it is too long."""
    start = 0
    while (limit := start + _LONGEST_STATEMENT) < len(text):
        breaks = (pattern.match(text, start + _LONGEST_STATEMENT // 2, limit) for pattern in _BREAKS)
        end = next((found.end() for found in breaks if found), limit)
        yield start, end
        start = end
    yield start, len(text)


def _blank(match: re.Match[str]) -> str:
    return re.sub(r"[^\n]", " ", match[0]) if "\n" in match[0] else " " * len(match[0])


class _Builder:
    def __init__(self) -> None:
        self.sections: list[Section] = []
        self.statements: list[Statement] = []
        self.section = Section(0, 0, "", None)
        self.links: list[Link] = []
        self.comments: list[tuple[int, str]] = []
        self._leads: list[Statement] = []
        self._columns = ""

    def apart(self, line: int, raw: str) -> Statement:
        """A place to point at, which is not prose."""
        return Statement(line, raw, "paragraph", self.section, raw=raw)

    def add(self, block: _Block, raw: str) -> None:
        if block.defines_link and (link := _LINK.match(raw)):
            self.links.append(Link(self.apart(block.start + 1, raw), 0, link[link.lastindex or 0]))
        if block.shape is None:
            self.section.filled |= not block.defines_link
            return
        seen = _UNSEEN.sub(_blank, _MARKER.sub(_blank, raw))
        self._note_comments(block.start + 1, raw)
        text = _MARKUP.sub(_blank, seen)
        shape, level = block.shape, block.level
        if shape == "paragraph":
            if tag := _HTML_HEADING.match(raw):
                shape, level = "heading", int(tag[1])
            elif _BOLD_LINE.fullmatch(raw) or (text.rstrip()[-1:] in (":", "：") and count_words(text) <= 4):
                shape, level = "heading", LABEL_LEVEL
            elif self.section.level == LABEL_LEVEL and self.section.filled and self.section.parent:
                self.section = self.section.parent
        if shape == "heading":
            self._open(
                block.start + 1,
                level,
                fold(text[:_LONGEST_STATEMENT]).lstrip().split("\n")[0].strip(" \t#:："),
            )
            self.section.filled = bool(_DRAWING.search(raw))
        else:
            self.section.filled |= bool(re.sub(r"(?s)<!--.*?(?:-->|\Z)", "", raw).strip())
        if shape == "header":
            self._columns = fold(text[:_LONGEST_STATEMENT])
        depth = level if shape == "item" else 0
        columns = self._columns if shape == "row" else ""
        line, links = block.start + 1, list(_LINK.finditer(seen))[::-1]
        for start, end in _spans(text):
            piece = Statement(line, text[start:end], shape, self.section, depth, [], columns, raw[start:end])
            if piece.text.strip():
                self._keep(piece)
            while links and links[-1].start() < end:
                link = links.pop()
                self.links.append(Link(piece, link.start() - start, link[link.lastindex or 0].strip()))
            line += piece.text.count("\n")

    def _note_comments(self, line: int, raw: str) -> None:
        counted = 0
        for match in _UNSEEN.finditer(raw) if "<!--" in raw else ():
            if match["comment"]:
                line, counted = line + raw.count("\n", counted, match.start()), match.start()
                self.comments.append((line, match["comment"]))

    def _open(self, line: int, level: int, title: str) -> None:
        parent = self.section
        while parent.level >= level and parent.parent:
            parent = parent.parent
        parent.filled = True
        self.section = Section(line, level, title, parent)
        self.sections.append(self.section)
        self._columns = ""

    def _keep(self, statement: Statement) -> None:
        self.statements.append(statement)
        self._leads = [lead for lead in self._leads if lead.depth < statement.depth]
        for lead in self._leads:
            lead.details.append(statement)
            statement.lead = lead
        if statement.shape == "item" or statement.text.rstrip().endswith((":", "：")):
            self._leads.append(statement)


def _markdown_blocks(text: str) -> Iterator[_Block]:
    depth = quotes = 0
    in_header = False
    for token in PARSER.parse(_STRUCK_BLOCK.sub(_blank, _FRONT_MATTER.sub(_blank, text))):
        if token.type.startswith("list_item"):
            depth += token.nesting
        elif token.type.startswith("blockquote"):
            quotes += token.nesting
        elif token.type.startswith("thead"):
            in_header = token.nesting > 0
        elif token.map:
            start, end = token.map
            if token.type == "heading_open":
                yield _Block(start, end, "heading", int(token.tag[1]))
            elif token.type == "tr_open":
                yield _Block(start, end, "header" if in_header else "row")
            elif token.type == "html_block" and _HAS_PARTS.match(token.content):
                yield from _html_parts(token.content, start, end)
            elif token.type in ("paragraph_open", "html_block"):
                yield _Block(start, end, "quote" if quotes else "item" if depth else "paragraph", depth)
            elif token.type == "definition":
                yield _Block(start, end, None, defines_link=True)
            elif token.type in ("fence", "unclosed_fence", "code_block"):
                yield _Block(start, end, None, unclosed=token.type == "unclosed_fence")


def _html_parts(html: str, start: int, end: int) -> Iterator[_Block]:
    """Markdown takes all the HTML up to a blank line as one block."""
    lines = html.split("\n")
    starts = [index for index, line in enumerate(lines) if not index or _OPENS_PART.match(line)]
    for first, last in pairwise([*starts, end - start]):
        is_row = re.search(r"<t[dh]\b", "".join(lines[first:last]))
        yield _Block(start + first, start + last, "row" if is_row else "paragraph")


def _plain_blocks(source: Source, lines: list[str]) -> list[_Block]:
    marked = dict(source.headings)
    wraps = source.format in ("pdf", "text", "rst")
    blocks: list[_Block] = []
    fences = [index for index, line in enumerate(lines) if _is_fence(line)]
    unclosed = fences[-1] if len(fences) % 2 else len(lines)
    fenced = False
    for index, line in enumerate(lines):
        if index > unclosed and not line.strip():
            fenced = False
        if not line.strip() or _UNDERLINE.fullmatch(line):
            continue
        is_fence = _is_fence(line)
        fenced ^= is_fence
        last = blocks[-1] if blocks and blocks[-1].end == index else None
        if fenced or is_fence or _CONTENTS_ENTRY.search(line):
            blocks.append(_Block(index, index + 1, None, unclosed=index == unclosed))
        elif level := _heading_level(source, marked, lines, index):
            blocks.append(_Block(index, index + 1, "heading", level))
        elif _ITEM.match(line):
            blocks.append(_Block(index, index + 1, "item", 2 if line.startswith("  ") else 1))
        elif " | " in line:
            blocks.append(_Block(index, index + 1, "row"))
        elif wraps and last and last.shape in ("paragraph", "item") and _runs_on(lines[index - 1]):
            blocks[-1] = last._replace(end=index + 1)
        else:
            blocks.append(_Block(index, index + 1, "paragraph"))
    return blocks


def _is_fence(line: str) -> bool:
    return line.lstrip().startswith("```") and "`" not in line.strip().lstrip("`")


def _runs_on(line: str) -> bool:
    return count_words(line) > 6 and not ENDS_SENTENCE.search(line)


def _heading_level(source: Source, marked: dict[int, int], lines: list[str], index: int) -> int | None:
    if not _DRAWING.sub("", lines[index]).strip():
        return None
    # Only a PDF's larger type is marked, so its numbered subsections have to be guessed too.
    subsection = source.format == "pdf" and re.match(r"\d+\.\d", lines[index])
    return marked.get(index + 1) or (_guess_level(lines, index) if subsection or not marked else None)


def _guess_level(lines: list[str], index: int) -> int | None:
    """The level of a line that looks like a heading, in a format that marks none."""
    line = lines[index]
    if hashes := re.match(r"(#{1,6})\s", line):
        return len(hashes[1])
    if count_words(line) > 7 or ENDS_SENTENCE.search(line) or re.search(r"[,，|]|[:：]\s*\S", line):
        return None
    below = lines[index + 1] if index + 1 < len(lines) else ""
    if underline := _UNDERLINE.fullmatch(below):
        return "=-~^".index(underline[1]) + 1
    if numbered := _NUMBERED.match(line):
        return (numbered[1] or "").count(".") + 1
    stands_apart = index == 0 or not lines[index - 1].strip() or ENDS_SENTENCE.search(lines[index - 1])
    if stands_apart and index + 1 < len(lines) and count_words(line) <= 4 and not _ITEM.match(line):
        return None if line.lstrip()[0].islower() else 7
    return None
