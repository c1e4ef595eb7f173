import pytest

from engine.records.evidence import Fact
from engine.workings import WorkingError
from engine.workings.compute import bound_input


def counted(written, unit, quote, date=None):
    fact = Fact(id="F1", quote=quote or written, source="notes.md", line_start=1, line_end=1, date=date)
    return bound_input("gap", written, unit, [fact]).value


@pytest.mark.parametrize(
    ("written", "unit", "quote", "value"),
    [
        ("24 June to 30 June", "days", "From June 24 until 30 June.", "6"),
        ("3 May to 17 May", "weeks", "", "2"),
        ("20 December to 15 January", "days", "", "26"),
        ("1 February 2028 to 1 March", "days", "", "29"),
        ("1 December to 1 March 2028", "days", "", "91"),
        ("2026-01-01 to 2028-01-01", "days", "", "730"),
        ("3月10日到5月20日", "天", "", "71"),
        ("21:00 to 01:30", "hours", "Off at 9 pm, and back at 01:30.", "4.5"),
        ("12 May 21:00 to 14 May 01:00", "hours", "From 21:00 on 12 May to 01:00 on 14 May.", "28"),
        ("09:15 to 10:00", "minutes", "", "45"),
    ],
)
def test_code_counts_the_time_between_two_quoted_moments(written, unit, quote, value):
    assert counted(written, unit, quote) == value


def test_the_day_on_which_it_was_said_may_be_an_end():
    assert counted("24 June to 30 June", "days", "It goes off on 30 June.", "2026-06-24 10:02") == "6"


@pytest.mark.parametrize(
    ("written", "unit", "quote", "why"),
    [
        ("24 June to 30 June", "days", "From 25 June to 30 June.", "gives 24 June"),
        ("1 May 2026 to 9 May 2027", "days", "From 1 May 2026 to 9 May 2026.", "gives 9 May 2027"),
        ("02/03/2026 to 04/03/2026", "days", "", "beyond doubt"),
        ("May to June", "days", "From 3 May to 9 June.", "beyond doubt|one number"),
        ("30 June", "days", "", "two ends"),
        ("30 June to 21:00", "hours", "", "two ends"),
        ("30 June to 24 June", "days", "", "do not settle"),
        ("1 February to 1 March", "days", "", "do not settle"),
        ("1 February 2028 to 1 March 2028", "days", "From 1 February to 1 March.", "do not settle"),
        ("31 April to 9 May", "days", "", "do not settle"),
        ("9 May 2026 to 1 May 2026", "days", "", "ends before"),
        ("3 May to 9 May", "working days", "", "can be counted"),
        ("3 May to 9 July", "months", "", "can be counted"),
        ("09:00 to 17:00", "hours", "From 09:00 CET to 17:00 PST.", "time zones"),
    ],
)
def test_what_the_quotes_do_not_settle_is_refused(written, unit, quote, why):
    with pytest.raises(WorkingError, match=why):
        counted(written, unit, quote)
