"""How much is read. Beyond these, input is refused before it costs time or memory."""

from engine.errors import InputError

MEGABYTE = 1024 * 1024
MAX_FILE_BYTES = 50 * MEGABYTE
"""For a file or a download, and again for what it unpacks to."""
MAX_FILES = 5_000
MAX_TOTAL_CHARACTERS = 200 * MEGABYTE


class UnreadableError(InputError):
    """One file or page that cannot be used. A folder or a search lists it by `cause` and goes on."""

    def __init__(self, name: str, cause: str, remedy: str) -> None:
        super().__init__(f"Cannot read {name}: {cause}. {remedy}.")
        self.cause = cause


def check_size(size: int, name: str, *, unpacked: bool = False) -> None:
    if size > MAX_FILE_BYTES:
        cause = f"it {'unpacks to' if unpacked else 'is'} over {MAX_FILE_BYTES // MEGABYTE} MB"
        raise UnreadableError(name, cause, "Split it, or give only the part that matters")
