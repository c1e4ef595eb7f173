"""What a run that stopped in format 1 can keep when it goes on."""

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
    """By role, the paid replies that no turn has used, where the task tells which request each answers.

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


def _is_identifiable(call: Call, of_its_turn: Sequence[Call], inputs: Inputs) -> bool:
    if call.key.endswith("-truncated"):
        return False
    if call.task == "research":
        # A template has several angles, and sources that were searched had several readers.
        return inputs.template is None and all(other.task != "queries" for other in of_its_turn)
    if call.task == "review":
        reviewers = inputs.votes * sum(any(not c.rule_only for c in one.checks) for one in inputs.checklists)
        reworded = "review" in inputs.roles.get("reviewer", {}).get("tasks", {})
        in_parts = any(words in sent["content"] for words in _IN_PARTS for sent in call.messages)
        return reviewers == 1 and not reworded and not in_parts
    return call.task in _ONCE_A_TURN | _KEYED_BY_ID
