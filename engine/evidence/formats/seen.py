"""How every reader writes raised, lowered, struck and hidden text, and what has no text."""

import re
from collections.abc import Iterable
from itertools import groupby
from typing import NamedTuple

from engine.evidence.formats.extract import Extract
from engine.evidence.formats.symbols import UNKNOWN, to_unicode
from engine.language import translatable
from engine.safe import one_line

STRUCK = translatable("struck or deleted text was left out")
HIDDEN = translatable("hidden text was left out")
PICTURE = translatable("a picture was not read")
CHART = translatable("a chart was not read")
OBJECT = translatable("an embedded object was not read")
COMMENT = translatable("a comment was left out")
FIELD = translatable("a field with no stored value was not read")
SYMBOL = translatable("a symbol of the font {detail} was not read")

WHITE, BLACK = "FFFFFF", "000000"

_COLOUR = re.compile(r"#?([0-9a-fA-F]{6})")
_SAME_SHADE = 8
_SIMPLE = re.compile(r"[-+−]?\d+|[^\W\d_]+")
_ORDINAL = re.compile(r"st|nd|rd|th|er|re|ème")
_RAISED_ALREADY = re.compile(r"[™®©℠°*†‡′″\s]+|\[[^\[\]]+\]")


class Run(NamedTuple):
    """A stretch of text that looks the same throughout."""

    text: str
    raised: bool = False
    lowered: bool = False
    struck: bool = False
    hidden: bool = False
    """A tracked deletion is both struck and hidden."""
    font: str = ""
    """Matters only for symbol fonts, such as Wingdings."""
    unread: str = ""
    """The cause of an omission, where the text only stands in for something else."""
    bold: bool = False
    italic: bool = False
    style: str = ""
    link: str = ""

    @property
    def is_seen(self) -> bool:
        return not (self.struck or self.hidden)


def blends_in(ink: str, ground: str) -> bool:
    """Whether two colours, as in `FFFFFF`, look the same. One in any other form is not known."""
    first, second = _COLOUR.fullmatch(ink), _COLOUR.fullmatch(ground)
    if not first or not second:
        return False
    channels = zip(bytes.fromhex(first[1]), bytes.fromhex(second[1]), strict=True)
    return all(abs(one - other) <= _SAME_SHADE for one, other in channels)


def stand_in(label: str, description: str, cause: str) -> Run:
    """`[picture: its alt text]`, for what has no text."""
    description = one_line(description)
    return Run(f" [{label}: {description}] " if description else f" [{label}] ", unread=cause)


def picture(description: str = "") -> Run:
    return stand_in("picture", description, PICTURE)


def equation(text: str) -> Run:
    """Spaces keep its digits from those of the sentence."""
    return Run(f"{' ' * text[:1].isdigit()}{text}{' ' * text[-1:].isdigit()}")


def check_box(is_checked: bool) -> str:
    return "☒" if is_checked else "☐"


def written(runs: Iterable[Run]) -> str:
    """The text that stands: `10^6`, `CO_2`, `x^(n+1)`. Struck and hidden text is left out."""
    groups = groupby(
        (run for run in runs if run.is_seen and run.text),
        lambda run: "" if run.unread else "^" if run.raised else "_" if run.lowered else "",
    )
    parts = [(sign, "".join(to_unicode(run.text, run.font) for run in group)) for sign, group in groups]
    texts = ["", *(text for _, text in parts), ""]
    return "".join(
        shifted(sign, text, texts[index][-1:], texts[index + 2][:2]) if sign else text
        for index, (sign, text) in enumerate(parts)
    )


def shifted(sign: str, text: str, before: str = "", after: str = "") -> str:
    """Raised (`^`) or lowered (`_`) text, in brackets where its end would not be plain."""
    core = text.strip()
    if not core or _RAISED_ALREADY.fullmatch(core) or (before.isdigit() and _ORDINAL.fullmatch(core)):
        return text
    after = "" if text[-1].isspace() else after
    runs_on = re.match(r"[.,]?\d" if core[-1].isdigit() else r"[A-Za-z\d]", after)
    return text.replace(
        core, f"{sign}{core}" if _SIMPLE.fullmatch(core) and not runs_on else f"{sign}({core})"
    )


def report(runs: Iterable[Run], extract: Extract, place: str | None = None) -> None:
    """Note what `written` left out. Call it once their line is in the extract, whose place is the default."""
    omissions: dict[tuple[str, str], None] = {}
    for run in runs:
        if not (run.text.strip() or run.unread):
            continue
        if not run.is_seen:
            omissions[STRUCK if run.struck else HIDDEN, ""] = None
        elif run.unread:
            omissions[run.unread, ""] = None
        elif UNKNOWN in to_unicode(run.text.replace(UNKNOWN, ""), run.font):
            omissions[SYMBOL, run.font or "?"] = None
    for cause, detail in omissions:
        extract.omit(cause, place, detail)
