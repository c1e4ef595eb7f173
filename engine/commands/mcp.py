"""`moot mcp`."""

from importlib.util import find_spec
from pathlib import Path
from typing import Any

import click

from engine.commands.common import model_options


@click.command()
@click.argument(
    "folders", nargs=-1, metavar="[FOLDER]...",
    type=click.Path(exists=True, file_okay=False, resolve_path=True, path_type=Path),
)  # fmt: skip
@model_options
def mcp(folders: tuple[Path, ...], **flags: Any) -> None:
    """Serve Moot's jobs to a coding agent, over MCP on standard input and output.

    It reads only under each FOLDER, by default the working directory. Only these flags and your settings
    choose the model.

    \b
    Example:
      claude mcp add moot -- moot mcp -m qwen:qwen-plus
    """
    from engine.errors import InputError

    if find_spec("mcp") is None:
        raise InputError("`moot mcp` needs the MCP SDK. Install Moot with its extra, as 'moot[mcp]'.")
    from engine.commands.serving.server import serve
    from engine.commands.serving.workspace import Workspace

    serve(Workspace.entered(folders or [Path.cwd()], flags))
