"""PRDs, from one page to hundreds of requirements."""

from engine.kinds.prd.record import (
    PRD,
    Acceptance,
    Competitor,
    Entity,
    Feature,
    Goal,
    Metric,
    Module,
    ModuleDetail,
    NonFunctional,
    Note,
    Persona,
    Question,
    Requirement,
    Statement,
)
from engine.records.base import Risk
from engine.records.brief import Brief
from engine.records.evidence import Coverage
from engine.records.objection import Patch
from engine.records.result import UnsourcedFigure
from tests.support.results.common import fact, objection, patched, result_of, ruled


def requirement(number, module, priority, statement, *tests, **fields):
    acceptance = [Acceptance(given=given, when=when, then=then) for given, when, then in tests]
    return Requirement(
        id=f"R{number}",
        module=module,
        priority=priority,
        statement=statement,
        acceptance=acceptance,
        **fields,
    )


def module(number, name, responsibility, features, **fields):
    listed = [Feature(name=feature, priority=priority) for feature, priority in features.items()]
    return Module(id=f"M{number}", name=name, responsibility=responsibility, features=listed, **fields)


def full_prd():
    visits = "notes/library-visits.md"
    musts = ["No tool is promised twice", "Works on a volunteer's phone"]
    modules = [
        module(
            1,
            "Catalogue",
            "Knows every tool and whether it can be lent.",
            {"Add a tool": "P0", "Mark for repair": "P1"},
            detail=ModuleDetail(
                id="D1",
                description="Volunteers keep one record for each physical tool.",
                business_rules=["A tool under repair cannot be reserved."],
                main_flow=["The volunteer photographs the tool.", "The system gives it a shelf code."],
                exception_flows=["If the photo fails to upload, the record is saved without it."],
            ),
        ),
        module(
            2,
            "Loans",
            "Reserves, lends and takes back tools.",
            {"Reserve": "P0", "Check out and return": "P0", "Waiting list": "P2"},
            depends_on=["M1"],
            detail=ModuleDetail(
                id="D2",
                description="A member reserves a tool for a range of days and collects it at the desk.",
                business_rules=["A loan lasts at most 7 days.", "Reservations of one tool never overlap."],
                interactions=["Days that are taken are greyed out in the calendar."],
                main_flow=[
                    "The member picks a tool and the days.",
                    "The system holds the tool.",
                    "The volunteer scans the shelf code at collection.",
                ],
                branch_flows=["A member may cancel until collection."],
                exception_flows=["If the tool is not back in time, the next member is offered other days."],
                analytics_events=["loan_reserved", "loan_returned"],
                facts=["F3"],
            ),
        ),
        module(
            3, "Reminders", "Tells members when a tool is due.", {"Due-date text": "P1"}, depends_on=["M2"]
        ),
    ]
    requirements = [
        requirement(
            1,
            "M1",
            "P0",
            "A volunteer can add a tool from a phone.",
            (
                "a screen 360 px wide",
                "the volunteer saves a name and photo",
                "the tool is listed as available",
            ),
            covers=[musts[1]],
        ),
        requirement(
            2,
            "M2",
            "P0",
            "The system refuses a reservation that overlaps another for the same tool.",
            ("a drill reserved for 3 to 5 May", "a member asks for 5 May", "the next free day is offered"),
            ("two requests for the same days", "both arrive together", "exactly one succeeds"),
            covers=[musts[0]],
            facts=["F3"],
            status="revised",
            certainty="high",
        ),
        requirement(
            3,
            "M3",
            "P1",
            "A member gets a text message 24 hours before a tool is due.",
            ("a loan due on Friday at noon", "it is Thursday at noon", "one message is sent"),
            facts=["F2"],
            certainty="low",
            flagged="No source says that members have agreed to text messages.",
        ),
    ]
    prd = PRD(
        title="Toolshed: lending for community tool libraries",
        summary="Toolshed replaces the paper ledger with reservations that cannot clash and reminders that "
        "need no volunteer. The first release serves one library, from a phone.",
        notes=[
            Note(
                id="B1", topic="background", text="Loans are kept on paper and copied weekly.", facts=["F1"]
            ),
            Note(id="B2", topic="positioning", text="For volunteer-run libraries with no IT support."),
            Note(id="B3", topic="value_proposition", text="Fewer late tools, and no Sunday copying."),
            Note(id="B4", topic="differentiation", text="One flat price, whatever the membership."),
        ],
        personas=[
            Persona(id="U1", name="Desk volunteer", needs="To lend a tool with a queue waiting."),
            Persona(id="U2", name="Member", needs="To know that a tool will be there on Saturday."),
        ],
        constraints=[Statement(id="C1", statement="Libraries have no computer at the desk.")],
        goals=[
            Goal(
                id="G1",
                statement="Tools come back on time.",
                measure="Late loans fall from 18% to 8%.",
                facts=["F2"],
            ),
            Goal(
                id="G2", statement="No tool is promised twice.", measure="No clash in the first six months."
            ),
        ],
        non_goals=[Statement(id="N1", statement="Taking payments or deposits.")],
        competitors=[
            Competitor(
                id="X1",
                name="ShelfShare",
                strengths="An established catalogue.",
                weaknesses="Charges per member.",
                our_difference="A flat price.",
                facts=["F4"],
            ),
            Competitor(
                id="X2",
                name="A shared spreadsheet",
                strengths="Free and familiar.",
                weaknesses="Allows clashes.",
                our_difference="Clashes are refused.",
                assumption=True,
            ),
        ],
        modules=modules,
        requirements=requirements,
        non_functional=[
            NonFunctional(
                id="NF1",
                category="Performance",
                statement="Check-out completes within 2 s on a 3G connection.",
                verification="A throttled browser test in CI.",
            )
        ],
        metrics=[
            Metric(id="SM1", name="Late loans", target="8% or less", method="Monthly, from return times.")
        ],
        entities=[
            Entity(id="E1", name="Tool", fields=["shelf_code: text", "state: available, lent or in repair"]),
            Entity(
                id="E2",
                name="Loan",
                fields=["starts_on: date", "due_on: date"],
                relations=["Belongs to one Tool"],
            ),
        ],
        risks=[
            Risk(
                id="K1",
                risk="Volunteers go back to paper on busy days.",
                likelihood="medium",
                impact="high",
                mitigation="Trial it on two Saturdays beside the ledger.",
            )
        ],
        open_questions=[Question(id="Q1", question="Who pays for the text messages?")],
    )
    return result_of(
        "prd",
        Brief(
            text="A lending app for community tool libraries", must=musts, sources=[visits], data_model=True
        ),
        prd=prd,
        facts=[fact(number, visits, number + 2) for number in range(1, 5)],
        objections=[
            objection(
                1,
                "core.vague-term",
                "R2",
                "blocker",
                '"Handles clashes sensibly" cannot be tested.',
                "Say what happens to the second request.",
                patched(
                    "It is now refused.",
                    "R2",
                    {"statement": "The system handles clashes sensibly."},
                    {"statement": requirements[1].statement},
                ),
                ruled("fixed", "The outcome can be observed.", "reviewer"),
            ),
            objection(
                2,
                "core.missing-exception-flow",
                "R3",
                "major",
                "Nothing says what happens when a message cannot be delivered.",
                "Show undelivered reminders to the desk volunteer.",
                ("writer", "rebutted", "Delivery is the carrier's concern."),
                ruled("upheld", "A silent failure defeats the first goal."),
            ),
            objection(
                3,
                "core.scope-conflict",
                "N1",
                "minor",
                "Without deposits, costly tools may not come back.",
                "Record cash deposits.",
                ruled("accepted_risk", "The libraries lend without deposits today."),
            ),
            objection(
                4,
                "core.undefined-state",
                "D1",
                "minor",
                "A lost tool has no state.",
                "Add one.",
                ("writer", "rebutted", "It stays lent until a volunteer closes the loan."),
                ruled("withdrawn", "That covers it.", "reviewer"),
            ),
        ],
        unsourced_figures=[
            UnsourcedFigure(figure="8%", where="G1"),
            UnsourcedFigure(figure="2 s", where="NF1"),
        ],
        least_certain=["R3"],
        coverage=Coverage(sources=1, passages=5, passages_read=5),
    )


