"""Time to write a long PRD in each format, and to read its edits back.

python -m tests.benchmarks.rendering
"""

import io
import tempfile
import time
from contextlib import redirect_stdout
from functools import partial
from pathlib import Path

from engine.kinds.reports import EXTENSIONS, print_result, read_edits, write_output
from tests.support.results import inputs_of, large_prd


def seconds(job):
    """Processor time, which other work on the machine hardly changes."""
    start = time.process_time()
    with redirect_stdout(io.StringIO()):
        job()
    return time.process_time() - start


def jobs(result, folder):
    write = partial(write_output, result, inputs=inputs_of(result), events=[])
    return {
        **{f"write {suffix}": partial(write, folder / f"prd{suffix}") for suffix in EXTENSIONS},
        "print to a pipe": partial(print_result, result),
        **{
            f"read {suffix}": partial(read_edits, folder / f"prd{suffix}", result)
            for suffix in (".md", ".docx")
        },
    }


def main():
    print(f"{'':16}{'first, 200':>12}{'again, 200':>12}{'2,000':>10}{'growth':>9}")
    with tempfile.TemporaryDirectory() as small, tempfile.TemporaryDirectory() as large:
        larger = jobs(large_prd(2000), Path(large))
        for name, job in jobs(large_prd(200), Path(small)).items():
            first, again, tenfold = seconds(job), seconds(job), seconds(larger[name])
            print(f"{name:16}{first:10.2f} s{again:10.2f} s{tenfold:8.2f} s{tenfold / again:8.1f}x")


if __name__ == "__main__":
    main()
