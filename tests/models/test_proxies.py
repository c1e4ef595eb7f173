"""The model's host has a name that only the proxy, on loopback, knows."""

import os
import select
import socket
import threading
from socketserver import StreamRequestHandler, ThreadingTCPServer
from urllib.parse import urlsplit

import pytest

from engine.errors import ModelError
from tests.support.asking import Session

BEHIND_THE_PROXY = "http://model.invalid/v1"


class Socks(StreamRequestHandler):
    rbufsize = 0

    def handle(self):
        self.request.recv(64)
        self.wfile.write(self.server.greeting)
        if not (asked := self.request.recv(512)):
            return
        self.server.hosts.append(asked[5:-2].decode())
        self.wfile.write(b"\x05\x00\x00\x01" + bytes(6))
        with socket.create_connection(("127.0.0.1", self.server.target)) as target:
            other = {self.request: target, target: self.request}
            while data := (ready := select.select(list(other), [], [])[0][0]).recv(65536):
                other[ready].sendall(data)


@pytest.fixture
def proxy(endpoint, monkeypatch):
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)
    with ThreadingTCPServer(("127.0.0.1", 0), Socks) as server:
        server.hosts, server.target, server.greeting = [], urlsplit(endpoint.url).port, b"\x05\x00"
        server.daemon_threads = True
        server.address = f"127.0.0.1:{server.server_address[1]}"
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


@pytest.mark.parametrize("scheme", ["socks5", "socks5h"])
def test_a_socks_proxy_is_used(scheme, proxy, monkeypatch):
    monkeypatch.setenv("ALL_PROXY", f"{scheme}://{proxy.address}")
    assert Session().ask(base_url=BEHIND_THE_PROXY).problems == []
    assert proxy.hosts == ["model.invalid"]


@pytest.mark.parametrize(("name", "scheme"), [("ALL_PROXY", "socks"), ("http_proxy", "socks4")])
def test_an_unusable_proxy_is_named_without_its_password(name, scheme, proxy, monkeypatch):
    monkeypatch.setenv(name, f"{scheme}://me:hunter2@{proxy.address}")
    with pytest.raises(ModelError, match=f"proxy in {name} cannot be used.*socks5://") as caught:
        Session().ask(base_url=BEHIND_THE_PROXY)
    assert "hunter2" not in str(caught.value)


def test_a_proxy_that_does_not_speak_socks_is_blamed(proxy, monkeypatch):
    proxy.greeting = b"HTTP/1.1 400 Bad Request\r\n\r\n"
    monkeypatch.setenv("ALL_PROXY", f"socks5://{proxy.address}")
    with pytest.raises(ModelError, match="the proxy failed"):
        Session().ask(base_url=BEHIND_THE_PROXY)
