"""The shapes on a slide or a sheet: text, tables, groups, charts, diagrams and pictures."""

from collections.abc import Callable, Collection, Iterator, Sequence

from lxml.etree import _Element as Element

from engine.evidence.formats import charts, equations, seen
from engine.evidence.formats.flow import Block, Cell, Paragraph, Table, table_of
from engine.evidence.formats.markup import integer, tag
from engine.evidence.formats.numerals import bullet, numeral
from engine.evidence.formats.package import Part, R
from engine.evidence.formats.seen import Run
from engine.evidence.formats.shape_order import Frame, arranged
from engine.evidence.formats.symbols import to_unicode

_SHAPES = {"sp", "cxnSp", "pic", "graphicFrame", "grpSp", "contentPart"}
_SMALLEST_SIZE = 150  # In hundredths of a point.
_FIRST_NUMERALS = {
    "alphaLc": "a",
    "alphaUc": "A",
    "romanLc": "i",
    "romanUc": "I",
    "circleN": "①",
    "ea1ChsP": "一",
}

Inheritance = Callable[[Element], Sequence[Element]]
"""Gives the shapes and list styles from which a placeholder takes what it does not say itself."""


def placeholder(shape: Element) -> Element | None:
    return shape.find("*/{*}nvPr/{*}ph")


def colour(holder: Element | None) -> str:
    """Its value or its name in the theme. Empty if it is shaded or tinted."""
    if holder is None or not len(holder) or len(found := holder[0]):
        return ""
    value = found.get("lastClr") or found.get("val", "")
    return value if tag(found) == "schemeClr" else value.upper()


def shapes_in(parent: Element) -> Iterator[Element]:
    for child in parent:
        if tag(child) in _SHAPES:
            yield child
        elif tag(child) == "AlternateContent":
            yield from (shape for choice in child[:1] for shape in shapes_in(choice))
        elif tag(child).endswith("Anchor"):  # It ties a shape to a sheet's cells.
            yield from shapes_in(child)


class Shapes:
    def __init__(
        self, part: Part, inherited: Inheritance = lambda _: (), unseen_inks: Collection[str] = ()
    ) -> None:
        """`unseen_inks` are the colours, by value or name, of all that is behind the shapes."""
        self._unseen_inks = unseen_inks
        self._part = part
        self._inherited = inherited

    def blocks(self, parent: Element) -> list[Block]:
        return self.in_reading_order(list(shapes_in(parent)))

    def in_reading_order(self, shapes: Sequence[Element]) -> list[Block]:
        read = [(shape, self.shape(shape)) for shape in shapes]
        placed = [(self.frame(shape) or (0, 0, 0, 0), blocks) for shape, blocks in read if blocks]
        return list(arranged(placed))

    def frame(self, shape: Element) -> Frame | None:
        for holder in (shape, *self._inherited(shape)):
            for frame in (*holder.iterfind("{*}xfrm"), *holder.iterfind("*/{*}xfrm")):
                if (corner := frame.find("{*}off")) is not None and (
                    size := frame.find("{*}ext")
                ) is not None:
                    x, y = integer(corner.get("x")), integer(corner.get("y"))
                    return x, y, x + integer(size.get("cx")), y + integer(size.get("cy"))
        return None

    def shape(self, shape: Element) -> list[Block]:
        label = shape.find("*/{*}cNvPr")
        label = shape if label is None else label
        description = label.get("descr") or label.get("title") or ""
        if label.get("hidden") in ("1", "true"):
            return [Paragraph([Run(tag(shape), hidden=True)])]
        if tag(shape) == "grpSp":
            return self.blocks(shape)
        if tag(shape) == "graphicFrame":
            return self._graphic(shape, description)
        blocks = self._text(shape.find("{*}txBody"), self._inherited(shape))
        is_picture = tag(shape) in ("pic", "contentPart") or shape.find("{*}spPr/{*}blipFill") is not None
        if is_picture and not any(flag.get("val") == "1" for flag in label.iter("{*}decorative")):
            blocks.append(Paragraph([seen.picture(description)]))
        return blocks

    def _graphic(self, frame: Element, description: str) -> list[Block]:
        for content in frame.iterfind("{*}graphic/{*}graphicData/*"):
            if tag(content) == "tbl":
                return [self._table(content)]
            if tag(content) == "chart":
                chart = part.root if (part := self._part.linked(content.get(f"{R}id"))) else None
                rows, title = ([], "") if chart is None else (charts.rows(chart), charts.title(chart))
                label = Paragraph([seen.stand_in("chart", title or description, "" if rows else seen.CHART)])
                return [label, table_of(rows)] if rows else [label]
            if tag(content) == "relIds":  # SmartArt: its words can be had, but not how they are joined.
                data = part.root if (part := self._part.linked(content.get(f"{R}dm"))) else None
                bodies = [] if data is None else data.findall("{*}ptLst/{*}pt/{*}t")
                return [
                    Paragraph([seen.picture(description)]),
                    *(p for body in bodies for p in self._text(body)),
                ]
        return [Paragraph([seen.stand_in("object", description, seen.OBJECT)])]

    def _table(self, table: Element) -> Table:
        rows = [
            [
                Cell(
                    self._text(cell.find("{*}txBody")),
                    integer(cell.get("gridSpan"), 1),
                    integer(cell.get("rowSpan"), 1),
                )
                for cell in row.iterchildren("{*}tc")
                if not {cell.get("hMerge"), cell.get("vMerge")} & {"1", "true"}
            ]
            for row in table.iterchildren("{*}tr")
        ]
        return Table(rows)

    def _text(self, body: Element | None, inherited: Sequence[Element] = ()) -> list[Block]:
        if body is None:
            return []
        lists = [body.find("{*}lstStyle")]
        lists += [each.find("{*}txBody/{*}lstStyle") if tag(each) == "sp" else each for each in inherited]
        blocks: list[Block] = []
        counts: dict[int, int] = {}
        for paragraph in body.iterchildren("{*}p"):
            runs = [run for element in paragraph for run in _runs(element, self._unseen_inks)]
            if not any(run.text.strip() for run in runs):
                continue
            own = paragraph.find("{*}pPr")
            level = 0 if own is None else min(abs(integer(own.get("lvl"))), 8)
            styles = [own, *(each.find(f"{{*}}lvl{level + 1}pPr") for each in lists if each is not None)]
            blocks.append(
                Paragraph(runs, _marker([each for each in styles if each is not None], level, counts))
            )
        return blocks


