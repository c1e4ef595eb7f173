"""What an HTTP response means: a completion, or a failure of some kind."""

import json
import re
import time
from collections.abc import Mapping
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
    TIMEOUT = auto()
    SERVER = auto()
    RATE = auto()
    NOT_AN_API = auto()
    KEY = auto()
    QUOTA = auto()
    UNKNOWN_MODEL = auto()
    CONTEXT = auto()
    REFUSED = auto()
    """The server did not like something in the request."""


class CallFailure(Exception):
    def __init__(self, trouble: Trouble, cause: str, retry_after: float | None = None) -> None:
        super().__init__(cause)
        self.trouble = trouble
        self.retry_after = retry_after


@dataclass(frozen=True)
class Completion:
    text: str
    finish_reason: str
    prompt_tokens: int | None
    completion_tokens: int | None
    cached_tokens: int | None
    cost_usd: float | None


_SHORTEST_SECRET = 6
_BAD_KEY = re.compile(r"api.?key.{0,12}(not valid|invalid|expired)|(invalid|incorrect|valid).api.?key", re.I)
_NO_CREDIT = re.compile(
    r"arrearage|insufficient.balance|credit balance|billing_hard_limit|FreeTierOnly", re.I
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
    status: int, headers: Mapping[str, str], text: str, endpoint: Preset, key: str
) -> Completion:
    """Raises CallFailure unless the response holds a reply. The reply may be blank."""
    body = _object(text)
    choices = body.get("choices")
    choice = _mapping(choices[0]) if isinstance(choices, list) and choices else {}
    error = body.get("error") or choice.get("error")
    if status == 200 and not error and isinstance(choice.get("message"), dict):
        return _completion(choice, _mapping(body.get("usage")))
    said = _mapping(error).get("message") or error or body.get("message") or body.get("detail")
    if not said and not text.lstrip().startswith("<"):
        said = "no reply in the response" if status == 200 else text
    words = one_line(str(said or "a web page"))
    if len(key) >= _SHORTEST_SECRET:
        words = words.replace(key, "[key]")
    cause = f"HTTP {status}: {words[:300]}".rstrip(". :")
    if status == 200:
        # OpenRouter, for one, reports its upstream's status in the body.
        code = str(_mapping(error).get("code"))
        if re.fullmatch(r"[45]\d\d", code):
            status = int(code)
        elif body or text.startswith("{"):
            status = 500
    raise CallFailure(_trouble(status, text, endpoint), cause, _retry_after(headers, text))


def _trouble(status: int, text: str, endpoint: Preset) -> Trouble:
    spent = _SPENT_QUOTA.search(text) and not endpoint.quota_is_rate
    if spent or _NO_CREDIT.search(text) or (status == 402 and "in_flight" not in text):
        return Trouble.QUOTA
    if status in (402, 429):
        return Trouble.RATE
    if status == 401 or _BAD_KEY.search(text):
        return Trouble.KEY
    if _TOO_LONG.search(text):
        return Trouble.CONTEXT
    if _FORMAT_NAMED.search(text):
        return Trouble.REFUSED
    if status == 404 or _NO_MODEL.search(text):
        return Trouble.UNKNOWN_MODEL
    if status == 403:
        return Trouble.KEY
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
    content = message.get("content")
    if isinstance(content, list):
        content = "".join(str(part.get("text", "")) for part in map(_mapping, content))
    refusal = message.get("refusal") if not content else None
    text = str(refusal or content or "")
    # No prompt is empty, so a count of 0 stands for one that the server does not keep.
    prompt = _count(usage.get("prompt_tokens")) or None
    completion = _count(usage.get("completion_tokens")) if prompt else None
    if prompt and (total := _count(usage.get("total_tokens"))) and total > prompt:
        # Gemini bills thinking but leaves it out of `completion_tokens`.
        completion = max(completion or 0, total - prompt)
    cached = _mapping(usage.get("prompt_tokens_details")).get("cached_tokens")
    cost = usage.get("cost")
    return Completion(
        text=text.encode(errors="ignore").decode(),
        finish_reason="refusal" if refusal else one_line(str(choice.get("finish_reason") or "unknown")),
        prompt_tokens=prompt,
        completion_tokens=completion,
        cached_tokens=_count(usage.get("prompt_cache_hit_tokens", cached)),
        cost_usd=cost if isinstance(cost, int | float) and cost >= 0 else None,
    )


def _object(text: str) -> Json:
    with suppress(ValueError, RecursionError):
        body = json.loads(text)
        # Gemini wraps its errors in a list.
        return _mapping(body[0] if isinstance(body, list) and body else body)
    return {}


def _mapping(value: Any) -> Json:
    return value if isinstance(value, dict) else {}


def _count(value: Any) -> int | None:
    return value if isinstance(value, int) and value >= 0 else None
