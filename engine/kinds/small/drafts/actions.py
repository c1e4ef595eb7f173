"""The steps that a small model takes in smaller tasks in a PRD, a document or a review."""

from engine.debate.desk import Desk
from engine.debate.kind import Action, Step
from engine.kinds.document import writing
from engine.kinds.small.drafts import (
    answering,
    body,
    changes,
    judging,
    modules,
    notes,
    objecting,
    outline,
    sections,
)
from engine.records.transcript import State, Turn, fold


async def _in_one_turn(desk: Desk, state: State, step: Step, *actions: Action) -> Turn:
    """A small model cannot write a draft in one call, so the single agent takes the authors' steps itself."""
    turns: list[Turn] = []
    for action in actions:
        turns.append(await action(desk, fold([*state.turns, *turns]), step))
    whole = fold(turns)
    return Turn(
        elements=list(whole.elements.values()),
        notes=whole.notes,
        read=sorted(whole.read),
        warnings=whole.warnings,
    )


async def _prd_alone(desk: Desk, state: State, step: Step) -> Turn:
    outlining = (notes.research, outline.plan, outline.analyse, modules.architect)
    data_model = [body.model_data] if desk.inputs.brief.data_model else []
    return await _in_one_turn(
        desk, state, step, *outlining, body.write, body.round_off, *data_model, body.structure
    )


async def _document_alone(desk: Desk, state: State, step: Step) -> Turn:
    return await _in_one_turn(
        desk, state, step, notes.research, sections.outline, sections.draft, writing.structure
    )


async def _review_alone(desk: Desk, state: State, step: Step) -> Turn:
    """The one reviewer also holds its questions against the text, or most would stand wrongly."""
    turn = await objecting.review(desk, state, step)
    turn.moves += (await judging.rule(desk, fold([*state.turns, turn]), step)).moves
    return turn


async def _no_praise(desk: Desk, state: State, step: Step) -> Turn:
    """The model has read a few lines of the file, which is no ground for naming its strengths."""
    return Turn()


_SHARED: dict[str, Action] = {
    "research": notes.research,
    "route": changes.route,
    "review": objecting.review,
    "answer": answering.answer,
    "rule": judging.rule,
    "mend": answering.answer,
    "check": judging.check,
}
_OWN: dict[str, dict[str, Action]] = {
    "prd": {
        "plan": outline.plan,
        "analyse": outline.analyse,
        "modules": modules.architect,
        "review_outline": objecting.review_outline,
        "write": body.write,
        "write_added": body.write,
        "round_off": body.round_off,
        "entities": body.model_data,
        "structure": body.structure,
        "solo": _prd_alone,
    },
    "document": {"outline": sections.outline, "draft": sections.draft, "solo": _document_alone},
    "review": {"structure": _no_praise, "solo": _review_alone},
}
DRAFT_ACTIONS = {
    (family, name): action for family, own in _OWN.items() for name, action in (_SHARED | own).items()
}
