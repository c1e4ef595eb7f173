import pytest


@pytest.fixture
def revise(moot, prd):
    prd()

    def run(*arguments):
        result = moot("revise", "last", *arguments, "--json").json
        outcomes = {o["outcome"] for o in result["objections"] if o["raised_by"] == "person"}
        return result, {change["element"]: change for change in result["changes"]}, outcomes

    return run


def test_a_new_figure_replaces_the_old_one_wherever_the_rule_stands(revise):
    # The rule cites F5, whose 5 is no figure.
    _, changes, outcomes = revise("Raise the limit to 5 reminders")
    reworded = {key[0]: change["after"].get("statement") for key, change in changes.items() if key[0] in "CR"}
    assert reworded == dict.fromkeys("CR", "A patient gets at most 5 reminders for one appointment.")
    assert outcomes == {"fixed"}


def test_a_new_must_have_gets_a_tested_requirement_and_no_other_changes(revise):
    result, changes, outcomes = revise("--must", "Patients can opt out of reminders")
    [added] = [r for r in result["prd"]["requirements"] if r["status"] != "unchanged"]
    assert added["covers"] == ["Patients can opt out of reminders"] and added["acceptance"]
    assert changes[added["id"]]["before"] is None and outcomes == {"fixed"}


def test_dropping_a_modules_only_requirement_drops_the_module(revise):
    result, _, outcomes = revise("Drop the waiting list")
    assert [module["name"] for module in result["prd"]["modules"]] == ["Reminders"]
    assert outcomes == {"fixed"}


@pytest.mark.parametrize("change", ["Remove the 2 reminders for one appointment", "Drop R2"])
def test_dropping_a_requirement_drops_its_feature_and_constraint(revise, change):
    result, _, outcomes = revise(change)
    draft = result["prd"]
    assert not draft["constraints"] and not any("at most" in r["statement"] for r in draft["requirements"])
    assert sum(len(module["features"]) for module in draft["modules"]) == len(draft["requirements"])
    assert outcomes == {"fixed"}


@pytest.mark.parametrize(
    "change",
    ["Change the tone to formal", "Drop the loyalty scheme", "Drop the reminders", "Make it shorter"],
)
def test_a_change_that_was_not_made_stands_and_harms_nothing(revise, change):
    _, changes, outcomes = revise(change)
    assert (changes, outcomes) == ({}, {"upheld"})


def test_an_addition_that_a_non_goal_rules_out_is_pointed_out(revise):
    result, _, _ = revise("Add online booking")
    assert "N1 may rule out what was added. Check it." in result["warnings"]
