"""The terms that a text is searched by."""

import re
from itertools import pairwise
from unicodedata import normalize

# Han and kana are written without spaces.
_UNSPACED = "\u3040-\u30ff\u3400-\u9fff"
_RUN = re.compile(f"[{_UNSPACED}]+")
_WORD = re.compile(rf"\d+(?:[.,:]\d+)+|[^\W_{_UNSPACED}]+")
_STOP_WORDS = frozenset(
    re.findall(
        r"\w+",
        """a about after all also am an and any are as at be because been before being both but by can could
        did do does during each either for from had has have he her here him his how i if in into is it its
        just may me might more most much must my no nor not of on only or our s shall she should so some such
        t than that the their them then there these they this those to too us very was we were what when
        where whether which while who whom why will with would you your""",
    )
)
_CHINESE_STOP_WORDS = re.compile(
    "我们|你们|他们|应该|应当|还是|是否|哪个|哪种|什么|如何|怎么|这个|那个|一个|可以|[的了吗呢吧]"
)


def spaced(text: str) -> str:
    """Make each Chinese character a token, so that any word is found as a phrase, without a dictionary."""
    return text if text.isascii() else _RUN.sub(lambda run: f" {' '.join(run[0])} ", normalize("NFKC", text))


def terms_of(text: str) -> list[str]:
    """Content words and pairs of Chinese characters, each once."""
    text = normalize("NFKC", text).lower()
    terms = [word for word in _WORD.findall(text) if word not in _STOP_WORDS]
    for run in _RUN.findall(_CHINESE_STOP_WORDS.sub(" ", text)):
        terms += [" ".join(run[at : at + 2]) for at in range(max(1, len(run) - 1))]
    return list(dict.fromkeys(terms))


def phrases_of(text: str) -> list[str]:
    """Neighbouring content words: "power cut" says more than its words apart."""
    pairs = pairwise(_WORD.findall(normalize("NFKC", text).lower()))
    return list(dict.fromkeys(" ".join(pair) for pair in pairs if _STOP_WORDS.isdisjoint(pair)))
