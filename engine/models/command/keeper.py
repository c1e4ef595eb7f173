"""Ends the programs that Moot leaves behind if it is killed, and removes their folder.

It reads `+GROUP` as each process group starts and `-GROUP` as it ends. That pipe closes however Moot ends.
Run as a script, and so imports nothing of Moot's.
"""

import os
import shutil
import signal
import sys
from contextlib import suppress


def keep(folder: str) -> None:
    running: set[int] = set()
    for group in map(int, sys.stdin):
        running = running | {group} if group > 0 else running - {-group}
    for group in running:
        with suppress(OSError):
            os.killpg(group, signal.SIGKILL)
    shutil.rmtree(folder, ignore_errors=True)


if __name__ == "__main__":
    keep(sys.argv[1])
