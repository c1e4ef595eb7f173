import io
import re
import sys

import pytest
from rich.cells import cell_len

from engine.records.events import Fault, Rejection
from engine.render.live import live_view
from tests.runs.builders import call, event, move, objection, spoke, started, stopped

HOSTILE = "[bold red]x[/] \x1b[2J\x1b]0;title\x07\x9b1m\r\u202e:smile:"
CHINESE = "导出功能在 Salesforce 大客户那里经常失败，该需求没有说明失败之后如何重试，" * 3


class Terminal(io.StringIO):
    def isatty(self):
        return True


@pytest.fixture
def terminal(monkeypatch):
    for name in ("NO_COLOR", "FORCE_COLOR", "TTY_COMPATIBLE", "TTY_INTERACTIVE"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setenv("COLUMNS", "80")
    return Terminal()


def watch(monkeypatch, stream, text="It cannot be tested.", *, quiet=False, prompt_tokens=100):
    monkeypatch.setattr(sys, "stderr", stream)
    with live_view(quiet) as view:
        view.notice(text)
        view.on_event(started())
        view.on_stage(["reviewer"], "review", 1)
        view.on_event(event(Fault(task="review", cause=text), "reviewer"))
        view.on_event(call("reviewer"))
        view.on_event(event(Rejection(task="review", call_key="k", problems=[text]), receiver="reviewer"))
        view.on_event(call("reviewer", prompt_tokens=prompt_tokens))
        view.on_event(spoke("reviewer", "review", round=1, objections=[objection("O1", "R1", text)]))
        with view.paused():
            pass
        view.on_event(
            spoke("arbiter", "rule", moves=[move("O1", "arbiter", "ruled", text, outcome="upheld")])
        )
        view.on_event(stopped())
    return stream.getvalue()


def test_a_pipe_gets_plain_lines(monkeypatch):
    monkeypatch.setenv("FORCE_COLOR", "1")
    assert [
        re.sub(r"^ *(\d+:\d\d)? *", "", line)
        for line in watch(monkeypatch, io.StringIO(), "Why.").splitlines()
    ] == [
        "Why.",
        "Round 1",
        "reviewer: review call failed: Why.",
        "reviewer: review reply rejected: Why.",
        "reviewer: raised 1 objection [2 calls, 240 tokens]",
        "O1 major on R1: Why.",
        "arbiter: 1 upheld [2 calls, 240 tokens]",
        "O1 upheld: Why.",
        "Complete (ended with no serious objection left open), 2 calls, 240 tokens",
    ]


def test_missing_usage_is_not_counted_as_zero(monkeypatch):
    assert "2 calls, over 140 tokens" in watch(monkeypatch, io.StringIO(), prompt_tokens=None)


def test_quiet_prints_nothing(monkeypatch, terminal):
    assert watch(monkeypatch, terminal, quiet=True) == ""


def test_text_stays_text_on_a_terminal_and_in_a_pipe(monkeypatch, terminal):
    for stream in (terminal, io.StringIO()):
        shown = watch(monkeypatch, stream, HOSTILE)
        assert shown.count("[bold red]x[/]") == shown.count(":smile:") == 5
        assert not re.search(r"\x1b\[2J|\x1b\]|[\x07\x9b\u202e]", shown)


def test_no_color_is_respected(monkeypatch, terminal):
    colour = re.compile(r"\x1b\[(?:\d+;)*3\dm")
    assert colour.search(watch(monkeypatch, terminal))
    monkeypatch.setenv("NO_COLOR", "1")
    assert not colour.search(watch(monkeypatch, Terminal()))


def test_chinese_fits_the_terminal_and_the_cursor_comes_back(monkeypatch, terminal):
    shown = watch(monkeypatch, terminal, CHINESE)
    rows = re.split(r"[\r\n]", re.sub(r"\x1b\[[?\d;]*[A-Za-z]", "", shown))
    assert 76 < max(map(cell_len, rows)) <= 80
    assert shown.rfind("\x1b[?25h") > shown.rfind("\x1b[?25l")


@pytest.mark.parametrize("kind", [io.StringIO, Terminal])
def test_a_closed_pipe_does_not_stop_the_run(monkeypatch, terminal, kind):
    class Closed(kind):
        def write(self, text):
            raise BrokenPipeError

    assert watch(monkeypatch, Closed()) == ""
