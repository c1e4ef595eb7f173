"""The kind of a job, and what each of its steps does."""

from collections.abc import Mapping

from engine.debate import answer, change, research, review, ruling, sweep
from engine.debate.kind import Action, Kind
from engine.kinds.decision.kind import DecisionKind
from engine.kinds.document.kind import DocumentKind
from engine.kinds.prd.kind import PrdKind
from engine.kinds.review.kind import ReviewKind
from engine.records.inputs import Inputs

_KINDS: Mapping[str, type[Kind]] = {"decision": DecisionKind, "prd": PrdKind, "review": ReviewKind}
_SHARED: Mapping[str, Action] = {
    "search": research.search,
    "research": research.research,
    "route": change.route,
    "review_outline": review.review,
    "review": review.review,
    "answer": answer.answer,
    "rule": ruling.rule,
    "sweep": sweep.sweep,
    "mend": answer.answer,
    "check": ruling.check,
}


def kind_class(name: str) -> type[Kind]:
    return _KINDS.get(name, DocumentKind)


def kind_of(inputs: Inputs) -> Kind:
    return kind_class(inputs.kind)(inputs)


def action_named(kind: Kind, name: str) -> Action:
    name = name.removesuffix("_again")
    return {**_SHARED, **kind.actions()}[name]
