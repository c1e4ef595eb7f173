"""What kinds that write a draft share: from replies to elements to parts, and the steps around the rounds."""

from collections.abc import Iterable, Iterator
from typing import Any

from engine.debate.answer import MEND
from engine.debate.change import ROUTE
from engine.debate.context import Action, Stage, Step
from engine.debate.replies import Drafted, Reply
from engine.debate.research import researching
from engine.debate.rule_check import FINAL_RULE_CHECK, final_rule_check
from engine.debate.ruling import CHECK_PATCHES, RULE, mended
from engine.debate.selector import Agenda
from engine.debate.subject import Ids, Subject
from engine.records.base import Level
from engine.records.transcript import INHERIT, Element, State, cited_in


class Hazard(Reply):
    """A risk, as a model writes it."""

    risk: str
    likelihood: Level
    impact: Level
    mitigation: str
    facts: list[str] = []


def new_element(
    subject: Subject, ids: Ids, type_name: str, written: Drafted, parent: str | None = None
) -> Element:
    spec = subject.types[type_name]
    content = {name: value for name, value in written.content().items() if name in spec.fields.model_fields}
    return Element(
        id=ids.next(spec.prefix), type=type_name, owner=spec.owner, parent=parent,
        content=subject.from_reply(type_name, content), facts=cited_in({**content, "facts": written.facts}),
        certainty=written.stated_certainty(),
    )  # fmt: skip


def inherited(state: State) -> dict[str, Element]:
    """The parent run's elements; none if this run has no parent."""
    return {
        element.id: element for turn in state.turns if turn.action == INHERIT for element in turn.elements
    }


def part_fields(element: Element, state: State) -> dict[str, Any]:
    """The keywords of the `Part` that shows this element in the result."""
    first = state.first_drafts[element.id]
    if (element.content, element.facts) != (first.content, first.facts):
        status = "revised"
    else:
        status = (
            "unchanged" if state.turns[0].action == INHERIT and first in state.turns[0].elements else "new"
        )
    return {
        **element.content,
        **element.model_dump(include={"id", "facts", "certainty", "flagged"}),
        "status": status,
    }


def authoring(agenda: Agenda, state: State, router: str, first_draft: Iterable[Stage]) -> Iterator[Stage]:
    """The stages before the first round. In a child run, only what the change touches is rewritten."""
    yield from researching(agenda.inputs)
    if inherited(state):
        yield [Step(router, ROUTE)]
        yield from agenda.answering(state)
    else:
        yield from first_draft


def patched_closing(agenda: Agenda, state: State, structure: Action) -> Iterator[Stage]:
    """Rule; have the authors apply what was upheld; check that, and emit the result."""
    if structure.made(state.turns[-1]):
        return
    yield [Step("arbiter", RULE)]
    yield [Step("arbiter", FINAL_RULE_CHECK)] if final_rule_check(agenda, state) else []
    yield from agenda.answering(state, MEND)
    yield [Step("arbiter", FINAL_RULE_CHECK, repeat=1)] if final_rule_check(agenda, state) else []
    yield [*([Step("arbiter", CHECK_PATCHES)] if mended(state) else []), Step("arbiter", structure)]
