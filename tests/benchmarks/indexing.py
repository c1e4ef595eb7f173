"""Time and peak memory to read, split, index and search generated text, and how they grow with its size.

    python tests/benchmarks/indexing.py [MEGABYTES]

Each figure comes from a fresh process. Times are CPU seconds.
"""

import json
import random
import resource
import string
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from itertools import accumulate
from multiprocessing import get_context
from pathlib import Path

from engine.evidence.library import Library
from engine.evidence.load import load_document

rng = random.Random(0)
WORDS = ["".join(rng.choices(string.ascii_lowercase, k=rng.randint(2, 9))) for _ in range(50_000)]
HAN_WORDS = ["".join(chr(0x4E00 + int(3000 * rng.random() ** 3)) for _ in range(2)) for _ in WORDS]
ZIPF = list(accumulate(1 / rank for rank in range(1, len(WORDS) + 1)))


def english(count):
    return " ".join(rng.choices(WORDS, cum_weights=ZIPF, k=count)).capitalize() + "."


def chinese(count):
    return "".join(rng.choices(HAN_WORDS, cum_weights=ZIPF, k=count)) + "。"


SHAPES = {
    "prose.md": lambda n: f"## {english(3)}\n\n" * (n % 8 == 0) + f"{english(20)} {english(25)}\n\n",
    "chinese.md": lambda n: f"{chinese(20)}{chinese(25)}\n\n",
    "chat.txt": lambda n: f"[{n % 24:02}:{n % 60:02}] {WORDS[n % 9]}: {english(9)}\n",
    "table.csv": lambda n: f"{n},{english(3)},{rng.randrange(9999)},{english(2)}\n",
    "one-line.txt": lambda n: english(20) + " ",
    "records.jsonl": lambda n: json.dumps({"id": n, "text": english(15)}) + "\n",
    "page.html": lambda n: f"<p>{english(20)} <b>{english(5)}</b></p>\n",
}


def write(path, size):
    with path.open("wb") as file:
        count = 0
        while file.tell() < size:
            file.write(SHAPES[path.name](count).encode())
            count += 1


def measure(path):
    queries = [(chinese if "chinese" in path.name else english)(count) for count in (15, 4, 4)]
    started = time.process_time()
    library = Library([load_document(str(path))])
    library.select(queries, 12_000)
    indexed = time.process_time()
    library.select(queries, 12_000)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    return len(library), indexed - started, time.process_time() - indexed, peak


def main():
    megabytes = float(sys.argv[1]) if len(sys.argv) > 1 else 20
    print(
        f"{megabytes:g} MB         passages  to first result  next search  peak MB  time vs a quarter of it"
    )
    with (
        tempfile.TemporaryDirectory() as folder,
        ProcessPoolExecutor(1, mp_context=get_context("spawn"), max_tasks_per_child=1) as pool,
    ):
        for name in SHAPES:
            path, runs = Path(folder, name), []
            for share in (0.25, 1):
                write(path, share * megabytes * 2**20)
                runs.append(pool.submit(measure, path).result())
            passages, first, later, peak = runs[1]
            growth = first / runs[0][1]
            print(f"{name:<14}{passages:>8}{first:>15.1f} s{later:>11.2f} s{peak:>9.0f}{growth:>8.1f}x")


if __name__ == "__main__":
    main()
