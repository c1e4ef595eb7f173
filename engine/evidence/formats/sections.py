"""Headings that an author made by typing a number, without a heading style."""

import re

_NUMBERED = re.compile(r"(\d{1,2}(?:\.\d{1,2})*)\.?(?:\s+|(?=[\u3400-\u9fff]))([^\W\da-z].{0,70})")
_STATEMENT = re.compile(
    r"[.:;]$|[。：；，]|\b(?:shall|must|should|will|can|may|is|are)\b|必须|应当|应该|可以|不得|支持."
)
_PLAIN_TITLE_BYTES = 50


class Sections:
    """Follows a document's numbering. Show it every paragraph, in order."""

    def __init__(self) -> None:
        self._current: list[str] = []

    def level(self, text: str, *, emphasised: bool) -> int | None:
        """A numbered title is a heading if it stands out, or if it is a subsection of the current one."""
        match = _NUMBERED.fullmatch(text)
        if not match or (_STATEMENT.search(match[2]) and not text.endswith("?")):
            return None
        number = match[1].split(".")
        is_subsection = len(number) > 1 and number[:-1] == self._current[: len(number) - 1]
        if emphasised or (is_subsection and len(match[2].encode()) <= _PLAIN_TITLE_BYTES):
            self._current = number
            return len(number)
        return None
