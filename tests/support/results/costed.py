"""A reopened build-or-buy decision, with workings."""

from engine.kinds.decision.record import Comparison, CriterionScore, Decision, Disagreement, OptionCase
from engine.records.base import Notice
from engine.records.brief import Brief
from engine.records.evidence import Coverage
from engine.records.objection import Patch
from engine.records.precedent import Precedent
from engine.records.result import Previous
from engine.records.workings import BreakEven, FigureLink, Working, WorkingInput
from tests.support.results.common import fact, objection, result_of, ruled

BUILD, BUY = "Build it ourselves", "Buy Ledgerly"


def _facts():
    quote, estimate = "billing/quote.txt", "billing/estimate.md"
    return [
        fact(1, quote, 1).model_copy(update={"speaker": "Ledgerly sales", "date": "2026-09-02"}),
        fact(2, quote, 2),
        *(fact(2 + line, estimate, line) for line in (1, 2, 3)),
        fact(6, "billing/later.txt", 1).model_copy(
            update={"speaker": "Ledgerly accounts", "date": "2026-10-28T09:15:00+01:00"}
        ),
        fact(7, "billing/invoice.py", 1, 3),
    ]


def _workings(facts):
    def quoted(name, value, unit, number, figure):
        start = facts[number - 1].quote.rindex(figure)
        return WorkingInput(
            name=name, value=value, unit=unit, fact=f"F{number}", span=(start, start + len(figure))
        )

    def working(number, label, option, expression, value, *inputs, **fields):
        return Working(
            id=f"W{number}", label=label, option=option, expression=expression, value=value, unit="USD",
            inputs=inputs, **fields,
        )  # fmt: skip

    def earlier(name, source):
        return WorkingInput(name=name, value=source.value, unit="USD", working=source.id)

    years = quoted("years", "3", "years", 5, "3 years")
    build = working(
        1, "Set-up", BUILD, "effort * rate", "175000",
        quoted("effort", "14", "engineer months", 3, "14"),
        quoted("rate", "12500", "USD per engineer month", 3, "$12,500"),
    )  # fmt: skip
    upkeep = working(
        2, "Running cost", BUILD, "build_cost * upkeep / 100 * years", "78750",
        earlier("build_cost", build), quoted("upkeep", "15", "% per year", 4, "15%"), years,
    )  # fmt: skip
    licences = working(
        3, "Running cost", BUY, "seats * price * 12 * years", "280800",
        quoted("seats", "120", "seats", 1, "120"),
        quoted("price", "65", "USD per seat per month", 6, "$65"), years,
    )  # fmt: skip
    built = working(
        4, "Three-year cost", BUILD, "build + running + security_audit", "273750",
        earlier("build", build), earlier("running", upkeep),
        WorkingInput(name="security_audit", value="20000", unit="USD"), total="cost",
    )  # fmt: skip
    bought = working(
        5, "Three-year cost", BUY, "onboarding + running", "305800",
        quoted("onboarding", "25000", "USD", 2, "$25,000"), earlier("running", licences), total="cost",
    )  # fmt: skip
    return [build, upkeep, licences, built, bought]


def costed_decision():
    def case(number, option, text, facts, score):
        mark = CriterionScore(criterion="time to launch", weight=1, score=score, reason="By the estimate.")
        return OptionCase(
            id=f"OPT{number}", option=option, case=text, facts=facts, scores=[mark], total=score
        )

    facts = _facts()
    cases = [
        case(1, BUILD, "It costs $273,750, and the invoice code is a start.", ["F7"], 2),
        case(2, BUY, "It is ready at once, for $25,000 of onboarding.", ["F2"], 5),
    ]
    before = case(1, BUILD, cases[0].case, ["F7"], 4)
    patch = Patch(element="OPT1", before=before.model_dump(), after=cases[0].model_dump())
    flip = "Buy Ledgerly leads if the price falls from $65 to $57.58 per seat per month."
    corrected = {"outcome": "upheld", "patches": [patch]}
    return result_of(
        "decision",
        Brief(
            text="Should we build billing or buy it?",
            options=[BUILD, BUY],
            criteria={"time to launch": 1},
            sources=list(dict.fromkeys(item.source for item in facts)),
            changes=["Ledgerly has sent a new price."],
        ),
        parent_run_id="20260915-101500-1a2b",
        facts=facts,
        workings=_workings(facts),
        figures=[
            FigureLink(where="rationale", figure="$273,750", working="W4"),
            FigureLink(where="rationale", figure="$305,800", working="W5"),
            FigureLink(where="OPT1", figure="$273,750", working="W4"),
        ],
        previous=Previous(
            run_id="20260915-101500-1a2b",
            choice=BUY,
            changed=True,
            why="The price of a seat rose to $65, which puts buying over the budget.",
            facts=["F6"],
            would_reverse=["The price of a seat passes $57.58."],
        ),
        precedents=[
            Precedent(
                record="docs/decisions/0003-buy-first.md",
                title="Buy what is not our product",
                relation="departs",
                reason="Buying no longer fits the budget.",
            )
        ],
        changes=[patch],
        decision=Decision(
            options=[BUILD, BUY],
            choice=BUILD,
            verdict="decided",
            rationale="Building costs $273,750 against $305,800, and only building fits the $300,000 budget.",
            facts=["F5"],
            confidence="medium",
            order_stable=True,
            dissent="Building delays the launch.",
            would_reverse=[flip, "The launch cannot wait."],
            cases=cases,
            comparisons=[
                Comparison(
                    statement="$305,800 is within the limit of $300,000",
                    holds=False, option=BUY, facts=["F5"], workings=["W5"],
                )
            ],
            break_evens=[
                BreakEven(
                    working="W3", input="price", fact="F6", value="65", flips_at="57.581",
                    unit="USD per seat per month", leader=BUILD, overtaken_by=BUY, statement=flip,
                )
            ],
            disagreements=[
                Disagreement(
                    about="The price of a seat", facts=["F1", "F6"], trusted="F6",
                    why="It is later, and says that it replaces the quote.",
                )
            ],
        ),
        objections=[
            objection(
                1, "decision-risk.overstated-evidence", "OPT1", "minor",
                "The score for time to launch ignores the length of the build.", "Lower it.",
                ("arbiter", "ruled", "The estimate does not support it.", corrected),
            ),
            objection(
                2, "decision-risk.ignored-cost", "W4", "minor", "Hosting is left out.", "Add it.",
                ruled("overruled", "It runs on servers that are paid for."),
            ),
        ],
        notices=[Notice(code="arithmetic", text="OPT2: $84,000 + $25,000 is $109,000, not $210,000.")],
        coverage=Coverage(sources=4, passages=7, passages_read=7),
    )  # fmt: skip
