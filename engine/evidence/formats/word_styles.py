"""What Word shows but does not store in a paragraph's text: its look, heading level and automatic number."""

import re
from typing import NamedTuple

from lxml.etree import _Element as Element

from engine.evidence.formats.markup import integer, tag
from engine.evidence.formats.numerals import bullet, numeral
from engine.evidence.formats.seen import BLACK, WHITE, Run, blends_in
from engine.evidence.formats.symbols import to_unicode
from engine.evidence.formats.word_xml import W, find, is_on, value

_HEADING_STYLE = re.compile(r"(?:heading|标题) ?([1-9])|title$")
_LEVEL_MARK = re.compile(r"%([1-9])")
_BODY_LEVEL = 9
_DEEPEST_INHERITANCE = 12
_LONGEST_NUMBER = 200
_TOGGLES = ("strike", "dstrike", "vanish")
_USED = {
    *_TOGGLES,
    "b",
    "i",
    "color",
    "highlight",
    "position",
    "sz",
    "vertAlign",
    "rStyle",
    "pStyle",
    "framePr",
}
_USED |= {"outlineLvl", "numId", "ilvl", "start", "numFmt", "lvlText", "lvlRestart", "isLgl"}
# In half points. Smaller shifts only align text, and smaller letters cannot be read.
_PLAIN_SHIFT, _SMALLEST_SIZE = 4, 3
_FIRST_NUMERALS = {
    "decimalZero": "01",
    "lowerLetter": "a",
    "upperLetter": "A",
    "lowerRoman": "i",
    "upperRoman": "I",
    "decimalEnclosedCircle": "①",
    "decimalEnclosedCircleChinese": "①",
    "ideographTraditional": "甲",
    "chineseLegalSimplified": "壹",
}

Settings = dict[str, str]


class Number(NamedTuple):
    text: str
    """Such as `2.1`, `REQ-7` or a dash."""
    value: int | None
    """None for a bullet."""
    depth: int


def _settings(properties: Element | None) -> Settings:
    settings = {}
    for child in () if properties is None else properties:
        match tag(child):
            case "rFonts" if font := child.get(f"{W}ascii") or child.get(f"{W}hAnsi"):
                settings["font"] = font
            case "rFonts" if child.get(f"{W}asciiTheme"):
                settings["font"] = ""
            case "shd":
                is_plain = child.get(f"{W}val", "clear") in ("clear", "nil")
                settings["shd"] = child.get(f"{W}fill", "auto") if is_plain else "pattern"
            case "numPr":
                settings |= _settings(child)
            case name if name in _USED:
                settings[name] = child.get(f"{W}val", "true")
    return settings


def _filled(shading: str | None, behind: str) -> str:
    return behind if shading in (None, "auto") else str(shading)


class Styles:
    def __init__(self, styles: Element | None) -> None:
        found = [] if styles is None else styles.findall(f"{W}style")
        self._styles = {style.get(f"{W}styleId", ""): style for style in found}
        self._names = {key: (value(style, "w:name") or "").lower() for key, style in self._styles.items()}
        defaults = (s for s in found if is_on(s.get(f"{W}default")) and s.get(f"{W}type") == "paragraph")
        self._default = next((style.get(f"{W}styleId", "") for style in defaults), "")
        self._text_defaults = _settings(find(styles, "w:docDefaults/w:rPrDefault/w:rPr"))
        self._inherited: dict[tuple[str, str], Settings] = {}
        self._coloured: dict[str, bool] = {}

    def of(self, paragraph: Element) -> Settings:
        """The paragraph's settings, with those of its style, and that style's `name`."""
        own = _settings(paragraph.find(f"{W}pPr"))
        style = own.setdefault("pStyle", self._default)
        return self.inherited(style, "pPr") | own | {"name": self._names.get(style, "")}

    def look(self, properties: Element | None, paragraph: Settings, ground: str) -> Run:
        """A run with no text yet. `ground` is the colour behind its paragraph, if that is known."""
        own = _settings(properties)
        outer, inner = (self.inherited(key, "rPr") for key in (paragraph["pStyle"], own.get("rStyle", "")))
        # Switched on by both styles, a toggle is off again.
        twice = {key: "0" for key in _TOGGLES if is_on(outer.get(key)) and is_on(inner.get(key))}
        get = (self._text_defaults | outer | inner | twice | own).get
        shift = _half_points(get("position", "0"))
        ground = _filled(get("shd"), _filled(paragraph.get("shd"), "" if "framePr" in paragraph else ground))
        ink = get("color", "auto")
        if (highlight := get("highlight", "none")) != "none":  # Unlike shading, it never turns text white.
            ink, ground = BLACK if ink == "auto" else ink, {"black": BLACK, "white": WHITE}.get(highlight, "")
        return Run(
            "",
            raised=get("vertAlign") == "superscript" or shift >= _PLAIN_SHIFT,
            lowered=get("vertAlign") == "subscript" or shift <= -_PLAIN_SHIFT,
            struck=is_on(get("strike")) or is_on(get("dstrike")),
            hidden=is_on(get("vanish"))
            or 0 < _half_points(get("sz", "0")) < _SMALLEST_SIZE
            or blends_in(ink, ground),
            font=get("font", ""),
            bold=is_on(own.get("b")),
            italic=is_on(own.get("i")),
            style=self._names.get(own.get("rStyle", ""), ""),
        )

    def ground(self, table: Element, row: Element, cell: Element, behind: str) -> str:
        """A cell's colour. It is not known where the table's style has a say in colours."""
        if self._is_coloured(value(table, "w:tblPr/w:tblStyle") or ""):
            return ""
        for settings in (find(table, "w:tblPr"), find(row, "w:tblPrEx"), find(cell, "w:tcPr")):
            behind = _filled(_settings(settings).get("shd"), behind)
        return behind

    def _is_coloured(self, key: str) -> bool:
        if key not in self._coloured:
            self._coloured[key] = False  # A style may be based on itself.
            if (style := self._styles.get(key)) is not None:
                has_own = next(style.iter(f"{W}shd", f"{W}color"), None) is not None
                self._coloured[key] = has_own or self._is_coloured(value(style, "w:basedOn") or "")
        return self._coloured[key]

    def inherited(self, key: str, kind: str) -> Settings:
        if (key, kind) not in self._inherited:
            settings: Settings = {}
            style = self._styles.get(key)
            for _ in range(_DEEPEST_INHERITANCE):
                settings = _settings(find(style, f"w:{kind}")) | settings
                style = self._styles.get(value(style, "w:basedOn") or "")
            self._inherited[key, kind] = settings
        return self._inherited[key, kind]


