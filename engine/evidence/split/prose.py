"""A document's blocks as passages, each under its headings."""

import re
from collections.abc import Iterator

from engine.evidence.places import attribution_of
from engine.evidence.split.blocks import Block, find_blocks
from engine.evidence.split.code import split_code
from engine.evidence.split.spans import PASSAGE_TOKENS, Span, join_context, quotable
from engine.evidence.split.tables import split_pipe_table
from engine.evidence.tokens import estimate_tokens
from engine.records.evidence import Source

_HEADINGS_IN_CONTEXT = 2
_LONGEST_HEADING = 150
_SENDER = re.compile(
    r"(?:From|发件人)[:：].{1,100}(?=\n(?:To|Cc|Date|Sent|Subject|收件人|抄送|主题|发送时间)[:：])"
)
_TIME_LABEL = re.compile(r"\[\d[\d: -]+(?:UTC)?\] ")
_FINISHED_LINE = re.compile(r"""[.!?。！？]["'”’)）]*[ \t]*\n""")


def split_prose(source: Source) -> list[Span]:
    text = source.text
    spans: list[Span] = []
    trail: list[Block] = []
    unheld: set[Block] = set()
    section: str | None = None
    context: str | None = None
    table: list[Block] = []

    def end_table() -> None:
        rows = [Span(row.start, row.end) for row in table]
        spans.extend(split_pipe_table(text, rows, context, marked=table[0].kind == "header"))
        table.clear()

    for block in find_blocks(source):
        if table and block.kind != "row":
            end_table()
        if block.kind == "heading" and block.end - block.start <= _LONGEST_HEADING:
            trail = [*(heading for heading in trail if heading.level < block.level), block]
            unheld.add(block)
            context = section = join_context(
                *(text[h.start : h.end].strip() for h in trail[-_HEADINGS_IN_CONTEXT:])
            )
        elif block.kind != "gap" and block.start < block.end:
            unheld.difference_update(trail[-_HEADINGS_IN_CONTEXT:])
            if block.kind in ("header", "row"):
                table.append(block)
            elif block.kind == "code":
                spans.extend(split_code(text, Span(block.start, block.end, context)))
            elif sender := _SENDER.match(text, block.start, block.end):
                # What follows a mail's header is that person's word.
                spans.extend(_paragraph(text, Span(block.start, block.end, section)))
                context = join_context(section, sender[0])
            else:
                spans.extend(_paragraph(text, Span(block.start, block.end, context)))
    if table:
        end_table()
    spans.extend(span for heading in unheld for span in quotable(text, Span(heading.start, heading.end)))
    spans.sort()
    return list(_with_speakers(source, spans)) if source.attributions else spans


def _with_speakers(source: Source, spans: list[Span]) -> Iterator[Span]:
    """A model sees a passage with its context alone, so that says whose words they are."""
    line, counted = 1, 0
    for span in spans:
        line += source.text.count("\n", counted, span.start)
        counted = span.start
        said = attribution_of(source, line)
        is_labelled = source.format != "mail" and _TIME_LABEL.match(source.text, span.start)
        label = ", ".join(filter(None, ["older" if said.older else None, said.speaker, said.date]))
        yield span if is_labelled else span._replace(context=join_context(label, span.context))


def _paragraph(text: str, span: Span) -> Iterator[Span]:
    """A long run of lines that each finish a sentence is a list of records, not wrapped prose."""
    body = text[span.start : span.end]
    breaks = body.count("\n")
    ends = [span.start + line.end() for line in _FINISHED_LINE.finditer(body)] if breaks else []
    if len(ends) < 0.8 * breaks or not ends or estimate_tokens(body) <= PASSAGE_TOKENS:
        ends = []
    for start, end in zip([span.start, *ends], [*ends, span.end], strict=True):
        yield from quotable(text, Span(start, end, span.context))
