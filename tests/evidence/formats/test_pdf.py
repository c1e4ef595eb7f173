import zlib
from base64 import a85encode

import pytest

from engine.errors import InputError
from engine.evidence import limits
from engine.evidence.formats import pdf as reader
from engine.evidence.formats import seen
from tests.support.pdfs import PICTURE, cells, grid, pdf, rule, text


def read(*pages, **options):
    return reader.read(pdf(*pages, **options), "a.pdf")


def lines(source):
    return [line for line in source.text.split("\n") if line]


def omitted(source):
    return [(omission.cause, omission.place) for omission in source.omissions]


def test_lines_become_paragraphs_without_page_numbers_or_contents():
    source = read(
        [
            text(700, "Backups ........ 1"),
            text(660, "Backups", size=16),
            text(630, "Every night the whole of the store is copied to"),
            text(618, "Leeds by the operator."),
            text(606, "1. Check the tape."),
            text(580, "A restore of the store is rehearsed by the team"),
            text(120, "1", x=300),
        ],
        [text(700, "once a quarter."), text(670, "It takes 9 hours."), text(120, "2", x=300)],
    )
    assert lines(source) == [
        "Backups",
        "Every night the whole of the store is copied to Leeds by the operator.",
        "1. Check the tape.",
        "A restore of the store is rehearsed by the team once a quarter.",
        "It takes 9 hours.",
    ]
    assert source.places == [(1, "page 1"), (4, "pages 1-2"), (5, "page 2")]
    assert source.headings == [(1, 1)]
    assert not source.omissions


def test_a_hyphen_at_the_end_of_a_line_stays_only_where_it_belongs_to_the_word():
    printed = [
        "The user may end it. Each end-",
        "user is men-",
        "tioned in the docu-",
        "ment that is deliv-",
        "ered.",
    ]
    source = read([text(700 - 12 * number, line) for number, line in enumerate(printed)])
    assert lines(source) == [
        "The user may end it. Each end-user is mentioned in the document that is delivered."
    ]


def test_a_line_on_every_page_is_kept_once_and_cuts_no_paragraph():
    bodies = ["The fee for the first year of support is", "4100 a year.", "Then it rises."]
    pages = [[text(400, body), text(30, f"In euros. Page {n} of 3")] for n, body in enumerate(bodies, 1)]
    assert lines(read(*pages)) == [f"{bodies[0]} {bodies[1]}", "In euros. Page 1 of 3", bodies[2]]


@pytest.mark.parametrize(
    "feet",
    [["Option 1", "Option 2", "Option 3"], ["In euros", "In pounds", "In euros"], ["900", "450", "900"]],
)
def test_a_margin_line_that_differs_from_page_to_page_is_kept(feet):
    source = read(*[[text(400, "Quote."), text(30, foot)] for foot in feet])
    assert lines(source)[1::2] == feet


def test_a_price_list_with_leaders_is_no_table_of_contents():
    prices = ["Hosting ........ 120", "Support ........ 1"]
    assert lines(read([text(400, prices[0]), text(300, prices[1])])) == prices


@pytest.mark.parametrize(
    ("page", "expected"),
    [
        ([text(500, "10"), text(504, "6", x=84, size=7), text(500, " rows", x=88)], "10^6 rows"),
        ([text(500, "$40"), text(500, "2", x=90, state="4 Ts")], "$40^2"),
        ([text(500, "$19", size=30), text(512, "99", x=126, size=12)], "$19^99"),
        ([text(500, "CO"), text(498, "2", x=84, size=7)], "CO_2"),
        ([text(504, "2", size=7), text(500, "40 seats", x=77)], "^(2)40 seats"),
        ([text(500, "Big", size=14), text(500, "small", x=104, size=8)], "Big small"),
        ([text(500, b"\xa3\xb4", font="Symbol"), text(500, "200", x=88)], "≤× 200"),
        ([text(500, "SSO"), text(500, "4", x=96, font="Dingbats")], "SSO ✔"),
        ([text(500, "SSO"), text(500, b"\xfb", x=96, font="Wingdings")], "SSO ✗"),
        ([text(500, "每年三万元".encode("utf-16-be"), font="Song")], "每年三万元"),
        ([text(500, "Now $59"), rule(72, 498, 114, 498)], "Now $59"),
        ([text(500, "Now $59"), rule(20, 503, 400, 503)], "Now $59"),
        (["0 0 612 792 re f", text(500, "On black", state="1 g")], "On black"),
    ],
)
def test_text_reads_as_it_is_drawn(page, expected):
    source = read(page)
    assert (lines(source), omitted(source)) == ([expected], [])


@pytest.mark.parametrize(
    ("drawn", "annotations"),
    [
        (rule(96, 503, 114, 503), []),
        ("96 502.5 18 0.6 re f", []),
        ("", ["/Subtype/StrikeOut/Rect[96 497 114 509]/QuadPoints[96 509 114 509 96 497 114 497]"]),
    ],
)
def test_struck_text_is_left_out(drawn, annotations):
    source = read([text(500, "Now $49$59"), drawn], annotations=annotations)
    assert (lines(source), omitted(source)) == (["Now $59"], [(seen.STRUCK, "page 1")])


