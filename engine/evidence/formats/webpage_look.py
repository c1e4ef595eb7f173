"""How an element of a page looks, from its tag, its style and what encloses it."""

import re
from typing import NamedTuple

from lxml.etree import _Element as Element
from tinycss2.color3 import parse_color

from engine.evidence.formats.css import Declarations
from engine.evidence.formats.seen import WHITE, Run, blends_in

_LENGTH = re.compile(r"(-?(?:\d{1,9}(?:\.\d{0,9})?|\.\d{1,9}))([a-z%]*)")
_PIXELS = {"em": 16, "rem": 16, "%": 0.16, "pt": 4 / 3, "vw": 12.8, "vh": 8, "in": 96, "cm": 38, "mm": 3.8}
_RELATIVE = ("em", "%")
_OFF_SCREEN = -900
_PLAIN_SHIFT = 2
_CLIPPED = re.compile(r"rect\((?:[01](?:px)?[ ,]*){4}\)|inset\((?:50|100)%\)|scale\(0\)")
_CLEAR = "clear"


class Look(NamedTuple):
    raised: bool = False
    lowered: bool = False
    struck: bool = False
    removed: bool = False
    """For good. What is invisible, tiny or without contrast can be shown again by an element within."""
    invisible: bool = False
    tiny: bool = False
    ink: str = ""
    ground: str = WHITE
    """Empty where it is not known."""
    font: str = ""
    keeps_lines: bool = False

    def run(self, text: str) -> Run:
        ink = self.ground if self.ink == _CLEAR else self.ink
        hidden = self.removed or self.invisible or self.tiny or blends_in(ink, self.ground)
        return Run(text, self.raised, self.lowered, self.struck, hidden, self.font)

    def within(self, element: Element, style: Declarations, *, is_inline: bool) -> "Look":
        name, get = element.tag, style.get
        if (
            not style
            and not element.attrib
            and name not in ("sup", "sub", "s", "strike", "del", "pre", "dialog")
        ):
            return self
        shift = _shift(style) if is_inline else 0
        line = get("text-decoration", "line-through" if name in ("s", "strike") else "")
        size = get("font-size") or ("0" if re.match(r"0(?:px)?[/ ]", get("font", "")) else "")
        font = get("font-family") or element.get("face")
        ground = get("background-color") or get("background") or element.get("bgcolor")
        ink = get("color") or element.get("color") or element.get("text")
        is_layered = get("position") in ("absolute", "fixed") or "(" in get("background-image", "")
        inherits_ink = not ink and not (name == "a" and element.get("href"))
        return Look(
            raised=self.raised or name == "sup" or shift > 0,
            lowered=self.lowered or name == "sub" or shift < 0,
            struck=self.struck or name == "del" or "line-through" in line,
            removed=self.removed or (name not in ("html", "body") and _is_removed(element, style)),
            invisible=get("visibility") in ("hidden", "collapse") if get("visibility") else self.invisible,
            tiny=_is_tiny(size, self.tiny) if size else self.tiny,
            ink=self.ink if inherits_ink else _colour(ink or ""),
            ground="" if is_layered or element.get("background") else _ground(ground, self.ground),
            font=font.partition(",")[0].strip("'\" ") if font else self.font,
            keeps_lines=get("white-space", "pre" if self.keeps_lines or name == "pre" else "").startswith(
                "pre"
            ),
        )


def _pixels(length: str | None) -> float | None:
    found = _LENGTH.fullmatch(length or "")
    return float(found[1]) * _PIXELS.get(found[2], 1) if found else None


def _is_tiny(size: str, is_inherited: bool) -> bool:
    pixels = _pixels(size)
    is_relative = size.endswith(_RELATIVE) and not size.endswith("rem")
    return (pixels is not None and pixels <= 1) or (is_relative and is_inherited)


def _shift(style: Declarations) -> int:
    """1 for raised text and -1 for lowered. Small letters at the top of a line are how cents are set."""
    align = style.get("vertical-align", "")
    is_at_top = align in ("top", "text-top") or style.get("position") == "absolute"
    if align == "super" or (is_at_top and "font-size" in style and "display" not in style):
        return 1
    offset = _pixels(align) or 0
    if style.get("position") == "relative" and "font-size" in style:
        offset = offset or -(_pixels(style.get("top")) or 0) or _pixels(style.get("bottom")) or 0
    return -1 if align == "sub" or offset < -_PLAIN_SHIFT else int(offset > _PLAIN_SHIFT)


def _is_removed(element: Element, style: Declarations) -> bool:
    get = style.get
    is_closed = element.get("hidden") not in (None, "until-found") or (
        element.tag == "dialog" and element.get("open") is None
    )
    offsets = ["text-indent", *(("left", "top") if get("position", "static") != "static" else ())]
    sizes = (_pixels(get(key)) for key in ("height", "max-height", "width", "max-width"))
    return (
        get("display", "none" if is_closed else "") == "none"
        or get("content-visibility") == "hidden"
        or (_pixels(get("opacity")) == 0 and not (get("animation") or get("animation-name")))
        or any((_pixels(get(key)) or 0) < _OFF_SCREEN for key in offsets)
        or any(_CLIPPED.fullmatch(get(key, "")) for key in ("clip", "clip-path", "transform"))
        or ("hidden" in (get("overflow"), get("overflow-y")) and any(size in (0, 1) for size in sizes))
    )


def _colour(text: str) -> str:
    parsed = parse_color(text[:60])
    if not isinstance(parsed, tuple) or 0 < parsed[3] < 1:
        return ""
    return "".join(f"{round(part * 255):02X}" for part in parsed[:3]) if parsed[3] else _CLEAR


def _ground(text: str | None, behind: str) -> str:
    return behind if not text or text in ("none", "transparent") else _colour(text)
