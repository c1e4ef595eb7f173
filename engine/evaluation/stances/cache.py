"""Model replies kept between evaluations."""

import hashlib
import json
from pathlib import Path

from engine.errors import StorageError
from engine.files import write_whole
from engine.records.events import Call, Event, Rejection
from engine.runs.disk import encode


class ReplyCache:
    """A caller's journal, with one file for each reply. Budgets count only what this process pays for."""

    def __init__(self, home: Path, model: str) -> None:
        """`model` is anything that tells this model from others: a request's key does not."""
        self._folder = home / "replies" / hashlib.sha256(model.encode()).hexdigest()[:16]
        self.used: list[Call] = []
        """Every reply asked for so far, cached or not."""
        self._paid: list[Call] = []
        self._rejected: list[str] = []

    def recall(self, key: str) -> Call | None:
        try:
            call = Call.model_validate(json.loads((self._folder / f"{key}.json").read_bytes()))
        except (OSError, ValueError):
            return None
        self.used.append(call)
        return call

    def record(self, event: Event) -> None:
        call = event.content
        if isinstance(call, Rejection):
            self._rejected.append(call.call_key)
        if not isinstance(call, Call):
            return
        self.used.append(call)
        self._paid.append(call)
        try:
            if not self._folder.exists():
                self._folder.mkdir(parents=True, exist_ok=True)
                # The prompts hold copies of private documents.
                (self._folder / ".gitignore").write_text("*\n", encoding="ascii")
            write_whole(self._folder / f"{call.key}.json", encode(call))
        except OSError as error:
            raise StorageError(
                f"Cannot write to {self._folder}: {error.strerror}. Free some space, or set MOOT_HOME."
            ) from error

    def forget_rejected(self) -> None:
        """After a failure, so that the next try asks again and does not meet the same unusable replies."""
        for key in self._rejected:
            (self._folder / f"{key}.json").unlink(missing_ok=True)

    def calls(self) -> list[Call]:
        return list(self._paid)