def _marker(styles: Sequence[Element], level: int, counts: dict[int, int]) -> str:
    signs = (
        sign
        for style in styles
        for sign in style.iterchildren("{*}buNone", "{*}buChar", "{*}buBlip", "{*}buAutoNum")
    )
    sign = next(signs, None)
    is_numbered = sign is not None and tag(sign) == "buAutoNum"
    for ended in [at for at in counts if at >= level + is_numbered]:
        del counts[ended]
    if sign is None or tag(sign) == "buNone":
        return ""
    if not is_numbered:
        font = next(
            (font.get("typeface", "") for style in styles for font in style.iterchildren("{*}buFont")), ""
        )
        return bullet(to_unicode(sign.get("char", ""), font))
    counts[level] = counts.get(level, -1) + 1
    kind = sign.get("type", "")
    number = numeral(integer(sign.get("startAt"), 1) + counts[level], _FIRST_NUMERALS.get(kind[:7], "1"))
    return (
        f"({number})"
        if kind.endswith("ParenBoth")
        else f"{number})"
        if kind.endswith("ParenR")
        else f"{number}."
    )


def _runs(element: Element, unseen_inks: Collection[str]) -> list[Run]:
    match tag(element):
        case "br":
            return [Run("\n")]
        case "m":
            return [seen.equation(equations.from_office(element))]
        case "AlternateContent":
            return [run for choice in element[:1] for child in choice for run in _runs(child, unseen_inks)]
        case "r" | "fld" if element.get("type") != "slidenum":
            look = element.find("{*}rPr")
            look = element if look is None else look
            rise = look.get("baseline", "0")
            shift = float(rise.rstrip("%")) / (1 if rise.endswith("%") else 1000)
            text = element.findtext("{*}t") or ""
            fonts = {tag(font): font.get("typeface", "") for font in look}
            has_no_ink = "noFill" in fonts or colour(look.find("{*}solidFill")) in unseen_inks
            run = Run(
                text,
                raised=shift >= 15,
                lowered=shift <= -8,
                struck=look.get("strike", "noStrike") != "noStrike",
                hidden=(has_no_ink and not {"ln", "highlight"} & fonts.keys())
                or 0 < integer(look.get("sz")) < _SMALLEST_SIZE,
                font=fonts.get("latin", ""),
            )
            if text.isprintable():
                return [run]
            # The font for symbols draws only the characters of the private area.
            symbols = fonts.get("sym") or run.font or "?"
            return [
                run._replace(text=c, font=symbols if "\uf000" <= c <= "\uf0ff" else run.font) for c in text
            ]
    return []
