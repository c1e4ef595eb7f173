import pytest

from engine.records.evidence import Source
from engine.runs.audit.report import audit_run
from tests.runs.builders import call, element, fact, make_inputs, move, objection, spoke, started, stopped

MUST = "Works offline"
INPUTS = make_inputs(must=[MUST], notes="Accounts hold up to 80,000 invoices.\nExports time out at 30 s.\n")
R1 = element("R1", "Export up to 80000 invoices quickly.", facts=["F1"], covers=[])
R1_FIXED = element("R1", "Export up to 80000 invoices in 30 seconds.", facts=["F1"], covers=[])
R2 = element(
    "R2", "Queue an export until the network returns.", facts=["F2"], covers=[MUST], rules=["a", "b"]
)
FACTS = [fact("F1", "Accounts hold up to 80,000 invoices."), fact("F2", "Exports time out at 30 s.")]


def debate(**planted):
    """A clean run. Events 2, 4, 5, 6, 7 and 8 are its turns, and `planted` overrides their fields."""
    turns = {
        "research": ("researcher", {"facts": FACTS}),
        "draft": ("writer", {"elements": [R1, R2]}),
        "review": ("reviewer", {"objections": [objection("O1", "R1")]}),
        "answer": ("writer", {"elements": [R1_FIXED], "moves": [move("O1", "writer", "patched")]}),
        "rule": ("arbiter", {"moves": [move("O1", "arbiter", "ruled", outcome="fixed")]}),
        "structure": ("arbiter", {"notes": {"summary": "Invoices can be exported."}}),
    }
    events = [spoke(role, name, **fields | planted.get(name, {})) for name, (role, fields) in turns.items()]
    return [started(), events[0], call(), *events[1:], stopped()]


def findings(events, inputs=INPUTS):
    report = audit_run(inputs, events, covering=["requirement"])
    return [
        (question, item.kind, item.role, item.event, item.subject)
        for question in ("lost", "unsupported", "idle")
        for item in getattr(report, question)
    ]


def answering_with(*elements, **fields):
    return debate(answer={"elements": [R1_FIXED, *elements], **fields})


def r2(facts=("F2",), **content):
    return R2.model_copy(update={"content": R2.content | content, "facts": list(facts)})


def test_a_clean_run_has_no_findings():
    assert findings(debate()) == []


@pytest.mark.parametrize(
    ("events", "expected"),
    [
        (answering_with(r2(facts=[])), [("fact_dropped", "writer", 6, "F2")]),
        (debate(draft={"elements": [R1, r2(facts=[])]}), [("fact_unused", "writer", 4, "F2")]),
        (debate(draft={"elements": [R1, r2(covers=[])]}), [("must_uncovered", "writer", 4, MUST)]),
        (answering_with(r2(rules=["a"])), [("content_cut", "writer", 6, "R2")]),
        (debate(structure={"elements": [r2(statement="Queue it.")]}), [("content_cut", "arbiter", 8, "R2")]),
        (
            debate(rule={"moves": [move("O1", "arbiter", "pressed")]}),
            [("objection_unsettled", "arbiter", 8, "O1")],
        ),
        (
            answering_with(dropped=["R2"]),
            [
                ("element_dropped", "writer", 6, "R2"),
                ("fact_dropped", "writer", 6, "F2"),
                ("must_dropped", "writer", 6, MUST),
            ],
        ),
    ],
)
def test_a_loss_is_traced_to_its_role_and_event(events, expected):
    assert findings(events) == [("lost", *item) for item in expected]


def test_a_cut_that_an_objection_asked_for_is_no_loss():
    def cutting(allows_cut):
        raised = [objection("O1", "R1", related=["R2"], allows_cut=allows_cut)]
        return debate(review={"objections": raised}, answer={"elements": [r2(rules=["a"])]})

    assert findings(cutting(True)) == []
    assert findings(cutting(False)) == [("lost", "content_cut", "writer", 6, "R2")]


def test_a_stand_in_for_a_must_have_does_not_hide_that_it_was_missed():
    stand_in = element("R3", MUST, covers=[MUST]).model_copy(update={"flagged": "Nobody covered it."})
    events = debate(draft={"elements": [R1, r2(covers=[])]}, structure={"elements": [stand_in]})
    assert findings(events) == [("lost", "must_uncovered", "writer", 4, MUST)]


def test_an_unfinished_run_has_not_lost_what_it_had_yet_to_use():
    assert findings(debate(draft={"elements": [R1]})[:5]) == []


def test_an_invented_figure_is_blamed_on_whoever_wrote_it_first():
    events = debate(
        review={"objections": [objection("O1", "R1", suggestion="Say 250 ms, as 97% expect.")]},
        answer={"elements": [element("R1", "Export 80,000 invoices in 250 ms.", facts=["F1"])]},
        structure={"notes": {"summary": "Exports take 250 ms and save $9,000."}},
    )
    report = audit_run(INPUTS, events, covering=[]).unsupported
    assert [(item.role, item.event, item.subject) for item in report] == [
        ("reviewer", 5, "250 ms"),
        ("reviewer", 5, "97%"),
        ("arbiter", 8, "$9,000"),
    ]
    assert report[0].message.endswith("It stands in R1, summary.")
    assert report[1].message.endswith("It is not in the final draft.")


def test_evidence_that_arrived_during_the_run_supports_a_figure():
    page = Source(name="https://example.com", text="It saves $9,000.")
    assert (
        findings(debate(research={"sources": [page]}, structure={"notes": {"summary": "Saves $9,000."}}))
        == []
    )


def test_a_turn_that_repeats_the_draft_idled_if_it_cost_a_call():
    events = debate(structure={"elements": [R1_FIXED, R2], "notes": {}})
    assert findings(events) == []
    events.insert(7, call("arbiter"))
    assert findings(events) == [("idle", "no_change", "arbiter", 9, "structure")]


def test_a_patch_that_changed_nothing_idled():
    assert findings(debate(answer={"elements": [R1]})) == [("idle", "empty_patch", "writer", 6, "O1")]


@pytest.mark.parametrize("by_rule", [[], [objection("O1", "R1", raised_by="code", outcome="upheld")]])
def test_a_reviewer_that_never_objects_idled(by_rule):
    events = [*debate(review={"objections": by_rule})[:5], spoke("arbiter", "rule"), stopped()]
    assert findings(events) == [("idle", "never_objects", "reviewer", 5, "review")]


def test_a_last_review_that_finds_nothing_is_not_idle():
    events = debate()
    assert findings([*events[:6], spoke("reviewer", "review", round=2), *events[6:]]) == []
