"""Loading, extending, linting and writing checklists."""

from pathlib import Path

import pytest
from pydantic import BaseModel

from engine.checks.dump import create_checklist, revised_file, to_yaml
from engine.checks.lint import lint_file, quota_in
from engine.checks.load import available_checklists, find_checklist, load_checklist, load_checklists
from engine.checks.rules import check_text
from engine.checks.yaml_file import load_yaml
from engine.debate.roles import role_named
from engine.errors import InputError

PROJECT = Path("moot")
HEAD = "stance: You audit.\nincentive: You are credited for what stands.\n"
ONE_CHECK = "checks:\n  - id: a\n    question: Is it wrong?\n"


def write(text, name="team.yaml"):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text(text, encoding="utf-8")
    return name


def lint(path):
    remarks = lint_file(Path(path), writer_persona=role_named("writer", {}).persona, project_dir=PROJECT)
    return [(remark.level, remark.line, remark.message) for remark in remarks]


def names(checklist):
    return [check.name for check in checklist.checks]


@pytest.mark.parametrize("path", available_checklists().values(), ids=lambda path: path.stem)
def test_every_built_in_checklist_lints_clean(path):
    assert lint(path) == []


def test_the_scaffold_lints_clean_and_its_rules_work():
    path = create_checklist("support", None, PROJECT, force=False)
    assert lint(path) == []
    found = check_text(
        load_checklists(["support"], project_dir=PROJECT), "End users love frictionless forms", "en"
    )
    assert {hit.check for hit in found} == {"support.house-words", "core.vague-term"}
    with pytest.raises(InputError, match="already exists"):
        create_checklist("support", None, PROJECT, force=False)


@pytest.mark.parametrize(
    ("text", "line", "message"),
    [
        (HEAD + ONE_CHECK + "    severty: major\n", 6, "Did you mean `severity`?"),
        (HEAD + ONE_CHECK + "    severity: huge\n", 6, "'blocker', 'major' or 'minor'"),
        (HEAD + ONE_CHECK + "    rule:\n      term: [x]\n", 7, "Did you mean `terms`?"),
        (HEAD + ONE_CHECK + "    rule:\n      pattern: '(a'\n", 7, "not a regular expression"),
        (HEAD + ONE_CHECK + "    rule:\n      pattern: 'a*'\n", 7, "fire everywhere"),
        (HEAD + ONE_CHECK + "    rule:\n      kind: terms\n", 6, "needs `terms`"),
        (HEAD + ONE_CHECK + "    rule:\n      terms: [a, '*']\n", 7, "cannot be blank"),
        (HEAD + ONE_CHECK + "    rule_only: true\n", 6, "needs a `rule`"),
        (HEAD + ONE_CHECK + "  - id: a\n    question: Again?\n", 6, "used twice"),
        (HEAD + ONE_CHECK + "    question: Again?\n", 6, "given twice"),
        (HEAD + ONE_CHECK + "    examples:\n      fires:\n        - Note: this\n", 8, "Put quotes"),
        (HEAD + "checks:\n  - id: a\n    question: Is this: wrong?\n", 5, "put quotes"),
        (HEAD + 'checks:\n  - id: a\n    question: "Is it\n  - id: b\n', 5, "put quotes"),
        (HEAD + "checks:\n\t- id: a\n", 4, "not tabs"),
        (HEAD + "checks:\n  - id: a\n", 4, "no `question`"),
        (HEAD, 1, "no checks"),
        (ONE_CHECK, 1, "`stance` is missing"),
        ("# note\nextends: cor\n", 2, "Did you mean `core`?"),
        ("extends: team.yaml\n", 1, "Break the circle"),
        ("extends: core\ndrop:\n  - vague-term\n  - nothing\n", 4, "no inherited check"),
        (
            "extends: core\nchecks:\n  - id: vague-term\n    rule: {remove_terms: [zebra]}\n",
            4,
            "no term `zebra`",
        ),
        ("- a\n- b\n", 1, "`key: value`"),
    ],
)
def test_errors_name_file_and_line(text, line, message):
    with pytest.raises(InputError) as raised:
        load_checklist(write(text))
    assert str(raised.value).startswith(f"team.yaml:{line}: ")
    assert message in str(raised.value)
    assert "\n" not in str(raised.value)


def test_scalars_stay_as_typed_until_the_model_converts_them():
    class Brief(BaseModel):
        options: list[str]
        weight: float
        must: list[str] = []

    brief = load_yaml(Path(write("options: [no, 3.10, 2027-01-05]\nweight: 2\nmust:\n")), Brief)
    assert brief == Brief(options=["no", "3.10", "2027-01-05"], weight=2.0)


EDITS = (
    "extends: core\ndrop: [placeholder]\nchecks:\n  - id: vague-term\n"
    "    rule: {add_terms: [zippy], remove_terms: [fast], severity: major}\n"
)


def test_a_child_takes_its_parents_place_and_changes_only_what_it_names():
    (team,) = load_checklists(["core", write(EDITS), "./team.yaml"])
    assert (team.name, team.stance) == ("team", load_checklist("core").stance)
    (hit,) = check_text([team], "A fast, zippy, intuitive TBD", "en")
    assert (hit.check, hit.severity, hit.found) == ("core.vague-term", "major", ["zippy", "intuitive"])


