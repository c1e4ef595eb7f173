"""Find the sums that a text shows, such as "12 seats × $40 = $480". `arithmetic` judges them."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from engine.checks.meanings import Figure

EQUALS = r"[=＝]|\b(?:equals|totals|makes|comes to|adds up to)\b|等于|合计|共计"
SAYS = r"→|->|\b(?:is|gives|leaves|totall?ing|for a total of)\b|[总一]?共|[是为得]"
"""Words and arrows that give a sum's result, and have other uses too."""

_ABOUT = r"(?:~|约|about\b|roughly\b|around\b|approximately\b)"
_SIGNS = {
    "**": r"\^",
    "*": r"[×✕*·]|(?<![A-Za-z])(?:x|times|multiplied by)\b|乘以?",
    "/": r"[÷/]|\bdivided by\b|除以",
    "+": r"[+＋]|\bplus\b|加上?",
    "-": r"[-−–－](?!>)|\b(?:minus|less)\b|减去?",
    "is": rf"(?:[,，] *)?(?:{SAYS})",
    "=": rf"(?:[,，] *)?(?:{EQUALS})(?: a total of)?",
    "~": rf"≈|约等于|(?:{EQUALS}) *{_ABOUT}",
}
_RESULT_SIGNS = ("is", "=", "~")
_NOUN = r"[^\n\0.,;:。，；：(=]"
# Between two operands: the first one's noun ("seats", "/month", 台), brackets and one sign.
_LINKS = {
    sign: re.compile(rf"(?P<close>{_NOUN}{{0,48}}?)(?:{names})(?P<open>(?:(?<==)\n)?[ (]*)")
    for sign, names in reversed(_SIGNS.items())
}
# The name of the next operand, as in "+ onboarding $25,000". With a preposition it is a term of its own.
_NAME = re.compile(
    r"(?:(?<=[-−+＋×*] )|(?<=plus )|(?<=minus )|(?<=[+＋×−])|(?<=[加减])(?![上去])|(?<=加上|减去))"
    r"(?:(?:(?!(?:at|of|on|for|per|over|from|to|in|and|or)\b)[A-Za-z][A-Za-z-]* ){1,3}|[一-鿿]{1,8} ?) *$"
)
_BRACKETED_WORKING = re.compile(rf"{_NOUN}{{0,24}}\((?:= ?)?(?P<open>\(*)")
_NEGATED = re.compile(r"(?:^|[(=:,+*/×^-] ?|[a-z] )[-−]$")
_NEGATED_BRACKET = re.compile(_NEGATED.pattern.removesuffix("$") + r"\(+$")
_MOST_OPERANDS = 12
_PLAIN = str.maketrans("（）[]\u00a0\u202f\u2009", "()()   ")
_SIGN = re.compile("|".join(_SIGNS[sign] for sign in "*+") + r"|[÷^²³]| [-−–/] |\b(?:minus|less)\b|减")
_OPEN_END = r"[+＋×÷^]|(?<!\*)\*(?!\*)| [-−–/] |\b(?:x|plus|minus|times)\b|[加减乘除]"
_OPEN_CHINESE = r"[+＋×][ 一-鿿]{0,10}$|[+＋×加减乘除][ 一-鿿]{0,10}[(（]$"
_GOES_ON = re.compile(r"[ )]*(?:[×*^²³+＋]|(?:x|times)\b|(?:[-−–]|plus|minus) ?[^A-Za-z ])")
_CLAUSE_ENDS = re.compile(r"(?: in (?:all|total))? *(?:[.,;。，；\n]|$)")


@dataclass(frozen=True)
class Link:
    sign: str
    closes: int = 0
    opens: int = 0
    bracketed: bool = False
    worded: bool = False
    """True where words stand before the next operand, so that a new sum may begin with it."""


@dataclass(frozen=True)
class Sum:
    result: Figure
    operands: Sequence[Figure]
    steps: list[Link]
    rough: bool
    signs: list[int]
    """Of each operand: -1 after a minus that subtracts nothing, as in "-5 + 8" or "3 - (-2)"."""
    negated: bool
    """Whether a minus stands before its opening bracket, as in "-(5 + 8)"."""

    def tails(self) -> Iterator["Sum"]:
        """It, and each shorter sum that the text may mean."""
        yield self
        for at, step in enumerate(self.steps[:-1], 1):
            if step.worded and self.result.start > self.operands[0].start:
                yield Sum(
                    self.result, self.operands[at:], self.steps[at:], self.rough, self.signs[at:], False
                )


