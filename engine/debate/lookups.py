"""What a role may ask of the sources before it answers, and how it asks: in its reply's own schema."""

import json
from collections.abc import Sequence
from dataclasses import replace
from typing import Literal

from pydantic import TypeAdapter

from engine.debate.replies import Form, Reply, Schema, object_schema, shape
from engine.debate.roles import Role
from engine.models.replies import ParsedReply, read_reply
from engine.models.request import Json, Request
from engine.records.evidence import Test

FIELD = "lookups"
MOST_ROUNDS = 2
_MOST_AT_ONCE = 5


class Search(Reply):
    tool: Literal["search"]
    query: str


class Open(Reply):
    tool: Literal["open"]
    passage: str


class ListFiles(Reply):
    tool: Literal["files"]
    containing: str | None


class RowFilter(Reply):
    column: str
    test: Test
    value: str


class QueryTable(Reply):
    tool: Literal["table"]
    row: str
    where: list[RowFilter]
    sum: str | None
    by: str | None


Wanted = Search | Open | ListFiles | QueryTable
Tools = Sequence[type[Wanted]]
ALL_TOOLS: Tools = (Search, Open, ListFiles, QueryTable)
_WANTED: TypeAdapter[Wanted] = TypeAdapter(Wanted, config={"defer_build": True})


def most_at_once(role: Role) -> int:
    return role.most.get(FIELD, _MOST_AT_ONCE)


def offered_in(request: Request, tools: Tools, role: Role) -> Request:
    """The request with lookups first in its reply, and every other field free to stay empty or null.

    The first choice of tool is none, so that a server which fills a schema blindly asks for nothing.
    """
    forms = [Form(tool).schema(role) for tool in tools]
    nothing = object_schema({"tool": {"type": "string", "enum": ["none"]}})
    most = most_at_once(role) or _MOST_AT_ONCE
    fields = {FIELD: {"type": "array", "items": {"anyOf": [nothing, *forms]}, "maxItems": most}}
    fields |= {name: _optional(field) for name, field in request.schema["properties"].items()}
    shapes = {form["properties"]["tool"]["enum"][0]: shape(form) for form in forms}
    offer = role.phrase("lookups", name=request.role, shapes=shapes, most=most)

    def gate(reply: Json) -> list[str]:
        if wanted_in(reply):
            return []
        answer = answer_in(reply, request.schema)
        return request.gate(answer.value) if request.gate and answer.value is not None else answer.problems

    def trusted(reply: Json) -> bool:
        answer = None if wanted_in(reply) else answer_in(reply, request.schema).value
        return answer is None or not request.trust_repaired or request.trust_repaired(answer)

    own = shape(request.schema)
    widened = f'{{"{FIELD}": [<{role.phrase("lookup")}>, ...], {own[1:]}'
    prompt = f"{widened.join(request.prompt.rsplit(own, 1))}\n\n{offer}"
    return replace(request, prompt=prompt, schema=object_schema(fields), gate=gate, trust_repaired=trusted)


def answer_in(reply: Json | None, schema: Schema) -> ParsedReply:
    """A reply that asks for nothing, held to the task's own schema."""
    read = read_reply(json.dumps(reply), schema)
    if reply and read.value and reply.get("cut_off"):
        return ParsedReply(read.value | {"cut_off": True})
    return read


def _optional(field: Schema) -> Schema:
    field = {key: value for key, value in field.items() if key != "minLength"}
    may_be_empty = "anyOf" in field or (field["type"] == "array" and not field.get("minItems"))
    return field if may_be_empty else {"anyOf": [field, {"type": "null"}]}


def wanted_in(reply: Json | None) -> list[Wanted]:
    asked = [each for each in (reply or {}).get(FIELD, []) if each["tool"] != "none"]
    return list(map(_WANTED.validate_python, asked))
