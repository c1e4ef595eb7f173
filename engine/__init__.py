"""Moot's Python API. Names load on first use, so that the command line starts quickly."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from engine.api import Interrupted, decide, overrule, prd, resume, review, revise, show, write
    from engine.errors import InputError, MootError
    from engine.jobs.execute import Watcher
    from engine.records.decision import Decision
    from engine.records.document import Document, Review
    from engine.records.prd import PRD
    from engine.records.result import Result

__all__ = [
    "PRD", "Decision", "Document", "InputError", "Interrupted", "MootError", "Result", "Review", "Watcher",
    "decide", "overrule", "prd", "resume", "review", "revise", "show", "write",
]  # fmt: skip

_HOMES = {
    "PRD": "records.prd",
    "Decision": "records.decision",
    "Document": "records.document",
    "Review": "records.document",
    "Result": "records.result",
    "InputError": "errors",
    "MootError": "errors",
    "Watcher": "jobs.execute",
}


def __getattr__(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(f"module 'engine' has no attribute {name!r}")
    return getattr(import_module(f"engine.{_HOMES.get(name, 'api')}"), name)
