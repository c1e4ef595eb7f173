"""The styles of an OpenDocument text: how its text looks, and how its lists are numbered."""

import re
from collections.abc import Iterable

from lxml.etree import _Element as Element

from engine.evidence.formats.markup import integer, tag
from engine.evidence.formats.numerals import bullet, numeral
from engine.evidence.formats.seen import Run, blends_in
from engine.evidence.formats.symbols import to_unicode

_DEEPEST_INHERITANCE = 12
_POSITION = re.compile(r"-?\d{1,4}")
_LONGEST_AFFIX = 100
_MOST_ATTRIBUTES = 200

Settings = dict[str, str]


def attributes(element: Element | None) -> Settings:
    """By name, without namespaces."""
    keys = [] if element is None else element.keys()[:_MOST_ATTRIBUTES]
    return {key.rpartition("}")[2]: element.get(key, "") for key in keys if element is not None}


def filled(colour: str | None, behind: str) -> str:
    return behind if colour in (None, "transparent") else str(colour)


class Styles:
    def __init__(self, holders: Iterable[Element]) -> None:
        self._styles: dict[tuple[str, str], Settings] = {}
        self._fonts: dict[str, str] = {}
        self._inherited: dict[tuple[str, str], Settings] = {}
        self.lists: dict[str, dict[int, Settings]] = {}
        """The levels of each list style. The numbering of headings has no name."""
        for style in (style for holder in holders for style in holder):
            own = attributes(style)
            match tag(style):
                case "style":
                    for kind in ("paragraph", "table", "table-row", "table-cell"):
                        box = attributes(style.find(f"{{*}}{kind}-properties"))
                        own |= {"fill": box["background-color"]} if "background-color" in box else {}
                    own = attributes(style.find("{*}text-properties")) | own
                    self._styles[own.get("family", ""), own.get("name", "")] = own
                case "font-face":
                    self._fonts[own.get("name", "")] = own.get("font-family", "").strip("'\"")
                case "list-style" | "outline-style" as kind:
                    levels = [
                        attributes(level.find("{*}text-properties")) | attributes(level) for level in style
                    ]
                    key = own.get("name", "") if kind == "list-style" else ""
                    self.lists[key] = {integer(level.get("level"), 1): level for level in levels}

    def of(self, family: str, name: str) -> Settings:
        if (family, name) not in self._inherited:
            settings: Settings = {}
            key = name
            for _ in range(_DEEPEST_INHERITANCE):
                own = self._styles.get((family, key), {})
                settings = own | settings | ({"is-title": "true"} if key == "Title" else {})
                key = own.get("parent-style-name", "")
            self._inherited[family, name] = settings
        return self._inherited[family, name]

    def look(self, settings: Settings, ground: str) -> Run:
        """A run with no text yet. `ground` is the colour behind its paragraph or cell, if that is known."""
        get = settings.get
        position = get("text-position", "0")
        shift = integer(found[0]) if (found := _POSITION.match(position)) else 0
        ink = "" if get("use-window-font-color") == "true" else get("color", "")
        return Run(
            "",
            raised=position.startswith("super") or shift >= 15,
            lowered=position.startswith("sub") or shift <= -8,
            struck=get("text-line-through-style", get("text-line-through-type", "none")) != "none",
            hidden=get("display") == "none"
            or get("font-size") == "1pt"
            or blends_in(ink, filled(get("background-color"), filled(get("fill"), ground))),
            font=self.font(settings),
            bold=get("font-weight") == "bold",
        )

    def font(self, settings: Settings) -> str:
        name = settings.get("font-name", "")
        return self._fonts.get(name) or name or settings.get("font-family", "").strip("'\"")

    def next_number(self, style: str, counts: dict[int, int], depth: int, start: str | None) -> str:
        """Count one more item at this depth, from 1, and give its number or bullet."""
        levels = self.lists.get(style, {})
        level = levels.get(depth, {})
        following = counts[depth] + 1 if depth in counts else integer(level.get("start-value"), 1)
        counts[depth] = integer(start, following)
        for deeper in [at for at in counts if at > depth]:
            del counts[deeper]
        if "num-format" not in level:
            return bullet(to_unicode(level.get("bullet-char", ""), self.font(level))) if style else ""
        numbers = []
        for at in range(max(1, depth + 1 - integer(level.get("display-levels"), 1)), depth + 1):
            shown = levels.get(at, {})
            count = counts.setdefault(at, integer(shown.get("start-value"), 1))
            if first := shown.get("num-format", "").partition(",")[0]:
                numbers.append(numeral(count, first, doubles_letters=shown.get("num-letter-sync") == "true"))
        prefix, suffix = (level.get(key, "")[:_LONGEST_AFFIX] for key in ("num-prefix", "num-suffix"))
        return prefix + ".".join(numbers) + suffix
