"""Where was information lost?"""

import re
from collections.abc import Collection, Iterator, Sequence

from engine.records.base import PERSON
from engine.records.inputs import Inputs
from engine.records.transcript import Element, State, fold, strings_in
from engine.runs.audit.turns import AuditFinding, TracedTurn, claims_in, replay

_FACT_ID = re.compile(r"(?<![A-Za-z\d])F\d+")
_SHRUNK_TO = 0.7
# Shorter values are labels, such as a likelihood; and a phrase that was objected to may well get shorter.
_LABEL_CHARS = 10
_REWORDED_CHARS = 80


def find_losses(
    inputs: Inputs, turns: Sequence[TracedTurn], covering: Collection[str], complete: bool
) -> list[AuditFinding]:
    """Until a run is complete, what is not yet used or answered is not yet lost."""
    found = [*_cuts(turns), *_facts(turns, complete), *_musts(inputs, turns, covering, complete)]
    if complete and turns:
        for item in fold(traced.turn for traced in turns).open_objections():
            message = turns[-1].gettext("The run ended with {id} still open.", id=item.id)
            found.append(turns[-1].finding("objection_unsettled", item.id, message))
    return found


def _cuts(turns: Sequence[TracedTurn]) -> Iterator[AuditFinding]:
    for traced, state in replay(turns):
        for old, new in _replaced(traced, state) if traced.by_model else []:
            concerning = [
                item
                for item in [*state.objections.values(), *traced.turn.objections]
                if item.outcome in ("open", "upheld") and {item.target, *item.related} & {old.id, old.parent}
            ]
            # What refers to an element follows it out of the draft.
            named = strings_in([old.content, state.first_drafts[old.id].content])
            gone = state.used_ids.difference(state.elements, state.objections).union(traced.turn.dropped)
            if old.flagged or gone.intersection(named) or any(item.allows_cut for item in concerning):
                continue
            if new is None:
                message = traced.gettext("Dropped {id}, which nobody asked for.", id=old.id)
                yield traced.finding("element_dropped", old.id, message)
            elif cut := _cut(traced, old, new, _REWORDED_CHARS if concerning else _LABEL_CHARS):
                message = traced.gettext("Cut {id}, which nobody asked for: {cut}.", id=old.id, cut=cut)
                yield traced.finding("content_cut", old.id, message)


def _replaced(traced: TracedTurn, state: State) -> list[tuple[Element, Element | None]]:
    """The elements that a turn rewrote or dropped, each with what took its place."""
    after = {element.id: element for element in traced.turn.elements} | dict.fromkeys(traced.turn.dropped)
    return [(state.elements[key], new) for key, new in after.items() if key in state.elements]


def _cut(traced: TracedTurn, old: Element, new: Element, shortest: int) -> str:
    losses = []
    for field, before in old.content.items():
        after = new.content.get(field)
        size_before, size_after = (len("".join(strings_in(value))) for value in (before, after))
        if isinstance(before, list) and isinstance(after, list) and len(after) < len(before):
            losses.append(
                traced.gettext(
                    "{field} went from {old} items to {new}", field=field, old=len(before), new=len(after)
                )
            )
        elif size_before >= shortest and size_after < size_before * _SHRUNK_TO:
            losses.append(
                traced.gettext(
                    "{field} went from {old} characters to {new}",
                    field=field,
                    old=size_before,
                    new=size_after,
                )
            )
    return "; ".join(losses)


def _cited(element: Element) -> set[str]:
    return {*element.facts, *_FACT_ID.findall("\n".join(strings_in(element.content)))}


def _facts(turns: Sequence[TracedTurn], complete: bool) -> Iterator[AuditFinding]:
    final = fold(traced.turn for traced in turns)
    kept = {fact for element in final.elements.values() for fact in _cited(element)}
    kept.update(_FACT_ID.findall("\n".join(strings_in(claims_in(final.entries.values())))))
    for objection in final.objections.values():
        kept.update(objection.facts, *(move.facts for move in objection.thread))
    last_cited: dict[str, tuple[TracedTurn, str]] = {}
    for traced, state in replay(turns):
        for old, _ in _replaced(traced, state):
            last_cited |= dict.fromkeys(sorted(_cited(old) - kept), (traced, old.id))
    for fact, (traced, element_id) in last_cited.items():
        if traced.role != PERSON:
            message = traced.gettext(
                "Took {fact} out of {id}, and nothing else cites it.", fact=fact, id=element_id
            )
            yield traced.finding("fact_dropped", fact, message)
    if not complete:
        return
    for at, traced in enumerate(turns):
        unused = [fact.id for fact in traced.turn.facts if fact.id not in kept and fact.id not in last_cited]
        reader = next((later for later in turns[at + 1 :] if later.turn.elements and later.by_model), None)
        if unused and reader and traced.by_model:
            ids = ", ".join(unused)
            message = traced.gettext(
                "Was handed {ids} by the {role} (event {event}), never cited by anyone.",
                ids=ids,
                role=traced.role,
                event=traced.event,
            )
            yield reader.finding("fact_unused", ids, message)


def _covers(element: Element, must: str, covering: Collection[str]) -> bool:
    """Code keeps a must-have that nobody covered as a flagged element. That stand-in is no cover."""
    is_stand_in = element.flagged and must in element.content.values()
    return element.type in covering and not is_stand_in and must in strings_in(element.content)


def _musts(
    inputs: Inputs, turns: Sequence[TracedTurn], covering: Collection[str], complete: bool
) -> Iterator[AuditFinding]:
    final = fold(traced.turn for traced in turns)
    for must in inputs.brief.must:
        if any(_covers(element, must, covering) for element in final.elements.values()):
            continue
        drops = [
            traced.finding(
                "must_dropped",
                must,
                traced.gettext(
                    'Took the must-have "{must}" out of {id}, its last cover.', must=must, id=old.id
                ),
            )
            for traced, state in replay(turns)
            for old, _ in _replaced(traced, state)
            if _covers(old, must, covering)
        ]
        authors = [traced for traced in turns if any(item.type in covering for item in traced.turn.elements)]
        if drops:
            yield drops[-1]
        elif complete and authors:
            author = next((traced for traced in authors if traced.by_model), authors[0])
            message = author.gettext('Never covered the must-have "{must}".', must=must)
            yield author.finding("must_uncovered", must, message)
