"""Dates as mail programs and recorders write them."""

import re
from datetime import date

_MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]
_MONTH = rf"\b(?P<month>{'|'.join(_MONTHS)})[a-z]{{0,6}}\.?"
_FORMS = [
    re.compile(form, re.IGNORECASE)
    for form in (
        r"(?<!\d)(?P<year>\d{4})(?:[-/.]| ?年 ?)(?P<month>\d\d?)(?:[-/.]| ?月 ?)(?P<day>\d\d?)(?!\d)",
        r"GMT(?P<year>\d{4})(?P<month>\d\d)(?P<day>\d\d)",
        rf"\b(?P<day>\d\d?)\.?[ -]{_MONTH},?[ -](?P<year>\d{{4}})",
        rf"{_MONTH} (?P<day>\d\d?),? (?P<year>\d{{4}})",
    )
]


def date_in(text: str) -> str | None:
    """The date in ISO 8601. None for 01/02/2026, which is two different days."""
    for form in _FORMS:
        if found := form.search(text):
            month = found["month"].lower()
            try:
                number = int(month) if month.isdecimal() else _MONTHS.index(month) + 1
                return date(int(found["year"]), number, int(found["day"])).isoformat()
            except ValueError:
                return None
    return None
