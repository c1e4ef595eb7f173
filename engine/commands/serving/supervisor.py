"""Start, watch and stop the workers. A job's state is all in its run's folder, where any server finds it."""

import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import IO

import engine
from engine.commands.serving.worker import WANTED
from engine.commands.serving.workspace import Workspace
from engine.errors import MootError
from engine.runs.lock import writer_of
from engine.runs.store import Run

# With -P, no file of the project can pass for a module.
_WORKER = (
    "import sys; sys.path.insert(0, sys.argv.pop(1)); "
    "from engine.commands.serving.worker import main; sys.exit(main())"
)


@dataclass(frozen=True)
class _Worker:
    process: subprocess.Popen[bytes]
    errors: IO[bytes]


class Supervisor:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._workers: dict[str, _Worker] = {}

    def start(self, run: Run) -> None:
        run.save(WANTED, "")
        self.keep_going(run)

    def stop(self, run: Run) -> bool:
        """Ask the worker to stop, if the run is a server's."""
        wanted = (run.path / WANTED).exists()
        (run.path / WANTED).unlink(missing_ok=True)
        return wanted

    def keep_going(self, run: Run) -> bool:
        """Whether the run is under way. One whose worker was killed is taken up again."""
        worker = self._workers.get(run.id)
        if (worker and worker.process.poll() is None) or writer_of(run.path):
            return True
        if worker:
            with self._workers.pop(run.id).errors as errors:
                errors.seek(0)
                said = errors.read().decode(errors="replace").strip()
            if worker.process.returncode > 0 and self.stop(run):
                raise MootError(f"Run {run.id} could not go on. {said.rpartition(chr(10))[2]}")
        if wanted := (run.path / WANTED).exists():
            self._workers[run.id] = self._spawn(run)
        return wanted

    def _spawn(self, run: Run) -> _Worker:
        errors = tempfile.TemporaryFile()  # noqa: SIM115 (it is read when the worker has ended)
        with tempfile.TemporaryFile() as workspace:
            workspace.write(self._workspace.model_dump_json().encode())
            workspace.seek(0)
            process = subprocess.Popen(
                [sys.executable, "-P", "-c", _WORKER, Path(engine.__file__).parents[1], run.path],
                stdin=workspace, stdout=subprocess.DEVNULL, stderr=errors, start_new_session=True,
            )  # fmt: skip
        return _Worker(process, errors)
