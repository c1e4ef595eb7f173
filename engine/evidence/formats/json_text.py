"""JSON and JSON Lines, kept at the file's own lines."""

import json
import re

from engine.evidence.text import decode
from engine.evidence.unreadable import Cause, UnreadableError
from engine.records.evidence import Source
from engine.safe import strip_controls

_ESCAPES = re.compile(r"\\\\|(?:\\u(?!00[0-7])[0-9a-fA-F]{4})+")
_VALUE_START = re.compile(r"\S")


def read(data: bytes, name: str) -> Source:
    text = decode(data, name)
    _validate(text, name)
    return Source(name=name, format="json", text=_ESCAPES.sub(_unescape, text))


def _validate(text: str, name: str) -> None:
    decoder = json.JSONDecoder(object_pairs_hook=len, parse_int=len, strict=False)
    at = 0
    try:
        while value := _VALUE_START.search(text, at):
            _, at = decoder.raw_decode(text, value.start())
    except json.JSONDecodeError as error:
        raise UnreadableError(name, Cause.BAD_JSON, error.lineno) from None
    except RecursionError:
        raise UnreadableError(name, Cause.TOO_DEEP) from None


def _unescape(match: re.Match[str]) -> str:
    """Many programs write Chinese as escapes, which nobody could read or search."""
    letters: str = json.loads(f'"{match[0]}"')
    return letters if letters != "\\" and strip_controls(letters) == letters else match[0]
