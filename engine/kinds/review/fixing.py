"""Apply a review's patches to the reviewed files. Only the bytes that a patch replaces are changed."""

import codecs
import os
import re
import shlex
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from difflib import unified_diff
from itertools import combinations, islice
from pathlib import Path

from engine.errors import InputError
from engine.evidence.load import load_document
from engine.evidence.text import encoding_of, read_bytes
from engine.records.evidence import VERBATIM_FORMATS, Source
from engine.records.inputs import Inputs
from engine.records.objection import Objection, by_urgency
from engine.records.result import BaseResult
from engine.render.patches import Edit, UnusablePatchError, edit_of, edited
from engine.render.phrases import relative_path
from engine.safe import strip_controls

_LINE = re.compile(r"([^\r\n]*)(\r\n|\r|\n|\Z)")
_URL = re.compile(r"https?://", re.IGNORECASE)
_MOST_COMBINATIONS = 1000


@dataclass
class FileFix:
    document: Source
    edits: list[Edit] = field(default_factory=list)
    left: dict[str, str] = field(default_factory=dict)
    """Why a patch is not applied, by finding."""
    content: bytes | None = None
    """The patched file; None where Moot cannot write it."""

    def diff(self) -> str:
        """Of the text as it was reviewed, so it shows no key."""
        name, text = relative_path(self.document.name), self.document.text
        rows = unified_diff(_rows(text), _rows(_patched(text, self.edits)), name, name)
        return "".join(
            row if row.endswith("\n") else f"{row}\n\\ No newline at end of file\n" for row in rows
        )

    def write(self) -> None:
        """In place, since a new file would lose the old one's owner, permissions and hard links."""
        assert self.content is not None
        try:
            with Path(self.document.name).open("r+b", buffering=0) as file:
                before = file.read()
                try:
                    _overwrite(file.fileno(), self.content)
                except BaseException:
                    _overwrite(file.fileno(), before)
                    raise
        except OSError as error:
            raise InputError(
                f"Cannot write {self.document.name}: {error.strerror}. It is as it was."
            ) from error


def plan_fixes(result: BaseResult, inputs: Inputs, only: Sequence[str] = ()) -> list[FileFix]:
    """What would change in each file. Of two patches that overlap, the more urgent is taken."""
    if not inputs.documents:
        raise InputError(
            f"Run {result.run_id} is not a review, so it has no patches. `moot revise` changes it."
        )
    patched = [finding for finding in by_urgency(result.standing()) if finding.patch is not None]
    chosen = {_checked(name.upper(), result) for name in only} or {finding.id for finding in patched}
    fixes = []
    for document in inputs.documents:
        own = [finding for finding in patched if finding.source == document.name]
        if wanted := [finding for finding in own if finding.id in chosen]:
            file = None
            if document.format in VERBATIM_FORMATS and not _URL.match(document.name):
                _refuse_if_changed(document, own, result.run_id, inputs.settings.get("encoding"))
                file = _File(read_bytes(Path(document.name)), inputs.settings.get("encoding"))
            fixes.append(_plan(document, wanted, file))
    return fixes


def _checked(name: str, result: BaseResult) -> str:
    finding = next((each for each in result.objections if each.id == name), None)
    if finding is None:
        raise InputError(
            f"Run {result.run_id} has no finding {name}. `moot show {result.run_id}` lists them."
        )
    if finding.outcome != "upheld":
        raise InputError(
            f"{name} is {finding.outcome.replace('_', ' ')}, and only upheld findings are fixed."
        )
    if finding.patch is None:
        raise InputError(
            f"{name} has no patch, so it needs an author: {finding.question or finding.suggestion}"
        )
    return name


def _plan(document: Source, findings: Sequence[Objection], file: "_File | None") -> FileFix:
    fix, lines = FileFix(document), document.text.split("\n")
    splices = []
    for finding in findings:
        try:
            edit = edit_of(finding, lines)
            if rival := next(filter(edit.overlaps, fix.edits), None):
                raise UnusablePatchError(f"it overlaps that of {rival.finding.id}")
            splices += [file.splice(edit, lines[edit.line - 1])] if file else []
            fix.edits.append(edit)
        except UnusablePatchError as error:
            fix.left[finding.id] = str(error)
    if file:
        fix.content = file.data
        for start, end, replacement in sorted(splices, reverse=True):
            fix.content = fix.content[:start] + replacement + fix.content[end:]
    return fix


