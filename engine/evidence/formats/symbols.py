"""Symbol fonts, which draw `≤` or `✓` where the file holds `£` or `ü`."""

from functools import lru_cache

UNKNOWN = "\ufffd"
_PRIVATE_AREA = 0xF000


def _from(start: int, characters: str) -> dict[int, str]:
    return {code: character for code, character in enumerate(characters, start) if character != " "}


_SYMBOL = (
    _from(0x21, "!∀#∃%&∋()∗+,−./0123456789:;<=>?≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_‾")
    | _from(0x61, "αβχδεφγηιϕκλμνοπθρστυϖωξψζ{|}∼")
    | _from(0xA0, "€ϒ′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…|—↵ℵℑℜ℘⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉∠∇®©™∏√⋅¬∧∨⇔⇐⇑⇒⇓◊⟨®©™∑")
    | _from(0xF1, "⟩∫")
)
_WINGDINGS = (
    _from(0x21, "✏✂✁    ☎✆✉✉")
    | _from(0x36, "⌛⌨")
    | _from(0x3F, "✍✍✌👌👍👎☜☞☝☟✋☺😐☹💣☠⚐⚑✈☼💧❄")
    | _from(0x6C, "●❍■□□❑❒⬧⧫◆❖⬥⌧")
    | _from(0x80, "⓪①②③④⑤⑥⑦⑧⑨⑩⓿❶❷❸❹❺❻❼❽❾❿")
    | _from(0x9E, "·•▪○○○◉◎○▪☐▲✦★✶✴✹✵")
    | _from(0xD5, "⌫⌦⮘➢⮙⮛")
    | _from(0xDF, "←→↑↓↖↗↙↘←➔↑↓↖↗↙↘⇦⇨⇧⇩⬄⇳⬁⬀⬃⬂▭▫✗✓☒☑")
)
_WINGDINGS_2 = (
    _from(0x4F, "✗✓☒☑☒☒⊗⊗⦸⦸") | _from(0x69, "⓪①②③④⑤⑥⑦⑧⑨⑩⓿❶❷❸❹❺❻❼❽❾❿") | _from(0x95, "••●●○○○◉⦿▪▪■■☐☐☐")
)
_DINGBATS = _from(0x33, "✓✔✕✖✗✘") | _from(0x48, "★") | _from(0x6C, "●❍■❏❐❑❒▲▼◆❖") | _from(0xD4, "➔→↔↕")
_FONTS = {
    "symbol": _SYMBOL,
    "symbolmt": _SYMBOL,
    "wingdings": _WINGDINGS,
    "wingdings2": _WINGDINGS_2,
    "wingdings3": {},
    "webdings": {0x61: "✓", 0x63: "☐", 0x67: "■", 0x6E: "●", 0x72: "✗"},
    "marlett": {0x61: "✓", 0x62: "✓", 0x72: "✗"},
    "mtextra": {},
    "zapfdingbats": _DINGBATS,
    "itczapfdingbats": _DINGBATS,
    "monotypesorts": _DINGBATS,
}


@lru_cache(maxsize=256)
def _table(font: str) -> dict[int, str] | None:
    # A PDF names a font as in `ABCDEF+Wingdings-Regular`.
    return _FONTS.get(font.rpartition("+")[2].partition("-")[0].replace(" ", "").lower())


def is_symbol_font(font: str) -> bool:
    return _table(font) is not None


def to_unicode(text: str, font: str) -> str:
    """The characters that the font draws. One that is not in its table becomes `UNKNOWN`."""
    table = _table(font)
    if table is None:
        return text if text.isprintable() else "".join(map(_unless_private, text))
    return "".join(_drawn(character, table) for character in text)


def _unless_private(character: str) -> str:
    return UNKNOWN if "\ue000" <= character <= "\uf8ff" else character


def _drawn(character: str, table: dict[int, str]) -> str:
    # Word moves a symbol's code into the private area. Other programs store it as Windows-1252 text.
    if 0 <= (code := ord(character) - _PRIVATE_AREA) <= 0xFF:
        return " " if code == 0x20 else table.get(code, UNKNOWN)
    byte = bytes([ord(character)]) if character <= "\xff" else character.encode("cp1252", "ignore")
    if not byte or character.isspace():
        return _unless_private(character)
    return table.get(byte[0], UNKNOWN)
