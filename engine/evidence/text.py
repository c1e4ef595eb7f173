"""The one way in which a user's bytes become text."""

import re
from pathlib import Path

from engine.evidence import limits
from engine.evidence.unreadable import Cause, UnreadableError
from engine.safe import strip_controls

# What English and Chinese users' programs write. Among all code pages, a short file is a coin toss, and
# without a byte order mark one stray NUL passes for UTF-16.
_ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-32", "gb18030", "big5", "cp1252"]
# The detector weighs only a file's opening, where long runs of ASCII say nothing, and it takes the control
# bytes of a coloured log for those of a binary file.
_UNTELLING = re.compile(rb"[\x01-\x7f](?<=[\x01-\x7f]{20})[\x01-\x7f]*|[\x01-\x1f]")


def read_text(path: Path) -> str:
    """A text file's content, with line feeds and without a BOM or control characters."""
    return decode(read_bytes(path), printable(str(path)))


def read_bytes(path: Path) -> bytes:
    name = printable(str(path))
    try:
        with path.open("rb") as file:
            data = file.read(limits.MAX_FILE_BYTES + 1)
    except FileNotFoundError:
        raise UnreadableError(name, Cause.MISSING) from None
    except IsADirectoryError:
        raise UnreadableError(name, Cause.FOLDER) from None
    except (OSError, ValueError) as error:
        reason = str(getattr(error, "strerror", None) or error).lower()
        raise UnreadableError(name, Cause.NO_ACCESS, reason) from None
    limits.check_size(len(data), name)
    return data


def decode(data: bytes, name: str) -> str:
    import chardet

    telling = _UNTELLING.sub(b" ", data)
    encoding = chardet.detect(telling, include_encodings=_ENCODINGS, max_bytes=len(data) + 1)["encoding"]
    try:
        return strip_controls(data.decode(encoding or ""))
    except (LookupError, UnicodeError):
        raise UnreadableError(name, Cause.NOT_TEXT) from None


def printable(name: str) -> str:
    """A path or URL that is safe on one line of a terminal."""
    return strip_controls(name).replace("\n", " ")
