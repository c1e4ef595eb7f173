import pytest

from engine.evidence.totals import Condition, Table, TableError
from engine.records.evidence import Source

SHEET = """Costs

| Item | Site | Due | Cost |
|---|---|---|---|
| Clay | North | 2026-01-05 | $1,200.10 |
| Refund | north | 2026-02-01 | ($200) |
| Kiln | South | 2026-03-09 | $1.2M [=1240000] |
| Glaze | South | 2026-03-10 | |
| Rent | East | 2026-04-01 | see clause 4 |
| Duty | West | 2026-04-02 | €30 |
"""


def totals(*conditions, column="Cost", by=None):
    table = Table.holding(Source(name="costs.md", format="markdown", text=SHEET), 6)
    found = table.totals([Condition(*each) for each in conditions], column, by)
    return [(fact.quote.rpartition(": ")[2], fact.rows) for fact in found]


def test_cells_are_added_as_a_person_reads_them():
    assert totals(("Due", "<=", "2026-03"), by="site") == [("1000.10 USD", [5, 6]), ("1240000 USD", [7])]


def test_rows_are_counted_and_compared_as_numbers():
    assert totals(("Cost", ">", "999"), column=None) == [("2", [5, 7])]


def test_a_row_that_may_be_the_total_is_pointed_out():
    table = Table.holding(Source(name="a.csv", format="csv", text="Item,Cost\nClay,2\nGlaze,3\nAll,5\n"), 2)
    assert "line 4 equals the sum" in table.totals([], "Cost", None)[0].context


@pytest.mark.parametrize(
    ("condition", "cause"),
    [
        (("Site", "is not", "West"), "Line 9 has"),
        (("Site", "is not", "East"), "mixes EUR and USD"),
        (("Due", ">", "3/1/2026"), "not both numbers or ISO dates"),
        (("Place", "is", "East"), "Item . Site"),
        (("Site", "contains", "Mars"), "None of the table's 6 rows"),
    ],
)
def test_what_cannot_be_added_is_named(condition, cause):
    with pytest.raises(TableError, match=cause):
        totals(condition)
