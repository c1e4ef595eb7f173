"""Mail as the internet carries it: one message in an .eml file, or many in an .mbox file."""

import codecs
import mimetypes
import re
from collections.abc import Iterator
from contextlib import suppress
from email import message_from_bytes
from email.errors import HeaderParseError
from email.header import decode_header
from email.message import Message
from email.policy import Compat32
from email.utils import parsedate_to_datetime
from functools import partial
from typing import Any

from engine.evidence import limits
from engine.evidence.formats.mail import Attachment, Body, Mail, mail_source
from engine.evidence.reading import Reading
from engine.evidence.text import decode
from engine.evidence.unreadable import Cause, UnreadableError
from engine.language import translatable
from engine.records.evidence import Source

_SEPARATOR = re.compile(rb"^From \S+ [^\n]{0,80}\d:\d\d[^\n]{0,40}\n(?=[!-9;-~]{1,80}:)", re.MULTILINE)
_ESCAPED_FROM = re.compile(rb"^>(>*From )", re.MULTILINE)
_ENCODED_WORDS = re.compile(r"=\?[^?\s]+\?[bq]\?[^?]*\?=(?:\s*=\?[^?\s]+\?[bq]\?[^?]*\?=)*", re.IGNORECASE)
_SIGNATURES = ("application/pgp-signature", "application/pkcs7-signature", "application/x-pkcs7-signature")
_ENCRYPTED = ("multipart/encrypted", "application/pkcs7-mime", "application/x-pkcs7-mime")
_BODIES = ("text/plain", "text/html")
_HARMLESS_DEFECTS = ("InvalidBase64PaddingDefect", "InvalidMultipartContentTransferEncodingDefect")
_LONGEST_HEADER = 4000
_DAMAGED = translatable("a message is cut short or damaged, and some of it may be missing")


class _Part(Message):
    """Stops the parser at the limit, since it tests each line against every open boundary."""

    depth = 0

    def attach(self, payload: Any) -> None:
        if self.depth >= limits.MAX_MIME_DEPTH:
            raise RecursionError
        payload.depth = self.depth + 1
        super().attach(payload)


class _Policy(Compat32):
    """The newer policies are several times slower, and raise on headers that real programs write."""

    def header_fetch_parse(self, name: str, value: str) -> str:
        value = value if len(value) <= _LONGEST_HEADER else value[:_LONGEST_HEADER] + " ..."
        if not value.isascii():
            raw = value.encode("ascii", "surrogateescape")
            try:
                value = decode(raw, name)
            except UnreadableError:
                value = raw.decode(errors="replace")
        return re.sub(r"\r?\n", "", value).strip()


