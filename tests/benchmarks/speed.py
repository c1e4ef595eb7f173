"""What Moot itself adds to a run, against an endpoint that takes 2 s a call.

python -m tests.benchmarks.speed
"""

import compileall
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from engine.records.result import BaseResult
from engine.runs.store import open_run
from engine.runs.timing import sequential_steps
from tests.support.endpoint import Endpoint
from tests.support.scripts import NOTHING, REPO, SCOPE, raising

MOOT = Path(sys.executable).with_name("moot")
CHECKS = ("hidden-cost", "weak-evidence", "misread-fact")


def timed(*command, **environment):
    """Wall seconds, and the peak memory in MB."""
    began = time.monotonic()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, env=os.environ | environment)
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0, command
    return time.monotonic() - began, usage.ru_maxrss / 1024


def seconds_in_flight(requests):
    busy = reached = 0
    for seen in sorted(requests, key=lambda seen: seen.began):
        busy += max(0, seen.ended - max(seen.began, reached))
        reached = max(reached, seen.ended)
    return busy


def start_up():
    pairs = [(timed(MOOT, "--help")[0], timed(sys.executable, "-c", "import click")[0]) for _ in range(21)]
    own, bare = map(statistics.median, zip(*pairs, strict=True))
    print(f"moot --help: {own / bare:.2f} times `import click` ({own * 1000:.0f} ms)")


def one_decision(name, script, endpoint, environment):
    ratios = []
    for _ in range(5):
        script(endpoint)
        wall, _ = timed(MOOT, *SCOPE, "-q", **environment)
        ratios.append(wall / seconds_in_flight(endpoint.requests))
    run = open_run(Path(environment["MOOT_HOME"]), "last")
    print(
        f"{name} ({run.result(BaseResult).stop_reason}): {sequential_steps(run.events())} sequential steps; "
        f"the process took {statistics.median(ratios):.3f} times the time in flight "
        f"({min(ratios):.3f} to {max(ratios):.3f})"
    )


def batch(count, folder, environment):
    jobs = folder / f"{count}.jsonl"
    lines = (
        {"question": f"Ship feature {n} of {time.time()}?", "options": ["Yes", "No"]}
        | {"sources": [str(REPO / "samples/scope/sources")]}
        for n in range(count)
    )
    jobs.write_text("\n".join(map(json.dumps, lines)))
    return timed(MOOT, "batch", jobs, "-q", "--concurrency", "400", **environment)


def agreeable(endpoint):
    endpoint.reset()
    endpoint.on("reviewer", "review", NOTHING)
    endpoint.on("arbiter", "decide", {"ruling": "OPT2"})


def quarrelsome(endpoint):
    endpoint.reset()
    for check in CHECKS:
        endpoint.on("reviewer", "review", raising({"check": f"decision-risk.{check}"}), times=1)


def main():
    # pip compiles what it installs, but not an editable checkout.
    compileall.compile_dir(REPO / "engine", quiet=1)
    start_up()
    with Endpoint(delay=2) as endpoint, tempfile.TemporaryDirectory() as folder:
        environment = {"MOOT_HOME": folder, "MOOT_MODEL": "custom:scripted", "MOOT_BASE_URL": endpoint.url}
        one_decision("A sound draft", agreeable, endpoint, environment)
        one_decision("A new objection each round, and a tie-break", quarrelsome, endpoint, environment)

        agreeable(endpoint)
        one, hundred = (batch(count, Path(folder), environment)[0] for count in (1, 100))
        print(f"100 decisions: {hundred / one:.2f} times one ({one:.1f} s)")
        agreeable(endpoint)
        seconds, megabytes = batch(1000, Path(folder), environment)
        print(f"1,000 decisions: {megabytes:.0f} MB at most, {seconds:.0f} s")
        agreeable(endpoint)
        endpoint.delay = 0
        seconds, _ = batch(300, Path(folder), environment)
        print(f"With no delay, one process makes {len(endpoint.requests) / seconds:.0f} calls a second")


if __name__ == "__main__":
    main()
