"""HTML as a reader sees it: headings, paragraphs, list items and table rows, without scripts or menus."""

from lxml import etree
from lxml.etree import _Element as Element

from engine.evidence.formats.extract import Extract
from engine.evidence.text import decode
from engine.evidence.unreadable import Cause, UnreadableError
from engine.records.evidence import Source

_UNSEEN = {"head", "script", "style", "template", "noscript", "svg", "nav", "select", "button", "iframe"}
_HEADINGS = {f"h{level}": level for level in range(1, 7)}
_BLOCKS = {
    *(
        "address",
        "article",
        "aside",
        "blockquote",
        "br",
        "caption",
        "dd",
        "details",
        "div",
        "dt",
        "figcaption",
    ),
    *(
        "footer",
        "form",
        "header",
        "hr",
        "li",
        "main",
        "ol",
        "p",
        "pre",
        "section",
        "summary",
        "td",
        "th",
        "ul",
    ),
    *("table", "tr", *_HEADINGS),
}
_WIDEST_SPAN = 64


def read(data: bytes, name: str) -> Source:
    parser = etree.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)
    root = etree.fromstring(decode(data, name).encode() + b" ", parser)
    if any(error.level_name == "FATAL" for error in parser.error_log):
        raise UnreadableError(name, Cause.DAMAGED, ".html")
    page = _Page(Extract(name, "html"))
    if root is not None:
        if root.find(".//h1") is None:
            page.extract.heading(root.findtext("head/title") or "", 1)
        for unseen in [element for element in root.iterdescendants() if _is_unseen(element)]:
            unseen.clear(keep_tail=True)
        page.read(root)
    source = page.extract.source()
    if len(source.text.split("\n")) - 1 <= len(source.headings) and b"<script" in data:
        raise UnreadableError(name, Cause.NEEDS_SCRIPTS)
    return source


def _is_unseen(element: Element) -> bool:
    style = (element.get("style") or "").replace(" ", "").lower()
    return (
        element.tag in _UNSEEN
        or element.get("role") == "navigation"
        or "headerlink" in (element.get("class") or "")
        or (element.tag != "body" and (element.get("hidden") is not None or "display:none" in style))
    )


def _flat(element: Element) -> str:
    pieces: list[str] = []
    for event, node in etree.iterwalk(element, events=("start", "end")):
        text = node.text if event == "start" else None if node is element else node.tail
        pieces += [" " if node.tag in _BLOCKS else "", text or ""]
    return "".join(pieces)


def _span(cell: Element, attribute: str) -> int:
    count = (cell.get(attribute) or "").strip()[:4]
    return max(1, int(count)) if count.isdecimal() else 1


class _Page:
    def __init__(self, extract: Extract) -> None:
        self.extract = extract
        self._pieces: list[str] = []
        self._bullet = ""

    def read(self, root: Element) -> None:
        walker = etree.iterwalk(root, events=("start", "end"))
        for event, element in walker:
            if element.tag in _BLOCKS:
                self._end_paragraph()
            if event == "end":
                self._bullet = "" if element.tag == "li" else self._bullet
                self._pieces.append(element.tail or "")
            elif self._read_whole(element):
                walker.skip_subtree()
            else:
                self._bullet = "- " if element.tag == "li" else self._bullet
                self._pieces.append(element.text or "")
        self._end_paragraph()

    def _read_whole(self, element: Element) -> bool:
        if element.tag in _HEADINGS:
            self.extract.heading(_flat(element), _HEADINGS[str(element.tag)])
        elif element.tag == "pre":
            for line in _flat(element).split("\n"):
                self.extract.paragraph(line)
        elif element.tag == "table" and next(element.iterdescendants("table", "h1", "h2"), None) is None:
            self._table(element)  # One that holds tables or sections only lays out the page.
        else:
            return False
        return True

    def _end_paragraph(self) -> None:
        if text := "".join(self._pieces).strip():
            self.extract.paragraph(self._bullet + text)
            self._bullet = ""
        self._pieces.clear()

    def _table(self, table: Element) -> None:
        for caption in table.iter("caption"):
            self.extract.paragraph(_flat(caption))
        self.extract.gap()
        spanning: dict[int, tuple[int, str]] = {}
        for number, row in enumerate(table.iter("tr")):
            texts: list[str] = []
            for cell in [*row.iter("td", "th"), None]:
                while (above := spanning.get(len(texts))) and above[0] > number:
                    texts.append(above[1])
                if cell is not None:
                    text = _flat(cell)
                    spanning[len(texts)] = (number + _span(cell, "rowspan"), text)
                    texts += [text, *[""] * (min(_span(cell, "colspan"), _WIDEST_SPAN) - 1)]
            self.extract.row(texts)
        self.extract.gap()
