"""A reply is a Pydantic model. For one call it is narrowed to the ids that exist, as a JSON Schema."""

import json
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from types import NoneType, UnionType
from typing import Any, ClassVar, Generic, Literal, TypeVar, Union, get_args, get_origin

from pydantic import BaseModel, ConfigDict
from pydantic.fields import FieldInfo

from engine.debate.roles import Role
from engine.records.base import Level

Schema = dict[str, Any]
AReply = TypeVar("AReply", bound=BaseModel)

_MOST_CHOICES_SHOWN = 4


class Reply(BaseModel):
    """Reasons are declared before verdicts. A field that a call may leave out needs a default."""

    model_config = ConfigDict(defer_build=True)

    last: ClassVar[tuple[str, ...]] = ()
    """Inherited fields that a model should write after the others."""


class Drafted(Reply):
    """An element as its author writes it."""

    last = ("facts", "certainty")

    facts: list[str] = []
    certainty: Level = "medium"

    def stated_certainty(self) -> Level | None:
        return self.certainty if "certainty" in self.model_fields_set else None

    def content(self) -> dict[str, Any]:
        return self.model_dump(exclude=set(self.last), exclude_unset=True)


@dataclass(frozen=True)
class Count:
    least: int = 0
    most: int | None = None


class Within:
    """Narrows fields only inside the field that it is given for."""

    def __init__(self, **narrowing: "Narrowing") -> None:
        self.narrowing = narrowing


@dataclass(frozen=True)
class PerKey:
    """The keys of a mapping, each with a narrowing of its own."""

    keys: Mapping[str, "Narrowing"]


Narrowing = Collection[str] | Count | Within | PerKey | type[BaseModel] | None
"""Choices for a text or a list, or keys for a mapping; with no choices, the field is left out.

A model stands in for the field's own type, and None changes nothing.
"""
OMIT: Narrowing = ()


def only_if(wanted: object) -> Narrowing:
    return None if wanted else OMIT


class Form(Generic[AReply]):
    """A reply's model, narrowed by field name at any depth. A `RootModel`'s one field is `root`."""

    def __init__(self, model: type[AReply], /, **narrowing: Narrowing) -> None:
        self.model, self.narrowing = model, narrowing

    def schema(self, role: Role, **defaults: Narrowing) -> Schema:
        """In the form that strict providers ask for: every field required, and no others."""
        return _object(self.model, role, defaults | self.narrowing)


def _object(model: type[BaseModel], role: Role, narrowing: Mapping[str, Narrowing]) -> Schema:
    last = getattr(model, "last", ())
    fields = {}
    for name, field in sorted(model.model_fields.items(), key=lambda item: item[0] in last):
        own, most = narrowing.get(name), role.most.get(name)
        if (isinstance(own, Collection) and not own) or (most == 0 and not field.is_required()):
            continue
        fields[name] = _value(field.annotation, own, role.describe(model, name), role, narrowing)
        _bound(fields[name].get("anyOf", [fields[name]])[0], field, most)
    return fields["root"] if "root" in fields else object_schema(fields)


def object_schema(fields: dict[str, Schema]) -> Schema:
    return {"type": "object", "properties": fields, "required": list(fields), "additionalProperties": False}


def _bound(schema: Schema, field: FieldInfo, most: int | None) -> None:
    for bound in field.metadata:
        for name, keyword in (("min_length", "minItems"), ("max_length", "maxItems")):
            if hasattr(bound, name):
                schema.setdefault(keyword, getattr(bound, name))
    if most is not None and schema["type"] == "array":
        schema["maxItems"] = max(schema.get("minItems", 0), min(most, schema.get("maxItems", most)))


def _value(
    annotation: Any, own: Narrowing, hint: str | None, role: Role, narrowing: Mapping[str, Narrowing]
) -> Schema:
    if isinstance(own, type):
        annotation, own = own, None
    elif isinstance(own, Within):
        narrowing, own = {**narrowing, **own.narrowing}, None
    origin, arguments = get_origin(annotation), get_args(annotation)
    described = {"description": hint} if hint else {}

    def inner(annotation: Any, own: Narrowing) -> Schema:
        return _value(annotation, own, hint, role, narrowing)

    if origin in (Union, UnionType):
        return {"anyOf": [inner(next(a for a in arguments if a is not NoneType), own), {"type": "null"}]}
    if origin is list:
        count = own if isinstance(own, Count) else Count()
        bounds = {"minItems": count.least or None, "maxItems": count.most}
        items = inner(arguments[0], None if isinstance(own, Count) else own)
        return {"type": "array", "items": items, **{k: n for k, n in bounds.items() if n is not None}}
    if origin is dict:
        # One entry a key, so that a reply which skips a key is invalid by construction.
        assert isinstance(own, PerKey | Collection), "a mapping needs its keys"
        keys = own.keys if isinstance(own, PerKey) else dict.fromkeys(own)
        return object_schema({key: inner(arguments[1], narrowed) for key, narrowed in keys.items()})
    if isinstance(own, Collection) or origin is Literal:
        choices = list(own if isinstance(own, Collection) else arguments)
        return {"type": "string" if isinstance(choices[0], str) else "integer", "enum": choices, **described}
    if issubclass(annotation, BaseModel):
        return _object(annotation, role, narrowing)
    assert hint, f"a field of type {annotation} has no description in roles/"
    return (
        {"type": "boolean", **described}
        if annotation is bool
        else {"type": "string", "minLength": 1, **described}
    )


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
