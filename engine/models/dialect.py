"""How a request is worded for one server, and what to give up when the server refuses it."""

import json
import re
from dataclasses import dataclass, replace
from typing import Self

from engine.models.budget import estimate_prompt
from engine.models.request import LEAST_REPLY_TOKENS, Json, Messages, Request
from engine.models.responses import CallFailure, Trouble
from engine.models.routes import Route
from engine.models.schemas import count_enum_values, count_properties, grammar, outline, portable
from engine.settings import ReplyFormat, Temperature

SCHEMA_NOTE = "\n\nReply with one JSON object that has every field of this JSON Schema:\n"

# Azure's limits, the lowest that are documented.
_SAFE_ENUM_VALUES = 500
_SAFE_PROPERTIES = 100
# Gemini documents no limit, and has been seen to refuse about this many.
_FEW_ENUM_VALUES = 100
_LEAST_CEILING = 1024
_ESTIMATE_MARGIN = 1.25
_NEXT_FORMAT: dict[ReplyFormat, ReplyFormat] = {"json_schema": "json_object", "json_object": "prompt"}
_ABOUT_FORMAT = re.compile(
    r"response.?format|schema|json|structured.output|grammar|guided|requested parameters|invalid argument",
    re.I,
)
_TOO_INTRICATE = re.compile(r"too many states|too complex|grammar is too large", re.I)
_ABOUT_SYSTEM_ROLE = re.compile(
    r"system.{0,20}(role|message|prompt|instruction).{0,30}(not|un)\s?(support|allow|enabl)"
    r"|(not support|unsupported).{0,30}\bsystem\b|developer instruction|roles must alternate"
    r"|only user and assistant",
    re.I,
)
_ABOUT_LIMIT = re.compile(r"max.?(completion|output|new)?.?tokens", re.I)
_STATED_WINDOW = re.compile(r"maximum context length (?:is|of) (\d+)")


