"""Run folders: making them, finding them and reading them."""

import json
import secrets
import shutil
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, TypeVar

from engine.errors import InputError, StorageError
from engine.evidence.confinement import require_readable
from engine.evidence.library import with_passages
from engine.files import write_whole
from engine.records.base import CODE, FORMAT_VERSION, PERSON, Mode, Record
from engine.records.brief import Brief
from engine.records.events import Event, Restarted
from engine.records.inputs import RUN_FORMAT, Inputs
from engine.records.result import BaseResult
from engine.records.transcript import Turn
from engine.runs.disk import cannot_write, encode
from engine.runs.format_1.fields import upgrade_event, upgrade_inputs
from engine.runs.format_1.folder import RecoveredPassages, fill_in, late_sources
from engine.runs.format_1.unfinished import must_restart, unspent_calls
from engine.runs.lock import claim
from engine.runs.trace import Listener, Trace, read_trace, turns_in

Stored = TypeVar("Stored", bound=Record)
AResult = TypeVar("AResult", bound=BaseResult)

_LABEL, _INPUTS, _TRACE, _RESULT = "run.json", "inputs.json", "trace.jsonl", "result.json"
_RECOVERED = "passages.json"

# No i, l, o or u: nothing to misread, and no id spells `last`.
_ALPHABET = "0123456789abcdefghjkmnpqrstvwxyz"
_EPOCH_MS = int(datetime(2025, 1, 1, tzinfo=UTC).timestamp() * 1000)
_clock_mutex = threading.Lock()
_last_tick = 0


