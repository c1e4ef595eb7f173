"""Tests each option against the limits and rules in the sources: figures by code, words by the model."""

import re
from collections.abc import Sequence
from dataclasses import replace

from engine.debate.desk import Desk
from engine.debate.schema import one_of, record
from engine.kinds.small import cues
from engine.kinds.small.asking import REASONED, ask, question, reasoned
from engine.kinds.small.figures import STATED_BOUND, Figure, figures_of, scaled, with_commitments
from engine.kinds.small.pairing import PLAUSIBLE, Pair, Reading, far_apart, is_stated
from engine.kinds.small.quantities import find_quantities
from engine.kinds.small.statements import Statement
from engine.kinds.small.wording import compared, reversal
from engine.records.base import Record
from engine.records.evidence import BRIEF_SOURCE

_BINDING = 5.5
"""The score from which a stated bound counts even though another pair of figures is likelier."""
_VOTE = 0.24
"""What one answer of the model weighs against one shared word."""
_LEAST_RULE_SCORE = 3
_EXAGGERATION = 10
_CLEAR = 2
"""The difference in `room` from which the wording alone tells the need from the room."""


class Finding(Record):
    """Whether one option stays within one limit or rule."""

    option: str
    holds: bool
    statement: str
    rule: str
    """The sentence that sets the limit or rule."""
    evidence: str
    """The sentence that was held against it."""
    facts: list[str]
    reversal: str
    """What would have to be true for the opposite finding."""
    must: str | None = None
    dimension: str | None = None
    """What code compared; null where the model read a rule."""
    load: float = 0
    """The need as a share of the room; for dates, only its order means anything."""


async def test_options(desk: Desk, reading: Reading) -> list[Finding]:
    findings = [
        finding
        for must in desk.inputs.brief.must
        for option in reading.options
        if (finding := await _test_must(desk, reading, must, option))
    ]
    await _orient(desk, reading)
    pairs = [pair for pair in reading.pairs() if pair.margin]
    # An admitted gap, or a rule in words, is better ground than two figures that only might belong together.
    doubtful = not findings and not (pairs and pairs[0].score >= PLAUSIBLE)
    if doubtful and (reading.gaps() or (findings := await _test_rule(desk, reading))):
        return findings
    tested = {finding.dimension for finding in findings}
    for pair in pairs:
        binding = pair.score >= _BINDING and is_stated(*pair.figures)
        if pair.need.dimension not in tested and (
            binding or (pair is pairs[0] and (not findings or pair.score > PLAUSIBLE))
        ):
            tested.add(pair.need.dimension)
            each = _for_each_option(reading, pair, pairs) or {await _concerned(desk, reading, pair): pair}
            findings += [_compare(reading, option, own) for option, own in each.items()]
    return findings


async def _orient(desk: Desk, reading: Reading) -> None:
    """Where the wording leaves it open which figure is the need, see which one the model minds being huge."""
    best = next(iter(reading.pairs(least=-1)), None)
    if not best or best.margin >= _CLEAR or best.need.dimension in ("date", "clock"):
        return
    plain = next((f for f in best.figures if re.fullmatch(r"\D?\d[\d,.]*\D*", f.text)), None)
    if not plain or not all(figure.written for figure in best.figures):
        return
    usual, huge = plain.text, scaled(plain, plain.value * _EXAGGERATION)
    works = []
    for blown_up, other in (best.figures, best.figures[::-1]):
        notes = [f.statement.text.replace(f.written, size) for f, size in ((other, usual), (blown_up, huge))]
        reply = await ask(desk, question("writer", "will_it_work", REASONED, notes=notes))
        works.append(reply is None or reasoned(reply)[0])
    # In doubt the model says yes to both, which changes nothing.
    if works[0] != works[1]:
        for figure, harmless in zip(best.figures, works, strict=True):
            reading.figures[reading.figures.index(figure)] = replace(figure, room=2 if harmless else -2)


def _for_each_option(reading: Reading, best: Pair, pairs: Sequence[Pair]) -> dict[str, Pair]:
    """Where several options have a figure of their own to set against the same limit or need, those pairs."""
    for shared, own in ((0, 1), (1, 0)):
        found: dict[str, Pair] = {}
        for pair in pairs:
            figure, model = pair.figures[own], best.figures[own]
            alike = figure.column == model.column and bool(
                figure.column or (pair.score >= best.score - 1.5 and not far_apart(*pair.figures))
            )
            owner = reading.owner(figure.statement)
            if owner and alike and pair.figures[shared] is best.figures[shared]:
                found.setdefault(owner, pair)
        if len(found) > 1 and best in found.values():
            return found
    return {}


async def _concerned(desk: Desk, reading: Reading, pair: Pair) -> str:
    # An option that names the deadline hangs on it. One that a rule prescribes past its limit is the way out.
    moments = [
        q.text for figure in pair.figures for q in find_quantities(figure.text) if q.dimension == "date"
    ]
    handicaps = {
        option: 2.0
        * (any(m in option for m in moments) - sum(reading.triggered(option, f) for f in pair.figures))
        for option in reading.options
    }
    statements = [figure.statement for figure in pair.figures if not figure.statement.text.endswith("?")]
    return await _option_at_stake(desk, reading, statements, handicaps)


