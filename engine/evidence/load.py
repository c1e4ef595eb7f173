"""Load the files, folders and URLs that a user names."""

import os
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from engine.errors import InputError, NothingToReviewError
from engine.evidence import limits
from engine.evidence.confinement import require_readable, require_unconfined
from engine.evidence.formats.slack_export import is_day
from engine.evidence.reading import Reading, format_of, is_kept_verbatim, to_source
from engine.evidence.text import printable, read_bytes
from engine.evidence.unreadable import Cause, UnreadableError
from engine.language import translatable, translate
from engine.records.evidence import BRIEF_SOURCE, Omission, Source

_URL = re.compile(r"https?://", re.IGNORECASE)
_NAMES_LISTED = 8
_OPENING_BYTES = 4096
_Listing = dict[Path, str | None]
"""A folder's files, each with the reason to skip it, if any."""
_SKIPS = {
    "hidden": translatable("hidden"),
    "ignored": translatable("ignored by git"),
    "credential": translatable("may hold credentials"),
    "run": translatable("Moot's own runs"),
    "link": translatable("symbolic link"),
    "index": translatable("a Slack export's index, used only for names"),
    "unreadable": translatable("cannot be opened"),
}


@dataclass
class Skipped:
    source: str
    reason: str


@dataclass
class Loaded:
    sources: list[Source] = field(default_factory=list)
    skipped: list[Skipped] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)


def load_sources(
    paths: Sequence[str], *, home: Path, lang: str = "en", encoding: str | None = None
) -> Loaded:
    """Read each path once. A named file must be readable; a folder's files may be skipped, with a warning.

    `home` holds the runs, which are never evidence.
    """
    loader = _Loader(home, lang, encoding)
    names = [locate(given) for given in paths]
    # Everything is sized up first, so that too much is refused before any of it is read.
    listings = [loader.survey(name) for name in names]
    for name, listing in zip(names, listings, strict=True):
        if listing is not None:
            loader.add_folder(Path(name), listing)
        elif not loader.has(name):
            loader.keep(name, load_document(name, encoding))
    return loader.loaded


def load_reviewed(paths: Sequence[str], encoding: str | None = None) -> tuple[list[Source], list[str]]:
    """The files to review, each once, and the names of the empty ones. A hook passes those along too."""
    documents: list[Source] = []
    empty: dict[str, UnreadableError] = {}
    for path in {_identity(path): path for path in map(locate, paths)}.values():
        try:
            documents.append(load_document(path, encoding))
        except UnreadableError as error:
            if error.kind is not Cause.EMPTY:
                raise
            empty[printable(path)] = error
    if empty and not documents:
        raise NothingToReviewError(str(next(iter(empty.values()))))
    return documents, list(empty)


def load_document(path: str, encoding: str | None = None) -> Source:
    """One file or URL."""
    if _URL.match(path):
        from engine.evidence.fetch import fetch_source

        require_unconfined(printable(path))
        return fetch_source(path, encoding=encoding)
    path = locate(path)
    name = printable(f"./{path}" if path == BRIEF_SOURCE else path)
    data = read_bytes(Path(path))
    return to_source(data, name, format_of(Path(path).suffix, name, data), Reading(encoding, Path(path)))


def reading_warnings(source: Source, lang: str) -> list[str]:
    """What could not be read of a source that has just been loaded."""
    by_cause: dict[tuple[str, bool], list[Omission]] = {}
    for omission in source.omissions:
        by_cause.setdefault((omission.cause, bool(omission.part)), []).append(omission)
    return [_omitted(source.name, omissions, lang) for omissions in by_cause.values()]


def _omitted(name: str, omissions: Sequence[Omission], lang: str) -> str:
    details = _brief_list(list(dict.fromkeys(each.detail for each in omissions if each.detail)), lang)
    places = _brief_list(list(dict.fromkeys(each.place for each in omissions if each.place)), lang)
    cause = translate(lang, omissions[0].cause, detail=details)
    if parts := _brief_list(list(dict.fromkeys(each.part for each in omissions if each.part)), lang):
        listed = f"{parts} ({cause})"
        return translate(lang, "Skipped in {name}: {listed}.", name=name, listed=listed)
    if not places:
        return translate(lang, "In {name}, {cause}.", name=name, cause=cause)
    return translate(lang, "In {name}, {cause} ({places}).", name=name, cause=cause, places=places)


def _brief_list(names: Sequence[str], lang: str) -> str:
    listed, more = ", ".join(names[:_NAMES_LISTED]), len(names) - _NAMES_LISTED
    return listed if more <= 0 else translate(lang, "{listed} and {more} more", listed=listed, more=more)


