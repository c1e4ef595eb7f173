"""The folders that a process may read, where somebody other than the user chooses its paths."""

import os
from collections.abc import Iterable
from pathlib import Path

from engine.evidence.unreadable import Cause, UnreadableError

_INSTALLED = Path(__file__).resolve().parents[2]
_readable: list[Path] = []


def confine(paths: Iterable[Path]) -> None:
    """From now on, read only under these paths and Moot's own data, and fetch no URL."""
    own = [_INSTALLED / name for name in ("engine", "roles", "checklists")]
    _readable[:] = [path.resolve() for path in (*paths, *own)]


def is_under(path: str | Path, folders: Iterable[Path]) -> bool:
    """Wherever its links and `..` lead."""
    return "\0" not in str(path) and any(map(Path(os.path.realpath(path)).is_relative_to, folders))


def require_readable(path: Path, name: str) -> None:
    # A repository's ignore rules above the folders only ever keep more files away from a model.
    if _readable and not is_under(path, _readable) and Path(os.path.realpath(path)).name != ".gitignore":
        raise UnreadableError(name, Cause.OUTSIDE)


def require_unconfined(url: str) -> None:
    if _readable:
        raise UnreadableError(url, Cause.OUTSIDE)
