"""Articles and the other templated documents."""

from engine.records.base import Part
from engine.records.result import Product


class Section(Part):
    heading: str
    body: str
    """Paragraphs, lists, tables and fenced code in Markdown. Raw HTML, links and images stay text."""


class Document(Product):
    title: str
    sections: list[Section] = []
    background: list[str] = []
    """What the researcher offered from its own knowledge. It is unsourced, and never cited."""
