"""Where was information lost?"""

import re
from collections.abc import Iterator, Sequence

from engine.records.base import PERSON
from engine.records.inputs import Inputs
from engine.records.transcript import Element, State, fold, strings_in
from engine.runs.audit.steps import Finding, Step, replay

_FACT_ID = re.compile(r"(?<![A-Za-z\d])F\d+")
# The elements that say which must-haves they answer to. A module only plans to.
_COVERING = ("requirement", "option")
_SHRUNK_TO = 0.7
# Shorter values are labels, such as a likelihood; and a phrase that was objected to may well get shorter.
_LABEL_CHARS = 10
_REWORDED_CHARS = 80


def find_losses(inputs: Inputs, steps: Sequence[Step], complete: bool) -> list[Finding]:
    """Until a run is complete, what is not yet used or answered is not yet lost."""
    found = [*_cuts(steps), *_facts(steps, complete), *_musts(inputs, steps, complete)]
    if complete and steps:
        found += [
            steps[-1].finding("objection_unsettled", item.id, f"The run ended with {item.id} still open.")
            for item in fold(step.turn for step in steps).open_objections()
        ]
    return found


def _cuts(steps: Sequence[Step]) -> Iterator[Finding]:
    for step, state in replay(steps):
        for old, new in _replaced(step, state) if step.by_model else []:
            concerning = [
                item
                for item in [*state.objections.values(), *step.turn.objections]
                if item.outcome in ("open", "upheld") and {item.target, *item.related} & {old.id, old.parent}
            ]
            if old.flagged or any(item.allows_cut for item in concerning):
                continue
            if new is None:
                yield step.finding("element_dropped", old.id, f"Dropped {old.id}, which nobody asked for.")
            elif cut := _cut(old, new, _REWORDED_CHARS if concerning else _LABEL_CHARS):
                yield step.finding("content_cut", old.id, f"Cut {old.id}, which nobody asked for: {cut}.")


def _replaced(step: Step, state: State) -> list[tuple[Element, Element | None]]:
    """The elements that a step rewrote or dropped, each with what took its place."""
    after = {element.id: element for element in step.turn.elements} | dict.fromkeys(step.turn.dropped)
    return [(state.elements[key], new) for key, new in after.items() if key in state.elements]


def _cut(old: Element, new: Element, shortest: int) -> str:
    losses = []
    for field, before in old.content.items():
        after = new.content.get(field)
        size_before, size_after = (len("".join(strings_in(value))) for value in (before, after))
        if isinstance(before, list) and isinstance(after, list) and len(after) < len(before):
            losses.append(f"{field} went from {len(before)} items to {len(after)}")
        elif size_before >= shortest and size_after < size_before * _SHRUNK_TO:
            losses.append(f"{field} went from {size_before} characters to {size_after}")
    return "; ".join(losses)


def _cited(element: Element) -> set[str]:
    return {*element.facts, *_FACT_ID.findall("\n".join(strings_in(element.content)))}


def _facts(steps: Sequence[Step], complete: bool) -> Iterator[Finding]:
    final = fold(step.turn for step in steps)
    kept = {fact for element in final.elements.values() for fact in _cited(element)}
    kept.update(_FACT_ID.findall("\n".join(strings_in(final.notes))))
    for objection in final.objections.values():
        kept.update(objection.facts, *(move.facts for move in objection.thread))
    last_cited: dict[str, tuple[Step, str]] = {}
    for step, state in replay(steps):
        for old, _ in _replaced(step, state):
            last_cited |= dict.fromkeys(sorted(_cited(old) - kept), (step, old.id))
    for fact, (step, element_id) in last_cited.items():
        if step.role != PERSON:
            message = f"Took {fact} out of {element_id}, and nothing else cites it."
            yield step.finding("fact_dropped", fact, message)
    if not complete:
        return
    for at, step in enumerate(steps):
        unused = [fact.id for fact in step.turn.facts if fact.id not in kept and fact.id not in last_cited]
        reader = next((later for later in steps[at + 1 :] if later.turn.elements and later.by_model), None)
        if unused and reader and step.by_model:
            ids = ", ".join(unused)
            message = f"Was handed {ids} by the {step.role} (event {step.event}), never cited by anyone."
            yield reader.finding("fact_unused", ids, message)


def _covers(element: Element, must: str) -> bool:
    """Code keeps a must-have that nobody covered as a flagged requirement. That stand-in is no cover."""
    is_stand_in = element.flagged and element.content.get("statement") == must
    return element.type in _COVERING and not is_stand_in and must in strings_in(element.content)


def _musts(inputs: Inputs, steps: Sequence[Step], complete: bool) -> Iterator[Finding]:
    final = fold(step.turn for step in steps)
    for must in inputs.brief.must:
        if any(_covers(element, must) for element in final.elements.values()):
            continue
        drops = [
            step.finding(
                "must_dropped", must, f'Took the must-have "{must}" out of {old.id}, its last cover.'
            )
            for step, state in replay(steps)
            for old, _ in _replaced(step, state)
            if _covers(old, must)
        ]
        authors = [step for step in steps if any(item.type in _COVERING for item in step.turn.elements)]
        if drops:
            yield drops[-1]
        elif complete and authors:
            author = next((step for step in authors if step.by_model), authors[0])
            yield author.finding("must_uncovered", must, f'Never covered the must-have "{must}".')
