"""From a file's bytes to a `Source`, whatever its format."""

import re
from dataclasses import dataclass, replace
from importlib import import_module
from pathlib import Path, PurePath

from engine.evidence import limits
from engine.evidence.formats.office import COMPOUND_FILE
from engine.evidence.secrets import is_named_as_secret, masked
from engine.evidence.text import decode, encoding_of
from engine.evidence.unreadable import Cause, UnreadableError
from engine.language import translatable
from engine.records.evidence import VERBATIM_FORMATS, Omission, Source

_SUFFIXES = {
    "markdown": ".md .markdown .mdx",
    "rst": ".rst",
    "csv": ".csv .tsv",
    "docx": ".docx .docm .dotx .dotm",
    "pdf": ".pdf",
    "odt": ".odt .ott .fodt",
    "rtf": ".rtf",
    "xlsx": ".xlsx .xlsm .xltx",
    "ods": ".ods .ots .fods",
    "pptx": ".pptx .pptm .ppsx .potx",
    "html": ".html .htm .xhtml",
    "json": ".json .jsonl .ndjson",
    "mail": ".eml .mbox .mht .mhtml",
    "outlook": ".msg",
    "slack": ".zip",
    "transcript": ".vtt .srt",
}
_FORMATS = {suffix: name for name, suffixes in _SUFFIXES.items() for suffix in suffixes.split()}
_READERS = {
    "docx": "word",
    "pdf": "pdf",
    "odt": "odt",
    "rtf": "rtf",
    "xlsx": "workbook",
    "ods": "ods",
    "pptx": "pptx",
    "html": "webpage",
    "json": "json_text",
    "slack": "slack_export",
    "transcript": "transcript",
}
_MAIL_READERS = {"mail": "mime", "outlook": "outlook"}
_OTHER_SUFFIXES = {
    Cause.OTHER_DOCUMENT: ".doc .pages .wps .epub",
    Cause.OTHER_SHEET: ".xls .xlsb .numbers .et",
    Cause.SLIDES: ".ppt .odp",
    Cause.ARCHIVE: ".gz .tgz .tar .7z .rar",
    Cause.MEDIA: ".png .jpg .jpeg .gif .webp .heic .avif .bmp .tif .tiff .svg .ico .mp3 .m4a .wav .mp4 .mov",
}
_UNSUPPORTED = {suffix: cause for cause, suffixes in _OTHER_SUFFIXES.items() for suffix in suffixes.split()}
_MAILBOX = re.compile(rb"From \S{1,300} +\w{3} \w{3} +\d\d? \d\d:\d\d")
_GUESSED = translatable("the encoding was guessed to be {detail}; if letters look wrong, set MOOT_ENCODING")


@dataclass(frozen=True)
class Reading:
    """What is known of a file beside its bytes."""

    encoding: str | None = None
    """That of text which is not Unicode, if the user or a server has named it."""
    path: Path | None = None
    depth: int = 0
    """How many mails it is attached within."""

    def attached(self, name: str, encoding: str | None = None) -> "Reading":
        if self.depth >= limits.MAX_ATTACHMENT_DEPTH:
            raise UnreadableError(name, Cause.TOO_DEEP)
        if is_named_as_secret(name):
            raise UnreadableError(name, Cause.SECRET)
        return replace(self, encoding=encoding or self.encoding, path=None, depth=self.depth + 1)


def format_of(suffix: str, name: str, data: bytes = b"") -> str:
    """The format that a file name's suffix stands for. Unknown ones are tried as text."""
    suffix = suffix.lower()
    if data.startswith(b"{\\rtf"):  # Many programs save this as .doc.
        return "rtf"
    if _MAILBOX.match(data):  # Thunderbird and Apple Mail give it no suffix.
        return "mail"
    if suffix in _UNSUPPORTED:
        raise UnreadableError(name, _UNSUPPORTED[suffix], suffix)
    return _FORMATS.get(suffix, "text")


def is_kept_verbatim(path: PurePath) -> bool:
    suffix = path.suffix.lower()
    return suffix not in _UNSUPPORTED and _FORMATS.get(suffix, "text") in VERBATIM_FORMATS


def to_source(data: bytes, name: str, file_format: str, reading: Reading | None = None) -> Source:
    """Every file, page and attachment passes here, so none leaves with its keys."""
    if not data:
        raise UnreadableError(name, Cause.EMPTY)
    if data.startswith(b"%PDF-"):
        file_format = "pdf"
    elif file_format == "outlook" and not data.startswith(COMPOUND_FILE):
        file_format = "text"  # Other programs use the suffix too.
    source = _read(data, name, file_format, reading or Reading())
    if not source.text.strip():
        raise UnreadableError(name, Cause.EMPTY)
    return masked(source)


def _read(data: bytes, name: str, file_format: str, reading: Reading) -> Source:
    if file_format in _MAIL_READERS:
        reader = import_module(f"engine.evidence.formats.{_MAIL_READERS[file_format]}")
        source: Source = reader.read(data, name, reading)
        return source
    if file_format in (*VERBATIM_FORMATS, "transcript") or (file_format == "html" and reading.encoding):
        return _read_text(data, name, file_format, reading)
    return _by_reader(data, name, file_format)


def _read_text(data: bytes, name: str, file_format: str, reading: Reading) -> Source:
    limits.check_lines(data, name)
    text = decode(data, name, reading.encoding)
    source = None
    if file_format == "json" and '"ts"' in text:
        from engine.evidence.formats.slack_export import read_day

        source = read_day(text, name, reading.path)
    if source is None and file_format in _READERS:
        source = _by_reader(text.encode("utf-8-sig"), name, file_format)
    source = source or Source(name=name, format=file_format, text=text)
    if (
        not reading.encoding
        and not text.isascii()
        and not (encoding := encoding_of(data)).lower().startswith("utf")
    ):
        source.omissions.append(Omission(cause=_GUESSED, detail=encoding))
    return source


def _by_reader(data: bytes, name: str, file_format: str) -> Source:
    source: Source = import_module(f"engine.evidence.formats.{_READERS[file_format]}").read(data, name)
    return source
