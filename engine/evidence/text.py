"""The one way in which a user's bytes become text."""

import re
from pathlib import Path

from engine.evidence import limits
from engine.evidence.unreadable import Cause, UnreadableError

# What English and Chinese users' programs write. Among all code pages, a short file is a coin toss, and
# without a byte order mark one stray NUL passes for UTF-16.
_ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-32", "gb18030", "big5", "cp1252"]
_ASCII = bytes(range(1, 128))
# A coloured log is text too, though the detector takes its control bytes for those of a binary file.
_CONTROLS_AS_SPACES = bytes.maketrans(bytes([*range(1, 9), *range(14, 32)]), b" " * 26)
# Editors do not start a new line at these, but they do part words.
_SEPARATORS = re.compile("[\x0b\x0c\x85\u2028\u2029]")
_CONTROLS = re.compile(
    "\x1b\\[[0-9;?]*[A-Za-z]|[\x00-\x08\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ufeff\ufffe\uffff\ud800-\udfff]"
)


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

    # Only the opening is weighed, and a long stretch of ASCII there says nothing.
    telling = data[max(0, len(data) - len(data.lstrip(_ASCII)) - 200) // 4 * 4 :]
    telling = telling.translate(_CONTROLS_AS_SPACES)
    encoding = chardet.detect(telling, include_encodings=_ENCODINGS, max_bytes=len(data) + 1)["encoding"]
    try:
        return clean(data.decode(encoding or ""))
    except (LookupError, UnicodeError):
        raise UnreadableError(name, Cause.NOT_TEXT) from None


def clean(text: str) -> str:
    """End lines with a line feed, and drop colour codes and every control character but the tab."""
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    return _CONTROLS.sub("", _SEPARATORS.sub(" ", text))


def printable(name: str) -> str:
    """A path or URL that is safe on one line of a terminal."""
    return clean(name).replace("\n", " ")
