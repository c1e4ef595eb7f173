"""PPTX: each slide under its title, with its notes."""

from collections.abc import Callable, Sequence

from lxml.etree import _Element as Element

from engine.evidence.formats import seen
from engine.evidence.formats.extract import Extract
from engine.evidence.formats.flow import Block, Paragraph, Writer, paragraphs
from engine.evidence.formats.markup import integer, limited_depth, tag
from engine.evidence.formats.office import office_file
from engine.evidence.formats.package import Package, Part, R
from engine.evidence.formats.seen import Run
from engine.evidence.formats.shape_order import Frame
from engine.evidence.formats.shapes import Shapes, colour, placeholder, shapes_in
from engine.language import translatable
from engine.records.evidence import Source

HIDDEN_SLIDE = translatable("a hidden slide was left out")
OFF_SLIDE = translatable("what lies outside the slide was left out")

_TITLES = ("title", "ctrTitle")
_FEET = ("ftr", "dt")
_TREE = "{*}cSld/{*}spTree"
_PAINTS = ("graphicFrame", "style", "blipFill", "gradFill", "pattFill", "grpFill", "spPr/{*}solidFill")


def read(data: bytes, name: str) -> Source:
    extract = Extract(name, "pptx")
    with office_file(data, name, ".pptx"), limited_depth(name):
        main = Part(Package(data, name), "").related("officeDocument")
        if main is None or main.root is None or tag(main.root) != "presentation":
            raise ValueError("The package holds no presentation.")
        deck = _Deck(extract, name, main.root)
        for number, entry in enumerate(main.root.iterfind("{*}sldIdLst/*"), 1):
            slide = main.linked(entry.get(f"{R}id"))
            if slide is None or slide.root is None:
                raise ValueError("A slide is missing.")
            if slide.root.get("show") in ("0", "false"):
                extract.omit(HIDDEN_SLIDE, f"slide {number}")
            else:
                deck.add(slide, number)
    return extract.source()


def _role(shape: Element) -> str:
    """The kind of placeholder that a shape is, if it is one."""
    return "" if (found := placeholder(shape)) is None else found.get("type", "body")


def _shapes(part: Part | None) -> list[Element]:
    tree = None if part is None or part.root is None else part.root.find(_TREE)
    return [] if tree is None else list(shapes_in(tree))


class _Layout:
    """What a slide's layout and master lend it: places and bullets, and text that stands on every slide."""

    def __init__(self, layout: Part | None, is_outside: Callable[[Frame | None], bool]) -> None:
        master = layout.related("slideMaster") if layout else None
        own, common = _shapes(layout), _shapes(master)
        self._by_index = {
            ph.get("idx", "0"): shape for shape in own if (ph := placeholder(shape)) is not None
        }
        self._by_role = {_role(shape): shape for shape in common}
        self._body_style = [] if not master or master.root is None else master.root.findall("*/{*}bodyStyle")
        self._roots = [part.root for part in (layout, master) if part and part.root is not None]
        self._is_blank = all(map(_is_blank, self._roots))
        self._theme = _theme_colours(master) if master and self._is_blank else {}
        fixed: list[Block] = []
        for part, shapes in ((layout, own), (master if layout and _shows_master(layout) else None, common)):
            if reader := part and Shapes(part):
                shown = [
                    shape for shape in shapes if not _role(shape) and not is_outside(reader.frame(shape))
                ]
                fixed += reader.in_reading_order(shown)
        # Its pictures are logos and backdrops.
        self.fixed = [
            each for each in paragraphs(fixed) if all(run.is_seen and not run.unread for run in each.runs)
        ]

    def unseen_inks(self, slide: Element | None) -> set[str]:
        """The background's colour under each of its names, if it is plain and only text stands on it."""
        if slide is None or not self._is_blank or not _is_blank(slide):
            return set()
        grounds = (ground for root in (slide, *self._roots) for ground in root.iterfind("{*}cSld/{*}bg/*"))
        if (ground := next(grounds, None)) is None:
            return set()
        # The first of a theme's backgrounds is the plain one.
        name = colour(ground if ground.get("idx") == "1001" else ground.find("{*}solidFill"))
        value = self._theme.get(name, name)
        return {name, value, *(key for key in self._theme if value and self._theme[key] == value)} - {""}

    def inherited(self, shape: Element) -> Sequence[Element]:
        if (found := placeholder(shape)) is None:
            return ()
        role = {"ctrTitle": "title", "subTitle": "body", "obj": "body"}.get(_role(shape), _role(shape))
        holders = (self._by_index.get(found.get("idx", "0")), self._by_role.get(role))
        return [holder for holder in holders if holder is not None] + self._body_style * (role == "body")


