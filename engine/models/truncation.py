"""Tell from a server's own token count that it read only part of the prompt."""

import re

from engine.errors import ModelError
from engine.language import HAN
from engine.models.routes import Route
from engine.records.events import Call

_HAN = re.compile(f"[{HAN}]+")
_USUAL_WINDOWS = tuple(2**power for power in range(11, 18))


def _fewest_tokens(call: Call) -> int:
    """A count below any tokenizer's: most of a token for a word, and one for three Chinese characters."""
    text = " ".join(message["content"] for message in call.messages)
    han = 0 if text.isascii() else sum(map(len, _HAN.findall(text)))
    return int(min(0.9 * len(text.split()), (len(text) - han) / 5) + han / 3)


def is_short(call: Call) -> bool:
    """Whether the server counted fewer tokens than the prompt can have."""
    return call.prompt_tokens is not None and call.prompt_tokens < _fewest_tokens(call)


def fills_a_window(call: Call) -> bool:
    """Whether the count is that of a usual context size, as it is once a prompt has been cut to fit."""
    return any(abs((call.prompt_tokens or 0) - window) <= 8 for window in _USUAL_WINDOWS)


def truncation_error(call: Call, role: str, route: Route) -> ModelError:
    return ModelError(
        f"{route.name} read only {call.prompt_tokens:,} tokens of the {role}'s prompt, which has over "
        f"{_fewest_tokens(call):,}: the server truncated it. Raise the server's context "
        f"(OLLAMA_CONTEXT_LENGTH for Ollama) to {route.window_tokens:,}, or set its true size as "
        f'context_tokens under [profiles."{route.name}"] in moot.toml.'
    )
