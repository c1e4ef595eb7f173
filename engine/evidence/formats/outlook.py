"""Outlook's .msg files."""

import re
from dataclasses import replace
from functools import partial
from io import BytesIO

from compressed_rtf import decompress  # type: ignore[import-untyped]
from olefile import OleFileIO
from oxmsg import Message
from oxmsg.attachment import Attachment as StoredAttachment
from oxmsg.storage import Storage

from engine.errors import MootError
from engine.evidence import limits
from engine.evidence.formats.mail import Attachment, Body, Mail, mail_source
from engine.evidence.formats.mime import header_text
from engine.evidence.reading import Reading
from engine.evidence.text import decode
from engine.evidence.unreadable import Cause, UnreadableError
from engine.records.evidence import Source

# Property ids, from MS-OXPROPS.
_HTML, _COMPRESSED_RTF, _RECIPIENT_TYPE, _DISPLAY_NAME, _SHORT_FILENAME = (
    0x1013,
    0x1009,
    0x0C15,
    0x3001,
    0x3704,
)
_RECIPIENT_KINDS = {"To": 1, "Cc": 2}
_ATTACHED_MESSAGE = "__substg1.0_3701000D"
_PROPERTIES = "__properties_version1.0"
_EXCHANGE_ADDRESS = re.compile(r" </o=[^<>]*>", re.IGNORECASE)
_LOST_IN_PLAIN_TEXT = re.compile(rb"\\(?:strike|super|sub|deleted|trowd)\b")
_MOST_RTF_GROWTH = 8


def read(data: bytes, name: str, reading: Reading) -> Source:
    try:
        with OleFileIO(BytesIO(data)) as file:
            limits.check_size(sum(map(file.get_size, file.listdir())), name, unpacked=True)
            storage = Storage.from_ole(file)
        return mail_source([_mail(storage, name)], name, reading)
    except MootError:
        raise
    except RecursionError:
        raise UnreadableError(name, Cause.TOO_DEEP) from None
    except Exception as error:  # Damage surfaces as any error of olefile, struct or a codec.
        raise UnreadableError(name, Cause.DAMAGED, ".msg") from error


def _mail(storage: Storage, name: str) -> Mail:
    message = Message(storage)
    headers = {"From": _EXCHANGE_ADDRESS.sub("", header_text(message.sender or ""))}
    for label, kind in _RECIPIENT_KINDS.items():
        headers[label] = ", ".join(
            f"{each.name} <{each.email_address}>" if "@" in each.email_address != each.name else each.name
            for each in message.recipients
            if each.properties.int_prop_value(_RECIPIENT_TYPE) == kind
        )
    mail = Mail(message.subject, headers, message.sent_date)
    mail.bodies.append(_body(message, name))
    mail.attachments = [_attachment(each, name) for each in storage.iter_attachment_storages()]
    return mail


def _body(message: Message, name: str) -> Body:
    if html := message.properties.binary_prop_value(_HTML):
        return Body(decode(html, name, message.properties.body_encoding), is_html=True)
    if message.html_body:
        return Body(message.html_body, is_html=True)
    plain = (message.body or "").replace("\r\n", "\n")
    if packed := message.properties.binary_prop_value(_COMPRESSED_RTF):
        limits.check_size(len(packed) * _MOST_RTF_GROWTH, name, unpacked=True)
        rich: bytes = decompress(packed)
        if not plain.strip() or _LOST_IN_PLAIN_TEXT.search(rich):
            return Body(rich)
    return Body(plain)


def _attachment(storage: Storage, name: str) -> Attachment:
    stored = StoredAttachment(storage)
    titles = [stored.file_name, *map(stored.properties.str_prop_value, (_SHORT_FILENAME, _DISPLAY_NAME))]
    title = next(filter(None, titles), "unnamed")
    for inner in storage.storages:
        if inner.name == _ATTACHED_MESSAGE and any(stream.name == _PROPERTIES for stream in inner.streams):
            return Attachment(title, partial(_mail, _as_file(inner), name))
    if stored.mime_type == "multipart/signed":  # The whole mail, as it was signed.
        return Attachment("signed.eml", stored.file_bytes or b"")
    if title.endswith(".p7m"):
        return Attachment(title, UnreadableError(name, Cause.ENCRYPTED))
    return Attachment(title, stored.file_bytes or b"")


def _as_file(attached: Storage) -> Storage:
    """An attached message's properties start eight bytes sooner than a file's, which is all oxmsg reads."""
    streams = [
        replace(stream, bytes_=bytes(8) + stream.bytes_) if stream.name == _PROPERTIES else stream
        for stream in attached.streams
    ]
    return replace(attached, streams=tuple(streams))
