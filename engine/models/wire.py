"""The HTTP client under AutoGen's. It sends only a route's own credentials, and records each response.

AutoGen drops cached-token counts, costs, error bodies and a stream's finish reason.
"""

import ssl
from collections.abc import Callable, Mapping
from contextvars import ContextVar
from dataclasses import dataclass, field
from functools import cache
from ipaddress import ip_address
from urllib.parse import urlsplit

import httpx2

from engine.errors import ModelError
from engine.models.proxies import check_proxies

_PLAIN_HEADERS = {"host", "accept", "accept-encoding", "content-type", "content-length", "user-agent"}


@dataclass
class Recording:
    on_event: Callable[[], None]
    """Called as the events of a stream arrive. Comments and padding that keep a line open are none."""
    response: httpx2.Response | None = None
    """Set once the body is whole."""
    parts: list[str] = field(default_factory=list)


_recording: ContextVar[Recording] = ContextVar("recording")


def record_next_response(on_event: Callable[[], None]) -> Recording:
    """Of the current task, so that calls in flight keep theirs apart."""
    _recording.set(recording := Recording(on_event))
    return recording


def http_client(base_url: str, headers: Mapping[str, str]) -> httpx2.AsyncClient:
    async def sign(request: httpx2.Request) -> None:
        # What the SDK took from `OPENAI_*` variables must not reach other hosts.
        if request.url.host != "api.openai.com":
            for name in set(request.headers) - _PLAIN_HEADERS:
                del request.headers[name]
        request.headers.update(headers)

    url = urlsplit(base_url)
    local = _is_loopback(url.hostname or "")
    try:
        return httpx2.AsyncClient(
            # Loading the certificates takes a tenth of a second, and plain HTTP on this machine needs none.
            verify=False if local and url.scheme == "http" else _tls(),
            # A proxy must not see what was meant to stay on this machine.
            trust_env=not local,
            event_hooks={"request": [sign], "response": [_record]},
        )
    except (ValueError, httpx2.InvalidURL) as error:
        check_proxies()
        raise ModelError(f"NO_PROXY cannot be used: {error}. Correct it, or unset it.") from None
    except OSError as error:
        raise ModelError(f"Cannot load the certificates: {error}. Check SSL_CERT_FILE.") from None


async def _record(response: httpx2.Response) -> None:
    recording = _recording.get()
    async for part in response.aiter_text():
        recording.parts.append(part)
        if "data:" in part:
            recording.on_event()
    recording.response = response


@cache
def _tls() -> ssl.SSLContext:
    return httpx2.create_ssl_context()


def _is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"
