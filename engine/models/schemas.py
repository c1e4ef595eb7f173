"""A reply's schema as each kind of server can take it. Whatever is left out here is still checked locally."""

import json
from collections.abc import Iterator

from engine.models.request import Json

_TEXT_BOUNDS = {"maxLength": "At most {} characters."}
_OTHER_BOUNDS = {
    "minItems": "At least {} items.",
    "maxItems": "At most {} items.",
    "minimum": "At least {}.",
    "maximum": "At most {}.",
}
_OUTLINE_ENUM_VALUES = 300
_UNIVERSAL = ("type", "description", "enum", "properties", "items", "anyOf")


def portable(schema: Json, *, bounds: bool, enum_values: int) -> Json:
    """The subset that strict modes share, with no more than `enum_values` choices in all."""
    schema = _satisfiable(schema)
    nodes = list(_nodes(schema))
    for node in nodes:
        _restrict(node, bounds)
    enums = sorted((node for node in nodes if "enum" in node), key=lambda node: len(node["enum"]))
    for node in enums:
        enum_values -= len(node["enum"])
        if enum_values < 0:
            del node["enum"]
            node.setdefault("type", "string")
    return schema


def outline(schema: Json) -> Json:
    """The schema for a prompt, which has described the fields and listed the ids already."""
    schema = portable(schema, bounds=True, enum_values=_OUTLINE_ENUM_VALUES)
    for node in _nodes(schema):
        for word in (
            "description",
            "required",
            "additionalProperties",
            *(["type"] if "enum" in node else []),
        ):
            node.pop(word, None)
    return schema


def grammar(schema: Json) -> str:
    """The schema for llguidance, which unlike `response_format` spends no tokens on whitespace."""
    schema = _satisfiable(schema)
    for node in _nodes(schema):
        # One keyword that it cannot compile would leave the whole reply unconstrained.
        node.pop("uniqueItems", None)
        _close(node)
    spacing = {"whitespace_flexible": False, "item_separator": ", ", "key_separator": ": "}
    return "%llguidance {}\nstart: %json " + json.dumps({**schema, "x-guidance": spacing}, ensure_ascii=False)


def count_properties(schema: Json) -> int:
    return sum(len(node.get("properties", ())) for node in _nodes(schema))


def count_enum_values(schema: Json) -> int:
    return sum(len(node.get("enum", ())) for node in _nodes(schema))


def _satisfiable(schema: Json) -> Json:
    """A copy in which a list with nothing to choose from must be empty: servers refuse an empty enum."""
    copy: Json = json.loads(json.dumps(schema))
    for node in _nodes(copy):
        if node.get("items", {}).get("enum") == []:
            node.update(items={"type": "string"}, maxItems=0)
    return copy


def _nodes(node: Json) -> Iterator[Json]:
    yield node
    items = [node["items"]] if "items" in node else []
    for child in (*node.get("properties", {}).values(), *node.get("anyOf", ()), *items):
        yield from _nodes(child)


def _restrict(node: Json, bounds: bool) -> None:
    # A server that enforces a text's length cuts it mid-sentence, so that bound always becomes advice.
    worded = _TEXT_BOUNDS if bounds else _TEXT_BOUNDS | _OTHER_BOUNDS
    advice = [sentence.format(node[word]) for word, sentence in worded.items() if word in node]
    if advice:
        node["description"] = " ".join([node.get("description", ""), *advice]).strip()
    if "const" in node:
        node["enum"] = [node["const"]]
    for word in list(node):
        if word not in _UNIVERSAL and not (bounds and word in _OTHER_BOUNDS):
            del node[word]
    _close(node)


def _close(node: Json) -> None:
    if "properties" in node:
        node.update(required=list(node["properties"]), additionalProperties=False)
