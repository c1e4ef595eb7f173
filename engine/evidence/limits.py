"""How much is read. Beyond these, input is refused before it costs time or memory."""

from engine.evidence.unreadable import Cause, UnreadableError

MEGABYTE = 1024 * 1024
MAX_FILE_BYTES = 50 * MEGABYTE
"""For a file or a download, and again for what it unpacks to."""
MAX_LINES = 2_000_000
"""In a file. Each costs far more memory than its bytes."""
MAX_FILES = 5_000
MAX_TOTAL_CHARACTERS = 200 * MEGABYTE
"""Plain text files also count by their bytes, which are known before any is read."""
MAX_ATTACHMENT_DEPTH = 5
MAX_MIME_DEPTH = 30


def check_size(size: int, name: str, *, unpacked: bool = False) -> None:
    if size > MAX_FILE_BYTES:
        raise UnreadableError(
            name, Cause.UNPACKS_TOO_FAR if unpacked else Cause.TOO_LARGE, MAX_FILE_BYTES // MEGABYTE
        )


def check_lines(data: bytes, name: str) -> None:
    if max(data.count(b"\n"), data.count(b"\r")) > MAX_LINES:
        raise UnreadableError(name, Cause.TOO_MANY_LINES, f"{MAX_LINES:,}")
