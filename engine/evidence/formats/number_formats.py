"""A number as a spreadsheet's format code shows it, with its unit and its scale."""

import operator
import re
from datetime import datetime, timedelta
from decimal import ROUND_HALF_UP, Context, Decimal
from functools import lru_cache
from typing import NamedTuple

_LONGEST_CODE = 255
_TOKEN = re.compile(r'"[^"]*"?|\[[^\]]*\]|[\\!_*].|general|G/通用格式|e[-+]0+|.', re.IGNORECASE | re.DOTALL)
_CONDITION = re.compile(r"\[(<=|>=|<>|<|>|=)\s*(-?\d+(?:\.\d+)?(?:[eE]\+?\d{1,2})?)\]")
_COMPARISONS = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "=": operator.eq,
    "<>": operator.ne,
}
_ELAPSED = re.compile(r"\[(h+|m+|s+)\]")
_DIGITS = ("0", "#", "?")
_GENERAL = ("general", "g/通用格式", "@")
_EXACT = Context(prec=700, rounding=ROUND_HALF_UP)
NOTICEABLE = Decimal("0.005")
"""The share by which rounding must move a number for the stored one to be given too."""


class _Section(NamedTuple):
    codes: tuple[str, ...]
    """Its tokens, in lower case."""
    texts: tuple[str, ...]
    """What each token prints, if it is not a place for digits."""
    condition: tuple[str, float] | None
    time_letters: str


def shown(value: float, code: str, *, from_1904: bool = False) -> str:
    """Dates are given as ISO 8601, which has one reading. Empty if the format hides the number."""
    if code == "General":
        return general(value)
    sections = _sections(code)
    section = _chosen(sections, value)
    if section.time_letters:
        try:
            return _moment(value, section, from_1904)
        except (OverflowError, ValueError):
            return general(value)
    text, is_off = _number(abs(value), section)
    words = "".join(section.texts)
    # A section for negative numbers prints its own sign, unless it only turns them red.
    is_signed = section is not sections[0] and words.split() != "".join(sections[0].texts).split()
    if any(each.condition for each in sections):
        is_signed = bool(re.search(r"[-−(]", words))
    text = ("-" if value < 0 and not is_signed and re.search(r"\d", text) else "") + text.strip()
    percents = section.codes.count("%")
    return with_stored(text, value * 100**percents, "%" * percents) if is_off else text


def with_stored(text: str, value: float, unit: str = "") -> str:
    """`$1.2M [=1240000]`, so that rounding never changes a number unseen."""
    return f"{text} [={value:.{12 if abs(value) >= 1000 else 6}g}{unit}]"


def shown_text(text: str, code: str) -> str:
    sections = _sections(code)
    section = sections[3] if len(sections) > 3 else sections[-1]
    if "@" not in section.codes:
        return text if len(sections) < 4 or set(section.codes) & set(_GENERAL) else "".join(section.texts)
    at = section.codes.index("@")
    return "".join([*section.texts[:at], text, *section.texts[at + 1 :]])


def general(value: float) -> str:
    """With the 15 digits that a spreadsheet keeps, or all those of a whole number, which may be an id."""
    return f"{value:.{16 if abs(value) < 2**53 and value % 1 == 0 else 15}g}"


@lru_cache(maxsize=512)
def _sections(code: str) -> tuple[_Section, ...]:
    parts: list[list[str]] = [[]]
    for token in _TOKEN.findall(code if 0 < len(code) <= _LONGEST_CODE else "General"):
        if token == ";":
            parts.append([])
        else:
            parts[-1].append(token)
    return tuple(map(_section, parts))


def _section(tokens: list[str]) -> _Section:
    codes = tuple(token.lower() for token in tokens)
    conditions = [(found[1], float(found[2])) for token in tokens if (found := _CONDITION.fullmatch(token))]
    letters = "".join(code for code in codes if code in tuple("ymdhs") or _ELAPSED.fullmatch(code))
    plain = re.sub(r"(?<=[s\]])\.0+", "", "".join(code for code in codes if len(code) == 1 or code[0] == "["))
    has_digits = re.search("[0#?]", re.sub(r"\[.*?\]", "", plain)) or set(codes) & set(_GENERAL[:2])
    return _Section(
        codes, tuple(map(_printed, tokens)), next(iter(conditions), None), "" if has_digits else letters
    )


def _printed(token: str) -> str:
    if len(token) == 1:
        return "" if token in "0#?@" else token
    if token.startswith("[$"):
        return token[2:-1].partition("-")[0]
    return {'"': token.strip('"'), "\\": token[1], "!": token[1], "_": " ", "*": " " * (token[1] == " ")}.get(
        token[0], ""
    )


