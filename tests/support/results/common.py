"""Sources, and the pieces that every sample result is made of."""

from datetime import UTC, datetime

from engine.kinds.result import Result
from engine.records.evidence import Fact, Source
from engine.records.inputs import Inputs
from engine.records.objection import Move, Objection, Patch, ReviewerScore
from engine.records.usage import Usage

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
    "billing/quote.txt": "Ledgerly costs $40 per seat per month for your 120 seats.\n"
    "Onboarding is $25,000.\n",
    "billing/later.txt": "Our price rises to $65 per seat per month, and this replaces the earlier quote.\n",
    "billing/estimate.md": "Building takes 14 engineer months at $12,500 per engineer month.\n"
    "Upkeep is 15% of the build cost each year.\nThe budget is $300,000 over 3 years.\n",
    "billing/invoice.py": "def total(lines):\n    if not lines:\n        return 0\n",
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
