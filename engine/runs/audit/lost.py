"""Where was information lost?"""

import re
from collections.abc import Iterator, Sequence

from engine.records.base import PERSON
from engine.records.inputs import Inputs
from engine.records.transcript import Element, State, fold, strings_in
from engine.runs.audit.steps import Finding, Step, replay

_FACT_ID = re.compile(r"(?<![A-Za-z\d])F\d+")
# Rewording moves the length by less than this.
_SHRUNK_TO = 0.75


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
        if not step.by_model:
            continue
        for element_id in step.turn.dropped:
            if element_id in state.elements and not _asked_for(state.elements[element_id], step, state):
                yield step.finding(
                    "element_dropped", element_id, f"Dropped {element_id}, to which nobody had objected."
                )
        for new in step.turn.elements:
            old = state.elements.get(new.id)
            if old and (cut := _cut(old, new)) and not _asked_for(old, step, state):
                yield step.finding(
                    "content_cut", new.id, f"Cut {new.id}, to which nobody had objected: {cut}."
                )


def _asked_for(element: Element, step: Step, state: State) -> bool:
    live = [item for item in state.objections.values() if item.outcome in ("open", "upheld")]
    targets = {item.target for item in [*live, *step.turn.objections]}
    return bool(targets & {element.id, element.parent, "DOC"})


def _cut(old: Element, new: Element) -> str:
    losses = []
    for field, before in old.content.items():
        after = new.content.get(field)
        size_before, size_after = (len("".join(strings_in(value))) for value in (before, after))
        if isinstance(before, list) and isinstance(after, list) and len(after) < len(before):
            losses.append(f"{field} went from {len(before)} items to {len(after)}")
        elif size_after < size_before * _SHRUNK_TO and size_before > len("medium"):
            losses.append(f"{field} went from {size_before} characters to {size_after}")
    return "; ".join(losses)


def _cited(element: Element) -> set[str]:
    return {*element.facts, *_FACT_ID.findall(element.text())}


def _facts(steps: Sequence[Step], complete: bool) -> Iterator[Finding]:
    final = fold(step.turn for step in steps)
    kept = {fact for element in final.elements.values() for fact in _cited(element)}
    kept.update(_FACT_ID.findall("\n".join(strings_in(final.notes))))
    for objection in final.objections.values():
        kept.update(objection.facts, *(move.facts for move in objection.thread))
    last_cited: dict[str, tuple[Step, str]] = {}
    for step, state in replay(steps):
        for element_id in [*step.turn.dropped, *(element.id for element in step.turn.elements)]:
            if old := state.elements.get(element_id):
                last_cited |= dict.fromkeys(sorted(_cited(old) - kept), (step, element_id))
    for fact, (step, element_id) in last_cited.items():
        if step.role != PERSON:
            message = f"Took {fact} out of {element_id}, and nothing else cites it."
            yield step.finding("fact_dropped", fact, message)
    if not complete:
        return
    for at, step in enumerate(steps):
        unused = [fact.id for fact in step.turn.facts if fact.id not in kept and fact.id not in last_cited]
        reader = next((later for later in steps[at + 1 :] if later.turn.elements and later.by_model), None)
        if unused and reader and step.turn.action != "inherit":
            ids = ", ".join(unused)
            message = f"Was handed {ids} by the {step.role} (event {step.event}); nobody ever cited that."
            yield reader.finding("fact_unused", ids, message)


def _musts(inputs: Inputs, steps: Sequence[Step], complete: bool) -> Iterator[Finding]:
    final = fold(step.turn for step in steps)
    for must in inputs.brief.must:
        if any(must in strings_in(element.content) for element in final.elements.values()):
            continue
        drops = [
            step.finding(
                "must_dropped", must, f'The must-have "{must}" left {element_id}; nothing covers it now.'
            )
            for step, state in replay(steps)
            for element_id in [*step.turn.dropped, *(element.id for element in step.turn.elements)]
            if element_id in state.elements and must in strings_in(state.elements[element_id].content)
        ]
        # Only requirements and options say which must-haves they answer to.
        authors = [
            step
            for step in steps
            if any(element.content.keys() & {"covers", "musts"} for element in step.turn.elements)
        ]
        if drops:
            yield drops[-1]
        elif complete and authors:
            author = next((step for step in authors if step.by_model), authors[0])
            yield author.finding("must_uncovered", must, f'Never covered the must-have "{must}".')
