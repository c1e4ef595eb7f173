"""The one table of units and currencies."""

import re
from dataclasses import dataclass
from decimal import Decimal
from functools import lru_cache
from typing import Literal

Physical = Literal["mass", "length", "Celsius", "Fahrenheit", "power", "energy", "bandwidth"]
Dimension = Literal["money", "percent", "time", "working time", "calendar time", "data", Physical]
"""Times are three, since neither a month nor a working day has a fixed number of days."""


@dataclass(frozen=True, slots=True)
class Unit:
    name: str
    """For money, the ISO code, or `¥` where the text does not say whether yuan or yen."""
    dimension: Dimension
    size: Decimal = Decimal(1)
    """In the dimension's base unit, such as the second, the working day, the month or the byte."""

    @property
    def currencies(self) -> frozenset[str]:
        """The ISO codes that it may stand for."""
        if self.dimension != "money":
            return frozenset()
        return frozenset(["CNY", "JPY"] if self.name == "¥" else [self.name])

    def converts_to(self, other: "Unit") -> bool:
        """Whether a fixed ratio links the two. No exchange rate is one."""
        if self.dimension == "money":
            return not self.currencies.isdisjoint(other.currencies)
        return self.dimension == other.dimension


_DAY = 86_400
_MEASURES: dict[str, tuple[str, Dimension, int | str]] = {
    r"%|％|per ?cent|pct|成(?![员本功为立])": ("%", "percent", 1),
    r"percentage points?|pp|个百分点": ("percentage point", "percent", 1),
    r"ns|nanoseconds?|纳秒": ("ns", "time", "1e-9"),
    r"[µμ]s|microseconds?|微秒": ("µs", "time", "1e-6"),
    r"ms|msecs?|milliseconds?|毫秒": ("ms", "time", "0.001"),
    r"s|secs?|seconds?|秒钟?": ("second", "time", 1),
    r"mins?|minutes?|分钟|分鐘": ("minute", "time", 60),
    r"h|hrs?|hours?|个?小时|小時": ("hour", "time", 3600),
    r"d|days?|天|日|个?自然日": ("day", "time", _DAY),
    r"wks?|weeks?|周|週|个?星期": ("week", "time", 7 * _DAY),
    r"fortnights?": ("fortnight", "time", 14 * _DAY),
    r"(?:business|working)[ -]days?|workdays?|个?工作日": ("working day", "working time", 1),
    r"months?|[个個]月": ("month", "calendar time", 1),
    r"yrs?|years?|年": ("year", "calendar time", 12),
    r"bytes?|字节": ("byte", "data", 1),
    r"KB|kilobytes?": ("kB", "data", 10**3),
    r"MB|megabytes?": ("MB", "data", 10**6),
    r"GB|gigabytes?": ("GB", "data", 10**9),
    r"TB|terabytes?": ("TB", "data", 10**12),
    r"PB|petabytes?": ("PB", "data", 10**15),
    r"KiB": ("KiB", "data", 2**10),
    r"MiB": ("MiB", "data", 2**20),
    r"GiB": ("GiB", "data", 2**30),
    r"TiB": ("TiB", "data", 2**40),
    r"grams?|克": ("gram", "mass", "0.001"),
    r"kgs?|kilo(?:gram)?s?|千克|公斤": ("kg", "mass", 1),
    r"lbs?|磅": ("lb", "mass", "0.45359237"),
    r"tonnes?|[吨噸]": ("tonne", "mass", 1000),
    r"cm|centimet(?:re|er)s?|厘米": ("cm", "length", "0.01"),
    r"met(?:re|er)s?|米": ("metre", "length", 1),
    r"km|kilomet(?:re|er)s?|千米|公里": ("km", "length", 1000),
    r"miles?|英里": ("mile", "length", "1609.344"),
    r"° ?C|℃|degrees (?:C|Celsius)|摄氏度": ("°C", "Celsius", 1),
    r"° ?F|℉|degrees (?:F|Fahrenheit)|华氏度": ("°F", "Fahrenheit", 1),
    r"kWh|千瓦时": ("kWh", "energy", 1),
    r"MWh|兆瓦时": ("MWh", "energy", 1000),
    r"kW|千瓦": ("kW", "power", 1),
    r"MW|兆瓦": ("MW", "power", 1000),
    r"Mbps": ("Mbps", "bandwidth", 1),
    r"Gbps": ("Gbps", "bandwidth", 1000),
}
# A currency's signs, which stand before the number, and its names, which follow it. Its code may do either.
_CURRENCIES = {
    "HKD": (r"HK\$|港[币幣]", "(?:Hong Kong|HK) dollars?|港[元币幣]"),
    "CAD": (r"CA?\$", "Canadian dollars?|加元"),
    "AUD": (r"AU?\$", "Australian dollars?|澳元"),
    "NZD": (r"NZ\$", "New Zealand dollars?"),
    "SGD": (r"SG?\$", "Singapore dollars?|新加坡元"),
    "TWD": (r"NT\$|新[台臺][币幣]", "元?新?[台臺][币幣]"),
    "MXN": (r"MX\$", "Mexican pesos?"),
    "BRL": (r"R\$", "reais"),
    "USD": (r"US\$|[$＄]", r"(?:US )?dollars?|美[元金]|\$(?! ?\d)"),
    "EUR": ("€", r"euros?|[欧歐]元|€(?!\d)"),
    "GBP": ("[£￡]", "pounds?|英[镑鎊]"),
    "CHF": ("", "Swiss francs?|瑞士法郎"),
    "JPY": ("JP[¥￥]", "yen|日[元圓]|円"),
    "CNY": ("CN[¥￥]|RMB|人民[币幣]", "RMB|yuan|元|块钱?|人民[币幣]"),
    "¥": ("[¥￥]", ""),
    "INR": (r"₹|Rs\.?", "rupees?|卢比"),
    "KRW": ("₩", "韩元"),
    **dict.fromkeys(["SEK", "NOK", "DKK", "PLN", "CZK", "AED", "ZAR", "THB", "MYR", "IDR"], ("", "")),
}


def _either(*patterns: str) -> str:
    return "|".join(pattern for pattern in patterns if pattern)


_SIGNS = {_either(code, signs): Unit(code, "money") for code, (signs, _) in _CURRENCIES.items()}
# Money comes first, or 日元 would be read as 日.
_NAMES = {
    **{_either(code, names): Unit(code, "money") for code, (_, names) in _CURRENCIES.items() if code != "¥"},
    **{names: Unit(name, dimension, Decimal(size)) for names, (name, dimension, size) in _MEASURES.items()},
}

CURRENCY_SIGN = f"(?:{_either(*_SIGNS)})"
"""A pattern for the currency before a number."""


def unit_pattern(*dimensions: Dimension) -> str:
    """A pattern for the unit after a number: of these dimensions, or of any."""
    names = (names for names, unit in _NAMES.items() if not dimensions or unit.dimension in dimensions)
    return rf"(?i:{_either(*names)})(?:(?<![A-Za-z])|(?![A-Za-z\d]))"


@lru_cache(maxsize=512)
def unit_named(name: str) -> Unit | None:
    """The unit that a word, a sign or a code stands for, such as `weeks`, `HK$` or `元`."""
    known = (*_SIGNS.items(), *_NAMES.items())
    return next((unit for names, unit in known if re.fullmatch(names, name.strip(), re.IGNORECASE)), None)
