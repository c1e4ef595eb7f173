"""What the findings leave of a decision. A pure function, so the reason cannot be at odds with the choice."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from engine.kinds.small.findings import Finding
from engine.kinds.small.pairing import Reading
from engine.kinds.small.statements import Statement
from engine.records.decision import Verdict


@dataclass(frozen=True)
class Settlement:
    verdict: Verdict
    left: list[str] = field(default_factory=list)
    """The options still in the running. Several means that nothing on record tells them apart."""
    reason: tuple[str, str] | None = None
    """Why the one left beats the others that no finding rules out, in English and Chinese."""
    facts: list[str] = field(default_factory=list)
    gap: Statement | None = None


def settle(
    reading: Reading, options: Sequence[str], findings: Sequence[Finding], totals: Mapping[str, float]
) -> Settlement:
    if gap := decisive_gap(reading, findings):
        return Settlement("insufficient_evidence", gap=gap)
    left = [o for o in options if all(f.holds for f in findings if f.option == o)]
    if len(left) < 2:
        return Settlement("decided" if left else "none_qualifies", left)
    if totals and len(left := _best(left, totals)) == 1:
        return Settlement(
            "decided",
            left,
            ("Of the options left, it scores highest on the criteria.", "在其余方案中，它的加权得分最高。"),
        )
    left = _best(left, {option: sum(f.option == option for f in findings) for option in left})
    passed = [finding for finding in findings if finding.option in left]
    if len(left) == 1 or not passed:
        return Settlement("decided", left)
    prices = reading.prices()
    if prices and not any((finding.dimension or "").startswith("money") for finding in passed):
        cheapest = _best(left, {option: -prices[option].value for option in left})
        listed = ", ".join(f"“{option}” {prices[option].text}" for option in left)
        facts = [fact for option in left for fact in prices[option].facts]
        if len(cheapest) == 1:
            return Settlement(
                "decided",
                cheapest,
                (f"It is the cheapest of those that pass: {listed}.", f"在通过的方案中它最便宜：{listed}。"),
                facts,
            )
    # An option that uses more of the room would not be on the table unless it gave something for it.
    loads = {finding.option: finding.load for finding in passed if finding.dimension and not finding.must}
    if set(loads) == set(left) and len(fullest := _best(left, loads)) == 1:
        return Settlement(
            "decided",
            fullest,
            (
                "Of the options that pass, it leaves the least room unused.",
                "在通过的方案中，它闲置的余量最少。",
            ),
        )
    return Settlement("decided", left)


def _best(options: Sequence[str], scores: Mapping[str, float]) -> list[str]:
    top = max(scores[option] for option in options)
    return [option for option in options if scores[option] == top]


def decisive_gap(reading: Reading, findings: Sequence[Finding]) -> Statement | None:
    """An admission that something is unknown, if it undermines a comparison or there is none to go by."""
    computed = [finding for finding in findings if finding.dimension or finding.must]
    for gap in reading.gaps():
        if computed:
            evidence = [
                s for s in reading.statements if any(s.text == f.evidence for f in computed if not f.must)
            ]
            if any(reading.link(gap, s) + (gap.fact == s.fact) >= 2 for s in evidence):
                return gap
        elif reading.relevance(gap) or any(
            reading.link(gap, s) >= 1 for s in reading.statements if s is not gap
        ):
            return gap
    return None
