"""What a reader looks for on a page: a figure's origin, what changed, and the findings that matter."""

from engine.records.evidence import Source
from engine.records.transcript import INHERIT, Turn
from tests.render.html.test_page import read, texts
from tests.render.html.traces import timed
from tests.support import results


def origins(page, selector):
    return [(button.get_text(), button["commandfor"]) for button in page.select(f"{selector} button")]


def test_each_figure_leads_to_its_own_origin_and_no_tag_repeats_it():
    page = read(results.costed_decision())
    assert origins(page, ".lead") == [
        ("$273,750", "working-W4"),
        ("$305,800", "working-W5"),
        ("$300,000", "quote-F5"),
    ]
    assert texts(page, "#working-W4 .inputs .aside")[-1] == "assumption No source gives this figure."
    assert texts(page, "#working-W3 q mark") == ["120", "$65", "3 years"]


def test_a_figure_is_not_linked_inside_a_longer_one():
    result = results.costed_decision()
    result.decision.rationale, result.decision.facts = "Not $273,750,000 or $273,750.5, but $273,750.", []
    assert [button.next_sibling for button in read(result).select(".lead button")] == ["."]


def test_a_reopened_decision_speaks_in_sentences_and_sets_old_objections_apart():
    result = results.costed_decision()
    inherited = Turn(speaker="code", action=INHERIT, objections=result.objections[1:])
    page = read(result, events=timed(result.created_at, (0, inherited)))
    assert "it was “Buy Ledgerly”, and it is now “Build it ourselves”" in texts(page, "#previous")[0]
    assert texts(page, "#previous blockquote") == [result.facts[5].quote]
    assert not page.select("#changes .diff")
    assert [thread["id"] for thread in page.select(".earlier ol")] == ["O2"]
    assert texts(page, ".matrix .caution") == ["was 4/5, until the arbiter changed it O1"]


def test_ten_findings_come_first_with_their_remedies_and_the_rest_are_grouped():
    result = results.review()
    vague = result.objections[2]
    result.objections[0].question, result.objections[0].history = "Which window is right?", "persisting"
    vague.quote, vague.patch, vague.history = "quickly", "within 5 days", "new"
    result.objections += [vague.model_copy(update={"id": f"O{number}"}) for number in range(6, 15)]
    result.review.since, result.review.resolved = "20261103-090000-aaaa", ["O20"]
    result.review.resolved_findings = [vague.model_copy(update={"id": "O20", "problem": "It had no owner."})]
    page = read(result)
    first = texts(page, "#standing li")
    assert len(first) == 10
    assert first[0].endswith("Question for the author: Which window is right?")
    assert first[3].endswith("Fix: quickly → within 5 days")
    assert len(page.select("#further details")) == 1
    assert len(page.select("#further li")) == 3
    assert "10 new, 1 persisting, 1 resolved" in texts(page, ".vitals")[0]
    assert "It had no owner." in texts(page, "#resolved")[0]


def test_a_word_file_shows_tables_and_marks_only_live_findings():
    result = results.review()
    inputs = results.inputs_of(result)
    text = "a\nb\nc\nMake returns easy for everyone.\n\n"
    text += "| Step |  | Time |\n| A \\| B | x | y |\n| Refund | | quickly |\n"
    inputs.documents = [Source(name=inputs.documents[0].name, format="docx", text=text)]
    result.objections[2].quote = "quickly"
    page = read(result, inputs)
    cells = [[cell.get_text().strip() for cell in row.select("td")] for row in page.select(".cells tr")]
    assert cells == [["Step", "", "Time"], ["A | B", "x", "y"], ["Refund", "", "quickly"]]
    assert texts(page, "[data-line='8'] mark") == ["quickly"]
    assert texts(page, "[data-line='4'] mark") == []
    assert page.select_one("#finding-O3 .permalink")["href"] == "#finding-O3"


def test_a_total_that_code_computed_is_not_called_a_missing_quote():
    result = results.decision()
    result.facts[6] = result.facts[6].model_copy(update={"source": "total of budget.csv", "rows": [2, 3]})
    assert texts(read(result), "#quote-F7 .aside")[-1].startswith("Code computed this")


def test_a_figure_in_any_field_of_a_part_opens_the_quote_that_the_part_cites():
    assert ("18%", "quote-F2") in origins(read(results.full_prd()), "#G1")
