import pytest

from engine.errors import InputError
from engine.evidence.formats import odt, seen
from tests.support.documents import headings, lines, odf_xml, omissions, zipped

LOOKS = {
    "Old": 'style:text-line-through-style="solid"',
    "Lined": 'style:text-line-through-type="single"',
    "White": 'fo:color="#ffffff" fo:background-color="transparent"',
    "Hidden": 'text:display="none"',
    "Up": 'style:text-position="super 58%"',
    "Down": 'style:text-position="-33% 58%"',
    "Ticks": 'style:font-name="Wingdings"',
}
STYLES = "".join(
    f'<style:style style:name="{name}" style:family="text"><style:text-properties {look}/></style:style>'
    for name, look in LOOKS.items()
)
STYLES += """<style:style style:name="Older" style:family="text" style:parent-style-name="Old"/>
<text:list-style style:name="L">
<text:list-level-style-number text:level="1" style:num-format="1" style:num-suffix="." text:start-value="4"/>
<text:list-level-style-number text:level="2" style:num-format="a" text:display-levels="2"/>
</text:list-style>"""
HEADING = '<text:h text:outline-level="2">Prices</text:h>'


def content(body, more=""):
    styles = f"<office:styles>{STYLES}</office:styles>"
    return odf_xml(f"{styles}{more}<office:body><office:text>{body}</office:text></office:body>")


def read(body, more="", members=()):
    return odt.read(zipped({"content.xml": content(body, more), **dict(members)}), "a.odt")


def p(text):
    return f"<text:p>{text}</text:p>"


def span(style, text):
    return f'<text:span text:style-name="{style}">{text}</text:span>'


def cell(text, settings=""):
    return f"<table:table-cell {settings}>{text if text.startswith('<') else p(text)}</table:table-cell>"


def table(*rows):
    return (
        f"<table:table>{''.join(f'<table:table-row>{row}</table:table-row>' for row in rows)}</table:table>"
    )


@pytest.mark.parametrize(
    ("old", "cause"),
    [
        (span("Older", "49"), seen.STRUCK),
        (span("Hidden", "49"), seen.HIDDEN),
        ('<text:change text:change-id="c"/>', seen.STRUCK),
        ('<text:change-start text:change-id="c"/>49<text:change-end text:change-id="c"/>', seen.STRUCK),
        (f"<office:annotation>{p('49')}</office:annotation>", seen.COMMENT),
    ],
)
def test_an_old_price_is_left_out_and_reported(old, cause):
    region = (
        f'<text:changed-region text:id="c"><text:deletion>{p("49")}</text:deletion></text:changed-region>'
    )
    source = read(f"<text:tracked-changes>{region}</text:tracked-changes>{HEADING}{p(f'${old}59')}")
    assert (lines(source), omissions(source)) == (["Prices", "$59"], [(cause, "Prices")])
    assert headings(source) == [("Prices", 2)]


def test_raised_text_symbols_and_notes():
    note = f"<text:note-citation>1</text:note-citation><text:note-body>{p('Net.')}</text:note-body>"
    text = (
        f"10{span('Up', 6)} CO{span('Down', 2)}<text:s/>{span('Ticks', 'ü')} $40<text:note>{note}</text:note>"
    )
    assert lines(read(p(text))) == ["10^6 CO_2 ✓ $40[^1]", "[^1]: Net."]


def test_lists_are_numbered_as_shown():
    def listing(items, settings=""):
        return (
            f'<text:list text:style-name="L" {settings}><text:list-item>{items}</text:list-item></text:list>'
        )

    body = (
        listing(p("A") + listing(p("B")))
        + listing(p("C"), 'text:continue-numbering="true"')
        + listing(p("D"))
    )
    outline = '<text:outline-level-style text:level="1" style:num-format="I"/>'
    outline = f"<office:styles><text:outline-style>{outline}</text:outline-style></office:styles>"
    plain = f"<text:h>Part</text:h><text:list><text:list-item>{p('Dot')}</text:list-item></text:list>"
    assert lines(read(plain, outline)) == ["I Part", "- Dot"]
    assert lines(read(body)) == ["4. A", "4.a B", "5. C", "4. D"]


