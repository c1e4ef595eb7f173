"""OpenDocument text, zipped or flat, with its tracked changes accepted."""

import posixpath
from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO
from itertools import islice
from zipfile import ZipFile

from lxml.etree import XMLSyntaxError
from lxml.etree import _Element as Element

from engine.evidence.formats import equations, seen
from engine.evidence.formats.extract import Extract
from engine.evidence.formats.flow import PAGE_NUMBER, Block, Cell, Document, Paragraph, Table, Writer
from engine.evidence.formats.markup import PARAGRAPH_TAGS, check_tags, integer, limited_depth, parse_xml, tag
from engine.evidence.formats.odt_forms import control_text, field_text
from engine.evidence.formats.odt_styles import Settings, Styles, attributes, filled
from engine.evidence.formats.office import office_file
from engine.evidence.formats.seen import Run
from engine.evidence.unreadable import Cause, UnreadableError
from engine.records.evidence import Source

_DRAWING = "{urn:oasis:names:tc:opendocument:xmlns:drawing:1.0}"
_STYLE_HOLDERS = ("{*}font-face-decls", "{*}styles", "{*}automatic-styles")
_UNSEEN = {"tracked-changes", "table-of-content", "illustration-index", "table-index", "forms", "ruby-text"}
_UNSEEN |= {"number", "script", "event-listeners", "binary-data"}
_DELETED = Run("deleted", struck=True, hidden=True)
_MOST_COLUMNS = 256


def read(data: bytes, name: str) -> Source:
    with opened(data, name, ".odt") as (file, content, common):
        Writer(extract := Extract(name, "odt"), name).document(file.read(content, common))
    return extract.source()


@contextmanager
def opened(data: bytes, name: str, suffix: str) -> Iterator[tuple["File", Element | None, Element | None]]:
    """The file, its content and its common styles, which the flat form keeps with the content."""
    if data.lstrip(b"\xef\xbb\xbf \r\n\t").startswith(b"<"):
        try:
            with limited_depth(name):
                yield File(name, None), parse_xml(data, name), None
        except XMLSyntaxError:
            raise UnreadableError(name, Cause.DAMAGED, suffix) from None
        return
    with office_file(data, name, suffix), limited_depth(name), ZipFile(BytesIO(data)) as archive:
        file = File(name, archive)
        manifest = file.part("META-INF/manifest.xml")
        if manifest is not None and manifest.find(".//{*}encryption-data") is not None:
            raise UnreadableError(name, Cause.ENCRYPTED)
        yield file, file.part("content.xml"), file.part("styles.xml")


