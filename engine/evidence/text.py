"""The one way in which a user's bytes become text."""

from pathlib import Path

from engine.evidence import limits
from engine.evidence.confinement import require_readable
from engine.evidence.unreadable import Cause, UnreadableError
from engine.safe import strip_controls

_UNICODE = ["ascii", "utf-8", "utf-8-sig", "utf-16", "utf-32"]
# What office programs write. Among all code pages, a short file is a coin toss, and without a byte order
# mark one stray NUL passes for UTF-16.
_LEGACY = ["gb18030", "big5", "cp932", "cp949", "cp1250", "cp1251", "cp1252"]


def read_text(path: Path) -> str:
    """A text file's content, with line feeds and without a BOM or control characters."""
    return decode(read_bytes(path), printable(str(path)))


def read_bytes(path: Path) -> bytes:
    name = printable(str(path))
    require_readable(path, name)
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


def decode(data: bytes, name: str, declared: str | None = None) -> str:
    """`declared` is the encoding that a setting, a header or the page names. Unicode is always recognised."""
    try:
        return strip_controls(data.decode(encoding_of(data, declared)))
    except (LookupError, UnicodeError):
        raise UnreadableError(name, Cause.NOT_TEXT) from None


def encoding_of(data: bytes, declared: str | None = None) -> str:
    import chardet

    legacy = _named(declared or "") or _LEGACY
    found = chardet.detect(
        data,
        include_encodings=_UNICODE + legacy,
        no_match_encoding=legacy[-1],
        prefer_superset=True,
        max_bytes=len(data) + 1,
    )
    return found["encoding"] or "utf-8"


def _named(label: str) -> list[str]:
    """The legacy encoding of this name, if any, and what browsers take it for: Latin-1 has no `€`."""
    import webencodings
    from chardet.registry import lookup_encoding

    known, usual = lookup_encoding(label), webencodings.lookup(label)
    if known is None or known in _UNICODE:
        return []
    return [known, (usual and lookup_encoding(usual.codec_info.name)) or known]


def printable(name: str) -> str:
    """A path or URL that is safe on one line of a terminal."""
    return strip_controls(name).replace("\n", " ")
