"""Name the proxy variable that an HTTP client cannot use."""

import os

from engine.errors import ModelError

_PROXY_VARIABLES = ("ALL_PROXY", "HTTPS_PROXY", "HTTP_PROXY")


def check_proxies() -> None:
    """Raises ModelError, without the variable's value, which may hold a password."""
    import httpx2

    for name, value in os.environ.items():
        if name.upper() in _PROXY_VARIABLES and value:
            try:
                httpx2.Proxy(value if "://" in value else f"http://{value}")
            except (ValueError, httpx2.InvalidURL):
                raise ModelError(
                    f"The proxy in {name} cannot be used. Write it as socks5://HOST:PORT or "
                    "http://HOST:PORT, or unset it."
                ) from None
