"""The transport to a program. Each request is a fresh process, with no shell, in an empty folder."""

import asyncio
import os
import re
import subprocess
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

from engine.evidence.secrets import mask_keys
from engine.models.command.keeper import descendants, end
from engine.models.command.lookup import Program
from engine.models.dialect import with_schema, without_system_role
from engine.models.request import Messages, Request
from engine.models.responses import CallFailure, Completion, Trouble, brief_cause
from engine.models.transport import Exchange

MOST_REPLY_BYTES = 1_000_000
_ERROR_BYTES_KEPT = 4000
_ERROR_CHARACTERS_SHOWN = 400
_SECONDS_TO_DRAIN = 1
_STDOUT = 1
# A coding agent reads the file that follows an @, even with its tools off, and a source may hold one.
_MENTION = re.compile(r"(?<![A-Za-z0-9\\])@")
_OWN_KEY = re.compile(r"MOOT_.*API_KEY")


class _Output(asyncio.SubprocessProtocol):
    def __init__(self) -> None:
        self.reply, self.errors = bytearray(), b""
        self.over, self.drained = asyncio.Event(), asyncio.Event()

    @property
    def flooded(self) -> bool:
        return len(self.reply) > MOST_REPLY_BYTES

    def pipe_data_received(self, fd: int, data: bytes | str) -> None:
        assert isinstance(data, bytes)
        if fd != _STDOUT:
            self.errors = (self.errors + data)[-_ERROR_BYTES_KEPT:]
        elif not self.flooded:
            self.reply += data
        if self.flooded:
            self.over.set()

    def process_exited(self) -> None:
        self.over.set()

    def connection_lost(self, exc: Exception | None) -> None:
        self.drained.set()


class Runner:
    def __init__(self, program: Program, timeout: float) -> None:
        self._program, self._timeout = program, timeout
        self._keeper: subprocess.Popen[bytes] | None = None
        self._folder = ""

    def worded(self, request: Request, messages: Messages) -> Messages:
        """One text, since a program takes no roles and no reply format."""
        turns = without_system_role(with_schema(request, messages))
        text = "\n\n".join(f"[{t['role']}]\n" * (len(turns) > 1) + t["content"] for t in turns)
        return [{"role": "user", "content": _MENTION.sub(r"\\@", text) if self._program.is_preset else text}]

    async def send(self, request: Request, messages: Messages, max_tokens: int) -> Exchange:
        """`max_tokens` cannot be passed on."""
        sent = self.worded(request, messages)
        try:
            self._start_keeper()
            with tempfile.TemporaryDirectory(dir=self._folder, ignore_cleanup_errors=True) as folder:
                status, output = await self._run(sent[0]["content"], folder)
        except TimeoutError:
            raise CallFailure(Trouble.TIMEOUT, f"no whole reply in {self._timeout:g} s") from None
        except OSError as error:
            raise CallFailure(Trouble.REFUSED, f"it could not be started ({error.strerror})") from None
        if output.flooded:
            raise CallFailure(Trouble.REFUSED, f"it wrote more than {MOST_REPLY_BYTES:,} bytes")
        reply = output.reply.decode("utf-8-sig", errors="replace")
        if status:
            said = mask_keys(output.errors.decode(errors="replace").strip() or reply.strip())
            cause = f"it ended with status {status}: {said[-_ERROR_CHARACTERS_SHOWN:]}"
            raise CallFailure(Trouble.EXITED, brief_cause(cause))
        return Exchange(sent, Completion(reply, "stop", prompt_tokens=None, completion_tokens=None))

    def remedy(self, failure: CallFailure) -> str:
        if failure.trouble is Trouble.TIMEOUT:
            return "Raise --timeout, or lower --concurrency."
        if self._program.is_preset:
            return "Check that it is up to date and signed in, or give your own --model-command."
        return "Check that the command works alone. It runs in an empty folder, so give files by full path."

    async def close(self) -> None:
        keeper, self._keeper = self._keeper, None
        if keeper:
            await asyncio.to_thread(keeper.communicate)

    async def _run(self, prompt: str, folder: str) -> tuple[int | None, _Output]:
        environment = {name: value for name, value in os.environ.items() if not _OWN_KEY.fullmatch(name)}
        with tempfile.TemporaryFile() as stdin:
            stdin.write(prompt.encode(errors="replace"))
            stdin.seek(0)
            process, output = await asyncio.get_running_loop().subprocess_exec(
                _Output, *self._program.arguments, stdin=stdin, cwd=folder,
                env=environment | {"PWD": folder}, start_new_session=True,
            )  # fmt: skip
        group = process.get_pid()
        self._tell_keeper(group)
        try:
            await asyncio.wait_for(output.over.wait(), self._timeout)
        finally:
            # Also after a reply: a child that lives on would hold the pipe open.
            end([group, *(descendants(group) if process.get_returncode() is None else [])])
            self._tell_keeper(-group)
            try:
                with suppress(TimeoutError):
                    await asyncio.wait_for(output.drained.wait(), _SECONDS_TO_DRAIN)
            finally:
                process.close()
        return process.get_returncode(), output

    def _start_keeper(self) -> None:
        if self._keeper is None:
            self._folder = tempfile.mkdtemp(prefix="moot-")
            self._keeper = subprocess.Popen(
                [sys.executable, "-I", "-S", Path(__file__).with_name("keeper.py"), self._folder],
                stdin=subprocess.PIPE, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL,
                bufsize=0, start_new_session=True,
            )  # fmt: skip

    def _tell_keeper(self, group: int) -> None:
        if self._keeper and self._keeper.stdin:
            with suppress(OSError):
                self._keeper.stdin.write(b"%+d\n" % group)
