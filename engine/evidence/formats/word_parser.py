"""The one parser of DOCX, for sources and for edited reports. Tracked changes are accepted."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from lxml.etree import _Element as Element

from engine.evidence.formats import equations, fields, seen
from engine.evidence.formats.flow import PAGE_NUMBER, Block, Cell, Document, Paragraph, Table
from engine.evidence.formats.markup import integer, limited_depth, tag
from engine.evidence.formats.office import office_file
from engine.evidence.formats.package import Package, Part, R
from engine.evidence.formats.seen import Run
from engine.evidence.formats.word_drawings import read_drawing
from engine.evidence.formats.word_styles import Number, Numbering, Settings, Styles, heading_level
from engine.evidence.formats.word_xml import W, find, is_on, value
from engine.evidence.unreadable import Cause, UnreadableError

_CHARACTERS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_RUN_CONTENT = (
    *("t", "instrText", "sym", "fldChar", "rubyBase", "drawing", "pict", "object"),
    *("footnoteReference", "endnoteReference", "commentReference", *_CHARACTERS),
)
_CONTENTS_STYLES = ("toc ", "table of figures", "contents ")
_DELETED = Run("deleted", struck=True, hidden=True)


@dataclass(slots=True)
class WordParagraph(Paragraph):
    style: str = ""
    """Its name, in lower case."""
    number: Number | None = None
    remarks: list[list[Block]] = field(default_factory=list)
    """The comments and notes that are attached to it."""


@dataclass
class _Field:
    form: Element | None
    instruction: list[str] = field(default_factory=list)
    has_result: bool = False
    is_page_number: bool = False


def parse(data: bytes, name: str) -> Document:
    with office_file(data, name, ".docx"), limited_depth(name):
        main = Part(Package(data, name), "").related("officeDocument")
        if main is None or main.root is None or find(main.root, "w:body") is None:
            raise UnreadableError(name, Cause.DAMAGED, ".docx")
        return _File(main, main.root).read()


def _within(parent: Element, tags: tuple[str, ...]) -> Iterator[Element]:
    """The nearest descendants with these tags, through content controls, links and insertions."""
    for child in parent:
        name = tag(child)
        if name in tags:
            yield child
        elif name == "AlternateContent":
            # The newer form is the fuller one for drawings. For an emoji, only the older holds the text.
            is_drawing = child.find("{*}Choice/{*}drawing") is not None
            for form in child[:1] if is_drawing else child[-1:]:
                yield from _within(form, tags)
        elif name not in ("del", "moveFrom", "rt") and not name.endswith("Pr"):
            yield from _within(child, tags)


class _File:
    def __init__(self, main: Part, root: Element) -> None:
        self._main, self._root = main, root
        self.styles = Styles(main.related_root("styles"))
        self.numbering = Numbering(main.related_root("numbering"))
        self.document = Document()
        self._remarks: dict[tuple[str, str | None], tuple[Part, Element]] = {}
        for kind in ("footnote", "endnote", "comment"):
            if (part := main.related(f"{kind}s")) and part.root is not None:
                self._remarks |= {(kind, note.get(f"{W}id")): (part, note) for note in part.root}

    def read(self) -> Document:
        margins = list(self._margins())
        is_blank = not any(map(_has_backdrop, [self._root, *(root for _, _, root in margins)]))
        self.document.body = _Story(self, self._main, seen.WHITE if is_blank else "").blocks(self._root)
        self.document.margins = [(kind, _Story(self, part).blocks(root)) for kind, part, root in margins]
        return self.document

    def remark(self, kind: str, key: str | None) -> list[Block]:
        found = self._remarks.pop((kind, key), None)
        return _Story(self, found[0]).blocks(found[1]) if found else []

    def _margins(self) -> Iterator[tuple[str, Part, Element]]:
        has_even = is_on(value(self._main.related_root("settings"), "w:evenAndOddHeaders"))
        current: dict[tuple[str, str], str | None] = {}  # A section keeps what it does not replace.
        used: dict[str | None, str] = {}
        for section in self._root.iter(f"{W}sectPr"):
            shown = {"default": True, "first": is_on(value(section, "w:titlePg")), "even": has_even}
            for link in section.iterchildren(f"{W}headerReference", f"{W}footerReference"):
                if (pages := link.get(f"{W}type", "default")) in shown:
                    current[tag(link).removesuffix("Reference"), pages] = link.get(f"{R}id")
            used |= {key: kind for (kind, pages), key in current.items() if shown[pages]}
        for key, kind in used.items():
            if (part := self._main.linked(key)) and part.root is not None:
                yield kind, part, part.root


def _has_backdrop(root: Element) -> bool:
    """Whether white text may stand on something, and so be seen."""
    return next(root.iter(f"{W}background", "{*}anchor", f"{W}pict"), None) is not None


class _Story:
    """A flow of text: the body, a note or a text box. Its fields may span paragraphs."""

    def __init__(self, file: _File, part: Part, ground: str = "") -> None:
        self._file, self._part, self._ground = file, part, ground
        self._fields: list[_Field] = []
        self._unresolved = 0
        self._paragraph = WordParagraph([])
        self._settings: Settings = {}
        self._floating: list[Block] = []

    def blocks(self, parent: Element) -> list[Block]:
        blocks: list[Block] = []
        unfinished: WordParagraph | None = None
        for element in _within(parent, ("p", "tbl", "altChunk")):
            if tag(element) != "p":
                blocks += filter(None, [unfinished, self._table(element)])
                unfinished = None
                continue
            start = len(unfinished.runs) if unfinished else 0
            paragraph = self._read_paragraph(element, unfinished or WordParagraph([]))
            unfinished = paragraph if self._runs_on(element, start) else None
            if not unfinished:
                paragraph.number = self._file.numbering.next_number(self._settings)
                paragraph.marker = paragraph.number.text if paragraph.number else ""
                blocks += [] if paragraph.style.startswith(_CONTENTS_STYLES) else [paragraph]
            blocks += self._floating
            self._floating = []
        if unfinished is None and self._unresolved and tag(parent) == "document":
            raise ValueError("A field's instruction never ends, so the text after it cannot be told from it.")
        return [*blocks, unfinished] if unfinished else blocks

    def _runs_on(self, element: Element, start: int) -> bool:
        """A paragraph whose mark is deleted joins the next. One that is wholly hidden takes no number."""
        mark = find(element, "w:pPr/w:rPr")
        if find(mark, "w:del") is not None or find(mark, "w:moveFrom") is not None:
            return True
        is_hidden = is_on(value(mark, "w:vanish")) or is_on(
            self._file.styles.inherited(self._settings["pStyle"], "rPr").get("vanish")
        )
        return is_hidden and all(run.hidden for run in self._paragraph.runs[start:])

    def _table(self, table: Element) -> Block:
        if tag(table) == "altChunk":
            return Paragraph([seen.stand_in("object", "", seen.OBJECT)])
        behind = self._ground
        rows: list[list[Cell]] = []
        for row in _within(table, ("tr",)):
            skipped = integer(value(row, "w:trPr/w:gridBefore"))
            cells = [Cell([], skipped)] if skipped > 0 else []
            if find(row, "w:trPr/w:del") is not None:
                cells = [Cell([Paragraph([_DELETED])])]
            elif is_on(value(row, "w:trPr/w:hidden")):
                cells = [Cell([Paragraph([Run("row", hidden=True)])])]
            else:
                for cell in _within(row, ("tc",)):
                    self._ground = self._file.styles.ground(table, row, cell, behind)
                    self._add_cell(cell, cells)
            rows.append(cells)
        self._ground = behind
        return Table(rows, is_on(value(find(table, "w:tr"), "w:trPr/w:tblHeader")))

    def _add_cell(self, cell: Element, cells: list[Cell]) -> None:
        settings = find(cell, "w:tcPr")
        columns = integer(value(settings, "w:gridSpan"), 1)
        if cells and value(settings, "w:hMerge") not in (None, "restart"):
            cells[-1].columns += columns
        else:
            continues = value(settings, "w:vMerge") not in (None, "restart")
            cells.append(Cell(self.blocks(cell), columns, continues=continues))

    def _read_paragraph(self, element: Element, paragraph: WordParagraph) -> WordParagraph:
        self._paragraph, self._settings = paragraph, self._file.styles.of(element)
        paragraph.origin, paragraph.style = element, self._settings["name"]
        paragraph.level = heading_level(self._settings)
        self._inline(element)
        return paragraph

    def _inline(self, parent: Element, link: str = "") -> None:
        for child in _within(parent, ("r", "del", "hyperlink", "fldSimple", "oMath", "oMathPara")):
            match tag(child):
                case "r":
                    look = self._file.styles.look(child.find(f"{W}rPr"), self._settings, self._ground)
                    self._run(child, look._replace(link=link) if link else look)
                case "del":
                    self._add(_DELETED)
                case "hyperlink":
                    self._inline(child, self._part.address(child.get(f"{R}id")))
                case "fldSimple":
                    self._begin_field(None).instruction.append(child.get(f"{W}instr", ""))
                    if len(child):
                        self._begin_result()
                    self._inline(child, link)
                    self._end_field(Run(""))
                case _:
                    self._add(seen.equation(equations.from_office(child)))

    def _run(self, run: Element, look: Run) -> None:
        for child in _within(run, _RUN_CONTENT):
            match name := tag(child):
                case "t" | "instrText" if self._fields and not self._fields[-1].has_result:
                    self._fields[-1].instruction.append(child.text or "")
                case "t":
                    self._add(Run(child.text or "", *look[1:]))
                case "sym":
                    character = chr(int(child.get(f"{W}char", "FFFD"), 16))
                    self._add(look._replace(text=character, font=child.get(f"{W}font", "")))
                case "fldChar":
                    self._field_mark(child, look)
                case "rubyBase":
                    self._inline(child, look.link)
                case "drawing" | "pict" | "object":
                    runs, blocks = read_drawing(child, self._part, _Story(self._file, self._part).blocks)
                    for stand_in in runs:
                        self._add(stand_in._replace(hidden=True) if look.hidden else stand_in)
                    self._floating += [Paragraph([look._replace(text="box")])] if look.hidden else blocks
                case "footnoteReference" | "endnoteReference" | "commentReference":
                    self._remark(name.removesuffix("Reference"), child.get(f"{W}id"), look)
                case _:
                    self._add(look._replace(text=_CHARACTERS.get(name, "")))

    def _remark(self, kind: str, key: str | None, look: Run) -> None:
        blocks = self._file.remark(kind, key)
        self._paragraph.remarks.append(blocks)
        if kind == "comment":
            self._add(Run("", unread=seen.COMMENT))
        elif not look.hidden:
            note = self._file.document.add_note(blocks if look.is_seen else [], is_endnote=kind == "endnote")
            self._add(note.mark._replace(struck=look.struck))

    def _add(self, run: Run) -> None:
        if not self._unresolved:
            is_page_number = self._fields and self._fields[-1].is_page_number
            self._paragraph.runs.append(run._replace(style=PAGE_NUMBER) if is_page_number else run)

    def _field_mark(self, mark: Element, look: Run) -> None:
        match mark.get(f"{W}fldCharType"):
            case "begin":
                self._begin_field(find(mark, "w:ffData"))
            case "separate":
                self._begin_result()
            case "end":
                self._end_field(look)

    def _begin_field(self, form: Element | None) -> _Field:
        self._fields.append(_Field(form))
        self._unresolved += 1
        return self._fields[-1]

    def _begin_result(self) -> None:
        if self._fields and not (current := self._fields[-1]).has_result:
            current.has_result = True
            current.is_page_number = fields.is_page_number("".join(current.instruction))
            self._unresolved -= 1

    def _end_field(self, look: Run) -> None:
        if not self._fields:
            return
        ended = self._fields.pop()
        self._unresolved -= not ended.has_result
        if (box := find(ended.form, "w:checkBox")) is not None:
            shown = Run(seen.check_box(is_on(value(box, "w:checked") or value(box, "w:default"))))
        elif (choices := find(ended.form, "w:ddList")) is not None:
            chosen = integer(value(choices, "w:result") or value(choices, "w:default"))
            entries = choices.findall(f"{W}listEntry")[chosen : chosen + 1]
            shown = Run("".join(entry.get(f"{W}val", "") for entry in entries))
        else:
            shown = Run("") if ended.has_result else fields.without_result("".join(ended.instruction))
        self._add(shown._replace(struck=look.struck, hidden=look.hidden))
