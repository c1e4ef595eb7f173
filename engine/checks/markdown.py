"""Markdown's blocks as authors mean them: an admonition is prose, and an unclosed fence ends early."""

import re

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock, fence, html_block

_INTERRUPTS = ["paragraph", "reference", "blockquote", "list"]
_FENCE = re.compile(r"`+|~+")
_ADMONITION = re.compile(r"""(?:!!!|\?\?\?\+?) ?[A-Za-z][\w -]*(?:".*")?\s*|===[+!]{0,2} +["'].*["']\s*""")
"""The first line of an admonition or a content tab, as MkDocs writes them."""
_BODY_INDENT = 4
TAGS = (
    "a|abbr|b|blockquote|br|center|col|dd|del|details|div|dl|dt|em|figcaption|figure|font|h[1-6]|hr|i|img|kbd"
    "|li|ins|mark|ol|p|picture|s|small|source|span|strong|sub|summary|sup|table|tbody|td|th|thead|tr|u|ul|video"
    "|html|head|body|main|nav|article|aside|section|header|footer|meta"
)
_HTML = re.compile(rf"<[!?]|</?(?:{TAGS}|pre|code|script|style|svg|iframe)(?:\s*/?>|\s*$|\s[^<>]*=)", re.I)


def _text(state: StateBlock, line: int) -> str:
    return state.src[state.bMarks[line] + state.tShift[line] : state.eMarks[line]]


def _fence(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """CommonMark lets an unclosed fence swallow the rest. Here it ends at the first blank line."""
    opens = fence(state, start, end, True)
    if silent or not opens:
        return opens
    marker = _FENCE.findall(_text(state, start))[0]
    stop = start + 1
    while stop < end:
        text = _text(state, stop)
        left_its_list = bool(text) and state.sCount[stop] < state.blkIndent
        is_fence = text.startswith(marker) and not state.is_code_block(stop)
        if left_its_list or (is_fence and not text.lstrip(marker[0]).strip()):
            return fence(state, start, end, False)
        # A fence with a language opens the next block, so its closer is not this one's.
        if is_fence and fence(state, stop, end, True) and state.sCount[stop] <= state.sCount[start]:
            break
        stop += 1
    state.line = next((line for line in range(start + 1, stop) if state.isEmpty(line)), stop)
    state.push("unclosed_fence", "code", 0).map = [start, state.line]
    return True


def _admonition(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    if state.is_code_block(start) or not _ADMONITION.fullmatch(_text(state, start)):
        return False
    indent = state.sCount[start] + _BODY_INDENT
    body = next((line for line in range(start + 1, end) if not state.isEmpty(line)), end)
    # With no body, "??? seconds" is a gap in the text.
    if body == end or state.sCount[body] < indent:
        return False
    if not silent:
        outer, state.blkIndent = state.blkIndent, indent
        state.push("admonition_open", "div", 1)
        state.md.block.tokenize(state, body, end)
        state.push("admonition_close", "div", -1)
        state.blkIndent = outer
    return True


def _html_block(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """CommonMark takes a template's `<Stages and dates>` for a tag, and the headings below it for HTML."""
    return bool(_HTML.match(state.src, state.bMarks[start] + state.tShift[start], state.eMarks[start])) and (
        html_block(state, start, end, silent)
    )


# Inline parsing is most of the parser's time, and it forgets columns.
PARSER = (
    MarkdownIt("commonmark", {"inline_definitions": True}).enable("table").disable(["inline", "text_join"])
)
PARSER.block.ruler.at("fence", _fence, {"alt": _INTERRUPTS})
PARSER.block.ruler.at("html_block", _html_block, {"alt": ["paragraph", "reference", "blockquote"]})
PARSER.block.ruler.before("table", "admonition", _admonition, {"alt": _INTERRUPTS})
