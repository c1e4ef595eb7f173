"""Writing files so that nobody ever reads half of one."""

import os
import secrets
import tempfile
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from engine.errors import InputError


def write_whole(path: Path, content: str | bytes) -> None:
    """Replace `path` in one step. Half a surrogate pair, as a reply may hold, is kept as an escape."""
    draft = path.with_name(f".{path.name}.{secrets.token_hex(4)}")
    try:
        with draft.open("wb") as file:
            file.write(content if isinstance(content, bytes) else content.encode("utf-8", "backslashreplace"))
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        with suppress(OSError):
            draft.unlink()


def check_destination(path: Path, suffixes: Sequence[str], *, force: bool, new_folders: bool = False) -> None:
    """Refuse a path that a user named and that could not be written, before anything is spent on it."""
    if path.suffix.lower() not in suffixes:
        raise InputError(f"Cannot tell the format of {path}. End its name in one of {', '.join(suffixes)}.")
    try:
        if path.is_dir():
            raise InputError(f"{path} is a folder. Give --out the name of a file.")
        if path.exists() and not force:
            raise InputError(f"{path} already exists. Add --force to replace it, or choose another name.")
        if not (new_folders or path.parent.is_dir()):
            raise InputError(f"Cannot write {path}: there is no folder {path.parent}. Create it first.")
        tempfile.TemporaryFile(dir=next(filter(Path.exists, path.resolve().parents))).close()
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}. Choose another path for --out.") from error


def write_destination(path: Path, content: str | bytes, remedy: str = "Choose another place.") -> None:
    """Write a user's file whole, or leave the old one. A link stays a link."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        write_whole(path.resolve(), content)
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}. {remedy}") from error