def new_run_id() -> str:
    """Twelve characters: eight of time in milliseconds, then four at random to keep processes apart."""
    global _last_tick
    with _clock_mutex:
        tick = _last_tick = max(_last_tick + 1, time.time_ns() // 1_000_000 - _EPOCH_MS)
    number = tick << 20 | secrets.randbits(20)
    return "".join(_ALPHABET[number >> shift & 31] for shift in range(55, -1, -5))


class Label(Record):
    """What a list of runs needs, kept apart from the inputs, which can hold megabytes of sources."""

    format_version: int
    run_id: str
    parent_run_id: str | None
    created_at: datetime
    kind: str
    mode: Mode
    subject: str
    """The question, idea, topic or files."""
    change: str | None
    """The latest change that `revise` asked for along this lineage."""


class _Briefed(Record):
    brief: Brief


@dataclass(frozen=True)
class Run:
    path: Path

    @property
    def id(self) -> str:
        return self.path.name

    def label(self) -> Label:
        return self._read(_LABEL, Label)

    def inputs(self) -> Inputs:
        if not self._is_format_1():
            return self._read(_INPUTS, Inputs)
        return self._migrated(read_trace(self.path / _TRACE, upgrade_event)[0])[0]

    def brief(self) -> Brief:
        """Quicker than `inputs`, since it leaves the sources aside."""
        return self._read(_INPUTS, _Briefed).brief

    def events(self) -> list[Event]:
        if not self._is_format_1():
            return read_trace(self.path / _TRACE)[0]
        events = read_trace(self.path / _TRACE, upgrade_event)[0]
        if late_sources(events):
            self._migrated(events)
        return events

    def turns(self) -> list[Turn]:
        return turns_in(self.events())

    def result(self, model: type[AResult]) -> AResult | None:
        """The saved result; None until the run has stopped once."""
        return self._read(_RESULT, model) if (self.path / _RESULT).exists() else None

    def complete_result(self, model: type[AResult]) -> AResult | None:
        """The saved result; None while the run can still be resumed."""
        result = self.result(model)
        return result if result and result.status == "complete" else None

    def save(self, name: str, text: str | bytes) -> Path:
        path = self.path / name
        try:
            write_whole(path, text)
        except OSError as error:
            raise cannot_write(path, error, self.id) from error
        return path

    @contextmanager
    def writing(self, listeners: Sequence[Listener] = ()) -> Iterator[Trace]:
        """Become the run's only writer."""
        is_format_1 = self._is_format_1()
        with ExitStack() as stack:
            try:
                stack.enter_context(claim(self.path))
            except OSError as error:
                raise cannot_write(self.path, error, self.id) from error
            path = self.path / _TRACE
            trace = (
                self._continued(listeners) if is_format_1 else Trace(path, *read_trace(path), listeners, {})
            )
            try:
                yield trace
            finally:
                # A last try for what a full disk held back. `record` has already reported the failure.
                with suppress(StorageError):
                    trace.flush()

    def _is_format_1(self) -> bool:
        """Reading the label also refuses a newer format, whose events would pass for damage."""
        return self.label().format_version == 1

    def _migrated(self, events: list[Event]) -> tuple[Inputs, RecoveredPassages]:
        inputs = self._read(_INPUTS, Inputs, upgrade_inputs)
        saved = self._read(_RECOVERED, RecoveredPassages) if (self.path / _RECOVERED).exists() else None
        return inputs, fill_in(inputs, events, saved)

    def _continued(self, listeners: Sequence[Listener]) -> Trace:
        """The writing end of a trace that format 1 began."""
        events, end = read_trace(self.path / _TRACE, upgrade_event)
        inputs, recovered = self._migrated(events)
        if not (self.path / _RECOVERED).exists():
            self.save(_RECOVERED, encode(recovered))
        trace = Trace(self.path / _TRACE, events, end, listeners, unspent_calls(inputs, events))
        if must_restart(events):
            trace.record(Event(sender=CODE, receiver=PERSON, content=Restarted()))
        return trace

    def _read(self, name: str, model: type[Stored], upgrade: Callable[[Any], Any] | None = None) -> Stored:
        path = self.path / name
        require_readable(path, str(path))
        try:
            fields = json.loads(path.read_bytes())
            version = fields.get("format_version") if isinstance(fields, dict) else None
            newest = FORMAT_VERSION if name == _RESULT else RUN_FORMAT
            if isinstance(version, int) and version > newest:
                raise InputError(
                    f"Run {self.id} has format {version}, and this Moot reads up to format "
                    f"{newest}. Upgrade Moot to open it."
                )
            return model.model_validate(upgrade(fields) if upgrade else fields)
        except (OSError, ValueError) as error:
            cause = error.strerror if isinstance(error, OSError) else "not what Moot wrote"
            remedy = f"Delete it and run `moot resume {self.id}`" if name == _RESULT else "Restore the file"
            raise InputError(
                f"Run {self.id} is damaged ({path}: {cause}). {remedy}, or start a new run."
            ) from error


def create_run(home: Path, inputs: Inputs) -> Run:
    """Freeze `inputs` in a new folder, which appears whole or not at all.

    `inputs` itself gets the passages that were stored, so that the run need not split its sources again.
    """
    inputs.sources = [with_passages(source) for source in inputs.sources]
    runs = home / "runs"
    draft = runs / f".{inputs.run_id}.{secrets.token_hex(4)}"
    label = Label(
        **inputs.model_dump(include=set(Label.model_fields)),
        subject=inputs.brief.text,
        change=inputs.brief.changes[-1] if inputs.brief.changes else None,
    )
    try:
        _prepare(home)
        draft.mkdir(parents=True)
        write_whole(draft / _INPUTS, encode(inputs))
        write_whole(draft / _LABEL, encode(label))
        (draft / _TRACE).touch()
        return Run(draft.rename(runs / inputs.run_id))
    except OSError as error:
        raise InputError(
            f"Cannot create run {inputs.run_id} in {runs}: {error.strerror}. "
            "Set MOOT_HOME to a writable folder with free space."
        ) from error
    finally:
        shutil.rmtree(draft, ignore_errors=True)


def _prepare(home: Path) -> None:
    home.mkdir(parents=True, exist_ok=True)
    # Runs hold copies of private documents. A folder with the user's own files in it is not ours to hide.
    if not any(home.iterdir()):
        (home / ".gitignore").write_text("*\n", encoding="ascii")


def list_runs(home: Path) -> list[Run]:
    """Oldest first. A damaged run is listed too, so that `last` never quietly means an older one."""
    return sorted(_runs_in(home), key=lambda run: (_created(run), run.id))


def open_run(home: Path, ref: str) -> Run:
    """Find a run by its id, a unique prefix of it, or `last`."""
    runs = _runs_in(home)
    if not runs:
        raise InputError(
            f"No run {ref!r}: there are no runs in {home}. "
            "Go to the folder where the run was made, or set MOOT_HOME."
        )
    if ref == "last":
        return list_runs(home)[-1]
    found = [run for run in runs if run.id == ref] or [run for run in runs if ref and run.id.startswith(ref)]
    if not found:
        raise InputError(f"No run {ref!r} in {home}. `moot runs` lists them.")
    if len(found) > 1:
        names = ", ".join(sorted(run.id for run in found)[-5:]) + (", ..." if len(found) > 5 else "")
        raise InputError(f"{ref!r} is ambiguous: it begins {len(found)} runs ({names}). Type more of the id.")
    return found[0]


def _runs_in(home: Path) -> list[Run]:
    try:
        folders = [path for path in (home / "runs").iterdir() if not path.name.startswith(".")]
        return [Run(path) for path in folders if any((path / name).exists() for name in (_LABEL, _TRACE))]
    except FileNotFoundError:
        return []
    except OSError as error:
        raise InputError(f"Cannot read {home / 'runs'}: {error.strerror}. Check MOOT_HOME.") from error


def _created(run: Run) -> float:
    try:
        return run.label().created_at.timestamp()
    except InputError:
        return run.path.stat().st_mtime
