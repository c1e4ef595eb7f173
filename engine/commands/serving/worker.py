"""The process that holds one debate for the server. It outlives the server, so no call in flight is lost."""

import asyncio
import sys
from contextlib import suppress
from pathlib import Path

from engine import api
from engine.commands.process import set_up
from engine.commands.serving.workspace import Workspace
from engine.errors import MootError

WANTED = ".served"
"""A file in a run's folder, for as long as a host wants the run to go on."""
LOOK_SECONDS = 0.2


def main() -> int:
    """The run's folder is the argument. The workspace comes on standard input, where `ps` cannot see it."""
    set_up()
    workspace = Workspace.model_validate_json(sys.stdin.buffer.read())
    workspace.confine()
    try:
        with suppress(asyncio.CancelledError, KeyboardInterrupt):
            asyncio.run(_hold(Path(sys.argv[1]), workspace))
    except MootError as error:
        print(error, file=sys.stderr)
        return error.exit_code
    return 0


async def _hold(folder: Path, workspace: Workspace) -> None:
    wanted = folder / WANTED
    if not wanted.exists():
        return
    debate = asyncio.ensure_future(api.aresume(folder.name, **workspace.flags))
    while wanted.exists() and not debate.done():
        await asyncio.wait([debate], timeout=LOOK_SECONDS)
    debate.cancel()
    await debate
    # An interrupt does not come here, so a run that a shutdown stopped is taken up again.
    wanted.unlink(missing_ok=True)
