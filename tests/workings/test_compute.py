from decimal import Decimal

import pytest

from engine.records.evidence import Fact
from engine.records.workings import Working, WorkingInput
from engine.workings import WorkingError, break_evens, leader, recomputed, shown
from engine.workings.compute import bound_input, worked_out
from engine.workings.expression import evaluate
from engine.workings.limits import comparable_in, margin
from engine.workings.prose import filled


def fact(quote, context=None, source="notes.md"):
    return Fact(id="F1", quote=quote, context=context, source=source, line_start=1, line_end=1)


def work(expression, unit, others=(), id="W1", option=None, **inputs):
    given = [
        WorkingInput(name=name, value=text.partition(" ")[0], unit=text.partition(" ")[2])
        for name, text in inputs.items()
    ]
    draft = Working(
        id=id, label=id, expression=expression, value="", unit=unit, inputs=given, option=option,
        total="cost" if option else None,
    )  # fmt: skip
    return worked_out(draft, {each.id: each for each in others})


@pytest.mark.parametrize(
    ("expression", "unit", "inputs", "value"),
    [
        ("a + b", "USD", {"a": "0.1 USD", "b": "0.2 USD"}, "0.3"),
        ("p * n * 12", "USD per year", {"p": "40 USD/seat/month", "n": "5 seats"}, "2400"),
        ("p * (1 + g) ** 2", "USD", {"p": "100 USD per year", "g": "10 %"}, "121"),
        ("p * (1 + g / 100)", "USD", {"p": "100 USD", "g": "10 percent"}, "110"),
        ("(a - b) / b", "%", {"a": "5 EUR", "b": "4 EUR"}, "25"),
        ("(a - b) / b * 100", "%", {"a": "5 EUR", "b": "4 EUR"}, "25"),
        ("(a + b + c) / 3", "days", {"a": "1 days", "b": "2 days", "c": "6 days"}, "3"),
        ("a + b / 7", "weeks", {"a": "2 weeks", "b": "14 days"}, "4"),
        (
            "max(0, n - free) * p",
            "USD",
            {"n": "9 million calls", "free": "5 million calls a year", "p": "3 USD per million calls"},
            "12",
        ),
        ("n / 1000 * p", "USD", {"n": "5000 calls", "p": "3 USD per 1,000 calls"}, "15"),
        (
            "w / y * s",
            "USD",
            {"w": "10 person-weeks", "y": "40 weeks per person-year", "s": "80 USD per person per year"},
            "20",
        ),
        ("p * (y - 1)", "USD", {"p": "5 USD per year", "y": "3 years"}, "10"),
        ("p * r", "USD", {"p": "10 EUR", "r": "1.1 USD per EUR"}, "11"),
        ("ceil(a / b * b)", "", {"a": "2", "b": "3"}, "2"),
        ("单价 * 人数 * 12", "万元/年", {"单价": "2 万元/人/月", "人数": "3 人"}, "72"),
    ],
)
def test_plain_arithmetic_over_the_stored_inputs_gives_the_value(expression, unit, inputs, value):
    working = work(expression, unit, **inputs)
    assert working.value == value
    assert len(working.inputs) == len(inputs)
    assert evaluate(working.expression, {i.name: Decimal(i.value) for i in working.inputs}) == Decimal(value)


@pytest.mark.parametrize(
    ("expression", "unit", "inputs", "says"),
    [
        ("a + b", "USD", {"a": "1 USD", "b": "1 JPY"}, "not in the same unit"),
        ("a + b", "USD", {"a": "1 USD per year", "b": "1 USD per month"}, "multiplying by 12"),
        ("a + b", "weeks", {"a": "1 weeks", "b": "1 days"}, "dividing by 7"),
        ("a + b", "weeks", {"a": "1 weeks", "b": "1 months"}, "not in the same unit"),
        ("a + b", "kg", {"a": "1 kg", "b": "1 tonnes"}, "multiplying by 1000"),
        ("a", "USD", {"a": "1 USD per month"}, "does not come out"),
        ("a + 25000", "USD", {"a": "1 USD"}, "bare number"),
        ("a + 1", "USD", {"a": "1 USD"}, "bare number"),
        ("a * 1.07", "USD", {"a": "1 USD"}, "bare number"),
        ("a * 1.07 ** 2", "USD", {"a": "1 USD"}, "plain ratio"),
        ("a * 100", "USD", {"a": "1 USD"}, "bare number"),
        ("2 + 2", "", {}, "only bare numbers"),
        ("a + b", "", {"a": "1"}, "'b' is neither"),
        ("a / b", "", {"a": "1", "b": "0"}, "divides by zero"),
        ("a ** b", "", {"a": "9", "b": "1000000"}, "exponent"),
        ("a ** b", "", {"a": "9", "b": "500"}, "too large"),
        ("a.real", "", {"a": "1"}, "not allowed"),
        ("len(a)", "", {"a": "1"}, "not allowed"),
        ("a +", "", {"a": "1"}, "cannot be read"),
    ],
)
def test_what_is_refused_says_why(expression, unit, inputs, says):
    with pytest.raises(WorkingError, match=says):
        work(expression, unit, **inputs)


