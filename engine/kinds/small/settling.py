"""What the findings leave of a decision. A pure function, so the reason cannot be at odds with the choice."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from engine.kinds.small.findings import Finding
from engine.kinds.small.pairing import Reading
from engine.kinds.small.statements import Statement
from engine.records.decision import Verdict

_SAME_SUBJECT = 1.5


@dataclass(frozen=True)
class Settlement:
    verdict: Verdict
    left: list[str] = field(default_factory=list)
    """The options still in the running. Several means that nothing on record tells them apart."""
    reason: tuple[str, str] | None = None
    """Why the one left beats the others that no finding rules out, in English and Chinese."""
    facts: list[str] = field(default_factory=list)
    gap: Statement | None = None
    is_limit: bool = False
    """True when `gap` is a limit with no counterpart, not an admission that something is unknown."""


def settle(
    reading: Reading, options: Sequence[str], findings: Sequence[Finding], totals: Mapping[str, float]
) -> Settlement:
    if missing := _missing(reading, findings):
        return missing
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


def _missing(reading: Reading, findings: Sequence[Finding]) -> Settlement | None:
    """An admitted gap on the subject of a comparison, or any gap or lone limit where there is none."""
    computed = [finding for finding in findings if finding.dimension or finding.must]
    compared = {text for finding in computed if not finding.must for text in (finding.rule, finding.evidence)}
    for gap in reading.gaps():
        others = [s for s in reading.statements if s is not gap and (s.text in compared or not computed)]
        shared = sum(reading.link(gap, other) + (gap.fact == other.fact) / 2 for other in others)
        if shared >= (_SAME_SUBJECT if computed else 1) or (not computed and reading.relevance(gap)):
            return Settlement("insufficient_evidence", gap=gap)
    limit = None if findings else reading.lone_limit()
    return Settlement("insufficient_evidence", gap=limit, is_limit=True) if limit else None
