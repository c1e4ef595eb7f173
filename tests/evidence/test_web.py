"""Only loopback servers started here are contacted. Every other address is checked as a value."""

import gzip
import json
import os
import socket
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from engine.errors import InputError
from engine.evidence import fetch, limits
from engine.evidence.guard import approved_addresses, is_public
from engine.evidence.load import load_document
from engine.evidence.web import search_web


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.seen.append((self.headers["Host"].split(":")[0], self.path))
        status, headers, body = self.server.pages.get(self.path.split("?")[0], (404, {}, b""))
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *args):
        pass


@pytest.fixture
def site(monkeypatch):
    """A server that every host name resolves to, so no test can reach anything else."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.seen, server.lookups = [], []
        server.pages = {"/page": (200, {"Content-Type": "text/html"}, b"<h1>Fees</h1><p>It costs 12.</p>")}
        server.url = lambda path, host="127.0.0.1": f"http://{host}:{server.server_port}{path}"

        def resolve(host, *args, **options):
            server.lookups.append(host)
            return [(socket.AF_INET, socket.SOCK_STREAM, 6, "", server.server_address)]

        monkeypatch.setattr(socket, "getaddrinfo", resolve)
        monkeypatch.setenv("no_proxy", "*")
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.shutdown()


def search(site, urls, allowed=(), queries=("fees",)):
    site.pages["/search"] = (200, {}, json.dumps({"results": [{"url": url} for url in urls]}).encode())
    return search_web(queries, searxng_url=site.url("/"), allowed_hosts=allowed)


def test_a_named_url_is_read_through_redirects_and_loses_its_password(site):
    site.pages["/old"] = (301, {"Location": "/page"}, b"")
    source = load_document(site.url("/old", "me:secret@127.0.0.1"))
    assert (source.name, source.format, source.text) == (site.url("/old"), "html", "Fees\nIt costs 12.\n")


def test_plain_text_is_read_by_its_suffix(site):
    site.pages["/a.csv"] = (200, {"Content-Type": "text/plain"}, b"a,b\n1,2\n")
    assert load_document(site.url("/a.csv?raw=1")).format == "csv"


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        ((403, {}, b"No"), "HTTP 403"),
        ((302, {"Location": "/bad"}, b""), "redirects too many times"),
        ((302, {"Location": "gopher://wiki.test/"}, b""), "http or https"),
        ((200, {"Content-Type": "image/png"}, b"x"), "image/png"),
        ((200, {"Content-Length": "90"}, b"cut"), "connection failed"),
        ((200, {"Content-Length": "9000"}, b""), "it is over"),
        ((200, {"Content-Encoding": "gzip"}, gzip.compress(b"x" * 9000)), "it is over"),
    ],
)
def test_a_failed_download_names_the_cause(site, monkeypatch, reply, cause):
    monkeypatch.setattr(limits, "MAX_FILE_BYTES", 1000)
    site.pages["/bad"] = reply
    with pytest.raises(InputError, match=cause):
        load_document(site.url("/bad"))


def test_a_download_ends_at_its_deadline(site, monkeypatch):
    monkeypatch.setattr(fetch, "DEADLINE_SECONDS", -1)
    with pytest.raises(InputError, match="took too long"):
        load_document(site.url("/page"))


def test_search_fetches_each_page_once_and_lists_failures(site):
    page, gone = site.url("/page", "wiki.test"), site.url("/gone", "wiki.test")
    loaded = search(site, [page, f"{page}#top", gone], ["Wiki.test"], ["费用 & more", "fees"])
    assert [(source.name, source.text) for source in loaded.sources] == [(page, "Fees\nIt costs 12.\n")]
    assert [gone in warning and "404" in warning for warning in loaded.warnings] == [True]
    assert ("127.0.0.1", "/search?q=%E8%B4%B9%E7%94%A8+%26+more&format=json") in site.seen
    assert site.seen.count(("wiki.test", "/page")) == 1


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost", "looks-public.test"])
def test_a_result_on_a_private_address_is_not_fetched(site, host):
    loaded = search(site, [site.url("/page", host)], ["other.test"])
    assert not loaded.sources
    assert f"{host} is a private address" in loaded.warnings[0]
    assert len(site.seen) == 1


def test_a_redirect_from_an_allowed_host_is_checked_too(site):
    site.pages["/hop"] = (302, {"Location": site.url("/page")}, b"")
    loaded = search(site, [site.url("/hop", "wiki.test")], ["wiki.test"])
    assert "private address" in loaded.warnings[0]
    assert site.seen[1:] == [("wiki.test", "/hop")]


def test_the_address_that_was_checked_is_the_one_contacted(site):
    assert search(site, [site.url("/page", "wiki.test")], ["wiki.test"]).sources
    assert site.lookups.count("wiki.test") == 1


def test_one_private_answer_among_public_ones_refuses_the_host(monkeypatch):
    answers = [(0, 0, 0, "", ("93.184.216.34", 0))]
    monkeypatch.setattr(socket, "getaddrinfo", lambda *args, **options: answers)
    assert approved_addresses("a.test", "page", allowed_hosts=[]) == ["93.184.216.34"]
    answers.append((0, 0, 0, "", ("10.0.0.1", 0)))
    with pytest.raises(InputError, match="private address"):
        approved_addresses("a.test", "page", allowed_hosts=[])


def test_which_addresses_are_public():
    private = [
        *("127.0.0.2", "10.1.2.3", "172.16.0.1", "192.168.1.1", "169.254.1.1", "100.64.0.1", "0.0.0.0"),
        *("224.0.0.1", "192.0.0.99", "::", "::1", "fe80::1", "fd00::1", "ff02::1", "::ffff:10.0.0.1"),
        *("::10.0.0.1", "64:ff9b::10.0.0.1", "2002:a00:1::"),
    ]
    public = ["93.184.216.34", "2606:2800:220:1::1", "64:ff9b::93.184.216.34"]
    assert list(filter(is_public, private + public)) == public


@pytest.mark.parametrize("reply", [(403, {}, b""), (200, {}, b"<html>"), (200, {}, b'{"results": [1]}')])
def test_an_instance_without_json_gives_one_warning_with_the_remedy(site, reply):
    site.pages["/search"] = reply
    (warning,) = search_web(["a", "b"], searxng_url=site.url("/search"), allowed_hosts=[]).warnings
    assert "search.formats" in warning


def test_engines_that_are_down_are_named_instead_of_no_pages(site):
    reply = {"results": [], "unresponsive_engines": [["brave", "too many requests"], ["bing", "timeout"]]}
    site.pages["/search"] = (200, {}, json.dumps(reply).encode())
    (warning,) = search_web(["a", "b"], searxng_url=site.url("/"), allowed_hosts=[]).warnings
    assert warning.endswith("did not answer: brave (too many requests), bing (timeout).")


def test_a_page_is_read_in_its_declared_charset_and_loses_its_keys(site):
    page = "Цена\npassword: tr0ub4dor\n".encode("koi8-r")
    site.pages["/a"] = (200, {"Content-Type": "text/plain; charset=koi8-r"}, page)
    source = load_document(site.url("/a?token=" + "a1" * 12))
    assert (source.name, source.text) == (site.url("/a?token=[masked key]"), "Цена\npassword: [masked key]\n")


@pytest.fixture
def proxy(site, monkeypatch):
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)
    return lambda address: monkeypatch.setenv("ALL_PROXY", address)


def test_an_unusable_proxy_is_named_without_its_password(site, proxy):
    proxy(f"socks://me:hunter@127.0.0.1:{site.server_port}")
    with pytest.raises(InputError, match="the proxy in ALL_PROXY cannot be used") as caught:
        load_document(site.url("/page"))
    assert "hunter" not in str(caught.value)


@pytest.mark.parametrize("speaks_socks", [True, False])
def test_a_socks5_proxy_is_used_or_its_failure_named(site, proxy, speaks_socks):
    class Socks(Handler):
        def handle(self):
            self.rfile.read(3)
            self.wfile.write(b"\x05\x00" if speaks_socks else b"HTTP/1.0 400")
            if self.rfile.read(10):
                self.wfile.write(b"\x05\x00\x00\x01" + bytes(6))
                super().handle()

    site.RequestHandlerClass = Socks
    proxy(f"socks5://127.0.0.1:{site.server_port}")
    if speaks_socks:
        assert load_document(site.url("/page")).text == "Fees\nIt costs 12.\n"
    else:
        with pytest.raises(InputError, match="connection failed"):
            load_document(site.url("/page"))
