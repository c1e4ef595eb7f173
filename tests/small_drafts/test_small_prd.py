from pathlib import Path

import pytest

MUST = "Messages never mention the treatment"


def statements(parts):
    return [part["statement"] for part in parts]


def quotes(result, part):
    return " ".join(fact["quote"] for fact in result["facts"] if fact["id"] in part["facts"])


@pytest.mark.parametrize("mode", ["debate", "pipeline", "single"])
def test_limits_figures_and_must_haves_keep_the_users_words(prd, mode):
    result = prd("--must", MUST, "--mode", mode, "--data-model")
    draft = result["prd"]
    assert statements(draft["non_goals"]) == ["We won't do online booking."]
    assert statements(draft["constraints"]) == ["A patient gets at most 2 reminders for one appointment."]
    assert [goal["measure"] for goal in draft["goals"]] == [
        "Last quarter 14% of appointments were no-shows. Our target is 6% by December."
    ]
    assert [(r["statement"], r["priority"]) for r in draft["requirements"] if r["covers"]] == [
        (f"{MUST}.", "P0")
    ]
    assert all(requirement["acceptance"] for requirement in draft["requirements"])
    assert draft["open_questions"][0]["question"] == "Nobody knows what the provider will charge."
    assert [rival["name"] for rival in draft["competitors"]] == ["Pingo"] and draft["entities"]
    assert "nightly backup" in quotes(result, draft["risks"][0])
    assert not result["unsourced_figures"]


def test_a_wish_becomes_a_requirement_of_its_module_that_cites_it(prd):
    result = prd()
    [wish] = [r for r in result["prd"]["requirements"] if r["priority"] == "P1"]
    assert quotes(result, wish) == "Dr. Osei would like cancelled slots offered to the waiting list."
    assert [m["name"] for m in result["prd"]["modules"] if m["id"] == wish["module"]] == ["Waiting list"]


def test_two_fixes_to_one_module_both_last_and_only_a_quoted_failure_is_major(prd):
    result = prd()
    raised = [(o["severity"], bool(o["facts"]), o["outcome"]) for o in result["objections"]]
    assert raised == [("major", True, "fixed"), ("minor", False, "fixed")]
    assert len(result["prd"]["modules"][0]["detail"]["exception_flows"]) == 2


def test_a_fix_that_the_judges_reject_leaves_the_objection_standing(prd, endpoint):
    endpoint.on(None, "covered", {"answer": "That is no answer, so no."})
    result = prd()
    assert {objection["outcome"] for objection in result["objections"]} == {"upheld"}
    assert len(result["prd"]["modules"][0]["detail"]["exception_flows"]) == 2


@pytest.mark.parametrize(
    "sentence",
    [
        "The system must offer the grower cancelled slots from the waiting list.",
        "The system must offer cancelled slots to the waiting list within 5 minutes.",
        "The system must offer cancelled slots to the waiting list of Dr.",
        "The system must print invoices.",
        "The system must offer cancelled slots to the waiting " + "list " * 30 + "and the.",
    ],
)
def test_a_borrowed_invented_stray_or_endless_sentence_gives_way_to_the_note(prd, endpoint, sentence):
    endpoint.on(None, "requirement", {"answer": sentence})
    written = statements(prd()["prd"]["requirements"])
    assert sentence not in written
    assert "Dr. Osei would like cancelled slots offered to the waiting list." in written


def test_a_writer_that_gives_nothing_usable_loses_no_must_have_and_says_so(prd, endpoint):
    for role in ("planner", "analyst", "architect", "writer"):
        endpoint.on(role, reply="no")
    result = prd("--must", MUST)
    [covering] = [r for r in result["prd"]["requirements"] if r["covers"] == [MUST]]
    assert covering["acceptance"] == [] and "no usable test" in covering["flagged"]


def test_a_silent_reviewer_is_not_approval(moot, endpoint):
    endpoint.on("reviewer", reply="no")
    assert moot("prd", "Send reminders by text.", "--json").json["status"] == "incomplete"


def test_with_no_notes_the_missing_target_is_asked_for_and_not_invented(moot):
    draft = moot("prd", "Add appointment reminders for patients", "--json").json["prd"]
    assert draft["goals"][0]["measure"].endswith("No target is set yet.")
    assert draft["open_questions"][0]["question"] == "What is the target for G1, and by when?"
    assert len(draft["modules"]) == 1 and draft["non_goals"][0]["certainty"] == "low"


def test_long_notes_make_no_long_prompts_and_what_was_left_out_is_said(prd, endpoint):
    words = [a + b + c for a in "bdfgklmprs" for b in "aeiou" for c in ("nt", "rk", "sh", "mp")]
    wishes = [f"Patients want {word} reminders from {word[::-1]}." for word in words]
    Path("notes.md").write_text("\n\n".join([*wishes, "x " * 5000]))
    result = prd()
    assert max(len(seen.text) for seen in endpoint.requests) < 2000
    assert any("more notes ask for something" in warning for warning in result["warnings"])


def test_a_chinese_brief_is_quoted_and_the_result_says_why(moot, endpoint):
    result = moot("prd", "给患者发送预约提醒短信。", "--must", "患者可以随时退订", "--json").json
    assert statements(result["prd"]["requirements"]) == ["给患者发送预约提醒短信。", "患者可以随时退订。"]
    assert any("只能用英文" in warning for warning in result["warnings"])


def test_a_goal_leaves_its_figures_to_the_quoted_measure(prd, endpoint):
    endpoint.on(None, "goal", {"goal": "Reduce no-shows by 6% by December.", "measure": "The no-shows."})
    assert statements(prd()["prd"]["goals"]) == ["Reduce no-shows."]


def test_a_negative_sentence_is_no_open_question_unless_it_admits_a_gap(prd):
    Path("notes.md").write_text(
        "Staff need a list of who has not confirmed.\n\nOne slot in five is never confirmed.\n\n"
        "We have not measured the no-shows."
    )
    draft = prd()["prd"]
    quoted = [q["question"] for q in draft["open_questions"] if not q["question"].endswith("?")]
    assert quoted == ["We have not measured the no-shows."]
    assert any("who has not confirmed" in statement for statement in statements(draft["requirements"]))


def test_an_arbiter_that_says_yes_to_everything_cannot_dismiss_what_the_draft_ignores(prd, endpoint):
    endpoint.on(None, "handle", "no")
    endpoint.on(None, "covered", {"answer": "It is all there, so yes."})
    assert [objection["outcome"] for objection in prd()["objections"]] == ["upheld", "upheld"]


def test_a_test_that_denies_what_the_requirement_allows_is_written_again(prd, endpoint):
    denial = {"when": "they try to opt out.", "given": "a patient exists.", "then": "the system denies it."}
    endpoint.on(None, "behaviour_test", lambda seen: denial if "opt out" in seen.prompt else None, times=1)
    [must] = [r for r in prd("--must", "Patients can opt out")["prd"]["requirements"] if r["covers"]]
    assert must["acceptance"][0]["then"] == "the system shows Patients can opt out"
    endpoint.on(None, "behaviour_test", lambda seen: denial if "opt out" in seen.prompt else None)
    result = prd("--must", "Patients can opt out")
    assert must["id"] in result["least_certain"] and must["certainty"] == "medium"


def test_a_verdict_whose_reason_ran_to_the_limit_closes_nothing(prd, endpoint):
    endpoint.on(None, "covered", {"answer": f"It is {'so ' * 64}so, so yes."})
    assert {objection["outcome"] for objection in prd()["objections"]} == {"upheld"}
