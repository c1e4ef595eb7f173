"""What an HTTP response means: a completion, or a failure of some kind."""

import json
import re
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from email.utils import parsedate_to_datetime
from enum import Enum, auto
from typing import Any

from engine.models.request import Json
from engine.models.routes import Preset
from engine.safe import one_line


class Trouble(Enum):
    UNREACHABLE = auto()
    GONE = auto()
    """Unreachable after it has answered, so it may only be restarting."""
    TIMEOUT = auto()
    SERVER = auto()
    RATE = auto()
    OVER_RATE = auto()
    """One request is more than a whole minute's allowance, so waiting is futile."""
    NOT_AN_API = auto()
    KEY = auto()
    HEADER = auto()
    QUOTA = auto()
    UNKNOWN_MODEL = auto()
    CONTEXT = auto()
    REFUSED = auto()
    """The server did not like something in the request."""
    EXITED = auto()
    """A program ended with an error."""


class CallFailure(Exception):
    def __init__(
        self, trouble: Trouble, cause: str, retry_after: float | None = None, status: int = 0
    ) -> None:
        super().__init__(cause)
        self.trouble = trouble
        self.retry_after = retry_after
        self.status = status
        self.adapted = False
        """Whether the transport has since changed how it sends, so that the try does not count."""
        self.warning = ""
        """What the result says of that change: a message of the catalogue, with `{model}`."""


@dataclass(frozen=True)
class Completion:
    text: str
    finish_reason: str
    prompt_tokens: int | None
    completion_tokens: int | None
    cached_tokens: int | None = None
    cache_write_tokens: int | None = None
    cost_usd: float | None = None


DROPPED = "the connection dropped before the reply was whole"

_SHORTEST_SECRET = 6
_LONGEST_CAUSE = 500
_REASONING_FIELDS = ("reasoning_content", "reasoning")
_EVENT_DATA = re.compile(r"^data:(.*)", re.M)
_NO_HEADER = re.compile(
    r"anthropic-workspace-id|header.{0,40}\b(required|missing)|missing.{0,40}header", re.I
)
_BAD_KEY = re.compile(r"api.?key.{0,12}(not valid|invalid|expired)|(invalid|incorrect|valid).api.?key", re.I)
_NO_CREDIT = re.compile(
    r"arrearage|insufficient.balance|credit balance|billing_hard_limit|FreeTierOnly|credits.{0,12}depleted",
    re.I,
)
_SPENT_QUOTA = re.compile(r"insufficient_quota|PerDay")
_NO_MODEL = re.compile(
    r"model_not_found|DeploymentNotFound|(unknown|invalid|no such) model|not a valid model"
    r"|model\b.{0,80}\b(not exist|not found)",
    re.I,
)
_TOO_LONG = re.compile(
    r"context.(length|size|window)|prompt is too long|input (length|token count)|maximum model length", re.I
)
_FORMAT_NAMED = re.compile(r"response_format|json_schema|json_object|requested parameters", re.I)


def read_response(
    status: int, headers: Mapping[str, str], text: str, endpoint: Preset, secrets: Sequence[str]
) -> Completion:
    """Raises CallFailure unless the response holds a reply, streamed or whole. The reply may be blank."""
    body = _object(text)
    if not body and (events := _EVENT_DATA.findall(text)):
        body = _joined(events)
        text = json.dumps(body, ensure_ascii=False)
    choice = _first_choice(body)
    if status == 200 and not _error(body) and isinstance(choice.get("message"), dict):
        return _completion(choice, _mapping(body.get("usage")))
    raise read_failure(status, headers, text, endpoint, secrets)


def _joined(events: list[str]) -> Json:
    """A stream's chunks as the one body that they stand for, or the first of them that is an error."""
    parts: dict[str, list[str]] = {name: [] for name in ("content", "refusal", *_REASONING_FIELDS)}
    finish_reason = usage = None
    for chunk in map(_object, events):
        if _error(chunk):
            return chunk
        choice = _first_choice(chunk)
        for name, pieces in parts.items():
            pieces.append(_text(_mapping(choice.get("delta")).get(name)))
        finish_reason, usage = choice.get("finish_reason") or finish_reason, chunk.get("usage") or usage
    if not finish_reason and events[-1].strip() != "[DONE]":
        raise CallFailure(Trouble.SERVER, DROPPED)
    message = {name: "".join(pieces) for name, pieces in parts.items()}
    return {"choices": [{"message": message, "finish_reason": finish_reason}], "usage": usage}


def brief_cause(words: str, secrets: Sequence[str] = ()) -> str:
    for secret in secrets:
        if len(secret) >= _SHORTEST_SECRET:
            words = words.replace(secret, "[key]")
    return one_line(words)[:_LONGEST_CAUSE].rstrip(". :")


