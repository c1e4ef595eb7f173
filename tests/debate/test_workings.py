"""Workings, limits and reopening, through whole decisions."""

import re
from pathlib import Path

import pytest

from tests.support.scripts import NOTHING, answering, for_each, raising

NOTES = """\
The hosted plan is $40 per seat per month.

We have 50 seats, and plan for three years.

Running it ourselves costs $20,000 a year, after a one-off $15,000.

Setting it up takes 4 weeks.

Moving the data takes another 5 weeks.

The old contract ends in 6 weeks.

The Osaka office was quoted ¥900,000.
"""
HOSTED, OWN, MUST = "Hosted plan", "Run it ourselves", "Live before the old contract ends"
DECIDE = ("decide", "Which mail service?", "--option", HOSTED, "--option", OWN, "-s", "notes.md", "--json")


def cite(seen, words):
    return re.search(rf"\[(F\d+)\][^\n]*{re.escape(words)}", seen.text)[1]


def given(seen, name, value, unit, words):
    return {"name": name, "value": value, "unit": unit, "facts": [cite(seen, words)]}


def working(name, option, expression, unit, *inputs, purpose="part"):
    return {
        "name": name, "label": name.replace("_", " "), "for_option": option, "inputs": list(inputs),
        "expression": expression, "unit": unit, "purpose": purpose,
    }  # fmt: skip


def licence(seen, price="40", words="hosted plan is"):
    inputs = (
        given(seen, "price", price, "USD per seat per month", words),
        given(seen, "seats", "50", "seats", "50 seats"),
    )
    return working("licence", "OPT1", "price * seats * 12", "USD per year", *inputs)


def cost_model(seen, **changes):
    years = given(seen, "years", "3", "years", "three years")
    own = (
        given(seen, "upkeep", "20000", "USD per year", "$20,000"),
        given(seen, "setup", "15000", "USD", "$15,000"),
    )
    weeks = given(seen, "setup", "4", "weeks", "4 weeks"), given(seen, "move", "5", "weeks", "5 weeks")
    workings = [
        working("hosted_total", "OPT1", "licence * years", "USD", years, purpose="cost"),
        licence(seen, **changes),
        working("own_total", "OPT2", "setup + upkeep * years", "USD", *own, years, purpose="cost"),
        working("own_time", "OPT2", "setup + move", "weeks", *weeks),
    ]
    return {"workings": workings}


def cases(text="It costs {hosted_total} in all.", limits=lambda seen: []):
    def reply(seen):
        written = seen.fill()
        for case in written.values():
            case["limits"] = []
        written["OPT1"]["case"], written["OPT2"]["limits"] = text, limits(seen)
        return written

    return reply


@pytest.fixture(autouse=True)
def team(moot, endpoint):
    Path("notes.md").write_text(NOTES, encoding="utf-8")
    endpoint.on("writer", "workings", cost_model)
    endpoint.on("writer", "cases", cases())
    endpoint.on("reviewer", "review", NOTHING)
    endpoint.on(
        "arbiter", "decide", {"ruling": "OPT1", "rationale": "It is ${hosted_total} against {own_total}."}
    )


def values(result):
    return {each["label"]: each["value"] for each in result["workings"]}


def test_totals_are_computed_traced_and_written_into_the_prose(moot, endpoint):
    result = moot(*DECIDE).json
    assert values(result) == {
        "licence": "24000",
        "hosted total": "72000",
        "own total": "75000",
        "own time": "9",
    }
    quotes = {fact["id"]: fact["quote"] for fact in result["facts"]}
    price = result["workings"][0]["inputs"][0]
    assert quotes[price["fact"]][slice(*price["span"])] == "$40"
    decision = result["decision"]
    assert decision["rationale"] == "It is $72,000 against $75,000."
    assert decision["cases"][0]["case"] == "It costs $72,000 in all."
    assert result["unsourced_figures"] == []
    assert {(f["figure"], f["working"]) for f in result["figures"] if f["where"] == "rationale"} == {
        ("$72,000", "W1"), ("$75,000", "W3"),
    }  # fmt: skip
    flip = next(each for each in decision["break_evens"] if each["input"] == "price")
    assert (flip["flips_at"], flip["overtaken_by"]) == ("41.6667", OWN)
    assert flip["statement"] in decision["would_reverse"]
    assert "$72,000" in endpoint.asked("arbiter", "decide")[0].prompt


