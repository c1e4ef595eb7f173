"""What a record says, by the role of the section in which it belongs."""

from engine.kinds.decision.record import Decision
from engine.kinds.result import Result
from engine.language import translatable, translate
from engine.log.basis import Basis, Quoted
from engine.records.workings import Working
from engine.render.labels import Labels
from engine.render.outline import Block, Heading, Item, Line, Paragraph, Quote, bullets, line, prose
from engine.render.phrases import shorten
from engine.safe import one_line
from engine.workings import shown

_LONGEST_TITLE = 90
_SHORTEST_TITLE_BYTES = 14
_MOST_OPENING_QUOTES = 3
_RELATIONS = {
    "follows": translatable("Follows {record}: {reason}"),
    "departs": translatable("Departs from {record}: {reason}"),
    "supersedes": translatable("Meant to replace {record}: {reason}"),
}
_MARKS = {
    "pass": translatable('Good, because it meets "{must}": {reason}'),
    "fail": translatable('Bad, because it fails "{must}": {reason}'),
    "unknown": translatable('Neutral, because "{must}" is not known to be met: {reason}'),
}


def title_of(basis: Basis) -> str:
    """The choice, unless it says too little without its question."""
    choice, question = one_line(basis.choice or ""), one_line(basis.question)
    if len(choice.encode()) >= _SHORTEST_TITLE_BYTES:
        return shorten(choice, _LONGEST_TITLE)
    return f"{shorten(question, _LONGEST_TITLE - len(choice))} {choice}".strip()


def content_of(result: Result, decision: Decision, basis: Basis, beside: str) -> dict[str, list[Block]]:
    """`beside` is the name of the basis's file."""
    t = Labels(basis.lang, {})
    weighted = [
        t.gettext("{name} (weight {weight:g})", name=name, weight=n) for name, n in basis.criteria.items()
    ]
    risks = [
        Item(
            _cited(
                t.gettext("Bad, because of a risk: {risk} Mitigation: {mitigation}", **risk.model_dump()),
                risk.facts,
            )
        )
        for risk in decision.risks
    ]
    standing = [
        Item(_cited(t.gettext("Bad, because an objection stands: {problem}", problem=o.problem), o.facts))
        for o in result.standing()
    ]
    origin = t.gettext(
        "Ruled in Moot run `{run}`, with {confidence} confidence. `{file}` holds what `moot record check` "
        "and `moot revise` need.",
        run=result.run_id, confidence=t(decision.confidence), file=beside,
    )  # fmt: skip
    precedents = [t.gettext(_RELATIONS[each.relation], **each.model_dump()) for each in result.precedents]
    thresholds = [each.statement for each in decision.break_evens]
    trials = [notice.text for notice in result.coded_warnings() if notice.code == "trial"]
    return {
        "context": _context(decision, basis),
        "drivers": bullets([*basis.must, *weighted]),
        "options": bullets(decision.options),
        "decision": _outcome(result, decision, basis),
        "consequences": [*risks, *standing],
        "confirmation": bullets(decision.conditions),
        "reversal": bullets(dict.fromkeys([*decision.would_reverse, *thresholds])),
        "cases": _cases(decision, basis),
        "more": [
            Paragraph(prose(origin)),
            *[Paragraph(prose(t.gettext("A trial model made this ruling: do not rely on it.")))]
            * bool(trials),
            *bullets(precedents),
            *(block for quote in basis.quotes for block in _quoted(quote)),
        ],
    }


def _cited(text: str, facts: list[str]) -> Line:
    return line(prose(text), f" [{', '.join(facts)}]" if facts else "")


def _context(decision: Decision, basis: Basis) -> list[Block]:
    changes = [translate(basis.lang, "Reopened because: {change}", change=each) for each in basis.changes]
    reopened: list[Block] = [Paragraph(prose(text)) for text in changes[-1:]]
    if decision.stakes:
        return [Paragraph(prose(decision.stakes)), *reopened]
    # With no words from the arbiter, the facts that the ruling turned on say what was at stake.
    evidence = [quote for quote in basis.quotes if quote.origin not in ("typed", "record")]
    evidence.sort(key=lambda quote: quote.id not in decision.facts)
    facts = [Item(_cited(quote.quote, [quote.id])) for quote in evidence[:_MOST_OPENING_QUOTES]]
    opening = translate(basis.lang, "The choice turned on these facts:") if facts else basis.question
    return [Paragraph(prose(opening)), *facts, *reopened]


def _outcome(result: Result, decision: Decision, basis: Basis) -> list[Block]:
    t = Labels(basis.lang, {})
    if decision.choice is None:
        ruled = t.gettext("No option was chosen, because: {reason}", reason=decision.rationale)
    else:
        ruled = t.gettext(
            'Chosen option: "{choice}", because: {reason}', choice=decision.choice, reason=decision.rationale
        )
    sums = bullets(map(_worked, result.workings))
    return [
        Paragraph(_cited(ruled, decision.facts)),
        *sums,
        *[Paragraph(prose(t.gettext("The case against: {dissent}", dissent=decision.dissent)))]
        * bool(decision.dissent),
        *bullets(t.gettext("Not known: {fact}", fact=fact) for fact in decision.missing_evidence),
    ]


def _worked(working: Working) -> str:
    inputs = ", ".join(f"`{each.name}` = {shown(each.value, each.unit)}" for each in working.inputs)
    return f"{working.label}: `{working.expression}` = {shown(working.value, working.unit)} ({inputs})"


def _cases(decision: Decision, basis: Basis) -> list[Block]:
    blocks: list[Block] = []
    for case in decision.cases:
        blocks += [Heading(prose(case.option), 3), Paragraph(_cited(case.case, case.facts))]
        blocks += [
            Item(_cited(translate(basis.lang, _MARKS[mark.status], **mark.model_dump()), mark.facts))
            for mark in case.musts
        ]
        blocks += [Item(_cited(f"{s.criterion}, {s.score}/5: {s.reason}", s.facts)) for s in case.scores]
    return blocks


def _quoted(quote: Quoted) -> list[Block]:
    where = f"{quote.source}, {quote.place}" if quote.place else f"{quote.source}:{quote.line}"
    return [Paragraph(line(f"[{quote.id}] {one_line(where)}")), Quote(line(one_line(quote.quote)))]