def equations(text: str, figures: Sequence[Figure]) -> Iterator[tuple[Link, list[Sum]]]:
    """Each equals sign, with the sum on its left or its right, or both."""
    text = text.translate(_PLAIN)
    signs = [-1 if _NEGATED.search(text, max(f.start - 12, 0), f.start) else 1 for f in figures]
    links = [
        _link(text[left.end : right.start - (sign < 0)], left, right)
        for (left, right), sign in zip(pairwise(figures), signs[1:], strict=True)
    ]
    for index, link in enumerate(links):
        if link is None or link.sign not in _RESULT_SIGNS:
            continue
        before = _length_of_sum(links[max(index - _MOST_OPERANDS, 0) : index][::-1])
        after = 0 if link.sign == "is" else _length_of_sum(links[index + 1 : index + 1 + _MOST_OPERANDS])
        readings = [
            Sum(
                figures[answer],
                figures[first : first + count + 1],
                steps,
                link.sign == "~",
                signs[first : first + count + 1],
                bool(_NEGATED_BRACKET.search(text, max(figures[first].start - 12, 0), figures[first].start)),
            )
            for answer, first, count in [(index + 1, index - before, before), (index, index + 1, after)]
            if (steps := [step for step in links[first : first + count] if step])
        ]
        if readings:
            yield link, readings


def is_whole(text: str, claim: Sum, equals: Link) -> bool:
    """Whether every term is a figure, and every sign surely one: "3-5" is a range, and "24/7" no fraction."""
    parts = sorted([claim.result, *claim.operands])
    gaps = [text[left.end : right.start].translate(_PLAIN) for left, right in pairwise(parts)]
    before, after = text[: parts[0].start][-40:], text[parts[-1].end :][:40]
    signs = [len(_SIGN.findall(gap)) for gap in gaps]
    opening = before[: -1 if claim.signs[0] < 0 else None]
    if re.search(rf"\S.*(?:{_OPEN_END})[ (A-Za-z]{{0,24}}$|{_OPEN_CHINESE}", opening):
        return False
    if _GOES_ON.match(after) or "**" in "".join(gaps) or re.search("[²³]", "".join(gaps)):
        return False
    if equals.bracketed and not _is_breakdown(claim, after):
        return False
    if equals.sign == "is" and not _is_result(claim, before, "".join(gaps), after):
        return False
    unsure = any(gap in ("-", "–", "/") for gap in gaps) and not any(gap.strip() in "=＝" for gap in gaps)
    return max(signs) <= 1 and sum(signs) <= len(claim.steps) and not unsure


def kind_of(figure: Figure) -> str | None:
    """Its dimension or currency."""
    return figure.measure[0] if figure.measure else None


def _is_breakdown(claim: Sum, after: str) -> bool:
    """As in "$9 ($4 + $5 tax)", and unlike "6 weeks (2 engineers + 1 designer)"."""
    is_alike = all(kind_of(each) == kind_of(claim.result) is not None for each in claim.operands)
    closes = re.match(r"[ A-Za-z一-鿿]{0,24}[)）]" if is_alike else "[)）]", after)
    return bool(closes) and all(step.sign in "+*" for step in claim.steps)


def _is_result(claim: Sum, before: str, between: str, after: str) -> bool:
    """Unlike in "the tax on $8 + $2 is $1", "$8 + $2 is $1 too much" or "$8 plus $2 a seat is $20"."""
    kinds = set(map(kind_of, claim.operands))
    is_alike = kind_of(claim.result) in kinds if claim.result.measure else kinds == {None}
    has_nouns = re.search(r"\w", re.sub("|".join(_SIGNS.values()) + r"|\bof\b", "", between))
    is_object = re.search(r"\b(?:on|of|for|from|in|with|than) \(?$", before)
    first, second = (each.number or 0 for each in claim.operands[:2])
    is_range = claim.steps[0].sign == "-" and first < second
    return bool(is_alike and not (has_nouns or is_object or is_range) and _CLAUSE_ENDS.match(after))


def _link(gap: str, left: Figure, right: Figure) -> Link | None:
    if left.number is None or right.number is None:
        return None
    if kind_of(left) == "percent" and gap.strip() == "of":
        return Link("*")
    if (
        kind_of(right) not in (None, "percent")
        and not left.measure
        and re.fullmatch(r" [a-z]+s (?:at|@) ", gap)
    ):
        return Link("*", worded=True)
    name = _NAME.search(gap)
    for words in ("", name[0]) if name else ("",):
        for sign, pattern in _LINKS.items():
            match = pattern.fullmatch(gap.removesuffix(words))
            # A named term counts only if it is like the one before, or has a name of one word in a product.
            is_term = len(words.split()) == 1 if sign == "*" else kind_of(left) == kind_of(right) is not None
            if match and (is_term or not words):
                return Link(sign, match["close"].count(")"), match["open"].count("("), worded=bool(words))
    return Link("=", bracketed=True) if _BRACKETED_WORKING.fullmatch(gap) else None


def _length_of_sum(links: Sequence[Link | None]) -> int:
    return next((at for at, link in enumerate(links) if not link or link.sign in _RESULT_SIGNS), len(links))
