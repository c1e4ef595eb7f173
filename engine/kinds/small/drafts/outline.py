"""The outline of a PRD: quoted notes wherever there are any, and a sentence of the model's where not."""

from engine.debate.desk import Desk
from engine.debate.kind import Ids, Step
from engine.debate.schema import Reply, many, record
from engine.kinds.prd.outline import elements_from, plan_turn, unusable
from engine.kinds.small.arguing import writes_english
from engine.kinds.small.asking import SENTENCE
from engine.kinds.small.drafts import cues
from engine.kinds.small.drafts.notes import Note, cited, idea_of, notes_of
from engine.kinds.small.drafts.prose import (
    NAME,
    distinct,
    invents_figures,
    is_name,
    opening,
    share,
    written,
)
from engine.records.transcript import State, Turn

_FEW_NOTES = 4


async def title_of(desk: Desk, role: str) -> str:
    if desk.inputs.brief.name:
        return desk.inputs.brief.name
    idea = idea_of(desk).text
    if is_name(idea):
        return idea.rstrip(".")
    reply = await written(
        desk,
        role,
        "title",
        record(answer=NAME),
        lambda r: is_name(r["answer"]) and share(r["answer"], idea) >= 0.75,
        topic=idea,
    )
    return reply["answer"].strip() if reply else idea.rstrip(".")


async def plan(desk: Desk, state: State, step: Step) -> Turn:
    role, idea, notes = step.speaker, idea_of(desk), notes_of(desk, state)
    is_change = len(notes) < _FEW_NOTES and cues.SMALL_CHANGE.match(idea.text)
    targets = [note for note in notes if note.use == "target"][:3]
    aims: list[Note | None] = [*targets] or [None]
    baselines = [target.lead_in for target in targets]
    background = [note for note in notes if note.use == "background" and note not in baselines][:6]
    reply = {
        "title": await title_of(desk, role),
        "size": "change" if is_change else "feature",
        "note": [{"topic": "background", "text": _joined(background), "facts": cited(background)}]
        if background
        else [],
        "persona": []
        if is_change
        else await _personas(desk, role, [n for n in notes if n.use == "wish"][:2]),
        "constraint": [_quoted(note) for note in notes if note.use in ("rule", "limit")][:8],
        "goal": distinct(
            [goal for target in aims if (goal := await _goal(desk, role, target, background[:2]))],
            lambda goal: f"{goal['statement']} {goal['measure']}",
        ),
        "non_goal": [_quoted(note) for note in notes if note.use == "excluded"][:6]
        or await _non_goal(desk, role, notes),
    }
    turn = plan_turn(desk, state, reply)
    if not writes_english(desk):
        turn.warnings.append(
            desk.say(
                "A small model writes only English, so this PRD merely quotes the brief and the sources.",
                "小模型只能用英文写作，因此这份 PRD 只是摘录了任务说明和资料。请用 -m 指定更强的模型。",
            )
        )
    for name, english, chinese in (("goal", "goals", "目标"), ("non_goal", "non-goals", "非目标")):
        turn.warnings += [] if reply[name] else [unusable(desk, role, english, chinese)]
    return turn


def _joined(notes: list[Note]) -> str:
    return " ".join(note.text for note in notes)


def _quoted(note: Note) -> Reply:
    return {"statement": note.text, "facts": note.facts, "certainty": "high"}


async def _personas(desk: Desk, role: str, notes: list[Note]) -> list[Reply]:
    idea = idea_of(desk)
    schema = record(users=many(record(name=NAME, needs=opening("Needs to ")), least=1, most=2))
    reply = await written(desk, role, "persona", schema, idea=idea.text, notes=[note.text for note in notes])
    material = [idea, *notes]
    return [
        {
            **user,
            "facts": cited([note for note in material if share(user["name"], note.text)][:1]),
            "certainty": "medium",
        }
        for user in distinct(reply["users"] if reply else [], lambda user: user["name"])
        if is_name(user["name"])
        and share(user["name"], _joined(material))
        and not invents_figures(user, _joined(material))
    ]


async def _goal(desk: Desk, role: str, target: Note | None, background: list[Note]) -> Reply | None:
    """The model words the outcome and what to count. Baseline and target are quoted, never written."""
    notes = [note for note in (target.lead_in, target) if note] if target else background
    material = [idea_of(desk).text, *(note.text for note in notes)]
    reply = await written(
        desk,
        role,
        "goal",
        record(goal=SENTENCE, measure=opening("The ")),
        lambda r: share(r["goal"], " ".join(material)) > 0 and not invents_figures(r, material),
        idea=material[0],
        notes=material[1:],
    )
    if target:
        # It turns a target of 6% into a fall by 6%.
        statement = cues.AMOUNT.sub(".", reply["goal"]) if reply else target.text
        return {"statement": statement, "measure": _joined(notes), "facts": cited(notes), "certainty": "high"}
    if reply is None:
        return None
    return {
        "statement": reply["goal"],
        "measure": f"{reply['measure']} No target is set yet.",
        "certainty": "low",
    }


async def _non_goal(desk: Desk, role: str, notes: list[Note]) -> list[Reply]:
    idea, start = idea_of(desk).text, "The first release does not include "
    asked_for = " ".join([idea, *desk.inputs.brief.must, _joined(notes)])
    reply = await written(
        desk,
        role,
        "non_goal",
        record(answer=opening(start)),
        lambda r: share(r["answer"].removeprefix(start), asked_for) < 0.5,
        idea=idea,
    )
    return [{"statement": reply["answer"], "certainty": "low"}] if reply else []


async def analyse(desk: Desk, state: State, step: Step) -> Turn:
    """Only products that the notes name are compared: any other would be invented."""
    schema = record(name=NAME, strengths=SENTENCE, weaknesses=SENTENCE, our_difference=opening("Ours will "))
    rivals = []
    for note in notes_of(desk, state, "rival")[:2]:

        def fit(reply: Reply, note: Note = note) -> bool:
            sides = (share(reply[side], note.text) for side in ("strengths", "weaknesses"))
            return reply["name"] in note.text and min(sides) >= 0.5 and not invents_figures(reply, note.text)

        if reply := await written(
            desk, step.speaker, "rival", schema, fit, idea=idea_of(desk).text, note=note.text
        ):
            # What the model adds of its own, such as a price, would read as a promise.
            if (
                share(reply["our_difference"].removeprefix("Ours"), f"{note.text} {idea_of(desk).text}")
                < 0.75
            ):
                reply["our_difference"] = "The sources do not say."
            rivals.append({**reply, "facts": note.facts, "certainty": "medium"})
    return Turn(elements=elements_from(desk, Ids(state), {"competitor": rivals}, {"competitor": (0, 2)}))
