"""How a Word report looks: its page, its named styles and its list numbering."""

from docx.document import Document
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls, qn
from docx.oxml.xmlchemy import BaseOxmlElement
from docx.shared import Twips

from engine.render.outline import Tone

COLOURS: dict[Tone, str] = {"muted": "5F6B7A", "good": "1B6E3C", "warning": "9A5B00", "bad": "B3261E"}
SHADING = '<w:shd w:val="clear" w:color="auto" w:fill="F1F4F8"/>'
# Lengths are in twentieths of a point. The page is A4.
_PAGE_WIDTH, _PAGE_HEIGHT, _MARGIN = 11906, 16838, 1200
TEXT_WIDTH = _PAGE_WIDTH - 2 * _MARGIN
INDENT = 360
DEEPEST = 8

_W = nsdecls("w")
_INK = '<w:color w:val="1F3555"/>'
_MUTED = f'<w:color w:val="{COLOURS["muted"]}"/>'
_MONO = '<w:rFonts w:ascii="Courier New" w:hAnsi="Courier New" w:cs="Courier New"/>'
_RULE = 'w:val="single" w:sz="4" w:color="C9D1DB"'


def _space(before: int, after: int) -> str:
    return f'<w:spacing w:before="{before}" w:after="{after}"/>'


def _size(points: float) -> str:
    return f'<w:sz w:val="{round(points * 2)}"/>'


def _heading(level: int, before: int, points: float) -> tuple[str, str, str]:
    paragraph = f'<w:keepNext/>{_space(before, 100)}<w:outlineLvl w:val="{level - 1}"/>'
    return f"heading {level}", paragraph, f"<w:b/>{_INK}{_size(points)}"


# Id: name, paragraph properties, text properties. `readback.word` knows the blocks again by these names.
_PARAGRAPH_STYLES = {
    "BodyText": ("Body Text", _space(120, 60), ""),
    "KeyPoint": ("Key Point", SHADING + _space(180, 80), ""),
    "Title": ("Title", f"<w:keepNext/>{_space(0, 80)}", f"<w:b/>{_INK}{_size(20)}"),
    "Heading1": _heading(1, 340, 14),
    "Heading2": _heading(2, 280, 12),
    "Heading3": _heading(3, 200, 10.5),
    "ListBullet": ("List Bullet", _space(0, 40), ""),
    "ListNumber": ("List Number", _space(0, 40), ""),
    "Quote": (
        "Quote",
        f'<w:pBdr><w:left w:val="single" w:sz="18" w:space="8" w:color="C9D1DB"/></w:pBdr>{_space(60, 100)}'
        '<w:ind w:left="200"/>',
        "",
    ),
    "CodeLanguage": ("Code Language", f"<w:keepNext/>{_space(80, 0)}", _MUTED + _size(8)),
    "CodeBlock": ("Code Block", SHADING + _space(40, 140), _MONO + _size(9)),
    "TableText": ("Table Text", _space(0, 0), _size(9.5)),
    "TableHeading": ("Table Heading", f"<w:keepNext/>{_space(0, 0)}", f"<w:b/>{_size(9.5)}"),
    "Footer": ("footer", '<w:jc w:val="right"/>', _MUTED + _size(8)),
}


def dress(document: Document, run_id: str, *, chinese: bool) -> None:
    """Replace the default template's styles and page with the report's."""
    document.styles.element[:] = list(parse_xml(f"<w:styles {_W}>{_styles(chinese)}</w:styles>"))
    # The template dates from Word 2010: it would open in compatibility mode, and show a preview of itself.
    document.settings.element.xpath('.//w:compatSetting[@w:name="compatibilityMode"]')[0].set(
        qn("w:val"), "15"
    )
    for relations in (document.part.rels, document.part.package.rels):
        for key, relation in list(relations.items()):
            if relation.reltype.endswith(("/thumbnail", "/stylesWithEffects")):
                del relations[key]
    page = document.sections[0]
    page.page_width, page.page_height = Twips(_PAGE_WIDTH), Twips(_PAGE_HEIGHT)
    page.left_margin = page.right_margin = page.top_margin = page.bottom_margin = Twips(_MARGIN)
    footer = page.footer.paragraphs[0]
    footer.add_run(f"Moot {run_id} · ")
    footer._p.append(parse_xml(f'<w:fldSimple {_W} w:instr="PAGE"><w:r><w:t>1</w:t></w:r></w:fldSimple>'))


