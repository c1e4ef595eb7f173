"""A baseline and a person's rulings, where one finding stands for several lines."""

import shutil
from pathlib import Path

import pytest

OLD = ["Search", "Export", "Import", "Login"]


def write_spec(features):
    Path("spec.md").write_text(
        "## Requirements\n\n" + "".join(f"- {name} must be fast.\n" for name in features)
    )


def vague(moot, *flags):
    """Each finding's lines, outcome, and whether the baseline held it."""
    result = moot("review", "spec.md", "--rules-only", "--json", *flags).json
    found = [o for o in result["objections"] if o["check"] == "core.vague-term"]
    return [([o["line"], *o["related_lines"]], o["outcome"], o["in_baseline"]) for o in found]


@pytest.mark.parametrize(
    ("before", "after", "old_lines", "new_lines"),
    [
        (OLD, [*OLD, "Billing"], [3, 4, 5, 6], [7]),
        (OLD, ["Billing", *OLD], [4, 5, 6, 7], [3]),
        (OLD, ["Billing", *OLD, "Search"], [4, 5, 6, 7], [3, 8]),
        (OLD[:3], OLD, [3, 4, 5], [6]),
        ([*OLD, "Billing"], [*OLD[1:], "Billing"], [3, 4, 5, 6], []),
    ],
)
def test_a_baseline_tells_old_repeats_from_new_ones(moot, before, after, old_lines, new_lines):
    write_spec(before)
    moot("review", "spec.md", "--rules-only", "--out", "base.json")
    write_spec(after)
    expected = [(old_lines, "upheld", True), *([(new_lines, "upheld", False)] if new_lines else [])]
    assert vague(moot, "--baseline", "base.json") == sorted(expected)


def test_a_ruling_holds_for_the_lines_that_were_ruled_on_and_no_others(moot):
    write_spec(OLD)
    vague(moot)
    moot("overrule", "last", "O1", "--reason", "The glossary defines it.")
    write_spec(["Billing", *OLD[1:], "Reports"])
    assert vague(moot) == [([3, 7], "upheld", False), ([4, 5, 6], "overruled", False)]


def test_a_full_path_stays_as_given_and_a_ruling_on_it_holds_in_another_checkout(moot, monkeypatch):
    write_spec(OLD[:1])
    given = Path("spec.md").resolve()
    assert moot("review", given, "--rules-only", "--json").json["objections"][0]["source"] == str(given)
    moot("overrule", "last", "O1", "--reason", "The glossary defines it.")
    shutil.copytree("moot", "clone/moot")
    monkeypatch.chdir("clone")
    write_spec(OLD[:1])
    assert vague(moot) == [([3], "overruled", False)]
