"""What the user gave the server at its start: folders to read, and a model. No tool can change either."""

import os
import shlex
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, Self

from pydantic import BaseModel

from engine.errors import InputError
from engine.evidence.confinement import confine, is_under
from engine.evidence.load import locate
from engine.evidence.text import printable
from engine.log.folder import Log, open_log
from engine.settings import ENVIRONMENT, Settings, load_settings, user_settings_file

_PATH_ARGUMENTS = ("sources", "files", "checklists", "baseline", "since", "edited", "run", "from_run")


class Workspace(BaseModel):
    folders: list[Path]
    flags: dict[str, Any]

    @classmethod
    def entered(cls, folders: Sequence[Path], flags: dict[str, Any]) -> Self:
        """Some hosts start a server in `/`. Then its settings and runs are those of the first folder."""
        given = {name: value for name, value in flags.items() if value not in (None, {})}
        with suppress(ValueError):
            # The user typed this path for where they stood, and not for the folder.
            program, *rest = shlex.split(given.get("model_command", ""))
            if os.sep in program:
                given["model_command"] = shlex.join([str(Path(program).expanduser().absolute()), *rest])
        if not is_under(Path.cwd(), folders):
            os.chdir(folders[0])
        workspace = cls(folders=list(folders), flags=given)
        workspace.confine()
        workspace.settings()
        return workspace

    def confine(self) -> None:
        own_home = [Path(home).expanduser() / "runs" for home in [os.environ.get("MOOT_HOME")] if home]
        confine([*self.folders, *own_home, user_settings_file()])

    def settings(self) -> Settings:
        settings = load_settings(**self.flags)
        if settings.origins.get("home") != ENVIRONMENT:
            self.require(settings.home / "runs")
        return settings

    def require(self, path: str | Path) -> None:
        """The same answer whether or not the file exists."""
        if "://" in str(path) or not is_under(locate(str(path)), self.folders):
            raise InputError(
                f"{printable(str(path))} is outside the folders that this server reads "
                f"({', '.join(map(str, self.folders))}). Save a copy under one of them."
            )

    def log(self) -> Log:
        log = open_log(self.settings())
        self.require(log.folder)
        return log

    def options(self, arguments: dict[str, Any]) -> dict[str, Any]:
        """A tool's arguments as the API's keywords."""
        given = {name: value for name, value in arguments.items() if value is not None}
        for name in given.keys() & _PATH_ARGUMENTS:
            for path in [given[name]] if isinstance(given[name], str) else given[name]:
                self.require(path)
        settings = self.settings()
        out_of_reach = settings.precedent and not is_under(open_log(settings).folder, self.folders)
        return given | self.flags | ({"precedent": False} if out_of_reach else {})
