"""The researcher's turn, and the few statements that each later question is shown."""

from collections.abc import Sequence

from engine.checks.figures import KnownFigures
from engine.debate.desk import Desk
from engine.debate.kind import Step
from engine.debate.material import fitting, room_for_facts
from engine.debate.schema import Reply, one_of, record
from engine.kinds.small.asking import SENTENCE, Gate, question
from engine.kinds.small.pairing import Reading
from engine.kinds.small.statements import Statement, statements_of, stems
from engine.models.request import Request
from engine.records.base import LEVELS
from engine.records.evidence import BRIEF_SOURCE, Fact, in_source_order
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
    return in_source_order([*found, *(desk.library.select(queries, _FOLLOW_UP_TOKENS) if queries else [])])


async def research(desk: Desk, state: State, step: Step) -> Turn:
    passages = passages_for(desk)
    reading = Reading(desk.inputs.brief.text, desk.inputs.brief.options, statements_of(passages))
    paired = [
        desk.library[i] for pair in reading.pairs()[:3] for figure in pair.figures for i in figure.facts
    ]
    room = room_for_facts(desk)
    facts = [*desk.library.select(desk.kind.topics(), room), *paired]
    return Turn(facts=in_source_order(facts), read=[fact.id for fact in in_source_order([*passages, *facts])])


def reading_of(desk: Desk, state: State) -> Reading:
    brief = desk.inputs.brief
    statements = statements_of(in_source_order([*passages_for(desk), *state.facts.values()]))
    return Reading(brief.text, brief.options or state.notes["options"], statements)


def notes_on(
    reading: Reading, option: str | None, budget_tokens: int = _OPTION_NOTES_TOKENS
) -> list[Statement]:
    """What the sources say of an option, in source order. If they never name it, what names no other."""
    told = [s for s in reading.statements if not s.is_title and not s.text.endswith(("?", "？", ":", ","))]
    weights: dict[Statement, float] = {}
    if option:
        told = [statement for statement in told if reading.owner(statement) in (None, option)]
        weights = {s: weight for s in told if (weight := reading.affinity(option, [s]))}
    weights = weights or {s: reading.relevance(s) for s in told if not option or reading.is_asked_about(s)}
    kept = fitting(sorted(weights, key=lambda s: -weights[s]), budget_tokens, lambda s: s.text)
    return [statement for statement in weights if statement in kept]


def weighing(role: str, option: str, side: str, notes: Sequence[Statement], risk: str = "") -> Request:
    """Ask for an option's benefit, drawback or risk, or for a risk's mitigation, likelihood or impact."""
    texts = [note.text for note in notes]
    is_level = side in ("likelihood", "impact")
    # A benefit or a drawback is a claim about the sources. A risk may go beyond them, if not in its figures.
    gate = _grounded(texts, option, least=_LEAST_GROUNDED if side in ("benefit", "drawback") else 0)
    return question(
        role, "weigh", record(answer=one_of(LEVELS) if is_level else SENTENCE),
        gate=None if is_level else gate, notes=texts, option=option, side=side, risk=risk,
    )  # fmt: skip


def _grounded(notes: Sequence[str], option: str, *, least: float) -> Gate:
    """Refuse a reply that has a figure of its own, or under the share `least` of its words from the notes."""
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
