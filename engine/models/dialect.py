"""How a request is worded for one server, and what to give up when the server refuses it."""

import json
import re
from dataclasses import dataclass, replace
from typing import Self

from engine.models.request import Json, Request
from engine.models.routes import Route
from engine.models.schemas import grammar, outline, portable
from engine.settings import ReplyFormat

Messages = list[dict[str, str]]

SCHEMA_NOTE = "\n\nReply with one JSON object that has every field of this JSON Schema:\n"

# Azure's limit, the lowest that is documented.
_SAFE_ENUM_VALUES = 500
_LEAST_CEILING = 1024
_NEXT_FORMAT: dict[ReplyFormat, ReplyFormat] = {"json_schema": "json_object", "json_object": "prompt"}
_ABOUT_FORMAT = re.compile(
    r"response.?format|schema|json|structured.output|grammar|guided|requested parameters|invalid argument",
    re.I,
)


@dataclass(frozen=True)
class Dialect:
    local: bool
    reply_format: ReplyFormat
    schema_bounds: bool
    enum_values: int
    schema_in_prompt: bool
    limit_field: str
    extra_body: Json
    temperature: bool = True
    limit_field_swapped: bool = False
    reply_ceiling: int | None = None

    @classmethod
    def of(cls, route: Route) -> Self:
        endpoint = route.endpoint
        return cls(
            local=route.local is not None,
            reply_format=endpoint.reply_format,
            schema_bounds=endpoint.schema_bounds,
            enum_values=endpoint.enum_values,
            schema_in_prompt=endpoint.schema_in_prompt,
            limit_field=endpoint.limit_field,
            extra_body=endpoint.extra_body,
        )

    def messages(self, request: Request, messages: Messages) -> Messages:
        """`messages` as they are sent. The schema goes last, which leaves the prefix to the cache."""
        if self.local:
            # llama.cpp would read `<|im_end|>` in a source as the end of the message.
            return [{**message, "content": message["content"].replace("<|", "< |")} for message in messages]
        if self.reply_format == "json_schema" and not self.schema_in_prompt:
            return messages
        schema = outline(request.schema)
        shown = json.dumps({"title": _name(request), **schema}, ensure_ascii=False, separators=(",", ":"))
        return [*messages[:-1], {"role": "user", "content": messages[-1]["content"] + SCHEMA_NOTE + shown}]

    def arguments(self, request: Request, max_tokens: int) -> Json:
        # The SDK sends `extra_body` as it is. It would walk through every node of a `response_format`.
        body = dict(self.extra_body)
        if self.local:
            body["grammar"] = grammar(request.schema)
        elif self.reply_format == "json_schema":
            schema = portable(request.schema, bounds=self.schema_bounds, enum_values=self.enum_values)
            named = {"name": _name(request), "strict": True, "schema": schema}
            body["response_format"] = {"type": "json_schema", "json_schema": named}
        elif self.reply_format == "json_object":
            body["response_format"] = {"type": "json_object"}
        arguments = {self.limit_field: min(max_tokens, self.reply_ceiling or max_tokens), "extra_body": body}
        if self.temperature and request.temperature is not None:
            arguments["temperature"] = request.temperature
        return arguments

    def yielding_to(self, complaint: str, max_tokens: int) -> Self | None:
        """This dialect without what the server complained of, or None if nothing here would help."""
        if self.local:
            return None
        # OpenRouter does not say which of the "requested parameters" it means, so the least loss goes first.
        if self.temperature and re.search("temperature|requested parameters", complaint, re.I):
            return replace(self, temperature=False)
        if self.limit_field in complaint:
            return self._with_other_limit(complaint, min(max_tokens, self.reply_ceiling or max_tokens))
        for name in self.extra_body:
            if re.search(r"think|reasoning" if "reasoning" in name else rf"\b{re.escape(name)}\b", complaint):
                return replace(self, extra_body={k: v for k, v in self.extra_body.items() if k != name})
        if self.schema_bounds and re.search(r"(min|max)(Items|imum)'? ", complaint):
            return replace(self, schema_bounds=False)
        if self.enum_values > _SAFE_ENUM_VALUES and "enum values" in complaint:
            return replace(self, enum_values=_SAFE_ENUM_VALUES)
        if self.reply_format in _NEXT_FORMAT and _ABOUT_FORMAT.search(complaint):
            return replace(self, reply_format=_NEXT_FORMAT[self.reply_format])
        return None

    def _with_other_limit(self, complaint: str, sent: int) -> Self | None:
        unknown = re.search(r"support|unknown|unrecognized|not permitted", complaint, re.I)
        if unknown and not self.limit_field_swapped and not re.search(r"\d{4}", complaint):
            other = "max_completion_tokens" if self.limit_field == "max_tokens" else "max_tokens"
            return replace(self, limit_field=other, limit_field_swapped=True)
        return replace(self, reply_ceiling=sent // 2) if sent // 2 >= _LEAST_CEILING else None


def _name(request: Request) -> str:
    return re.sub(r"[^\w-]", "_", f"{request.role}__{request.task}", flags=re.ASCII)[:64]
