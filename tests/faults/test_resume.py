"""However a run is stopped, `moot resume` gives the same result and pays for no finished call again."""

import errno
import itertools
import os
import resource
import signal
from collections import Counter
from pathlib import Path

import pytest

from engine.models.embedded.catalogue import TINY
from engine.models.embedded.download import fetch
from tests.faults.jobs import DECIDE, JOBS, RESUME, newest_trace, recorded_calls, substance
from tests.support.endpoint import Wire
from tests.support.processes import children_of, fork_moot, is_alive, moot_process, wait_until

HANG = Wire(travel="hang")


def undisturbed(moot, endpoint, job=DECIDE):
    """The result and the calls of a run that nothing stops."""
    result, calls = substance(moot(*job).json), asked(endpoint)
    assert result["status"] == "complete"
    endpoint.reset()
    return result, calls


def asked(endpoint):
    return Counter(seen.digest for seen in endpoint.requests)


def run_until_killed(endpoint, answered, *arguments):
    """Answer so many calls, and `kill -9` the process while the next is in flight. Returns its exit code."""
    before, numbers = len(endpoint.requests), itertools.count()
    endpoint.on(reply=lambda _: HANG if next(numbers) == answered else Wire(), times=answered + 1)
    process = fork_moot(*arguments, "--concurrency", 1)
    wait_until(lambda: len(endpoint.requests) > before + answered or not process.is_alive())
    process.kill()
    process.join()
    return process.exitcode


def test_a_kill_at_any_call_repeats_that_call_alone(moot, endpoint):
    result, calls = undisturbed(moot, endpoint)
    for answered in range(calls.total()):
        endpoint.reset()
        assert run_until_killed(endpoint, answered, *DECIDE) == -signal.SIGKILL
        in_flight = endpoint.requests[-1].digest

        resumed = moot(*RESUME).json

        assert substance(resumed) == result
        assert asked(endpoint) == calls + Counter([in_flight])
        assert resumed["usage"]["calls"] == calls.total()


@pytest.mark.parametrize("job", ["prd", "review"])
def test_a_run_that_is_killed_after_every_call_still_gets_there(job, moot, endpoint):
    result, calls = undisturbed(moot, endpoint, JOBS[job])

    codes = [run_until_killed(endpoint, 0, *JOBS[job])]
    # What a resumed run needs is frozen in its folder.
    Path("notes.md").unlink()
    Path("spec.md").write_text("Changed since.")
    codes += [run_until_killed(endpoint, 1, *RESUME) for _ in range(calls.total())]

    assert codes == [-signal.SIGKILL] * calls.total() + [0]
    assert substance(moot("show", "last", "--json").json) == result
    assert asked(endpoint) == calls + calls