@dataclass(frozen=True)
class Dialect:
    local: bool
    reply_format: ReplyFormat
    schema_bounds: bool
    enum_values: int
    schema_in_prompt: bool
    limit_field: str
    extra_body: Json
    stream: bool
    temperature: Temperature | None
    """None for each role's own."""
    system_role: bool = True
    limit_field_swapped: bool = False
    reply_ceiling: int | None = None
    stated_window: int | None = None
    wide_format: ReplyFormat | None = None
    """The format for a schema of very many properties, once one was refused."""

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
            stream=endpoint.stream,
            temperature=route.temperature,
        )

    def messages(self, request: Request, messages: Messages) -> Messages:
        """`messages` as they are sent."""
        if self.local:
            # llama.cpp would read `<|im_end|>` in a source as the end of the message.
            return [{**message, "content": message["content"].replace("<|", "< |")} for message in messages]
        if self._format(request) != "json_schema" or self.schema_in_prompt:
            messages = with_schema(request, messages)
        return messages if self.system_role else without_system_role(messages)

    def arguments(self, request: Request, sent: Messages, max_tokens: int) -> Json:
        # The SDK sends `extra_body` as it is. It would walk through every node of a `response_format`.
        body, reply_format = dict(self.extra_body), self._format(request)
        if self.local:
            body["grammar"] = grammar(request.schema)
        elif reply_format == "json_schema":
            named = {"name": _name(request), "strict": True, "schema": self._schema(request)}
            body["response_format"] = {"type": "json_schema", "json_schema": named}
        elif reply_format == "json_object":
            body["response_format"] = {"type": "json_object"}
        arguments: Json = {self.limit_field: self._limit(sent, max_tokens), "extra_body": body}
        temperature = request.temperature if self.temperature is None else self.temperature
        if temperature not in (None, "default"):
            arguments["temperature"] = temperature
        if self.stream:
            arguments["stream_options"] = {"include_usage": True}
        return arguments

    def yielding_to(
        self, failure: CallFailure, request: Request, sent: Messages, max_tokens: int
    ) -> Self | None:
        """This dialect without what the server complained of, or None if nothing here would help."""
        complaint = str(failure)
        if self.local or failure.trouble not in (Trouble.REFUSED, Trouble.CONTEXT, Trouble.SERVER):
            return None
        # llama.cpp reports a chat template's refusal as its own fault.
        if self.system_role and _ABOUT_SYSTEM_ROLE.search(complaint):
            return replace(self, system_role=False)
        if failure.trouble is Trouble.SERVER:
            return None
        if failure.trouble is Trouble.CONTEXT or _ABOUT_LIMIT.search(complaint):
            return self._with_other_limit(complaint, sent, max_tokens)
        # OpenRouter does not say which of the "requested parameters" it means, so the least loss goes first.
        if self.temperature != "default" and re.search("temperature|requested parameters", complaint, re.I):
            return replace(self, temperature="default")
        if self.stream and re.search(r"\bstream|include_usage", complaint, re.I):
            return replace(self, stream=False)
        for name in self.extra_body:
            if re.search(r"think|reasoning" if "reasoning" in name else rf"\b{re.escape(name)}\b", complaint):
                return replace(self, extra_body={k: v for k, v in self.extra_body.items() if k != name})
        return self._with_simpler_schema(complaint, request) or self._with_looser_format(complaint, request)

    def _format(self, request: Request) -> ReplyFormat:
        if self.wide_format and self.reply_format == "json_schema" and _is_wide(request):
            return self.wide_format
        return self.reply_format

    def _schema(self, request: Request) -> Json:
        return portable(request.schema, bounds=self.schema_bounds, enum_values=self.enum_values)

    def _limit(self, sent: Messages, max_tokens: int) -> int:
        if self.stated_window:
            left = self.stated_window - int(_ESTIMATE_MARGIN * estimate_prompt(sent))
            max_tokens = min(max_tokens, max(left, LEAST_REPLY_TOKENS))
        return min(max_tokens, self.reply_ceiling or max_tokens)

    def _with_other_limit(self, complaint: str, sent: Messages, max_tokens: int) -> Self | None:
        refused = self._limit(sent, max_tokens)
        if window := _STATED_WINDOW.search(complaint):
            # Prompt and limit did not fit together, which says nothing of the room beside a shorter prompt.
            fitted = replace(self, stated_window=int(window[1]))
            return fitted if fitted._limit(sent, max_tokens) < refused else None
        if not _ABOUT_LIMIT.search(complaint):
            return None
        numbers = [int(number) for number in re.findall(r"(?<![\w.-])\d{4,7}(?![\w-])", complaint)]
        unknown = re.search(r"support|unknown|unrecognized|not permitted", complaint, re.I)
        if unknown and not self.limit_field_swapped and not numbers:
            other = "max_completion_tokens" if self.limit_field == "max_tokens" else "max_tokens"
            return replace(self, limit_field=other, limit_field_swapped=True)
        stated = [number - ("exclusive" in complaint) for number in numbers if number < refused]
        ceiling = max(stated, default=refused // 2)
        return replace(self, reply_ceiling=ceiling) if ceiling >= _LEAST_CEILING else None

    def _with_simpler_schema(self, complaint: str, request: Request) -> Self | None:
        if self._format(request) != "json_schema":
            return None
        if self.schema_bounds and re.search(r"(min|max)(Items|imum)'? ", complaint):
            return replace(self, schema_bounds=False)
        if self.enum_values > _SAFE_ENUM_VALUES and "enum values" in complaint:
            return replace(self, enum_values=_SAFE_ENUM_VALUES)
        if _TOO_INTRICATE.search(complaint):
            if listed := count_enum_values(self._schema(request)):
                return replace(self, enum_values=min(listed // 2, _FEW_ENUM_VALUES))
            if self.schema_bounds:
                return replace(self, schema_bounds=False)
        return None

    def _with_looser_format(self, complaint: str, request: Request) -> Self | None:
        looser = _NEXT_FORMAT.get(self._format(request))
        if not looser or not (_ABOUT_FORMAT.search(complaint) or "properties" in complaint):
            return None
        if self.reply_format == "json_schema" and _is_wide(request):
            return replace(self, wide_format=looser)
        return replace(self, reply_format=looser)


def with_schema(request: Request, messages: Messages) -> Messages:
    """The schema goes last, which leaves the prefix to a cache."""
    schema = {"title": _name(request), **outline(request.schema)}
    shown = json.dumps(schema, ensure_ascii=False, separators=(",", ":"))
    return [*messages[:-1], {"role": "user", "content": messages[-1]["content"] + SCHEMA_NOTE + shown}]


def without_system_role(messages: Messages) -> Messages:
    if messages[0]["role"] != "system":
        return messages
    system, first, *rest = messages
    return [{"role": "user", "content": f"{system['content']}\n\n{first['content']}"}, *rest]


def _is_wide(request: Request) -> bool:
    return count_properties(request.schema) > _SAFE_PROPERTIES


def _name(request: Request) -> str:
    return re.sub(r"[^\w-]", "_", f"{request.role}__{request.task}", flags=re.ASCII)[:64]
