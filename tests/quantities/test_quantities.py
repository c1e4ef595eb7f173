import doctest
from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import engine.quantities
from engine.quantities import Date, TimeOfDay, find_figures, find_quantities, parse_quantity, unit_named


def read(text):
    return [(found.text, str(found.value), found.unit and found.unit.name) for found in find_quantities(text)]


@pytest.mark.parametrize(
    ("text", "value", "unit"),
    [
        ("$1,200.50", "1200.50", "USD"),
        ("US$ 40", "40", "USD"),
        ("HK$860", "860", "HKD"),
        ("S$9k", "9000", "SGD"),
        ("$75 CAD", "75", "CAD"),
        ("CHF 4'300", "4300", "CHF"),
        ("4300 chf", "4300", "CHF"),
        ("£2.5m", "2500000", "GBP"),
        ("2.5m GBP", "2500000", "GBP"),
        ("€3 bn", "3000000000", "EUR"),
        ("$1.1 M", "1100000", "USD"),
        ("7.450,25 €", "7450.25", "EUR"),
        ("7\u202f450,25 €", "7450.25", "EUR"),
        ("€300,50", "300.50", "EUR"),
        ("€2.300.000", "2300000", "EUR"),
        ("₹4,50,000", "450000", "INR"),
        ("¥800", "800", "¥"),
        ("¥800日元", "800", "JPY"),
        ("4.2万元", "42000", "CNY"),
        ("人民币3亿", "300000000", "CNY"),
        ("港币600元", "600", "HKD"),
        ("两千万美元", "20000000", "USD"),
        ("1亿2000万", "120000000", None),
        ("3万亿", "3000000000000", None),
        ("0万", "0", None),
        ("一千零十", "1010", None),
        ("two hundred and six thousand dollars", "206000", "USD"),
        ("10^6", "1000000", None),
        (".5%", "0.5", "%"),
        ("百分之十二点五", "12.5", "%"),
        ("三成", "30", "%"),
        ("3 percentage points", "3", "percentage point"),
        ("5 business days", "5", "working day"),
        ("半年", "0.5", "year"),
        ("2 GiB", "2", "GiB"),
        ("-$40", "-40", "USD"),
        ("$-40", "-40", "USD"),
        ("−2.5%", "-2.5", "%"),
        ("(1,350)", "-1350", None),
        ("($1.5k)", "-1500", "USD"),
        ("$(1,350)", "-1350", "USD"),
    ],
)
def test_a_figure_has_its_span_value_and_unit(text, value, unit):
    assert read(text) == read(f"Net | {text} | ok") == [(text, value, unit)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("the fee ($90) is due", [("$90", "90", "USD")]),
        ("- 4 seats, 9 -2", [("4", "4", None), ("9", "9", None), ("2", "2", None)]),
        ("It is €1.500,50.", [("€1.500,50", "1500.50", "EUR")]),
        ("$3-5M", [("$3", "3000000", "USD"), ("5M", "5000000", "USD")]),
        ("3到5万元", [("3", "30000", "CNY"), ("5万元", "50000", "CNY")]),
        ("500-2k", [("500", "500", None), ("2k", "2000", None)]),
        ("10%-20%", [("10%", "10", "%"), ("20%", "20", "%")]),
        ("4 or 6 weeks", [("4", "4", "week"), ("6 weeks", "6", "week")]),
        ("$3 and 5k users", [("$3", "3", "USD"), ("5k", "5000", None)]),
        ("$3 to 5k users", [("$3", "3", "USD"), ("5k", "5000", None)]),
        ("12 $40 seats", [("12", "12", None), ("$40", "40", "USD")]),
        ("R12, v2.1 and 3.11.2 on 2027-03-14 at 09:30", []),
    ],
)
def test_figures_in_a_sentence(text, expected):
    assert read(text) == expected


@pytest.mark.parametrize(
    ("text", "unit", "expected"),
    [
        ("3 weeks", "days", 21),
        ("1500ms", "秒", Decimal("1.5")),
        ("18个月", "years", Decimal("1.5")),
        ("1 KiB", "bytes", 1024),
        ("¥500", "元", 500),
        ("¥500", "JPY", 500),
        ("500元", "JPY", None),
        ("¥500", "$", None),
        ("HK$500", "US$", None),
        ("2 months", "weeks", None),
        ("5 working days", "weeks", None),
        ("12", "weeks", None),
    ],
)
def test_only_a_fixed_ratio_converts(text, unit, expected):
    assert parse_quantity(text).to(unit_named(unit)) == expected


def test_scale_and_precision():
    found = [parse_quantity(text) for text in ("$1.25M", "480", "0.10", "1亿2000万")]
    assert [(each.scale, each.last_place) for each in found] == [
        (10**6, 10**4), (1, 1), (1, Decimal("0.01")), (10**8, 10**4),
    ]  # fmt: skip


def test_one_amount_or_none():
    assert parse_quantity("$40 a month").value == 40
    assert [parse_quantity(text) for text in ("free", "$40 or $50")] == [None, None]


def test_dates_and_times():
    assert list(find_figures("03/14/2027, 2月3日 2 pm")) == [
        Date(0, 10, 2027, 3, 14, False), Date(12, 16, None, 2, 3, False), TimeOfDay(17, 21, 14, 0, 2),
    ]  # fmt: skip


def test_the_example_in_the_package():
    assert doctest.testmod(engine.quantities) == (0, 2)


PIECES = [*"0159.,'-()$¥%万亿点十零半两元成 |km^", "000", "10^", "HK$", " million", " to ", "１", "9" * 30]


@settings(max_examples=500, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=12).map("".join))
def test_spans_are_in_order_and_hold_their_text(text):
    end = 0
    for found in find_quantities(text):
        assert end <= found.start < found.end
        assert text[found.start : found.end] == found.text
        end = found.end


@pytest.mark.parametrize(
    ("text", "days"),
    [
        ("away from 5 to 20 May", [(5, 5), (5, 20)]),
        ("5th–20th May 2026", [(5, 5), (5, 20)]),
        ("send $5 to 20 May", [(5, 20)]),
        ("moved 25 to 20 May", [(5, 20)]),
        ("moved 5 to May 20", [(5, 20)]),
    ],
)
def test_a_range_of_days_shares_its_month(text, days):
    assert [(each.month, each.day) for each in find_figures(text) if isinstance(each, Date)] == days