def test_a_refused_working_goes_back_and_is_then_named(moot, endpoint):
    endpoint.on("writer", "workings", lambda seen: cost_model(seen, price="45"))
    result = moot(*DECIDE, "--out", "r.md").json
    report = Path("r.md").read_text(encoding="utf-8")
    assert "W2: Code refused the working “licence”" in report
    assert not re.search(r"^- W\d\s*$", report, re.MULTILINE)
    assert "does not hold 45" in endpoint.asked("writer", "workings")[1].text
    assert set(values(result)) == {"own total", "own time"}
    assert [n["about"] for n in result["notices"] if n["code"] == "flagged"] == ["W1", "W2"]
    assert result["decision"]["cases"][0]["case"] == "It costs [not computed] in all."


@pytest.mark.parametrize("case", ["It costs {hosted_total} in all.", "It costs $72,000 in all."])
def test_a_patch_to_an_input_reaches_every_total_and_sentence(moot, endpoint, case):
    endpoint.on("writer", "cases", cases(case))
    endpoint.on("reviewer", "review", raising({"target": "W2"}), times=1)

    def patch(seen):
        inputs = [licence(seen)["inputs"][0], {"name": "seats", "value": "60", "unit": "seats", "facts": []}]
        return answering("patch", working=[{"id": "W2", "inputs": inputs}])(seen)

    endpoint.on("writer", "answer", patch)
    result = moot(*DECIDE).json
    assert result["decision"]["cases"][0]["case"] == "It costs $86,400 in all."
    assert result["workings"][0]["inputs"][1]["fact"] is None


@pytest.mark.parametrize("limits", [[], [{"need": "revenue", "limit": "enough", "bound": "at_least"}]])
def test_an_edit_that_comes_to_nothing_is_no_patch_and_adds_no_certainty(moot, endpoint, limits):
    def doubtful(seen):
        written = cases()(seen)
        written["OPT1"]["certainty"] = "low"
        return written

    edit = {"id": "OPT1", "limits": limits, "certainty": "high"}
    endpoint.on("writer", "cases", doubtful)
    endpoint.on("reviewer", "review", raising({"target": "OPT1"}), times=1)
    endpoint.on("writer", "answer", answering("patch", option=[edit]))
    result = moot(*DECIDE).json
    assert "no edit that names it changes anything" in endpoint.asked("writer", "answer")[1].text
    case = result["decision"]["cases"][0]
    assert (case["certainty"], case["status"]) == ("low", "new")


def test_an_upheld_objection_to_a_working_is_mended_before_the_choice(moot, endpoint):
    endpoint.on("reviewer", "review", raising({"target": "W2"}), times=1)
    endpoint.on(
        "writer", "answer", answering("patch", working=[{"id": "W2", "expression": "price * seats * 12 / 2"}])
    )
    endpoint.on("writer", "answer", answering("concede"), times=1)
    endpoint.on("arbiter", "check", for_each(outcome="fixed"))
    result = moot(*DECIDE).json
    assert result["objections"][0]["outcome"] == "fixed"
    assert "$36,000" in endpoint.asked("arbiter", "decide")[0].prompt


def test_a_conceded_fault_of_an_option_is_not_reworded_into_fixed(moot, endpoint):
    endpoint.on("reviewer", "review", raising({"target": "W2"}, {"target": "OPT2", "related": []}), times=1)
    endpoint.on("writer", "answer", answering("concede"))
    result = moot(*DECIDE).json
    [answered, mended] = endpoint.asked("writer", "answer")
    assert [list(seen.fill("answers")) for seen in (answered, mended)] == [["O1", "O2"], ["O1"]]
    assert result["objections"][1]["outcome"] == "upheld"


@pytest.mark.parametrize(("target", "code"), [("W2", 1), ("W3", 0)])
def test_only_the_chosen_options_workings_count_for_fail_on(moot, endpoint, target, code):
    endpoint.on("reviewer", "review", raising({"target": target}), times=1)
    endpoint.on("writer", "answer", answering("concede"))
    assert moot(*DECIDE, "--fail-on", "major").code == code


def limit_of(need, limit, words):
    return lambda seen: [
        {"need": need, "limit": f"{cite(seen, words)}: {limit}", "bound": "at_most", "must": "MH1"}
    ]


def test_code_compares_a_sum_with_its_limit_and_sets_the_mark(moot, endpoint):
    endpoint.on("writer", "cases", cases(limits=limit_of("own_time", "6 weeks", "old contract ends in")))
    decision = moot(*DECIDE, "--must", MUST).json["decision"]
    assert [(c["statement"], c["holds"], c["must"]) for c in decision["comparisons"]] == [
        ("9 weeks is over the limit of 6 weeks.", False, MUST)
    ]
    assert [case["disqualified"] for case in decision["cases"]] == [False, True]
    assert decision["break_evens"] == []


