"""Find the figures in a text. Dates, times and versions are told apart, so that none passes for an amount."""

import re
from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal

from engine.quantities.numerals import DIGITS, MULTIPLIERS, SCALE, SPELLED, last_place, tidy, value_of
from engine.quantities.units import CURRENCY_SIGN, Unit, unit_named, unit_pattern
from engine.quantities.values import Date, Quantity, TimeOfDay

_BEFORE_UNIT = r"[ \u00a0\u202f\n-]?(?:(?:business|working|calendar|consecutive|full|more|extra)[ -]|多)??"
_NO_PLURAL = "this|thus|plus|minus|less|does|across|versus|unless"
_COUNTED = rf" (?!(?:{_NO_PLURAL})\b)[a-z]{{3,}}s\b| people\b| ?[个人名家台次条件位张份笔单辆套]"
_MONEY_SCALE = r" ?(?:MM|mm|[kKmMbB])(?![A-Za-z\d]|-[a-z])"
_MINUS = "-−－"

_MONTHS = "January February March April May June July August September October November December"
_MONTH_NUMBERS = {name[:3]: number for number, name in enumerate(_MONTHS.split(), start=1)}
_MONTH_NAME = rf"(?:{_MONTHS.replace(' ', '|')}|(?:Sept|{'|'.join(_MONTH_NUMBERS)}))(?![a-z])"
_YEAR = r"(?:19|20|21)\d\d(?!\d)"
_MONTH = r"(?:1[0-2]|0?[1-9])(?!\d)"
_DAY = r"(?:3[01]|[12]\d|0?[1-9])(?!\d)"
_NTH = "(?:st|nd|rd|th)?"
_HAN_DAY = "[一二三四五六七八九十]{1,3}"
_DATES = [
    rf"(?P<y1>{_YEAR})(?:[-/]|\.(?=\d\d?\.\d))(?P<m1>{_MONTH})(?:[-/.](?P<d1>{_DAY})(?:T(?=\d))?)?",
    rf"(?:(?P<y2>{_YEAR}) ?年 ?)?(?P<m2>{_MONTH}|十[一二]?|[一二三四五六七八九]) ?月"
    rf"(?: ?(?P<d2>{_DAY}|{_HAN_DAY}) ?[日号])?",
    rf"(?P<d3>{_DAY}){_NTH}(?: of |[ \n-])(?P<m3>{_MONTH_NAME})(?:,?[ \n-](?P<y3>{_YEAR}))?",
    rf"(?P<m4>{_MONTH_NAME})(?:[ \n](?P<d4>{_DAY}){_NTH}(?![%\w]|[.,]\d))?(?:,?[ \n](?P<y4>{_YEAR}))?",
    rf"(?P<d5>{_DAY})[/.-](?P<m5>{_DAY})[/.-](?P<y5>{_YEAR})",
]
_CLOCK = r"(?P<hour>2[0-4]|[01]?\d)(?:[:：](?P<minute>[0-5]\d)(?::\d\d)?(?!\d)|(?= ?[apAP]\.?[mM]\b))"
_HALF_DAY = r"(?: ?(?P<half>[apAP])\.?[mM]\b)?"
_VERSION = r"(?!\d{1,3}(?:\.\d{3}){2,}(?![.\d]))\d{1,4}(?:\.\d{1,4}){2,}"
_QUANTITY = (
    rf"(?:(?P<currency>{CURRENCY_SIGN})[ \u00a0\u202f]?(?:(?P<minus>[{_MINUS}])|(?P<open>\())?)?"
    r"(?P<share>百分之)?"
    rf"(?:(?P<digits>{DIGITS})(?P<scale>{SCALE}|(?(currency){_MONEY_SCALE}|m(?= {CURRENCY_SIGN})))?"
    rf"|(?P<spelled>{SPELLED}))(?(open)\))"
    rf"(?:{_BEFORE_UNIT}(?P<unit>{unit_pattern()})|(?P<suffix>(?!x\d)[A-Za-z][A-Za-z\d]*)"
    rf"|(?=(?P<counted>{_COUNTED})))?"
)
# Where a figure can begin. It turns most positions away before the long alternatives are tried.
_ONSET = (
    r"(?=[\d.$＄€£￡¥￥₹₩〇零一二两兩三四五六七八九十百半港新人A-Zaefhnostz])"
    r"(?:(?<![A-Za-z\d_])(?=\d|(?i:an? |one|tw|th[ri]|f[oi][urvf]|s[ie][xv]|eig|nin|ten|ele|zer|hal)"
    rf"|(?=[A-Z])(?:{'|'.join(_MONTH_NUMBERS)}|{CURRENCY_SIGN}))(?<!\d\.)(?<![A-Z]-)"
    r"|(?![A-Za-z\d])(?!\.\D)|(?=\d)(?:(?<=\dT)|(?<=\dx)))"
)
_FIGURE = re.compile(
    rf"{_ONSET}(?:(?P<date>{'|'.join(_DATES)})|(?P<version>{_VERSION})|{_CLOCK}{_HALF_DAY}|{_QUANTITY})"
)
_RANGE = re.compile(r" ?[-–—~～至到] ?| to |(?P<listed> (?:and|or) )")
# A dash is a sign only where it can be neither a hyphen, a range, a subtraction nor a bullet.
_SIGN_BEFORE = re.compile(rf"(?:^|[\n\t(（|,，;:：=为是至]|(?<![\d%)]) )[{_MINUS}]$")
_CELL_OPENS = re.compile(r"(?:^|[\n\t|:：]|,(?! )) {0,3}[(（]$")
_CELL_CLOSES = re.compile(r"[)）] {0,3}(?:$|[\n\t|;]|,(?! ))")
_AMBIGUOUS_SIGNS = ("$", "＄", "¥", "￥")


