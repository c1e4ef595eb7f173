"""Name the proxy variable that an HTTP client cannot use."""

from engine.errors import ModelError


def check_proxies() -> None:
    """Raises ModelError, without the variable's value, which may hold a password."""
    from engine.evidence.fetch import unusable_proxies

    if names := unusable_proxies():
        raise ModelError(
            f"The proxy in {names[0]} cannot be used. Write it as socks5://HOST:PORT or "
            "http://HOST:PORT, or unset it."
        )
