"""One writer for each run.

An operating-system lock on every run would cost a large batch all its file descriptors. So a process holds
a single lock for as long as it writes anything, and leaves that lock's name in each run that it claims.
The system releases the lock when the process dies, which voids all its claims at once.
"""

import os
import secrets
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from filelock import BaseFileLock, FileLock, Timeout

from engine.errors import InputError

_CLAIM = ".writer"
# Somebody who only asks whether a writer is alive holds a dead writer's lock for an instant.
_PROBE_SECONDS = 0.05


@dataclass
class _Presence:
    lock: BaseFileLock
    claims: int = 0


_presences: dict[Path, _Presence] = {}
_mutex = threading.Lock()


@contextmanager
def claim(run_path: Path) -> Iterator[None]:
    """Be the run's only writer. Raises InputError if it has one, and OSError if the disk refuses."""
    locks = _locks_folder(run_path)
    with _present_in(locks) as name:
        with FileLock(locks / "claiming"):
            if writer := writer_of(run_path):
                raise InputError(
                    f"Run {run_path.name} is being written by process {writer}. "
                    "Wait for it to finish, or stop it and resume."
                )
            if dead := _claimed_lock(run_path):
                dead.unlink(missing_ok=True)
            (run_path / _CLAIM).write_text(name, encoding="ascii")
        try:
            yield
        finally:
            with suppress(OSError):
                (run_path / _CLAIM).unlink()


def writer_of(run_path: Path) -> str | None:
    """The id of the live process that is writing the run, if there is one."""
    lock = _claimed_lock(run_path)
    if lock is None:
        return None
    try:
        with FileLock(lock, timeout=_PROBE_SECONDS):
            return None
    except Timeout:
        return lock.name.partition("-")[0]


def _locks_folder(run_path: Path) -> Path:
    return run_path.absolute().parent.parent / "locks"


def _claimed_lock(run_path: Path) -> Path | None:
    try:
        name = (run_path / _CLAIM).read_text(encoding="ascii", errors="replace")
        return next((lock for lock in _locks_folder(run_path).iterdir() if lock.name == name), None)
    except FileNotFoundError:
        return None


@contextmanager
def _present_in(locks: Path) -> Iterator[str]:
    with _mutex:
        if locks not in _presences:
            locks.mkdir(exist_ok=True)
            lock = FileLock(locks / f"{os.getpid()}-{secrets.token_hex(4)}", thread_local=False)
            lock.acquire()
            _presences[locks] = _Presence(lock)
        presence = _presences[locks]
        presence.claims += 1
    path = Path(presence.lock.lock_file)
    try:
        yield path.name
    finally:
        with _mutex:
            presence.claims -= 1
            if not presence.claims:
                del _presences[locks]
                presence.lock.release()
                with suppress(OSError):
                    path.unlink()
