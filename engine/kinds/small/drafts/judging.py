"""The arbiter's turns, and the questions by which it and the reviewer judge an answer."""

from engine.debate.desk import Desk
from engine.debate.kind import Step
from engine.debate.review import mended_by_code
from engine.debate.ruling import mended, possible_outcomes, rulings_by_code
from engine.debate.schema import record
from engine.kinds.small.asking import insist, question, reasoned
from engine.kinds.small.drafts import cues
from engine.kinds.small.drafts.changes import is_reflected, sentences_in
from engine.kinds.small.drafts.lines import sentences_of
from engine.kinds.small.drafts.prose import closest, share
from engine.records.base import CODE, PERSON, Outcome
from engine.records.objection import Move, Objection
from engine.records.transcript import State, Turn, strings_in

_LONGEST_SHOWN = 600
_LEAST_SHARED = 0.5
# A full stop before a digit is left out, since the model can count "1.1.1" on until it runs out of room.
_VERDICT = record(answer={"type": "string", "pattern": r"^[A-Z][^._{}\n]{8,200}, so (?:yes|no)\.$"})


async def _answers(desk: Desk, role: str, text: str, objection: Objection) -> tuple[bool, str]:
    request = question(
        role, "covered", _VERDICT, text=text[:_LONGEST_SHOWN], asked=objection.problem[:_LONGEST_SHOWN]
    )
    reply, fit = await insist(desk, request)
    if fit:
        return reasoned(reply)
    return False, desk.say(
        "The model gave no usable reason to close it.", "模型未给出可据以关闭此异议的理由。"
    )


async def is_mended(desk: Desk, role: str, objection: Objection) -> tuple[bool, str]:
    """Whether the patches made for an objection meet it, and why."""
    patches = [patch for move in objection.thread for patch in move.patches]
    if not patches:
        return False, desk.say("Nothing in the draft has changed.", "草稿没有任何改动。")
    if objection.raised_by == PERSON:
        if is_reflected(objection.suggestion, patches):
            return True, desk.say(
                "Code found the change in the new text.", "经代码核对，新文本已体现该变更。"
            )
        return False, desk.say("The new text lacks the words of the change.", "新文本未体现该变更的内容。")
    added = []
    for patch in patches:
        before = strings_in(patch.before)
        for text in strings_in({**(patch.after or {}), "facts": None}):
            kept = max((old for old in before if text.startswith(old)), key=len, default="")
            added += text.removeprefix(kept).split()
    return await _answers(desk, role, " ".join(added), objection)


async def rule(desk: Desk, state: State, step: Step) -> Turn:
    moves = rulings_by_code(desk, state, step)
    for objection in state.open_objections():
        if objection.raised_by != CODE:
            moves.append(_ruling(step, objection, *await _outcome(desk, state, step.speaker, objection)))
    return Turn(moves=moves)


async def _outcome(desk: Desk, state: State, role: str, objection: Objection) -> tuple[Outcome, str]:
    draft = desk.kind.targets(state)
    if objection.target not in draft:
        return "fixed", desk.say("Its target has left the draft.", "其针对的内容已从草稿中删除。")
    if "fixed" in possible_outcomes(objection, draft):
        fixed, reason = await is_mended(desk, role, objection)
        return "fixed" if fixed else "upheld", reason
    if objection.raised_by == PERSON or objection.severity != "minor":
        return "upheld", desk.say(
            "Nothing was changed for it, and a small model may dismiss only minor points.",
            "草稿未作相应修改，且小模型只能驳回轻微的异议。",
        )
    # The model takes almost any text for an answer, so it sees only sentences that could be one.
    if not (candidates := _possible_answers(desk, state, objection)):
        return "upheld", desk.say("A search of the text found no answer.", "在文中没有检索到答案。")
    answered, reason = await _answers(desk, role, " ".join(candidates[:2]), objection)
    return "overruled" if answered else "upheld", reason


def _possible_answers(desk: Desk, state: State, objection: Objection) -> list[str]:
    if desk.kind.family == "review":
        sentences = [sentence.text for sentence in sentences_of(desk.inputs.documents)]
    else:
        # A section's own sentences prompted the question, and so always resemble it.
        others = [e for e in state.elements.values() if (e.id, e.type) != (objection.target, "section")]
        sentences = [sentence for element in others for sentence in sentences_in(element)]
    asked = objection.problem
    if asked.startswith("What if"):
        sentences = [sentence for sentence in sentences if cues.CONDITIONAL.search(sentence)]
    return closest(asked, [sentence for sentence in sentences if share(asked, sentence) >= _LEAST_SHARED])


async def check(desk: Desk, state: State, step: Step) -> Turn:
    due = mended(state)
    moves = mended_by_code(desk, due, desk.kind.ruled_by_code(state), step.round)
    for objection in due:
        if objection.raised_by != CODE:
            fixed, reason = await is_mended(desk, step.speaker, objection)
            moves.append(_ruling(step, objection, "fixed" if fixed else "upheld", reason))
    return Turn(moves=moves)


def _ruling(step: Step, objection: Objection, outcome: Outcome, reason: str) -> Move:
    return Move.ruling(objection.id, step.speaker, max(step.round, 1), outcome, reason)
