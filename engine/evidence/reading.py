"""From a file's bytes to a `Source`, whatever its format."""

from importlib import import_module

from engine.evidence.limits import UnreadableError
from engine.evidence.text import decode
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
_CONVERSIONS = {
    "Save it as .docx": ".doc .odt .rtf .pages .wps",
    "Save it as .xlsx or .csv": ".xls .xlsb .ods .numbers .et",
    "Export it as PDF": ".ppt .pptx .odp",
    "Unpack it and give the folder": ".zip .gz .tgz .tar .7z .rar",
    "Give its content as text": ".png .jpg .jpeg .gif .webp .heic .bmp .tif .tiff .svg .ico .mp3 .mp4 .mov",
}
_REMEDIES = {suffix: remedy for remedy, suffixes in _CONVERSIONS.items() for suffix in suffixes.split()}


def format_of(suffix: str, name: str) -> str:
    """The format that a file name's suffix stands for. Unknown ones are tried as text."""
    suffix = suffix.lower()
    if suffix in _REMEDIES:
        raise UnreadableError(name, f"{suffix} files are not supported", _REMEDIES[suffix])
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
        raise UnreadableError(name, "it is empty", "Give a source that holds text")
    return source
