"""Download a page or file within limits of size and time."""

import os
import re
import time
from collections.abc import Callable
from contextlib import closing, suppress
from pathlib import PurePosixPath
from typing import NamedTuple

import httpx2
from socksio import SOCKSError

from engine.evidence.limits import check_size
from engine.evidence.reading import Reading, format_of, to_source
from engine.evidence.secrets import mask_keys
from engine.evidence.text import printable
from engine.evidence.unreadable import Cause, UnreadableError
from engine.records.evidence import Source

DEADLINE_SECONDS = 60.0
_SILENCE_SECONDS = 20.0
_MAX_REDIRECTS = 8
_MEDIA_TYPES = {
    "text/html": "html",
    "application/xhtml+xml": "html",
    "text/markdown": "markdown",
    "text/csv": "csv",
    "text/tab-separated-values": "csv",
    "application/vnd.openxmlformats-officedocument.presentationml.presentation": "pptx",
    "application/vnd.oasis.opendocument.text": "odt",
    "application/vnd.oasis.opendocument.spreadsheet": "ods",
    "application/rtf": "rtf",
    "text/vtt": "transcript",
    "message/rfc822": "mail",
    "application/json": "json",
    "application/pdf": "pdf",
    "application/vnd.openxmlformats-officedocument.wordprocessingml.document": "docx",
    "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet": "xlsx",
}
_HEADERS = {"User-Agent": "Moot", "Accept-Encoding": "gzip"}
_PROXY_VARIABLES = ("ALL_PROXY", "HTTP_PROXY", "HTTPS_PROXY")
_LOGIN = re.compile(r"(?<=://)[^/?#]*@")

Guard = Callable[[str, str], list[str]]
"""From a host and the page's name to the addresses that may be contacted. It raises to refuse."""


class Download(NamedTuple):
    data: bytes
    media_type: str
    path: str
    charset: str | None


def fetch_source(url: str, guard: Guard | None = None, encoding: str | None = None) -> Source:
    name = public_name(url)
    data, media_type, path, charset = download(url, guard)
    suffix = PurePosixPath(path).suffix.lower()
    if media_type.startswith(("image/", "audio/", "video/")):
        raise UnreadableError(name, Cause.MEDIA, printable(media_type))
    file_format = _MEDIA_TYPES.get(media_type) or format_of(suffix, name, data)
    return to_source(data, name, file_format, Reading(charset or encoding))


def public_name(url: str) -> str:
    """The URL without a user, password or key, since names reach prompts and reports."""
    return mask_keys(printable(_LOGIN.sub("", url)))


def download(url: str, guard: Guard | None = None) -> Download:
    """With a `guard`, every hop goes straight to an address that it approved, and never through a proxy."""
    name = public_name(url)
    deadline = time.monotonic() + DEADLINE_SECONDS
    try:
        target = httpx2.URL(url)
        for _ in range(_MAX_REDIRECTS + 1):
            if target.scheme not in ("http", "https") or not target.host:
                raise UnreadableError(name, Cause.BAD_URL)
            # A client for each hop, so that no connection opened for one host is reused for another.
            with (
                _client(name, use_proxy=guard is None) as client,
                closing(_open(client, target, guard, name)) as response,
            ):
                if not response.has_redirect_location:
                    return _read(response, name, deadline)
                target = target.join(response.headers["location"])
    except httpx2.TimeoutException:
        raise UnreadableError(name, Cause.TIMEOUT) from None
    except (httpx2.InvalidURL, ValueError):
        raise UnreadableError(name, Cause.BAD_URL) from None
    except (httpx2.HTTPError, OSError, SOCKSError) as error:
        raise UnreadableError(name, Cause.CONNECTION, printable(str(error))) from None
    raise UnreadableError(name, Cause.REDIRECTS)


def _client(name: str, *, use_proxy: bool) -> httpx2.Client:
    try:
        return httpx2.Client(timeout=_SILENCE_SECONDS, trust_env=use_proxy, headers=_HEADERS)
    except (ValueError, httpx2.InvalidURL):
        # The variable is named and not shown, since it may hold a password.
        raise UnreadableError(name, Cause.BAD_PROXY, ", ".join(unusable_proxies()) or "NO_PROXY") from None


def unusable_proxies() -> list[str]:
    """The names of the proxy variables that httpx2 refuses."""
    return [
        name
        for name, address in os.environ.items()
        if name.upper() in _PROXY_VARIABLES and address and not _is_usable_proxy(address)
    ]


def _is_usable_proxy(address: str) -> bool:
    try:
        httpx2.Proxy(address if "://" in address else f"http://{address}")
    except (ValueError, httpx2.InvalidURL):
        return False
    return True


def _open(client: httpx2.Client, url: httpx2.URL, guard: Guard | None, name: str) -> httpx2.Response:
    if guard is None:
        return client.send(client.build_request("GET", url), stream=True)
    host = url.raw_host.decode()

    def send(address: str) -> httpx2.Response:
        # Connecting by name would ask DNS again, and a second answer may differ from the one checked.
        request = client.build_request(
            "GET",
            url.copy_with(host=address),
            headers={"Host": url.netloc.decode()},
            extensions={"sni_hostname": host},
        )
        return client.send(request, stream=True)

    *others, last = guard(host, name)
    for address in others[:2]:
        with suppress(httpx2.ConnectError, httpx2.ConnectTimeout):
            return send(address)
    return send(last)


def _read(response: httpx2.Response, name: str, deadline: float) -> Download:
    if not response.is_success:
        raise UnreadableError(name, Cause.HTTP_STATUS, response.status_code)
    check_size(int(response.headers.get("content-length", 0)), name)
    data = bytearray()
    for chunk in response.iter_bytes():
        data += chunk
        check_size(len(data), name)
        if time.monotonic() > deadline:
            raise httpx2.ReadTimeout("deadline")
    media_type = response.headers.get("content-type", "").partition(";")[0].strip().lower()
    return Download(bytes(data), media_type, response.url.path, response.charset_encoding)
