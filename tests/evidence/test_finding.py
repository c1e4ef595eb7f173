from pathlib import Path

import pytest

from engine.debate.prompt import show_facts
from engine.evidence.embeddings import Embedder
from engine.evidence.library import Library
from engine.evidence.meaning import Meaning
from engine.records.evidence import Source

CODE = """class Meter:
    def rate(self):
        # Up to a limit. Then more.
        if self.units > 10:
            return 2

    def reset(self):
        - self.units
"""


@pytest.fixture
def notes(monkeypatch, tmp_path):
    monkeypatch.setenv("MOOT_SEARCH_BY_MEANING", "true")
    monkeypatch.setattr("engine.evidence.embeddings.user_cache_path", lambda *_, **__: tmp_path)
    lines = [f"Invoice {n} was filed on time." for n in range(30)]
    lines[17] = "The puppy was ill, so we took her to the vet."
    Path("notes.txt").write_text("\n\n".join(lines))


def broken(*_):
    raise OSError("no route to the hub")


def test_meaning_finds_what_shares_no_word_and_vectors_are_kept(moot, notes, monkeypatch):
    find = ("sources", "notes.txt", "--find", "sick dog", "--budget", 30, "--json")
    found = moot(*find).json
    assert not found["warnings"]
    assert [(fact["line_start"], fact["source"]) for fact in found["found"][0]["passages"]] == [
        (35, "notes.txt")
    ]
    monkeypatch.setattr(Embedder, "_embed", broken)
    assert moot(*find).json == found


def test_without_the_model_words_are_used_with_a_warning(moot, notes, monkeypatch):
    monkeypatch.setattr(Embedder, "_fetched", broken)
    ran = moot("sources", "notes.txt", "--find", "puppy", "--budget", 30)
    assert (
        "notes.txt:35\nThe puppy" in ran.stdout and "words alone" in ran.stdout and "no route" in ran.stdout
    )


@pytest.mark.parametrize(("query", "budget"), [("puppy", 4000), ("小狗生病", 30)])
def test_the_model_is_not_fetched_where_it_cannot_help(moot, notes, monkeypatch, query, budget):
    monkeypatch.setattr(Meaning, "rank", broken)
    assert moot("sources", "notes.txt", "--find", query, "--budget", budget).code == 0


def test_code_keeps_its_lines_and_indentation():
    first, second = Library([Source(name="meter.py", text=CODE)]).passages()
    assert first.quote == CODE.partition("\n\n")[0]
    assert (second.quote, second.context) == ("    def reset(self):\n        - self.units", "class Meter:")
    assert "[F2]\n    def reset" in show_facts([second])


def test_github_is_read_and_other_hidden_folders_are_not(moot):
    for folder in (".github", ".cache"):
        Path("repo", folder).mkdir(parents=True)
        Path("repo", folder, "ci.yml").write_text("jobs:\n  test: {}\n")
    assert [each["source"] for each in moot("sources", "repo", "--json").json["sources"]] == [
        "repo/.github/ci.yml"
    ]
