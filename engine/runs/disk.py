"""How a run's records become bytes, and what is said when the disk refuses them."""

import json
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
    return (line + "\n").encode("utf-8", "backslashreplace")


def cannot_write(path: Path, error: OSError, run_id: str) -> StorageError:
    return StorageError(
        f"Cannot write {path}: {error.strerror or error}. "
        f"Free some space or make it writable, then run `moot resume {run_id}`."
    )