def locate(given: str, base: Path | None = None) -> str:
    """The path that works from the working directory."""
    if not given.strip():
        raise InputError("A source's path is empty. Name a file, a folder or a URL.")
    if "\0" in given:
        raise InputError(f"The path {printable(given)} holds a NUL character. Correct it.")
    if _URL.match(given):
        return given
    if given.startswith("~/"):
        return str(Path(given).expanduser())
    if base is None:
        return given
    joined = base / given
    tidy = os.path.normpath(joined)
    return tidy if os.path.realpath(tidy) == os.path.realpath(joined) else str(joined)


class _Loader:
    def __init__(self, home: Path, lang: str, encoding: str | None) -> None:
        self.loaded = Loaded()
        self._home = home
        self._lang = lang
        self._encoding = encoding
        self._surveyed: set[str] = set()
        self._bytes = 0
        self._seen: set[str] = set()
        self._characters = 0

    def survey(self, name: str) -> _Listing | None:
        """Count a path against the limits, and list it if it is a folder."""
        if _URL.match(name) or not os.path.isdir(name):  # noqa: PTH112 (Path.is_dir can raise)
            self._count(name, name)
            return None
        from engine.evidence.folders import walk

        require_readable(Path(name), printable(name))
        listing: _Listing = {}
        for path, skip in walk(Path(name), self._home):
            listing[path] = skip
            if not skip:
                self._count(str(path), name)
        return listing

    def has(self, path: str) -> bool:
        return _identity(path) in self._seen

    def keep(self, path: str, source: Source) -> None:
        self._seen.add(_identity(path))
        self._characters += len(source.text)
        _check_total(self._characters, source.name)
        self.loaded.sources.append(source)
        self.loaded.warnings += reading_warnings(source, self._lang)
        self.loaded.skipped += [
            Skipped(f"{source.name}: {each.part}", translate(self._lang, each.cause, detail=each.detail))
            for each in source.omissions
            if each.part
        ]

    def add_folder(self, folder: Path, listing: _Listing) -> None:
        name = printable(str(folder))
        files = [path for path, skip in listing.items() if not skip]
        skipped: dict[str, list[Path]] = {}
        for path, skip in listing.items():
            if skip:
                skipped.setdefault(translate(self._lang, _SKIPS[skip]), []).append(path)
        causes = {path: self._add_found(str(path)) for path in files}
        for path, cause in causes.items():
            if cause:
                skipped.setdefault(cause, []).append(path)
        lists = [self._listed(paths, folder, cause) for cause, paths in skipped.items()]
        if all(causes.values()):
            detail = f" Skipped: {'; '.join(lists)}." if lists else ""
            raise InputError(
                f"The folder {name} holds no readable file.{detail} Name a file or another folder."
            )
        self.loaded.skipped += [
            Skipped(printable(str(path)), cause) for cause, paths in skipped.items() for path in paths
        ]
        self.loaded.warnings += [
            translate(self._lang, "Skipped in {name}: {listed}.", name=name, listed=listed)
            for listed in lists
        ]

    def _add_found(self, path: str) -> str | None:
        """Keep a file found in a folder, or say why not."""
        if self.has(path):
            return None
        try:
            source = load_document(path, self._encoding)
        except UnreadableError as error:
            return error.cause(self._lang)
        self.keep(path, source)
        return None

    def _count(self, path: str, given: str) -> None:
        if (identity := _identity(path)) in self._surveyed:
            return
        self._surveyed.add(identity)
        if len(self._surveyed) > limits.MAX_FILES:
            raise InputError(
                f"With {printable(given)}, there are over {limits.MAX_FILES:,} source files. "
                "Name a smaller folder."
            )
        self._bytes += 0 if _URL.match(path) else _text_bytes(Path(path))
        _check_total(self._bytes, printable(given))

    def _listed(self, paths: Sequence[Path], folder: Path, cause: str) -> str:
        names = [printable(str(path.relative_to(folder))) for path in paths]
        are_secrets = cause == translate(self._lang, _SKIPS["credential"])
        return f"{', '.join(names) if are_secrets else _brief_list(names, self._lang)} ({cause})"


def _text_bytes(path: Path) -> int:
    """A file's size, if all of it will become text. Other files count once they have been read."""
    if not is_kept_verbatim(path) or is_day(path):
        return 0
    try:
        size = path.stat().st_size
        if size > limits.MAX_FILE_BYTES or not path.is_file():
            return 0
        with path.open("rb") as file:
            return 0 if b"\0" in file.read(_OPENING_BYTES) else size
    except OSError:
        return 0


def _check_total(size: int, name: str) -> None:
    if size > limits.MAX_TOTAL_CHARACTERS:
        raise InputError(
            f"With {name}, the sources hold over {limits.MAX_TOTAL_CHARACTERS // limits.MEGABYTE} MB of "
            "text. Give only those that bear on the question."
        )


def _identity(path: str) -> str:
    return path if _URL.match(path) else os.path.realpath(path)
