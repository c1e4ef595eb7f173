"""The researcher's turn, and the few statements that each later question is shown."""

from collections.abc import Sequence

from engine.checks.figures import KnownFigures
from engine.debate.desk import Desk
from engine.debate.kind import Step
from engine.debate.material import FACTS_SHARE, fitting, show_fact
from engine.debate.schema import Reply, record
from engine.kinds.small.asking import SENTENCE, Gate, question
from engine.kinds.small.pairing import Reading
from engine.kinds.small.statements import Statement, statements_of, stems
from engine.models.request import Request
from engine.records.evidence import BRIEF_SOURCE, Fact
from engine.records.transcript import State, Turn

# Code reads these, not the model. More would only add figures that happen to look comparable.
_SEARCHED_TOKENS = 1500
_FOLLOW_UP_TOKENS = 400
_OPTION_NOTES_TOKENS = 130
_LEAST_GROUNDED = 0.6


def passages_for(desk: Desk) -> list[Fact]:
    """What a search for the brief finds, and what a second one finds for the limits and rules among that."""
    found = desk.library.select(desk.kind.topics(), _SEARCHED_TOKENS)
    asked = stems(" ".join(desk.kind.topics()))
    leads = sorted(statements_of(found), key=lambda statement: -len(statement.terms & asked))
    queries = [lead.text for lead in leads if lead.source != BRIEF_SOURCE][:4]
    return _in_order([*found, *(desk.library.select(queries, _FOLLOW_UP_TOKENS) if queries else [])])


def _in_order(facts: Sequence[Fact]) -> list[Fact]:
    return sorted({fact.id: fact for fact in facts}.values(), key=lambda fact: int(fact.id[1:]))


async def research(desk: Desk, state: State, step: Step) -> Turn:
    passages = passages_for(desk)
    reading = Reading(desk.inputs.brief.text, desk.inputs.brief.options, statements_of(passages))
    paired = [figure.statement for pair in reading.pairs()[:3] for figure in pair.figures]
    ranked = [*paired, *reading.gaps(), *sorted(reading.statements, key=lambda s: -reading.relevance(s))]
    facts = [desk.library[fact_id] for fact_id in dict.fromkeys(statement.fact for statement in ranked)]
    room = min(desk.budget(role, FACTS_SHARE) for role in desk.kind.speakers)
    return Turn(facts=_in_order(fitting(facts, room, show_fact)), read=[fact.id for fact in passages])


def reading_of(desk: Desk, state: State) -> Reading:
    brief = desk.inputs.brief
    statements = statements_of(_in_order([*passages_for(desk), *state.facts.values()]))
    return Reading(brief.text, brief.options or state.notes["options"], statements)


def notes_on(
    reading: Reading, option: str | None, budget_tokens: int = _OPTION_NOTES_TOKENS
) -> list[Statement]:
    """What the sources say of an option, or with None of the question, in source order."""
    weights: dict[Statement, float] = {}
    previous = None
    for statement in reading.statements:
        weight = reading.relevance(statement) / 4 if reading.is_asked_about(statement) or not option else 0
        if option:
            rival = reading.owner(statement) not in (None, option)
            weight = 0 if rival else reading.affinity(option, [statement]) + weight
            # A sentence that names no option goes on about the one before it.
            if (
                previous
                and (previous.fact, previous.speaker) == (statement.fact, statement.speaker)
                and not rival
            ):
                weight = max(weight, weights.get(previous, 0) * 0.9)
        if weight and not statement.is_title and not statement.text.endswith(("?", "？")):
            weights[statement] = weight
        previous = statement
    kept = fitting(sorted(weights, key=lambda s: -weights[s]), budget_tokens, lambda s: s.text)
    return [statement for statement in weights if statement in kept]


def weighing(role: str, option: str, side: str, notes: Sequence[Statement]) -> Request:
    """Ask for an option's main `benefit` or `drawback`, in the words of the notes."""
    texts = [note.text for note in notes]
    gate = grounded(texts, option, least=_LEAST_GROUNDED)
    return question(role, "weigh", record(answer=SENTENCE), gate=gate, notes=texts, option=option, side=side)


def grounded(notes: Sequence[str], option: str, *, least: float) -> Gate:
    """Refuse a reply with a figure of its own, or with less than the share `least` of its words from the notes."""
    known, words = KnownFigures([*notes, option]), stems(" ".join(notes))

    def gate(reply: Reply) -> list[str]:
        text = " ".join(reply.values())
        own = stems(text) - stems(option)
        if known.unsourced(text) or not own or len(own & words) < least * len(own):
            return ["The notes do not say that. Use their words and figures."]
        return []

    return gate


def source_of(sentence: str, notes: Sequence[Statement]) -> Statement:
    """The note that a sentence was drawn from."""
    return max(notes, key=lambda note: len(note.terms & stems(sentence)))
