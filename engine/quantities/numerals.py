"""The value of a number written in digits, in English words or in Chinese characters."""

import re
from decimal import Decimal

_SMALL = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen "
    "sixteen seventeen eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_WORDS = {
    **{word: value for value, word in enumerate(_SMALL.split())},
    **{word: value * 10 for value, word in enumerate(_TENS.split(), start=2)},
}
_FIXED = {"a": "1", "an": "1", "twice": "2", "half": "0.5", "half a": "0.5", "half an": "0.5", "半": "0.5"}
_HAN_DIGITS = str.maketrans("〇零一二两兩三四五六七八九点．", "0012223456789..")
_POWERS = {
    **{"hundred": 2, "thousand": 3, "million": 6, "billion": 9, "trillion": 12},
    **{"k": 3, "m": 6, "mm": 6, "mn": 6, "b": 9, "bn": 9},
    **{"十": 1, "百": 2, "千": 3, "万": 4, "萬": 4, "亿": 8, "億": 8},
}
MULTIPLIERS = {"dozen": Decimal(12), **{name: Decimal(10**power) for name, power in _POWERS.items()}}
NUMBER_WORDS = (*_WORDS, "dozen", "hundred", "thousand", "million", "billion")

_WORD = "|".join(_WORDS)
_SCALE_WORD = "dozen|hundred|thousand|million|billion|trillion"
_BELOW_100 = rf"(?:(?:{_TENS.replace(' ', '|')})[ -](?:{'|'.join(_SMALL.split()[1:10])})|{_WORD})\b"
_HAN_SCALE = "[十百千万萬亿億]"
_HAN_DIGIT = "[〇零一二两兩三四五六七八九]"

# Repeats are bounded, so that a page of digits costs no more than a page of prose.
# Lakhs (1,20,000) look like a row of cells, so they count only after a group named `currency`.
DIGITS = (
    r"(?:10\^-?\d{1,2}(?!\d)|\d{1,2}(?:,\d\d){1,3},\d{3}(?![\d,])(?(currency)|(?!))"
    r"|\d{1,3}(?:\.\d{3}){1,6},\d\d?(?![.,]?\d)|\d{1,3}(?:\.\d{3}){2,6}(?!\d)"
    r"|\d{1,3}(?:[\u00a0\u202f]\d{3}){1,6},\d\d?(?!\d)"
    r"|\d{1,3}(?:[,'’\u00a0\u202f]\d{3}){1,6}(?!\d)(?:\.\d{1,30})?|(?<![^\s$€£(])\.\d{1,30}"
    r"|\d{1,15},\d\d?(?=;| ?[%€])|(?<=;)\d{1,15},\d\d?(?!\d)|(?<=€)\d{1,15},\d\d(?!\d|,\S)"
    r"|\d{1,30}(?:[.．]\d{1,30})?)"
)
SCALE = (
    rf"(?:[ -]?(?i:{_SCALE_WORD})\b|(?:[kKMB]| ?[bm]n)(?![A-Za-z\d])"
    rf"| ?多?(?:{_HAN_SCALE}{{1,2}}(?![克米瓦分])(?:\d{{1,4}}{_HAN_SCALE}{{1,2}}){{0,3}}))"
)
SPELLED = (
    rf"(?:(?i:(?:{_BELOW_100}|an?(?= (?:{_SCALE_WORD})))"
    rf"(?: (?:{_SCALE_WORD})\b(?:(?: and)? {_BELOW_100})?){{0,4}}|twice\b|half\b(?: an?\b)?"
    r"|an?(?= (?:second|minute|hour|day|week|fortnight|month|year)\b))"
    rf"|(?:{_HAN_DIGIT}|十)(?:{_HAN_DIGIT}|{_HAN_SCALE}){{0,15}}(?:点{_HAN_DIGIT}{{1,4}}[万亿]?)?|半)"
)

_PIECE = re.compile(r"[\d.]+|[a-z]+|[十百千万萬亿億]")
_DECIMAL_COMMA = re.compile(r",(?=\d\d?(?![\d,]))")
_GROUPING = re.compile(r"[,'’\u00a0\u202f]")
_GROUPED_BY_POINTS = re.compile(r"\d+(?:\.\d{3})+(?=,|\.\d{3})(?:\.\d{3})*")
_CLIPPED = re.compile(r"([百千万萬])[一二两三四五六七八九]$")
_POWER_OF_TEN = re.compile(r"10\^(-?\d+)")


def value_of(numeral: str) -> Decimal:
    """The value of a match of DIGITS, with or without its SCALE, or of SPELLED."""
    if numeral.isdecimal():
        return Decimal(numeral)
    numeral = numeral.casefold()
    if numeral in _FIXED:
        return Decimal(_FIXED[numeral])
    terms: list[Decimal] = []
    for piece in _PIECE.findall(_plain(numeral)):
        if multiplier := MULTIPLIERS.get(piece):
            # It multiplies all the smaller terms before it: "two hundred and six thousand", 三千五百万.
            smaller = []
            while terms and terms[-1] < multiplier:
                smaller.append(terms.pop())
            if not smaller and terms and multiplier > 10:
                smaller.append(terms.pop())
            # The 零 of 一千零十 only holds a place.
            count = sum(smaller) if smaller and (any(smaller) or not terms) else 1
            terms.append(count * multiplier)
        elif piece in _WORDS or not piece.isalpha():
            terms.append(Decimal(_WORDS.get(piece, piece)))
    if clipped := _CLIPPED.search(numeral):
        terms[-1] *= MULTIPLIERS[clipped[1]] / 10  # 三万五 is 35,000.
    return sum(terms, Decimal(0))


def last_place(digits: str) -> Decimal:
    """What the last digit of a match of DIGITS is worth."""
    return Decimal(1) if digits.isdecimal() else Decimal(1).scaleb(-len(_plain(digits).partition(".")[2]))


def tidy(value: Decimal) -> Decimal:
    """The same value, written with no exponent and no zeros after a whole number."""
    return Decimal(int(value)) if value == int(value) else value


def _plain(numeral: str) -> str:
    numeral = _POWER_OF_TEN.sub(lambda match: f"{Decimal(10) ** int(match[1]):f}", numeral)
    numeral = _GROUPED_BY_POINTS.sub(lambda match: match[0].replace(".", ""), numeral)
    return _GROUPING.sub("", _DECIMAL_COMMA.sub(".", numeral)).translate(_HAN_DIGITS)
