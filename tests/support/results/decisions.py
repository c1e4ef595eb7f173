"""Decisions: settled, unsettled and unfinished."""

from engine.kinds.decision.record import Comparison, CriterionScore, Decision, MustMark, OptionCase
from engine.records.base import Risk
from engine.records.brief import Brief
from engine.records.evidence import Coverage
from engine.records.result import UnsourcedFigure
from engine.records.usage import Usage
from tests.support.results.common import fact, objection, patched, result_of, ruled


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
