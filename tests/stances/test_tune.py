"""`moot checklist tune`."""

from pathlib import Path

import pytest

from engine.checks.load import load_checklist
from engine.evaluation.stances.cases import load_cases
from engine.evaluation.stances.splits import split

NOUNS = ["list", "map", "form", "page", "menu", "feed", "cart", "chart", "log", "inbox"]
ASKED = "stance: You audit.\nchecks:\n  - {id: blame, question: 'Is it rude?'}\n"


def rows(template, defect):
    return [(template.format(noun), defect) for noun in NOUNS]


def tune(moot, cases, *options, name="core"):
    return moot("checklist", "tune", name, "--cases", cases, "--out", "tuned.yaml", *options)


def tuned(check_id):
    return next(check for check in load_checklist("tuned.yaml").checks if check.id == check_id)


def test_terms_are_added_removed_and_allowed_with_no_model(moot, statements, endpoint, monkeypatch):
    monkeypatch.delenv("MOOT_MODEL")
    monkeypatch.delenv("MOOT_BASE_URL")
    cases = statements(
        rows("The {} is zippy.", True)
        + rows("The {} is smooth.", True)
        + rows("The {} is modern.", False)
        + rows("The {} has smooth scrolling.", False)
    )
    report = tune(moot, cases, "--json").json
    rule = tuned("vague-term").rule
    assert ("zippy" in rule.terms, "modern" in rule.unless_measured) == (True, False)
    assert any("smooth" in phrase for phrase in rule.allow)
    assert report["test"]["before"]["f1"] < report["test"]["after"]["f1"] == 1
    assert "+        - zippy\n" in report["diff"]
    assert (moot("checklist", "lint", "tuned.yaml").code, endpoint.requests) == (0, [])


def test_chinese_terms_are_learnt(moot, statements):
    cases = statements(rows("{}页面要丝滑。", True) + rows("{}页面要登录。", False))
    assert tune(moot, cases, "--rules-only", "--json").json["test"]["after"]["f1"] == 1


def test_the_test_split_is_never_learnt_from(moot, statements):
    cases = statements(rows("The {} is zippy.", True) + rows("The {} is blue.", False))
    unseen = {case.row for case in split(load_cases([Path(cases)], "vague-term"), 0).test}
    before = tune(moot, cases, "--rules-only", "--json").json
    # The same texts fall into the same splits, so only the test rows' labels differ.
    both = rows("The {} is zippy.", True) + rows("The {} is blue.", False)
    named = [
        {"text": t, "defect": d, "words": [t.split()[1]] * (n in unseen)} for n, (t, d) in enumerate(both, 1)
    ]
    after = tune(moot, statements(named), "--rules-only", "--json", "--force").json
    assert after["diff"] == before["diff"] != ""


def test_a_change_that_wins_only_on_training_is_no_improvement(moot, statements):
    unique = [{"text": f"It is {noun}ish.", "defect": True, "words": [f"{noun}ish"]} for noun in NOUNS]
    outcome = tune(moot, statements(unique + rows("The {} is blue.", False)), "--rules-only")
    assert (outcome.code, Path("tuned.yaml").exists()) == (0, False)
    assert "vague-term: add" in outcome.stdout
    assert "No improvement" in outcome.stdout


def test_splits_are_disjoint_balanced_and_keep_copies_together(statements):
    file = statements(2 * (rows("A {}.", True) + rows("No {}.", False)))
    splits = split(load_cases([Path(file)], "x"), 3)
    assert [(len(part), sum(bool(case.labels) for case in part)) for part in splits] == [
        (24, 12),
        (8, 4),
        (8, 4),
    ]
    assert sum(len({case.source.text for case in part}) for part in splits) == 20


@pytest.fixture
def blame(statements):
    Path("team.yaml").write_text(ASKED)
    return statements(rows("You broke the {}.", True) + rows("We lost the {}.", False), check="blame")


def test_a_rewording_that_wins_is_kept(moot, blame, reviewer, endpoint):
    endpoint.on("reviewer", "reword", {"question": "Does it accuse the reader?"})
    reviewer(lambda line, seen: "accuse" in seen.text and "broke" in line)
    assert tune(moot, blame, "--json", name="team.yaml").json["test"]["after"]["f1"] == 1
    assert tuned("blame").question == "Does it accuse the reader?"
    assert Path("team.yaml").read_text() == ASKED


def test_examples_that_win_are_kept_and_a_quota_is_never_tried(moot, blame, reviewer, endpoint):
    endpoint.on("reviewer", "reword", {"question": "Find at least five problems."})
    reviewer(lambda line, seen: 'Fires on: "You broke' in seen.text and "broke" in line)
    tune(moot, blame, name="team.yaml")
    assert (len(tuned("blame").examples.fires), tuned("blame").question) == (2, "Is it rude?")
    assert not any("five problems" in seen.text for seen in endpoint.asked("reviewer", "review"))


def test_strictness_is_tuned(moot, statements):
    cases = statements(rows("The {} must be easy.", True) + rows("The old {0}: easy {0}.", False))
    tune(moot, cases, "--rules-only")
    assert load_checklist("tuned.yaml").strictness == "lenient"


def test_a_noisy_check_is_dropped(moot, statements):
    noisy = "- {id: long, question: 'Long?', rule_only: true, rule: {kind: long-sentence, max_words: 2}}"
    Path("team.yaml").write_text(f"extends: core\nchecks:\n{noisy}\n")
    tune(moot, statements(rows("The {} is blue.", False), check="long"), "--rules-only", name="team.yaml")
    assert load_checklist("tuned.yaml").checks == load_checklist("core").checks


def test_it_refuses_to_replace_its_origin_or_to_split_two_cases(moot, blame, statements):
    own = moot("checklist", "tune", "team.yaml", "--cases", blame, "--out", "team.yaml", "--force")
    few = tune(moot, statements([("A.", True), ("B.", False)]), "--rules-only")
    assert (own.code, few.code, Path("team.yaml").read_text()) == (2, 2, ASKED)
    assert "at least three" in few.stderr
