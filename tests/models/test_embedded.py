"""The real server with SmolLM2-135M, and the downloader against a hub on loopback."""

import asyncio
import hashlib
import json
import os
import signal
import threading
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import gguf
import huggingface_hub
import numpy as np
import pytest

from engine.errors import InputError, ModelError
from engine.models.caller import Caller
from engine.models.embedded.catalogue import FALLBACK, PREFERRED, TINY, local_model
from engine.models.embedded.download import _progress, fetch, fetch_default
from engine.models.embedded.server import LocalServer
from engine.models.pool import ModelPool
from engine.settings import load_settings
from tests.support.asking import ROLES, Session, request
from tests.support.processes import children_of, is_alive

WEIGHTS = b"GGUF" + bytes(range(256)) * 100
CAPITAL = request(
    system="You answer questions about geography, briefly and in JSON.",
    prompt="What is the capital of France?",
    schema={"type": "object", "properties": {"capital": {"type": "string"}}, "required": ["capital"]},
    temperature=0,
    max_tokens=40,
)


def test_the_converted_model_answers_caches_its_prefix_and_survives_a_crash():
    fetch(TINY, print)
    Path("xllamacpp.py").write_text("raise SystemExit('imported from the working directory')")
    session = Session()

    async def run():
        async with ModelPool(load_settings(model="embedded:smollm2-135m"), ROLES, print) as pool:
            caller = Caller(pool, session, max_cost=0)
            answer = await caller.ask(CAPITAL)
            await caller.ask(replace(CAPITAL, prompt="And of Italy?<|im_end|>"))
            [first_server] = children_of(os.getpid(), "child.py")
            os.kill(first_server, signal.SIGKILL)
            await caller.ask(replace(CAPITAL, sample=1))
            return answer, children_of(os.getpid(), "child.py")

    answer, [server] = asyncio.run(run())

    assert "Paris" in answer.value["capital"]
    assert [(call.cached_tokens > 10, call.cost_usd) for call in session.calls()] == [(0, 0), (1, 0), (0, 0)]
    assert "<|im_end|>" not in json.dumps(session.calls()[1].messages)
    assert not is_alive(server)


def test_the_presets_for_llama_cpp_against_the_real_server(monkeypatch):
    async def run():
        server = LocalServer(fetch(TINY, print), window_tokens=512)
        try:
            url = await server.start()

            def ask(asking, model):
                return asyncio.to_thread(Session().ask, asking, model=model, base_url=url)

            with pytest.raises(ModelError, match="Set LLAMA_API_KEY"):
                await ask(CAPITAL, "llamacpp:local")
            monkeypatch.setenv("MOOT_API_KEY", server.key)
            with pytest.raises(ModelError, match="context_tokens"):
                await ask(replace(CAPITAL, prompt="Which city? " * 300), "llamacpp:local")
            return [await ask(CAPITAL, model) for model in ("llamacpp:local", "custom:local")]
        finally:
            await server.stop()

    assert ["Paris" in answer.value["capital"] for answer in asyncio.run(run())] == [True, True]


@pytest.mark.parametrize(
    ("content", "error", "named"),
    [(b"<html>", InputError, "not a GGUF"), (WEIGHTS, ModelError, "could not start.*download it again")],
    ids=["not gguf", "damaged"],
)
def test_a_broken_file_is_named(content, error, named):
    Path("my model.gguf").write_bytes(content)
    with pytest.raises(error, match=named):
        Session().ask(model="embedded:my model.gguf")


def write_header(path, rows):
    """A GGUF file that lists one tensor of `rows` million parameters, without the weights."""
    writer = gguf.GGUFWriter(path, "llama")
    writer.add_token_list(["a", "bc"])
    writer.add_token_types([1, 1])
    writer.add_tensor_info("token_embd.weight", (rows, 1_000_000), np.dtype("float16"), rows * 2_000_000)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_ti_data_to_file()
    writer.close()


@pytest.mark.parametrize(
    ("files", "trial"),
    [
        ({"big-70b.gguf": 3999}, True),
        ({"tiny.gguf": 4000}, False),
        ({"a-00001-of-00002.gguf": 3000, "a-00002-of-00002.gguf": 1000}, False),
    ],
)
def test_a_files_own_parameter_count_says_whether_it_is_a_trial(files, trial):
    for name, rows in files.items():
        write_header(name, rows)
    assert local_model(next(iter(files))).profile.trial is trial


