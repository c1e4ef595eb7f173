import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.checks.figures import KnownFigures


def unsourced(text, *sources):
    return KnownFigures(sources).unsourced(text)


@pytest.mark.parametrize(
    ("source", "figure"),
    [
        ("1,200 seats", "1200"),
        ("1200", "$1,200.00"),
        ("预算3万", "30000"),
        ("30,000", "3万元"),
        ("预算三万五", "35,000"),
        ("一亿两千万", "120 million"),
        ("一百零五", "105"),
        ("十五天", "15 days"),
        ("三点五万", "35k"),
        ("1亿2000万", "120M"),
        ("３０％", "30%"),
        ("百分之三十", "30 percent"),
        ("三成", "30%"),
        ("three engineers", "3"),
        ("Twenty-five per cent", "25%"),
        ("two hundred and six thousand", "206,000"),
        ("a dozen", "12"),
        ("$1.2m", "1.2 million dollars"),
        ("USD1200", "$1,200"),
        ("two hours", "120 minutes"),
        ("half an hour", "30 min"),
        ("半年", "6 months"),
        ("a fortnight", "14天"),
        ("a 30-day trial", "30 days"),
        ("five business days", "5个工作日"),
        ("1500ms", "1.5 s"),
        ("3 weeks", "three weeks"),
        ("3-5万", "3万"),
        ("3万到5万", "3-5万"),
        ("10 to 20%", "10%"),
        ("rate\n0.35", "35%"),
        ("region,seats,cost\nnorth,12,345\n", "$345"),
        ('north,"12,345"', "12345"),
        ("nord;12,5;x", "12.5%"),
        ("2026-03-14", "14 March 2026"),
        ("2026-03-14T09:30:00Z", "09:30"),
        ("March 14th, 2026", "2026年3月14日"),
        ("14/03/2026", "Mar 14"),
        ("2026年3月14日", "March 2026"),
        ("三月十四日", "3月14日"),
        ("due in March", "3月"),
        ("2026-03-14", "2026年"),
        ("at 14:00", "2 pm"),
        ("2 TB", "2000GB"),
        ("¥900", "900元"),
        ("Net | (1,350)", "$1,350"),
    ],
)
def test_a_figure_is_known_however_it_is_written(source, figure):
    assert unsourced(figure) == [figure]
    assert unsourced(figure, source) == []


@pytest.mark.parametrize(
    ("source", "figure"),
    [
        ("1,200 seats", "200"),
        ("12000", "1200"),
        ("99.95%", "99.9%"),
        ("3万", "3"),
        ("30 days", "30%"),
        ("30 days", "30 minutes"),
        ("12 engineers", "12 weeks"),
        ("共12人", "12%"),
        ("$40", "40%"),
        ("HK$900", "$900"),
        ("¥900", "$900"),
        ("900元", "900日元"),
        ("10 MB", "10 GB"),
        ("see R12 and REQ-12", "12"),
        ("2026-03-14", "2026-03-15"),
        ("2025-03-14, then in 2026", "14 March 2026"),
        ("often, someone", "10"),
    ],
)
def test_a_lookalike_supports_nothing(source, figure):
    assert unsourced(f"It is {figure}.", source) == [figure]


@pytest.mark.parametrize(
    "text",
    [
        "R1 cites F12 at P0; see OPT2, D2L37, NF-3, p95, v2.1 and 3.11.2.",
        "需求R1引用F12，优先级P0。",
        "1. Open it\n2) Save it\n  3.1. Close it\n## 4 Scope\n5、关闭\n6.保存",
        "### 1、背景\n2.1 Export as utf-8",
        "Do this: (1) open, (2) save.",
        "Set `retries = 5`.\n```python\nsleep(30)\n```",
        "See https://example.com/2026/42 and notes.md:12-14 [3].",
        "Step 3 of section 4.2 favours option 2; 第3步选方案2。",
        "Use 2FA, UTF-8, TLS 1.3 and ISO 27001; a 3rd try returns 404.",
        "One of the two options may ship in March, a day later.",
        "这一点十分重要，万一失败，千万不要一起上线，两个方案都一样。",
    ],
)
def test_names_numbering_and_code_are_not_figures(text):
    assert unsourced(text) == []


def test_figures_come_back_as_written_in_order_and_once():
    text = "Saves $4,500 in 3-5 days (40%), or $4,500 by 2026-05-01.\n转化率提升15%，需要三个月。"
    assert unsourced(text, "40%") == ["$4,500", "3-5 days", "2026-05-01", "15%", "三个月"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("12 × 40 = 480", []),
        ("12x40=480", []),
        ("12 seats * $40/month = $480 a month, and $480 is too much", []),
        ("$480 (12 × $40)", []),
        ("480 = 12 × 40", []),
        ("12台×40美元＝480美元", []),
        ("(12 + 40) × 500 = 26,000", []),
        ("12 + 40 × 500 = 20,012", []),
        ("500 × (1 - 20%) = 400", []),
        ("20% of 500 = 100", []),
        ("12 / 40 = 30%", []),
        ("500 / 12 = 41.7", []),
        ("500 / 12 ≈ 41", []),
        ("12 × 40 = 480, and 480 + 500 = 980", []),
        ("12 × 40 = 490", ["490"]),
        ("500 / 12 = 41.9", ["41.9"]),
        ("(12 + 40) × 500 = 20,012", ["20,012"]),
        ("13 × 40 = 520", ["13", "520"]),
        ("12 / (40 - 40) = 7", ["7"]),
        ("12 seats at $40 cost $480", ["$480"]),
    ],
)
def test_arithmetic_counts_only_when_it_is_right_and_starts_from_known_figures(text, expected):
    assert unsourced(text, "12 seats at $40, 500 orders, 20% off") == expected


def test_a_figure_at_the_end_of_a_long_source_is_found():
    known = KnownFigures(["filler 1\n" * 30_000 + "It costs $77."])
    assert known.unsourced("1, $77 and $78") == ["$78"]
    assert known.unsourced("$77") == []


def test_a_long_table_supports_what_a_short_one_does():
    rows = 'north,12,345,2026-03-14,7.5%,"1,200",30 days\n| 2 hours | 88 |\nsüd;4,5;x\n'
    text = "12, 345, 14 March, 7.5%, 1200, 30 days, 120 minutes, 88%, 4.5; but 200, 30% and 5"
    assert unsourced(text, rows) == unsourced(text, rows * 300) == ["200", "30%", "5"]


PIECES = [*"0159.,;:-/()=×%$万点十半两年月日成 \nkm", "one", " hundred", "May ", " days", "pm", "2026", "１"]


@settings(max_examples=400, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=14).map("".join))
def test_any_text_supports_itself(text):
    assert all(figure in text for figure in unsourced(text))
    assert unsourced(text, text) == []
