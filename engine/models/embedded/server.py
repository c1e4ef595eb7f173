"""Start and stop the child process that serves a local model."""

import asyncio
import json
import os
import secrets
import signal
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

from engine.errors import ModelError
from engine.models.embedded.catalogue import LocalModel


class LocalServer:
    def __init__(self, model: LocalModel, window_tokens: int) -> None:
        self.key = secrets.token_urlsafe()
        self._model = model
        self._window_tokens = window_tokens
        self._process: asyncio.subprocess.Process | None = None

    @property
    def running(self) -> bool:
        return self._process is not None and self._process.returncode is None

    async def start(self) -> str:
        """Load the model and return the server's base URL."""
        await self.stop()
        options = {
            "path": str(self._model.path),
            "key": self.key,
            "window_tokens": self._window_tokens,
            "prefix_cache_mib": self._model.prefix_cache_mib,
            "threads": self._model.threads,
        }
        with tempfile.TemporaryFile() as log:
            # Neither -P nor the working directory lets a file of the user's pass for a module.
            self._process = process = await asyncio.create_subprocess_exec(
                sys.executable,
                "-P",
                Path(__file__).with_name("child.py"),
                cwd=sys.prefix,
                # Spinning threads lose two thirds of their speed as soon as anything else wants a core.
                env={"OMP_WAIT_POLICY": "PASSIVE", **os.environ},
                stdin=asyncio.subprocess.PIPE,
                stdout=asyncio.subprocess.PIPE,
                stderr=log,
                start_new_session=True,
            )
            assert process.stdin and process.stdout
            process.stdin.write(json.dumps(options).encode() + b"\n")
            if address := (await process.stdout.readline()).decode().strip():
                return f"{address}/v1"
            status = await process.wait()
            log.seek(0)
            raise ModelError(self._explain(status, log.read().decode(errors="replace")))

    async def stop(self) -> None:
        process, self._process = self._process, None
        if process:
            with suppress(ProcessLookupError):
                process.kill()
            await process.communicate(b"")

    def _explain(self, status: int, log: str) -> str:
        lines = log.strip().splitlines() or [f"exit status {status}"]
        if "libgomp" in log:
            cause, remedy = "the system has no libgomp.so.1", "Install libgomp1 (libgomp on Fedora)"
        elif status == -signal.SIGILL:
            cause, remedy = "this processor lacks AVX2", "Use another machine"
        elif load_error := next((line for line in lines if "error loading model" in line), None):
            cause = load_error.partition("error loading model")[2].strip(": ")
            remedy = f"Delete {self._model.path} and download it again"
        else:
            cause, remedy = lines[-1], "Check that 5 GB of memory are free"
        return (
            f"The embedded model {self._model.name} could not start: {cause}. "
            f"{remedy}, or name another model with --model."
        )