def _is_blank(root: Element) -> bool:
    paints = (f"{_TREE}//{{*}}{path}" for path in _PAINTS)
    return all(root.find(path) is None for path in (*paints, "*/{*}overrideClrMapping"))


def _theme_colours(master: Part) -> dict[str, str]:
    theme = master.related_root("theme")
    names = None if master.root is None else master.root.find("{*}clrMap")
    if theme is None or names is None:
        return {}
    values = {tag(each): colour(each) for each in theme.iterfind("*/{*}clrScheme/*")}
    return {str(name): values.get(str(key), "") for name, key in names.items()}


def _shows_master(part: Part) -> bool:
    return part.root is not None and part.root.get("showMasterSp") not in ("0", "false")


class _Deck:
    def __init__(self, extract: Extract, name: str, root: Element) -> None:
        self._extract = extract
        self._writer = Writer(extract, name, typed_headings=False)
        size = root.find("{*}sldSz")
        self._size = None if size is None else (integer(size.get("cx")), integer(size.get("cy")))
        self._layouts: dict[str, _Layout] = {}
        self._last_feet: set[str] = set()

    def add(self, slide: Part, number: int) -> None:
        place = f"slide {number}"
        if (path := slide.target("slideLayout")) not in self._layouts:
            self._layouts[path] = _Layout(slide.related("slideLayout"), self._is_outside)
        layout = self._layouts[path]
        reader = Shapes(slide, layout.inherited, layout.unseen_inks(slide.root))
        title: list[Run] = []
        body: list[Element] = []
        feet = list(layout.fixed) if _shows_master(slide) else []
        for shape in _shapes(slide):
            if _role(shape) in _TITLES:  # It names the slide even where it was moved out of sight.
                title += [run for each in paragraphs(reader.shape(shape)) for run in (*each.runs, Run(" "))]
            elif self._is_outside(reader.frame(shape)):
                if reader.shape(shape):
                    self._extract.omit(OFF_SLIDE, place)
            elif _role(shape) in _FEET:
                feet += paragraphs(reader.shape(shape))
            elif _role(shape) != "sldNum":
                body.append(shape)
        self._extract.heading(seen.written(title).strip() or f"Slide {number}", 1, place)
        seen.report(title, self._extract, place)
        self._writer.blocks([*reader.in_reading_order(body), *self._new(feet)], place)
        if slide.root is not None and slide.root.find("{*}cSld/{*}bg//{*}blip") is not None:
            self._extract.omit(seen.PICTURE, place)
        if slide.target("comments"):
            self._extract.omit(seen.COMMENT, place)
        self._writer.blocks(_notes(slide), f"{place}, notes")

    def _is_outside(self, frame: Frame | None) -> bool:
        if frame is None or self._size is None:
            return False
        left, top, right, bottom = frame
        return right < 0 or bottom < 0 or left > self._size[0] or top > self._size[1]

    def _new(self, feet: Sequence[Paragraph]) -> list[Paragraph]:
        """A line that stands on slide after slide is given where it first appears."""
        by_text = {seen.written(foot.runs): foot for foot in feet}
        before, self._last_feet = self._last_feet, set(by_text)
        return [foot for text, foot in by_text.items() if text not in before]


def _notes(slide: Part) -> list[Block]:
    """Each line is marked, since the audience does not see it and a quote travels alone."""
    if (page := slide.related("notesSlide")) is None:
        return []
    blocks = Shapes(page).in_reading_order([shape for shape in _shapes(page) if _role(shape) in ("body", "")])
    for paragraph in paragraphs(blocks):
        paragraph.prefix = "[notes] "
    return blocks
