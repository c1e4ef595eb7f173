import zipfile
from io import BytesIO

import docx
import openpyxl
import pytest

from engine.errors import InputError
from engine.evidence import limits
from engine.evidence.reading import format_of, to_source


def saved(document):
    document.save(file := BytesIO())
    return file.getvalue()


@pytest.mark.parametrize(
    ("data", "file_format", "cause"),
    [
        (b"\xd0\xcf\x11\xe0" + "EncryptedPackage".encode("utf-16-le"), "docx", r"it is encrypted\."),
        (b"\xd0\xcf\x11\xe0", "xlsx", "old format"),
        (b"PK\x03\x04 cut", "docx", "damaged"),
        (saved(openpyxl.Workbook()), "docx", "not a .docx"),
        (saved(docx.Document()), "xlsx", "not a .xlsx"),
        (saved(docx.Document()), "docx", "empty"),
        (b"[" * 100_000, "json", "nested too deeply"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_that_cannot_be_read_names_the_cause(data, file_format, cause):
    with pytest.raises(InputError, match=cause):
        to_source(data, "file", file_format)


@pytest.mark.parametrize("file_format", ["text", "csv", "transcript", "mail"])
def test_too_many_lines_are_refused(file_format):
    with pytest.raises(InputError, match="over 2,000,000 lines"):
        to_source(b"a\n" * (limits.MAX_LINES + 1), "file", file_format)


def test_a_small_file_that_unpacks_too_far_is_refused():
    with zipfile.ZipFile(data := BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("word/document.xml", bytes(limits.MAX_FILE_BYTES + 1))
    with pytest.raises(InputError, match="unpacks to over 50 MB"):
        to_source(data.getvalue(), "file", "docx")


@pytest.mark.parametrize(
    ("suffix", "data", "file_format"),
    [
        (".doc", rb"{\rtf1 Text}", "rtf"),
        ("", b"From a@b.example Thu Mar  5 09:30:00 2026\nTo: c\n\nText", "mail"),
        ("", b"From Leeds at 09:30\nTo: York", "text"),
    ],
)
def test_content_names_the_format_where_the_suffix_does_not(suffix, data, file_format):
    assert format_of(suffix, "file", data) == file_format
