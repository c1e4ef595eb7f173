"""From a model's text to a value that fits the schema: strictly, then unwrapped, then repaired."""

import json
import re
from contextlib import suppress
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Any, Self

import json_repair
from jsonschema import Draft202012Validator, ValidationError

from engine.models.request import Json
from engine.safe import strip_controls

_TAG = "(?:think|thinking|thought|reasoning)"
# A chat template may have opened the thought, so only its end is sure to be in the reply.
_THOUGHT = re.compile(rf"\A(?!\{{|```).*?</{_TAG}>\s*", re.DOTALL | re.IGNORECASE)
_STILL_THINKING = re.compile(f"<{_TAG}>", re.IGNORECASE)
_MOST_PROBLEMS = 6
_MOST_CHOICES = 12
_MOST_PLACES = 40
_NOT_JSON = "The reply was not a JSON object."


class _WrittenFloat(float):
    """Keeps the digits that a float would lose."""

    digits: str

    def __new__(cls, digits: str) -> Self:
        number = super().__new__(cls, digits)
        number.digits = digits
        return number


_DECODER = json.JSONDecoder(strict=False, parse_float=_WrittenFloat)


@dataclass(frozen=True)
class ParsedReply:
    value: Json | None = None
    problems: list[str] = field(default_factory=list)
    repaired: bool = False
    cut_off: bool = False


_CUT_OFF = ParsedReply(problems=["The reply was cut off before its end. Be briefer."], cut_off=True)


def read_reply(text: str, schema: Json, *, cut_off: bool = False) -> ParsedReply:
    """`cut_off` says that the server ran out of room. Such a reply lacks content, and is never repaired."""
    text = _THOUGHT.sub("", text.lstrip("\ufeff").strip())
    before, brace, rest = text.partition("{")
    if _STILL_THINKING.match(text) or (cut_off and not brace):
        return _CUT_OFF
    if not brace:
        return ParsedReply(problems=[_NOT_JSON if text else "The reply was blank."])
    try:
        found, end = _DECODER.raw_decode(brace + rest)
    except (ValueError, RecursionError):
        if cut_off or _stops_midway(rest):
            return _CUT_OFF
        found, repaired = _repair(brace + rest), True
    else:
        after = rest[end - 1 :]
        if "{" in after:
            # Of two objects, nothing tells the answer from an example or a first thought.
            found = None
        # Prose may say anything of an object in its midst. A fence marks it as the answer.
        repaired = bool(before or after) and not ("```" in before and "```" in after)
    if not isinstance(found, dict):
        return ParsedReply(problems=[_NOT_JSON])
    value = _tidy(found, schema)
    errors = Draft202012Validator(schema).iter_errors(value)
    problems = list(dict.fromkeys(map(_describe, errors)))[:_MOST_PROBLEMS]
    return ParsedReply(None if problems else value, problems, repaired)


def whole_items(text: str, schema: Json) -> ParsedReply | None:
    """Of a list that was cut off, the items before the last, which may be half of one."""
    text = _THOUGHT.sub("", text.strip())
    found = _repair("".join(text.partition("{")[1:]))
    if _STILL_THINKING.match(text) or not isinstance(found, dict):
        return None
    lists = {name: items[:-1] for name, items in found.items() if isinstance(items, list) and items[1:]}
    value = read_reply(json.dumps(lists), schema).value if lists else None
    return ParsedReply(value | {"cut_off": True}) if value else None


def _stops_midway(text: str) -> bool:
    """Whether it ends inside a value, where a repair would pass half a sentence for a whole one."""
    last_word = text.rpartition("}")[2].rstrip("` \n")
    return '"' in last_word and not last_word.endswith(('"', "]"))


def _repair(text: str) -> Any:
    with suppress(ValueError, RecursionError):
        return json_repair.loads(text, skip_json_loads=True)
    return None


def _tidy(value: Any, schema: Json) -> Any:
    """Forgive what leaves the meaning alone: surplus keys, case, quotation marks, unprintable characters."""
    if "anyOf" in schema:
        tidied = [(_tidy(value, branch), branch) for branch in schema["anyOf"]]
        fitting = [each for each, branch in tidied if Draft202012Validator(branch).is_valid(each)]
        # The branch that drops the least is the one that was meant.
        return max(fitting, key=lambda each: len(repr(each)), default=value)
    if isinstance(value, dict) and "properties" in schema:
        return _tidy_fields(value, schema["properties"])
    if isinstance(value, list) and "items" in schema:
        return [_tidy(item, schema["items"]) for item in value]
    if isinstance(value, str) and schema.get("type") == "boolean":
        return {"true": True, "false": False}.get(value.strip().lower(), value)
    if isinstance(value, str) and value not in (choices := schema.get("enum", ())):
        value = strip_controls(value).strip()
        typed = value.strip("[]").casefold()
        # A check is often named without its pack.
        alike = [choice for choice in choices if f".{choice}".casefold().endswith(f".{typed}")]
        return alike[0] if len(alike) == 1 else value
    if isinstance(value, float) and value.is_integer() and schema.get("type") == "integer":
        return int(value)
    if isinstance(value, int | float) and not isinstance(value, bool) and schema.get("type") == "string":
        with suppress(ArithmeticError):
            number = Decimal(getattr(value, "digits", str(value)))
            if number.is_finite() and abs(number.adjusted()) <= _MOST_PLACES:
                return f"{number:f}"
    return value


def _tidy_fields(value: Json, fields: Json) -> Json:
    folded = {str(key).casefold(): item for key, item in value.items()}
    given = {name: value.get(name, folded.get(name.casefold())) for name in fields}
    # Beside something that was said, a list that is left out is empty. Silence alone is no empty review.
    spoke = any(item is not None for item in given.values())
    tidied = {}
    for name, schema in fields.items():
        if given[name] is not None or _is_nullable(schema):
            tidied[name] = _tidy(given[name], schema)
        elif spoke and schema.get("type") == "array":
            tidied[name] = []
        elif spoke and "properties" in schema and all(map(_is_nullable, schema["properties"].values())):
            tidied[name] = dict.fromkeys(schema["properties"])
    return tidied


def _is_nullable(schema: Json) -> bool:
    return {"type": "null"} in schema.get("anyOf", ())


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
