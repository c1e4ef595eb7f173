"""What Moot itself adds to a run, against an endpoint that takes 2 s a call.

python -m tests.benchmarks.speed [OTHER_MOOT]

OTHER_MOOT is the `moot` program of another release. The two take turns, so both meet the same load.
"""

import compileall
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from functools import partial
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


def spread(values):
    return f"{statistics.median(values):.3f} ({min(values):.3f} to {max(values):.3f})"


def in_turn(title, measure, programs, times):
    rounds = [[measure(program) for program in programs] for _ in range(times)]
    print(f"{title}: {', against '.join(map(spread, zip(*rounds, strict=True)))}", flush=True)


def start_up(program):
    return timed(program, "--help")[0] / timed(sys.executable, "-c", "import click")[0]


def over_model_time(program, script, endpoint, environment):
    script(endpoint)
    wall, _ = timed(program, *SCOPE, "-q", **environment)
    return wall / seconds_in_flight(endpoint.requests)


def batch(program, count, endpoint, environment):
    agreeable(endpoint)
    jobs = Path(environment["MOOT_HOME"]) / f"{count}.jsonl"
    lines = (
        {"question": f"Ship feature {n} of {time.time()}?", "options": ["Yes", "No"]}
        | {"sources": [str(REPO / "samples/scope/sources")]}
        for n in range(count)
    )
    jobs.write_text("\n".join(map(json.dumps, lines)))
    return timed(program, "batch", jobs, "-q", "--concurrency", "400", **environment)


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
    # This release goes last, so the last run is its own.
    programs = [*sys.argv[1:], MOOT]
    print(", against ".join(map(str, programs)))
    in_turn("moot --help over `import click`", start_up, programs, 41)
    with Endpoint(delay=2) as endpoint, tempfile.TemporaryDirectory() as folder:
        environment = {"MOOT_HOME": folder, "MOOT_MODEL": "custom:scripted", "MOOT_BASE_URL": endpoint.url}
        for script in (agreeable, quarrelsome):
            measure = partial(over_model_time, script=script, endpoint=endpoint, environment=environment)
            in_turn(f"Wall time over time in flight, {script.__name__}", measure, programs, 5)
            run = open_run(Path(folder), "last")
            print(f"  {run.result(BaseResult).stop_reason}, in {sequential_steps(run.events())} steps")

        jobs = partial(batch, endpoint=endpoint, environment=environment)
        in_turn("100 decisions over one", lambda each: jobs(each, 100)[0] / jobs(each, 1)[0], programs, 3)
        in_turn("Peak MB for 1,000 decisions", lambda each: jobs(each, 1000)[1], programs, 1)

        def calls_a_second(program):
            seconds, _ = jobs(program, 300)
            return len(endpoint.requests) / seconds

        endpoint.delay = 0
        in_turn("Calls a second, with no delay", calls_a_second, programs, 1)


if __name__ == "__main__":
    main()
