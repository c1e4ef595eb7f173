"""The body of a PRD: one requirement at a time, then risks, questions and the summary."""

from functools import partial

from engine.debate.desk import Desk
from engine.debate.kind import Ids, Step
from engine.debate.schema import Reply, many, one_of, record
from engine.kinds.parts import inherited
from engine.kinds.prd.integrity import keep_must_haves, unwritten
from engine.kinds.prd.outline import elements_from, unusable
from engine.kinds.prd.writing import musts_due, written_turn
from engine.kinds.small.asking import SENTENCE
from engine.kinds.small.drafts import cues
from engine.kinds.small.drafts.modules import Need
from engine.kinds.small.drafts.notes import Note, idea_of, notes_of
from engine.kinds.small.drafts.prose import (
    CLAUSE,
    NAME,
    breaks_rules,
    distinct,
    invents_figures,
    is_name,
    opening,
    query,
    repeats,
    share,
    written,
)
from engine.records.base import LEVELS
from engine.records.transcript import Element, State, Turn

_STEPS = ("given", "when", "then")
_START = "The system must "
_MOST_RISKS = 3
_QUESTIONS = 3


async def requirement_for(desk: Desk, role: str, need: Need) -> Reply:
    statement = await _statement(desk, role, need)
    return _requirement(need, statement, await tests_for(desk, role, statement))


def _requirement(need: Need, statement: str, tests: list[Reply]) -> Reply:
    sound = any(_is_sound(statement, test) for test in tests)
    certainty = "medium" if sound and (need.facts or need.covers) else "low"
    grounds = {"covers": need.covers, "facts": need.facts, "certainty": certainty}
    return {"statement": statement, "priority": need.priority, "acceptance": tests, **grounds}


async def _statement(desk: Desk, role: str, need: Need) -> str:
    """What binds stays in the user's words: one word changed could turn it round."""
    if (need.priority == "P0" and (need.facts or need.covers)) or (
        cues.ABILITY.search(need.text) and not need.facts
    ):
        return need.text if need.text.endswith((".", "。")) else need.text + desk.say(".", "。")

    def fit(reply: Reply) -> bool:
        statement = reply["answer"]
        same_figures = not invents_figures(statement, need.text) and not invents_figures(need.text, statement)
        return same_figures and share(statement.removeprefix(_START), need.text) >= 0.7

    reply = await written(desk, role, "requirement", record(answer=opening(_START)), fit, need=need.text)
    return reply["answer"] if reply else need.text


async def tests_for(desk: Desk, role: str, statement: str) -> list[Reply]:
    forbids = _forbids(statement)
    action = None if forbids else _action_in(statement)
    # With the action first, the model describes the state before it, and not the action twice.
    schema = record(
        when=one_of([action]) if action else CLAUSE,
        given=CLAUSE,
        then=opening("the system refuses " if forbids else "the system "),
    )

    def fit(reply: Reply) -> bool:
        test = [reply[step] for step in _STEPS]
        on_topic = share(statement.removeprefix(_START), " ".join(test)) >= 0.3
        return on_topic and len(set(test)) == len(test) and not breaks_rules(desk, reply["then"])

    task = "refusal_test" if forbids else "behaviour_test"
    reply = await written(desk, role, task, schema, fit, partial(_is_sound, statement), statement=statement)
    return [{step: reply[step].rstrip(".") for step in _STEPS}] if reply else []


def _is_sound(statement: str, test: Reply) -> bool:
    """Whether state, action and outcome are each in their place, and an ability is not tested by denial."""
    premature = any(cues.OUTCOME.search(test[step]) for step in ("given", "when"))
    doubled = cues.ATTEMPT.search(test["given"]) or repeats(test["when"], [test["given"]])
    denied = cues.ABILITY.search(statement) and not _forbids(statement) and cues.DENIAL.search(test["then"])
    return not (premature or doubled or denied)


def _action_in(statement: str) -> str | None:
    """The trigger, where the statement names one. Left to itself, the model tests something nearby."""
    if ability := cues.ABILITY.search(statement):
        return f"they try to {ability[1]}."
    trigger = cues.TRIGGER.search(statement)
    return f"{trigger[1]}." if trigger else None


def _forbids(statement: str) -> bool:
    """A "not" in a condition, as in "who has not replied", forbids nothing."""
    return bool(cues.FORBIDS.search(cues.SUBCLAUSE.split(statement)[0]))


def _needs_of(desk: Desk, state: State, module: Element) -> list[Need]:
    """Another model's architect leaves no needs, only the names of features."""
    known = state.notes.get("needs", {})
    needs = [
        Need(**known[name]) if (name := feature["name"]) in known else Need(name, feature["priority"], [], [])
        for feature in module.content["features"]
    ]
    covered = {label for need in needs for label in need.covers}
    due = musts_due(desk, state, module)
    needs += [Need(must, "P0", [], [label]) for label, must in due.items() if label not in covered]
    return needs or [Need(module.content["responsibility"], "P1", [], [])]


async def write(desk: Desk, state: State, step: Step) -> Turn:
    needs = [(module, _needs_of(desk, state, module)) for module in unwritten(state)]
    # Like questions follow each other, so that the server reads their examples once.
    role, every = step.speaker, [need for _, own in needs for need in own]
    statements = {need.text: await _statement(desk, role, need) for need in every}
    tests = {text: await tests_for(desk, role, text) for text in sorted(statements.values(), key=_forbids)}
    replies = []
    for module, own in needs:
        requirements = [
            _requirement(need, statements[need.text], tests[statements[need.text]]) for need in own
        ]
        replies.append(
            (module, {"requirements": requirements, "detail": await _detail(desk, role, module, own)})
        )
    turn = written_turn(desk, state, replies)
    for element in turn.elements:
        if element.content.get("acceptance") == []:
            element.flagged = desk.say(
                "The model wrote no usable test for it.", "模型未能为其写出可用的验收测试。"
            )
    return turn


