"""Parsing and walking a document's XML, within the limits on size and nesting."""

from collections.abc import Iterator
from contextlib import contextmanager

from lxml import etree
from lxml.etree import _Element as Element

from engine.evidence import limits
from engine.evidence.unreadable import Cause, UnreadableError

# What a tag counts against the size limit. In memory it takes many times the four bytes that can spell it.
_TAG_BYTES = 16
PARAGRAPH_TAGS = 6
"""What a paragraph counts, in tags, for the memory that it takes once it is parsed."""


def check_tags(count: int, name: str) -> None:
    limits.check_size(count * _TAG_BYTES, name, unpacked=True)


def parse_xml(data: bytes, name: str) -> Element:
    """Entities are not expanded, and nothing outside the data is opened."""
    check_tags(data.count(b"<"), name)
    parser = etree.XMLParser(resolve_entities=False, huge_tree=True, remove_comments=True, remove_pis=True)
    try:
        return etree.fromstring(data, parser)
    except etree.XMLSyntaxError as error:
        if "Excessive depth" in str(error):
            raise UnreadableError(name, Cause.TOO_DEEP) from None
        raise


@contextmanager
def limited_depth(name: str) -> Iterator[None]:
    try:
        yield
    except RecursionError:
        raise UnreadableError(name, Cause.TOO_DEEP) from None


def tag(element: Element) -> str:
    """The element's name without its namespace."""
    return element.tag.rpartition("}")[2] if isinstance(element.tag, str) else ""


def integer(text: str | None, default: int = 0) -> int:
    text = (text or "").strip()
    return int(text) if len(text) < 12 and text.removeprefix("-").isdecimal() else default
