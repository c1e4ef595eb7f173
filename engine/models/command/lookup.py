"""Which program `command:NAME` runs. A project's files may have come from anybody, so they have no say."""

import os
import shlex
import shutil
import sys
import tomllib
from dataclasses import dataclass
from pathlib import Path

from engine.errors import InputError
from engine.settings import FLAG, Settings, user_settings_file

COMMAND = "command"
_FOLDER = Path(__file__).parent


@dataclass(frozen=True)
class Program:
    arguments: tuple[str, ...]
    """The first is an absolute path."""
    is_preset: bool = False


def program_for(name: str, settings: Settings) -> Program:
    """`name` is `command:NAME`, or for a preset `command:NAME:MODEL`."""
    if sys.platform == "win32":
        raise InputError("A command can be the model on Linux and macOS only. On Windows, run Moot in WSL.")
    if settings.model_command:
        typed = settings.origins.get("model_command") == FLAG
        where = "--model-command" if typed else "MOOT_MODEL_COMMAND"
        return Program(_located(_split(settings.model_command, where), where, typed=typed))
    if name not in settings.named_in_person:
        raise InputError(
            f"The model {name!r} would run a program, which moot.toml, .env and saved runs cannot ask for. "
            "If you want it, name it with -m or --role-model, or give its --model-command."
        )
    own = name.partition(":")[2].strip()
    if own in settings.commands:
        where = f"commands.{own} in {user_settings_file()}"
        return Program(_located(_split(settings.commands[own], where), where))
    presets = tomllib.loads((_FOLDER / "presets.toml").read_text(encoding="utf-8"))
    preset, _, model = own.partition(":")
    if preset not in presets:
        raise InputError(
            f"There is no command {own!r}. Use one of {', '.join([*presets, *settings.commands])}, "
            "or give the program with --model-command."
        )
    words = [word.replace("{folder}", str(_FOLDER)) for word in shlex.split(presets[preset])]
    return Program(_located([*words, *([f"--model={model}"] if model else [])], name), is_preset=True)


def _split(command: str, where: str) -> list[str]:
    try:
        words = shlex.split(command)
    except ValueError as error:
        raise InputError(f"{where} cannot be used: {str(error).lower()}. Correct it and run again.") from None
    if not words or "\0" in command:
        raise InputError(f"{where} names no program. Correct it and run again.")
    return words


def _located(words: list[str], where: str, *, typed: bool = False) -> tuple[str, ...]:
    """A relative path means a file of whatever project Moot is in, so it counts only if `typed` just now."""
    program = os.path.expanduser(words[0])  # noqa: PTH111 (Path would drop a leading ./)
    if os.sep in program and not (typed or Path(program).is_absolute()):
        raise InputError(f"{where} gives the relative path {program}. Give the program's full path.")
    folders = [folder for folder in os.get_exec_path() if Path(folder).is_absolute()]
    if not (found := shutil.which(program, path=os.pathsep.join(folders))):
        raise InputError(
            f"{where} needs the program {program}, which was not found or cannot be run. "
            "Install it, or give its full path with --model-command."
        )
    return (str(Path(found).absolute()), *words[1:])
