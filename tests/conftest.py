"""Every test gets its own folder and a bare environment. Only the cache of downloaded models is shared."""

import io
import json
import os
import sys
from dataclasses import dataclass

import pytest

from tests.support.endpoint import Endpoint


@pytest.fixture(autouse=True)
def isolated(tmp_path, monkeypatch):
    for name in list(os.environ):
        if name.startswith(("MOOT_", "OPENAI_", "OTEL_")) or name.endswith("_API_KEY"):
            monkeypatch.delenv(name)
    monkeypatch.setenv("MOOT_HOME", str(tmp_path / ".moot"))
    monkeypatch.setenv("MOOT_SEARCH_BY_MEANING", "false")
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / ".config"))
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def endpoint(isolated, monkeypatch):
    """A scripted server, set as the default model. In this process, retries hardly wait."""
    monkeypatch.setattr("engine.models.retries.FIRST_WAIT_SECONDS", 0.002)
    with Endpoint() as server:
        monkeypatch.setenv("MOOT_MODEL", "custom:scripted")
        monkeypatch.setenv("MOOT_BASE_URL", server.url)
        yield server


@dataclass
class Outcome:
    code: int
    stdout: str
    stderr: str

    @property
    def json(self):
        return json.loads(self.stdout)


@pytest.fixture
def moot(endpoint, monkeypatch, capsys):
    """`moot("decide", ..., stdin="")` runs the command line in this process, against `endpoint`."""
    import cli

    def run(*arguments, stdin=""):
        monkeypatch.setattr(sys, "argv", ["moot", *map(str, arguments)])
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin.encode()), encoding="utf-8"))
        capsys.readouterr()
        try:
            code = cli.main()
        except SystemExit as stop:
            code = stop.code
        return Outcome(code or 0, *capsys.readouterr())

    return run