def _styles(chinese: bool) -> str:
    hint = (
        "eastAsia" if chinese else "default"
    )  # Whose font draws the quotation marks that both scripts share.
    defaults = (
        '<w:docDefaults><w:rPrDefault><w:rPr><w:rFonts w:ascii="Arial" w:hAnsi="Arial" w:cs="Arial" '
        f'w:eastAsia="Microsoft YaHei" w:hint="{hint}"/>{_size(10)}'
        '<w:lang w:val="en-US" w:eastAsia="zh-CN"/></w:rPr></w:rPrDefault><w:pPrDefault><w:pPr>'
        '<w:spacing w:line="264" w:lineRule="auto"/></w:pPr></w:pPrDefault></w:docDefaults>'
        '<w:style w:type="paragraph" w:default="1" w:styleId="Normal"><w:name w:val="Normal"/></w:style>'
    )
    paragraphs = "".join(
        f'<w:style w:type="paragraph" w:styleId="{style_id}"><w:name w:val="{name}"/>'
        '<w:basedOn w:val="Normal"/>'
        + ('<w:next w:val="BodyText"/>' if style_id.startswith(("Title", "Heading")) else "")
        + f"<w:qFormat/><w:pPr>{paragraph}</w:pPr><w:rPr>{text}</w:rPr></w:style>"
        for style_id, (name, paragraph, text) in _PARAGRAPH_STYLES.items()
    )
    margins = {"top": 60, "left": 100, "bottom": 60, "right": 100}
    return (
        f'{defaults}{paragraphs}<w:style w:type="character" w:styleId="InlineCode">'
        f'<w:name w:val="Inline Code"/><w:rPr>{_MONO}</w:rPr></w:style>'
        '<w:style w:type="table" w:styleId="ReportTable">'
        f'<w:name w:val="Report Table"/><w:tblPr><w:tblBorders><w:top {_RULE}/><w:bottom {_RULE}/>'
        f"<w:insideH {_RULE}/></w:tblBorders><w:tblCellMar>"
        + "".join(f'<w:{side} w:w="{width}" w:type="dxa"/>' for side, width in margins.items())
        + "</w:tblCellMar></w:tblPr></w:style>"
    )


class Lists:
    """Word's numbering definitions. A numbered list needs one of its own, or it would go on counting."""

    _BULLETS, _NUMBERS = 1, 2

    def __init__(self, document: Document) -> None:
        self._numbering = document.part.numbering_part.element
        self._numbering[:] = [self._definition(self._BULLETS), self._definition(self._NUMBERS)]
        self._count = 0
        self._bullets = self._add(self._BULLETS, "")
        self._counting: dict[int, tuple[int, int]] = {}  # By depth: the list's id and its next number.

    def id_for(self, depth: int, number: int | None) -> int:
        if number is None:
            return self._bullets
        list_id, expected = self._counting.get(depth, (0, -1))
        if number != expected:
            start = f'<w:lvlOverride w:ilvl="{depth}"><w:startOverride w:val="{number}"/></w:lvlOverride>'
            list_id = self._add(self._NUMBERS, start)
        self._counting[depth] = (list_id, number + 1)
        return list_id

    def _add(self, definition: int, overrides: str) -> int:
        self._count += 1
        self._numbering.append(
            parse_xml(
                f'<w:num {_W} w:numId="{self._count}"><w:abstractNumId w:val="{definition}"/>'
                f"{overrides}</w:num>"
            )
        )
        return self._count

    def _definition(self, definition: int) -> BaseOxmlElement:
        levels = ""
        for depth in range(DEEPEST + 1):
            form, text = (
                ("bullet", "•–"[depth % 2]) if definition == self._BULLETS else ("decimal", f"%{depth + 1}.")
            )
            levels += (
                f'<w:lvl w:ilvl="{depth}"><w:start w:val="1"/><w:numFmt w:val="{form}"/>'
                f'<w:lvlText w:val="{text}"/>'
                f'<w:pPr><w:ind w:left="{INDENT * (depth + 1)}" w:hanging="280"/></w:pPr></w:lvl>'
            )
        return parse_xml(f'<w:abstractNum {_W} w:abstractNumId="{definition}">{levels}</w:abstractNum>')
