"""Equations on one line, such as `(a+b)/2` and `10^6`, from Office's markup and from MathML."""

import re
from collections.abc import Iterable

from lxml.etree import _Element as Element

from engine.evidence.formats.markup import tag

_ATOM = re.compile(r"\d+(?:\.\d+)?|[^\W\d_]|\([^()]*\)|.?")
_UNSEEN = {"del", "moveFrom", "annotation", "annotation-xml", "mphantom", "none", "mprescripts"}


def from_office(node: Element) -> str:
    kind = tag(node)

    def part(name: str) -> str:
        return _joined(from_office(child) for child in node if tag(child) == name)

    def setting(name: str, default: str = "") -> str:
        found = node.find(f"{{*}}{kind}Pr/{{*}}{name}")
        return default if found is None else str(next(iter(found.attrib.values()), ""))

    match kind:
        case "t":
            return node.text or ""
        case "r":
            struck = node.find("{*}rPr/{*}strike")
            is_struck = struck is not None and not {"0", "false"} & set(struck.attrib.values())
            return "" if is_struck else "".join(map(from_office, node))
        case "f":
            sign = " choose " if setting("type") == "noBar" else "/"
            return _fraction(part("num"), sign, part("den"))
        case "sSup" | "sSub" | "sSubSup":
            return _scripts(part("e"), part("sub"), part("sup"))
        case "sPre":
            return _scripts("", part("sub"), part("sup")) + " " + part("e")
        case "limLow":
            return _scripts(part("e"), part("lim"), "") + " "
        case "limUpp":
            return _scripts(part("e"), "", part("lim")) + " "
        case "nary":
            return f"{_scripts(setting('chr', '∫'), part('sub'), part('sup'))} {part('e')}"
        case "rad":
            return _root(part("e"), part("deg"))
        case "d":
            inner = setting("sepChr", "|").join(from_office(child) for child in node if tag(child) == "e")
            return setting("begChr", "(") + inner + setting("endChr", ")")
        case "func":
            return f"{part('fName')} {part('e')}"
        case "acc":
            return _atom(part("e")) + setting("chr", "\u0302")
        case "bar":
            return _atom(part("e")) + "\u0305"
        case "m" | "eqArr" | "oMathPara" | "mr":
            return (", " if kind == "mr" else "; ").join(filter(None, map(from_office, node)))
    return "" if kind in _UNSEEN or kind.endswith("Pr") else _joined(map(from_office, node))


def from_mathml(node: Element) -> str:
    kind = tag(node).rpartition(":")[2]
    if kind in _UNSEEN:
        return ""
    parts = [from_mathml(child) for child in node]
    first, second, third = [*parts, "", "", ""][:3]
    match kind:
        case "mfrac":
            return _fraction(first, "/", second)
        case "msup" | "mover":
            return _scripts(first, "", second)
        case "msub" | "munder" | "msubsup" | "munderover":
            return _scripts(first, second, third)
        case "mmultiscripts":
            return f"{first}({', '.join(filter(None, parts[1:]))})"
        case "msqrt":
            return _root(_joined(parts), "")
        case "mroot":
            return _root(first, second)
        case "mfenced":
            return node.get("open", "(") + ", ".join(parts) + node.get("close", ")")
        case "mtable" | "mtr":
            return (", " if kind == "mtr" else "; ").join(parts)
        case "mspace":
            return " "
    return re.sub("[\u2061-\u2064]", "", (node.text or "").strip()) + _joined(parts)


class _Built(str):
    """A fraction, root or power, whose digits must not run into those next to it."""


def _joined(parts: Iterable[str]) -> str:
    pieces: list[str] = []
    for part in filter(None, parts):
        is_seam = pieces and (isinstance(part, _Built) or isinstance(pieces[-1], _Built))
        if is_seam and pieces[-1][-1].isalnum() and part[0].isalnum():
            pieces.append(" ")
        pieces.append(part)
    text = "".join(pieces)
    return _Built(text) if any(isinstance(piece, _Built) for piece in pieces) else text


def _atom(text: str) -> str:
    return text if _ATOM.fullmatch(text) else f"({text})"


def _fraction(above: str, sign: str, below: str) -> str:
    return _Built(_atom(above) + sign + _atom(below))


def _scripts(base: str, lowered: str, raised: str) -> str:
    scripts = "".join(sign + _atom(text) for sign, text in (("_", lowered), ("^", raised)) if text)
    return _Built((base if base.isalnum() else _atom(base)) + scripts)


def _root(base: str, degree: str) -> str:
    return _Built(f"{_atom(base)}^(1/{_atom(degree)})" if degree else f"√{_atom(base)}")