@pytest.mark.parametrize("order", [1, -1])
def test_of_two_children_the_one_that_changed_a_check_keeps_it(order):
    files = [write(EDITS), write("extends: core\n" + ONE_CHECK, "other.yaml")][::order]
    panel = {checklist.name: names(checklist) for checklist in load_checklists(files)}
    assert "core.vague-term" in panel["team"]
    assert sorted(panel["team"] + panel["other"]) == sorted([*names(load_checklist("core")), "other.a"])


def test_a_projects_core_can_extend_the_built_in_one():
    write(EDITS, "moot/checklists/core.yaml")
    (core,) = load_checklists(["core"], project_dir=PROJECT)
    assert set(names(load_checklist("core"))) - set(names(core)) == {"core.placeholder"}


def test_a_custom_rule_looks_only_under_its_sections_and_words_its_own_finding():
    rule = "    rule:\n      pattern: 'v\\d+ api'\n      sections: [api]\n"
    rule += "      problem: '{found} went {x}'\n"
    team = load_checklists([write(HEAD + ONE_CHECK + rule)])
    (hit,) = check_text(team, "## Past\nThe V1 API.\n## API\nCall the V2 API.", "en")
    assert (hit.line, hit.problem) == (4, "“V2 API” went {x}")


def test_lint_runs_the_examples():
    examples = "    examples:\n      fires:\n        - a cat\n        - a dog\n      passes: [my cat]\n"
    found = lint(write(HEAD + ONE_CHECK + "    rule_only: true\n    rule: {terms: [cat]}\n" + examples))
    assert [(level, line) for level, line, _ in found] == [("error", 11), ("error", 12)]


def test_lint_warns_of_the_writers_persona_no_incentive_and_a_quota():
    persona = " ".join(role_named("writer", {}).persona.split())
    found = lint(write(f"name: x\nstance: >-\n  {persona} Find at least ten issues.\n{ONE_CHECK}"))
    assert [(level, line) for level, line, _ in found] == [("warning", 1), ("warning", 2), ("warning", 2)]
    assert all(
        word in message
        for word, (_, _, message) in zip(["incentive", "persona", "quota"], found, strict=True)
    )


@pytest.mark.parametrize(
    ("text", "is_quota"),
    [
        ("Raise 3-10 specific problems in every review.", True),
        ("You must find something.", True),
        ("每次评审至少提出五个问题。", True),
        ("Zero objections is a valid review.", False),
        ("Does each requirement have at least one acceptance test?", False),
    ],
)
def test_quotas(text, is_quota):
    assert bool(quota_in(text)) == is_quota


def test_what_show_prints_loads_again():
    core = load_checklist("core")
    assert load_checklist(write(to_yaml(core))) == core


@pytest.mark.parametrize("origin", ["core", "a/team.yaml"])
def test_a_revised_file_loads_as_the_revision_from_another_folder(origin):
    write("extends: core\n" + ONE_CHECK, "a/base.yaml")
    write("extends: base.yaml\nchecks:\n  - id: own\n    question: Is it ours?\n", "a/team.yaml")
    revised = load_checklist(origin)
    revised.strictness = "strict"
    del revised.checks[0]
    vague = next(check for check in revised.checks if check.id == "vague-term")
    vague.question, vague.severity = "Is it woolly?", "blocker"
    vague.rule.terms.append("no")
    vague.rule.unless_timed.remove("fast")
    vague.rule.allow.append("big toe")
    text = revised_file(revised, find_checklist(origin, None), Path("b/new.yaml"), None)
    again = load_checklist(write(text, "b/new.yaml"))
    assert (again.checks, again.strictness, again.stance) == (revised.checks, "strict", revised.stance)
    assert "intuitive" not in text


@pytest.mark.parametrize("order", [1, -1])
def test_a_check_that_two_children_inherit_unchanged_goes_to_the_stricter(order):
    files = [
        write(f"extends: core\nstrictness: {level}\n", f"{level}.yaml") for level in ("lenient", "strict")
    ]
    (strict,) = load_checklists(files[::order])
    assert (strict.name, names(strict)) == ("strict", names(load_checklist("core")))


def test_two_children_may_not_change_one_check_in_different_ways():
    assert load_checklists([write(EDITS), write(EDITS, "same.yaml")])[0].name == "team"
    with pytest.raises(InputError, match=r"`team` and `other` change the check `core.vague-term`"):
        load_checklists([write(EDITS), write(EDITS.replace("zippy", "nifty"), "other.yaml")])


@pytest.mark.parametrize(
    ("more", "severity"),
    [("", "blocker"), (", rule: {add_terms: [zippy]}", "blocker"), (", rule: {severity: major}", "major")],
)
def test_the_severity_set_on_an_inherited_check_holds_for_its_rule(more, severity):
    team = load_checklist(write(f"extends: core\nchecks:\n  - {{id: vague-term, severity: blocker{more}}}\n"))
    assert [hit.severity for hit in check_text([team], "It must be fast.", "en")] == [severity]
