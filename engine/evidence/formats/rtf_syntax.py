"""RTF as a tree of groups, and the tables at its head: fonts, colours, styles and lists."""

import codecs
import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from lxml import etree
from lxml.etree import _Element as Element

from engine.evidence.formats.markup import PARAGRAPH_TAGS, check_tags
from engine.evidence.text import encoding_of
from engine.evidence.unreadable import Cause, UnreadableError

_TOKEN = re.compile(
    rb"\\([a-zA-Z]{1,32})(-?\d{1,10})? ?|((?:\\'[0-9a-fA-F]{2})++)|\\(.)|([{}])|([^\\{}]++)", re.DOTALL
)
_IGNORED = re.compile(rb"[\r\n\0]+")
_NOT_ASCII = re.compile(r"[^\0-\x7f]{1,1000}")
_DEEPEST = 200
_ESCAPED = {b"\n": "par", b"\r": "par", b"*": "*", b"~": "nbsp", b"_": "hyphen", b"-": "", b":": "", b"|": ""}
_CODE_PAGES = {77: 10000, 128: 932, 129: 949, 130: 1361, 134: 936, 136: 950, 161: 1253, 162: 1254}
_CODE_PAGES |= {163: 1258, 177: 1255, 178: 1256, 186: 1257, 204: 1251, 222: 874, 238: 1250, 254: 437}
_ENCODINGS = {936: "gb18030", 10000: "mac_roman", 65001: "utf-8", 54936: "gb18030"}


class Word(NamedTuple):
    name: str
    number: int | None = None


class Group(list["Group | Word | bytes"]):
    __slots__ = ()

    @property
    def name(self) -> str:
        """Its first control word, which says what the group is for."""
        return next((item.name for item in self[:2] if isinstance(item, Word) and item.name != "*"), "")

    @property
    def is_optional(self) -> bool:
        return self[:1] == [Word("*")]

    def words(self) -> dict[str, int | None]:
        return dict(item for item in self if isinstance(item, Word))

    def groups(self, *names: str) -> Iterator["Group"]:
        return (item for item in self if isinstance(item, Group) and (not names or item.name in names))

    def nearest(self, *names: str) -> Iterator["Group"]:
        for group in self.groups():
            yield from [group] if group.name in names else group.nearest(*names)