def test_a_month_that_ends_one_field_and_a_figure_that_opens_the_next_are_no_date(moot, endpoint):
    endpoint.on("writer", "cases", cases(limits=limit_of("own_time", "6 weeks", "old contract ends in")))
    result = moot(*DECIDE, "--must", "Live in March").json
    assert result["decision"]["cases"][1]["musts"][0]["reason"].startswith("9 weeks")
    assert result["unsourced_figures"] == []


def test_code_sets_a_date_against_a_deadline(moot, endpoint):
    Path("notes.md").write_text(f"{NOTES}\nReady 14 April.\n\nWe must move by 1 April.\n", encoding="utf-8")

    def limits(seen):
        return limit_of(f"{cite(seen, 'Ready')}: 14 April", "1 April", "We must move")(seen)

    endpoint.on("writer", "cases", cases(limits=limits))
    [mark] = moot(*DECIDE, "--must", MUST).json["decision"]["cases"][1]["musts"]
    assert (mark["status"], mark["reason"]) == ("fail", "14 April is later than 1 April.")


def test_code_counts_the_days_between_two_quotes(moot, endpoint):
    Path("notes.md").write_text(f"{NOTES}\nWe start on 24 June.\n\nIt ends 30 July.\n", encoding="utf-8")

    def workings(seen):
        left = given(seen, "left", "24 June to 30 July", "days", "It ends")
        left["facts"].append(cite(seen, "We start"))
        setup = given(seen, "setup", "4", "weeks", "4 weeks")
        return {"workings": [working("spare", "OPT2", "left - setup * 7", "days", left, setup)]}

    def limits(seen):
        return [{"need": f"{cite(seen, '4 weeks')}: 4 weeks", "limit": "left", "bound": "at_most"}]

    endpoint.on("writer", "workings", workings)
    endpoint.on("writer", "cases", cases("The other has {left}, with {spare} to spare.", limits))
    endpoint.on("arbiter", "decide", {"ruling": "OPT1"})
    result = moot(*DECIDE, "--out", "r.md", "--out", "r.html").json
    [spare], quotes = result["workings"], {fact["id"]: fact["quote"] for fact in result["facts"]}
    left = spare["inputs"][0]
    assert (spare["value"], left["value"], result["unsourced_figures"]) == ("8", "36", [])
    assert result["decision"]["comparisons"][0]["statement"] == "4 weeks is within the limit of 36 days."
    assert result["decision"]["cases"][0]["case"] == "The other has 36 days, with 8 days to spare."
    assert [quotes[left["fact"]], quotes[left["end_fact"]]] == ["We start on 24 June.", "It ends 30 July."]
    assert (
        "36 days (24 June to 30 July): “We start on 24 June.” notes.md:15, “It ends"
        in Path("r.md").read_text()
    )
    assert re.search(r"<q>We start on 24 June.</q>.*\s*<br><q>It ends", Path("r.html").read_text())


def test_yen_against_dollars_is_refused(moot, endpoint):
    endpoint.on("writer", "cases", cases(limits=limit_of("own_total", "¥900,000", "Osaka")))
    result = moot(*DECIDE, "--must", MUST).json
    assert result["decision"]["comparisons"] == []
    assert any("not in the same unit" in warning for warning in result["warnings"])


def test_a_wrong_sum_goes_back_and_is_flagged_though_its_total_is_quoted(moot, endpoint):
    endpoint.on("arbiter", "decide", {"ruling": "OPT1", "rationale": "So $15,000 + $40 = $20,000."})
    result = moot(*DECIDE).json
    assert any("is wrong: correct it" in seen.text for seen in endpoint.asked("arbiter", "decide"))
    assert result["status"] == "complete"
    assert "rationale: the sum “$15,000 + $40 = $20,000” is wrong." in result["warnings"]


def test_sources_that_disagree_stand_side_by_side(moot, endpoint):
    def record(seen):
        sides = [cite(seen, "4 weeks"), cite(seen, "6 weeks")]
        return {
            "disagreements": [{"about": "Time", "facts": sides, "why": "It is later.", "trusted": sides[1]}]
        }

    endpoint.on("arbiter", "record", record)
    result = moot(*DECIDE).json
    [found], quotes = result["decision"]["disagreements"], {f["id"]: f["quote"] for f in result["facts"]}
    assert "4 weeks" in quotes[found["facts"][0]]
    assert "6 weeks" in quotes[found["trusted"]]


