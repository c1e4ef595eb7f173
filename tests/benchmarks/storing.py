"""What stored passages add to a run's folder, and what they save when it is opened again.

    python -m tests.benchmarks.storing [MEGABYTES]

Times are CPU seconds.
"""

import sys
import tempfile
import time
from pathlib import Path

from engine.evidence.library import Library
from engine.evidence.load import load_document
from engine.runs.disk import encode
from engine.runs.store import create_run
from tests.benchmarks.indexing import write
from tests.runs.builders import make_inputs


def seconds_to_open(run):
    started = time.process_time()
    passages = len(Library(run.inputs().sources))
    return time.process_time() - started, passages


def main():
    megabytes = float(sys.argv[1]) if len(sys.argv) > 1 else 20
    print(f"{megabytes:g} MB          passages  size vs text alone  to open  vs splitting again")
    with tempfile.TemporaryDirectory() as folder:
        for name in ("prose.md", "chinese.md", "table.csv", "records.jsonl"):
            write(path := Path(folder, name), megabytes * 2**20)
            inputs = make_inputs()
            inputs.sources = [load_document(str(path))]
            bare = encode(inputs)
            run = create_run(Path(folder, "home"), inputs)
            size = (run.path / "inputs.json").stat().st_size / len(bare)
            stored, passages = seconds_to_open(run)
            run.save("inputs.json", bare)
            split = seconds_to_open(run)[0]
            print(f"{name:<15}{passages:>8}{size:>19.2f}x{stored:>7.1f} s{stored / split:>19.2f}x")


if __name__ == "__main__":
    main()
