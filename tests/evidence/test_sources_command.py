from pathlib import Path

import pytest
import yaml

from engine.evidence.formats.extract import Extract
from engine.evidence.load import reading_warnings


@pytest.fixture(autouse=True)
def notes(isolated):
    Path("notes").mkdir()
    Path("notes/plan.md").write_text("word" * 5 + "\n")
    Path("notes/logo.png").write_bytes(b"x")


def test_json_lists_what_is_read_and_skipped(moot):
    assert moot("sources", "notes", "--json").json == {
        "sources": [{"source": "notes/plan.md", "format": "markdown", "tokens": 11}],
        "skipped": [
            {"source": "notes/logo.png", "reason": ".png files are not supported. Give its content as text"}
        ],
        "warnings": ["Skipped in notes: logo.png (.png files are not supported. Give its content as text)."],
    }
    assert moot("sources", "notes", "--json", "--text").json["sources"][0]["text"] == "word" * 5 + "\n"


def test_the_listing_ends_with_the_total_and_shows_text_only_on_request(moot):
    listing = moot("sources", "notes").stdout
    assert [line.strip() for line in listing.splitlines()] == [
        "11  notes/plan.md",
        "skipped  notes/logo.png (.png files are not supported. Give its content as text)",
        "11  tokens in all, estimated",
    ]
    assert moot("sources", "notes", "--text").stdout == f"==> notes/plan.md <==\n{'word' * 5}\n\n{listing}"


def test_a_named_file_that_a_run_would_refuse_is_refused(moot):
    outcome = moot("sources", "notes/logo.png", "--json")
    assert (outcome.code, outcome.stdout) == (2, "")
    assert ".png files are not supported" in outcome.stderr


def test_omissions_are_grouped_by_cause_with_their_places():
    extract = Extract("a.pdf", "pdf")
    extract.omit("the font {detail} has no text", detail="Song {0}")
    for page in (1, 1, *range(2, 11)):
        extract.omit("a picture was not read", f"p{page}")
    assert reading_warnings(extract.source(), "en") == [
        "In a.pdf, the font Song {0} has no text.",
        "In a.pdf, a picture was not read (p1, p2, p3, p4, p5, p6, p7, p8 and 2 more).",
    ]


def test_the_encoding_setting_is_used(moot, monkeypatch):
    Path("a.txt").write_bytes("Цена\n".encode("koi8-r"))
    monkeypatch.setenv("MOOT_ENCODING", "koi8-r")
    assert moot("sources", "a.txt", "--text", "--json").json["sources"][0]["text"] == "Цена\n"


def test_only_the_hook_lets_empty_files_pass(moot):
    [hook] = yaml.safe_load((Path(__file__).parents[2] / ".pre-commit-hooks.yaml").read_text())
    command = [*hook["entry"].split()[1:], *hook["args"]]
    Path("new.md").touch()
    outcome = moot(*command, "new.md")
    assert (outcome.code, "every file is empty" in outcome.stderr) == (0, True)
    assert moot(*command, "absent.md").code == 2
    assert moot("review", "--rules-only", "new.md").code == 2