@pytest.mark.parametrize(
    "hidden",
    [
        text(400, "Approve", state="3 Tr"),
        text(400, "Approve", state="1 g"),
        text(400, "Approve", x=900),
        text(400, "Approve") + " 68 394 60 18 re f",
    ],
)
def test_text_that_cannot_be_seen_is_left_out(hidden):
    source = read([text(500, "Seen."), hidden])
    assert (lines(source), omitted(source)) == (["Seen."], [(seen.HIDDEN, "page 1")])


def test_pictures_and_fonts_with_no_text_are_named_with_their_pages():
    source = read(
        [text(600, "Prices:"), PICTURE],
        [PICTURE],
        [text(500, b"\x00\x31\x00\x32", font="Unmapped")],
        [PICTURE, text(400, "Read by OCR.", x=80, state="3 Tr")],
    )
    assert lines(source) == ["Prices:", "[picture]", "[picture]", "\ufffd\ufffd", "Read by OCR."]
    assert omitted(source)[:3] == [
        (seen.PICTURE, "page 1"),
        (reader.SCANNED, "page 2"),
        (reader.NO_TEXT, "page 3"),
    ]


def test_a_filled_form_has_each_answer_beside_its_label():
    box = "/Subtype/Widget/FT/Btn/AP<</N<</Yes<<>>/Off<<>>>>>>"
    source = read(
        [
            text(700, "Price: ______"),
            text(650, "In the EU?"),
            text(600, "Term:"),
            text(550, "Notes"),
            text(450, "SSO", x=90),
        ],
        annotations=[
            "/Subtype/Widget/FT/Tx/T(a)/V(9,800 CHF)/Rect[112 695 250 712]",
            f"{box}/T(b)/V/Yes/AS/Yes/Rect[140 647 152 659]",
            "/Subtype/Widget/FT/Ch/Ff 131072/T(c)"
            "/Opt[[(1)(One year)][(3)(Three years)]]/V(3)/Rect[112 595 250 612]",
            "/Subtype/FreeText/Contents(Fixed until May.)/Rect[72 500 300 540]",
            f"{box}/T(d)/V/Off/AS/Off/Rect[72 447 84 459]",
            "/Subtype/Widget/FT/Tx/T(e)/V(unseen)/F 2/Rect[72 300 250 312]",
        ],
    )
    assert lines(source) == [
        "Price: 9,800 CHF",
        "In the EU? ☒ yes",
        "Term: Three years",
        "Notes",
        "Fixed until May.",
        "☐ SSO",
    ]


XS = [72, 200, 280, 360]
PLANS = [
    ["Feature", "Team", "Scale"],
    ["Single sign-on", "", "Yes"],
    ["Chat", "Yes", ""],
    ["Fee", "40", "90"],
]
PLAN_ROWS = [
    "| Feature | Team | Scale |",
    "| Single sign-on | | Yes |",
    "| Chat | Yes | |",
    "| Fee | 40 | 90 |",
]


@pytest.mark.parametrize(
    "rules",
    [
        grid(XS, [714, 694, 674, 654, 634]),
        grid(XS, [714, 694, 634]),
        grid([72, 360], [714, 694, 674, 654, 634]),
        [rule(72, y, 360, y) for y in (714, 694, 634)],
        [],
    ],
    ids=["grid", "columns", "rows", "head and foot", "none"],
)
@pytest.mark.parametrize(
    "order", [list, lambda drawn: sorted(drawn, key=lambda operator: operator.split()[5])]
)
def test_each_value_stands_under_its_column(rules, order):
    source = read([text(740, "Plans."), *order(cells(PLANS, XS)), *rules, text(600, "Ask us.")])
    assert lines(source) == ["Plans.", *PLAN_ROWS, "Ask us."]


def test_a_stroke_through_a_cell_is_no_rule_of_its_table():
    rows = [["Plan", "Fee"], ["Team", "12 14"]]
    page = [*cells(rows, [72, 200]), *grid([72, 202, 280], [714, 694, 674]), rule(204, 683, 216, 683)]
    assert lines(read(page)) == ["| Plan | Fee |", "| Team | 14 |"]


def test_a_header_may_be_aligned_otherwise_than_its_figures():
    rows = [["Fir", "20", "25"], ["Oak", "30", "35"]]
    page = cells([["Vendor", "Now", "Then"]], XS) + cells(rows, [72, 255, 335], top=680)
    assert lines(read(page)) == ["| Vendor | Now | Then |", "| Fir | 20 | 25 |", "| Oak | 30 | 35 |"]


def test_narrow_columns_are_told_from_typed_spaces():
    rows = [["Our plan", "Year 1", "Year 2"], ["Team one", "100000", "200000"]]
    assert lines(read(cells(rows, [72, 126, 168]))) == [f"| {' | '.join(row)} |" for row in rows]


