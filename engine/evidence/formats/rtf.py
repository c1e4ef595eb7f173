"""RTF, with its tracked changes accepted."""

import re
from dataclasses import dataclass, replace
from itertools import groupby

from engine.evidence.formats import equations, fields, seen
from engine.evidence.formats.extract import Extract
from engine.evidence.formats.flow import PAGE_NUMBER, Block, Document, Paragraph, Writer
from engine.evidence.formats.markup import limited_depth
from engine.evidence.formats.numerals import bullet
from engine.evidence.formats.rtf_syntax import Group, Head, Word, joined_surrogates, office_math, parse, plain
from engine.evidence.formats.rtf_tables import Tables
from engine.evidence.formats.seen import Run
from engine.evidence.formats.symbols import UNKNOWN
from engine.language import translatable
from engine.records.evidence import Source

_ENDS_EARLY = translatable("the file ends early, so text may be missing")
_NO_MARKER = translatable("a list's numbers or bullets are not stored as text and were not read")
_UNDECODED = translatable("some characters are not in the file's encoding and were not read")
_CHARACTERS = {"line": "\n", "tab": "\t", "nbsp": " ", "hyphen": "-", "emdash": "—", "endash": "–"}
_CHARACTERS |= {"lquote": "‘", "rquote": "’", "ldblquote": "“", "rdblquote": "”", "bullet": "•"}
_CHARACTERS |= dict.fromkeys(("emspace", "enspace", "qmspace", "column"), " ")
_UNSEEN = {"fonttbl", "colortbl", "stylesheet", "info", "listtable", "listoverridetable", "revtbl", "filetbl"}
_UNSEEN |= {"nonshppict", "nonesttables", "xe", "tc", "txe", "pn", "ftnsep", "ftnsepc", "aftnsep", "aftnsepc"}
_MARGINS = {f"{kind}{side}" for kind in ("header", "footer") for side in ("", "l", "r", "f")}
_LAYOUT = {"trowd", "cellx", "trhdr", "clmrg", "clvmrg"}
_SWITCHES = {"strike": "struck", "striked": "struck", "v": "hidden", "b": "bold", "deleted": "deleted"}
_SWITCHES |= {"mvfrom": "deleted"}
_NUMBERS = {"f": "font", "cf": "ink", "fs": "size", "uc": "fallback", "s": "style", "itap": "depth"}
_NUMBERS |= {"outlinelevel": "outline", "cbpat": "shading", "highlight": "ground", "chcbpat": "ground"}
_NUMBERS |= {"cb": "ground", "ls": "listing"}
_PLAIN_SHIFT, _SMALLEST_SIZE = 4, 3  # In half points.
_BODY_LEVEL = 9
_BACKDROP = re.compile(rb"\\(?:shp\b|background)")
_SHADED_CELL = re.compile(rb"\\(?:cl|tr|tscell)(?:cbpat|shdng)")


def read(data: bytes, name: str) -> Source:
    with limited_depth(name):
        Writer(extract := Extract(name, "rtf"), name).document(_document(data, name))
    return extract.source()


def read_into(extract: Extract, data: bytes, name: str, place: str | None = None) -> None:
    """The body alone, as of a mail."""
    with limited_depth(name):
        Writer(extract, name).blocks(_document(data, name).body, place)


def _document(data: bytes, name: str) -> Document:
    root, is_whole = parse(data, name)
    document = Document()
    head = Head(root)
    story = _Story(
        head, document, "" if _BACKDROP.search(data) else seen.WHITE, bool(_SHADED_CELL.search(data))
    )
    document.body = story.blocks(root)
    if not is_whole:
        document.body.append(Paragraph([Run("", unread=_ENDS_EARLY)]))
    return document


@dataclass(slots=True)
class _State:
    """What a group inherits, and what ends with it."""

    font: int | None = None
    shift: int = 0
    struck: bool = False
    deleted: bool = False
    hidden: bool = False
    bold: bool = False
    ink: int = -1
    ground: int = 0
    size: int = 24
    fallback: int = 1
    """How many bytes follow a Unicode character, for programs that cannot read it."""
    style: int = 0
    outline: int = _BODY_LEVEL
    depth: int = 0
    shading: int = 0
    listing: int = 0


