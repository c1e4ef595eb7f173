"""Run Moot as a real process, and see what it leaves behind. Needs Linux's /proc."""

import io
import multiprocessing
import os
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from pathlib import Path

CLI = Path(__file__).parents[2] / "cli.py"
_HEAVY_MODULES = [
    "pytest", "openai.resources.chat", "engine.api", "engine.commands.delivery", "engine.debate.chat",
    "engine.models.caller", "engine.models.connection", "engine.models.seat",
]  # fmt: skip


@contextmanager
def moot_process(*arguments, **options):
    command = [sys.executable, str(CLI), *map(str, arguments)]
    pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(command, text=True, **pipes, **options) as process:
        try:
            yield process
        finally:
            process.kill()


def fork_moot(*arguments):
    """Start Moot from a process that has done the imports, which saves seconds. Its output is dropped."""
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(_HEAVY_MODULES)
    process = context.Process(target=_main, args=[list(map(str, arguments)), dict(os.environ)], daemon=True)
    process.start()
    return process


def _main(arguments, environment):
    import cli

    os.environ.clear()
    os.environ.update(environment)
    sys.argv, sys.stdout = ["moot", *arguments], io.StringIO()
    sys.exit(cli.main())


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
