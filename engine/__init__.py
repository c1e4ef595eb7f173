"""Moot's Python API. Names load on first use, so that the command line starts quickly."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from engine.api import (
        Interrupted,
        adecide,
        aprd,
        aresume,
        areview,
        arevise,
        awrite,
        decide,
        overrule,
        prd,
        resume,
        review,
        revise,
        show,
        stream,
        write,
    )
    from engine.errors import InputError, MootError
    from engine.jobs.execute import Watcher
    from engine.kinds.decision.record import Decision
    from engine.kinds.document.record import Document
    from engine.kinds.prd.record import PRD
    from engine.kinds.result import Result
    from engine.kinds.review.record import Review
    from engine.records.base import Notice
    from engine.records.transcript import Turn

__all__ = [
    "PRD",
    "Decision",
    "Document",
    "InputError",
    "Interrupted",
    "MootError",
    "Notice",
    "Result",
    "Review",
    "Turn",
    "Watcher",
    "adecide",
    "aprd",
    "aresume",
    "areview",
    "arevise",
    "awrite",
    "decide",
    "overrule",
    "prd",
    "resume",
    "review",
    "revise",
    "show",
    "stream",
    "write",
]  # fmt: skip

_HOMES = {
    "PRD": "kinds.prd.record",
    "Decision": "kinds.decision.record",
    "Document": "kinds.document.record",
    "Review": "kinds.review.record",
    "Result": "kinds.result",
    "Notice": "records.base",
    "InputError": "errors",
    "MootError": "errors",
    "Turn": "records.transcript",
    "Watcher": "jobs.execute",
}


def __getattr__(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(f"module 'engine' has no attribute {name!r}")
    return getattr(import_module(f"engine.{_HOMES.get(name, 'api')}"), name)
