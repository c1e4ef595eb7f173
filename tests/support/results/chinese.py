"""Results in Chinese."""

from engine.kinds.decision.record import Decision, MustMark, OptionCase
from engine.kinds.prd.record import (
    PRD,
    Goal,
    ModuleDetail,
    Statement,
)
from engine.records.base import Risk
from engine.records.brief import Brief
from engine.records.evidence import Coverage
from tests.support.results.common import fact, objection, result_of, ruled
from tests.support.results.prds import module, requirement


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
