"""From a file's bytes to a `Source`, whatever its format."""

from importlib import import_module

from engine.evidence.text import decode
from engine.evidence.unreadable import Cause, UnreadableError
from engine.records.evidence import Source

_SUFFIXES = {
    "markdown": ".md .markdown .mdx",
    "rst": ".rst",
    "csv": ".csv .tsv",
    "docx": ".docx .docm .dotx",
    "pdf": ".pdf",
    "xlsx": ".xlsx .xlsm",
    "html": ".html .htm .xhtml",
    "json": ".json .jsonl .ndjson",
}
_FORMATS = {suffix: name for name, suffixes in _SUFFIXES.items() for suffix in suffixes.split()}
_READERS = {"docx": "word", "pdf": "pdf", "xlsx": "workbook", "html": "webpage", "json": "json_text"}
_OTHER_SUFFIXES = {
    Cause.OTHER_DOCUMENT: ".doc .odt .rtf .pages .wps",
    Cause.OTHER_SHEET: ".xls .xlsb .ods .numbers .et",
    Cause.SLIDES: ".ppt .pptx .odp",
    Cause.ARCHIVE: ".zip .gz .tgz .tar .7z .rar",
    Cause.MEDIA: ".png .jpg .jpeg .gif .webp .heic .bmp .tif .tiff .svg .ico .mp3 .mp4 .mov",
}
_UNSUPPORTED = {suffix: cause for cause, suffixes in _OTHER_SUFFIXES.items() for suffix in suffixes.split()}


def format_of(suffix: str, name: str) -> str:
    """The format that a file name's suffix stands for. Unknown ones are tried as text."""
    suffix = suffix.lower()
    if suffix in _UNSUPPORTED:
        raise UnreadableError(name, _UNSUPPORTED[suffix], suffix)
    return _FORMATS.get(suffix, "text")


def to_source(data: bytes, name: str, file_format: str) -> Source:
    if data.startswith(b"%PDF-"):
        file_format = "pdf"
    source: Source
    if data and file_format in _READERS:
        source = import_module(f"engine.evidence.formats.{_READERS[file_format]}").read(data, name)
    else:
        source = Source(name=name, format=file_format, text=decode(data, name))
    if not source.text.strip():
        raise UnreadableError(name, Cause.EMPTY)
    return source