class _File:
    """A text file as it is on disk, with all that reading it leaves out."""

    def __init__(self, data: bytes, declared: str | None) -> None:
        is_plain = data.isascii() and b"\0" not in data
        codec = codecs.lookup("utf-8" if is_plain else encoding_of(data, declared)).name.removesuffix("-sig")
        if codec in ("utf-16", "utf-32"):  # These would put a byte order mark before each patch.
            codec += "-le" if data.startswith(codecs.BOM_UTF16_LE) else "-be"
        self.data, self._codec, self._text = data, codec, data.decode(codec)
        self._lines = list(_LINE.finditer(self._text))

    def splice(self, edit: Edit, reviewed: str) -> tuple[int, int, bytes]:
        """The range of bytes to replace, and with what."""
        line, quote = self._lines[edit.line - 1], edit.finding.quote or ""
        seen = strip_controls(line[1])
        if seen.count(quote) != 1:
            raise UnusablePatchError("its quote does not stand exactly once in its line")
        shift = seen.index(quote) - reviewed.index(quote)  # A key is not as long as its mask.
        end = line.start() + _offsets(line[1], edit.end + shift)[0]
        start = min(end, line.start() + _offsets(line[1], edit.start + shift)[-1])
        if _empties(reviewed, edit):
            start, end = line.start() + line[1].startswith("\ufeff"), line.end()
        try:
            text = edit.text.replace("\n", line[2] or self._lines[0][2] or "\n").encode(self._codec)
        except UnicodeError:
            raise UnusablePatchError(f"the file's encoding, {self._codec}, cannot hold its text") from None
        return len(self._text[:start].encode(self._codec)), len(self._text[:end].encode(self._codec)), text


def _offsets(raw: str, column: int) -> list[int]:
    """Where a column of the visible text falls: in several places, if control characters stand there."""
    seen = strip_controls(raw)
    if len(seen) == len(raw):
        return [column]
    return [
        offset
        for offset in range(column, column + len(raw) - len(seen) + 1)
        if (strip_controls(raw[:offset]), strip_controls(raw[offset:])) == (seen[:column], seen[column:])
    ]


def _empties(line: str, edit: Edit) -> bool:
    """A line that is deleted takes its line end along, or a blank would cut a table or a list in two."""
    return not edited(line, [edit]).strip()


def _rows(text: str) -> list[str]:
    return re.findall(r"[^\n]*\n|[^\n]+", text)


def _row(row: str, edits: Sequence[Edit]) -> str:
    return "" if any(_empties(row, edit) for edit in edits) else edited(row, edits)


def _by_line(edits: Sequence[Edit]) -> dict[int, list[Edit]]:
    found = defaultdict(list)
    for edit in edits:
        found[edit.line].append(edit)
    return found


def _patched(text: str, edits: Sequence[Edit]) -> str:
    by_line = _by_line(edits)
    return "".join(_row(row, by_line[number]) for number, row in enumerate(_rows(text), 1))


def _refuse_if_changed(
    document: Source, findings: Sequence[Objection], run_id: str, encoding: str | None
) -> None:
    name = document.name
    if not Path(name).exists():
        raise InputError(f"There is no file {name}. Run this in the folder where you ran the review.")
    if (text := load_document(name, encoding).text) == document.text:
        return
    again = f"`moot review {shlex.quote(relative_path(name))} --since {run_id}`"
    if applied := _applied(document.text, text, findings):
        raise InputError(
            f"{name} already has the patches of {', '.join(applied)} applied, and has not changed in any "
            f"other way. Nothing was written. {again} shows what is left."
        )
    raise InputError(
        f"{name} has changed since it was reviewed, so nothing was written. "
        f"Run {again}, then `moot fix last`."
    )


def _applied(before: str, now: str, findings: Sequence[Objection]) -> list[str]:
    """The findings whose patches account for the whole difference; none if anything else has changed."""
    by_line, at, applied = _by_line(list(_usable(findings, before.split("\n")))), 0, list[str]()
    for number, row in enumerate(_rows(before), 1):
        edits = by_line[number]
        choices = (some for size in range(len(edits) + 1) for some in combinations(edits, size))
        fitting = [
            some for some in islice(choices, _MOST_COMBINATIONS) if now.startswith(_row(row, some), at)
        ]
        if not fitting:
            return []
        best = max(fitting, key=lambda some: len(_row(row, some)))
        at += len(_row(row, best))
        applied += [edit.finding.id for edit in best]
    return applied if at == len(now) else []


def _usable(findings: Sequence[Objection], lines: list[str]) -> Iterator[Edit]:
    for finding in findings:
        try:
            yield edit_of(finding, lines)
        except UnusablePatchError:
            continue


def _overwrite(descriptor: int, content: bytes) -> None:
    written = os.lseek(descriptor, 0, os.SEEK_SET)
    while written < len(content):
        written += os.write(descriptor, content[written:])
    os.ftruncate(descriptor, written)
    os.fsync(descriptor)
