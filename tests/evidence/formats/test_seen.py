import pytest

from engine.errors import InputError
from engine.evidence.formats import seen
from engine.evidence.formats.extract import Extract
from engine.evidence.formats.seen import Run, written
from engine.evidence.formats.symbols import to_unicode
from engine.evidence.formats.tables import Cell, grid, within_cell


@pytest.mark.parametrize(
    ("before", "raised", "after", "text"),
    [
        ("10", "6", " rows", "10^6 rows"),
        ("10", "-3", ".", "10^-3."),
        ("$19", "99", "", "$19^99"),
        ("2", "3", "5", "2^(3)5"),
        ("2", "3", ".5", "2^(3).5"),
        ("2", "n+1 ", "ways", "2^(n+1) ways"),
        ("1", "st", " May", "1st May"),
        ("Acme", "®", "", "Acme®"),
        ("$40", "[2]", "", "$40[2]"),
        ("40", " ", "50", "40 50"),
    ],
)
def test_raised_text_never_joins_a_number(before, raised, after, text):
    assert written([Run(before), Run(raised, raised=True), Run(after)]) == text


def test_what_is_left_out_is_reported_with_its_place():
    runs = [Run("$"), Run("49", struck=True), Run("59"), Run("0", hidden=True), Run("Z", font="Wingdings 3")]
    extract = Extract("a", "docx")
    seen.report(runs, extract, "Prices")
    assert written(runs) == "$59\ufffd"
    assert [(o.cause, o.place, o.detail) for o in extract.source().omissions] == [
        (seen.STRUCK, "Prices", ""),
        (seen.HIDDEN, "Prices", ""),
        (seen.SYMBOL, "Prices", "Wingdings 3"),
    ]


@pytest.mark.parametrize(
    ("font", "stored", "drawn"),
    [
        ("Symbol", "\uf0a3 200 ³±m\xb4\xb9\xae\xe5W", "≤ 200 ≥±μ×≠→∑Ω"),
        ("Wingdings", "üû\uf0fe\uf0fd¨JL\xe0", "✓✗☑☒☐☺☹→"),
        ("ABCDEF+Wingdings-Regular", "ü", "✓"),
        ("Wingdings 2", "POR£", "✓✗☑☐"),
        ("Symbol", "≤ 价", "≤ 价"),
        ("Calibri", "£ü", "£ü"),
    ],
)
def test_a_symbol_font_gives_what_it_draws(font, stored, drawn):
    assert to_unicode(stored, font) == drawn


def test_a_merged_cell_stands_wherever_it_reaches():
    rows = [
        [Cell("Prices", columns=3)],
        [Cell("Alder", rows=2), Cell("Basic"), Cell("EU", rows=3)],
        [Cell("Pro")],
        [Cell("Birch")],
        [Cell("", continues=True), Cell("None", columns=2)],
    ]
    assert list(grid(rows, "a")) == [
        ["Prices", "", ""],
        ["Alder", "Basic", "EU"],
        ["Alder", "Pro", "EU"],
        ["Birch", "", "EU"],
        ["Birch", "None", "None"],
    ]


def test_merges_cannot_multiply_a_small_table_past_the_limit():
    with pytest.raises(InputError, match="unpacks"):
        list(grid([[Cell("x" * 10_000, columns=200, rows=999)], *[[]] * 999], "a"))


def test_an_inner_table_pairs_values_only_with_a_certain_header():
    assert within_cell([["Seat", "Setup"], ["40", "$900"]]) == "Seat: 40; Setup: $900"
    assert within_cell([["SSO", "Yes"], ["Seats", "40"]]) == "[SSO; Yes] [Seats; 40]"
    assert within_cell([["Plan", "Fee"], ["A", "1"], ["B", "2"]], has_header=True) == (
        "[Plan: A; Fee: 1] [Plan: B; Fee: 2]"
    )