def parse(data: bytes, name: str) -> tuple[Group, bool]:
    """The outermost group, and whether it was closed."""
    if not data.lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"{\\rtf"):
        raise UnreadableError(name, Cause.DAMAGED, ".rtf")
    if not data.isascii() and (found := encoding_of(data)).lower().startswith("utf-8"):
        # Scripts write UTF-8 where the format wants escapes.
        data = _NOT_ASCII.sub(_escaped, data.decode(found, "replace")).encode()
    stack = [Group()]
    position, count = data.index(b"{") + 1, 0
    while token := _TOKEN.match(data, position):
        position, count = token.end(), count + 1
        word, number, hexadecimal, escaped, brace, text = token.groups()
        if word == b"bin":
            position += max(0, int(number or 0))
        elif word:
            stack[-1].append(_word(word, number))
        elif brace == b"{":
            stack[-1].append(group := Group())
            stack.append(group)
            if len(stack) > _DEEPEST:
                raise UnreadableError(name, Cause.TOO_DEEP)
        elif brace:
            if len(stack) > 1:
                stack.pop()
            elif b"\\" not in data[position : position + 1000]:  # Some writers close one group too many.
                return stack[0], True
        elif escaped in _ESCAPED:
            stack[-1].append(Word(_ESCAPED[escaped]))
        elif hexadecimal:
            stack[-1].append(bytes.fromhex(hexadecimal.replace(b"\\'", b"").decode()))
        elif text := escaped or _IGNORED.sub(b"", text):
            stack[-1].append(text)
        count += 2 * PARAGRAPH_TAGS * (word in (b"par", b"cell", b"nestcell") or escaped in (b"\n", b"\r"))
        check_tags(count // 2, name)
    if not data.rstrip().endswith(b"}"):  # It was cut short, perhaps within a number.
        raise UnreadableError(name, Cause.DAMAGED, ".rtf")
    return stack[0], False


def _escaped(text: re.Match[str]) -> str:
    units = memoryview(text[0].encode("utf-16")).cast("H")[1:]
    return "{\\uc0" + "".join(f"\\u{unit}" for unit in units) + "}"


@lru_cache(maxsize=4096)
def _word(name: bytes, number: bytes | None) -> Word:
    """Shared, since most of a file is the same few words."""
    return Word(name.decode(), int(number) if number else None)


def encoding(code_page: int | None) -> str | None:
    try:
        return codecs.lookup(_ENCODINGS.get(code_page or 0, f"cp{code_page}")).name
    except LookupError:
        return None


class Head:
    def __init__(self, root: Group) -> None:
        words = root.words()
        platform = 10000 if "mac" in words else 437 if "pc" in words else 850 if "pca" in words else 1252
        self.encoding = encoding(words.get("ansicpg")) or encoding(platform) or "cp1252"
        self.default_font = words.get("deff") or 0
        self.fonts: dict[int | None, tuple[str, str]] = {}
        """The name and the encoding of each."""
        for table in root.nearest("fonttbl"):
            for words, text in _entries([item for part in table for item in _opened(part)]):
                code_page = words.get("cpg") or _CODE_PAGES.get(words.get("fcharset") or 0)
                own = "latin-1" if words.get("fcharset") == 2 else encoding(code_page)
                self.fonts[words.get("f")] = text.decode("latin-1").strip(), own or self.encoding
        colours = (words for table in root.groups("colortbl") for words, _ in _entries(table))
        self.colours = {
            index: "".join(f"{words.get(part) or 0:02X}" for part in ("red", "green", "blue"))
            for index, words in enumerate(colours)
            if words
        }
        self.levels: dict[int | None, int] = {}
        """Of the styles that make headings."""
        for style in (style for table in root.groups("stylesheet") for style in table.groups()):
            words = style.words()
            text = b"".join(item for item in style if isinstance(item, bytes)).lower()
            if "s" in words and (named := re.match(rb"\s*(?:heading ?([1-9])|title;)", text)):
                self.levels[words["s"]] = int(named[1] or 1)


def _opened(item: Group | Word | bytes) -> list[Group | Word | bytes]:
    return [*item, b";"] if isinstance(item, Group) else [item]


def _entries(items: list[Group | Word | bytes]) -> Iterator[tuple[dict[str, int | None], bytes]]:
    """The words and the text up to each semicolon."""
    words: dict[str, int | None] = {}
    texts: list[bytes] = []
    for item in items:
        if isinstance(item, Word):
            words[item.name] = item.number
        elif isinstance(item, bytes):
            texts.append(item.partition(b";")[0])
            for _ in range(min(item.count(b";"), 4)):
                yield words, b"".join(texts)
                words, texts = {}, []


def plain(group: Group, code: str = "cp1252") -> str:
    """The text of a group whose look does not matter."""
    texts, skip = [], False
    for item in group:
        if isinstance(item, Group):
            texts.append("" if item.is_optional else plain(item, code))
        elif isinstance(item, bytes):
            texts.append(item[skip:].decode(code, "replace"))
        elif item.name == "u":
            texts.append(chr((item.number or 0) % 0x10000))
        skip = isinstance(item, Word) and item.name == "u"
    return joined_surrogates("".join(texts))


def joined_surrogates(text: str) -> str:
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def office_math(group: Group, parent: Element | None = None) -> Element:
    """An equation in the XML that its groups mirror."""
    name = group.name[1:] if group.name.startswith("m") else "group"
    element = etree.Element(name) if parent is None else etree.SubElement(parent, name)
    text = "".join(filter(str.isprintable, plain(group))) if name == "r" or not any(group.groups()) else None
    if text is None:
        for child in group.groups():
            if child.name not in ("mmathPict", "nonshppict", "shppict", "pict"):
                office_math(child, element)
    elif name in ("chr", "begChr", "endChr", "sepChr", "type"):
        element.set("val", text.strip())
    elif "mr" in group.words():
        etree.SubElement(element, "t").text = text
    return element