def revision():
    """The full PRD after `revise`: one requirement changed, one added and a question dropped."""
    result = full_prd()
    prd = result.prd
    details = [item.detail for item in prd.modules if item.detail]
    for part in [*details, *(part for _, parts in prd if isinstance(parts, list) for part in parts)]:
        part.status = "unchanged"
    before = prd.requirements[2].statement
    prd.requirements[2].statement = "A member gets an email 24 hours before a tool is due."
    prd.requirements[2].status = "revised"
    added = requirement(
        4, "M3", "P2", "A member can stop reminders.", ("a reminder", "they opt out", "no more come")
    )
    prd.requirements.append(added)
    result.changes = [
        Patch(element="R3", before={"statement": before}, after={"statement": prd.requirements[2].statement}),
        Patch(
            element="R4", before=None, after=added.model_dump(include={"statement", "priority", "acceptance"})
        ),
        Patch(element="Q1", before={"question": prd.open_questions.pop().question}, after=None),
    ]
    result.parent_run_id, result.run_id = result.run_id, "20261105-141200-b81d"
    result.brief.changes = ["Send reminders by email, not by text message."]
    return result


def one_page_prd():
    return result_of(
        "prd",
        Brief(text="Add a CSV export button to the loan list"),
        rounds=1,
        prd=PRD(
            title="CSV export of the loan list",
            summary="A button on the loan list downloads the rows in view as a CSV file.",
            goals=[
                Goal(
                    id="G1", statement="Nobody retypes the list.", measure="The next report uses the export."
                )
            ],
            non_goals=[Statement(id="N1", statement="Scheduled exports.")],
            modules=[module(1, "Export", "Turns the filtered list into a file.", {"Export button": "P0"})],
            requirements=[
                requirement(
                    1,
                    "M1",
                    "P0",
                    "The file holds exactly the rows that match the current filter.",
                    ("a filter on late loans", "the treasurer exports", "the file lists only late loans"),
                ),
                requirement(
                    2,
                    "M1",
                    "P1",
                    "An empty list cannot be exported.",
                    ("no matching loan", "the list is shown", "the button is disabled"),
                ),
            ],
        ),
    )


def large_prd(count=200):
    """The full PRD, grown to `count` requirements in modules of ten, with an objection to every fourth."""
    result = full_prd()
    prd, model = result.prd, result.prd.modules[1]
    prd.modules = [
        model.model_copy(
            update={
                "id": f"M{number}",
                "name": f"Area {number}",
                "depends_on": [f"M{number // 2}"] if number > 1 else [],
                "detail": model.detail.model_copy(update={"id": f"D{number}"}),
            }
        )
        for number in range(1, (count + 9) // 10 + 1)
    ]
    prd.requirements = [
        prd.requirements[1].model_copy(update={"id": f"R{index + 1}", "module": f"M{index // 10 + 1}"})
        for index in range(count)
    ]
    result.objections += [
        result.objections[0].model_copy(update={"id": f"O{index + 5}", "target": item.id})
        for index, item in enumerate(prd.requirements[::4])
    ]
    return result
