"""Keep pages that a search engine names away from the user's own network."""

import socket
from collections.abc import Sequence
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network

from engine.evidence.unreadable import Cause, UnreadableError

_GLOBAL_UNICAST = ip_network("2000::/3")
_NAT64 = ip_network("64:ff9b::/96")
_PROTOCOL_ASSIGNMENTS = ip_network("192.0.0.0/24")


def is_public(address: str) -> bool:
    """An IPv6 address that carries an IPv4 one is judged by that."""
    ip = ip_address(address)
    if isinstance(ip, IPv6Address):
        carried = IPv4Address(ip.packed[-4:]) if ip in _NAT64 else ip.ipv4_mapped or ip.sixtofour
        return is_public(str(carried)) if carried else ip in _GLOBAL_UNICAST and ip.is_global
    return ip.is_global and not ip.is_multicast and ip not in _PROTOCOL_ASSIGNMENTS


def approved_addresses(host: str, name: str, *, allowed_hosts: Sequence[str]) -> list[str]:
    """The addresses of `host`, if all of them are public or the host is allowed by name."""
    answers = socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)
    addresses = list(dict.fromkeys(str(answer[4][0]) for answer in answers))
    if _plain(host) not in map(_plain, allowed_hosts) and not all(map(is_public, addresses)):
        raise UnreadableError(name, Cause.PRIVATE, host)
    return addresses


def _plain(host: str) -> str:
    return host.strip().lower().strip("[].")
