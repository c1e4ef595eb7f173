"""Change a record's status, date, deciders and links, in the style that the record has."""

import codecs
import json
import re
from pathlib import Path

from engine.errors import InputError
from engine.evidence.text import encoding_of, read_bytes
from engine.files import write_destination
from engine.language import translate
from engine.log.document import NAMES, Document, known_status

_BOMS = {codecs.BOM_UTF8: "utf-8", codecs.BOM_UTF16_LE: "utf-16-le", codecs.BOM_UTF16_BE: "utf-16-be"}
_PLAIN_IN_YAML = re.compile(
    r"\d{4}-\d\d-\d\d|(?!(?:y|n|yes|no|on|off|true|false|null)$)[^\W\d][\w ,.-]*", re.IGNORECASE
)


class Editable:
    """A record's file, decoded so that it encodes to the same bytes, its byte order mark included."""

    def __init__(self, path: Path) -> None:
        data = read_bytes(path)
        encoding = next((name for bom, name in _BOMS.items() if data.startswith(bom)), encoding_of(data))
        self._path, self._encoding = path, "utf-8" if encoding == "ascii" else encoding
        self.document = Document(data.decode(self._encoding, "replace"))
        if self.document.text.encode(self._encoding, "replace") != data:
            raise self._unwritable()

    def encoded(self) -> bytes:
        try:
            return self.document.text.encode(self._encoding)
        except UnicodeError:
            raise self._unwritable() from None

    def save(self) -> None:
        mode = self._path.stat().st_mode
        write_destination(self._path, self.encoded(), "Check its permissions.")
        self._path.chmod(mode)

    def _unwritable(self) -> InputError:
        return InputError(f"{self._path} cannot be changed as {self._encoding}. Save it as UTF-8 first.")


def yaml_text(text: str) -> str:
    return text if _PLAIN_IN_YAML.fullmatch(text) else json.dumps(text, ensure_ascii=False)


def with_status(document: Document, status: str, in_prose: str) -> Document:
    """The front matter gets `status`, which tools read, and the text `in_prose`, which people do."""
    fields = document.fields("status")
    stating = [field for field in fields if field.before or known_status(field.value)]
    for field in reversed(stating or [field for field in fields if "](" not in field.value][:1]):
        capital = not field.before or field.value.lstrip("*_ ")[:1].isupper()
        worded = in_prose[0].upper() + in_prose[1:] if capital else in_prose
        document = document.with_value(field, yaml_text(status) if field.line < document.front else worded)
    if known_status(*(field.value for field in document.fields("status"))):
        return document
    if section := document.section("status"):
        return document.with_lines(section.body, "", in_prose[0].upper() + in_prose[1:])
    return _in_front_matter(document, f"status: {yaml_text(status)}")


def with_field(document: Document, role: str, value: str, in_prose: str, lang: str) -> Document:
    """Set the date or the deciders. One that is missing goes beside the status."""
    if field := next(iter(document.fields(role)), None):
        return document.with_value(field, yaml_text(value) if field.line < document.front else in_prose)
    if section := document.section(role):
        return document.with_lines(section.body, "", in_prose)
    status = document.fields("status")[0]
    if status.line < document.front:
        return _in_front_matter(document, f"{NAMES[role][0]}: {yaml_text(value)}")
    label = translate(lang, "Date") if role == "date" else translate(lang, "Deciders")
    if re.match(r"\s*(?:[*+-]\s|\|\W*\w+\W*\|\s*$)", status.before) and status.after.count("|") < 2:
        line = re.sub(r"[^\W_]+", label, status.before, count=1) + in_prose + status.after
        return document.with_lines(status.line + 1, line)
    return _below_title(document, f"{label}: {in_prose}")


def with_link(document: Document, sentence: str) -> Document:
    """Under the status, as adr-tools has it, or else under the title."""
    if (section := document.section("status")) is None:
        return _below_title(document, sentence)
    last = max(index for index in range(section.start, section.end) if document.bare[index].strip())
    return document.with_lines(last + 1, "", sentence)


def _below_title(document: Document, paragraph: str) -> Document:
    first = document.sections[0] if document.sections else None
    index = first.body if first and not first.role else document.front + bool(document.front)
    follows_closely = index < len(document.bare) and document.bare[index].strip()
    return document.with_lines(index, *[""] * bool(index), paragraph, *[""] * bool(follows_closely))


def _in_front_matter(document: Document, entry: str) -> Document:
    if document.front:
        return document.with_lines(document.front, entry)
    return document.with_lines(0, "---", entry, "---")
