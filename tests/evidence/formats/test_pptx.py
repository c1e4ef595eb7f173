from io import BytesIO

import pytest
from PIL import Image
from pptx import Presentation
from pptx.chart.data import CategoryChartData
from pptx.dml.color import RGBColor
from pptx.enum.chart import XL_CHART_TYPE
from pptx.util import Cm

from engine.errors import InputError
from engine.evidence.formats import pptx, seen
from tests.support.packages import STRICT, edited, saved

FRAME = Cm(2), Cm(5), Cm(10), Cm(5)


@pytest.fixture
def deck():
    return Presentation()


def add_slide(deck, title="Costs", layout=5):
    slide = deck.slides.add_slide(deck.slide_layouts[layout])
    slide.shapes.title.text = title
    return slide


def add_text(shapes, text, left=2, top=5):
    box = shapes.add_textbox(Cm(left), Cm(top), Cm(5), Cm(1))
    box.text = text
    return box


def read(deck, replacements=None):
    return pptx.read(edited(saved(deck), replacements or {}), "a.pptx")


def lines(source):
    return [line for line in source.text.split("\n") if line]


def omitted(source):
    return [(omission.cause, omission.place) for omission in source.omissions]


@pytest.mark.parametrize("dialect", [{}, STRICT], ids=["transitional", "strict"])
def test_a_slide_is_its_title_its_points_and_its_notes(deck, dialect):
    slide = add_slide(deck, layout=1)
    slide.placeholders[1].text = "Hosting is 400\n支持另计"
    slide.notes_slide.notes_text_frame.text = "Not yet agreed."
    add_slide(deck, "")
    source = read(deck, dialect)
    assert lines(source) == ["Costs", "- Hosting is 400", "- 支持另计", "[notes] Not yet agreed.", "Slide 2"]
    assert [place for _, place in source.places] == ["slide 1", "slide 1, notes", "slide 2"]
    assert not source.omissions


def test_shapes_are_read_by_their_places_and_in_groups(deck):
    shapes = add_slide(deck).shapes
    add_text(shapes, "90 a seat", left=12, top=7)
    add_text(shapes.add_group_shape().shapes.add_group_shape().shapes, "40 a seat", top=7)
    add_text(shapes, "Oak", left=12)
    add_text(shapes, "Fir")
    add_text(shapes, "Two offers", top=3).width = Cm(20)
    assert lines(read(deck))[1:] == ["Two offers", "| Fir | Oak |", "| 40 a seat | 90 a seat |"]


def test_a_merged_cell_stands_in_each_of_its_rows(deck):
    table = add_slide(deck).shapes.add_table(3, 2, *FRAME).table
    for index, text in enumerate(["Vendor", "Fee", "Fir", "20", "", "35"]):
        table.cell(*divmod(index, 2)).text = text
    table.cell(1, 0).merge(table.cell(2, 0))
    assert lines(read(deck))[1:] == ["| Vendor | Fee |", "| Fir | 20 |", "| Fir | 35 |"]


def test_a_chart_gives_its_figures_with_their_unit(deck):
    data = CategoryChartData(number_format="0%")
    data.categories = ["Q1", "Q2"]
    data.add_series("Churn", [0.04, 0.06])
    add_slide(deck).shapes.add_chart(XL_CHART_TYPE.LINE, *FRAME, data)
    assert lines(read(deck))[-2:] == ["| Churn | Q1 | 4% |", "| Churn | Q2 | 6% |"]


def test_struck_raised_and_symbol_text_reads_as_it_looks(deck):
    add_text(add_slide(deck).shapes, "X")
    runs = [
        ('strike="sngStrike"/>', "$30"),
        ("/>", "$35 for 10"),
        ('baseline="30000"/>', "9"),
        ('><a:sym typeface="Symbol"/></a:rPr>', " rows \uf0a3 2 s"),
    ]
    source = read(
        deck,
        {
            "<a:r><a:t>X</a:t></a:r>": "".join(
                f"<a:r><a:rPr {look}<a:t>{text}</a:t></a:r>" for look, text in runs
            )
        },
    )
    assert (lines(source)[1:], omitted(source)) == (["$35 for 10^9 rows ≤ 2 s"], [(seen.STRUCK, "slide 1")])


