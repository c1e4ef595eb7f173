"""A mail as a person sees it, however it was stored: its header, its body, then each attachment."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import PurePath

from engine.evidence import limits
from engine.evidence.formats import rtf, webpage
from engine.evidence.formats.extract import Extract
from engine.evidence.formats.mail_body import Voice, name_of, voiced
from engine.evidence.reading import Reading, format_of, to_source
from engine.evidence.secrets import mask_keys
from engine.evidence.split.tables import csv_rows
from engine.evidence.unreadable import Cause, UnreadableError
from engine.records.evidence import VERBATIM_FORMATS, Source
from engine.safe import one_line

_SUBJECT_IN_PLACE = 60
# Mail programs also use `blockquote` to indent.
_CITES = re.compile(r"""<blockquote[^<>]{0,500}?(?:type=["']?cite|gmail_quote)""", re.IGNORECASE)


@dataclass
class Body:
    content: str | bytes
    """Bytes are RTF."""
    is_html: bool = False


@dataclass
class Attachment:
    name: str
    content: "bytes | Callable[[], Mail] | UnreadableError"
    """An attached mail is parsed only once its depth has been checked."""
    encoding: str | None = None


@dataclass
class Mail:
    subject: str
    headers: dict[str, str]
    """`From`, `To`, `Cc` and `Date`, as they are shown."""
    date: datetime | None
    bodies: list[Body] = field(default_factory=list)
    attachments: list[Attachment] = field(default_factory=list)
    faults: list[str] = field(default_factory=list)
    """Causes for `Extract.omit`."""


def mail_source(mails: Iterable[Mail], name: str, reading: Reading) -> Source:
    extract = Extract(name, "mail")
    attachments = 0
    for mail in mails:
        sender = Voice(
            name_of(mail.headers.get("From", "")),
            mail.date.isoformat(timespec="minutes") if mail.date else None,
            older=False,
        )
        subject = mask_keys(one_line(mail.subject)) or "(no subject)"
        day = f"{mail.date:%Y-%m-%d}" if mail.date else None
        place = ", ".join(filter(None, [subject[:_SUBJECT_IN_PLACE], day]))
        extract.attribute(sender.speaker, sender.date)
        extract.heading(subject, 1, place)
        shown = mail.headers | ({"Date": f"{mail.date:%Y-%m-%d %H:%M %z}"} if mail.date else {})
        extract.paragraph("; ".join(f"{label}: {value}" for label, value in shown.items() if value))
        for fault in mail.faults:
            extract.omit(fault, place)
        for body in mail.bodies:
            _write_body(extract, body, name, sender, place)
        attachments += len(mail.attachments)
        if attachments > limits.MAX_FILES:
            raise UnreadableError(name, Cause.TOO_MANY_PARTS, f"{limits.MAX_FILES:,}")
        for attachment in mail.attachments:
            extract.attribute(sender.speaker, sender.date)
            _write_attachment(extract, attachment, reading, place)
    return extract.source()


def _write_body(extract: Extract, body: Body, name: str, sender: Voice, place: str) -> None:
    content = body.content
    is_plain = isinstance(content, str) and not body.is_html
    try:
        seen = Source(name=name, text=str(content)) if is_plain else _laid_out(content, name, place)
    except UnreadableError as error:
        extract.skip(error, place)
        return
    limits.check_lines(seen.text.encode(errors="replace"), name)
    for omission in seen.omissions:
        extract.omit(omission.cause, place, omission.detail)
    indents = isinstance(content, str) and body.is_html and not _CITES.search(content)
    for voice, paragraph in voiced(seen.text.split("\n"), sender, wrapped=is_plain, indents=indents):
        if not paragraph:
            extract.gap()
        else:
            extract.attribute(voice.speaker, voice.date, older=voice.older)
            extract.paragraph(paragraph, f"{place}, quoted history" if voice.older else place)


def _laid_out(content: str | bytes, name: str, place: str) -> Source:
    page = Extract(name, "mail")
    if isinstance(content, bytes):
        rtf.read_into(page, content, name, place)
    else:
        webpage.read_into(page, content, name, place)
    return page.source()


def _write_attachment(extract: Extract, attachment: Attachment, reading: Reading, place: str) -> None:
    name, content = one_line(attachment.name), attachment.content
    try:
        inner = reading.attached(name, attachment.encoding)
        if isinstance(content, UnreadableError):
            raise content
        if isinstance(content, bytes):
            source = to_source(content, name, format_of(PurePath(name).suffix, name, content), inner)
        else:
            source = mail_source([content()], name, inner)
    except UnreadableError as error:
        extract.paragraph(f"[Attachment not read: {name}]", place)
        extract.skip(error, name)
        return
    place = f"attachment {name}"
    extract.heading(f"Attachment: {name}", 2, place)
    extract.include(_as_extracted(source) if source.format in VERBATIM_FORMATS else source, place, 2)


def _as_extracted(source: Source) -> Source:
    extract = Extract(source.name, source.format)
    if source.format == "csv":
        for cells in csv_rows(source.text):
            extract.row(cells)
    else:
        for line in source.text.split("\n"):
            extract.paragraph(line) if line.strip() else extract.gap()
    return extract.source().model_copy(update={"omissions": source.omissions})
