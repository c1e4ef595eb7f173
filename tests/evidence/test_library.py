import pytest

from engine.evidence.library import Library
from engine.records.evidence import Source

FILLER = [f"Canteen menu week {n} lists soup and bread." for n in range(300)]


def source(name, *paragraphs):
    return Source(name=name, text="\n\n".join(paragraphs))


def selected(sources, queries, budget=150):
    return [fact.quote for fact in Library(sources).select(queries, budget)]


def test_ids_run_through_the_sources_and_survive_an_append():
    library = Library([source("a", "One.", "Two."), source("empty"), source("b", "Three.")])
    before = library.passages()
    assert [(fact.id, fact.source) for fact in library.add(source("c", "Four."))] == [("F4", "c")]
    assert library.passages()[:3] == before
    assert (len(library), library["F3"].source, library.passages("b")) == (4, "b", [library["F3"]])


@pytest.mark.parametrize("fact_id", ["F0", "F2", "F01", "f1", "F", "F-1", None])
def test_an_invented_id_is_not_there(fact_id):
    library = Library([source("a", "One.")])
    assert fact_id not in library
    with pytest.raises(KeyError):
        library[fact_id]


def test_everything_is_selected_when_it_fits():
    library = Library([source("a", *FILLER)])
    assert len(library.select(["soup"], library.tokens)) == 300
    assert len(library.select(["soup"], library.tokens - 1)) == 299


@pytest.mark.parametrize(
    ("query", "needle"),
    [
        ("Who migrates databases?", "The database migration takes a day."),
        ("医保支付何时上线？", "接入医保支付需要三十天。"),
        ("入店率", "统计⼊店的比例。"),
        ('NEAR("x" AND -y*) OR: backup^', "The backup is slow."),
    ],
)
def test_search_finds_stems_and_chinese_whatever_the_punctuation(query, needle):
    assert needle in selected([source("a", *FILLER[:150], needle, *FILLER[150:])], [query])


def test_every_query_gets_its_answer_in_source_order():
    tiles = [f"Roof tile batch {n} leaks." for n in range(40)]
    found = selected(
        [source("a", *FILLER, *tiles, *FILLER, "Parking is free.")], ["roof tile leaks", "parking"]
    )
    assert found[0] in tiles
    assert found[-1] == "Parking is free."


def test_a_hit_brings_its_neighbours():
    text = source("a", *FILLER[:150], "About the generator.", "It lasts nine hours.", *FILLER[150:])
    assert "It lasts nine hours." in selected([text], ["generator"])


def test_a_hit_brings_the_rest_of_a_small_file():
    notes = ["About the generator.", "Nothing new.", "Nobody came.", "It lasts nine hours."]
    assert selected([source("a", *FILLER), source("b", *notes)], ["generator"], 50) == notes


def test_a_rare_word_leads_to_a_passage_that_the_query_never_names():
    far = "Zephyr needs eight weeks to move."
    sources = [source("a", *FILLER, far, *FILLER), source("b", "The old server only runs Zephyr.")]
    assert far in selected(sources, ["Retire the old server?"])


def test_without_a_hit_the_opening_is_read():
    assert selected([source("a", *FILLER)], ["?", ""], 40) == FILLER[:2]


def test_a_source_added_after_a_search_is_searched():
    library = Library([source("a", *FILLER)])
    library.select(["soup"], 50)
    (added,) = library.add(source("b", "The generator is new."))
    assert added in library.select(["generator"], 50)