def test_a_small_bare_count_is_shown_as_an_assumption():
    working = work("fee * 3", "USD", fee="10 USD per year")
    assert (working.value, working.expression) == ("30", "fee * assumed_3")
    assert (working.inputs[1].fact, working.inputs[1].working) == (None, None)


ROW = fact("| Rent | 680 | (45) |", "| Item | 2025 ($ thousand) | 2026 ($ thousand) |")


@pytest.mark.parametrize(
    ("quoted", "right", "wrong"),
    [
        (
            fact("It is $1.2M."),
            ["1.2 USD million", "1200000 USD"],
            ["1.2 USD", "1200000 EUR", "1200000 seats"],
        ),
        (fact("Growth was -7% then."), ["-7 %", "-0.07 "], ["7 %", "-7 "]),
        (fact("It is $40 per seat per month."), ["40 USD/seat/month"], ["40 USD", "40 USD per year"]),
        (fact("It is $9,000 a year."), ["9000 USD per year", "9000 USD"], ["9000 USD per month"]),
        (fact("It is $3 per million calls."), ["3 USD per million calls"], ["3 USD per call"]),
        (
            fact("It takes six weeks for 12 seats."),
            ["6 weeks", "42 days", "12 seats"],
            ["6 months", "6 ", "12 USD"],
        ),
        (fact("Allow 8 engineer-weeks."), ["8 engineer-weeks"], ["8 engineer-months"]),
        (
            fact("每月费用三万五千元，涨幅百分之五。"),
            ["35000 元/月", "3.5 万元每月", "5 %"],
            ["35000 元/年", "35000 日元/月"],
        ),
        (
            ROW,
            ["680 USD thousand", "680000 USD", "-45 USD thousand"],
            ["680 USD", "45 USD thousand", "680 EUR thousand"],
        ),
        (
            fact("north,12,345", "site,staff,effort (days)", "a.csv"),
            ["12 people", "345 days"],
            ["12345 ", "345 weeks"],
        ),
    ],
)
def test_an_input_is_the_very_figure_that_its_quote_holds(quoted, right, wrong):
    for text in right:
        assert bound_input("x", *text.split(" ", 1), [quoted]).fact == "F1"
    for text in wrong:
        with pytest.raises(WorkingError, match="does not hold"):
            bound_input("x", *text.split(" ", 1), [quoted])


def test_an_exchange_rate_cannot_be_assumed():
    with pytest.raises(WorkingError, match="exchange rate"):
        bound_input("rate", "150", "JPY per USD", [])


def test_limits_convert_by_fixed_ratios_only():
    quoted = comparable_in(fact("3 weeks; 20 days; 2 months; $500 a month; $5,000 per year; €9"))
    assert margin(quoted["F1: 3 weeks"], quoted["F1: 20 days"]) > 0
    assert margin(quoted["F1: $500 a month"], quoted["F1: $5,000 per year"]) == 1000
    for need, limit in [("3 weeks", "2 months"), ("$5,000 per year", "€9")]:
        with pytest.raises(WorkingError):
            margin(quoted[f"F1: {need}"], quoted[f"F1: {limit}"])


def only(quote):
    [figure] = comparable_in(fact(quote) if isinstance(quote, str) else quote).values()
    return figure


CAPACITY = fact("旧库,6500", "方案,上限（单/秒）", "a.csv")


