"""The reviewer's turn. Code picks the places worth a look, and the model is asked one thing about each.

Only an objection that rests on a quoted note is more than minor, so a guess cannot fail anybody's build.
"""

from collections.abc import Sequence

from engine.debate.desk import Desk
from engine.debate.kind import Step
from engine.debate.review import answer_checked, review_turn, unreviewed
from engine.debate.schema import record
from engine.debate.stopping import last_action
from engine.kinds.small.arguing import writes_english
from engine.kinds.small.asking import insist, question
from engine.kinds.small.drafts import cues
from engine.kinds.small.drafts.judging import is_mended
from engine.kinds.small.drafts.lines import sentences_of
from engine.kinds.small.drafts.notes import notes_of
from engine.kinds.small.drafts.prose import (
    borrows,
    closest,
    invents_figures,
    query,
    repeats,
    share,
)
from engine.records.base import CODE
from engine.records.objection import Objection
from engine.records.transcript import Element, State, Turn

FAILURE = "core.missing-exception-flow"
INCOMPLETE = "editorial.incomplete"
# Both ask for a question, not a verdict. On contradictions and conflicts of scope the model only guesses.
_ANSWERABLE = {"prd": (FAILURE,), "document": (FAILURE, INCOMPLETE), "review": (FAILURE,)}
_MOST_QUESTIONS = 3
_LONGEST_SHOWN = 500


async def review_outline(desk: Desk, state: State, step: Step) -> Turn:
    """An outline made of quotes leaves the model nothing that it could judge, so only the rules read it."""
    return review_turn(desk, state, step, [], Turn())


async def review(desk: Desk, state: State, step: Step) -> Turn:
    moves = [
        answer_checked(objection, *await is_mended(desk, step.speaker, objection), step.round)
        for objection in state.open_objections()
        if objection.raised_by != CODE and last_action(objection) in ("patched", "rebutted")
    ]
    offered = [check.name for check in desk.checks()]
    asked = [name for name in _ANSWERABLE[desk.kind.family] if name in offered and writes_english(desk)]
    raised = _disclosure(desk, asked, [name for name in offered if name not in asked])
    # A second look at its own patches would only draw more questions of the same kind.
    if not any(turn.action == "review" for turn in state.turns):
        for check in asked:
            raised.objections += await _find(desk, state, check)
    return review_turn(desk, state, step, moves, raised)


def _disclosure(desk: Desk, asked: Sequence[str], skipped: list[str]) -> Turn:
    names = ", ".join(asked)
    scope = f"was asked only about {names}, at a few places that code chose" if asked else "was asked nothing"
    warning = desk.say(
        f"The small reviewer {scope}. Of the other {len(skipped)} checks only the rules ran, where they have "
        "any. Name a capable model for a full review.",
        f"小模型评审员{f'只抽查了 {names}' if asked else '未参与评审'}；"
        f"其余 {len(skipped)} 项检查只运行了规则部分。如需完整评审，请指定更强的模型。",
    )
    return Turn(notes={"skipped_checks": skipped}, warnings=[warning])


async def _find(desk: Desk, state: State, check: str) -> list[Objection]:
    if desk.kind.family == "review":
        return await _in_files(desk)
    fresh = [state.elements[element_id] for element_id in unreviewed(desk, state)]
    if desk.kind.family == "prd":
        return await _in_prd(desk, state, [element for element in fresh if element.type == "requirement"])
    written = [section for section in fresh if not section.flagged]
    middle = sorted(written[1:-1] or written, key=lambda section: not cues.FALLIBLE.search(section.text()))
    found: list[Objection] = []
    for section in middle[: _MOST_QUESTIONS - 1]:
        found += await _asking(desk, check, section.id, section.content["body"], found)
    return found


async def _in_prd(desk: Desk, state: State, requirements: list[Element]) -> list[Objection]:
    """Ask what happens when a failure that the notes know of strikes, and then when a fallible step fails."""
    details = {detail.parent: detail for detail in state.of_type("detail")}
    requirements = [requirement for requirement in requirements if requirement.parent in details]
    handled = [objection.facts for objection in state.objections.values()]
    hazards = [note for note in notes_of(desk, state, "hazard") if note.facts not in handled][
        : _MOST_QUESTIONS - 1
    ]
    fallible = [r for r in requirements if cues.FALLIBLE.search(r.content["statement"])] or requirements
    suspects: list[tuple[Element, str, list[str]]] = [
        (
            [
                *closest(note.text.replace("system", ""), requirements, lambda r: r.content["statement"]),
                *requirements,
            ][0],
            note.text,
            note.facts,
        )
        for note in (hazards if requirements else [])
    ] + [(requirement, requirement.content["statement"], []) for requirement in fallible[:1]]
    found: list[Objection] = []
    for requirement, text, facts in suspects:
        for objection in await _asking(desk, FAILURE, details[requirement.parent].id, text, found):
            grounds = {"related": [requirement.id], "facts": facts, "severity": "major" if facts else "minor"}
            found.append(objection.model_copy(update=grounds))
    return found


async def _in_files(desk: Desk) -> list[Objection]:
    fallible = [sentence for sentence in sentences_of(desk.inputs.documents) if sentence.can_fail]
    found: list[Objection] = []
    for sentence in fallible[:: max(1, len(fallible) // _MOST_QUESTIONS)][:_MOST_QUESTIONS]:
        found += await _asking(desk, FAILURE, sentence.target, sentence.text, found)
    return found


async def _asking(
    desk: Desk, check: str, target: str, text: str, earlier: Sequence[Objection]
) -> list[Objection]:
    """The model's question about a text as an objection, unless it strays or was asked before."""
    if check == FAILURE:
        task, form, suggestion = "what_if", query("What if "), "Say what happens then."
    else:
        task, form, suggestion = "reader_question", query("How "), "Answer it in the text."
    reply, fit = await insist(
        desk, question("reviewer", task, record(answer=form), step=text[:_LONGEST_SHOWN])
    )
    asked = reply["answer"]
    on_topic = (
        share(asked.replace("system", ""), text) > 0
        and not borrows(reply, text)
        and not invents_figures(asked, text)
    )
    if not (fit and on_topic) or repeats(asked, [objection.problem for objection in earlier]):
        return []
    return [
        Objection(
            id="", round=0, check=check, target=target, severity="minor", problem=asked, suggestion=suggestion
        )
    ]
