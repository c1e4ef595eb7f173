"""The numbers and bullets of lists."""

_ROMAN = (
    ["", "m", "mm", "mmm"],
    ["", "c", "cc", "ccc", "cd", "d", "dc", "dcc", "dccc", "cm"],
    ["", "x", "xx", "xxx", "xl", "l", "lx", "lxx", "lxxx", "xc"],
    ["", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix"],
)
_CHINESE = ["", *"一二三四五六七八九"]
_SERIES = {"①": "①②③④⑤⑥⑦⑧⑨⑩⑪⑫⑬⑭⑮⑯⑰⑱⑲⑳", "甲": "甲乙丙丁戊己庚辛壬癸", "壹": "壹贰叁肆伍陆柒捌玖"}
_TELLING_BULLETS = set("✓✔✗✘✕✖☐☑☒✅❌")


def numeral(count: int, first: str, *, doubles_letters: bool = False) -> str:
    """`count` in the series that starts with `first`: `1`, `01`, `a`, `A`, `i`, `I`, `一` and so on."""
    if not 0 < count < 4000:
        return str(count)
    if first in ("a", "A"):
        rounds, letter = divmod(count - 1, 26)
        last = chr(ord(first) + letter)
        # After z and aa, Word has bb where a browser has ab.
        return last * (rounds + 1) if doubles_letters or not rounds else numeral(rounds, first) + last
    if first in ("i", "I"):
        roman = "".join(place[int(digit)] for place, digit in zip(_ROMAN, f"{count:04}", strict=True))
        return roman.upper() if first == "I" else roman
    if first == "一" and count < 100:
        tens, units = divmod(count, 10)
        return (_CHINESE[tens] if tens > 1 else "") + ("十" if tens else "") + _CHINESE[units]
    return f"{count:02}" if first == "01" else _SERIES.get(first, "")[count - 1 : count] or str(count)


def bullet(sign: str) -> str:
    """A dash, followed by the list's own sign if that says yes or no."""
    return f"- {sign.strip()}" if sign.strip() in _TELLING_BULLETS else "-"
