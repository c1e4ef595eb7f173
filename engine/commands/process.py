"""How the command line behaves as a process: in pipes, under signals, and at start and exit."""

import atexit
import gc
import io
import signal
import sys
from typing import Any


class _Pipe(io.FileIO):
    """A reader that has left, as `head` does, changes neither the run nor its exit code."""

    _failed = False

    def write(self, data: Any, /) -> int:
        try:
            return super().write(data)
        except OSError as error:
            # Any other failure is reported once, and not again when the buffer is flushed at exit.
            if not (self._failed or isinstance(error, BrokenPipeError)):
                self._failed = True
                raise
            return len(data)


def set_up() -> None:
    # Collecting again and again among the libraries' many classes costs a fifth of start-up and of exit.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    for name in ("stdout", "stderr"):
        stream = getattr(sys, name)
        if stream and stream is getattr(sys, f"__{name}__") and not stream.isatty():
            pipe = io.BufferedWriter(_Pipe(stream.fileno(), "w", closefd=False))
            # A pipe on Windows, or under the C locale, would otherwise refuse Chinese.
            setattr(sys, name, io.TextIOWrapper(pipe, "utf-8", "replace", line_buffering=True))
    # CI cancels a job with SIGTERM, which should leave the same record as Ctrl-C. A job that a script
    # started in the background has Ctrl-C switched off, and needs it back for that.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    signal.signal(signal.SIGTERM, lambda *_: signal.raise_signal(signal.SIGINT))
