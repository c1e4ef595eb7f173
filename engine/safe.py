"""Makes text from users, sources and models harmless wherever it is written."""

import re

# Whole sequences go, so that coloured logs do not leave `[31m` behind. An unfinished one loses its ESC.
_ESCAPE_SEQUENCE = re.compile(r"(?:\x1b\[|\x9b)[0-?]*[ -/]*[@-~]|\x1b\][^\x07\x1b\n]*(?:\x07|\x1b\\)")
_SEPARATOR = re.compile(r"[\x0b\x0c\x85\u2028\u2029]")
# Control codes, the marks that reorder text on screen, and what XML or UTF-8 cannot hold.
_CONTROL = re.compile(
    r"[\x00-\x08\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufeff\ufffe\uffff]"
)


def strip_controls(text: str) -> str:
    """The text without escape sequences or control characters. Tabs stay, and lines end in a line feed."""
    if text.isprintable():
        return text
    text = _ESCAPE_SEQUENCE.sub("", text.replace("\r\n", "\n").replace("\r", "\n"))
    # Editors start no new line at a separator, so it may part words but must not move a line's number.
    return _CONTROL.sub("", _SEPARATOR.sub(" ", text))


def one_line(text: str) -> str:
    """The text without controls, on one line, with single spaces."""
    return " ".join(strip_controls(text).split())