async def _option_at_stake(
    desk: Desk, reading: Reading, statements: Sequence[Statement], handicaps: dict[str, float]
) -> str:
    """The option that stands or falls with the statements. The model votes when the words leave doubt."""
    scores = {
        option: reading.leaning(option, statements)
        + handicaps.get(option, 0)
        - bool(cues.HOLDING_BACK.search(option))
        for option in reading.options
    }
    second, best = sorted(scores.values())[-2:]
    if best - second <= 2 * _VOTE:
        notes = [f"{s.heading}: {s.text}" if s.heading else s.text for s in statements]
        for options in (reading.options, reading.options[::-1]):
            schema = record(option=one_of(options))
            if reply := await ask(desk, question("writer", "about", schema, notes=notes, options=options)):
                scores[reply["option"]] += _VOTE
    return max(sorted(scores), key=scores.__getitem__)


def _compare(reading: Reading, option: str, pair: Pair, must: str | None = None) -> Finding:
    need, room = with_commitments(pair.need, reading.figures), pair.room
    # The sentence is about whichever figure is not the bound: "93% falls short of the 98% needed".
    floor = need.room == -STATED_BOUND or (reading.owner(room.statement) == option and bool(room.column))
    rule, evidence = (need, room) if floor else (room, need)
    naming = [] if reading.owner(evidence.statement) else reading.mentions(evidence.statement)[:1]
    return Finding(
        option=option, holds=need.value <= room.value, must=must, dimension=need.dimension,
        statement=compared(need, room, floor=floor), reversal=reversal(need, room, floor=floor),
        rule=rule.statement.text, evidence=evidence.statement.text, load=need.value / (room.value or 1),
        facts=_cited([*evidence.facts, *rule.facts, *(s.fact for s in naming)]),
    )  # fmt: skip


async def _test_must(desk: Desk, reading: Reading, must: str, option: str) -> Finding | None:
    rule = Statement("", BRIEF_SOURCE, must)
    own = [s for s in reading.statements if reading.owner(s) == option]
    pairs = [
        reading.pair(figure, bound) if bound.room > 0 else reading.pair(bound, figure)
        for bound in map(_as_bound, figures_of([rule]))
        for figure in reading.figures
        if figure.statement in own and figure.dimension == bound.dimension
    ]
    if pairs:
        return _compare(reading, option, max(pairs, key=lambda pair: pair.score), must)
    bearing = reading.bearing_on(rule, own)
    finding = await _read_rule(desk, option, rule, [bearing[0][1]]) if bearing else None
    return finding and finding.model_copy(update={"must": must})


def _as_bound(figure: Figure) -> Figure:
    """A constraint's figure is a bound. By default time and money are ceilings, and the rest floors."""
    if abs(figure.room) == STATED_BOUND:
        return figure
    upper = cues.UNDER.search(figure.statement.text.partition(figure.text)[0])
    ceiling = upper or figure.dimension.startswith(("duration", "date", "clock", "money"))
    return replace(figure, room=STATED_BOUND if ceiling else -STATED_BOUND)


async def _test_rule(desk: Desk, reading: Reading) -> list[Finding]:
    """With no figures to compare, have the model hold the likeliest rule against the likeliest fact."""
    rules = [s for s in reading.statements if cues.OBLIGATION.search(s.text) and not s.text.endswith("?")]
    rules = [rule for rule in rules if not rule.cells or reading.relevance(rule) >= 1]
    known = [s for s in reading.statements if s not in rules and not cues.GAP.search(s.text)]
    candidates = [
        (
            score
            + reading.relevance(rule) / 2
            + (fact.source != rule.source)
            - 2 * bool(cues.OPINION.search(rule.text)),
            rule,
            fact,
        )
        for rule in rules
        if not any(
            figure.statement is rule and abs(figure.room) == STATED_BOUND for figure in reading.figures
        )
        for score, fact in reading.bearing_on(rule, known)[:1]
    ]
    if not candidates:
        return []
    score, rule, fact = max(candidates, key=lambda candidate: candidate[0])
    if score < _LEAST_RULE_SCORE:
        return []
    whole = replace(
        rule, text=" ".join(other.text for other in rules if other is rule or _beside(other, rule))
    )
    option = await _option_at_stake(desk, reading, [rule, fact], {})
    finding = await _read_rule(desk, option, whole, [*reading.mentions(fact)[:1], fact])
    return [finding] if finding else []


def _beside(first: Statement, second: Statement) -> bool:
    """Whether two rules are halves of one, such as what is allowed and what is forbidden."""
    near = abs(int(first.fact[1:]) - int(second.fact[1:])) <= 1
    return near and first.source == second.source and bool(first.terms & second.terms)


async def _read_rule(desk: Desk, option: str, rule: Statement, facts: Sequence[Statement]) -> Finding | None:
    evidence = " ".join(fact.text for fact in facts)
    request = question("writer", "rule_met", REASONED, rule=rule.text, fact=evidence, fact_first=False)
    if not (reply := await ask(desk, request)):
        return None
    holds, reason = reasoned(reply)
    return Finding(
        option=option, holds=holds, statement=reason, rule=rule.text, evidence=evidence,
        facts=_cited([*(fact.fact for fact in facts), rule.fact]),
        reversal=f"“{evidence.rstrip('.')}” turns out not to hold",
    )  # fmt: skip


def _cited(ids: Sequence[str]) -> list[str]:
    """A constraint typed on the command line has no id."""
    return list(dict.fromkeys(filter(None, ids)))
