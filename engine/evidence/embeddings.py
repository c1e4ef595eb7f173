"""Vectors for texts from a small local model, kept by content in the user's cache. Blocking."""

import atexit
import hashlib
import logging
import sqlite3
import threading
from collections.abc import Callable, Sequence
from contextlib import closing
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray
from platformdirs import user_cache_path

Vectors = NDArray[np.float32]

_REPO = "Xenova/all-MiniLM-L6-v2"
_WEIGHTS = "onnx/model_quantized.onnx"
_CACHE = "vectors-minilm-l6-v2-int8.sqlite"
_MOST_TOKENS = 192
_SAVED_AT_ONCE = 64
_WORTH_A_NOTICE = 500

# After Ctrl-C a search is left running. The process would abort if it ended while that is in native code.
_NATIVE = threading.Lock()
atexit.register(_NATIVE.acquire)


class Embedder:
    """The model is fetched and loaded only for a text that the cache lacks."""

    def __init__(self, notify: Callable[[str], None]) -> None:
        self._notify = notify

    def __call__(self, texts: Sequence[str]) -> Vectors:
        """A unit vector for each text."""
        keys = [hashlib.sha256(text.encode(errors="replace")).digest()[:16] for text in texts]
        path = user_cache_path("moot", appauthor=False, ensure_exists=True) / _CACHE
        with closing(sqlite3.connect(path, timeout=30)) as db:
            db.execute("PRAGMA synchronous = OFF")
            db.execute("CREATE TABLE IF NOT EXISTS vectors (key BLOB PRIMARY KEY, vector BLOB)")
            query = "SELECT key, vector FROM vectors WHERE key = ?"
            known = dict(row for key in keys for row in db.execute(query, (key,)))
            lacking = {key: text for key, text in zip(keys, texts, strict=True) if key not in known}
            if len(lacking) >= _WORTH_A_NOTICE:
                self._notify(f"Indexing {len(lacking):,} passages by meaning. This happens once.")
            waiting = list(lacking)
            for start in range(0, len(waiting), _SAVED_AT_ONCE):
                made = {key: self._embed(lacking[key]) for key in waiting[start : start + _SAVED_AT_ONCE]}
                with db:
                    db.executemany("INSERT OR REPLACE INTO vectors VALUES (?, ?)", made.items())
                known |= made
        packed = np.frombuffer(b"".join(known[key] for key in keys), np.float16)
        return packed.reshape(len(keys), -1).astype(np.float32)

    def _embed(self, text: str) -> bytes:
        """One text at a time: in a batch, a quantised model's vector would depend on the others."""
        tokenizer, session = self._model
        with _NATIVE:
            encoded = tokenizer.encode(text.encode(errors="replace").decode(), padding=None)
            ids = np.array([encoded.ids], np.int64)
            feed = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": 0 * ids}
            states = session.run(None, feed)[0][0]
        return unit(states.mean(axis=0)).astype(np.float16).tobytes()

    @cached_property
    def _model(self) -> tuple[Any, Any]:
        vocabulary, weights = self._fetched("tokenizer.json"), self._fetched(_WEIGHTS)
        with _NATIVE:
            import onnxruntime
            from tokenizers import Tokenizer, Truncation

            tokenizer = Tokenizer.from_file(vocabulary)
            tokenizer.truncation = Truncation(max_length=_MOST_TOKENS)
            options = onnxruntime.SessionOptions()
            options.intra_op_num_threads = 1
            session = onnxruntime.InferenceSession(weights, options, ["CPUExecutionProvider"])
            return tokenizer.compile(), session

    def _fetched(self, name: str) -> str:
        import huggingface_hub as hub
        from huggingface_hub.utils.tqdm import disable_progress_bars

        if isinstance(path := hub.try_to_load_from_cache(_REPO, name), str):
            return path
        logging.getLogger(hub.__name__).setLevel(logging.ERROR)
        disable_progress_bars()
        if name == _WEIGHTS:
            self._notify(f"Downloading {_REPO} (23 MB), to search by meaning.")
        return hub.hf_hub_download(_REPO, name)


def nearest(
    queries: Vectors, texts: Vectors, groups: Sequence[int]
) -> tuple[list[list[int]], list[list[int]]]:
    """For each query, the texts from the nearest on; and their groups, by each group's mean."""
    means = np.zeros((max(groups) + 1, texts.shape[1]), np.float32)
    np.add.at(means, list(groups), texts)
    by_text, by_group = (np.argsort(-queries @ each.T, kind="stable") for each in (texts, unit(means)))
    return by_text.tolist(), by_group.tolist()


def unit(vectors: Vectors) -> Vectors:
    scaled: Vectors = vectors / np.linalg.norm(vectors, axis=-1, keepdims=True).clip(1e-9)
    return scaled