def test_a_trace_torn_in_any_line_resumes(moot, endpoint):
    result, calls = undisturbed(moot, endpoint)
    trace = newest_trace()
    lines = trace.read_bytes().splitlines(keepends=True)
    for whole, torn in enumerate(lines):
        trace.write_bytes(b"".join(lines[:whole]) + torn[: len(torn) // 2])
        for rendered in trace.parent.glob("result.*"):
            rendered.unlink()
        endpoint.reset()

        assert substance(moot(*RESUME).json) == result
        assert len(endpoint.requests) == calls.total() - recorded_calls(lines[:whole])


def test_ctrl_c_does_not_wait_for_a_reply_and_starts_no_call(moot, endpoint):
    result, calls = undisturbed(moot, endpoint)
    endpoint.on("arbiter", "decide", HANG, times=1)
    with moot_process(*DECIDE, "--concurrency", 1) as process:
        wait_until(lambda: endpoint.asked("arbiter", "decide"))
        process.send_signal(signal.SIGINT)
        stdout, stderr = process.communicate(timeout=30)

    assert process.returncode == 130 and "Traceback" not in stderr
    assert '"stop_reason": "interrupted"' in stdout
    assert len(endpoint.asked("arbiter", "decide")) == 1
    assert substance(moot(*RESUME).json) == result
    assert len(endpoint.requests) == calls.total() + 1


def test_a_disk_that_fills_at_any_write(moot, endpoint, monkeypatch):
    result, calls = undisturbed(moot, endpoint)
    for writes in itertools.count():
        numbers = itertools.count()

        def fsync(_, numbers=numbers, writes=writes):
            if next(numbers) >= writes:
                raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

        endpoint.reset()
        with monkeypatch.context() as full_disk:
            full_disk.setattr(os, "fsync", fsync)
            stopped = moot(*DECIDE, "--concurrency", 1)
        if stopped.code == 0:
            break
        assert "No space left" in stopped.stdout + stopped.stderr
        if stopped.code == 2:
            assert endpoint.requests == []
        else:
            assert stopped.code == 3
            assert substance(moot(*RESUME).json) == result
            assert len(endpoint.requests) <= calls.total() + 1
    assert writes > calls.total()


def test_a_write_that_the_system_cuts_short(moot, endpoint):
    result, calls = undisturbed(moot, endpoint)
    limit = newest_trace().stat().st_size * 3 // 4
    with moot_process(*DECIDE, "--concurrency", 1) as process:
        wait_until(lambda: resource.prlimit(process.pid, resource.RLIMIT_FSIZE, (limit, limit)))
        stdout, stderr = process.communicate(timeout=60)

    assert process.returncode == 3 and "Traceback" not in stderr and '"status": "incomplete"' in stdout
    assert substance(moot(*RESUME).json) == result
    assert len(endpoint.requests) <= calls.total() + 1


@pytest.mark.parametrize(
    ("flag", "low", "high"), [("--token-budget", 4000, 90_000), ("--max-cost", 0.004, 1)]
)
def test_a_spent_budget_holds_over_resumes_until_it_is_raised(flag, low, high, moot, endpoint):
    Path("moot.toml").write_text('[prices."custom:scripted"]\ninput = 1\noutput = 1')
    result, calls = undisturbed(moot, endpoint)

    stopped = moot(*DECIDE, flag, low)

    usage, paid = stopped.json["usage"], len(endpoint.requests)
    assert (stopped.code, stopped.json["stop_reason"]) == (3, "budget") and flag in stopped.json["error"]
    assert 0 < usage["prompt_tokens"] + usage["completion_tokens"] <= 4000
    assert (moot(*RESUME).json["stop_reason"], len(endpoint.requests)) == ("budget", paid)
    assert substance(moot(*RESUME, flag, high).json) == result
    assert asked(endpoint) == calls


def test_a_raised_budget_stays_raised(moot, endpoint):
    moot(*DECIDE, "--token-budget", 4000)
    endpoint.on("arbiter", reply=Wire(status=401, body=""), times=1)
    assert moot(*RESUME, "--token-budget", 90_000).json["stop_reason"] == "error"
    assert moot(*RESUME).json["status"] == "complete"


def test_a_cost_budget_without_prices_is_refused_before_any_call(moot, endpoint):
    refused = moot(*DECIDE, "--max-cost", 1)
    assert (refused.code, endpoint.requests) == (2, []) and "prices" in refused.stderr


def test_a_second_process_cannot_write_a_live_run(moot, endpoint):
    endpoint.on("reviewer", reply=HANG, times=1)
    first = fork_moot(*DECIDE)
    wait_until(lambda: endpoint.asked("reviewer"))
    written = newest_trace().read_bytes()

    second = moot(*RESUME)

    assert second.code == 2 and f"process {first.pid}" in second.stderr
    assert newest_trace().read_bytes() == written
    first.kill()
    first.join()
    assert moot(*RESUME).json["status"] == "complete"


@pytest.mark.parametrize("stop", [signal.SIGKILL, signal.SIGINT], ids=["kill -9", "Ctrl-C"])
def test_no_embedded_server_is_left_behind(stop):
    fetch(TINY, print)
    process = fork_moot(*DECIDE, "-m", "embedded:smollm2-135m")
    [server] = wait_until(lambda: children_of(process.pid, "child.py"))
    wait_until(lambda: b'"call"' in newest_trace().read_bytes())
    assert is_alive(server)

    os.kill(process.pid, stop)
    process.join()

    wait_until(lambda: not is_alive(server), seconds=20)