def find_quantities(text: str) -> list[Quantity]:
    """The amounts in `text`, in order."""
    return [figure for figure in find_figures(text) if isinstance(figure, Quantity)]


def parse_quantity(text: str) -> Quantity | None:
    """The one amount in `text`, such as a cell; None if it has none or several."""
    found = find_quantities(text)
    in_digits = [quantity for quantity in found if not quantity.spelled] or found
    return in_digits[0] if len(in_digits) == 1 else None


def find_figures(text: str) -> Iterator[Quantity | Date | TimeOfDay]:
    """Amounts, dates and times of day, in order."""
    last: Quantity | Date | TimeOfDay | None = None
    for match in _FIGURE.finditer(text):
        if match["version"]:
            continue
        figure = _date(match) if match["date"] else _time(match) if match["hour"] else _quantity(match)
        if last:
            link = _RANGE.fullmatch(text, last.end, figure.start)
            if link and isinstance(last, Quantity) and isinstance(figure, Quantity):
                last, figure = _as_range(last, figure, listed=bool(link["listed"]))
            elif link and not link["listed"] and isinstance(last, Quantity) and isinstance(figure, Date):
                last = _first_day(last, figure, text)
            yield last
        last = figure
    if last:
        yield last


def _first_day(number: Quantity, until: Date, text: str) -> Quantity | Date:
    """The 5 of "5 to 20 May" is a day of that month."""
    is_day = re.fullmatch(rf"{_DAY}{_NTH}", number.text) and re.match(
        rf"{_DAY}{_NTH} ", text[until.start :][:8]
    )
    if is_day and number.value < (until.day or 0):
        return replace(until, start=number.start, end=number.end, day=int(number.value))
    return number


def _quantity(match: re.Match[str]) -> Quantity:
    digits, scale_text, name = match.group("digits", "scale", "unit")
    scale_text = scale_text or ""
    value = value_of(digits + scale_text if digits else match["spelled"])
    scale = Decimal(1)
    if scale_text and (plain := value_of(digits)):
        scale = value / plain
    place = last_place(digits) * scale if digits else Decimal(1)
    # In 1亿2000万 the digits after the first scale are the last ones.
    if any(map(str.isdigit, scale_text)):
        scales = [MULTIPLIERS[character] for character in scale_text if character in MULTIPLIERS]
        scale, place = max(scales), min(scales)
    if name == "成":
        value, place = value * 10, place * 10
    start, end, negative = _signed_span(match)
    return Quantity(
        start, end, match.string[start:end], tidy(-value if negative else value), _unit(match, value),
        tidy(scale), tidy(place), not digits, match["suffix"] or "", match["counted"] or "",
    )  # fmt: skip


def _unit(match: re.Match[str], value: Decimal) -> Unit | None:
    sign, name = match.group("currency", "unit")
    after = unit_named(name) if name else None
    if sign:
        # "$40 CAD" and "¥500 日元" say which; "$40 dollars" and "¥500 元" lose nothing by it.
        says_which = sign in _AMBIGUOUS_SIGNS and after and after.dimension == "money"
        return after if says_which else unit_named(sign)
    if match["share"]:
        return unit_named("%")
    return None if name == "年" and value > 1900 else after


def _signed_span(match: re.Match[str]) -> tuple[int, int, bool]:
    """Brackets mean a loss only around the whole of a cell. In a sentence they are an aside."""
    text, (start, end) = match.string, match.span()
    before = text[start - 1 : start]
    if match["digits"] and before:
        if before in _MINUS and _SIGN_BEFORE.search(text, max(0, start - 2), start):
            return start - 1, end, True
        closes = before in "(（" and _CELL_CLOSES.match(text, end)
        if closes and _CELL_OPENS.search(text, max(0, start - 5), start):
            return start - 1, end + 1, True
    return start, end, bool(match["minus"] or match["open"])


def _as_range(lower: Quantity, upper: Quantity, *, listed: bool) -> tuple[Quantity, Quantity]:
    """Share what was written once for both ends, as in "$3-5M" or "10 to 20%"."""
    if lower.suffix or upper.suffix or (listed and lower.unit):
        return lower, upper
    rises = lower.scale == 1 and lower.value < upper.value / upper.scale
    scale = upper.scale if rises and (not lower.unit or lower.currency) else Decimal(1)
    if lower.currency and not upper.unit and not upper.counted and lower.value < upper.value:
        upper = replace(upper, unit=lower.unit, alone=upper)
    if lower.currency and lower.unit != upper.unit:
        return lower, upper
    if scale != 1 or (upper.unit and not lower.unit):
        lower = replace(
            lower, value=tidy(lower.value * scale), unit=lower.unit or upper.unit, scale=lower.scale * scale,
            last_place=tidy(lower.last_place * scale), alone=lower,
        )  # fmt: skip
    return lower, upper


def _date(match: re.Match[str]) -> Date:
    form = next(form for form in range(1, len(_DATES) + 1) if match[f"m{form}"])
    year, month, day = (
        _MONTH_NUMBERS.get(part[:3]) or int(value_of(part)) if part else 0
        for part in match.group(f"y{form}", f"m{form}", f"d{form}")
    )
    if month > 12:
        month, day = day, month
    return Date(*match.span(), year or None, month, day or None, bool(match["y5"]) and day <= 12)


def _time(match: re.Match[str]) -> TimeOfDay:
    written = int(match["hour"])
    hour = written % 12 + (12 if match["half"] in "pP" else 0) if match["half"] else written
    return TimeOfDay(*match.span(), hour, int(match["minute"] or 0), written)
