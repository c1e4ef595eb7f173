"""YAML as people type it: `#412` and `$12,000` are text, and so are `no`, `1.10` and `12:30`."""

import re
from typing import Any

import yaml

from engine.checks.terms import listed

_CLOSED_KEYS = listed(
    "id|check|kind|severity|strictness|scope|outcome|lang|extends|drop|checklist|checklists"
)
"""Keys whose values never hold a `#`, so that one after them always starts a comment."""
_NAME_KEYS = listed(
    "name|file|sources|terms|add_terms|remove_terms|unless_timed|unless_measured|allow|when|pattern"
    "|sections|skip_sections|shared_sections|shared_terms|yields_to"
)
"""Keys whose values are matched letter by letter, so that a comment taken for text would break them."""
_PLAIN_VALUE = re.compile(r"[\d.]+|true|false|yes|no|on|off", re.I)
_NUMBER_SIGN = re.compile(r"#\d")
_HASHTAG = re.compile(r"#(?!\w+:)\w")
_SPACED_SIGN = re.compile(r".*\b(?:the|a|total|max|min) # of\b|.*\b(?:bug|issue|ticket|PR) # \d", re.I | re.S)
_THOUSANDS = re.compile(r",(?:\d\d,)*\d{3}(?!\d)")
_DATE_WITH_COMMA = re.compile(
    r"\b(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]*\.? \d\d?(?:st|nd|rd|th)?, (?:19|20)\d\d\b"
)
_NEARBY = 24


class TypingError(yaml.MarkedYAMLError):
    """Valid YAML that is unlikely to mean what its author did. `note` holds the remedy, if not quotes."""


class TextLoader(yaml.SafeLoader):
    """Leaves scalars as typed. The model converts what it must."""

    def __init__(self, text: str) -> None:
        super().__init__(text)
        self._text = text
        self._key = ""

    def scan_plain(self) -> yaml.ScalarToken:
        token: yaml.ScalarToken = super().scan_plain()
        while self._hash_is_text(token) or self._comma_is_text(token):
            gap = self._text[token.end_mark.index : self.index]
            length = 2 if self.peek(1) == " " else 1
            joint = (" " if "\n" in gap else gap) + self.prefix(length)
            self.forward(length)
            rest = super().scan_plain()
            token = yaml.ScalarToken(token.value + joint + rest.value, True, token.start_mark, rest.end_mark)
        if self.peek() == ":":
            self._key = token.value
        return token

    def scan_to_next_token(self) -> None:
        """Stop at a value that opens with `#412`, which YAML would skip as a comment."""
        ahead = self._text[self.index : self.index + _NEARBY]
        after_indicator = self.index and self._text[self.index - 1] in "-:"
        if after_indicator and self._key not in _CLOSED_KEYS and re.match(r" #\d", ahead):
            line_end = self._text.find("\n", self.index) + 1 or len(self._text)
            below = re.match(r"\s*", self._text[line_end : line_end + 200])
            indent = len(below[0].rpartition("\n")[2]) if below else 0
            opens_list = self._text[self.index - 1] == ":" and self._text.startswith("- ", line_end + indent)
            if indent <= self.indent and not (opens_list and indent == self.indent):
                raise TypingError(problem="YAML reads this text as a comment", problem_mark=self.get_mark())
        super().scan_to_next_token()

    def scan_block_scalar(self, style: str) -> yaml.ScalarToken:
        has_digit = self.peek(1).isdigit()
        token: yaml.ScalarToken = super().scan_block_scalar(style)
        if has_digit and not token.value:
            raise TypingError(problem="YAML reads this text as empty", problem_mark=token.start_mark)
        return token

    def _hash_is_text(self, token: yaml.ScalarToken) -> bool:
        if self.peek() != "#" or self._key in _CLOSED_KEYS:
            return False
        gap, ahead = self._text[token.end_mark.index : self.index], self.prefix(_NEARBY)
        if "\n" in gap:
            return gap.count("\n") == 1 and self.column > self.indent and bool(_NUMBER_SIGN.match(ahead))
        if _PLAIN_VALUE.fullmatch(token.value):
            return False
        if _NUMBER_SIGN.match(ahead):
            return True
        if gap != " " or self._key in _NAME_KEYS or token.value.endswith(tuple(".?!。？！")):
            return False
        return bool(_HASHTAG.match(ahead) or _SPACED_SIGN.match(f"{token.value[-_NEARBY:]} {ahead[:5]}"))

    def _comma_is_text(self, token: yaml.ScalarToken) -> bool:
        if self.peek() != "," or self.index != token.end_mark.index or self._key in _CLOSED_KEYS:
            return False
        before, ahead = token.value[-_NEARBY:], self.prefix(_NEARBY)
        date = _DATE_WITH_COMMA.search(before + ahead[:7], max(0, len(before) - 16))
        if date and date.start() < len(before) < date.end():
            return True
        if not (before[-1].isdigit() and ahead[1:2].isdigit()):
            return False
        if _THOUSANDS.match(ahead) and (not before.isdigit() or ahead[1] == "0"):
            return True
        is_value = self._text[token.start_mark.index - 2 : token.start_mark.index] == ": "
        if self._key in _NAME_KEYS or (is_value and re.match(r",[^,}\]]+:", ahead)):
            return False
        number = re.findall(r"[\d.]+$", before)[0] + re.findall(r"^,\d+", ahead)[0]
        raise TypingError(
            problem=f"`{number}` may be one number or two entries",
            problem_mark=self.get_mark(),
            note=f'Put the entry in quotes, as in ["{number}"], or put a space after the comma.',
        )

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        seen = set()
        for key, _ in node.value:
            if isinstance(key, yaml.ScalarNode):
                if key.value in seen:
                    problem = f"`{key.value}` is given twice"
                    raise TypingError(problem=problem, problem_mark=key.start_mark, note="Keep one.")
                seen.add(key.value)
        mapping = super().construct_mapping(node, deep)
        return {key: value for key, value in mapping.items() if value is not None}


TextLoader.yaml_implicit_resolvers = {
    first: [(tag, pattern) for tag, pattern in resolvers if tag.endswith((":null", ":merge"))]
    for first, resolvers in yaml.SafeLoader.yaml_implicit_resolvers.items()
}
