"""A person's change: what it asks for, which elements it touches, and whether a patch carries it out."""

import re
from collections.abc import Sequence
from typing import Literal

from engine.debate.change import routed
from engine.debate.desk import Desk
from engine.debate.kind import Step
from engine.kinds.small.drafts import cues
from engine.kinds.small.drafts.prose import closest, share
from engine.kinds.small.statements import stems
from engine.records.objection import Patch
from engine.records.transcript import Element, State, Turn, strings_in

Intent = Literal["add", "remove", "replace", "restyle"]

_SENTENCE_BREAK = re.compile(r"(?<=[.!?])\s+(?=[A-Z])|\n+")
_NUMBER = re.compile(r"(?<![A-Z\d])\d+(?:[.,:]\d+)*")
_REMOVABLE = ("requirement", "constraint", "non_goal", "goal", "persona", "risk", "question", "section")
SAME_SUBJECT = 0.6


def read_change(text: str) -> tuple[Intent, str]:
    """What a change does, and to what. In doubt it adds, since that loses nothing."""
    if removal := cues.REMOVAL.match(text):
        return "remove", re.sub(r"\b(?:requirements?|sections?)\b", "", text[removal.end() :])
    if addition := cues.ADDITION.match(text):
        return "add", text[addition.end() :]
    if cues.RESTYLING.search(text):
        return "restyle", text
    return "replace" if cues.REPLACEMENT.search(text) else "add", text


def sentences_in(element: Element) -> list[str]:
    """Its prose, without the must-haves that it quotes and the tests that follow from it."""
    texts = strings_in({**element.content, "covers": None, "acceptance": None})
    return [sentence for text in texts for sentence in _SENTENCE_BREAK.split(text) if " " in sentence]


def sentence_to_change(change: str, sentences: Sequence[str]) -> str | None:
    """A new figure takes the place of an old one: if it is named, of that one."""
    near, figures = closest(change, sentences), set(_NUMBER.findall(change))
    named = [sentence for sentence in near if figures & set(_NUMBER.findall(sentence))]
    counted = [sentence for sentence in near if figures and _NUMBER.search(sentence)]
    return next(iter((named if len(figures) > 1 else []) or counted or near), None)


def carries(change: str, before: str, after: str) -> bool:
    """Whether `after` has taken up a figure, or failing figures a word, that the change brings."""
    if figures := set(_NUMBER.findall(change)) - set(_NUMBER.findall(before)):
        return bool(figures & set(_NUMBER.findall(after)))
    return bool((stems(change) - stems(before)) & stems(after))


def is_reflected(change: str, patches: Sequence[Patch]) -> bool:
    intent, subject = read_change(change)
    before = " ".join(strings_in([patch.before for patch in patches]))
    after = " ".join(strings_in([patch.after for patch in patches]))
    if intent == "remove":
        return len(after) < len(before)
    return carries(subject, before, after) or (
        intent == "add" and len(after) > len(before) and share(subject, after) == 1
    )


async def route(desk: Desk, state: State, step: Step) -> Turn:
    """Shared wording decides what a change touches: the model would pick at random."""
    edits, warnings = [], []
    for change in state.notes["requested"]:
        intent, subject = read_change(change)
        found = _targets(state, intent, subject)
        edits += [(target.id, change, intent != "add") for target in found]
        # A change that cannot be placed has to end as an objection that stands, and may cut nothing.
        edits += [] if found else [(_nearest(state, subject).id, change, False)]
        warnings += [
            desk.say(
                f"{excluded.id} may rule out what was added. Check it.",
                f"{excluded.id} 可能与新增内容冲突，请检查。",
            )
            for excluded in state.of_type("non_goal")
            if intent == "add"
            and len(stems(subject) & stems(excluded.text())) >= min(2, len(stems(subject)) or 1)
        ]
    return routed(desk, state, edits).model_copy(update={"warnings": warnings})


def named_in(subject: str, state: State) -> list[Element]:
    return [state.elements[word] for word in re.findall(r"\b[A-Z]+\d+\b", subject) if word in state.elements]


def _nearest(state: State, subject: str) -> Element:
    """What resembles nothing goes near the end, but before a closing section."""
    bodies = state.of_type("requirement", "section") or list(state.elements.values())
    return [*closest(subject, bodies, Element.text), *bodies[-2:]][0]


def _targets(state: State, intent: Intent, subject: str) -> list[Element]:
    if intent == "add":
        nearest = _nearest(state, subject)
        return [state.elements[nearest.parent], nearest] if nearest.parent else [nearest]
    elements, named = state.of_type(*_REMOVABLE), named_in(subject, state)
    if intent == "remove":
        doomed = named or _only_match(subject, elements)
        return [target for element in doomed for target in _with_dependants(state, element)]
    return (named or _to_reword(subject, elements)) if intent == "replace" else []


def _only_match(subject: str, elements: list[Element]) -> list[Element]:
    """Nothing is dropped on a guess between two that fit equally well."""
    matching = [element for element in elements if _is_about(subject, element)]
    matching = [element for element in matching if element.type in ("requirement", "section")] or matching
    titled = [e for e in matching if share(subject, e.content.get("heading", "")) >= SAME_SUBJECT]
    scores = {e.id: max(share(subject, text) for text in _texts(e)) for e in titled or matching}
    best = [element for element in matching if scores.get(element.id) == max(scores.values())]
    return best if len(best) == 1 else []


def _with_dependants(state: State, element: Element) -> list[Element]:
    """A requirement goes with the constraint that says the same, and its feature or emptied module."""
    if element.type != "requirement" or element.content["covers"] or not element.parent:
        return [element]
    twins = [c for c in state.of_type("constraint") if c.content["statement"] == element.content["statement"]]
    has_siblings = sum(other.parent == element.parent for other in state.of_type("requirement")) > 1
    return [*([element] if has_siblings else []), *twins, state.elements[element.parent]]


def _to_reword(change: str, elements: list[Element]) -> list[Element]:
    """Every element that holds the sentence concerned: a rule stands as a constraint and as a requirement."""
    sentence = sentence_to_change(change, [s for element in elements for s in sentences_in(element)])
    return [element for element in elements if sentence in sentences_in(element)]


def _texts(element: Element) -> list[str]:
    return [element.content.get("heading", ""), *sentences_in(element)]


def _is_about(subject: str, element: Element) -> bool:
    figures = set(_NUMBER.findall(subject))
    return any(
        share(subject, text) >= SAME_SUBJECT and figures <= set(_NUMBER.findall(text))
        for text in _texts(element)
    )