def test_merged_repeated_and_nested_cells():
    inner = table(cell("Seat") + cell("Setup"), cell("40") + cell("900"))
    first = cell("Alder", 'table:number-rows-spanned="2"') + cell("Yes", 'table:number-columns-repeated="2"')
    body = table(first, "<table:covered-table-cell/>" + cell("Pro") + cell(inner))
    assert lines(read(body)) == ["| Alder | Yes | Yes |", "| Alder | Pro | Seat: 40; Setup: 900 |"]


def test_frames_controls_and_headers():
    box = '<form:checkbox form:id="c" form:label="SSO" form:current-state="checked"/>'
    frames = [
        "<draw:image/><svg:desc>Floor plan</svg:desc>",
        f"<draw:text-box>{p('In a box.')}</draw:text-box>",
        '<draw:object xlink:href="./Object 1"/><draw:image/>',
        "<draw:object-ole/><draw:image/>",
    ]
    body = f"<office:forms>{box}</office:forms>"
    body += HEADING + "".join(p(f"<draw:frame>{frame}</draw:frame>") for frame in frames)
    body += (
        p('<draw:control draw:control="c"/>') + f'<text:section text:display="none">{p("No.")}</text:section>'
    )
    page = f"<style:master-page><style:header>{p('In thousands')}</style:header></style:master-page>"
    equation = {"Object 1/content.xml": "<math><msup><mn>10</mn><mn>6</mn></msup></math>"}
    source = read(body, f"<office:master-styles>{page}</office:master-styles>", equation)
    assert lines(source) == [
        *("In thousands", "Prices", "[picture: Floor plan]", "In a box.", "10^6", "[object]", "☒ SSO")
    ]
    assert omissions(source) == [(cause, "Prices") for cause in (seen.PICTURE, seen.OBJECT, seen.HIDDEN)]


def test_form_fields_from_word_show_their_state():
    def field(kind, *values):
        parameters = "".join(
            f'<form:param form:name="{name}" form:value="{value}"/>' for name, value in values
        )
        return f'<form:fieldmark form:type="FORM{kind}">{parameters}</form:fieldmark>'

    entries = [("Dropdown_ListEntry", "Basic"), ("Dropdown_ListEntry", "Pro"), ("Dropdown_Selected", 1)]
    fields = [field("CHECKBOX", ("Checkbox_Checked", "true")), field("CHECKBOX"), field("DROPDOWN", *entries)]
    assert lines(read(p(" ".join(fields)))) == ["☒ ☐ Pro"]


def test_the_flat_form_is_read():
    assert lines(odt.read(content(p("价格 40")).encode(), "a.fodt")) == ["价格 40"]


REPEATED = table(cell("a") * 2).replace(
    "<table:table-row>", '<table:table-row table:number-rows-repeated="999999999">'
)


@pytest.mark.parametrize(
    ("cause", "data"),
    [
        (
            "encrypted",
            zipped({"META-INF/manifest.xml": "<m><f><encryption-data/></f></m>", "content.xml": "x"}),
        ),
        ("not a .odt", zipped({"content.xml": odf_xml("<office:body><office:spreadsheet/></office:body>")})),
        ("damaged", b"<office:document"),
        ("unpacks", content(REPEATED).encode()),
        ("nested too deeply", content(p("<text:span>" * 1500 + "</text:span>" * 1500)).encode()),
    ],
    ids=range(5),
)
def test_a_file_that_cannot_be_read_names_the_cause(cause, data):
    with pytest.raises(InputError, match=cause):
        odt.read(data, "a.odt")


def test_white_text_is_left_out_unless_its_cell_or_paragraph_is_filled():
    fills = "".join(
        f'<style:style style:name="Navy" style:family="{kind}">'
        f'<style:{kind}-properties fo:background-color="#000080"/></style:style>'
        for kind in ("table-cell", "paragraph")
    )
    body = p('<draw:frame text:anchor-type="as-char"><draw:image/></draw:frame>')
    body += f'<text:p text:style-name="Navy">{span("White", "Prices")}</text:p><table:table><table:table-row>'
    body += f'<table:table-cell table:style-name="Navy">{p(span("White", "Fee"))}</table:table-cell>'
    body += (
        f"<table:table-cell>{p('$' + span('White', '39') + span('Lined', '49') + '59')}</table:table-cell>"
    )
    source = read(f"{body}</table:table-row></table:table>", f"<office:styles>{fills}</office:styles>")
    assert lines(source) == ["[picture]", "Prices", "| Fee | $59 |"]
