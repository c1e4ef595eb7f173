"""The kinds of job, by name."""

from pathlib import Path
from typing import Any

from engine.debate.roles import read_overrides
from engine.kinds.base import Kind
from engine.kinds.decision.kind import DecisionKind
from engine.kinds.document.kind import DocumentKind
from engine.kinds.prd.kind import PrdKind
from engine.kinds.review.kind import ReviewKind
from engine.records.inputs import Inputs

KINDS: dict[str, type[Kind]] = {"decision": DecisionKind, "prd": PrdKind, "review": ReviewKind}


def kind_class(name: str) -> type[Kind]:
    """Any other name is that of a document's template."""
    return KINDS.get(name, DocumentKind)


def kind_of(inputs: Inputs) -> Kind:
    return kind_class(inputs.kind)(inputs)


def project_roles(project_dir: Path) -> dict[str, dict[str, Any]]:
    """The project's changes to the roles, checked against the tasks of every kind."""
    return read_overrides(project_dir, [DocumentKind.prompts, *(kind.prompts for kind in KINDS.values())])
