"""From a model's reply to elements, and from elements to the parts of a result."""

from collections.abc import Iterable, Iterator
from typing import Any

from engine.debate.kind import Ids, Kind, Stage, Step
from engine.debate.research import researching
from engine.debate.ruling import mended
from engine.debate.schema import Reply, Schema, one_of, record, text
from engine.debate.selector import answering
from engine.debate.sweep import swept
from engine.records.base import LEVELS
from engine.records.transcript import Element, State, cited_in

RISK_FIELDS: dict[str, Schema] = {
    "risk": text("what could go wrong, and why"),
    "likelihood": one_of(LEVELS),
    "impact": one_of(LEVELS),
    "mitigation": text("a concrete action"),
}


def element_schema(fields: dict[str, Schema], citing: dict[str, Schema]) -> Schema:
    return record(**fields, **citing, certainty=one_of(LEVELS))


def new_element(kind: Kind, ids: Ids, type_name: str, reply: Reply, parent: str | None = None) -> Element:
    spec = kind.types[type_name]
    fields = {name: value for name, value in reply.items() if name not in ("facts", "certainty")}
    return Element(
        id=ids.next(spec.prefix), type=type_name, owner=spec.owner, parent=parent,
        content=kind.from_reply(type_name, fields), facts=cited_in(reply), certainty=reply.get("certainty"),
    )  # fmt: skip


def inherited(state: State) -> dict[str, Element]:
    """The parent run's elements; none if this run has no parent."""
    return {
        element.id: element for turn in state.turns if turn.action == "inherit" for element in turn.elements
    }


def part_fields(element: Element, state: State) -> dict[str, Any]:
    """The keywords of the `Part` that shows this element in the result."""
    first = state.first_drafts[element.id]
    if (element.content, element.facts) != (first.content, first.facts):
        status = "revised"
    else:
        status = (
            "unchanged" if state.turns[0].action == "inherit" and first in state.turns[0].elements else "new"
        )
    return {
        **element.content,
        **element.model_dump(include={"id", "facts", "certainty", "flagged"}),
        "status": status,
    }


def authoring(kind: Kind, state: State, router: str, first_draft: Iterable[Stage]) -> Iterator[Stage]:
    """The stages before the first round. In a child run, only what the change touches is rewritten."""
    if kind.inputs.mode == "single":
        yield [Step("writer", "solo")]
        return
    yield from researching(kind.inputs)
    if inherited(state):
        yield [Step(router, "route")]
        yield from answering(kind, state, "answer")
    else:
        yield from first_draft


def patched_closing(kind: Kind, state: State) -> Iterator[Stage]:
    """Rule; have the authors apply what was upheld; check that, and emit the result."""
    if state.turns[-1].action == "structure":
        return
    yield [Step("arbiter", "rule")]
    yield [Step("arbiter", "sweep")] if swept(kind, state) else []
    yield from answering(kind, state, "mend")
    yield [Step("arbiter", "sweep_again")] if swept(kind, state) else []
    yield [*([Step("arbiter", "check")] if mended(state) else []), Step("arbiter", "structure")]