def heading_level(paragraph: Settings) -> int | None:
    if named := _HEADING_STYLE.match(paragraph["name"]):
        return int(named[1] or 1)
    outline = integer(paragraph.get("outlineLvl"), _BODY_LEVEL)
    return outline + 1 if 0 <= outline < _BODY_LEVEL else None


def _half_points(length: str) -> float:
    """Strict Open XML may give a length in points."""
    points = re.fullmatch(r"(-?\d{1,6}(?:\.\d{1,6})?)pt", length)
    return float(points[1]) * 2 if points else integer(length)


class Numbering:
    def __init__(self, numbering: Element | None) -> None:
        parts = [] if numbering is None else list(numbering)
        schemes = {part.get(f"{W}abstractNumId"): part for part in parts if tag(part) == "abstractNum"}
        links = {key: value(scheme, "w:numStyleLink") for key, scheme in schemes.items()}
        named = {name: key for key, scheme in schemes.items() if (name := value(scheme, "w:styleLink"))}
        levels = {key: _levels(scheme) for key, scheme in schemes.items()}
        self._lists: dict[str | None, tuple[str | None, dict[int, Settings]]] = {}
        self._restarts: dict[tuple[str | None, int], int] = {}
        for listing in (part for part in parts if tag(part) == "num"):
            key, scheme = listing.get(f"{W}numId"), value(listing, "w:abstractNumId")
            scheme = named.get(links.get(scheme) or "", scheme)
            self._lists[key] = scheme, levels.get(scheme, {}) | _levels(listing)
            for override in listing.iter(f"{W}lvlOverride"):
                if start := value(override, "w:startOverride"):
                    self._restarts[key, integer(override.get(f"{W}ilvl"))] = integer(start)
        self._counts: dict[str | None, dict[int, int]] = {}

    def next_number(self, paragraph: Settings) -> Number | None:
        """Call once a paragraph, in order."""
        if (key := paragraph.get("numId", "0")) == "0" or key not in self._lists:
            return None
        scheme, levels = self._lists[key]
        styled = (at for at, level in levels.items() if level.get("pStyle") == paragraph["pStyle"])
        depth = integer(paragraph.get("ilvl"), next(styled, 0))
        if (level := levels.get(depth)) is None:
            return None
        # Lists of one scheme count on from each other, unless a list restarts the count.
        counts = self._counts.setdefault(scheme, {})
        following = counts[depth] + 1 if depth in counts else integer(level.get("start"), 1)
        counts[depth] = self._restarts.pop((key, depth), following)
        for deeper in [
            at for at in counts if depth < min(at, integer(levels.get(at, {}).get("lvlRestart"), at))
        ]:
            del counts[deeper]
        pattern = level.get("lvlText", "")[:_LONGEST_NUMBER]
        if level.get("numFmt") == "bullet":
            return Number(bullet(to_unicode(pattern, level.get("font", ""))), None, depth)

        def spell(mark: re.Match[str]) -> str:
            at = int(mark[1]) - 1
            shown = levels.get(at, {})
            count = counts.setdefault(at, integer(shown.get("start"), 1))
            form = "decimal" if is_on(level.get("isLgl")) else shown.get("numFmt", "")
            first = "一" if "Counting" in form else _FIRST_NUMERALS.get(form, "1")
            return "" if form in ("none", "bullet") else numeral(count, first, doubles_letters=True)

        return Number(_LEVEL_MARK.sub(spell, pattern), counts[depth], depth)


def _levels(holder: Element) -> dict[int, Settings]:
    levels = {integer(level.get(f"{W}ilvl")): level for level in holder.iter(f"{W}lvl")}
    return {
        depth: _settings(find(level, "w:rPr")) | _settings(level)
        for depth, level in levels.items()
        if 0 <= depth < _BODY_LEVEL
    }
