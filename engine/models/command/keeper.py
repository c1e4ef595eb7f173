"""Ends the programs that Moot leaves behind if it is killed, and removes their folder.

It reads `+GROUP` as each process group starts and `-GROUP` as it ends. That pipe closes however Moot ends.
Run as a script, and so imports nothing of Moot's.
"""

import os
import shutil
import signal
import sys
from contextlib import suppress
from pathlib import Path


def descendants(ancestor: int) -> list[int]:
    """On Linux. A wrapper such as `timeout` moves its child out of the process group."""
    parents = {}
    for process in Path("/proc").glob("[0-9]*"):
        with suppress(OSError, IndexError):
            parents[int(process.name)] = int((process / "stat").read_bytes().rpartition(b")")[2].split()[1])
    found = [ancestor]
    for each in found:
        found += [child for child, parent in parents.items() if parent == each]
    return found[1:]


def end(leaders: list[int]) -> None:
    """The process groups that any of these lead."""
    for leader in leaders:
        with suppress(OSError):
            os.killpg(leader, signal.SIGKILL)


def keep(folder: str) -> None:
    running: set[int] = set()
    for group in map(int, sys.stdin):
        running = running | {group} if group > 0 else running - {-group}
    for group in running:
        end([group, *descendants(group)])
    shutil.rmtree(folder, ignore_errors=True)


if __name__ == "__main__":
    keep(sys.argv[1])
