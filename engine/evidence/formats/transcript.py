"""WebVTT and SRT as who said what and when. Cues that carry one sentence are joined."""

import html
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import PurePath
from unicodedata import normalize

from engine.evidence.formats.dates import date_in
from engine.evidence.formats.extract import Extract
from engine.evidence.text import decode
from engine.evidence.unreadable import Cause, UnreadableError
from engine.language import HAN
from engine.records.evidence import Source
from engine.safe import one_line

# Looser than either standard, since a mistimed cue still holds words that were said.
_TIMING = re.compile(r"\s*(\d{1,3}(?::\d{1,2}){1,2})(?:[.,]\d+)?\s*-{1,2} ?>")
_UNSPOKEN = re.compile(r"(?:WEBVTT|NOTE|STYLE|REGION)(?:\s|$)")
_VOICE = re.compile(r"<v(?:\.[^\s<>]{1,100})?\s([^<>]{1,200})>|</v>")
_WORD_TIME = re.compile(r"<\d[\d:.]{5,12}>")
_MARKUP = re.compile(
    rf"<rt>[^<]*</rt>|</?(?:[bciuv]|ruby|lang|font)(?:[.\s][^<>]{{0,200}})?>|{_WORD_TIME.pattern}"
    r"|\{\\[^{}]{1,100}\}",
    re.IGNORECASE,
)
_ENTITY = re.compile(r"&#?\w{1,10};")
_LABEL = re.compile(
    r"(?:>>|-)? ?\[?([^\W\d_][\w.'’-]{0,30}(?:,? [\w.'’()/|-]{1,30}){0,4})(?:\]?(?:: |：)|(?<=\w)\] )"
)
_NEW_SPEAKER = re.compile(r">>|- ")
_SENTENCE_END = re.compile(r"""[.!?。！？]["'”’)\]]?$""")
_UNSPACED = re.compile(f"[{HAN}，、]{{2}}")
_LONGEST_LINE = 400
_LONGEST_LINE_SECONDS = 30


@dataclass
class _Remark:
    time: str
    speaker: str | None
    text: str
    opens_cue: bool = False


def read(data: bytes, name: str) -> Source:
    text = decode(data, name)
    cues = list(_cues(text.split("\n")))
    if not cues and text.strip() and not text.lstrip().startswith("WEBVTT"):
        raise UnreadableError(name, Cause.DAMAGED, "WebVTT or SRT")
    remarks = list(_remarks(cues, rolling=bool(_WORD_TIME.search(text))))
    if not any(remark.speaker for remark in remarks):
        _take_labels(remarks)
    extract, date = Extract(name, "transcript"), date_in(PurePath(name).name)
    for remark in _joined(remarks):
        extract.attribute(remark.speaker, date)
        label = f"{remark.speaker}: " if remark.speaker else ""
        extract.paragraph(f"[{remark.time}] {label}{remark.text}", remark.time)
    return extract.source()


def _cues(lines: Sequence[str]) -> Iterator[tuple[str, list[str]]]:
    time, said = "", list[str]()
    after_blank, unspoken = True, False
    for line, following in zip(lines, [*lines[1:], ""], strict=True):
        line = line.strip()
        if timing := _TIMING.match(line):
            if time:
                yield time, said
            time, said, unspoken = (
                ":".join(f"{part:0>2}" for part in f"0:{timing[1]}".split(":")[-3:]),
                [],
                False,
            )
        elif after_blank and line:
            unspoken = bool(_UNSPOKEN.match(line))
        is_cue_id = (after_blank or line.isdecimal()) and _TIMING.match(following)
        if line and not (timing or unspoken or is_cue_id):
            said.append(line)
        after_blank = not line
    if time:
        yield time, said


def _remarks(cues: Sequence[tuple[str, list[str]]], *, rolling: bool) -> Iterator[_Remark]:
    """One for each line and voice. In `rolling` captions, a cue repeats the line before it."""
    last = None
    for time, lines in cues:
        speaker, opens_cue = None, True
        for line in lines:
            for index, piece in enumerate(_VOICE.split(line)):
                if index % 2:
                    speaker = _plain(piece) if piece else None
                elif (text := _plain(piece)) and not (rolling and opens_cue and text == last):
                    yield _Remark(time, speaker, text, opens_cue)
                    last, opens_cue = text, False


def _plain(text: str) -> str:
    text = _ENTITY.sub(lambda entity: html.unescape(entity[0]), _MARKUP.sub("", text))
    return normalize("NFC", one_line(text))


def _take_labels(remarks: Sequence[_Remark]) -> None:
    """Zoom and others type "Name: " before the words. One "Note: " in plain captions names nobody."""
    labels = [_LABEL.match(remark.text) for remark in remarks]
    counts = Counter(label[1] for label in labels if label)
    is_habit = 2 * counts.total() > sum(remark.opens_cue for remark in remarks)
    speaker, last = None, ""
    for remark, label in zip(remarks, labels, strict=True):
        carries_on = not _NEW_SPEAKER.match(remark.text) and not _SENTENCE_END.search(last[-2:])
        is_name = label and (is_habit or counts[label[1]] > 1 or label[1].isupper())
        if label and is_name and (remark.opens_cue or not carries_on or counts[label[1]] > 1):
            speaker, remark.text = label[1], remark.text[label.end() :]
        elif _NEW_SPEAKER.match(remark.text) or (remark.opens_cue and not carries_on):
            speaker = None
        remark.speaker, last = speaker, remark.text


def _joined(remarks: Sequence[_Remark]) -> list[_Remark]:
    joined: list[_Remark] = []
    for remark in remarks:
        last = joined[-1] if joined else None
        if (
            last is None
            or last.speaker != remark.speaker
            or _NEW_SPEAKER.match(remark.text)
            or len(last.text) > _LONGEST_LINE
            or _seconds(remark.time) - _seconds(last.time) > _LONGEST_LINE_SECONDS
            or (remark.opens_cue and _SENTENCE_END.search(last.text[-2:]))
        ):
            joined.append(remark)
        else:
            last.text += ("" if _UNSPACED.match(last.text[-1:] + remark.text[:1]) else " ") + remark.text
    return joined


def _seconds(time: str) -> int:
    hours, minutes, seconds = map(int, time.split(":"))
    return 3600 * hours + 60 * minutes + seconds
