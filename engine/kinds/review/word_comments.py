"""A copy of a DOCX with comments added. Every part but the body and the comments keeps its bytes."""

import posixpath
import re
from collections.abc import Sequence
from copy import deepcopy
from dataclasses import dataclass
from datetime import datetime
from io import BytesIO
from urllib.parse import unquote
from zipfile import ZIP_DEFLATED, ZipFile

from lxml import etree
from lxml.etree import _Element as Element

from engine.evidence.formats.markup import tag
from engine.evidence.formats.word_xml import W
from engine.safe import strip_controls

_CONTENT_TYPE = "application/vnd.openxmlformats-officedocument.wordprocessingml.comments+xml"
_LINKS = "http://schemas.openxmlformats.org/package/2006/relationships"
_SPACE = "{http://www.w3.org/XML/1998/namespace}space"


@dataclass(frozen=True)
class Comment:
    paragraphs: Sequence[str]
    origins: Sequence[Element]
    """The paragraphs that the reader took the line from. With none, it goes on the first with text."""
    quote: str


def with_comments(data: bytes, comments: Sequence[Comment], date: datetime) -> bytes:
    package = _Package(data)
    main, relation = package.related("", "officeDocument") or ("", "")
    root = package.xml(main)
    body = _Body(root)
    notes = package.xml(_comments_part(package, main, relation), f"{body.w}comments")
    # Bookmarks, tracked changes and comments share one range of ids.
    used = [element.get(f"{body.w}id", "") for tree in (root, notes) for element in tree.iter("{*}*")]
    first = 1 + max((int(key) for key in used if key.isdecimal()), default=0)
    for number, comment in enumerate(comments, first):
        body.anchor(comment, str(number))
        about = {"id": str(number), "author": "Moot", "date": f"{date:%Y-%m-%dT%H:%M:%SZ}", "initials": "M"}
        note = etree.SubElement(
            notes, f"{body.w}comment", {body.w + key: text for key, text in about.items()}
        )
        for text in strip_controls("\n".join(comment.paragraphs)).split("\n"):
            run = etree.SubElement(etree.SubElement(note, f"{body.w}p"), f"{body.w}r")
            etree.SubElement(run, f"{body.w}t", {_SPACE: "preserve"}).text = text
    return package.saved()


def _comments_part(package: "_Package", main: str, main_relation: str) -> str:
    """The path of the part that holds the comments, which is declared if the file has none."""
    if found := package.related(main, "comments"):
        return found[0]
    path, links = posixpath.join(posixpath.dirname(main), "comments.xml"), package.links(main)
    relation = f"{main_relation.rpartition('/')[0]}/comments"
    etree.SubElement(
        links, f"{{{_LINKS}}}Relationship", Id="rIdMootComments", Type=relation, Target="comments.xml"
    )
    types = package.xml("[Content_Types].xml")
    if not any(each.get("PartName") == f"/{path}" for each in types):
        override = etree.QName(etree.QName(types).namespace, "Override")
        etree.SubElement(types, override, PartName=f"/{path}", ContentType=_CONTENT_TYPE)
    return path


class _Package:
    def __init__(self, data: bytes) -> None:
        self._archive = ZipFile(BytesIO(data))
        self._members = {name.replace("\\", "/").lower(): name for name in self._archive.namelist()}
        self._trees: dict[str, Element] = {}
        self._as_read: dict[str, bytes] = {}

    def xml(self, path: str, new_root: str = "") -> Element:
        """The part's tree, whose changes are saved. A part that is absent is begun with `new_root`."""
        member = self._members.get(path.lower(), path)
        if member not in self._trees and path.lower() in self._members:
            parser = etree.XMLParser(resolve_entities=False)
            self._trees[member] = etree.fromstring(self._archive.read(member), parser)
            self._as_read[member] = _serialised(self._trees[member])
        elif member not in self._trees:
            name = etree.QName(new_root)
            prefixes: dict[str | None, str] = {
                None if name.namespace == _LINKS else "w": name.namespace or ""
            }
            self._trees[member] = etree.Element(name, nsmap=prefixes)
        return self._trees[member]

    def links(self, part: str) -> Element:
        folder, file = posixpath.split(part)
        return self.xml(posixpath.join(folder, "_rels", f"{file}.rels"), f"{{{_LINKS}}}Relationships")

    def related(self, part: str, kind: str) -> tuple[str, str] | None:
        """The related part's path, and the relation's full name."""
        for link in self.links(part):
            if (relation := link.get("Type", "")).endswith(f"/{kind}"):
                path = posixpath.join("/", posixpath.dirname(part), unquote(link.get("Target", "")))
                return posixpath.normpath(path).lstrip("/"), relation
        return None

    def saved(self) -> bytes:
        parts = {member: _serialised(tree) for member, tree in self._trees.items()}
        changed = {member: data for member, data in parts.items() if data != self._as_read.get(member)}
        with ZipFile(buffer := BytesIO(), "w", ZIP_DEFLATED) as archive:
            for member in dict.fromkeys([*self._archive.namelist(), *changed]):
                archive.writestr(member, changed.get(member) or self._archive.read(member))
        return buffer.getvalue()


