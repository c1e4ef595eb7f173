"""What recording an event costs, with few runs open and with many, against a bare synced append."""

import os
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

from engine.runs.disk import encode
from engine.runs.store import create_run
from tests.runs.builders import call, make_inputs

EVENT = call(reply="x" * 20_000)
EVENTS = 3000


def recording(home: Path, runs: int) -> float:
    with ExitStack() as stack:
        traces = [stack.enter_context(create_run(home, make_inputs()).writing()) for _ in range(runs)]
        start = time.perf_counter()
        for number in range(EVENTS):
            traces[number % runs].record(EVENT)
        return (time.perf_counter() - start) / EVENTS


def appending(path: Path) -> float:
    line, start = encode(EVENT), time.perf_counter()
    with path.open("ab", buffering=0) as file:
        for _ in range(EVENTS):
            file.write(line)
            os.fsync(file.fileno())
    return (time.perf_counter() - start) / EVENTS


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        floor = appending(Path(folder, "bare"))
        print(f"bare append   {floor * 1000:.2f} ms")
        for runs in (1, 1000):
            seconds = recording(Path(folder, str(runs)), runs)
            print(f"{runs:4} runs open {seconds * 1000:.2f} ms an event, {seconds / floor:.1f} times that")