@pytest.mark.parametrize(
    ("smaller", "larger"),
    [
        ("峰值为每秒 5200 单", CAPACITY),
        (CAPACITY, "每分钟可处理 40 万单"),
        ("每小时 7200 单", "3 单/秒"),
        ("每人每月 40 元", "500 元/年"),
        ("900 元/月", "每闲置一个月就要多付 6 万元"),
        ("Orders per second: 5,200", fact("| Old | 6500 |", "| Plan | Orders per second |")),
        ("$400 a year", "The monthly fee is $40."),
        ("800 kg", "2 tonnes"),
        ("40 km", "30 miles"),
        ("500 Mbps", "1 Gbps"),
        ("8 °C", fact("top,9.5", "shelf,temp_c", "a.csv")),
        ("ready 14 March", "by 1 April"),
        ("5 月 8 日", "6 月 1 日起封网"),
        ("20 December 2026", "2027-01-15"),
        ("07:45", "2 pm"),
    ],
)
def test_a_need_is_set_against_its_limit(smaller, larger):
    assert margin(only(smaller), only(larger)) < 0 < margin(only(larger), only(smaller))


@pytest.mark.parametrize(
    ("need", "limit"),
    [
        ("5200 单", CAPACITY),
        ("8 °C", "50 °F"),
        ("500 m", "2 km"),
        ("3 days", "1 June"),
        ("20 December", "15 January"),
        ("14 March", "1 April 2027"),
        ("23:00", "06:00"),
        ("09:00 UTC", "09:30 CET"),
        ("14 March", "09:30"),
    ],
)
def test_what_would_take_a_guess_is_not_compared(need, limit):
    with pytest.raises(WorkingError):
        margin(only(need), only(limit))


@pytest.mark.parametrize(
    ("quoted", "offered"),
    [
        (fact("第二次在三楼，有 37 笔，峰值每秒 5200 单，高三成。"), ["37 笔", "每秒 5200 单", "三成"]),
        (fact("Three Oaks is 3rd, at $40 a month for two vans."), ["$40 a month", "two vans"]),
        (fact("It is due on 02/03/2027 at 3:00, or in May."), []),
        (fact("a,8,140", "bus,cabin (°C),range (km)", "a.csv"), ["8 °C", "140 km"]),
        (CAPACITY, ["6500 单/秒"]),
    ],
)
def test_figures_are_offered_with_their_units_and_wording_is_not(quoted, offered):
    assert [each.text for each in comparable_in(quoted).values()] == offered


def test_the_ranking_flips_at_a_step_of_ceil():
    servers = work("ceil(users / each)", "servers", users="250 users", each="100 users per server")
    own = work("W1 * price", "USD", [servers], "W2", "Own", price="1000 USD")
    workings = [servers, own, work("fee", "USD", id="W3", option="Rent", fee="4500 USD")]
    assert {flip.input.name: flip.at for flip in break_evens(workings)} == {
        "users": 400, "each": Decimal("62.5"), "price": 1500, "fee": 3000,
    }  # fmt: skip
    assert leader(workings).option == "Own"
    assert leader(recomputed(workings, "W1", "users", Decimal(401))).option == "Rent"


@pytest.mark.parametrize(
    ("text", "value", "unit", "expected"),
    [
        ("{a}", "1234.56", "USD", "$1,235"),
        ("${a} a month", "40.5", "USD per month", "$40.50 a month"),
        ("{a} weeks", "9", "weeks", "9 weeks"),
        ("{a}%", "12.345", "%", "12.35%"),
        ("共 {a}", "21", "万元", "共 21 万元"),
        ("每月 {a}", "6.1234", "万元/月", "每月 6.1234 万元"),
        ("{a}", "2", "月", "2 个月"),
        ("${a} million", "5", "USD million", "$5 million"),
        ("{a} a year", "5", "USD million per year", "$5,000,000 a year"),
        ("{a} a second", "52", "orders per second", "52 orders a second"),
        ("共{a}元", "3.5", "万元", "共35,000元"),
        ("{a} and {b}", "0.0042", "EUR per call", "€0.0042 per call and {b}"),
    ],
)
def test_a_placeholder_takes_its_unit_once(text, value, unit, expected):
    assert filled(text, {"a": work("x", unit, x=f"{value} {unit}")}) == expected
    assert shown("-5", "USD") == "-$5"


@pytest.mark.parametrize(("quote", "told"), [("It closes on 30 June.", True), ("It takes 9 days.", False)])
def test_a_refusal_says_what_to_do_about_a_date(quote, told):
    with pytest.raises(WorkingError) as refusal:
        bound_input("closing", "30", "days", [fact(quote)])
    assert ("the time between two dates" in str(refusal.value)) == told


def test_a_numbered_day_can_be_compared_and_a_numbered_year_cannot():
    assert list(comparable_in(fact("第2年起，提交后第30个自然日生效"))) == ["F1: 30个自然日"]
