"""Reply schemas, and their short form for prompts."""

import json
from collections.abc import Iterable
from typing import Any

Schema = dict[str, Any]
Reply = dict[str, Any]

_MOST_CHOICES_SHOWN = 4


def text(description: str) -> Schema:
    return {"type": "string", "minLength": 1, "description": description}


def flag(description: str) -> Schema:
    return {"type": "boolean", "description": description}


def one_of(choices: Iterable[str], description: str | None = None) -> Schema:
    described = {"description": description} if description else {}
    return {"type": "string", "enum": list(choices), **described}


def many(item: Schema, *, least: int = 0, most: int | None = None) -> Schema:
    bounds = {"minItems": least} if least else {}
    return {"type": "array", "items": item, **bounds, **({} if most is None else {"maxItems": most})}


def optional(schema: Schema) -> Schema:
    return {"anyOf": [schema, {"type": "null"}]}


def record(**fields: Schema) -> Schema:
    """An object in the form that strict providers ask for: every field required, no others."""
    return {"type": "object", "properties": fields, "required": list(fields), "additionalProperties": False}


def each(keys: Iterable[str], schema: Schema) -> Schema:
    """One entry a key, so that a reply which skips a key is invalid by construction."""
    return record(**dict.fromkeys(keys, schema))


def shape(schema: Schema) -> str:
    """Describe a schema in a fraction of its tokens. Local servers enforce a schema without showing it."""
    if "anyOf" in schema:
        return f"{shape(schema['anyOf'][0])} or null"
    if "enum" in schema:
        if "description" in schema and len(schema["enum"]) > _MOST_CHOICES_SHOWN:
            return f"<{schema['description']}>"
        return "|".join(json.dumps(choice, ensure_ascii=False) for choice in schema["enum"])
    if schema["type"] == "array":
        bounds = [f"at least {schema['minItems']}"] if "minItems" in schema else []
        bounds += [f"at most {schema['maxItems']}"] if "maxItems" in schema else []
        return f"[{shape(schema['items'])}, ...{' and '.join(bounds)}]"
    if schema["type"] == "object":
        return "{" + ", ".join(_fields(schema["properties"])) + "}"
    return f"<{'true if ' if schema['type'] == 'boolean' else ''}{schema['description']}>"


def _fields(properties: dict[str, Schema]) -> Iterable[str]:
    previous = None
    for name, schema in properties.items():
        repeats = schema == previous and schema.get("type") == "object"
        yield f'"{name}": {"{likewise}" if repeats else shape(schema)}'
        previous = schema


def descriptions(schema: Schema) -> set[str]:
    """The placeholder texts of a schema, which a weak model may copy."""
    inner = [*schema.get("properties", {}).values(), *schema.get("anyOf", [])]
    inner += [schema["items"]] if "items" in schema else []
    own = {schema["description"]} if "description" in schema else set()
    return own.union(*map(descriptions, inner))
