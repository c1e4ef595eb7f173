"""YAML that a person wrote, validated, with errors that name the file and the line."""

import json
import re
from collections.abc import Sequence
from difflib import get_close_matches
from functools import lru_cache
from pathlib import Path
from typing import TypeVar, get_args

import yaml
from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from engine.checks.yaml_scanner import TextLoader, TypingError
from engine.errors import InputError
from engine.evidence.text import read_text

M = TypeVar("M", bound=BaseModel)
Location = Sequence[str | int]

_ENTRY = re.compile(r"\s*((?:- +)?)((?:[a-z_]+: +)?)(.*?)\s*")
_KEY_WITHOUT_SPACE = re.compile(r"\s*(?:- +)?([a-z_]+)(?:：|:(?![ \t/]|$))")


@lru_cache(maxsize=32)
def _parsed(text: str) -> tuple[yaml.Node | None, object]:
    """Cached, since a batch reads the same checklists for every job."""
    loader = TextLoader(text)
    root = loader.get_single_node()
    return root, root and loader.construct_document(root)


class YamlFile:
    """A parsed file that can still say where each value stood."""

    def __init__(self, path: Path) -> None:
        self.path = path
        text = read_text(path)
        self._lines = text.split("\n")
        try:
            self._root, self._data = _parsed(text)
        except yaml.MarkedYAMLError as error:
            raise InputError(_syntax_message(path, self._lines, error)) from error
        except RecursionError:
            raise InputError(f"{path}:1: lists are nested too deeply. Check the brackets.") from None
        except yaml.reader.ReaderError as error:
            line = text.count("\n", 0, error.position) + 1
            raise InputError(f"{path}:{line}: there is a control character here. Delete it.") from error
        if not isinstance(self._data, dict):
            line = self._root.start_mark.line if self._root else 0
            remedy = _colon_remedy(self._lines[line])
            raise InputError(f"{path}:{line + 1}: expected lines of the form `key: value`. {remedy}".strip())

    def validate(self, model: type[M]) -> M:
        try:
            return model.model_validate(self._data)
        except ValidationError as error:
            # A misspelt key also shows up as a missing one, and the misspelling is the cause.
            first = min(error.errors(), key=lambda item: item["type"] != "extra_forbidden")
            written = self._lines[self.line(first["loc"]) - 1]
            raise self.error(first["loc"], _explain(first, model, written)) from error

    def error(self, location: Location, message: str) -> InputError:
        return InputError(f"{self.path}:{self.line(location)}: {message}")

    def line(self, location: Location) -> int:
        """The line of the value at `location`, or of the nearest value around it that exists."""
        node, line = self._root, 0
        for step in location:
            if isinstance(node, yaml.MappingNode):
                for key, value in node.value:
                    if key.value == step:
                        node, line = value, key.start_mark.line
            elif isinstance(node, yaml.SequenceNode) and isinstance(step, int) and step < len(node.value):
                node = node.value[step]
                line = node.start_mark.line
        return line + 1


def load_yaml(path: Path, model: type[M]) -> M:
    return YamlFile(path).validate(model)


def _syntax_message(path: Path, lines: list[str], error: yaml.MarkedYAMLError) -> str:
    problem = error.problem or "unreadable YAML"
    # An unclosed quote or bracket is noticed far below the place where it was opened.
    unclosed = any(word in (error.context or "") for word in ("quoted", "flow", "simple key"))
    mark = (error.context_mark if unclosed else None) or error.problem_mark
    index = min(mark.line, len(lines) - 1) if mark else 0
    # So is a key that lacks the space after its colon: it runs on into the next line.
    if index and "mapping values" in problem and _colon_remedy(lines[index - 1]):
        index -= 1
    if isinstance(error, TypingError):
        remedy = error.note or f"Put quotes around it: {_with_quotes(lines[index])}"
    elif "\\t" in problem:
        remedy = "Indent with spaces, not tabs."
    elif lines[index].startswith("```"):
        remedy = "Delete the code fence around the YAML."
    elif "escape" in problem:
        remedy = "Put text that holds a backslash in single quotes, not double ones."
    else:
        remedy = _colon_remedy(lines[index]) or "Check the indentation" + (
            f", or put quotes around the text: {_with_quotes(lines[index])}"
            if _needs_quotes(lines[index])
            else "."
        )
    return f"{path}:{index + 1}: {problem}. {remedy}"


def _colon_remedy(line: str) -> str:
    key = _KEY_WITHOUT_SPACE.match(line)
    return f"Follow the key with a plain colon and a space: `{key[1]}: `." if key else ""


def _entry(line: str, *, has_key: bool = True) -> tuple[str, str]:
    """A line's dash and key, and the text after them."""
    match = _ENTRY.fullmatch(line)
    dash, key, text = match.groups() if match else ("", "", line)
    return (dash + key, text) if has_key else (dash, key + text)


def _needs_quotes(line: str) -> bool:
    return bool(re.search(r"^[^\w\s]|: |.:$", _entry(line)[1])) and not re.fullmatch(r"[\s-]*\w+:\s*", line)


def _with_quotes(line: str, *, has_key: bool = True) -> str:
    lead, text = _entry(line, has_key=has_key)
    if text.startswith("[") and text.endswith("]"):
        entries = re.split(r", +", text[1:-1])
        return lead + json.dumps([entry.strip(" \"'") for entry in entries], ensure_ascii=False)
    if text[:1] in ("'", '"') and text.count(text[0]) == 1:
        text = text[1:]
    return lead + json.dumps(text, ensure_ascii=False)


def _explain(error: ErrorDetails, model: type[BaseModel], written: str) -> str:
    key = next((step for step in reversed(error["loc"]) if isinstance(step, str)), None)
    value = error["input"]
    match error["type"]:
        case "extra_forbidden":
            known = _keys_at(model, error["loc"][:-1])
            close = get_close_matches(str(key), known, n=1)
            hint = f"Did you mean `{close[0]}`?" if close else f"The keys here are: {', '.join(known)}."
            return f"unknown key `{key}`. {hint}"
        case "missing":
            return f"`{key}` is missing. Add it."
        case "string_type" if isinstance(value, dict) or value is None:
            is_entry = isinstance(error["loc"][-1], int) and written.lstrip().startswith("-")
            lead, text = _entry(written, has_key=not is_entry)
            if text.strip("- ") and (lead or not text.endswith(":")):
                mended = _with_quotes(written, has_key=not is_entry)
                return f"`{key}` must be text. Put quotes around it: {mended}"
            return f"`{key}` must be text. Write it on this line, or delete the line."
        case "list_type":
            return f"`{key}` must be a list. Start each entry on its own line with `- `."
        case "model_type" | "dict_type":
            return f"`{key}` must hold lines of the form `key: value`."
    reason = error["msg"].removeprefix("Value error, ").removeprefix("Input ").rstrip(".")
    if key is None:
        return f"{reason}."
    return f"`{key}` is {value!r}: {reason}." if isinstance(value, str) else f"`{key}`: {reason}."


def _keys_at(model: type[BaseModel], location: Location) -> list[str]:
    for step in location:
        if field := model.model_fields.get(str(step)):
            model = _model_in(field.annotation) or model
    return [field.alias or name for name, field in model.model_fields.items()]


def _model_in(annotation: object) -> type[BaseModel] | None:
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        return annotation
    return next(filter(None, map(_model_in, get_args(annotation))), None)
