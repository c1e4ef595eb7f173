"""JSON as passages: each run of plain members, verbatim, with its path as context."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from engine.evidence.split.spans import Span, join_context, quotable

_TOKEN = re.compile(r'"[^"\\]*+(?:\\.[^"\\]*+)*+"|[{}\[\],]')
_SHORT_PLAIN_ARRAY = re.compile(r'\[(?:[^\[\]{}"]|"[^"\\]{0,80}"){0,200}+\]')


@dataclass
class _Container:
    path: str
    is_array: bool
    member_start: int
    index: int = 0
    key: str = ""

    def member_path(self) -> str:
        path = f"{self.path}[{self.index}]" if self.is_array else f"{self.path}.{self.key}".lstrip(".")
        return path[-200:]


def split_json(text: str) -> Iterator[Span]:
    """`text` is valid JSON or JSON Lines."""
    stack: list[_Container] = []
    run_start = at = 0

    def run(end: int) -> Iterator[Span]:
        body = text[run_start:end]
        start, end = end - len(body.lstrip(", \t\n")), run_start + len(body.rstrip(", \t\n"))
        return quotable(text, Span(start, end, join_context(stack[-1].path) if stack else None))

    while token := _TOKEN.search(text, at):
        mark, at = token[0][0], token.end()
        top = stack[-1] if stack else None
        if mark == "[" and top and not top.is_array and (plain := _SHORT_PLAIN_ARRAY.match(text, at - 1)):
            at = plain.end()
        elif mark in "{[":
            yield from run(top.member_start if top else token.start())
            stack.append(_Container(top.member_path() if top else "", mark == "[", at))
            run_start = at
        elif mark in "}]":
            yield from run(token.start())
            stack.pop()
            run_start = at
        elif top and mark == ",":
            top.index, top.key, top.member_start = top.index + 1, "", at
        elif top and not top.key:
            top.key = token[0][1:-1]
    yield from run(len(text))
