"""Time to look for a figure that no source holds, which reads every source to its end."""

import random
import time

from engine.checks.figures import KnownFigures

CHANCE = random.Random(1)
LINES = {
    "prose": lambda: (
        "The support team reported that the export often fails for the larger accounts, and that nobody "
        f"has found the cause so far. It happened to {CHANCE.randrange(900)} customers this quarter.\n"
    ),
    "Chinese": lambda: (
        f"客服团队反馈，导出功能在大客户那里经常失败，一直没有找到原因，本季度影响{CHANCE.randrange(900)}家。\n"
    ),
    "table": lambda: (
        f"2026-03-{CHANCE.randrange(1, 29):02},north,{CHANCE.randrange(10**6)},{CHANCE.random() * 900:.2f}\n"
    ),
}


def seconds_for(text: str) -> float:
    start = time.process_time()
    assert KnownFigures([text]).unsourced("It saves 12.3456%.")
    return time.process_time() - start


if __name__ == "__main__":
    for name, line in LINES.items():
        per_megabyte = 10**6 // len(line().encode())
        small, large = (seconds_for("".join(line() for _ in range(size * per_megabyte))) for size in (2, 20))
        print(f"{name:8} 2 MB {small:.2f} s   20 MB {large:.2f} s   ratio {large / small:.1f}")
