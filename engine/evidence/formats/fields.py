"""Word's fields, which DOCX and RTF share: an instruction, and usually its last result."""

import re

from engine.evidence.formats import seen
from engine.evidence.formats.flow import PAGE_NUMBER
from engine.evidence.formats.seen import Run

_PAGE_FIELDS = {"PAGE", "NUMPAGES", "SECTIONPAGES"}
_INVISIBLE = {"", "XE", "TC", "TA", "RD", "SET", "ASK", "ADVANCE", "PRIVATE", "ADDIN", "TOC", "HYPERLINK"}
_EMPTY_WHEN_UNUSED = {"FORMTEXT", "SHAPE", "INCLUDEPICTURE", "EMBED"}
_SYMBOL = re.compile(r'\s*SYMBOL\s+(0x[\da-f]{1,4}|\d{1,5})(?:[^"]*\\f\s*"([^"]*)")?', re.IGNORECASE)


def kind(instruction: str) -> str:
    return next(iter(instruction[:200].upper().split()), "")


def is_page_number(instruction: str) -> bool:
    return kind(instruction) in _PAGE_FIELDS


def without_result(instruction: str) -> Run:
    """What a field shows that stores no result."""
    if symbol := _SYMBOL.match(instruction):
        code = int(symbol[1], 16 if "x" in symbol[1].lower() else 10)
        return Run(chr(code), font=symbol[2] or "")
    if is_page_number(instruction):
        return Run("#", style=PAGE_NUMBER)
    if kind(instruction) in ("MACROBUTTON", "GOTOBUTTON"):
        return Run("".join(instruction.split(maxsplit=2)[2:]))
    if kind(instruction) in _INVISIBLE | _EMPTY_WHEN_UNUSED or "\\h" in instruction.split():
        return Run("")
    return seen.stand_in("field", instruction[:200], seen.FIELD)