def test_a_list_has_its_numbers_and_its_ticks(deck):
    add_text(add_slide(deck).shapes, "N1\nN2\nT")
    number, tick = (
        '<a:buAutoNum type="arabicPeriod" startAt="4"/>',
        '<a:buFont typeface="Wingdings"/><a:buChar char="ü"/>',
    )
    signs = {
        f"<a:r><a:t>{mark}": f"<a:pPr>{sign}</a:pPr><a:r><a:t>{mark}"
        for mark, sign in (("N", number), ("T<", tick))
    }
    assert lines(read(deck, signs))[1:] == ["4. N1", "5. N2", "- ✓ T"]


def test_what_is_not_shown_or_has_no_text_is_named(deck):
    add_slide(deck, "Old prices").element.set("show", "0")
    shapes = add_slide(deck).shapes
    add_text(shapes, "Parked", left=60)
    add_text(shapes, "Switched off").element.xpath("*/p:cNvPr")[0].set("hidden", "1")
    Image.new("L", (9, 9)).save(picture := BytesIO(), "png")
    shapes.add_picture(picture, Cm(2), Cm(9)).element.xpath("*/p:cNvPr")[0].set("descr", "The quote")
    source = read(deck)
    assert lines(source) == ["Costs", "[picture: The quote]"]
    assert omitted(source) == [
        (pptx.HIDDEN_SLIDE, "slide 1"),
        *((cause, "slide 2") for cause in (pptx.OFF_SLIDE, seen.HIDDEN, seen.PICTURE)),
    ]


def test_a_line_of_the_master_is_given_once(deck):
    master = deck.slide_master.element.cSld.spTree
    master.append(add_text(add_slide(deck).shapes, "In euros").element)
    master.append(add_text(add_slide(deck, "Risks").shapes, "A hint beside the slide", left=-9).element)
    assert lines(read(deck)) == ["Costs", "In euros", "Risks"]


def test_groups_without_end_are_refused(deck):
    add_slide(deck)
    with pytest.raises(InputError, match="nested too deeply"):
        read(deck, {"</p:spTree>": "<p:grpSp>" * 1500 + "</p:grpSp>" * 1500 + "</p:spTree>"})


@pytest.mark.parametrize("holder", ["labels", "axis"])
def test_a_chart_s_unit_may_stand_only_in_its_labels_or_on_its_axis(deck, holder):
    data = CategoryChartData()
    data.categories = ["Q1"]
    data.add_series("Sales", [1.2])
    chart = add_slide(deck).shapes.add_chart(XL_CHART_TYPE.COLUMN_CLUSTERED, *FRAME, data).chart
    chart.plots[0].has_data_labels = True
    labels = chart.plots[0].data_labels if holder == "labels" else chart.value_axis.tick_labels
    labels.number_format = '"$"0.0"M"'
    assert lines(read(deck))[-1] == "| Sales | Q1 | $1.2M |"


@pytest.mark.parametrize(
    ("look", "ground", "expected"),
    [
        ('><a:solidFill><a:srgbClr val="ffffff"/></a:solidFill></a:rPr>', None, "$59"),
        ('><a:solidFill><a:schemeClr val="bg1"/></a:solidFill></a:rPr>', None, "$59"),
        ('><a:solidFill><a:schemeClr val="bg1"/></a:solidFill></a:rPr>', "slide", "$4959"),
        ('><a:solidFill><a:schemeClr val="bg1"/></a:solidFill></a:rPr>', "box", "$4959"),
        ('><a:solidFill><a:srgbClr val="000080"/></a:solidFill></a:rPr>', "slide", "$59"),
        ('sz="100"/>', "box", "$59"),
    ],
)
def test_text_in_the_slide_s_colour_or_too_small_to_read_is_left_out(deck, look, ground, expected):
    box = add_text((slide := add_slide(deck)).shapes, "X")
    if ground:
        fill = (slide.background if ground == "slide" else box).fill
        fill.solid()
        fill.fore_color.rgb = RGBColor(0, 0, 128)
    runs = f"<a:t>$</a:t></a:r><a:r><a:rPr {look}<a:t>49</a:t></a:r><a:r><a:t>59</a:t>"
    assert lines(read(deck, {"<a:t>X</a:t>": runs}))[1:] == [expected]