class File:
    def __init__(self, name: str, archive: ZipFile | None) -> None:
        self._name, self._archive = name, archive
        self._members = set(archive.namelist() if archive else ())
        self.spent = 0
        self.document = Document()
        self.controls: dict[str | None, Element] = {}
        self.deletions: set[str | None] = set()

    def spend(self, tags: int) -> None:
        """Parts, rows and cells can each be used many times over."""
        self.spent += tags
        check_tags(self.spent, self._name)

    def part(self, path: str) -> Element | None:
        if self._archive is None or (path := posixpath.normpath(path)) not in self._members:
            return None
        data = self._archive.read(path)
        self.spend(max(data.count(b"<"), len(data) // 64))
        return parse_xml(data, self._name) if data else None

    def read(self, content: Element | None, common: Element | None) -> Document:
        if content is None or (body := content.find("{*}body/{*}text")) is None:
            raise UnreadableError(self._name, Cause.DAMAGED, ".odt")
        common = content if common is None else common
        for forms in body.iterchildren("{*}forms"):
            self.controls |= {attributes(control).get("id"): control for control in forms.iter("{*}*")}
        for region in body.iterfind("{*}tracked-changes/{*}changed-region"):
            if region.find("{*}deletion") is not None:
                self.deletions.add(attributes(region).get("id"))
        styles = Styles([*common.iterchildren(*_STYLE_HOLDERS), *content.iterchildren(*_STYLE_HOLDERS)])
        backdrops = (f"{_DRAWING}*", "{*}section", "{*}background-image")
        is_blank = all(
            _is_in_line(each) for root in (body, common) for each in root.iter(*backdrops)
        ) and not any(
            attributes(page).get("background-color", "#ffffff") not in ("#ffffff", "transparent")
            for page in common.iter("{*}page-layout-properties")
        )
        self.document.body = Story(self, styles, seen.WHITE if is_blank else "").blocks(body)
        styles = Styles(common.iterchildren(*_STYLE_HOLDERS))
        for margin in common.iterfind("{*}master-styles/{*}master-page/*"):
            kind = tag(margin).partition("-")[0]
            if kind in ("header", "footer") and attributes(margin).get("display") != "false":
                self.document.margins.append((kind, Story(self, styles).blocks(margin)))
        return self.document


def _is_in_line(shape: Element) -> bool:
    """What stands in a line of text is never behind any."""
    holders = (shape, *islice(shape.iterancestors(), 1))
    return any(attributes(holder).get("anchor-type") == "as-char" for holder in holders)


class Story:
    """A flow of text: the body, a note or a text box."""

    def __init__(self, file: File, styles: Styles, ground: str = "") -> None:
        self._file, self._styles, self._ground = file, styles, ground
        self._outline: dict[int, int] = {}
        self._counts: dict[str, dict[int, int]] = {}
        """Of each list by its id, and of the last list of each style."""
        self._marker = ""
        self._deleting: set[str | None] = set()
        self._runs: list[Run] = []
        self._floating: list[Block] = []

    def blocks(self, parent: Element, listing: tuple[str, dict[int, int], int] | None = None) -> list[Block]:
        blocks: list[Block] = []
        for element in parent:
            own = attributes(element)
            match name := tag(element):
                case "p" | "h":
                    blocks += self._paragraph(element, own)
                case "list" | "numbered-paragraph":
                    blocks += self._list(element, own, listing)
                case "table":
                    blocks.append(self._table(element))
                case "section" if own.get("display") == "none" or own.get("is-hidden") == "true":
                    blocks.append(Paragraph([Run("section", hidden=True)]))
                case "change" | "change-start" | "change-end":
                    blocks.append(Paragraph(self._change(name, own)))
                case _ if str(element.tag).startswith(_DRAWING):
                    runs, floating = self._drawing(element)
                    blocks += [Paragraph(runs), *floating]
                case _ if name not in _UNSEEN and not name.endswith(("-source", "-decls")):
                    blocks += self.blocks(element, listing)
        return blocks

    def _list(
        self, element: Element, own: Settings, outer: tuple[str, dict[int, int], int] | None
    ) -> list[Block]:
        style, counts, depth = outer or ("", {}, 0)
        style = own.get("style-name") or style or self._list_style(element)
        if tag(element) == "numbered-paragraph":
            counts = self._counts.setdefault(f"#{own.get('list-id')}", {})
            depth = min(integer(own.get("level"), 1), 10) - 1
        elif outer is None:
            key = f"#{own['continue-list']}" if "continue-list" in own else style
            if "continue-list" in own or own.get("continue-numbering") == "true":
                counts = self._counts.get(key, {})
            self._counts[style] = self._counts[f"#{own.get('id')}"] = counts
        blocks: list[Block] = []
        for item in element if tag(element) == "list" else [element]:
            if tag(item) != "list-header" and next(item.iterchildren("{*}p", "{*}h"), None) is not None:
                start = attributes(item).get("start-value")
                self._marker = self._styles.next_number(style, counts, depth + 1, start) if style else "-"
            blocks += self.blocks(item, (style, counts, depth + 1))
        return blocks

    def _list_style(self, element: Element) -> str:
        name = attributes(element.find("*/{*}p")).get("style-name", "")
        return self._styles.of("paragraph", name).get("list-style-name", "")

    def _paragraph(self, element: Element, own: Settings) -> list[Block]:
        settings = self._styles.of("paragraph", own.get("style-name", ""))
        marker, self._marker = self._marker, ""
        level = 1 if "is-title" in settings else None
        if tag(element) == "h":
            level = max(1, min(integer(own.get("outline-level"), 1), 10))
            is_numbered = own.get("is-list-header") != "true" and settings.get("list-style-name") != ""
            if not marker and is_numbered:
                start = own.get("start-value") if own.get("restart-numbering") == "true" else None
                marker = self._styles.next_number("", self._outline, level, start)
        self._runs, self._floating = [], []
        self._inline(element, settings)
        self._file.spend(PARAGRAPH_TAGS + len(self._runs))
        return [Paragraph(self._runs, marker, level, origin=element), *self._floating]

    def _inline(self, parent: Element, settings: Settings) -> None:
        look = self._styles.look(settings, self._ground)
        self._add(parent.text, look)
        for child in parent:
            own = attributes(child)
            match name := tag(child):
                case "span" | "a" if not str(child.tag).startswith(_DRAWING):
                    self._inline(child, settings | self._styles.of("text", own.get("style-name", "")))
                case "s" | "tab":
                    self._add(" ", look)
                case "line-break":
                    self._runs.append(look._replace(text="\n"))
                case "note":
                    self._note(child, look, is_endnote=own.get("note-class") == "endnote")
                case "annotation":
                    self._runs.append(Run("", unread=seen.COMMENT))
                case "change" | "change-start" | "change-end":
                    self._runs += self._change(name, own)
                case "page-number" | "page-count":
                    self._runs.append(Run(child.text or "#", style=PAGE_NUMBER))
                case "hidden-text" | "hidden-paragraph" if own.get("is-hidden") == "true":
                    if name == "hidden-paragraph":
                        self._runs = [run._replace(hidden=True) for run in self._runs]
                        self._add("".join(map(str, parent.itertext())), look._replace(hidden=True))
                        return
                    self._add(own.get("string-value"), look._replace(hidden=True))
                case "fieldmark":
                    self._add(field_text(child), look._replace(font=""))
                case _ if str(child.tag).startswith(_DRAWING):
                    runs, floating = self._drawing(child)
                    self._runs += [run._replace(hidden=True) for run in runs] if look.hidden else runs
                    self._floating += [] if look.hidden else floating
                case _ if name not in _UNSEEN and own.get("display") != "none":
                    self._inline(child, settings)
            self._add(child.tail, look)

    def _add(self, text: str | None, look: Run) -> None:
        if text:
            self._runs.append(_DELETED if self._deleting else look._replace(text=text.replace("\n", " ")))

    def _change(self, kind: str, own: Settings) -> list[Run]:
        """Deleted text is kept apart from the body, or else between two marks in it."""
        if (key := own.get("change-id")) not in self._file.deletions:
            return []
        if kind == "change-start":
            self._deleting.add(key)
        else:
            self._deleting.discard(key)
        return [_DELETED]

    def _note(self, note: Element, look: Run, *, is_endnote: bool) -> None:
        body = note.find("{*}note-body")
        if body is not None and look.is_seen and not self._deleting:
            blocks = Story(self._file, self._styles).blocks(body)
            self._runs.append(self._file.document.add_note(blocks, is_endnote=is_endnote).mark)

    def _table(self, table: Element) -> Table:
        return Table(self._rows(table), table.find("{*}table-header-rows") is not None)

    def _rows(self, parent: Element) -> list[list[Cell]]:
        rows: list[list[Cell]] = []
        for row in parent:
            own = attributes(row)
            if tag(row) != "table-row":
                rows += self._rows(row)
            elif own.get("visibility", "visible") != "visible":
                rows.append([Cell([Paragraph([Run("row", hidden=True)])])])
            else:
                times = max(1, integer(own.get("number-rows-repeated"), 1))
                before = self._file.spent
                cells = [made for cell in row.iterchildren("{*}table-cell") for made in self._cells(cell)]
                self._file.spend((times - 1) * (self._file.spent - before + 1))
                rows += [cells] * times
        return rows

    def _cells(self, cell: Element) -> list[Cell]:
        own = attributes(cell)
        columns, rows = (integer(own.get(f"number-{way}-spanned"), 1) for way in ("columns", "rows"))
        times = min(integer(own.get("number-columns-repeated"), 1), _MOST_COLUMNS)
        before, behind = self._file.spent, self._ground
        for box in (*islice(cell.iterancestors("{*}table"), 1), *islice(cell.iterancestors(), 1), cell):
            style = self._styles.of(tag(box), attributes(box).get("style-name", ""))
            self._ground = filled(style.get("fill"), self._ground)
        made = Cell(self.blocks(cell), columns, rows)
        self._ground = behind
        self._file.spend(max(0, times - 1) * (self._file.spent - before) + max(1, times))
        return [made] * times

    def _drawing(self, shape: Element) -> tuple[list[Run], list[Block]]:
        """What stands in the line, and what follows the paragraph."""
        story = Story(self._file, self._styles)
        description = shape.findtext("{*}desc") or shape.findtext("{*}title") or ""
        if tag(shape) == "control":
            return [Run(f" {control_text(self._file.controls.get(attributes(shape).get('control')))} ")], []
        if tag(shape) != "frame":
            return [], story.blocks(shape)
        # A frame's later children are stand-ins for its first.
        for content in shape.iterchildren(f"{_DRAWING}*", "{*}table"):
            match tag(content):
                case "text-box":
                    return [], story.blocks(content)
                case "table":
                    return [], [story._table(content)]
                case "image":
                    return [seen.picture(description)], []
                case "object":
                    path = posixpath.join(attributes(content).get("href", "?"), "content.xml")
                    root = content[0] if len(content) else self._file.part(path)
                    if root is not None and (shown := story._object(root, description)):
                        return shown
            return [seen.stand_in("object", description, seen.OBJECT)], []
        return [], []

    def _object(self, root: Element, description: str) -> tuple[list[Run], list[Block]] | None:
        if tag(root) == "math":
            return [seen.equation(equations.from_mathml(root))], []
        if (chart := root.find("{*}body/{*}chart/{*}chart")) is None:
            return None
        titles = ("".join(map(str, title.itertext())) for title in chart.iter("{*}title", "{*}subtitle"))
        data = chart.find("{*}table")
        cause = seen.CHART if data is None else ""
        label = seen.stand_in("chart", "; ".join(titles) or description, cause)
        for value in chart.iterfind("{*}table//{*}p"):
            value.text = "" if value.text == "NaN" else value.text  # A gap in a series.
        return [label], [] if data is None else [self._table(data)]
