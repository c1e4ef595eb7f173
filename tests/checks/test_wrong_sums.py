import pytest

from engine.checks.arithmetic import wrong_sums


@pytest.mark.parametrize(
    "written",
    [
        "$84,000 + $25,000 = $210,000",
        "$84,000 in year 1 + $25,000 (onboarding) = $210,000",
        "$84,000 a year plus $25,000 comes to $210,000",
        "$210,000 ($84,000 + $25,000)",
        "12 seats × $40 = $840",
        "12 - 9 = 4 days",
        "(4 + 5) × 2 = 14 weeks",
        "20% of 500 = 120",
        "$100 + $50 ≈ $200",
        "3万元+2万元=6万元",
        "60,318 / 35 = 1,923 million",
        "$600 + $300 = $900k",
        "10M / 2M = 5 million",
        "$84,000** + **$25,000** = **$210,000",
        "$84,000 [F2] + onboarding $25,000 (one-off, year 1) = $210,000",
        "$84,000 of licences + $25,000 of onboarding and data migration = $210,000",
        "$84,000 less $25,000 leaves $69,000",
        "4 weeks plus 5 weeks is 6 weeks",
        "2 weeks + 3 days = 5 days",
        "¥900,000 + $1,000 = $901,000",
        "$7,000/month × 12 months = $21,000",
        "50 seats at $40 = $2,400",
        "$100 × 1.07^2 = $130",
        "9 万元（扩容）+ 租金 12 万元 = 25 万元",
        "9 万元加上 12 万元，合计 25 万元",
        "6500－5200＝1500",
    ],
)
def test_a_wrong_sum_is_found(written):
    assert wrong_sums(f"In all: {written}.") == [written]
    assert len(wrong_sums(f"- **Total**: {written}")) == 1


@pytest.mark.parametrize(
    "text",
    [
        "$84,000 + $25,000 = $109,000",
        "$84,000 + $25,400 = $110,000",
        "$0.7M + $0.2M = $0.9M",
        "100 / 3 = 33.3",
        "$84,000 + 7% = $89,880",
        "$84,000 × (1 + 7%) = $89,880",
        "$40 a month × 10 seats = $4,800 a year",
        "$10 × 12 = $120 + $5 = $125",
        "2 × 6 = 3 × 4",
        "hosting + $25,000 + $5,000 = $210,000",
        "{licence} + $25,000 + $5,000 = $210,000",
        "$84,000 + $25,000 + hosting = $210,000",
        "$100 × 1.07^2 = $114.49",
        "It takes 6 weeks (3-4 engineers).",
        "Score 4/5 = good, and 24/7 support = 3 people",
        "2 weeks + 7 days = 3 weeks",
        "60,318 / 35 = 1,723 million",
        "1.2 + 0.3 million = 1.5 million",
        "6 × 2 = 12 万元",
        "每月 6 万元 × 2 年 = 144 万元",
        "[2 + 3] × 4 = 20",
        "$100 × 1.07² = $114.49",
        "2 ** 3 = 8 and 3**2 + 1 = 10",
        "HK$500 + $300 = HK$800",
        "¥900,000 + $1,000 = $7,000",
        "3 seats at $40 + $100 = $220",
        "It is $500 - that is $300 + $200 = $500.",
        "$84,000 + hosting for 3 years = $210,000",
        "The tax on $8 + $2 is $1.",
        "$84,000 + $25,000 is $9,000 over budget.",
        "$500 plus $20 a seat is $900.",
        "Price $10 - $20 → $15.",
        "It took 6 weeks (2 engineers + 1 designer).",
        "扩容费 9 万元加闲置租金（6 万元 × 2）= 21 万元",
        "A 10 x 12 room is $500.",
        "-5 + 8 = 3",
        "It is -(2 + 6) / 4 = -2.",
        "It is -(2 + 6) + 10 = 2.",
        "9 - 12 = 3 days short.",
        "$90 - $120 = -$30.",
        "$90 - $120 = $-30.",
        "$90 - $120 = ($30).",
        "max(0, 600 - 500) × $120 = $12,000",
        "600M - 500M = 100M events × $120 per million = $12,000",
        "P95 = 200 ms and retries = 3",
        "40 weeks × 1.3 = 52 weeks / 46 × $200,000 = $226,087",
    ],
)
def test_a_right_or_partly_worded_sum_is_let_be(text):
    assert wrong_sums(text) == []


@pytest.mark.parametrize("written", ["41 - 47 = 6", "$47 - $41 = -$6", "-(2 + 6) / 4 = 2"])
def test_a_result_with_the_wrong_sign_is_wrong(written):
    assert wrong_sums(f"It is {written}.") == [written]
