"""Elements of a page that show something other than the text within them: pictures, controls, equations."""

import re

from lxml.etree import _Element as Element

from engine.evidence.formats import equations, seen
from engine.evidence.formats.seen import Run

_ICON = re.compile(r"(?<!\S)(?:fa|bi|glyphicon|icon|mdi)-\S+|(?<!\S)\S*?(?:check|tick|cross)\S*")


def shown_for(element: Element, *, in_cell: bool) -> Run | None:
    """None for an ordinary element. In a table's cell even an icon with no label is an answer."""
    get = element.get
    label = get("aria-label") or get("title") or ""
    match element.tag:
        case "img":
            is_spacer = {get("width"), get("height")} & {"0", "1"}
            is_decoration = is_spacer or (get("alt") == "" and not in_cell)
            return Run("") if is_decoration else seen.picture(get("alt") or label)
        case "svg":
            words = " ".join(_text(found) for found in element.iterchildren("title"))
            words = " ".join(
                [label or words, *map(_text, element.xpath(".//text[not(ancestor::text)]"))]
            ).strip()
            is_icon = get("aria-hidden") == "true" or len(element) <= 2
            return seen.picture(words) if words or in_cell or not is_icon else Run("")
        case "canvas":
            return seen.picture(label)
        case "iframe" | "frame" | "object" | "embed" | "video" | "audio":
            return seen.stand_in("object", label, seen.OBJECT)
        case "math":
            return seen.equation(equations.from_mathml(element))
        case "input":
            return Run(f" {_input(element)} ")
        case "select":
            options = list(element.iter("option"))
            chosen = [option for option in options if option.get("selected") is not None]
            return Run(f" {', '.join(map(_text, chosen or options[:1]))} ")
        case "progress" | "meter":
            return Run(f" {get('value')} of {get('max', '1')} " if get("value") else "")
    if len(element) or (element.text or "").strip():
        return None
    if get("role") in ("checkbox", "radio", "switch"):
        return Run(f" {seen.check_box(get('aria-checked') == 'true')} ")
    icon = " ".join(_ICON.findall(get("class", "")[:200]))
    if in_cell and element.tag in ("i", "span", "div") and (label or icon):
        return seen.picture(label or icon)
    return None


def _text(element: Element) -> str:
    return "".join(map(str, element.itertext()))


def _input(element: Element) -> str:
    kind = element.get("type", "").lower()
    if kind in ("checkbox", "radio"):
        return seen.check_box(element.get("checked") is not None)
    return "" if kind in ("hidden", "password") else element.get("value", "")
