"""Find the repository's decisions folder, and the records in it."""

import os
import re
import tomllib
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from engine.errors import InputError
from engine.evidence.text import printable, read_text
from engine.evidence.unreadable import UnreadableError
from engine.records.base import Record
from engine.settings import TOML, Settings

if TYPE_CHECKING:
    from engine.log.document import Document

_PARENTS = ("docs", "doc", "", "docs/architecture", "doc/architecture", "architecture", "documentation")
_NAMES = ("decisions", "adr", "adrs", "ADR", "ADRs", "decision-records", "architecture-decisions")
RECORD_NAME = re.compile(
    r"((?:adr|dr)?[-_ ]?)(\d{4}-\d\d-\d\d|\d+)(?:([-_ .]).*)?\.(?:md|markdown)", re.IGNORECASE
)
_TEMPLATE_NAME = re.compile(r"(?:(?:adr|madr|0+|x+|n+)[-_ ]?)*template\.md", re.IGNORECASE)


class LogRecord(Record):
    number: int
    path: str
    """From the repository's root."""
    title: str
    status: str
    """`proposed`, `accepted`, `rejected`, `deprecated`, `superseded`, its own word, or `unknown`."""


@dataclass
class Log:
    root: Path
    folder: Path
    home: Path
    warnings: list[str] = field(default_factory=list)
    """The records that could not be read."""

    def files(self) -> list[Path]:
        """In the order of their numbers. Teams may sort them into subfolders."""
        found = [
            path
            for path in self.folder.rglob("*")
            if RECORD_NAME.fullmatch(path.name) and not _TEMPLATE_NAME.fullmatch(path.name)
            if self.holds(path) and path.is_file()
        ]
        return sorted(found, key=lambda path: (number_of(path), path))

    def records(self) -> list[LogRecord]:
        self.warnings = []
        return [self.record(path) for path in self.files()]

    def record(self, path: Path) -> LogRecord:
        title, status = "", "unknown"
        try:
            document = self.read(self.relative(path))
            title, status = document.title, document.status
        except UnreadableError as error:
            self.warnings.append(str(error))
        title = title or printable(path.stem)
        return LogRecord(number=number_of(path), path=self.relative(path), title=title, status=status)

    def read(self, path: str) -> "Document":
        from engine.log.document import Document

        return Document(read_text(self.root / path))

    def binds(self, record: LogRecord) -> bool:
        """MADR makes the status optional, so a record that states none and decides something binds too."""
        if record.status != "unknown":
            return record.status == "accepted"
        try:
            return bool(self.read(record.path).body("decision"))
        except UnreadableError:
            return False

    def find(self, name: str | int) -> LogRecord:
        """By its number, or by its path from here or from the root."""
        given, files = str(name), self.files()
        if number := re.fullmatch(r"(?:adr)?[-_ ]?(\d{1,12})", given, re.IGNORECASE):
            found = [path for path in files if number_of(path) == int(number[1])]
        else:
            meant = {os.path.realpath(base / given) for base in (Path(), self.root, self.folder)}
            found = [path for path in files if os.path.realpath(path) in meant]
        if len(found) > 1:
            names = " and ".join(map(self.relative, found))
            raise InputError(f"{names} share the number {given}. Name the file instead.")
        if not found:
            where = self.relative(self.folder)
            raise InputError(f"There is no record {printable(given)} in {where}. See `moot record list`.")
        return self.record(found[0])

    def template(self) -> Path | None:
        found = [*sorted(self.folder.glob("*")), *sorted(self.folder.glob("template*/*"))]
        return next((p for p in found if _TEMPLATE_NAME.fullmatch(p.name) and self.holds(p)), None)

    def holds(self, path: Path) -> bool:
        return Path(os.path.realpath(path)).is_relative_to(self.root)

    def relative(self, path: Path) -> str:
        return path.relative_to(self.root).as_posix()

    def shares(self, path: str) -> bool:
        """Whether it is one of `shared_files`, or a folder of them."""
        return path in (".", *self.shared_files) or any(f.startswith(f"{path}/") for f in self.shared_files)

    @cached_property
    def shared_files(self) -> dict[str, Path]:
        """All that a committed file may point to: nothing outside, ignored, hidden, secret or linked."""
        from engine.evidence.folders import walk

        return {self.relative(path): path for path, skip in walk(self.root, self.home) if not skip}


def number_of(path: Path) -> int:
    match = RECORD_NAME.fullmatch(path.name)
    return int(match[2].replace("-", "")) if match else 0


def open_log(settings: Settings, start: Path | None = None) -> Log:
    """The log of the repository that holds `start`, by default the working directory. It may be empty."""
    here = (start or Path.cwd()).resolve()
    folders = [here, *here.parents]
    top = next((n for n, folder in enumerate(folders) if os.path.lexists(folder / ".git")), 0)
    root = folders[top]
    named = _named(settings, folders[: top + 1])
    log = Log(root, Path(os.path.realpath(named)) if named else root / "docs/decisions", settings.home)
    if not named:
        usual = [Log(root, root / parent / name, settings.home) for parent in _PARENTS for name in _NAMES]
        present = [each for each in usual if os.path.isdir(each.folder) and each.holds(each.folder)]  # noqa: PTH112
        log = next((each for each in present if each.files()), present[0] if present else log)
    if not log.holds(log.folder):
        raise InputError(
            f"The decisions folder {printable(str(named or log.folder))} is outside the repository. "
            "Name one inside it, in .adr-dir or in the setting decisions_dir."
        )
    return log


def _named(settings: Settings, folders: list[Path]) -> Path | None:
    """`folders` lead up to the root, whose moot.toml also counts from a subfolder."""
    root = folders[-1]
    if settings.decisions_dir:
        return root / settings.decisions_dir
    with suppress(UnreadableError, tomllib.TOMLDecodeError):
        if (root / TOML).is_file() and (name := tomllib.loads(read_text(root / TOML)).get("decisions_dir")):
            return root / str(name)
    for folder in folders:
        marker = folder / ".adr-dir"
        if marker.is_file() and not marker.is_symlink() and marker.stat().st_size:
            return folder / read_text(marker).strip().replace("\\", "/")
    return None
