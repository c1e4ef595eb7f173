import errno
import json
import os
import resource
import subprocess
import sys
from contextlib import ExitStack, contextmanager
from datetime import timedelta
from pathlib import Path

import pytest

from engine.errors import InputError, StorageError
from engine.records.entries import as_notes
from engine.runs.lock import writer_of
from engine.runs.store import create_run, list_runs, new_run_id, open_run
from tests.runs.builders import NOON, call, make_inputs, spoke, started, stored


@contextmanager
def limited(kind, amount):
    before = resource.getrlimit(kind)
    resource.setrlimit(kind, (amount, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(kind, before)


def test_ids_sort_by_time_and_never_repeat():
    ids = [new_run_id() for _ in range(2000)]
    assert ids == sorted(set(ids))
    assert {len(run_id) for run_id in ids} == {12}


def test_awkward_text_comes_back_as_it_was(tmp_path):
    text = "发票\u2028\x85\r\n\x00 half an emoji \ud83d"
    inputs = make_inputs(text)
    events = [call(reply=text), spoke("writer", "draft", notes={"title": text})]
    run = stored(tmp_path, events, inputs)
    assert run.inputs() == inputs
    assert run.events() == events
    assert as_notes(run.turns()[0].entries) == {"title": text}


def test_an_event_is_on_disk_when_listeners_hear_of_it(tmp_path):
    run, seen = stored(tmp_path), []
    with run.writing([lambda event: seen.append(run.events() == [event])]) as trace:
        trace.record(started())
    assert seen == [True]


def test_a_resumed_run_recalls_its_calls(tmp_path):
    with stored(tmp_path, [call(key="a", reply="paid for")]).writing() as trace:
        trace.record(call(key="b"))
        assert trace.recall("a").reply == "paid for"
        assert trace.recall("c") is None
        assert [made.key for made in trace.calls()] == ["a", "b"]


def test_a_line_torn_at_any_byte_is_mended_by_the_next_write(tmp_path, monkeypatch):
    monkeypatch.setattr(os, "fsync", lambda _: None)
    first, second, third = started(), call(reply="发票"), call(key="next")
    run = stored(tmp_path, [first, second])
    path = run.path / "trace.jsonl"
    whole = path.read_bytes()
    for cut in range(len(whole) + 1):
        path.write_bytes(whole[:cut])
        kept = [first, second][: (cut >= whole.index(b"\n")) + (cut >= len(whole) - 1)]
        assert run.events() == kept
        with run.writing() as trace:
            trace.record(third)
        assert run.events() == [*kept, third]
        assert len([json.loads(line) for line in path.read_bytes().splitlines()]) == len(kept) + 1


def test_a_trace_checked_out_with_crlf_still_opens_and_grows(tmp_path):
    run = stored(tmp_path, [started(), call()])
    path = run.path / "trace.jsonl"
    path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
    with run.writing() as trace:
        trace.record(call(key="b"))
    assert run.events() == [started(), call(), call(key="b")]


def test_a_full_disk_loses_nothing(tmp_path):
    run, paid = stored(tmp_path, [started()]), call(reply="x" * 5000)
    with run.writing() as trace:
        with limited(resource.RLIMIT_FSIZE, 1000), pytest.raises(StorageError, match=f"moot resume {run.id}"):
            trace.record(paid)
        assert run.events() == [started()]
    assert run.events() == [started(), paid]


def test_a_failed_save_keeps_the_old_file_and_leaves_no_other(tmp_path):
    run = stored(tmp_path)
    path = run.save("result.md", "old")
    before = set(run.path.iterdir())
    with limited(resource.RLIMIT_FSIZE, 1000), pytest.raises(StorageError):
        run.save("result.md", "x" * 5000)
    assert path.read_text() == "old"
    assert set(run.path.iterdir()) == before


def test_a_run_appears_whole_or_not_at_all(tmp_path):
    with limited(resource.RLIMIT_FSIZE, 1000), pytest.raises(InputError, match=os.strerror(errno.EFBIG)):
        create_run(tmp_path, make_inputs(notes="x" * 5000))
    assert not list((tmp_path / "runs").iterdir())


def test_an_id_is_never_reused(tmp_path):
    run = stored(tmp_path, [started()])
    with pytest.raises(InputError):
        create_run(tmp_path, make_inputs("Another", run_id=run.id))
    assert run.inputs().brief.text == "Export invoices"


def test_a_second_writer_in_the_same_process_is_refused(tmp_path):
    run = stored(tmp_path)
    with run.writing():
        with pytest.raises(InputError, match="being written"), run.writing():
            pass
        assert writer_of(run.path) == str(os.getpid())
    assert writer_of(run.path) is None


def test_the_lock_holds_against_another_process_until_it_is_killed(tmp_path):
    run = stored(tmp_path)
    script = (
        "import sys, pathlib; from engine.runs.store import Run\n"
        "with Run(pathlib.Path(sys.argv[1])).writing(): print(flush=True); input()"
    )
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "cwd": Path(__file__).parents[2]}
    with subprocess.Popen([sys.executable, "-c", script, run.path], **pipes) as holder:
        holder.stdout.readline()
        with pytest.raises(InputError, match=f"process {holder.pid}"), run.writing():
            pass
        holder.kill()
    with run.writing() as trace:
        trace.record(started())
    assert run.events() == [started()]


def test_a_thousand_runs_at_once_need_few_descriptors(tmp_path, monkeypatch):
    monkeypatch.setattr(os, "fsync", lambda _: None)
    with limited(resource.RLIMIT_NOFILE, 256), ExitStack() as stack:
        for _ in range(1000):
            stack.enter_context(create_run(tmp_path, make_inputs()).writing()).record(started())
    assert [len(run.events()) for run in list_runs(tmp_path)] == [1] * 1000


def test_runs_are_found_by_id_prefix_or_last(tmp_path):
    for run_id, age in [("abc", 2), ("abcd", 3), ("aa", 1), ("zz", 4)]:
        create_run(tmp_path, make_inputs(run_id=run_id, created_at=NOON - timedelta(microseconds=age)))
    (tmp_path / "runs" / "notes.txt").touch()
    open_run(tmp_path, "zz").save("result.md", "touched later")
    assert [open_run(tmp_path, ref).id for ref in ("abc", "z", "last")] == ["abc", "zz", "aa"]
    for ref, message in [("ab", "abc, abcd"), ("q", "No run 'q'"), ("", "No run"), ("../runs", "No run")]:
        with pytest.raises(InputError, match=message):
            open_run(tmp_path, ref)


def test_looking_for_runs_creates_nothing(tmp_path):
    with pytest.raises(InputError, match="no runs in"):
        open_run(tmp_path / "home", "last")
    assert not list(tmp_path.iterdir())


def test_only_a_home_of_its_own_is_hidden_from_git(tmp_path):
    stored(tmp_path / ".moot")
    stored(tmp_path)
    assert (tmp_path / ".moot" / ".gitignore").read_text() == "*\n"
    assert not (tmp_path / ".gitignore").exists()


@pytest.mark.parametrize("junk", [b"{oops", b"[]", b"\xff\xfe\xfd"])
def test_damage_is_named_and_never_written_over(tmp_path, junk):
    run = stored(tmp_path, [started(), call(), call()])
    path = run.path / "trace.jsonl"
    lines = path.read_bytes().splitlines()
    path.write_bytes(damaged := b"\n".join([lines[0], junk, lines[2]]))
    with pytest.raises(InputError, match="line 2 of"), run.writing():
        pass
    assert path.read_bytes() == damaged
    (run.path / "inputs.json").write_bytes(junk)
    with pytest.raises(InputError, match=r"damaged.*inputs\.json"):
        run.inputs()


def test_a_newer_format_asks_for_an_upgrade(tmp_path):
    run = create_run(tmp_path, make_inputs(format_version=3))
    for read in (run.inputs, run.events):
        with pytest.raises(InputError, match=r"format 3.*Upgrade"):
            read()
