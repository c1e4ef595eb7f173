"""The append-only record of a run: one event a line."""

import json
import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from engine.errors import InputError
from engine.evidence.confinement import require_readable
from engine.evidence.library import with_passages
from engine.records.events import Call, Event, Restarted, Spoke
from engine.records.transcript import Turn
from engine.runs.disk import cannot_write, encode
from engine.runs.format_1.unfinished import answers, spends_calls

Listener = Callable[[Event], None]


def turns_in(events: Iterable[Event]) -> list[Turn]:
    """The turns that count: those since the debate last began."""
    turns: list[Turn] = []
    for event in events:
        if isinstance(event.content, Spoke):
            turns.append(event.content.turn)
        elif isinstance(event.content, Restarted):
            turns.clear()
    return turns


def calls_in(events: Iterable[Event]) -> list[Call]:
    return [event.content for event in events if isinstance(event.content, Call)]


def read_trace(path: Path, upgrade: Callable[[Any], Any] = lambda fields: fields) -> tuple[list[Event], int]:
    """The events, and the offset just past the last one's closing brace. A torn last line is left out."""
    events: list[Event] = []
    end = offset = 0
    torn: int | None = None
    require_readable(path, str(path))
    try:
        with path.open("rb") as file:
            for number, line in enumerate(file, start=1):
                start, offset = offset, offset + len(line)
                if not line.strip():
                    continue
                if torn:
                    raise _damaged(path, torn)
                try:
                    events.append(Event.model_validate(upgrade(json.loads(line))))
                    end = start + len(line.rstrip())
                except ValidationError:
                    raise _damaged(path, number) from None
                except ValueError:
                    torn = number
                    if not line.endswith(b"\n"):
                        # A live writer may finish this line at any moment; its rest is not a new line.
                        break
    except OSError as error:
        raise InputError(
            f"Cannot read {path}: {error.strerror}. Restore the file, or start a new run."
        ) from error
    return events, end


def _damaged(path: Path, line: int) -> InputError:
    return InputError(
        f"Run {path.parent.name} is damaged: line {line} of {path} is not an event. "
        f"Restore the file, or delete line {line} and all after it, then resume."
    )


class Trace:
    """The writing end of a trace, and the journal in which a resumed run finds the calls it has paid for."""

    def __init__(
        self,
        path: Path,
        events: list[Event],
        end: int,
        listeners: Sequence[Listener],
        unspent: Mapping[str, list[Call]],
    ) -> None:
        self._path = path
        self._listeners = listeners
        self.events, self._end = events, end
        self._unspent = dict(unspent)
        self._calls = {call.key: call for call in calls_in(self.events)}
        # Writing starts at the last good brace, which mends a torn line or a missing line end alike.
        self._unwritten = b"\n" if self.events else b""
        self._behind = False

    def record(self, event: Event) -> None:
        """Put the event on disk, then tell the listeners.

        After a StorageError the event is still held, and goes out with the next write that succeeds.
        """
        if isinstance(event.content, Spoke):
            turn = event.content.turn
            turn.sources = [with_passages(source) for source in turn.sources]
            if spends_calls(event.content):
                self._unspent.pop(event.sender, None)
        self._unwritten += encode(event)
        self._behind = True
        self.events.append(event)
        if isinstance(event.content, Call):
            self._calls[event.content.key] = event.content
        self.flush()
        for listener in self._listeners:
            listener(event)

    def recall(self, key: str) -> Call | None:
        return self._calls.get(key)

    def salvage(self, role: str, task: str, prompt: str, fits: Callable[[Call], bool]) -> Call | None:
        """A reply that format 1 paid for, in the turn that the role is still taking. Each is given once."""
        unspent = self._unspent.get(role, [])
        found = next((call for call in unspent if answers(call, task, prompt) and fits(call)), None)
        if found:
            unspent.remove(found)
        return found

    def calls(self) -> list[Call]:
        return calls_in(self.events)

    def flush(self) -> None:
        """Write what is held. The file is open only meanwhile, so a waiting run costs no descriptor."""
        if not self._behind:
            return
        try:
            with self._path.open("r+b") as file:
                if file.seek(0, os.SEEK_END) > self._end:
                    file.truncate(self._end)
                file.seek(self._end)
                file.write(self._unwritten)
                file.flush()
                os.fsync(file.fileno())
        except OSError as error:
            raise cannot_write(self._path, error, self._path.parent.name) from error
        self._end, self._unwritten, self._behind = self._end + len(self._unwritten), b"", False