async def _detail(desk: Desk, role: str, module: Element, needs: list[Need]) -> Reply:
    texts = [need.text for need in needs[:2]]
    reply = await written(
        desk, role, "usage", record(answer=opening("It helps ")),
        lambda r: not invents_figures(r, texts) and not breaks_rules(desk, r["answer"]),
        module=module.content["name"], needs=texts,
    )  # fmt: skip
    return {"description": reply["answer"] if reply else module.content["responsibility"]}


async def round_off(desk: Desk, state: State, step: Step) -> Turn:
    role, is_change = step.speaker, state.notes["size"] == "change"
    worries = [*notes_of(desk, state, "hazard"), *notes_of(desk, state, "pain")] or [idea_of(desk)]
    risks = [
        risk for note in worries[: 1 if is_change else _MOST_RISKS] if (risk := await _risk(desk, role, note))
    ]
    gaps = notes_of(desk, state, "gap")[:_QUESTIONS]
    questions = [{"question": gap.text, "facts": gap.facts, "certainty": "high"} for gap in gaps]
    questions += [
        {"question": f"What is the target for {goal.id}, and by when?", "certainty": "high"}
        for goal in state.of_type("goal")
        if not any(character.isdigit() for character in goal.content["measure"]) and not goal.facts
    ]
    # What the user only wished for leaves more open than what a rule lays down.
    loosest = sorted(state.of_type("requirement"), key=lambda r: r.content["priority"], reverse=True)
    for requirement in loosest[: max(1, _QUESTIONS - len(questions) - is_change)]:
        questions += await _question(desk, role, requirement)
    reply = {
        "risk": distinct(risks, lambda risk: risk["risk"]),
        "question": distinct(questions, lambda asked: str(asked["question"])),
    }
    elements = elements_from(
        desk, Ids(state), reply, {name: (0, len(items)) for name, items in reply.items()}
    )
    return Turn(elements=elements, warnings=[] if risks else [unusable(desk, role, "risks", "风险")])


async def _risk(desk: Desk, role: str, note: Note) -> Reply | None:
    idea = idea_of(desk)
    schema = record(risk=SENTENCE, mitigation=SENTENCE, likelihood=one_of(LEVELS), impact=one_of(LEVELS))

    def fit(reply: Reply) -> bool:
        is_new = not repeats(reply["mitigation"], [reply["risk"], idea.text]) and not repeats(
            reply["risk"], [idea.text]
        )
        return (
            is_new
            and share(reply["risk"], f"{idea.text} {note.text}") > 0
            and not invents_figures(reply, [idea.text, note.text])
        )

    said = "" if note == idea else note.text
    reply = await written(desk, role, "product_risk", schema, fit, idea=idea.text, note=said or "None yet.")
    return reply and {**reply, "facts": note.facts if said else [], "certainty": "medium" if said else "low"}


async def _question(desk: Desk, role: str, requirement: Element) -> list[Reply]:
    statement = requirement.content["statement"]

    def fit(reply: Reply) -> bool:
        """A first choice that only restates the requirement is not open."""
        first_choice = reply["answer"].partition(" or ")[0]
        return 0 < share(first_choice, statement) < 1 and not invents_figures(reply, statement)

    schema = record(answer=query("Should "))
    reply = await written(desk, role, "open_question", schema, fit, note=statement)
    return [{"question": reply["answer"], "facts": requirement.facts, "certainty": "medium"}] if reply else []


async def model_data(desk: Desk, state: State, step: Step) -> Turn:
    field = {"type": "string", "pattern": "^[a-z ]{2,40}: (?:text|number|date|time|yes or no)$"}
    schema = record(records=many(record(name=NAME, fields=many(field, least=2, most=5)), least=1, most=3))
    reply = await written(desk, step.speaker, "entities", schema, idea=idea_of(desk).text)
    entities = [
        {"name": entity["name"], "fields": list(dict.fromkeys(entity["fields"])), "certainty": "low"}
        for entity in distinct(reply["records"] if reply else [], lambda entity: entity["name"])
        if is_name(entity["name"])
    ]
    warnings = [] if entities else [unusable(desk, step.speaker, "data model", "数据模型")]
    return Turn(
        elements=elements_from(desk, Ids(state), {"entity": entities}, {"entity": (1, 3)}), warnings=warnings
    )


async def structure(desk: Desk, state: State, step: Step) -> Turn:
    """The summary rests on the idea and the first goal alone, so a revision that keeps the goal keeps it."""
    turn, idea, goals = Turn(), idea_of(desk).text, state.of_type("goal")[:1]
    settled = "summary" in state.notes and all(inherited(state).get(goal.id) == goal for goal in goals)
    if not settled and "summary" not in state.notes.get("pinned", {}):
        goal = goals[0].content["statement"] if goals else idea

        def fit(reply: Reply) -> bool:
            return share(idea, reply["what"]) >= 0.5 and not invents_figures(reply, [idea, goal])

        schema = record(what=opening("This "), why=opening("It aims to "))
        reply = await written(desk, step.speaker, "prd_summary", schema, fit, idea=idea, goal=goal)
        turn.notes["summary"] = f"{reply['what']} {reply['why']}" if reply else idea
    return keep_must_haves(desk, state, turn)
