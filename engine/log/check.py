"""Which records rest on evidence that has changed or gone. No model is asked."""

import re
from collections.abc import Iterator
from functools import cached_property
from pathlib import PurePath
from typing import Literal

from pydantic import computed_field

from engine.evidence.load import load_document
from engine.evidence.unreadable import UnreadableError
from engine.log.basis import SUFFIX, Basis, Quoted, read_basis
from engine.log.folder import Log, LogRecord
from engine.log.matching import Evidence
from engine.log.recompute import consequences
from engine.records.base import Record
from engine.records.evidence import Fact
from engine.render.phrases import shorten
from engine.safe import one_line
from engine.settings import Settings

_LONGEST_QUOTE = 300
# How a report or a result names its run. Its quotes are copies, and prove nothing.
_EXPORT = re.compile(r"(?i:run|run_id|运行)\W{1,4}[0-9a-hjkmnp-tv-z]{12}\b(?<![a-z]{12})")


class Finding(Record):
    number: int
    path: str
    reasons: list[str]

    @computed_field  # type: ignore[prop-decorator]
    @property
    def reason(self) -> str:
        return " ".join(self.reasons)


class Checked(Record):
    stale: list[Finding] = []
    unchecked: list[Finding] = []
    """Records with evidence that cannot be checked from here."""
    checked: int = 0
    """How many records had something to check."""

    def add(self, kind: Literal["stale", "unchecked"], record: LogRecord, *reasons: str) -> None:
        findings = self.stale if kind == "stale" else self.unchecked
        if known := next((finding for finding in findings if finding.path == record.path), None):
            known.reasons += reasons
        elif reasons:
            findings.append(Finding(number=record.number, path=record.path, reasons=list(reasons)))


def standing(log: Log) -> list[LogRecord]:
    """The records that somebody may still act on."""
    return [each for each in log.records() if each.status == "proposed" or log.binds(each)]


def check(log: Log, settings: Settings) -> Checked:
    checked, files = Checked(), Files(log, settings.encoding)
    for record in standing(log):
        if basis := read_basis(log, record.path):
            checked.checked += 1
            checked.add("stale", record, *files.changes(basis))
            checked.add("unchecked", record, *dict.fromkeys(_out_of_reach(basis)))
        elif SUFFIX in log.read(record.path).text:
            checked.add("unchecked", record, f"Its {SUFFIX} file is missing. Commit it beside the record.")
    return checked


def _out_of_reach(basis: Basis) -> Iterator[str]:
    for quote in basis.quotes:
        if quote.origin == "url":
            yield f"{quote.source} is a URL, which is not fetched."
        elif quote.origin == "outside":
            yield f"{quote.source} is outside the repository, or ignored or hidden in it."


class Files:
    """The repository's evidence as it stands now. A file is read once, and only if it is needed."""

    def __init__(self, log: Log, encoding: str | None) -> None:
        self._log, self._encoding = log, encoding
        self._read: dict[str, Evidence | None] = {}

    def changes(self, basis: Basis) -> list[str]:
        """What has changed or gone, in sentences. First comes what that does to the workings."""
        said, changed = [], {}
        for quote in basis.quotes:
            if quote.origin != "repository":
                continue
            found, old = self.locate(quote), _short(quote.quote)
            if found is None and quote.rows:
                said.append(f'{quote.source} can no longer be totalled as it was for "{old}".')
            elif found is None:
                said.append(f'"{old}" is gone from {quote.source}.')
            elif isinstance(found, Fact):
                changed[quote.id] = found.quote
                where = (
                    f"{found.source}, {found.place}," if found.place else f"{found.source}:{found.line_start}"
                )
                now, then = ("gives", "gave") if quote.rows else ("says", "said")
                said.append(f'{where} now {now} "{_short(found.quote)}", and {then} "{old}".')
        return [*consequences(basis, changed), *said]

    def locate(self, quote: Quoted) -> str | Fact | None:
        """The file that still holds it, or its new version. A copy elsewhere does not undo a change."""
        own = self._evidence(quote.source)
        # A table that keeps some of its rows has not moved, even if it can no longer be totalled.
        if own and ((found := quote.found_in(own)) or set(quote.rows) & set(own.lines)):
            return found
        name = PurePath(quote.source).name
        namesakes = [path for path in self._others if PurePath(path).name == name]
        twins: list[Fact] = []
        for path in dict.fromkeys([*namesakes, *self._others]):
            if (other := self._evidence(path)) and not _EXPORT.search(other.source.text):
                may_hold = (not own and path in namesakes) or quote.stands_in(other)
                if may_hold and (found := quote.found_in(other)):
                    return found
                twins += other.twins(quote.quote, quote.lookalikes).values()
        # It has both moved and changed, if just one new passage has its words with other figures.
        return twins[0] if len(twins) == 1 else None

    @cached_property
    def _others(self) -> list[str]:
        """The records quote their evidence, so they are no place for it to have moved to."""
        records = set(self._log.files())
        files = self._log.shared_files.items()
        return [name for name, path in files if path not in records and not name.endswith(SUFFIX)]

    def _evidence(self, path: str) -> Evidence | None:
        if path not in self._read and (file := self._log.shared_files.get(path)):
            try:
                source = load_document(str(file), self._encoding)
                self._read[path] = Evidence(source.model_copy(update={"name": path}))
            except UnreadableError:
                self._read[path] = None
        return self._read.get(path)


def _short(quote: str) -> str:
    return shorten(one_line(quote), _LONGEST_QUOTE)
