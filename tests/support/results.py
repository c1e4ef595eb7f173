"""Model-written results of every kind, built in code, for the tests and benchmarks of the reports."""

from datetime import UTC, datetime

from engine.records.base import Risk
from engine.records.brief import Brief
from engine.records.decision import Comparison, CriterionScore, Decision, MustMark, OptionCase
from engine.records.document import Document, Review, Section
from engine.records.evidence import Coverage, Fact, Source
from engine.records.inputs import Inputs
from engine.records.objection import Move, Objection, Patch, ReviewerScore
from engine.records.prd import (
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
from engine.records.result import Result, UnsourcedFigure
from engine.records.usage import Usage

HOSTILE = (
    "<script>alert(1)</script> <img src=x onerror=alert(1)> [link](javascript:alert(1)) "
    "![i](http://x.invalid/i) | cell | "
    '\x1b[31mred\x1b]0;title\x07 [bold]rich[/] {{ 7*7 }} "]; click M1 call x() \u202eflip\x00 &amp;\n'
    "# Injected heading\n\n```\n- item\n=HYPERLINK(1) **bold** </td></style>"
)

SOURCES = {
    "notes/search-trial.md": """# Search trial, October

We replayed one week of catalogue queries against three set-ups.
Postgres full-text search answered at 180 ms (p95) on 2.1 million products.
The hosted service answered at 45 ms (p95) and corrected typing errors.
The hosted service keeps its index in Virginia and offers no EU region on our plan.
OpenSearch answered at 70 ms (p95) on three nodes.

## People
Nobody on the team has run OpenSearch in production.
Searches with no result were 11% of the week, and half of those were typing errors.
""",
    "notes/budget.csv": "item,monthly_eur\nPostgres replica,240\nHosted search,1150\nOpenSearch nodes,690\n",
    "notes/library-visits.md": """# Visits to four tool libraries

Volunteers record loans in a paper ledger and copy them to a sheet on Sundays.
About 18% of loans come back late, and nobody has time to phone.
Two members were promised the same tile cutter on one Saturday in May.
ShelfShare charges per member and has no deposit handling.
The treasurer retypes the loan list every month for the insurer.
""",
    "资料/故障复盘.md": """# 十一月支付故障复盘

大促当晚旧网关超时 47 分钟，失败订单 3200 笔。
新网关已在测试环境压测到每秒 900 笔，尚未接入退款。
财务要求十二月二十日之后冻结支付链路的变更。
""",
    "docs/returns-spec.md": """# Self-service returns

## Goals
Make returns easy for everyone.

## Requirements
A customer can start a return within 30 days of delivery.
The refund is issued quickly.
Label printing: TBD.

## Policy
Returns are accepted for 14 days after delivery.
""",
}


def fact(number, source, line, end=None):
    lines = SOURCES[source].split("\n")[line - 1 : end or line]
    return Fact(id=f"F{number}", quote="\n".join(lines), source=source, line_start=line, line_end=end or line)


def objection(number, check, target, severity, problem, suggestion, *moves, **fields):
    """Each move is (by, action, text) and, optionally, a dict of further fields. The last one may end it."""
    thread = [
        Move(objection=f"O{number}", by=by, round=1 + index // 2, action=action, text=text, **dict(*more))
        for index, (by, action, text, *more) in enumerate(moves)
    ]
    if thread and thread[-1].outcome:
        fields |= {"outcome": thread[-1].outcome, "reason": thread[-1].text, "decided_by": thread[-1].by}
    return Objection(
        id=f"O{number}",
        round=1,
        check=check,
        target=target,
        severity=severity,
        problem=problem,
        suggestion=suggestion,
        thread=thread,
        **fields,
    )


def ruled(outcome, reason, by="arbiter"):
    return by, "accepted" if by == "reviewer" else "ruled", reason, {"outcome": outcome}


def patched(text, element, before, after):
    return "writer", "patched", text, {"patches": [Patch(element=element, before=before, after=after)]}


def result_of(kind, brief, **fields):
    outcomes = [item.outcome for item in fields.get("objections", [])]
    fixed, upheld, overruled = (outcomes.count(name) for name in ("fixed", "upheld", "overruled"))
    defaults = {
        "run_id": "20261104-093015-7c2e",
        "created_at": datetime(2026, 11, 4, 9, 30, 15, tzinfo=UTC),
        "mode": "debate",
        "models": dict.fromkeys(("researcher", "writer", "reviewer", "arbiter"), "qwen:qwen-plus"),
        "status": "complete",
        "stop_reason": "converged",
        "rounds": 2,
        "reviewer_score": ReviewerScore(
            raised=len(outcomes),
            fixed=fixed,
            upheld=upheld,
            overruled=overruled,
            score=fixed + upheld - overruled,
        ),
        "usage": Usage(calls=14, prompt_tokens=31250, completion_tokens=4820, cost_usd=0.0183, seconds=74.2),
    }
    return Result(kind=kind, brief=brief, **defaults | fields)


def inputs_of(result):
    """The frozen inputs that go with one of these results, so that its quotes can be shown in context."""

    def sources(names):
        return [Source(name=name, format="markdown", text=SOURCES[name]) for name in names if name in SOURCES]

    return Inputs(
        run_id=result.run_id,
        parent_run_id=result.parent_run_id,
        created_at=result.created_at,
        kind=result.kind,
        brief=result.brief,
        sources=[Source(name="brief", text=result.brief.text), *sources(result.brief.sources)],
        documents=sources(result.brief.files),
    )


def decision():
    options = ["Postgres full-text search", "A hosted search service", "Self-managed OpenSearch"]
    musts = ["Customer data stays in the EU", "p95 latency under 200 ms"]
    criteria = {"running cost": 3, "relevance": 2}
    trial = "notes/search-trial.md"

    def case(number, text, facts, marks, scores, **fields):
        return OptionCase(
            id=f"OPT{number}",
            option=options[number - 1],
            case=text,
            facts=facts,
            musts=[
                MustMark(must=must, status=status, reason=reason, facts=cited)
                for must, (status, reason, cited) in zip(musts, marks, strict=True)
            ],
            scores=[
                CriterionScore(criterion=name, weight=criteria[name], score=score, reason=reason, facts=cited)
                for name, (score, reason, cited) in zip(criteria, scores, strict=True)
            ],
            total=(3 * scores[0][0] + 2 * scores[1][0]) / 5,
            **fields,
        )

    cases = [
        case(
            1,
            "It met the latency limit at today's catalogue size, on a database that the team already runs.",
            ["F1", "F7"],
            [("pass", "It runs in our own database.", []), ("pass", "180 ms in the trial.", ["F1"])],
            [(5, "EUR 240 a month.", ["F7"]), (3, "It does not correct typing errors.", ["F6"])],
            status="revised",
            certainty="high",
        ),
        case(
            2,
            "It was the fastest in the trial and the only one that corrected typing errors.",
            ["F2"],
            [("fail", "The index is kept in Virginia.", ["F3"]), ("pass", "45 ms in the trial.", ["F2"])],
            [(1, "EUR 1,150 a month.", ["F7"]), (5, "It corrects typing errors.", ["F2"])],
            disqualified=True,
        ),
        case(
            3,
            "It leaves the most room for growth, and can be tuned for typing errors.",
            ["F4"],
            [("unknown", "The trial does not say where the nodes ran.", []), ("pass", "70 ms.", ["F4"])],
            [(3, "EUR 690 a month.", ["F7"]), (4, "Fuzzy matching is available, but was not tried.", [])],
            certainty="low",
        ),
    ]
    return result_of(
        "decision",
        Brief(
            text="Which search should the catalogue use next year?",
            options=options,
            must=musts,
            criteria=criteria,
            sources=[trial, "notes/budget.csv"],
        ),
        decision=Decision(
            options=options,
            choice=options[0],
            verdict="decided",
            rationale="It is the only option shown to meet both must-haves, and it is the cheapest to run. "
            "The hosted service is faster but keeps its index outside the EU.",
            facts=["F1", "F3", "F7"],
            confidence="medium",
            order_stable=True,
            dissent="Half of the empty searches are typing errors, which Postgres will not correct.",
            risks=[
                Risk(
                    id="K1",
                    risk="Latency passes 200 ms as the catalogue grows.",
                    likelihood="medium",
                    impact="high",
                    mitigation="Replay the trial each quarter, and alert at 190 ms.",
                    facts=["F1"],
                ),
                Risk(
                    id="K2",
                    risk="Shoppers who mistype keep finding nothing.",
                    likelihood="high",
                    impact="medium",
                    mitigation="Add trigram suggestions to empty result pages.",
                    facts=["F6"],
                ),
            ],
            would_reverse=[
                "The hosted service offers an EU region.",
                "The catalogue passes 3 million products.",
            ],
            conditions=["Search runs on its own replica."],
            missing_evidence=["How fast the catalogue is expected to grow."],
            cases=cases,
            comparisons=[
                Comparison(
                    statement="180 ms is below the limit of 200 ms",
                    holds=True,
                    option=options[0],
                    facts=["F1"],
                )
            ],
        ),
        facts=[
            *(fact(number, trial, line) for number, line in enumerate((4, 5, 6, 7, 10, 11), 1)),
            fact(7, "notes/budget.csv", 2, 4),
        ],
        objections=[
            objection(
                1,
                "decision-risk.overstated-evidence",
                "OPT1",
                "major",
                "The case says that latency is safe, but the trial covered only today's catalogue.",
                "Limit the claim to the size that was measured.",
                patched(
                    "The claim now names its limit.",
                    "OPT1",
                    {"case": "Its latency is safe, on a database that the team already runs."},
                    {"case": cases[0].case},
                ),
                ruled("fixed", "The case now claims only what was measured.", "reviewer"),
                facts=["F1"],
            ),
            objection(
                2,
                "decision-risk.ignored-cost",
                "OPT1",
                "major",
                "Nothing is planned for the searches that fail on typing errors.",
                "Budget for spelling suggestions in the first release.",
                ("writer", "rebutted", "Those searches fail today too."),
                ("reviewer", "pressed", "The other two options would recover them.", {"facts": ["F2"]}),
                ruled("upheld", "It is a real cost of this choice, and no work is planned for it."),
                facts=["F6"],
            ),
            objection(
                3,
                "decision-risk.capability-gap",
                "OPT3",
                "blocker",
                "Nobody on the team has run OpenSearch.",
                "Price in training or a managed cluster.",
                ("writer", "conceded", "The sources offer no plan for this."),
                ruled("upheld", "The gap is on the record and unanswered."),
                facts=["F5"],
            ),
            objection(
                4,
                "decision-risk.lock-in",
                "OPT1",
                "minor",
                "Search would be tied to Postgres.",
                "Put search behind an interface.",
                ("writer", "rebutted", "The catalogue already depends on Postgres."),
                ruled("overruled", "It adds no dependency."),
            ),
        ],
        unsourced_figures=[
            UnsourcedFigure(figure="3 million", where="would_reverse"),
            UnsourcedFigure(figure="190 ms", where="K1"),
        ],
        least_certain=["OPT3"],
        coverage=Coverage(sources=2, passages=40, passages_read=30),
        warnings=["notes/diagram.png was skipped: it holds no text."],
    )


def _no_choice(**fields):
    result = decision()
    update = {"choice": None, "confidence": "low", "conditions": [], "risks": [], **fields}
    result.decision = result.decision.model_copy(update=update)
    result.unsourced_figures = []
    return result


def insufficient_evidence():
    return _no_choice(
        verdict="insufficient_evidence",
        order_stable=False,
        rationale="Postgres is 20 ms inside the limit today, and no source forecasts catalogue growth.",
        would_reverse=[],
    )


def none_qualifies():
    result = _no_choice(
        verdict="none_qualifies",
        rationale="Each option keeps a copy of customer data outside the EU.",
        would_reverse=["The hosted service offers an EU region."],
        missing_evidence=[],
    )
    for case in result.decision.cases:
        case.disqualified = True
        case.musts[0] = MustMark(must=case.musts[0].must, status="fail", reason="A copy is kept in Virginia.")
    return result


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


def review():
    spec = "docs/returns-spec.md"

    def finding(number, check, line, severity, problem, suggestion, *moves, **fields):
        quote = SOURCES[spec].split("\n")[line - 1] if line else None
        target = f"L{line}" if line else "DOC"
        where = {"source": spec, "line": line, "quote": quote}
        return objection(number, check, target, severity, problem, suggestion, *moves, **where, **fields)

    findings = [
        finding(
            1,
            "core.contradiction",
            7,
            "blocker",
            "The return window is 30 days here and 14 days under Policy.",
            "Choose one window and state it once.",
            ("writer", "conceded", "Both cannot hold."),
            ruled("upheld", "The two lines give different limits for the same thing."),
            related_lines=[12],
        ),
        finding(
            2,
            "core.placeholder",
            9,
            "major",
            '"TBD" stands where a requirement should be.',
            "Say who prints the label.",
            ruled("upheld", "A rule decided this.", "code"),
            raised_by="code",
            in_baseline=True,
        ),
        finding(
            3,
            "core.vague-term",
            8,
            "minor",
            '"Quickly" sets no limit.',
            "Give the number of working days.",
            ruled("upheld", "No limit appears elsewhere."),
        ),
        finding(
            4,
            "core.missing-non-goals",
            None,
            "major",
            "The document does not say what is out of scope.",
            "Add a section of non-goals.",
            ruled("upheld", "Exchanges could be read as in or out."),
        ),
        finding(
            5,
            "core.unmeasurable-goal",
            4,
            "major",
            "The goal has no measure.",
            "Name a rate and a date.",
            ("writer", "rebutted", "It is the mission line."),
            ruled("overruled", "Targets are kept in the quarterly plan.", "person"),
        ),
    ]
    return result_of(
        "review",
        Brief(text=spec, files=[spec]),
        objections=findings,
        review=Review(
            files=[spec],
            verdict="not_ready",
            score=4,
            checks=[*(item.check for item in findings), "core.undefined-state"],
            strengths=["Each requirement is one short sentence."],
            fixes=["O1", "O2", "O4", "O3"],
        ),
    )


def article():
    sections = {
        "Two members, one tile cutter": "Checking first and writing afterwards leaves a gap, and on a busy "
        "Saturday somebody will fall into it.",
        "Let the database refuse": "An **exclusion constraint** closes the gap:\n\n"
        "```sql\nALTER TABLE loan ADD "
        "EXCLUDE USING gist\n  (tool_id WITH =, days WITH &&);  -- <never> overlaps\n```\n\n"
        "| Approach | Safe under load |\n|---|---|\n| Check, then insert | No |\n| `EXCLUDE` | Yes |",
        "Common mistakes": "- Forgetting the `btree_gist` extension.\n- Counting cancelled loans:\n"
        "  - add a `WHERE` clause\n  - test it\n\n"
        "Then:\n\n1. Catch the violation.\n2. Offer the *next* free day.",
    }
    return result_of(
        "article",
        Brief(text="How to stop double bookings", sources=["notes/library-visits.md"], words=300),
        rounds=1,
        document=Document(
            title="Stop double bookings with one constraint",
            sections=[
                Section(id=f"S{number}", heading=heading, body=body, facts=["F3"] if number == 1 else [])
                for number, (heading, body) in enumerate(sections.items(), 1)
            ],
            background=["Range types can exclude their upper bound."],
        ),
        facts=[fact(3, "notes/library-visits.md", 5)],
        coverage=Coverage(sources=1, passages=5, passages_read=5),
    )


def incomplete():
    """A decision that ran out of budget before any ruling."""
    result = decision()
    unanswered = {"outcome": "open", "reason": "", "decided_by": None, "thread": []}
    return result_of(
        "decision",
        result.brief,
        status="incomplete",
        stop_reason="budget",
        error="The next call would pass the budget of 20,000 tokens. Raise --token-budget.",
        rounds=1,
        facts=result.facts,
        objections=[item.model_copy(update=unanswered) for item in result.objections[:2]],
        coverage=result.coverage,
        usage=Usage(calls=5, prompt_tokens=None, completion_tokens=None, cost_usd=None),
    )


def chinese_decision():
    notes, options, must = "资料/故障复盘.md", ["年前切换新网关", "春节后再切换"], "退款不能中断"
    marks = [("fail", "新网关尚未接入退款。", ["F2"]), ("pass", "退款继续走旧网关。", [])]
    cases = ["可以避免旧网关再次超时。", "有时间补齐退款，也不违反财务的冻结期。"]
    risk = Risk(
        id="K1",
        risk="年货节期间旧网关再次超时。",
        likelihood="medium",
        impact="high",
        mitigation="提前限流。",
    )
    return result_of(
        "decision",
        Brief(text="支付网关应该在年前切换吗？", lang="zh", options=options, must=[must], sources=[notes]),
        decision=Decision(
            options=options,
            choice=options[1],
            verdict="decided",
            rationale="新网关还不能退款，而十二月二十日起支付链路冻结，来不及补齐并验证。",
            facts=["F2", "F3"],
            confidence="high",
            order_stable=True,
            dissent="旧网关上个月刚超时 47 分钟，再撑一个旺季代价可能更大。",
            risks=[risk],
            would_reverse=["退款在冻结期之前通过验收。"],
            cases=[
                OptionCase(
                    id=f"OPT{index + 1}",
                    option=options[index],
                    case=cases[index],
                    musts=[MustMark(must=must, status=status, reason=reason, facts=facts)],
                    disqualified=status == "fail",
                )
                for index, (status, reason, facts) in enumerate(marks)
            ],
        ),
        facts=[fact(number, notes, number + 2) for number in range(1, 4)],
        objections=[
            objection(
                1,
                "decision-risk.ignored-cost",
                "OPT2",
                "major",
                "没有说明旧网关再次超时怎么办。",
                "补充限流预案。",
                ("writer", "conceded", "资料里确实没有预案。"),
                ruled("accepted_risk", "风险真实存在，但小于退款中断。"),
                facts=["F1"],
            )
        ],
        coverage=Coverage(sources=1, passages=3, passages_read=3),
    )


def chinese_prd():
    detail = ModuleDetail(
        id="D1",
        description="按比例把支付请求分给新旧两个网关。",
        business_rules=["同一笔订单的支付和退款走同一个网关。"],
        main_flow=["值班工程师设定比例。", "系统按订单号分流。"],
        exception_flows=["新网关超时后，订单改走旧网关。"],
    )
    return result_of(
        "prd",
        Brief(text="支付网关灰度切换", lang="zh", must=["随时可以回退"], sources=["资料/故障复盘.md"]),
        prd=PRD(
            title="支付网关灰度切换",
            summary="让值班工程师逐步把流量切到新网关，出现问题时一键回退。",
            goals=[Goal(id="G1", statement="切换期间不丢订单。", measure="对账差异为 0 笔。", facts=["F1"])],
            non_goals=[Statement(id="N1", statement="不新增支付方式。")],
            modules=[
                module(
                    1,
                    "分流",
                    "决定每笔订单走哪个网关。",
                    {"按比例分流": "P0", "一键回退": "P0"},
                    detail=detail,
                ),
                module(2, "对账", "核对两个网关的流水。", {"每日对账": "P1"}, depends_on=["M1"]),
            ],
            requirements=[
                requirement(
                    1,
                    "M1",
                    "P0",
                    "值班工程师可以把全部流量切回旧网关，无需发布。",
                    ("一半流量在新网关", "工程师点击“回退”", "之后的订单全部走旧网关"),
                    covers=["随时可以回退"],
                ),
                requirement(
                    2,
                    "M2",
                    "P1",
                    "系统每天列出不一致的流水。",
                    ("有一笔金额不符", "对账结束", "报表列出该笔"),
                ),
            ],
            risks=[
                Risk(
                    id="K1",
                    risk="回退时重复扣款。",
                    likelihood="low",
                    impact="high",
                    mitigation="使用幂等键。",
                )
            ],
        ),
        facts=[fact(1, "资料/故障复盘.md", 3)],
        coverage=Coverage(sources=1, passages=3, passages_read=3),
    )


# Ids, enums and what code writes: every other string comes from a user, a source or a model.
_NOT_PROSE = {
    *(
        "id",
        "run_id",
        "parent_run_id",
        "created_at",
        "kind",
        "mode",
        "lang",
        "status",
        "stop_reason",
        "verdict",
    ),
    *("facts", "certainty", "confidence", "likelihood", "impact", "priority", "severity", "outcome", "topic"),
    *("module", "depends_on", "element", "objection", "action", "by", "raised_by", "decided_by", "where"),
    *("least_certain", "fixes"),
}


def with_text(result, change):
    """A copy of the result in which `change` has rewritten every piece of free text."""

    def walk(value, key):
        if isinstance(value, dict):
            if key == "criteria":
                return {change(name): weight for name, weight in value.items()}
            kept = _NOT_PROSE | ({"target"} if "check" in value else set())
            return {name: item if name in kept else walk(item, name) for name, item in value.items()}
        if isinstance(value, list):
            return [walk(item, key) for item in value]
        return change(value) if isinstance(value, str) else value

    return Result.model_validate(walk(result.model_dump(), ""))


def hostile(result):
    return with_text(result, lambda text: f"{HOSTILE} {text}")


BUILDERS = [
    decision,
    insufficient_evidence,
    none_qualifies,
    full_prd,
    revision,
    one_page_prd,
    review,
    article,
    incomplete,
    chinese_decision,
    chinese_prd,
]
