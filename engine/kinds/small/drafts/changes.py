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
_NUMBER = re.compile(r"\d+(?:[.,:]\d+)*")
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
        targets = _targets(state, intent, subject)
        edits += [(target.id, change, intent in ("remove", "replace")) for target in targets]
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


def _targets(state: State, intent: Intent, subject: str) -> list[Element]:
    """Never none: a change that cannot be placed has to end as an objection that stands."""
    if named := [
        state.elements[word] for word in re.findall(r"\b[A-Z]+\d+\b", subject) if word in state.elements
    ]:
        return named
    bodies = state.of_type("requirement", "section") or list(state.elements.values())
    # What resembles nothing goes near the end, but before a closing section.
    nearest = [*closest(subject, bodies, Element.text), *bodies[-2:]][0]
    module = state.elements.get(nearest.parent or "")
    if intent == "add":
        return [module, nearest] if module else [nearest]
    if intent == "restyle":
        return [nearest]
    elements = state.of_type(*_REMOVABLE)
    found = _to_remove(state, subject, elements) if intent == "remove" else _to_reword(subject, elements)
    return found or [nearest]


def _to_remove(state: State, subject: str, elements: list[Element]) -> list[Element]:
    """The best match, what else was drawn from its note, and the module that lists it as a feature."""
    matching = [element for element in elements if is_about(subject, element)]
    bodies = [element for element in matching if element.type in ("requirement", "section")]
    for best in closest(subject, bodies or matching, Element.text)[:1]:
        twins = [e for e in matching if e.type != best.type and best.facts and set(e.facts) & set(best.facts)]
        module = [state.elements[best.parent]] if best.parent and not best.content["covers"] else []
        only_child = (
            sum(requirement.parent == best.parent for requirement in state.of_type("requirement")) == 1
        )
        return [*([] if module and only_child else [best]), *twins, *module]
    return []


def _to_reword(change: str, elements: list[Element]) -> list[Element]:
    """Every element that holds the sentence concerned: a rule stands as a constraint and as a requirement."""
    sentence = sentence_to_change(
        change, [sentence for element in elements for sentence in sentences_in(element)]
    )
    return [e for e in elements if sentence and any(share(sentence, s) >= 0.75 for s in sentences_in(e))][:3]


def is_about(subject: str, element: Element) -> bool:
    texts = [element.content.get("heading", ""), *sentences_in(element)]
    return any(share(subject, text) >= SAME_SUBJECT for text in texts)
