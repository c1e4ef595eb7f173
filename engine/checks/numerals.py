"""The value of a number written in digits, in English words or in Chinese characters."""

import re

_SMALL = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen "
    "sixteen seventeen eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_WORDS: dict[str, float] = {
    **{word: value for value, word in enumerate(_SMALL.split())},
    **{word: value * 10 for value, word in enumerate(_TENS.split(), start=2)},
}
_FIXED = {"a": 1, "an": 1, "twice": 2, "half": 0.5, "half a": 0.5, "half an": 0.5, "半": 0.5}
_HAN_DIGITS = str.maketrans("〇零一二两兩三四五六七八九点．", "0012223456789..")
MULTIPLIERS: dict[str, float] = {
    **{"dozen": 12, "hundred": 100, "thousand": 1e3, "million": 1e6, "billion": 1e9, "trillion": 1e12},
    **{"k": 1e3, "m": 1e6, "mn": 1e6, "b": 1e9, "bn": 1e9},
    **{"十": 10, "百": 100, "千": 1e3, "万": 1e4, "萬": 1e4, "亿": 1e8, "億": 1e8},
}

_WORD = "|".join(_WORDS)
_SCALE_WORD = "dozen|hundred|thousand|million|billion|trillion"
_BELOW_100 = rf"(?:(?:{_TENS.replace(' ', '|')})[ -](?:{'|'.join(_SMALL.split()[1:10])})|{_WORD})\b"
_HAN_SCALE = "[十百千万萬亿億]"
_HAN_DIGIT = "[〇零一二两兩三四五六七八九]"

# Repeats are bounded, so that a page of digits costs no more than a page of prose.
DIGITS = (
    r"(?:\d{1,3}(?:[,\u00a0\u202f]\d{3}){1,6}(?!\d)(?:\.\d+)?"
    r"|\d{1,15},\d\d?(?=;| ?[%€])|(?<=;)\d{1,15},\d\d?(?!\d)"
    r"|\d{1,30}(?:[.．]\d{1,30})?)"
)
SCALE = (
    rf"(?:[ -]?(?i:{_SCALE_WORD})\b|(?:[kKMB]|[bm]n)(?![A-Za-z\d])"
    rf"| ?多?(?:{_HAN_SCALE}{{1,2}}(?![克米瓦分])(?:\d{{1,4}}{_HAN_SCALE}{{1,2}}){{0,3}}))"
)
SPELLED = (
    rf"(?:(?i:(?:{_BELOW_100}|an?(?= (?:{_SCALE_WORD})))"
    rf"(?: (?:{_SCALE_WORD})\b(?:(?: and)? {_BELOW_100})?){{0,4}}|twice\b|half\b(?: an?\b)?"
    r"|an?(?= (?:second|minute|hour|day|week|fortnight|month|year)\b))"
    rf"|(?:{_HAN_DIGIT}|十)(?:{_HAN_DIGIT}|{_HAN_SCALE}){{0,15}}(?:点{_HAN_DIGIT}{{1,4}}[万亿]?)?|半)"
)

_PIECE = re.compile(r"[\d.]+|[a-z]+|[十百千万萬亿億]")
_DECIMAL_COMMA = re.compile(r",(?=\d\d?(?!\d))")
_GROUPING = re.compile(r"[,\u00a0\u202f]")
_CLIPPED = re.compile(r"([百千万萬])[一二两三四五六七八九]$")


def value_of(numeral: str) -> float:
    """The value of a match of DIGITS, with or without its SCALE, or of SPELLED."""
    if numeral.isdecimal():
        return float(numeral)
    numeral = numeral.casefold()
    if numeral in _FIXED:
        return _FIXED[numeral]
    plain = _GROUPING.sub("", _DECIMAL_COMMA.sub(".", numeral)).translate(_HAN_DIGITS)
    terms: list[float] = []
    for piece in _PIECE.findall(plain):
        if multiplier := MULTIPLIERS.get(piece):
            # It multiplies all the smaller terms before it: "two hundred and six thousand", 三千五百万.
            smaller = 0.0
            while terms and terms[-1] < multiplier:
                smaller += terms.pop()
            terms.append((smaller or (terms.pop() if terms and multiplier > 10 else 1)) * multiplier)
        elif piece in _WORDS or not piece.isalpha():
            terms.append(_WORDS[piece] if piece in _WORDS else float(piece))
    if clipped := _CLIPPED.search(numeral):
        terms[-1] *= MULTIPLIERS[clipped[1]] / 10  # 三万五 is 35,000.
    return round(sum(terms), 9)
