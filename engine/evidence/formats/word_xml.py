"""Looking things up in the XML of Word."""

from lxml.etree import _Element as Element

_WORD = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
W = f"{{{_WORD}}}"
_NAMESPACES = {"w": _WORD}


def find(element: Element | None, path: str) -> Element | None:
    return None if element is None else element.find(path, _NAMESPACES)


def value(element: Element | None, path: str) -> str | None:
    found = find(element, path)
    return None if found is None else found.get(f"{W}val", "true")


def is_on(setting: str | None) -> bool:
    return setting in ("true", "1", "on")
