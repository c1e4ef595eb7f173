"""Whatever cut a format-1 source, the passages that its record quotes come back under their ids."""

from hypothesis import given, settings
from hypothesis import strategies as st

from engine.evidence.library import Library
from engine.records.evidence import Source
from engine.records.passages import Passages
from engine.runs.format_1.passages import recover_passages
from tests.runs.builders import call, spoke

PIECE = st.tuples(
    st.sampled_from(["a", "a a", "Go on.", "# T", "| 1 |", "甲"]), st.sampled_from([" ", "\n", "\n\n"])
)


def cut_as(name, pieces):
    text, spans = "", []
    for quote, gap in pieces:
        spans.append((len(text), len(text) + len(quote), None))
        text += quote + gap
    return Source(name=name, format="markdown", text=text, passages=Passages.pack(spans))


def recovered(sources, events):
    bare = [source.model_copy(update={"passages": None}) for source in sources]
    for source, passages in zip(bare, recover_passages(bare, [], events), strict=True):
        source.passages = passages
    return Library(bare)


@settings(deadline=None)
@given(st.lists(st.lists(PIECE, min_size=1, max_size=8), min_size=1, max_size=3), st.sets(st.integers(0, 23)))
def test_any_quoted_passages_keep_their_ids(files, chosen):
    sources = [cut_as(f"{number}.md", pieces) for number, pieces in enumerate(files)]
    old = Library(sources).passages()
    quoted = [fact for number, fact in enumerate(old) if number in chosen]
    library = recovered(sources, [spoke("researcher", "research", facts=quoted, read=[old[-1].id])])
    assert [library[fact.id] for fact in quoted] == quoted
    assert len(library) >= len(old)


def test_a_passage_that_only_a_prompt_listed_keeps_its_id():
    source = cut_as("a (1).md", [("Unseen.", " "), ("Two\nlines.", " "), ("Last.", "\n")])
    asked = call("researcher", task="research")
    listed = "From a (1).md (Costs):\n[F2] Two\nlines.\n[F3] Last."
    asked.content.messages[1]["content"] = f'<data name="passages">\n{listed}\n</data>'
    facts = recovered([source], [asked]).passages()
    assert [(fact.quote, fact.context) for fact in facts] == [
        ("Unseen.", None),
        ("Two\nlines.", "Costs"),
        ("Last.", "Costs"),
    ]