def test_a_later_price_flips_a_reopened_decision_and_the_result_says_why(moot, endpoint):
    endpoint.on("arbiter", "record", {"would_reverse": ["A rise in the seat price."]})
    first = moot(*DECIDE).json
    Path("later.md").write_text("From May the price is $55 per seat per month.\n", encoding="utf-8")
    endpoint.on(
        "writer", "workings", lambda seen: {"workings": [licence(seen, "55", "From May")], "obsolete": []}
    )
    endpoint.on("arbiter", "decide", {"ruling": "OPT2"})
    endpoint.on(
        "arbiter",
        "record",
        lambda seen: {"since": {"why": "Now {hosted_total}.", "facts": [cite(seen, "From May")]}},
    )
    result = moot("revise", "last", "-s", "later.md", "--json").json
    previous = result["previous"]
    assert (first["previous"], values(result)["hosted total"]) == (None, "99000")
    assert (previous["run_id"], previous["choice"], previous["changed"]) == (first["run_id"], HOSTED, True)
    assert previous["why"] == "Now $99,000."
    assert [fact["source"] for fact in result["facts"] if fact["id"] in previous["facts"]] == ["later.md"]
    assert "Would reverse it: A rise in the seat price." in endpoint.asked("arbiter", "decide")[-1].prompt


def test_a_dropped_option_takes_its_workings_and_objections_along(moot, endpoint):
    endpoint.on("reviewer", "review", raising({"target": "OPT2"}), times=1)
    endpoint.on("writer", "answer", answering("concede"))
    assert moot(*DECIDE).json["objections"][0]["outcome"] == "upheld"
    assert moot("revise", "last", "--drop-option", OWN).code == 2
    assert moot("revise", "last", "--drop-option", "Pigeons").code == 2
    assert "is already an option" in moot("revise", "last", "--option", OWN).stderr
    endpoint.on("writer", "workings", {"workings": [], "obsolete": []})
    endpoint.on("writer", "cases", lambda seen: seen.fill())
    result = moot("revise", "last", "--drop-option", OWN, "--option", "Stay", "--json").json
    assert result["decision"]["options"] == [HOSTED, "Stay"]
    assert set(values(result)) == {"licence", "hosted total"}
    assert [(o["outcome"], o["raised_by"]) for o in result["objections"]] == [("withdrawn", "reviewer")]
    assert result["previous"]["changed"] is False


def shared_rate(seen, **years):
    """Both options pay one rate, and a row gives the same fee for two years."""
    rate = given(seen, "rate", 100, "USD per day", "$100")
    fees = [given(seen, name, "800", "USD", "| Fee") for name in ("fee_1", "fee_2")]
    term = given(seen, "years", "3", "years", "three years") | years
    days = [given(seen, f"days_{n}", str(n), "days per year", f"{n} days") for n in (2, 9)]
    hosted = "fee_1 + fee_2 + rate * days_2 * years"
    return {
        "workings": [
            working("hosted_total", "OPT1", hosted, "USD", *fees, rate, days[0], term, purpose="cost"),
            working("own_total", "OPT2", "rate * days_9 * years", "USD", rate, days[1], term, purpose="cost"),
        ]
    }


@pytest.mark.parametrize("fixed", [True, None])
def test_a_shared_figure_moves_everywhere_and_equal_cells_move_apart(moot, endpoint, fixed):
    notes = "Staff cost $100 per day.\n\nWe plan for three years.\n\nHosted takes 2 days a year.\n\n"
    table = "| Item | Y1 | Y2 |\n|---|---|---|\n| Fee ($) | 800 | 800 |\n"
    Path("notes.md").write_text(f"{notes}Our own takes 9 days a year.\n\n{table}", encoding="utf-8")
    endpoint.on("writer", "workings", lambda seen: shared_rate(seen, fixed=fixed))
    flips = {each["input"]: each for each in moot(*DECIDE).json["decision"]["break_evens"]}
    assert len(endpoint.asked("writer", "workings")) == 1
    assert flips["rate"]["flips_at"] == "76.1905"  # 1,600 + 6 × rate = 27 × rate
    assert "rate (wherever it is used) falls" in flips["rate"]["statement"]
    assert flips["fee_1"]["flips_at"] == flips["fee_2"]["flips_at"] == "1300"
    assert ("years" in flips) == (not fixed)


def test_judges_read_figures_as_readers_will_and_the_writer_keeps_its_names(moot, endpoint):
    endpoint.on("reviewer", "review", raising({"target": "OPT1", "problem": "Is {own_total} all?"}))
    endpoint.on("writer", "answer", answering("concede"))
    moot(*DECIDE)
    for seen in endpoint.asked("reviewer", "review")[0], endpoint.asked("arbiter", "decide")[0]:
        assert "It costs $72,000 in all." in seen.prompt and '"value": "$75,000"' in seen.prompt
    assert "Is $75,000 all?" in seen.prompt
    assert "It costs {hosted_total} in all." in endpoint.asked("writer", "answer")[0].prompt
