"""How reading grows with the length of one line, and how soon a folder past a limit is refused.

    python tests/benchmarks/loading.py

Times are CPU seconds. In linear time, four times the size takes four times as long.
"""

import json
import tempfile
import time
from pathlib import Path

from engine.errors import InputError
from engine.evidence import limits
from engine.evidence.library import Library
from engine.evidence.load import load_sources

WORDS = "the plan is fine "
LINES = {
    "words.txt": lambda size: WORDS * (size // len(WORDS)),
    "unbroken.txt": lambda size: "a" * size,
    "chinese.md": lambda size: "计划可行" * (size // 12),
    "fence.md": lambda size: "`" * size + "\ncode",
    "row.csv": lambda size: "cell," * (size // 5),
    "minified.json": lambda size: json.dumps([{"note": WORDS * 5}] * (size // 99)),
    "body.eml": lambda size: "From: a@b.example\n\n" + WORDS * (size // len(WORDS)),
    "cue.vtt": lambda size: "00:01.000 --> 00:02.000\n" + WORDS * (size // len(WORDS)),
}


def seconds_to_search(path):
    started = time.process_time()
    Library(load_sources([str(path)], home=path.parent / ".moot").sources).select(["plan"], 4000)
    return time.process_time() - started


def seconds_to_refuse(folder, files, size):
    folder.mkdir()
    for number in range(files):
        (folder / f"{number}.txt").write_text((WORDS * (size // len(WORDS) + 1))[:size])
    started = time.process_time()
    try:
        load_sources([str(folder)], home=folder / ".moot")
    except InputError:
        return time.process_time() - started
    raise AssertionError("The folder was not refused.")


def main():
    with tempfile.TemporaryDirectory() as folder:
        print("One line        1.25 MB    5 MB   ratio")
        for name, line in LINES.items():
            path, times = Path(folder, name), []
            for size in (1000, 5 * limits.MEGABYTE // 4, 5 * limits.MEGABYTE):  # The first pays for imports.
                path.write_text(line(size), encoding="utf-8")
                times.append(seconds_to_search(path))
            print(f"{name:<15}{times[1]:>6.2f} s{times[2]:>6.2f} s{times[2] / times[1]:>8.1f}")
        for files, size in ((21, 10 * limits.MEGABYTE), (limits.MAX_FILES + 1, 100)):
            seconds = seconds_to_refuse(Path(folder, str(files)), files, size)
            print(f"{files:,} files of {size:,} bytes are refused in {seconds:.2f} s")


if __name__ == "__main__":
    main()
