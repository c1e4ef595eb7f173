"""DOCX as a source."""

from lxml.etree import _Element as Element

from engine.evidence.formats.extract import Extract
from engine.evidence.formats.flow import Writer
from engine.evidence.formats.markup import limited_depth
from engine.evidence.formats.word_parser import parse
from engine.records.evidence import Source


def read(data: bytes, name: str) -> Source:
    return read_with_origins(data, name)[0]


def read_with_origins(data: bytes, name: str) -> tuple[Source, dict[int, list[Element]]]:
    """The source, and for each of its lines the `w:p` elements that it came from, in their parts' trees."""
    writer = Writer(extract := Extract(name, "docx"), name)
    with limited_depth(name):
        writer.document(parse(data, name))
    return extract.source(), writer.origins
