"""A Slack export, unpacked or zipped: a folder for each channel, a file for each day, and `users.json`."""

import json
import re
from functools import lru_cache
from io import BytesIO
from pathlib import Path, PurePath, PurePosixPath
from typing import Any
from zipfile import ZipFile

from engine.errors import MootError
from engine.evidence import limits
from engine.evidence.formats.extract import Extract
from engine.evidence.formats.slack import MALFORMED, People, are_messages, people_in, write_channel
from engine.evidence.text import decode, printable, read_text
from engine.evidence.unreadable import Cause, UnreadableError
from engine.records.evidence import Source

_DAY = re.compile(r"\d{4}-\d\d-\d\d\.json", re.IGNORECASE)
_USER_LISTS = ("org_users.json", "users.json")
_INDEXES = {
    *_USER_LISTS,
    *("channels.json", "groups.json", "dms.json", "mpims.json", "integration_logs.json", "canvases.json"),
    *("lists.json", "file_conversations.json"),
}


def is_day(path: PurePath) -> bool:
    return bool(_DAY.fullmatch(path.name))


def is_index(path: Path) -> bool:
    """The lists of people and channels hold addresses and phone numbers, and nothing that was said."""
    if path.name not in _INDEXES:
        return False
    day = next(filter(is_day, path.parent.glob("*/*.json")), None)
    try:
        return day is not None and are_messages(json.loads(read_text(day)))
    except (UnreadableError, *MALFORMED):
        return False


def read_day(text: str, name: str, path: Path | None) -> Source | None:
    """None if this is other JSON."""
    extract = Extract(name, "slack")
    folder = path.resolve().parent if path and is_day(path) else None
    try:
        messages = json.loads(text)
        if not are_messages(messages):
            return None
        people: People = {}
        for users in (folder.parent / file for file in _USER_LISTS) if folder else ():
            people |= _people_at(users, users.stat().st_mtime_ns) if users.is_file() else {}
        write_channel(extract, folder.name if folder else None, messages, people)
    except MALFORMED:
        return None
    return extract.source()


@lru_cache(maxsize=2)
def _people_at(path: Path, modified: int) -> People:
    """Thousands of days share one list. Without it, the warning about unknown ids says what is missing."""
    try:
        return people_in(json.loads(read_text(path)))
    except (UnreadableError, *MALFORMED):
        return {}


def read(data: bytes, name: str) -> Source:
    extract = Extract(name, "slack")
    people: People = {}
    channels: dict[str, list[Any]] = {}
    for path, content in _members(data, name):
        try:
            listed = json.loads(decode(content, name))
            if path.name in _USER_LISTS:
                people |= people_in(listed)
            elif are_messages(listed):
                channels.setdefault(path.parent.name, []).extend(listed)
            elif listed:
                raise ValueError
        except (UnreadableError, *MALFORMED):
            extract.skip(UnreadableError(name, Cause.DAMAGED, "Slack"), printable(str(path)))
    if not channels:
        raise UnreadableError(name, Cause.ARCHIVE, ".zip")
    try:
        for channel, messages in channels.items():
            write_channel(extract, channel, messages, people)
    except MALFORMED:
        raise UnreadableError(name, Cause.DAMAGED, "Slack") from None
    return extract.source()


def _members(data: bytes, name: str) -> list[tuple[PurePath, bytes]]:
    try:
        with ZipFile(BytesIO(data), metadata_encoding="utf-8") as archive:
            paths = {
                member: PurePosixPath(member.filename.replace("\\", "/")) for member in archive.infolist()
            }
            wanted = [member for member, path in paths.items() if is_day(path) or path.name in _USER_LISTS]
            limits.check_size(sum(member.file_size for member in wanted), name, unpacked=True)
            if any(member.flag_bits & 1 for member in wanted):
                raise UnreadableError(name, Cause.ENCRYPTED)
            # Asking for the declared size bounds what a member that lies about it can unpack to.
            return sorted((paths[member], archive.open(member).read(member.file_size)) for member in wanted)
    except MootError:
        raise
    except Exception as error:  # Damage surfaces as any error of zipfile or zlib.
        raise UnreadableError(name, Cause.ARCHIVE, ".zip") from error