def _chosen(sections: tuple[_Section, ...], value: float) -> _Section:
    numeric = [section for section in sections[:3] if "@" not in section.codes] or [sections[0]]
    usual = [(">" if len(numeric) > 2 else ">=", 0.0), ("<", 0.0)]
    for index, section in enumerate(numeric):
        is_last = index == len(numeric) - 1
        condition = section.condition or (None if is_last else usual[index])
        if condition is None or _COMPARISONS[condition[0]](value, condition[1]):
            return section
    return _sections("General")[0]


class _Places(NamedTuple):
    """Where a section's digits go, as indexes of its tokens."""

    first: int
    last: int
    point: int
    whole: list[int]
    decimals: list[int]
    commas: list[int]
    thousands: int
    """How often the number is divided by 1,000."""
    is_general: bool
    """Fractions and powers of ten are given as plain numbers too."""


@lru_cache(maxsize=512)
def _places(codes: tuple[str, ...]) -> _Places | None:
    places = [index for index, code in enumerate(codes) if code in _DIGITS or code in _GENERAL]
    if not places:
        return None
    first, last = places[0], places[-1]
    first -= codes[first - 1 : first] == (".",)
    is_fraction = "/" in codes[first : last + 2] and "?" in codes
    while is_fraction and last + 1 < len(codes) and codes[last + 1] in tuple("/123456789"):
        last += 1
    point = codes.index(".", first) if "." in codes[first : last + 2] else last + 1
    whole, decimals = [at for at in places if at < point], [at for at in places if at > point]
    commas = [
        at for at in range(first, len(codes)) if codes[at] == "," and codes[at - 1] in (*_DIGITS, ",", ".")
    ]
    thousands = sum(not whole or whole[-1] < at < point or at > last for at in commas)
    is_general = is_fraction or any(code in _GENERAL or code[:2] in ("e+", "e-") for code in codes)
    return _Places(first, last, point, whole, decimals, commas, thousands, is_general)


def _number(value: float, section: _Section) -> tuple[str, bool]:
    """The text, and whether it is noticeably off the value."""
    codes, texts = section.codes, list(section.texts)
    if (places := _places(codes)) is None:
        return "".join(texts), False
    first, last, point, whole, decimals, commas, thousands, is_general = places
    stored = Decimal(general(value)).scaleb(2 * codes.count("%"))
    if is_general:
        return "".join([*texts[:first], general(float(stored)), *texts[last + 1 :]]), False
    scaled = stored.scaleb(-3 * thousands)
    rounded = scaled.quantize(Decimal(1).scaleb(-len(decimals)), context=_EXACT)
    digits, _, fraction = f"{rounded:f}".partition(".")
    for at in commas:
        texts[at] = ""
    least = len(whole) - next((n for n, at in enumerate(whole) if codes[at] == "0"), len(whole))
    digits = digits.lstrip("0").zfill(least or int(bool(rounded or value) and not int(digits)))
    if len(commas) > thousands or not whole:
        texts[first] = re.sub(r"(?<=\d)(?=(?:\d{3})+$)", ",", digits) + texts[first]
    else:
        for at in reversed(whole):
            texts[at], digits = (digits, "") if at == whole[0] else (digits[-1:], digits[:-1])
    needed = max([len(fraction.rstrip("0")), *(n for n, at in enumerate(decimals, 1) if codes[at] == "0")])
    for at, digit in zip(decimals, fraction[:needed], strict=False):
        texts[at] = digit
    if not needed and codes[point : point + 1] == (".",):
        texts[point] = ""
    return "".join(texts), abs(rounded - scaled) > NOTICEABLE * scaled and value > 1e-9


def _moment(serial: float, section: _Section, from_1904: bool) -> str:
    letters, seconds = section.time_letters, round(serial * 86_400)
    if elapsed := _ELAPSED.match(letters):
        unit = elapsed[1][0]
        count, rest = divmod(abs(seconds), {"h": 3600, "m": 60, "s": 1}[unit])
        parts = [rest // 60] * (unit == "h") + [rest % 60] * (unit != "s" and "s" in letters)
        return "-" * (serial < 0) + ":".join([str(count), *(f"{part:02}" for part in parts)])
    # Excel counts a 29 February 1900 that never was.
    epoch = datetime(1904, 1, 1) if from_1904 else datetime(1899, 12, 31 if serial < 60 else 30)
    moment = epoch + timedelta(seconds=seconds)
    has_time = "h" in letters or "s" in letters
    time = moment.time().isoformat("seconds" if "s" in letters else "minutes") if has_time else ""
    if has_time and not set(letters) & set("yd"):
        return time if "h" in letters else time[3:]
    date = moment.date().isoformat()
    if "y" in letters and "d" not in letters:
        date = date[: 7 if "m" in letters else 4]
    return f"{date} {time}".strip()