def _serialised(root: Element) -> bytes:
    return etree.tostring(root.getroottree(), xml_declaration=True, encoding="UTF-8", standalone=True)


class _Body:
    """The main part in its own namespace, which the reader's tree does not keep for Strict Open XML."""

    def __init__(self, root: Element) -> None:
        self.w = f"{{{etree.QName(root).namespace}}}"
        self._root = root
        self._paragraphs = list(root.iter(f"{self.w}p"))
        self._twins: dict[Element, Element] = {}

    def anchor(self, comment: Comment, key: str) -> None:
        """Mark the quoted words, or else the whole of the paragraphs."""
        owns = set(map(self._own, comment.origins))
        paragraphs = [each for each in self._paragraphs if each in owns and self._texts(each)]
        paragraphs = paragraphs or [next(filter(self._texts, self._paragraphs), self._paragraphs[0])]
        start, end = (self._root.makeelement(f"{self.w}commentRange{side}") for side in ("Start", "End"))
        reference = self._root.makeelement(f"{self.w}r")
        for mark in (start, end, etree.SubElement(reference, f"{self.w}commentReference")):
            mark.set(f"{self.w}id", key)
        words = re.compile(r"\s*".join(map(re.escape, comment.quote.split())) or "(?!)")
        matches = ((each, words.search(self._text(each))) for each in paragraphs)
        paragraph, match = next((pair for pair in matches if pair[1]), (paragraphs[0], None))
        if match:
            self._run_from(paragraph, match.start()).addprevious(start)
            last = self._run_until(paragraph, match.end())
            last.addnext(end)
            # Within a link or a tracked insertion, the comment would share its fate.
            next(each for each in (end, *end.iterancestors()) if each.getparent() is paragraph).addnext(
                reference
            )
        else:
            paragraph.insert(int(paragraph.find(f"{self.w}pPr") is not None), start)
            paragraphs[-1].extend([end, reference])

    def _own(self, origin: Element) -> Element | None:
        """The paragraph in this tree. For a note or a text box, the one that holds its anchor."""
        root = origin.getroottree().getroot()
        if tag(root) == "document":
            self._twins = self._twins or dict(zip(root.iter(f"{W}p"), self._paragraphs, strict=True))
            inner = self._twins[origin]
        else:
            note = next(origin.iterancestors(f"{W}footnote", f"{W}endnote"), None)
            if note is None:
                return None
            marks = self._root.iter(f"{self.w}{tag(note)}Reference")
            inner = next(
                (mark for mark in marks if mark.get(f"{self.w}id") == note.get(f"{W}id")), self._root
            )
        return [inner, *inner.iterancestors(f"{self.w}p")][-1] if inner is not self._root else None

    def _texts(self, paragraph: Element) -> list[Element]:
        apart = [self.w + name for name in ("p", "del", "moveFrom", "ruby")]
        return [
            text
            for text in paragraph.iter(f"{self.w}t")
            if text.text and next(text.iterancestors(*apart)) is paragraph and tag(_parent(text)) == "r"
        ]

    def _text(self, paragraph: Element) -> str:
        return "".join(text.text or "" for text in self._texts(paragraph))

    def _run_from(self, paragraph: Element, offset: int) -> Element:
        text, within = self._character(paragraph, offset)
        return self._split(text, within) if within else _parent(text)

    def _run_until(self, paragraph: Element, offset: int) -> Element:
        text, within = self._character(paragraph, offset - 1)
        if within + 1 < len(text.text or ""):
            self._split(text, within + 1)
        return _parent(text)

    def _character(self, paragraph: Element, offset: int) -> tuple[Element, int]:
        for text in self._texts(paragraph):
            if offset < len(text.text or ""):
                break
            offset -= len(text.text or "")
        return text, offset

    def _split(self, text: Element, offset: int) -> Element:
        """Cut a run in two that look alike, and give the second, which takes what follows the text."""
        run, whole = _parent(text), text.text or ""
        second = run.makeelement(run.tag, dict(run.attrib))
        second.extend(deepcopy(look) for look in run.findall(f"{self.w}rPr"))
        etree.SubElement(second, text.tag, {_SPACE: "preserve"}).text = whole[offset:]
        second.extend(list(text.itersiblings()))
        text.text = whole[:offset]
        text.set(_SPACE, "preserve")
        run.addnext(second)
        return second


def _parent(element: Element) -> Element:
    parent = element.getparent()
    assert parent is not None
    return parent
