"""YAML that a person wrote, validated, with errors that name the file and the line."""

from collections.abc import Sequence
from difflib import get_close_matches
from functools import lru_cache
from pathlib import Path
from typing import Any, TypeVar, get_args

import yaml
from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from engine.errors import InputError
from engine.evidence.text import read_text

M = TypeVar("M", bound=BaseModel)
Location = Sequence[str | int]


class _TextLoader(yaml.SafeLoader):
    """Leaves scalars as typed, so that `no` and `3.10` stay text. The model converts what it must."""

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        seen = set()
        for key, _ in node.value:
            if isinstance(key, yaml.ScalarNode):
                if key.value in seen:
                    problem = f"`{key.value}` is given twice"
                    raise yaml.MarkedYAMLError(problem=problem, problem_mark=key.start_mark)
                seen.add(key.value)
        mapping = super().construct_mapping(node, deep)
        return {key: value for key, value in mapping.items() if value is not None}


_TextLoader.yaml_implicit_resolvers = {
    first: [(tag, pattern) for tag, pattern in resolvers if tag.endswith((":null", ":merge"))]
    for first, resolvers in yaml.SafeLoader.yaml_implicit_resolvers.items()
}


@lru_cache(maxsize=32)
def _parsed(text: str) -> tuple[yaml.Node | None, object]:
    """Cached, since a batch reads the same checklists for every job."""
    loader = _TextLoader(text)
    root = loader.get_single_node()
    return root, root and loader.construct_document(root)


class YamlFile:
    """A parsed file that can still say where each value stood."""

    def __init__(self, path: Path) -> None:
        self.path = path
        text = read_text(path)
        try:
            self._root, self._data = _parsed(text)
        except yaml.MarkedYAMLError as error:
            raise InputError(_syntax_message(path, error)) from error
        except yaml.reader.ReaderError as error:
            line = text.count("\n", 0, error.position) + 1
            raise InputError(f"{path}:{line}: there is a control character here. Delete it.") from error
        if not isinstance(self._data, dict):
            raise InputError(f"{path}:1: expected lines of the form `key: value`.")

    def validate(self, model: type[M]) -> M:
        try:
            return model.model_validate(self._data)
        except ValidationError as error:
            # A misspelt key also shows up as a missing one, and the misspelling is the cause.
            first = min(error.errors(), key=lambda item: item["type"] != "extra_forbidden")
            raise self.error(first["loc"], _explain(first, model)) from error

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


def _syntax_message(path: Path, error: yaml.MarkedYAMLError) -> str:
    problem = error.problem or "unreadable YAML"
    # An unclosed quote or bracket is noticed far below the place where it was opened.
    unclosed = any(word in (error.context or "") for word in ("quoted", "flow", "simple key"))
    mark = error.context_mark if unclosed else error.problem_mark
    if "twice" in problem:
        remedy = "Keep one."
    elif "\\t" in problem:
        remedy = "Indent with spaces, not tabs."
    else:
        remedy = "Check the indentation, and put quotes around text that holds `: ` or starts with a symbol."
    return f"{path}:{mark.line + 1 if mark else 1}: {problem}. {remedy}"


def _explain(error: ErrorDetails, model: type[BaseModel]) -> str:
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
        case "string_type" if isinstance(value, dict):
            return f"`{key}` must be text. Put quotes around text that holds `: `."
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
