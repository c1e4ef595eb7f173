"""The kinds of job, by name. A kind's package is imported when a job needs it."""

from pathlib import Path
from pkgutil import resolve_name
from typing import Any

from engine.debate.roles import read_overrides
from engine.kinds.base import Kind
from engine.records.inputs import Inputs

KINDS: dict[str, str | type[Kind]] = {
    "decision": "engine.kinds.decision.kind:DecisionKind",
    "prd": "engine.kinds.prd.kind:PrdKind",
    "review": "engine.kinds.review.kind:ReviewKind",
}
_TEMPLATED = "engine.kinds.document.kind:DocumentKind"


def kind_class(name: str) -> type[Kind]:
    """Any other name is that of a document's template."""
    found = KINDS.get(name, _TEMPLATED)
    kind: type[Kind] = resolve_name(found) if isinstance(found, str) else found
    return kind


def kind_of(inputs: Inputs) -> Kind:
    return kind_class(inputs.kind)(inputs)


def project_roles(project_dir: Path) -> dict[str, dict[str, Any]]:
    """The project's changes to the roles, checked against the tasks of every kind."""
    return read_overrides(project_dir, (kind_class(name).prompts for name in ["", *KINDS]))
