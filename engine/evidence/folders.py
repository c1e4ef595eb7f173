"""Walk a folder of evidence, leaving out what should not reach a model."""

import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Literal

from pathspec import GitIgnoreSpec

from engine.evidence.formats.slack_export import is_index
from engine.evidence.secrets import is_named_as_secret
from engine.evidence.text import read_text
from engine.evidence.unreadable import UnreadableError

Skip = Literal["hidden", "ignored", "credential", "run", "link", "unreadable", "index"]
_Rules = Sequence[tuple[Path, GitIgnoreSpec]]


def walk(folder: Path, home: Path) -> Iterator[tuple[Path, Skip | None]]:
    """Each file in name order, and each skipped file or folder with the reason."""
    root = folder.resolve()
    for path, skip in _walk(root, home.resolve(), _inherited_rules(root)):
        yield folder / path.relative_to(root), skip


def _walk(folder: Path, home: Path, rules: _Rules) -> Iterator[tuple[Path, Skip | None]]:
    try:
        paths = sorted(folder.iterdir(), key=lambda path: path.name)
    except OSError:
        yield folder, "unreadable"
        return
    rules = [*rules, *_rules_in(folder)]
    for path in paths:
        skip = _reason_to_skip(path, home, rules)
        if skip is None and path.is_dir():
            yield from _walk(path, home, rules)
        else:
            yield path, skip


def _reason_to_skip(path: Path, home: Path, rules: _Rules) -> Skip | None:
    name = path.name.lower()
    try:
        is_folder = path.is_dir()
        if path in (home, home / "runs") or (is_folder and _is_run(path)):
            return "run"
        is_hidden = name.startswith((".", "~$")) and name != ".github"
        if is_hidden or name in ("__macosx", "thumbs.db", "desktop.ini"):
            return "hidden"
        # A link can loop, or lead to a secret under a harmless name. What is inside is read anyway.
        if path.is_symlink():
            return "link"
        if not is_folder and not path.is_file():
            return "unreadable"
    except OSError:
        return "unreadable"
    if is_named_as_secret(path.name, is_folder=is_folder):
        return "credential"
    if is_index(path):
        return "index"
    return "ignored" if _is_ignored(path, is_folder, rules) else None


def _is_run(folder: Path) -> bool:
    return (folder / "trace.jsonl").exists() and (folder / "inputs.json").exists()


def _is_ignored(path: Path, is_folder: bool, rules: _Rules) -> bool:
    for folder, spec in reversed(rules):
        verdict = spec.check_file(path.relative_to(folder).as_posix() + "/" * is_folder).include
        if verdict is not None:
            return verdict
    return False


def _inherited_rules(root: Path) -> _Rules:
    """The rules from further up the repository, except those that ignore the very folder that was named."""
    folders = [root, *root.parents]
    top = next((n for n, folder in enumerate(folders) if os.access(folder / ".git", os.F_OK)), 0)
    return [rule for folder in reversed(folders[1 : top + 1]) for rule in _rules_in(folder, root)]


def _rules_in(folder: Path, named: Path | None = None) -> _Rules:
    try:
        lines = read_text(folder / ".gitignore").split("\n")
    except UnreadableError:
        return []
    usable = []
    for line in lines:
        with suppress(ValueError):  # Git passes over a malformed line and obeys the rest.
            spec = GitIgnoreSpec.from_lines([line])
            if named is None or not _is_ignored(named, True, [(folder, spec)]):
                usable.append(line)
    return [(folder, GitIgnoreSpec.from_lines(usable))]
