"""How an XLSX file's cells look: their number formats and fonts, and text with several looks."""

import re
from typing import NamedTuple

from lxml.etree import _Element as Element
from openpyxl.styles.numbers import BUILTIN_FORMATS

from engine.evidence.formats.markup import integer
from engine.evidence.formats.seen import BLACK, WHITE, Run, blends_in
from engine.evidence.formats.symbols import is_symbol_font

_BUILT_IN = {
    **BUILTIN_FORMATS,
    44: r'_("$"* #,##0.00_);_("$"* \(#,##0.00\);_("$"* "-"??_);_(@_)',  # openpyxl's lacks its semicolons.
    # The dates and times of Chinese, Japanese and Korean editions.
    **dict.fromkeys([*range(27, 32), 36, *range(50, 59)], "yyyy-mm-dd"),
    **dict.fromkeys(range(32, 36), "h:mm:ss"),
}
_ESCAPE = re.compile(r"_x([0-9A-Ca-cEeFf][0-9A-Fa-f]{3})_")


class Style(NamedTuple):
    code: str = "General"
    look: Run = Run("")
    blends_in: bool = False
    """Whether its text has the colour of its fill, or of the sheet."""


def is_set(setting: str | None) -> bool:
    return setting in ("1", "true")


def cell_styles(root: Element | None) -> list[Style]:
    if root is None:
        return []
    codes = _BUILT_IN | {
        integer(code.get("numFmtId")): code.get("formatCode", "") for code in root.iterfind("{*}numFmts/*")
    }
    fonts = {
        index: (_look(font), _colour(font.find("{*}color")))
        for index, font in enumerate(root.iterfind("{*}fonts/*"))
    }
    fills = dict(enumerate(map(_fill, root.iterfind("{*}fills/*"))))
    styles = []
    for style in root.iterfind("{*}cellXfs/*"):
        look, ink = fonts.get(integer(style.get("fontId")), (Run(""), ""))
        code = codes.get(integer(style.get("numFmtId")), "General")
        styles.append(Style(code, look, blends_in(ink, fills.get(integer(style.get("fillId")), WHITE))))
    return styles


def changes_meaning(style: Element) -> bool:
    """Whether a conditional format does more than colour a cell."""
    font = style.find("{*}font")
    return style.find("{*}numFmt") is not None or (font is not None and _look(font).struck)


def rich_text(item: Element) -> list[tuple[str, Run | None]]:
    """Each stretch of text, with its look if that is not the cell's."""
    stretches = []
    for holder in (item, *item.iterchildren("{*}r")):
        if text := holder.findtext("{*}t"):
            font = holder.find("{*}rPr")
            stretches.append((unescaped(text), None if font is None else _look(font)))
    return stretches


def unescaped(text: str) -> str:
    return _ESCAPE.sub(lambda escape: chr(int(escape[1], 16)), text)


def _look(font: Element) -> Run:
    def setting(name: str) -> str:
        found = font.find(f"{{*}}{name}")
        return "" if found is None else found.get("val", "1")

    name = setting("name") or setting("rFont")
    return Run(
        "",
        raised=setting("vertAlign") == "superscript",
        lowered=setting("vertAlign") == "subscript",
        struck=is_set(setting("strike")),
        font=name if is_symbol_font(name) else "",
    )


def _fill(fill: Element) -> str:
    if (pattern := fill.find("{*}patternFill")) is None:
        return ""
    kind = pattern.get("patternType", "none")
    return WHITE if kind == "none" else _colour(pattern.find("{*}fgColor")) if kind == "solid" else ""


def _colour(colour: Element | None) -> str:
    if colour is None or "tint" in colour.attrib:
        return ""
    return {"0": WHITE, "1": BLACK}.get(colour.get("theme", ""), colour.get("rgb", "")[-6:])
