import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.evidence.library import Library
from engine.kinds.small.pairing import Reading
from engine.kinds.small.quantities import DAY, HOUR, find_quantities
from engine.kinds.small.statements import statements_of
from engine.records.evidence import Source


def read(text, name="notes.md", question="Which?", options=("Alpha", "Beta")):
    source = Source(name=name, format="csv" if name.endswith(".csv") else "markdown", text=text)
    return Reading(question, options, statements_of(Library([source]).passages()))


@pytest.mark.parametrize(
    ("text", "dimension", "value"),
    [
        ("It takes twenty-five working days.", "duration", 25 * DAY),
        ("There is a 36-hour window.", "duration", 36 * HOUR),
        ("It is shut from 22:30 until 01:00.", "duration", 2.5 * HOUR),
        ("It is off between 9 am and noon.", "duration", 3 * HOUR),
        ("The quote is £41.5k.", "money", 41_500),
        ("The budget is 2 million.", "money", 2e6),
        ("It sees 7,200 requests per hour.", "count/time", 2),
        ("It weighs 1.5 tonnes.", "mass", 1500),
        ("It reads 99.4% of them.", "share", 99.4),
        ("We expect 265 paying guests.", "count", 265),
    ],
)
def test_a_figure_is_put_on_its_scale(text, dimension, value):
    [found] = find_quantities(text)
    assert (found.dimension, found.value) == (dimension, pytest.approx(value))


@pytest.mark.parametrize(
    "text", ["Version 3.1 is out.", "See clause 9.", "It was built in 2019.", "Ask SEC-212."]
)
def test_names_and_years_are_not_figures(text):
    assert find_quantities(text) == []


def test_dates_compare_however_they_are_written():
    first, second, third = find_quantities("On 2027-03-01, on March 2nd, 2027 and on 12 April 2027.")
    assert (second.value - first.value, third.value - first.value) == (1, 42)


@pytest.mark.parametrize(
    ("text", "need", "room"),
    [
        ("Restores must finish within 4 hours.\n\nA restore took 9 hours.", "9 hours", "4 hours"),
        ("Uptime must be at least 99.9%.\n\nUptime was 99.5%.", "99.9%", "99.5%"),
        ("Uptime must stay above 99.9%.\n\nUptime was 99.5%.", "99.9%", "99.5%"),
        ("A bug may ship if it hits fewer than 1% of orders.\n\nThe bug hits 6% of orders.", "6%", "1%"),
        ("Do not lift in winds above 35 km/h.\n\nWinds will reach 18 km/h.", "18 km/h", "35 km/h"),
        ("Video stalls on anything less than 2 Mbps.\n\nVideo gets 8 Mbps there.", "2 Mbps", "8 Mbps"),
        ("The crate must be there by 14 April.\n\nThe crate arrives on 27 April.", "27 April", "14 April"),
    ],
)
def test_the_wording_tells_the_need_from_the_room(text, need, room):
    best = read(text).pairs()[0]
    assert (best.need.text, best.room.text) == (need, room)


def test_a_figure_that_only_paces_or_dates_something_is_left_out():
    assert read("Audits come every 6 months. The last fire was two years ago.").figures == []


@pytest.mark.parametrize("delimiter", [",", ";", "\t"])
def test_a_cell_takes_its_unit_from_the_header(delimiter):
    table = "task,effort_days,monthly_cost\nAlpha,31,600\nBeta,4,90\n".replace(",", delimiter)
    figures = [(f.text, f.dimension) for f in read(table, "plan.csv").figures]
    assert figures[:2] == [("31 days", "duration"), ("600", "money")]


def test_what_dearer_rows_have_more_of_is_room():
    table = "model,run_hours,charge_minutes,price\nAlpha,7,90,$210\nBeta,14,30,$520\n"
    rooms = {figure.text: figure.room for figure in read(table, "trial.csv").figures}
    assert rooms["7 hours"] > 0
    table = table.replace("charge_minutes", "boot_seconds")
    assert {figure.text: figure.room for figure in read(table, "trial.csv").figures}["90 seconds"] < 0


def test_a_dated_source_turns_a_deadline_into_time_left():
    reading = read(
        "Launch chat, 2 September\n\nThe site must be live by 30 September.\n\nThe site takes 7 weeks.",
        "a.txt",
    )
    assert reading.pairs()[0].room.text == "28 days (2 September to 30 September)"


def test_a_wrapped_sentence_is_one_statement():
    reading = read("Restores must finish\nwithin 4 hours. Dr. Ames agrees.\n")
    assert [s.text for s in reading.statements] == [
        "Restores must finish within 4 hours.",
        "Dr. Ames agrees.",
    ]


@pytest.mark.parametrize("cell", ["3000", "3000.0", '"3,000"', "3 000", "3E+03"])
def test_a_table_reads_the_same_however_it_was_saved(cell):
    [figure] = read(f"Requests Per Second,Plan\n{cell},Alpha\n", "plans.csv").figures
    assert (figure.dimension, figure.value, figure.statement.cells[0][1]) == ("count/time", 3000, "Alpha")


def test_an_ambiguous_cell_is_not_compared():
    assert read("plan;seats\nAlpha;3.000\n", "plans.csv").figures == []


PIECES = (
    '0~1,200~3.5~$~%~k~-~:~,~.~|~"~(~09:30~5pm~to~May~31~2027-02-30~half~twice~one~hundred'
    "~a~per~each~days~kg~m~must~within~under~if~Alpha~Beta~\n~\n\n~#"
)


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(PIECES.split("~")), max_size=40), st.sampled_from(["a.md", "a.csv"]))
def test_any_text_gives_only_pairs_of_like_figures(pieces, name):
    for pair in read("name,per day,cost\n" + " ".join(pieces), name).pairs(least=-99):
        assert pair.need.dimension == pair.room.dimension
        assert pair.margin >= 0


def test_a_limit_is_not_compared_with_its_own_repetition():
    assert read("The cellar must stay under 12 C.\n\nThe cellar alarm is set to 12 C.").pairs() == []
