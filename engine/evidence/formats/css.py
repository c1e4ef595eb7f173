"""The style rules of a page that decide what is seen, matched as on a desktop screen."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import Any

import cssselect2
import tinycss2
from lxml.etree import _Element as Element

from engine.evidence.formats.markup import check_tags

Declarations = dict[str, str]
Node = Any  # A cssselect2.ElementWrapper, which carries no types.
_Declaration = tuple[str, str, bool]

_PROPERTY = re.compile(
    r"display|visibility|opacity|font(-size|-family)?|text-decoration(-line)?|vertical-align|position|top|left"
    r"|bottom|text-indent|clip(-path)?|overflow(-y)?|(max-)?(height|width)|color|background(-color|-image)?"
    r"|content(-visibility)?|list-style(-type)?|white-space|transform|animation(-name)?"
)
_SCREEN_PIXELS = 1280
_WIDTH = re.compile(r"(min|max)-width:(\d{1,5}(?:\.\d{1,5})?)(px|r?em)")
_OTHER_MEDIA = re.compile(r"print|speech|portrait|dark|forced-colors|hover:none|coarse")
_COUNTS_SIBLINGS = re.compile(r"-of-type|nth-last| of ")
_STEPS_AN_ELEMENT, _FREE_STEPS = 100, 1_000_000
# What the common frameworks mean by these classes, for a page whose style sheet is in another file.
_USUAL_CLASSES = """
.hidden:not([class*=":"]),
.d-none:not([class*="-block"], [class*="-flex"], [class*="-inline"], [class*="-table"]),
.is-hidden, .sr-only, .visually-hidden {display: none}
.line-through, .text-decoration-line-through {text-decoration: line-through}
.align-super {vertical-align: super}
"""


class _OutOfStepsError(Exception):
    pass


class StyleSheet:
    def __init__(self, root: Element, name: str) -> None:
        self.gave_up = False
        self._rules: dict[str, list[tuple[Any, int, bool, list[_Declaration]]]] = defaultdict(list)
        self._count = 0
        self._steps = _FREE_STEPS
        sheets = [sheet.text or "" for sheet in root.iter("style") if _applies(sheet.get("media", ""))]
        self.is_partial = any("@import" in sheet for sheet in sheets) or any(
            "stylesheet" in link.get("rel", "").lower() for link in root.iter("link")
        )
        """Some rules are in other files."""
        check_tags(sum(len(re.findall(r"[\s{(:;,.]", sheet)) for sheet in sheets), name)
        for sheet in [_USUAL_CLASSES * self.is_partial, *sheets]:
            self._add(tinycss2.parse_stylesheet(sheet, skip_comments=True, skip_whitespace=True))
        self.root: Node = self._wrapper().from_html_root(root)

    def match(self, node: Node) -> dict[str | None, Declarations]:
        """What holds for the element, under None, and for its `before` and `after`."""
        self._steps += _STEPS_AN_ELEMENT
        try:
            found = list(self._matching(node)) if self._rules else []
        except _OutOfStepsError:
            self.gave_up, found = True, []
            self._rules.clear()
        if inline := node.etree_element.get("style"):
            found.append(((1,), None, _inline_declarations(inline)))
        found.sort(key=lambda match: match[0])
        styles: dict[str | None, Declarations] = defaultdict(dict)
        for important in (False, True) if found else ():
            for _, pseudo, declarations in found:
                styles[pseudo] |= {key: value for key, value, weight in declarations if weight == important}
        return styles

    def _matching(self, node: Node) -> Iterator[tuple[tuple[int, ...], str | None, list[_Declaration]]]:
        for key in ("", node.local_name, f"#{node.id}", *(f".{name}" for name in node.classes)):
            for selector, order, counts_siblings, declarations in self._rules.get(key, ()):
                self._spend(1 + counts_siblings * len(node.etree_siblings) // 4)
                if selector.test(node):
                    self._spend(2 + len(declarations))
                    yield (0, *selector.specificity, order), selector.pseudo_element, declarations

    @staticmethod
    def children(node: Node) -> Iterator[Node]:
        yield from cssselect2.ElementWrapper.iter_children(node)

    def _add(self, rules: Iterable[Any]) -> None:
        for rule in rules:
            if (
                rule.type == "at-rule"
                and rule.content
                and rule.lower_at_keyword in ("media", "supports", "layer")
            ):
                if rule.lower_at_keyword != "media" or _applies(tinycss2.serialize(rule.prelude)):
                    self._add(
                        tinycss2.parse_rule_list(rule.content, skip_comments=True, skip_whitespace=True)
                    )
            elif rule.type == "qualified-rule" and (declarations := _declarations(rule.content)):
                text = tinycss2.serialize(rule.prelude)
                for selector in _selectors(text):
                    self._count += 1
                    key = f"#{selector.id}" if selector.id else f".{selector.class_name or ''}"
                    key = selector.lower_local_name or "" if key == "." else key
                    counts_siblings = bool(_COUNTS_SIBLINGS.search(text))
                    self._rules[key].append((selector, self._count, counts_siblings, declarations))

    def _spend(self, steps: int = 1) -> None:
        """Selectors can take far longer than a page's size would suggest."""
        self._steps -= steps
        if self._steps < 0:
            raise _OutOfStepsError

    def _wrapper(self) -> Any:
        spend = self._spend

        def chain(node: Node, link: str) -> Iterator[Node]:
            while (node := getattr(node, link)) is not None:
                spend()
                yield node

        def children(node: Node) -> Iterator[Node]:
            for child in self.children(node):
                spend(10)
                yield child

        metered = {
            "ancestors": property(lambda node: chain(node, "parent")),
            "previous_siblings": property(lambda node: chain(node, "previous")),
            "iter_children": children,
        }
        return type("Metered", (cssselect2.ElementWrapper,), metered)


def _selectors(text: str) -> list[Any]:
    try:
        return [selector for selector in cssselect2.compile_selector_list(text) if not selector.never_matches]
    except (cssselect2.SelectorError, SyntaxError, NotImplementedError):  # A browser drops such a rule too.
        return []


@lru_cache(maxsize=1024)
def _inline_declarations(style: str) -> list[_Declaration]:
    return _declarations(style)


def _declarations(content: Any) -> list[_Declaration]:
    found = []
    for item in tinycss2.parse_blocks_contents(content, skip_comments=True, skip_whitespace=True):
        if item.type != "declaration" or not _PROPERTY.fullmatch(key := item.lower_name):
            continue
        if key == "content":
            value = "".join(token.value for token in item.value if token.type == "string")
            value = value if value.isprintable() else ""  # An icon font's private character says nothing.
        else:
            value = (
                tinycss2.serialize(token for token in item.value if token.type != "comment").strip().lower()
            )
        found.append((key.removesuffix("-line").removesuffix("-type"), value, item.important))
    return found


def _applies(media: str) -> bool:
    def holds(query: str) -> bool:
        if query.startswith("not"):
            return not holds(query.removeprefix("not"))
        for bound, number, unit in _WIDTH.findall(query):
            pixels = float(number) * (1 if unit == "px" else 16)
            if pixels > _SCREEN_PIXELS if bound == "min" else pixels < _SCREEN_PIXELS:
                return False
        return not _OTHER_MEDIA.search(query)

    return any(map(holds, "".join(media.lower().split()).split(",")))
