"""The body of a mail, with the history that it quotes told apart from the sender's own words."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from engine.evidence.formats.dates import date_in

_QUOTE_MARKS = re.compile(r"(?: {0,3}>(?![=\d$€£¥])){1,50} ?|")
_WROTE = re.compile(
    r"(?:\bwrote|\bwrites|a écrit|escribió|escreveu"
    r"|ha scritto|написал(?:\(?а\)?)?|\bschrieb\b.{0,100}|写道|寫道) ?[:：]$"
)
_ON_DATE = re.compile(r"(?:On|Am|Le|El) .{0,40}\d|在 ?\d")
_AFTER_TIME = re.compile(
    r".*\d(?:日|:\d\d)?(?:\s?[AP]\.?M\b\.?)?(?: \(?(?:UTC|GMT|[A-Z]{1,2}[SD]T)\)?)?[\s,，]+"
)
_ADDRESS = re.compile(r"[<\[(]\s*(?:mailto:)?([^<>\[\]()\s]+@[^<>\[\]()\s]+)[^>\])]*[>\])]+")
_NAME_IN_COMMENT = re.compile(r"[^\s<>]+(?:@| at )[^\s<>]+ \((.+)\)")
_CLOCK = re.compile(r"\d:\d\d")
_BANNER = re.compile(
    r"-{2,} ?(?:Original Message|Forwarded message|原始邮件|转发的?邮件|回复的原邮件) ?-{2,}"
    r"|Begin forwarded message:",
    re.IGNORECASE,
)
_FROM = re.compile(
    r"[|*\s]*(?:From|Von|Van|De|Da|Från|Fra|От|发件人|寄件者|差出人) ?[:：][|*\s]*(.+?)[|\s]*$"
)
_SENT = re.compile(
    r"[|*\s]*(?:Sent|Date|Gesendet|Verzonden|Inviato|Skickat|Sendt|Отправлено"
    r"|Datum|Envoyé|Enviado|发送时间|发送日期|日期|时间|送信日時) ?[:：]"
)
_SUBJECT = re.compile(
    r"[|*\s]*(?:Subject|Betreff|Onderwerp|Oggetto|Assunto|Ämne|Emne|Тема|Objet|Asunto|主题|主旨|件名) ?[:：]"
)
_OWN_LINE = re.compile(r"\s|[-*•|>]|\d{1,3}[.)] |[^\s:]{1,30}(?: \S{1,20})?[:：](?: |$)")
_WRAP_COLUMNS = range(55, 81)
_LONGEST_INTRODUCTION = 300


class Voice(NamedTuple):
    speaker: str | None = None
    date: str | None = None
    older: bool = True


def name_of(sender: str) -> str | None:
    """The name in `Name <address>` or `address (Name)`, or else the address."""
    sender = sender[:_LONGEST_INTRODUCTION]
    if commented := _NAME_IN_COMMENT.fullmatch(sender.strip()):
        return commented[1]
    address = _ADDRESS.search(sender)
    return _ADDRESS.sub("", sender).strip(" \t\"'*,，") or (address[1] if address else None)


def voiced(
    lines: Sequence[str], sender: Voice, *, wrapped: bool, indents: bool
) -> Iterator[tuple[Voice, str]]:
    """Each paragraph or blank line, with whose words it holds.

    `wrapped` lines are joined again. With `indents`, a quote that nothing introduces is only indented text.
    """
    marked = [_unquoted(line) for line in lines]
    paragraphs = list(_unwrapped(marked)) if wrapped else marked
    filled = [index for index, (_, text) in enumerate(paragraphs) if text.strip()]
    voices = {0: sender}
    for position, index in enumerate(filled):
        depth, text = paragraphs[index]
        following = [paragraphs[at] for at in filled[position + 1 : position + 6]]
        voice = voices.get(depth) or (voices[max(at for at in voices if at < depth)] if indents else Voice())
        if introduced := _introduced(text.strip(), depth, following):
            level, voice = introduced
            voices = {above: known for above, known in voices.items() if above < level} | {level: voice}
        if position and filled[position - 1] < index - 1:
            yield voice, ""
        yield voice, text


def _unquoted(line: str) -> tuple[int, str]:
    marks = _QUOTE_MARKS.match(line)
    return (marks[0].count(">"), line[marks.end() :]) if marks else (0, line)


def _unwrapped(lines: Sequence[tuple[int, str]]) -> Iterator[tuple[int, str]]:
    held: list[str] = []
    for (depth, text), (next_depth, following) in zip(lines, [*lines[1:], (0, "")], strict=True):
        held.append(text.rstrip())
        if depth != next_depth or not _runs_on(text.rstrip(), following):
            yield depth, " ".join(held)
            held.clear()


def _runs_on(line: str, following: str) -> bool:
    if not following.strip() or len(line) > _LONGEST_INTRODUCTION or _WROTE.search(line):
        return False
    if _ON_DATE.match(line):
        return len(following) < _WRAP_COLUMNS.stop and bool(_WROTE.search(following.rstrip()))
    is_full = len(line) in _WRAP_COLUMNS and not line.endswith((".", ":", "!", "?", "|", "--", "__"))
    is_columns = "   " in line.strip() or "\t" in line
    return is_full and not is_columns and not _OWN_LINE.match(following) and not _ON_DATE.match(following)


def _introduced(text: str, depth: int, following: Sequence[tuple[int, str]]) -> tuple[int, Voice] | None:
    """If this line introduces an earlier message: at what depth of quoting that stands, and whose it is."""
    if len(text) > _LONGEST_INTRODUCTION or not following:
        return None
    next_depth = following[0][0]
    if _BANNER.fullmatch(text):
        return max(depth, next_depth), Voice()
    if sender := _FROM.match(text):
        headers = [line[:_LONGEST_INTRODUCTION] for _, line in following]
        sent = next(filter(_SENT.match, headers), "")
        # "From: Leeds" and "Date: 3 May" may be a delivery.
        if any(map(_SUBJECT.match, headers)) or (sent and "@" in text):
            return depth, Voice(name_of(sender[1]), date_in(sent))
    is_dated = _ON_DATE.match(text) and ("@" in text or depth or _CLOCK.search(text))
    if _WROTE.search(text) and (next_depth > depth or is_dated):
        return max(depth, next_depth), Voice(_writer(text), date_in(text))
    # In any language, an address and a colon stand before what that person wrote.
    if next_depth > depth and text.endswith((":", "：")) and (address := _ADDRESS.search(text)):
        return next_depth, Voice(address[1], date_in(text))
    return None


def _writer(introduction: str) -> str | None:
    """From "On DATE, NAME wrote:", "NAME 于DATE写道：" or "Am DATE schrieb NAME:"."""
    if "schrieb " in introduction:
        return name_of(introduction.partition("schrieb ")[2].rstrip(": "))
    words = re.split(r"于 ?\d{4}", _WROTE.sub("", introduction))[0]
    address = _ADDRESS.search(words)
    dated = _AFTER_TIME.match(words, 0, address.start() if address else len(words))
    return name_of(words[dated.end() :] if dated else words)
