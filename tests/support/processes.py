"""Run Moot as a real process, and see what it leaves behind. Needs Linux's /proc."""

import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from pathlib import Path

CLI = Path(__file__).parents[2] / "cli.py"


@contextmanager
def moot_process(*arguments, **options):
    command = [sys.executable, str(CLI), *map(str, arguments)]
    pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(command, text=True, **pipes, **options) as process:
        try:
            yield process
        finally:
            process.kill()


def wait_until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (outcome := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.01)
    return outcome


def children_of(parent, command_part):
    found = []
    for folder in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):
            if (
                _status(folder)[1] == str(parent)
                and command_part.encode() in (folder / "cmdline").read_bytes()
            ):
                found.append(int(folder.name))
    return found


def is_alive(pid):
    with suppress(OSError):
        return _status(Path(f"/proc/{pid}"))[0] != "Z"
    return False


def _status(folder):
    return (folder / "stat").read_text().rpartition(")")[2].split()
