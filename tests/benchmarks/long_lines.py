"""Whether the rules take time in proportion to size, when the whole text is one line.

Run with: python tests/benchmarks/long_lines.py
"""

import time

from engine.checks.load import load_checklists
from engine.checks.rules import check_document
from engine.records.evidence import Source

SMALL, LARGE = 500_000, 5_000_000
SHAPES = {
    "prose": "The desk prints a label for each parcel that arrives before noon. ",
    "faults": "The the cap on FR-7 is TBD, and the desk must print it quickly as in [the plan](#plan). ",
    "no full stop": "parcel label desk ",
    "no space": "a",
    "Chinese": "前台应尽快为中午之前到达的包裹打印标签，并通知收件人。",
    "markup": "<code> [a]( ~~ <b x=1 `` ",
}


def seconds(checklists, unit, size):
    """Processor time, which other load on the machine disturbs less than it does the clock."""
    source = Source(name="spec.md", format="markdown", text=unit * (size // len(unit.encode())))
    start = time.process_time()
    check_document(checklists, source, "en")
    return time.process_time() - start


def main():
    core = load_checklists(["core"])
    for name, unit in SHAPES.items():
        seconds(core, unit, 1000)
        small, large = seconds(core, unit, SMALL), seconds(core, unit, LARGE)
        print(f"{name:12} 5 MB: {large:5.1f} s, {large / small:.1f} times as long as 0.5 MB")


if __name__ == "__main__":
    main()