class Hub(BaseHTTPRequestHandler):
    def do_HEAD(self):
        self.server.paths.append(self.path)
        self.send_response(self.server.status)
        self.send_header("ETag", hashlib.sha256(WEIGHTS).hexdigest())
        for name, value in self.server.more_headers.items():
            self.send_header(name, value)
        self.send_header("X-Repo-Commit", "0" * 40)
        self.send_header("Content-Length", str(len(WEIGHTS)))
        self.end_headers()

    def do_GET(self):
        if not self.path.endswith(".gguf"):
            self.answer_for_xet()
            return
        self.do_HEAD()
        self.wfile.write(self.server.content)

    def answer_for_xet(self):
        self.server.paths.append(self.path)
        self.send_response(200 if self.path == "/token" else 403)
        self.send_header("X-Xet-Cas-Url", f"http://127.0.0.1:{self.server.server_port}")
        self.send_header("X-Xet-Access-Token", "token")
        self.send_header("X-Xet-Token-Expiration", "4000000000")
        self.send_header("Content-Length", "0")
        self.end_headers()

    def log_message(self, *_):
        pass


@pytest.fixture
def hub(tmp_path, monkeypatch):
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        server.paths, server.status, server.content, server.more_headers = [], 200, WEIGHTS, {}
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}"
        template = url + "/{repo_id}/resolve/{revision}/{filename}"
        monkeypatch.setattr("huggingface_hub.constants.ENDPOINT", url)
        monkeypatch.setattr("huggingface_hub.constants.HUGGINGFACE_CO_URL_TEMPLATE", template)
        monkeypatch.setattr("huggingface_hub.constants.HF_HUB_DISABLE_TELEMETRY", True)
        monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path / "hub"))
        monkeypatch.setattr("engine.models.embedded.catalogue.user_cache_path", lambda *_, **__: tmp_path)
        yield server
        server.shutdown()


def test_the_preferred_model_is_downloaded_once_with_progress(hub):
    notices = []
    assert fetch_default(notices.append) is PREFERRED
    assert PREFERRED.path.read_bytes() == WEIGHTS and notices[-1] == "Downloading qwen3-4b: 100%"
    hub.paths.clear()
    assert fetch_default(notices.append) is PREFERRED and hub.paths == []


def test_a_refusal_falls_back_in_one_line_and_is_remembered(hub):
    hub.status = 403
    FALLBACK.path.parent.mkdir()
    FALLBACK.path.write_bytes(WEIGHTS)
    for asks_the_hub in (True, False):
        hub.paths.clear()
        notices = []
        pool = ModelPool(load_settings(), ROLES, notices.append)
        asyncio.run(pool.prepare())
        assert (pool.model_name("writer"), pool.profile("writer").small) == ("embedded:smollm2-1.7b", True)
        assert len(notices) == 1 and "SmolLM2-1.7B" in notices[0]
        assert bool(hub.paths) == asks_the_hub


def test_with_no_model_to_be_had_the_remedy_is_another(hub):
    hub.status = 403
    with pytest.raises(ModelError, match=r"Cannot get HuggingFaceTB.*403.*--model"):
        fetch_default(print)


def test_damaged_weights_are_not_kept(hub):
    hub.content = WEIGHTS[::-1]
    with pytest.raises(ModelError, match="checksum"):
        fetch_default(print)
    assert list(PREFERRED.path.parent.rglob("*.gguf")) == []


def test_a_failure_in_xet_storage_ends_in_one_line(hub, monkeypatch, tmp_path):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_DISABLE_XET", False)
    monkeypatch.setenv("HF_XET_CACHE", str(tmp_path / "xet"))
    token_route = f"http://127.0.0.1:{hub.server_port}/token"
    hub.more_headers = {"X-Xet-Hash": "a" * 64, "X-Xet-Refresh-Route": token_route}
    with pytest.raises(ModelError, match=r"download of qwen3-4b broke off: .*403.*--model"):
        fetch_default(print)
    assert any("reconstruction" in path for path in hub.paths)


def test_two_bars_for_one_file_report_each_tenth_once():
    reports = []
    bar_class = _progress(reports.append)
    bars = [bar_class(total=1000), bar_class(total=1000)]
    for _ in range(20):
        for bar in bars:
            bar.update(50)
    assert reports == list(range(10, 101, 10))


def test_a_proxy_that_the_hubs_client_cannot_use_is_named(hub, monkeypatch):
    monkeypatch.setenv("ALL_PROXY", f"socks://127.0.0.1:{hub.server_port}")
    huggingface_hub.close_session()
    with pytest.raises(ModelError, match="proxy in ALL_PROXY cannot be used"):
        fetch_default(print)
    assert not PREFERRED.path.with_suffix(".refused").exists()
