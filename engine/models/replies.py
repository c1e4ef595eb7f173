"""From a model's text to a value that fits the schema: strictly, then unwrapped, then repaired."""

import json
import re
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

import json_repair
from jsonschema import Draft202012Validator, ValidationError

from engine.models.request import Json

_THINKING = re.compile(r"\A.*</(?:think|thinking|thought|reasoning)>", re.DOTALL | re.IGNORECASE)
_STILL_THINKING = re.compile(r"\s*<(?:think|thinking|thought|reasoning)>", re.IGNORECASE)
_FENCED = re.compile(r"```(?:json\w*)?\s*(\{.*\})\s*```", re.DOTALL | re.IGNORECASE)
# Colour sequences, control characters but tab and line feed, direction overrides, lone surrogates.
_UNPRINTABLE = re.compile(
    "\x1b\\[[0-9;]*m|[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]"
)
_MOST_PROBLEMS = 6
_MOST_CHOICES = 12

NOT_JSON = "The reply was not a JSON object."


@dataclass(frozen=True)
class Reading:
    value: Json | None = None
    problems: list[str] = field(default_factory=list)
    repaired: bool = False
    cut_off: bool = False


def printable(text: str) -> str:
    return _UNPRINTABLE.sub("", text)


def read_reply(text: str, schema: Json, *, cut_off: bool = False) -> Reading:
    """`cut_off` says that the server ran out of room. Such a reply is never repaired, since it lacks content."""
    found, repaired = _loads(text), False
    if found is None:
        text = _THINKING.sub("", text).strip()
        if _STILL_THINKING.match(text):
            text, cut_off = "", True
        fenced = _FENCED.search(text)
        found = _loads(fenced[1] if fenced else text)
    if found is None:
        if cut_off or (text.startswith(("{", "```")) and not re.search(r'[}\]"][\s`]*\Z|\}[^{"]*\Z', text)):
            return Reading(problems=["The reply was cut off before its end. Be briefer."], cut_off=True)
        found, repaired = _repair(text), True
    if not isinstance(found, dict):
        return Reading(problems=[NOT_JSON if text else "The reply was blank."])
    value = _tidy(found, schema)
    errors = Draft202012Validator(schema).iter_errors(value)
    problems = list(dict.fromkeys(map(_describe, errors)))[:_MOST_PROBLEMS]
    return Reading(None if problems else value, problems, repaired)


def _loads(text: str) -> Any:
    with suppress(ValueError, RecursionError):
        return json.loads(text.lstrip("\ufeff"), strict=False)
    return None


def _repair(text: str) -> Any:
    if "{" not in text:
        return None
    with suppress(ValueError, RecursionError):
        found = json_repair.loads(text[text.index("{") :], skip_json_loads=True)
        objects = [part for part in found if isinstance(part, dict)] if isinstance(found, list) else [found]
        # Of two objects, nothing tells the answer from an example or a first thought.
        return objects[0] if len(objects) == 1 else None
    return None


def _tidy(value: Any, schema: Json) -> Any:
    """Forgive what does not change the meaning: surplus keys, the case of a choice, unprintable characters."""
    if "anyOf" in schema:
        tidied = [(_tidy(value, branch), branch) for branch in schema["anyOf"]]
        fitting = [each for each, branch in tidied if Draft202012Validator(branch).is_valid(each)]
        # The branch that drops the least is the one that was meant.
        return max(fitting, key=lambda each: len(repr(each)), default=value)
    if isinstance(value, dict) and "properties" in schema:
        return {
            name: _tidy(value[name], part) for name, part in schema["properties"].items() if name in value
        }
    if isinstance(value, list) and "items" in schema:
        return [_tidy(item, schema["items"]) for item in value]
    if isinstance(value, str) and value not in (choices := schema.get("enum", ())):
        value = printable(value).strip()
        alike = [choice for choice in choices if str(choice).casefold() == value.casefold()]
        return alike[0] if len(alike) == 1 else value
    if isinstance(value, float) and value.is_integer() and schema.get("type") == "integer":
        return int(value)
    return value


def _describe(error: ValidationError) -> str:
    if error.context:
        branches: dict[object, list[ValidationError]] = {}
        for inner in error.context:
            branches.setdefault(inner.relative_schema_path[0], []).append(inner)
        return _describe(min(branches.values(), key=len)[0])
    place = error.json_path.removeprefix("$").lstrip(".") or "The reply"
    limit: Any = error.validator_value
    match error.validator:
        case "enum":
            shown = ", ".join(map(str, limit[:_MOST_CHOICES]))
            choices = shown if len(limit) <= _MOST_CHOICES else f"the ids given, such as {shown}"
            return f"{place} is {repr(error.instance)[:60]}, but must be one of {choices or 'nothing'}."
        case "type":
            return f"{place} must be of type {limit}."
        case "minLength" | "maxLength" | "minItems" | "maxItems":
            word = str(error.validator)
            side = "least" if word.startswith("min") else "most"
            return f"{place} must have at {side} {limit} {'items' if 'Items' in word else 'characters'}."
    return f"{place}: {error.message[:200]}."