def read(data: bytes, name: str, reading: Reading) -> Source:
    if data.startswith((codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        data = decode(data, name).encode()
    limits.check_lines(data, name)
    data = (data if b"\n" in data else data.replace(b"\r", b"\n")).lstrip()
    stored = [data]
    if _SEPARATOR.match(data):
        stored = [_ESCAPED_FROM.sub(rb"\1", each) for each in _SEPARATOR.split(data)[1:]]
    try:
        return mail_source(_mails(stored, name, reading), name, reading)
    except RecursionError:
        raise UnreadableError(name, Cause.TOO_DEEP) from None


def header_text(value: str) -> str:
    """With its encoded words decoded. One that cannot be stays as it is written."""

    def decoded(words: re.Match[str]) -> str:
        try:
            return "".join(
                piece if isinstance(piece, str) else decode(piece, "", charset)
                for piece, charset in decode_header(words[0])
            )
        except (HeaderParseError, UnreadableError):
            return words[0]

    return _ENCODED_WORDS.sub(decoded, value).strip()


def _mails(stored: list[bytes], name: str, reading: Reading) -> Iterator[Mail]:
    for data in stored:
        message = message_from_bytes(data, _Part, policy=_Policy())
        if len(stored) == 1 and not any(key in message for key in ("From", "To", "Subject", "Content-Type")):
            raise UnreadableError(name, Cause.DAMAGED, ".eml")
        yield _mail(message, name, reading)


def _mail(message: Message, name: str, reading: Reading) -> Mail:
    headers = {key: header_text(", ".join(message.get_all(key, []))) for key in ("From", "To", "Cc", "Date")}
    mail = Mail(header_text(message.get("Subject", "")), headers, None)
    with suppress(ValueError, OverflowError):
        mail.date = parsedate_to_datetime(headers["Date"])
    _add_part(mail, message, name, reading)
    return mail


def _add_part(mail: Mail, part: Message, name: str, reading: Reading) -> None:
    kind, filename = part.get_content_type(), header_text(part.get_filename() or "")
    children = (
        [each for each in part.get_payload() if isinstance(each, Message)] if part.is_multipart() else []
    )
    if kind in _ENCRYPTED:
        mail.attachments.append(Attachment(filename or "message", UnreadableError(name, Cause.ENCRYPTED)))
    elif kind in ("message/rfc822", "message/global") and children:
        attached = partial(_mail, children[0], name, reading)
        mail.attachments.append(Attachment(filename or "message.eml", attached))
    elif kind == "message/delivery-status":
        mail.bodies += [
            Body("\n".join(f"{key}: {value}" for key, value in each.items())) for each in children
        ]
    elif part.is_multipart():
        for child in _shown(children) if kind == "multipart/alternative" else children:
            _add_part(mail, child, name, reading)
    elif kind not in _SIGNATURES:
        _add_leaf(mail, part, filename, reading)
    if any(type(defect).__name__ not in _HARMLESS_DEFECTS for defect in part.defects):
        mail.faults.append(_DAMAGED)


def _shown(alternatives: list[Message]) -> list[Message]:
    """The last is the one that a mail program shows. Its plain twin has lost tables and struck text."""
    bodies = [
        each
        for each in alternatives
        if each.is_multipart() or (each.get_content_type() in _BODIES and str(each.get_payload()).strip())
    ]
    return bodies[-1:] + [each for each in alternatives if each.get_filename() and each not in bodies]


def _add_leaf(mail: Mail, part: Message, filename: str, reading: Reading) -> None:
    kind, charset = part.get_content_type(), part.get_content_charset()
    if part.get("Content-Transfer-Encoding", "").lower() == "quoted-printable":
        quoted = part.get_payload()
        if isinstance(quoted, str) and quoted.isascii():  # RFC 2045 lets a relay pad the ends of lines.
            part.set_payload("\n".join(line.rstrip(" \t\r") for line in quoted.split("\n")))
    payload = part.get_payload(decode=True)
    data = payload if isinstance(payload, bytes) else b""
    is_body = kind in _BODIES or part.get_content_maintype() == "multipart"
    if filename or not is_body or part.get_content_disposition() == "attachment":
        suffix = "" if "." in filename else mimetypes.guess_extension(kind) or ""
        mail.attachments.append(Attachment((filename or "unnamed") + suffix, data, charset))
        return
    try:
        text = decode(data, "body", charset or reading.encoding)
    except UnreadableError as error:
        mail.attachments.append(Attachment("body", error))
        return
    if str(part.get_param("format")).lower() == "flowed":
        text = _unflowed(text, drop_space=str(part.get_param("delsp")).lower() == "yes")
    mail.bodies.append(Body(text, is_html=kind == "text/html"))


def _unflowed(text: str, *, drop_space: bool) -> str:
    """RFC 3676: a line that ends in a space goes on in the next, if that is quoted as deeply."""
    pieces: list[str] = []
    open_depth = None
    for line in text.split("\n"):
        words = line.lstrip(">")
        depth, words = len(line) - len(words), words.removeprefix(" ")
        if depth != open_depth:
            pieces.append("\n" + (">" * depth + " " if depth else ""))
        flows = words.endswith(" ") and words != "-- "
        pieces.append(words[:-1] if flows and drop_space else words)
        open_depth = depth if flows else None
    return "".join(pieces)