def read_failure(
    status: int, headers: Mapping[str, str], text: str, endpoint: Preset, secrets: Sequence[str]
) -> CallFailure:
    body = _object(text)
    error = _error(body)
    said = _mapping(error).get("message") or error or body.get("message") or body.get("detail")
    if not said and not text.lstrip().startswith("<"):
        said = "no reply in the response" if status == 200 else text
    if upstream := _mapping(_mapping(error).get("metadata")).get("raw"):
        # OpenRouter's own message says only that its provider failed.
        inner = upstream if isinstance(upstream, dict) else _object(str(upstream))
        said = f"{said}: {_mapping(inner.get('error')).get('message') or upstream}"
    cause = brief_cause(f"HTTP {status}: {said or 'a web page'}", secrets)
    if status == 200:
        # OpenRouter, for one, reports its upstream's status in the body.
        code = str(_mapping(error).get("code"))
        if re.fullmatch(r"[45]\d\d", code):
            status = int(code)
        elif body or text.startswith("{"):
            status = 500
    return CallFailure(_trouble(status, text, endpoint), cause, _retry_after(headers, text), status)


def _trouble(status: int, text: str, endpoint: Preset) -> Trouble:
    spent = _SPENT_QUOTA.search(text) and not endpoint.quota_is_rate
    if spent or _NO_CREDIT.search(text) or (status == 402 and "in_flight" not in text):
        return Trouble.QUOTA
    if status in (413, 429) and re.search(r"request too large.*per min", text, re.I):
        return Trouble.OVER_RATE
    if status in (402, 429):
        return Trouble.RATE
    if status == 401 or _BAD_KEY.search(text):
        return Trouble.KEY
    if status == 400 and _NO_HEADER.search(text):
        return Trouble.HEADER
    if _TOO_LONG.search(text):
        return Trouble.CONTEXT
    if _FORMAT_NAMED.search(text):
        return Trouble.REFUSED
    if status == 404 or _NO_MODEL.search(text):
        return Trouble.UNKNOWN_MODEL
    if status == 403:
        # OpenRouter's moderation refuses one input, not the key.
        return Trouble.REFUSED if "flagged" in text else Trouble.KEY
    if status < 400 or status in (405, 501):
        return Trouble.NOT_AN_API
    if status == 413:
        return Trouble.CONTEXT
    return Trouble.SERVER if status >= 500 or status in (408, 409) else Trouble.REFUSED


def _retry_after(headers: Mapping[str, str], text: str) -> float | None:
    in_body = re.search(r'"retryDelay":\s*"([\d.]+)s"', text)
    stated = headers.get("retry-after") or (in_body[1] if in_body else "")
    if re.fullmatch(r"\d+(\.\d+)?", stated):
        return float(stated)
    with suppress(ValueError):
        return max(0, parsedate_to_datetime(stated).timestamp() - time.time())
    return None


def _completion(choice: Json, usage: Json) -> Completion:
    message = choice["message"]
    content = _text(message.get("content"))
    refusal = message.get("refusal") if not content else None
    text = str(refusal or content or "")
    if not text.strip() and choice.get("finish_reason") == "stop":
        # LM Studio and vLLM may file the whole answer under reasoning.
        thoughts = (str(message.get(name) or "") for name in _REASONING_FIELDS)
        text = next(
            (thought for thought in thoughts if thought.lstrip()[:1] == "{" and _object(thought)), text
        )
    # No prompt is empty, so a count of 0 stands for one that the server does not keep.
    prompt = _count(usage.get("prompt_tokens")) or None
    completion = _count(usage.get("completion_tokens")) if prompt else None
    if prompt and (total := _count(usage.get("total_tokens"))) and total > prompt:
        # Gemini bills thinking but leaves it out of `completion_tokens`.
        completion = max(completion or 0, total - prompt)
    details = _mapping(usage.get("prompt_tokens_details"))
    cost = usage.get("cost")
    return Completion(
        text=text.encode(errors="ignore").decode(),
        finish_reason="refusal" if refusal else one_line(str(choice.get("finish_reason") or "unknown")),
        prompt_tokens=prompt,
        completion_tokens=completion,
        cached_tokens=_count(usage.get("prompt_cache_hit_tokens", details.get("cached_tokens"))),
        cache_write_tokens=_count(details.get("cache_write_tokens")),
        cost_usd=cost if isinstance(cost, int | float) and cost >= 0 else None,
    )


def _object(text: str) -> Json:
    with suppress(ValueError, RecursionError):
        body = json.loads(text)
        # Gemini wraps its errors in a list.
        return _mapping(body[0] if isinstance(body, list) and body else body)
    return {}


def _first_choice(body: Json) -> Json:
    choices = body.get("choices")
    return _mapping(choices[0]) if isinstance(choices, list) and choices else {}


def _error(body: Json) -> Any:
    return body.get("error") or _first_choice(body).get("error")


def _text(content: Any) -> str:
    if isinstance(content, list):
        return "".join(str(part.get("text", "")) for part in map(_mapping, content))
    return str(content or "")


def _mapping(value: Any) -> Json:
    return value if isinstance(value, dict) else {}


def _count(value: Any) -> int | None:
    return value if isinstance(value, int) and value >= 0 else None
