"""Token counts without a tokenizer, which would differ for every model and need a download."""

import math
import string

_WORD_BYTES = (string.ascii_letters + " ").encode()
_ASCII_BYTES = bytes(range(128))


def estimate_tokens(text: str) -> int:
    """Errs high: a token for four letters, for each digit or mark, and one and a half for a Han character."""
    data = text.encode(errors="replace")
    not_words = data.translate(None, _WORD_BYTES)
    wide = len(not_words.translate(None, _ASCII_BYTES))
    return math.ceil((len(data) - len(not_words)) / 4 + len(not_words) - wide / 2)