class _Story:
    """A flow of text: the body, a note or a text box."""

    def __init__(self, head: Head, document: Document, ground: str = "", shades_cells: bool = True) -> None:
        self._head, self._document, self._ground = head, document, ground
        self._shades_cells = shades_cells
        self._tables = Tables()
        self._runs: list[Run] = []
        self._floating: list[Block] = []
        self._marker: str | None = None
        self._skip = 0
        self._nested_layout = False
        self._is_page_number = False
        self._has_first_page = False

    def blocks(self, group: Group, fallback: int = 1) -> list[Block]:
        state = _State(fallback=fallback)
        self._read(group, state)
        if self._runs or self._floating:
            self._end_paragraph(state, 0)
        return self._tables.finish()

    def _other(self, group: Group, state: _State) -> list[Block]:
        return _Story(self._head, self._document).blocks(group, state.fallback)

    def _read(self, group: Group, state: _State) -> None:
        # The two bytes of one character may be spelt in different ways.
        for is_text, items in groupby(group, lambda item: isinstance(item, bytes)):
            if is_text:
                data = b"".join(item for item in items if isinstance(item, bytes))
                data, self._skip = data[self._skip :], 0
                self._add(data.decode(self._font(state)[1], "replace"), state)
                continue
            for item in items:
                self._skip = 0
                if isinstance(item, Word):
                    self._word(item, state)
                elif isinstance(item, Group):
                    self._group(item, state)
                    self._skip = 0

    def _font(self, state: _State) -> tuple[str, str]:
        number = self._head.default_font if state.font is None else state.font
        return self._head.fonts.get(number, ("", self._head.encoding))

    def _add(self, text: str, state: _State) -> None:
        if not text:
            return
        colours, fill = self._head.colours, state.ground or state.shading
        ground = colours.get(fill, "") if fill else "" if state.depth and self._shades_cells else self._ground
        blends_in = seen.blends_in(colours.get(state.ink, ""), ground)
        if "\udc00" <= text <= "\udfff" and self._runs:
            text = joined_surrogates(self._runs.pop().text + text)
        run = Run(
            text,
            raised=state.shift >= _PLAIN_SHIFT,
            lowered=state.shift <= -_PLAIN_SHIFT,
            struck=state.struck or state.deleted,
            hidden=state.hidden or state.deleted or blends_in or 0 < state.size < _SMALLEST_SIZE,
            font=self._font(state)[0],
            unread=_UNDECODED if UNKNOWN in text else "",
            bold=state.bold,
            style=PAGE_NUMBER if self._is_page_number else "",
        )
        self._runs.append(run)

    def _show(self, run: Run, state: _State) -> None:
        self._runs.append(run._replace(struck=state.struck or state.deleted, hidden=state.hidden))

    def _word(self, word: Word, state: _State) -> None:
        name, number = word
        if name in _NUMBERS:
            setattr(state, _NUMBERS[name], max(0, number or 0))
        elif name in _SWITCHES:
            setattr(state, _SWITCHES[name], number != 0)
        elif name in _CHARACTERS:
            self._add(_CHARACTERS[name], replace(state, font=-1))
        elif name in _LAYOUT:
            self._tables.describe(name, number or 0, max(state.depth, 2) if self._nested_layout else 1)
        else:
            self._other_word(name, number, state)

    def _other_word(self, name: str, number: int | None, state: _State) -> None:
        match name:
            case "u":
                self._add(chr((number or 0) % 0x10000), state)
                self._skip = state.fallback
            case "super" | "sub" | "nosupersub":
                state.shift = {"super": _PLAIN_SHIFT, "sub": -_PLAIN_SHIFT}.get(name, 0)
            case "up" | "dn":
                state.shift = (6 if number is None else number) * (1 if name == "up" else -1)
            case "plain":
                state.font, state.shift, state.ink, state.ground, state.size = None, 0, -1, 0, 24
                state.struck = state.deleted = state.hidden = state.bold = False
            case "pard":
                state.style, state.outline, state.depth, state.shading = 0, _BODY_LEVEL, 0, 0
                state.listing = 0
            case "intbl":
                state.depth = max(state.depth, 1)
            case "par" if state.deleted:  # The paragraph joins the next, whose marker it takes.
                self._marker = None
            case "par" | "sect" | "page":
                self._end_paragraph(state, state.depth or self._tables.is_in_row())
            case "cell" | "nestcell":
                depth = 1 if name == "cell" else max(state.depth, 2)
                self._end_paragraph(state, depth)
                self._tables.end_cell(depth)
            case "row" | "nestrow":
                self._tables.end_row(1 if name == "row" else max(state.depth, 2))
            case "titlepg":
                self._has_first_page = True
            case "chpgn":
                self._show(fields.without_result("PAGE"), state)
            case "chdate" | "chdpl" | "chdpa" | "chtime":
                self._show(fields.without_result("TIME" if name == "chtime" else "DATE"), state)

    def _end_paragraph(self, state: _State, depth: int) -> None:
        level = self._head.levels.get(state.style) or (
            state.outline + 1 if state.outline < _BODY_LEVEL else None
        )
        if state.listing and self._marker is None and self._runs:
            self._runs.append(Run("", unread=_NO_MARKER))
        self._tables.add([Paragraph(self._runs, self._marker or "", level), *self._floating], depth)
        self._runs, self._floating, self._marker = [], [], None

    def _group(self, group: Group, state: _State) -> None:
        match name := group.name:
            case "listtext" | "pntext":
                parts = self._other(group, state)
                text = "".join(
                    seen.written(part.runs) for part in parts if isinstance(part, Paragraph)
                ).strip()
                self._marker = (
                    bullet(text) if len(text) == 1 and not text.isdigit() and text not in "aAiI" else text
                )
            case "field":
                self._field(group, state)
            case "footnote" if not (state.hidden or state.deleted or state.struck):
                note = self._document.add_note(
                    self._other(group, state), is_endnote="ftnalt" in group.words()
                )
                self._runs.append(note.mark)
            case "annotation":
                self._runs.append(Run("", unread=seen.COMMENT))
            case "pict" | "shppict" | "NeXTGraphic":
                self._show(seen.picture(self._description(group)), state)
            case "object":
                program = "".join(map(plain, group.groups("objclass")))
                self._show(seen.stand_in("object", program, seen.OBJECT), state)
            case "shp" | "shpgrp" | "do":
                self._shape(group, state)
            case "mmath" | "moMath" | "moMathPara":
                self._show(seen.equation(equations.from_office(office_math(group))), state)
            case "upr":
                for unicode in group.groups("ud"):
                    self._read(unicode, replace(state))
            case "nesttableprops":
                self._nested_layout = True
                self._read(group, replace(state))
                self._nested_layout = False
            case _ if name in _MARGINS:
                if self._has_first_page or not name.endswith("f"):
                    self._document.margins.append((name[:6], self._other(group, state)))
            case _ if not group.is_optional and name not in _UNSEEN and name != "footnote":
                self._read(group, replace(state))

    def _field(self, group: Group, state: _State) -> None:
        instruction = "".join(plain(part, self._head.encoding) for part in group.groups("fldinst"))
        form = next(group.nearest("formfield"), Group())
        words = form.words() | {key: value for part in form.groups() for key, value in part.words().items()}
        # A result of 25 stands for the default.
        chosen = words.get("ffdefres" if words.get("ffres", 25) == 25 else "ffres") or 0
        start = len(self._runs)
        if fields.kind(instruction) == "FORMCHECKBOX" and form:
            self._show(Run(seen.check_box(bool(chosen))), state)
        elif fields.kind(instruction) == "FORMDROPDOWN" and form:
            entries = [plain(entry, self._head.encoding) for entry in form.nearest("ffl")]
            self._show(Run("".join(entries[chosen : chosen + 1])), state)
        elif fields.kind(instruction) != "TOC":
            self._is_page_number = fields.is_page_number(instruction)
            runs = self._runs
            for result in group.groups("fldrslt") if fields.kind(instruction) != "SYMBOL" else ():
                self._read(result, replace(state))
            self._is_page_number = False
            if runs is self._runs and len(runs) == start:
                self._show(fields.without_result(instruction), state)

    def _shape(self, shape: Group, state: _State) -> None:
        for part in shape.nearest("shptxt", "dptxbxtext", "pict", "shprslt"):
            if part.name == "pict":
                self._show(seen.picture(self._description(shape)), state)
            elif part.name != "shprslt" and not (state.hidden or state.deleted):
                self._floating += self._other(part, state)

    def _description(self, picture: Group) -> str:
        for setting in picture.nearest("sp"):
            if "".join(map(plain, setting.groups("sn"))).strip() == "wzDescription":
                return "".join(plain(part, self._head.encoding) for part in setting.groups("sv"))
        return ""
