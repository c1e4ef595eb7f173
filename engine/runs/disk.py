"""How a run's records become bytes, and how the bytes reach the disk."""

import json
import os
import secrets
from contextlib import suppress
from datetime import datetime
from pathlib import Path

from engine.errors import StorageError
from engine.records.base import Record


def encode(record: Record) -> bytes:
    """One line of JSON.

    Replies and file names can hold half a surrogate pair. Pydantic's writer refuses those, and the
    standard one lets them be kept as escapes.
    """
    line = json.dumps(record.model_dump(), ensure_ascii=False, default=datetime.isoformat)
    return as_bytes(line + "\n")


def as_bytes(text: str) -> bytes:
    return text.encode("utf-8", "backslashreplace")


def write_whole(path: Path, data: bytes) -> None:
    """Replace `path` in one step, so that nobody ever reads half of it."""
    draft = path.with_name(f".{path.name}.{secrets.token_hex(4)}")
    try:
        with draft.open("wb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        with suppress(OSError):
            draft.unlink()


def cannot_write(path: Path, error: OSError, run_id: str) -> StorageError:
    return StorageError(
        f"Cannot write {path}: {error.strerror or error}. "
        f"Free some space or make it writable, then run `moot resume {run_id}`."
    )
