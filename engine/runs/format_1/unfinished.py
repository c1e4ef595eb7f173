"""What a run that stopped in format 1 can keep when it goes on."""

import re
from collections.abc import Sequence
from itertools import takewhile

from engine.records.events import Call, Event, Rejection, Restarted, Spoke, Started, Stopped
from engine.records.inputs import Inputs

_SYSTEM_PROMPT = "You hold one seat in a short, structured debate"
"""How every prompt began, but those of the separate steps for small models."""
_ONCE_A_TURN = {
    "analyse", "decide_alone", "document_alone", "entities", "modules", "options", "outline", "plan",
    "prd_alone", "queries", "record", "round_off", "route", "strengths", "summary",
}  # fmt: skip
_KEYED_BY_ID = {"answer", "cases", "check", "defend", "recheck", "rule", "sections"}
"""A reply to one of these names what it is about, so it passes no other request's schema."""
_OPENING_OF_TASK = r"^# Your task\n(.*)"
_MARKS = {
    "decide": r'^\[OPT\d+\]|^<data name="two earlier rulings">',
    "module": _OPENING_OF_TASK,
    "research": _OPENING_OF_TASK,
    "review": _OPENING_OF_TASK,
}
"""What tells a turn's prompts apart, then as now: the options' order, the module, the angle, the stance."""
_IN_PARTS = ("You see one part of", "You look across it")
"""From the prompts of a review that was shared among several calls."""


def _old_part(events: Sequence[Event]) -> list[Event]:
    return list(
        takewhile(lambda e: not isinstance(e.content, Started) or e.content.format_version == 1, events)
    )


def starts_again(events: Sequence[Event]) -> bool:
    """Whether it stopped partway through the steps for small models, which today's debate cannot continue."""
    small = False
    for event in _old_part(events):
        match content := event.content:
            case Call():
                small |= not content.messages[0]["content"].startswith(_SYSTEM_PROMPT)
            case Spoke():
                # Those steps did their research with no model, and so named nothing as missing.
                small |= content.turn.action == "research" and not content.turn.entries
            case Stopped(status="complete"):
                return False
    return small


def must_restart(events: Sequence[Event]) -> bool:
    return starts_again(events) and not any(isinstance(event.content, Restarted) for event in events)


def spends_calls(spoke: Spoke) -> bool:
    """Format 1 had no turn for workings, so that turn uses none of its replies."""
    return spoke.turn.action != "reckon"


def unspent_calls(inputs: Inputs, events: Sequence[Event]) -> dict[str, list[Call]]:
    """By role, the paid replies that no turn has used, where it can be told which request each answers.

    Their keys are hashes of prompts that have since changed.
    """
    if starts_again(events):
        return {}
    old = len(_old_part(events))
    rejected = {event.content.call_key for event in events if isinstance(event.content, Rejection)}
    unspent: dict[str, list[Call]] = {}
    for number, event in enumerate(events):
        match content := event.content:
            case Spoke() if spends_calls(content):
                unspent.pop(event.sender, None)
            case Call() if number < old and content.key not in rejected:
                unspent.setdefault(event.sender, []).append(content)
    return {
        role: [call for call in calls if _is_identifiable(call, calls, inputs)]
        for role, calls in unspent.items()
    }


def answers(call: Call, task: str, prompt: str) -> bool:
    """Whether one of the unspent calls was asked what `prompt` asks."""
    marks = re.compile(_MARKS.get(task, r"\A"), re.M)
    return call.task == task and marks.findall(call.messages[1]["content"]) == marks.findall(prompt)


def _is_identifiable(call: Call, of_its_turn: Sequence[Call], inputs: Inputs) -> bool:
    if call.key.endswith("-truncated"):
        return False
    # A project's own wording of a task may open alike for every request.
    reworded = any(call.task in role.get("tasks", {}) for role in inputs.roles.values())
    match call.task:
        case "research":
            # Sources that were searched had several readers, who are now given other passages.
            searched = any(other.task == "queries" for other in of_its_turn)
            return not searched and not (reworded and inputs.template)
        case "review":
            stances = [(one.stance, one.incentive) for one in inputs.checklists]
            in_parts = any(words in sent["content"] for words in _IN_PARTS for sent in call.messages)
            return len(set(stances)) == len(stances) and not reworded and not in_parts
        case "module":
            return not reworded
    return call.task in _ONCE_A_TURN | _KEYED_BY_ID | _MARKS.keys()
