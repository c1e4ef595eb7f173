"""Opening the zipped XML that Word and Excel save."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO
from zipfile import ZipFile

from engine.errors import MootError
from engine.evidence.limits import check_size
from engine.evidence.unreadable import Cause, UnreadableError

# Office wraps an encrypted file in the container of its old binary formats.
COMPOUND_FILE = b"\xd0\xcf\x11\xe0"
_ENCRYPTED = "EncryptedPackage".encode("utf-16-le")


@contextmanager
def office_file(data: bytes, name: str, suffix: str) -> Iterator[None]:
    """Refuse a file that unpacks too far, and name the cause if reading it fails."""
    if data.startswith(COMPOUND_FILE):
        if _ENCRYPTED in data:
            raise UnreadableError(name, Cause.ENCRYPTED)
        raise UnreadableError(name, Cause.OLD_OFFICE, suffix)
    try:
        with ZipFile(BytesIO(data)) as archive:
            check_size(sum(member.file_size for member in archive.infolist()), name, unpacked=True)
        with warnings.catch_warnings(action="ignore"):
            yield
    except MootError:
        raise
    except Exception as error:  # Damage surfaces as any error of zipfile, zlib, the XML parser or the reader.
        raise UnreadableError(name, Cause.DAMAGED, suffix) from error