def test_a_table_on_a_turned_page_is_read_upright():
    page = ["0 1 -1 0 800 0 cm", *cells(PLANS, XS), *grid(XS, [714, 694, 674, 654, 634])]
    assert lines(read(page, page_keys="/Rotate 90")) == PLAN_ROWS


def test_a_merged_cell_stands_in_each_of_its_rows_and_a_wrapped_one_stays_whole():
    rows = [
        ["Vendor", "Plan", "Fee"],
        ["Fir", "Team", "20"],
        ["", "Scale", "35"],
        ["Oak Systems and", "Team with", "9"],
        ["Partners", "backups"],
    ]
    page = [*cells(rows, XS), *grid(XS, [714, 694, 654, 614]), rule(200, 674, 360, 674)]
    assert lines(read(page))[1:] == [
        "| Fir | Team | 20 |",
        "| Fir | Scale | 35 |",
        "| Oak Systems and Partners | Team with backups | 9 |",
    ]


def test_a_table_keeps_its_header_over_a_page_break():
    rules = grid(XS, [714, 694, 674])
    source = read(cells(PLANS[:2], XS) + rules, cells(PLANS[::3], XS) + rules)
    assert source.text.splitlines() == [*PLAN_ROWS[:2], PLAN_ROWS[3]]


def test_columns_of_prose_and_lists_are_no_tables():
    left = [
        "The first column tells how the store",
        "is copied every night to the tapes",
        "that the operator keeps in Leeds.",
    ]
    right = [
        "The second column tells how it is",
        "restored from them once a quarter",
        "by the team that is then on call.",
    ]
    page = [
        text(700 - 12 * n, line, x=x) for x, part in ((72, left), (320, right)) for n, line in enumerate(part)
    ]
    page += cells([["1.", "Load it."], ["2.", "Run it."]], [72, 130], top=600)
    assert lines(read(page)) == [" ".join(left), " ".join(right), "1. Load it.", "2. Run it."]


LOCKED = f"/ID[(a)(a)]/Encrypt<</Filter/Standard/V 1/R 2/P -4/O({'o' * 32})/U({'u' * 32})>>"


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (pdf([PICTURE]), "scanned"),
        (pdf([text(500, b"\x00\x31", font="Unmapped")]), "no text layer"),
        (pdf([text(500, "Secret.")], trailer=LOCKED), "encrypted"),
        (pdf([text(500, "Cut.")])[:60], "damaged"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_that_cannot_be_read_names_the_cause(data, cause):
    with pytest.raises(InputError, match=cause):
        reader.read(data, "a.pdf")


@pytest.mark.parametrize("filters", [b"/FlateDecode", b"[/ASCII85Decode/FlateDecode]"])
def test_a_page_that_unpacks_too_far_is_refused(monkeypatch, filters):
    monkeypatch.setattr(limits, "MAX_FILE_BYTES", limits.MEGABYTE)
    packed = zlib.compress(b"q Q " * limits.MEGABYTE)
    packed = (a85encode(packed) + b"~>" if b"85" in filters else packed).decode("latin-1")
    with pytest.raises(InputError, match="unpacks to over 1 MB"):
        reader.read(pdf([packed]).replace(b"<</Length", b"<</Filter%s/Length" % filters), "a.pdf")


def test_struck_text_leaves_no_gap_that_passes_for_a_space_or_a_column():
    page = [
        text(500, "Fee $4959"),
        rule(102, 503, 114, 503),
        text(488, "Term thirty 60"),
        rule(102, 491, 138, 491),
    ]
    assert lines(read(page)) == ["Fee $59", "Term 60"]


@pytest.mark.parametrize("is_ruled", [True, False])
def test_only_a_table_without_rules_is_said_to_be_inferred(is_ruled):
    xs = [72, 200, 300]
    page = cells([["Plan", "Fee"], ["Basic", "10"], ["Pro", "30"]], xs)
    source = read(page + grid(xs, [714, 694, 674, 654]) * is_ruled)
    assert lines(source) == ["| Plan | Fee |", "| Basic | 10 |", "| Pro | 30 |"]
    assert omitted(source) == ([] if is_ruled else [(reader.INFERRED, "page 1")])


def test_two_figures_in_one_cell_stay_two():
    xs = [72, 200, 300]
    page = [
        *cells([["Plan", "Fee"], ["Pro", "100"]], xs),
        text(668, "200", x=204),
        *grid(xs, [714, 694, 660]),
    ]
    assert lines(read(page))[1] == "| Pro | 100 / 200 |"


def test_a_white_box_is_named_if_it_lies_over_text_and_not_under_it():
    price, box = text(500, "Fee 700"), "q 1 g 95 497 20 12 re f Q"
    assert [omitted(read(page)) for page in ([price, box], [box, price])] == [
        [(reader.COVERED, "page 1")],
        [],
    ]
