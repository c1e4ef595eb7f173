"""The parts of an Office file, in either dialect of Open XML."""

import posixpath
import re
from io import BytesIO
from urllib.parse import unquote
from zipfile import ZipFile

from lxml.etree import _Element as Element

from engine.evidence.formats.markup import PARAGRAPH_TAGS, check_tags, parse_xml

R = "{http://schemas.openxmlformats.org/officeDocument/2006/relationships}"
# Strict Open XML is the same vocabulary under other namespaces.
_STRICT = re.compile(rb"""(xmlns(?::\w{1,40})?=["'])http://purl\.oclc\.org/ooxml/(\w+)/""")


class Package:
    def __init__(self, data: bytes, name: str) -> None:
        self._archive = ZipFile(BytesIO(data))
        self._members = {member.replace("\\", "/").lower(): member for member in self._archive.namelist()}
        self._name = name
        self._tags = 0

    def xml(self, path: str) -> Element | None:
        """A part counts against the limit each time that it is used."""
        if (member := self._members.get(path.lower())) is None:
            return None
        data = _STRICT.sub(rb"\1http://schemas.openxmlformats.org/\2/2006/", self._archive.read(member))
        self._tags += max(data.count(b"<"), len(data) // 64)
        self._tags += PARAGRAPH_TAGS * sum(map(data.count, (b":p>", b":p/>", b":p "))) // 2
        check_tags(self._tags, self._name)
        return parse_xml(data, self._name)


class Part:
    def __init__(self, package: Package, path: str) -> None:
        self._package = package
        self._folder, file = posixpath.split(path)
        self.root = package.xml(path)
        links = package.xml(posixpath.join(self._folder, "_rels", f"{file}.rels"))
        self._links = {link.get("Id"): link for link in ([] if links is None else links)}

    def related(self, kind: str) -> "Part | None":
        keys = (key for key, link in self._links.items() if link.get("Type", "").endswith(f"/{kind}"))
        return self.linked(next(keys, None))

    def target(self, kind: str) -> str:
        """Names the related part without reading it. Empty if there is none."""
        links = (link for link in self._links.values() if link.get("Type", "").endswith(f"/{kind}"))
        return next((link.get("Target", "") for link in links), "")

    def related_root(self, kind: str) -> Element | None:
        return part.root if (part := self.related(kind)) else None

    def linked(self, key: str | None) -> "Part | None":
        if key not in self._links or self.address(key):
            return None
        path = posixpath.join("/", self._folder, unquote(self._links[key].get("Target", "")))
        return Part(self._package, posixpath.normpath(path).lstrip("/"))

    def address(self, key: str | None) -> str:
        """Where a link that leaves the file leads."""
        link = self._links.get(key)
        return link.get("Target", "") if link is not None and link.get("TargetMode") == "External" else ""
